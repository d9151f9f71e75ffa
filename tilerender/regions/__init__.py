"""Tiles any set of cells, or proves that it cannot be done; and counts the ways."""
