"""What a renderer plug-in may import. See docs/architecture.md for a complete one."""

from .renderers.registry import Traits
from .scene.items import Board, Page, Rules, Scene, Shape, Text

__all__ = ["Board", "Page", "Rules", "Scene", "Shape", "Text", "Traits"]
