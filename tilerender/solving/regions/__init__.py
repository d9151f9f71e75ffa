"""Tiles any shape by search, and counts its tilings."""
