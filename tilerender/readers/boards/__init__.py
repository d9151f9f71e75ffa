"""Finds the boards in a text or a value."""
