"""Lays tiles: by Golomb's recursion, by construction and by search, in one size or many."""
