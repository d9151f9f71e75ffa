"""Themes, palettes and colour values."""
