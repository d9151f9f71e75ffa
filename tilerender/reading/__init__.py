"""Readers for tilings made elsewhere, and the checker."""
