"""Finds fonts, and shapes lines of text in them."""
