"""Paths, and the walls between cells. It knows nothing of colours."""
