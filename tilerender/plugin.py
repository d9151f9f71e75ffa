"""What a plug-in may import. docs/extending.md has a complete one of each kind."""

from .draw.board import Board
from .draw.items import Rules, Shape, Text
from .draw.outlines import Form, Layer, TileShape
from .draw.scene import Page, Scene
from .geometry.paths import circle, polygon, polyline, reverse
from .renderers.registry import Traits
from .solving.sizes import Layout
from .tiling.arrangement import BoardFacts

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
