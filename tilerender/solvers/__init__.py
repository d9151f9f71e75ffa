"""Constructions that tile a board."""
