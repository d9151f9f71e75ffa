"""Turns a word into a region."""
