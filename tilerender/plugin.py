"""What a renderer plug-in may import. See docs/architecture.md for a complete one."""

from .renderers.registry import Traits
from .scene.board import Board
from .scene.items import Rules, Shape, Text
from .scene.page import Page, Scene

__all__ = ["Board", "Page", "Rules", "Scene", "Shape", "Text", "Traits"]
