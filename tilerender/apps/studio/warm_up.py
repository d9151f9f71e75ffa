"""Importing this draws a tiny figure, so that a worker has loaded what its first job will need."""

from ...solving.regions.shuffle import list_packings
from ..recipes import Recipe
from .jobs import draw_thumbnail

# The theme's gradient needs ColorAide, which is slow to import.
draw_thumbnail(Recipe({"size": 4, "sizes": "focus", "theme": "pulse", "title": "L"}), 32)
list_packings()  # Mosaics, words and repeats all use this table.
