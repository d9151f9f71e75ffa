"""What a page holds besides boards."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import starmap
from typing import TYPE_CHECKING, Literal

from ..colours.values import Colour
from ..geometry import paths
from ..geometry.paths import Box, Path, join_paths, place_path

if TYPE_CHECKING:
    from PIL.Image import Image

    from ..colours.press import Plates
    from ..text.font import Glyph

# What an item is for. Drawing programs get a layer for each, and cutters tell the last two apart.
Role = Literal["ground", "tile", "mark", "words", "cut", "engraving"]

Part = tuple[Path, float, float, float]  # A path, its scale, and its x and y.


@dataclass(frozen=True)
class Shape:
    """A filled path, or a stroked one if `stroke` gives a line width."""

    path: Path
    colour: Colour
    stroke: float = 0.0
    role: Role = "mark"
    tile: int = 0  # The number, from 1, of the tile that it is a layer of.

    def placed(self, scale: float, x: float, y: float) -> Shape:
        path = paths.place_path(self.path, scale, x, y)
        return Shape(path, self.colour, self.stroke * scale, self.role, self.tile)

    @property
    def parts(self) -> tuple[Part, ...]:
        """Every item but a bitmap is made of copies of paths, which many of them share."""
        return ((self.path, 1, 0, 0),)


@dataclass(frozen=True)
class Rules:
    """Filled upright rectangles: straight lines, frames and panels."""

    boxes: tuple[Box, ...]
    colour: Colour
    role: Role = "mark"

    def placed(self, scale: float, x: float, y: float) -> Rules:
        return Rules(tuple(box.placed(scale, x, y) for box in self.boxes), self.colour, self.role)

    @property
    def parts(self) -> Iterator[Part]:
        return ((_outline_box(width, height), 1, x, y) for x, y, width, height in self.boxes)

    def shape(self) -> Shape:
        return Shape(join_paths(map(paths.rectangle, self.boxes)), self.colour, role=self.role)


@lru_cache(maxsize=1024)
def _outline_box(width: float, height: float) -> Path:
    return ("M", 0, 0), ("L", width, 0), ("L", width, height), ("L", 0, height), ("Z",)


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
    role: Role = "mark"

    def placed(self, scale: float, x: float, y: float) -> Text:
        x, y, size, width = Box(self.x, self.y, self.size, self.width).placed(scale, x, y)
        return replace(self, x=x, y=y, size=size, width=width)

    @property
    def parts(self) -> Iterator[Part]:
        x, y, em = self.x, self.y, self.size
        return ((g.outline, em, x + right * em, y + down * em) for g, right, down in self.glyphs)

    def shapes(self) -> Iterator[Shape]:
        return (Shape(place_path(*part), self.colour) for part in self.parts)


@dataclass(frozen=True, repr=False)
class Bitmap:
    """The bytes of a PNG file, stretched over a box."""

    png: bytes
    box: Box
    plates: Plates | None = None  # For print, if the picture came as CMYK.
    role: Role = "mark"

    def placed(self, scale: float, x: float, y: float) -> Bitmap:
        return replace(self, box=self.box.placed(scale, x, y))

    def image(self) -> Image:
        import PIL.Image  # Late: most figures need none of Pillow.

        return PIL.Image.open(io.BytesIO(self.png)).convert("RGBA")


class Parts(tuple[Part, ...]):
    """It is given to `Copies` in place of a path."""


class Copies(Shape):
    """It holds only its parts. To most renderers it is just a shape, whose path is made anew."""

    @property
    def parts(self) -> tuple[Part, ...]:
        given: Path = vars(self)["path"]
        return given if isinstance(given, Parts) else ((given, 1, 0, 0),)

    @property
    def path(self) -> Path:
        return join_paths(starmap(place_path, self.parts))

    @path.setter
    def path(self, given: Path) -> None:
        vars(self)["path"] = given

    def placed(self, scale: float, x: float, y: float) -> Shape:
        parts = Parts((p, s * scale, px * scale + x, py * scale + y) for p, s, px, py in self.parts)
        return replace(self, path=parts, stroke=self.stroke * scale)
