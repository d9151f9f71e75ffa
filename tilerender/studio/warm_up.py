"""Importing this draws a tiny figure, so that a worker has loaded what its first job will need."""

from ..adapters.recipe import Recipe
from .jobs import draw_thumbnail

list(draw_thumbnail(Recipe({"size": 4, "sizes": "focus", "title": "L"}), 32))
