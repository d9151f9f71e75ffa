"""What a page holds besides boards."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..styling.colours import Colour
from . import paths
from .paths import Box, Path

if TYPE_CHECKING:
    from ..fonts.font import Glyph
    from ..paint.press import Plates


@dataclass(frozen=True)
class Shape:
    """A filled path, or a stroked one if `stroke` gives a line width."""

    path: Path
    colour: Colour
    stroke: float = 0.0

    def placed(self, scale: float, x: float, y: float) -> Shape:
        path = paths.place_path(self.path, scale, x, y)
        return replace(self, path=path, stroke=self.stroke * scale)


@dataclass(frozen=True)
class CutTile(Shape):
    """A layer of a tile that is cut along an outline. To most renderers it is just a shape."""

    number: int = 0  # The tile's, from 1.


@dataclass(frozen=True)
class Rules:
    """Filled upright rectangles: straight lines, frames and panels."""

    boxes: tuple[Box, ...]
    colour: Colour

    def placed(self, scale: float, x: float, y: float) -> Rules:
        return Rules(tuple(box.placed(scale, x, y) for box in self.boxes), self.colour)

    def shape(self) -> Shape:
        return Shape(paths.join_paths(map(paths.rectangle, self.boxes)), self.colour)


@dataclass(frozen=True)
class Text:
    """One line. (x, y) is the start of its baseline, and `size` the em."""

    content: str
    glyphs: tuple[tuple[Glyph, float, float], ...]  # Each with its offset in ems.
    x: float
    y: float
    size: float
    width: float
    colour: Colour
    bold: bool = False
    align: float = 0.0  # The point to keep if set in another font: 0 start, 0.5 middle, 1 end.
    medium: bool = False  # Its weight lies between regular and bold.

    def placed(self, scale: float, x: float, y: float) -> Text:
        x, y, size, width = Box(self.x, self.y, self.size, self.width).placed(scale, x, y)
        return replace(self, x=x, y=y, size=size, width=width)

    def shapes(self) -> Iterator[Shape]:
        for glyph, right, down in self.glyphs:
            x, y = self.x + right * self.size, self.y + down * self.size
            yield Shape(glyph.outline, self.colour).placed(self.size, x, y)


@dataclass(frozen=True, repr=False)
class Bitmap:
    """The bytes of a PNG file, stretched over a box."""

    png: bytes
    box: Box
    plates: Plates | None = None  # For print, if the picture came as CMYK.

    def placed(self, scale: float, x: float, y: float) -> Bitmap:
        return replace(self, box=self.box.placed(scale, x, y))
