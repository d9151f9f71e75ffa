"""What a plug-in may import. docs/extending.md has a complete one of each kind."""

from .model.board_facts import BoardFacts
from .renderers.registry import Traits
from .scene.board import Board
from .scene.items import Rules, Shape, Text
from .scene.outlines import Layer
from .scene.page import Page, Scene
from .scene.paths import circle, polygon, polyline, reverse
from .scene.shapes.form import Form, TileShape
from .solvers.sizes import Layout

__all__ = [
    "Board",
    "BoardFacts",
    "Form",
    "Layer",
    "Layout",
    "Page",
    "Rules",
    "Scene",
    "Shape",
    "Text",
    "TileShape",
    "Traits",
    "circle",
    "polygon",
    "polyline",
    "reverse",
]
