"""Reads users' files: boards, palettes and pictures."""
