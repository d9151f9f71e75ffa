"""The scene: all that a renderer is given.

A renderer may rely on this:

- Everything is frozen and resolved. No theme, option or font is left to look up.
- Lengths are pixels at `Scene.dpi`, from the page's top left, with y downward.
- Colours are opaque and written "#rrggbb". Items are painted in order.
- Fills use the non-zero rule. Strokes have round caps and joins.
- A stamp stays inside the cells of its tile, so the tiles of a board never overlap.
- Text is one line with no control characters, and comes with its glyphs' outlines.
- The scene is within the limits that the renderer declared.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..colouring.schemes import Colouring
from ..model.tiles import Array, Tiles
from ..model.tiling import Tiling
from ..model.triomino import Window
from ..styling.colours import Colour
from . import paths
from .paths import Box, Path


@dataclass(frozen=True)
class Shape:
    """A filled path, or a stroked one if `stroke` gives a line width."""

    path: Path
    colour: Colour
    stroke: float = 0.0

    def placed(self, scale: float, x: float, y: float) -> Shape:
        return Shape(paths.placed(self.path, scale, x, y), self.colour, self.stroke * scale)


@dataclass(frozen=True)
class Rules:
    """Filled upright rectangles: straight lines, frames and panels."""

    boxes: tuple[Box, ...]
    colour: Colour

    def placed(self, scale: float, x: float, y: float) -> Rules:
        return Rules(tuple(box.placed(scale, x, y) for box in self.boxes), self.colour)


@dataclass(frozen=True, eq=False)
class Glyph:
    """An outline and an advance, in ems, and the characters that it stands for."""

    outline: Path
    advance: float
    text: str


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

    def placed(self, scale: float, x: float, y: float) -> Text:
        x, y, size, width = Box(self.x, self.y, self.size, self.width).placed(scale, x, y)
        return replace(self, x=x, y=y, size=size, width=width)

    def shapes(self) -> Iterator[Shape]:
        for glyph, right, down in self.glyphs:
            x, y = self.x + right * self.size, self.y + down * self.size
            yield Shape(glyph.outline, self.colour).placed(self.size, x, y)


@dataclass(frozen=True, eq=False)
class Stamp:
    """A drawing in a box of 2 x 2 cells, measured in cells, and the corners that it covers."""

    shapes: tuple[Shape, ...]
    corners: tuple[int, ...]


class Placed(NamedTuple):
    """Parallel arrays: the top left of each stamp's box, and its index in `Board.stamps`."""

    row: Array
    col: Array
    stamp: Array

    def where(self, which: Array) -> Placed:
        return Placed(self.row[which], self.col[which], self.stamp[which])


@dataclass(frozen=True, eq=False)
class Board:
    """A window of a coloured tiling, clipped to its box."""

    colouring: Colouring
    window: Window
    fills: tuple[Colour, ...]  # By colour index.
    stamps: tuple[Stamp, ...]  # At 4 * colour index + notch; the last is an uncovered cell.
    ground: Colour | None  # Behind the stamps. None only where the page is transparent.
    seamless: bool  # The stamps abut, so a renderer must keep the ground from leaking through.
    select: Callable[[Tiles, Array], tuple[Tiles, Array]] | None = None  # Hides or recolours.
    partial: bool = False  # Some cells may be uncovered.
    x: float = 0.0
    y: float = 0.0
    cell: float = 1.0

    @property
    def tiling(self) -> Tiling:
        return self.colouring.tiling

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.window.cols * self.cell, self.window.rows * self.cell)

    def placed(self, scale: float, x: float, y: float) -> Board:
        return replace(self, x=self.x * scale + x, y=self.y * scale + y, cell=self.cell * scale)

    def tiles(self, part: Window | None = None) -> tuple[Tiles, Array]:
        """The tiles shown in the window, or in a part of it, and their colour indices."""
        tiles, indices = self.colouring.within(part or self.window)
        return self.select(tiles, indices) if self.select else (tiles, indices)

    def stamped(self, part: Window | None = None) -> Placed:
        """Where the stamps go, in cells from the top left of the window or of the part."""
        part = part or self.window
        tiles, indices = self.tiles(part)
        row, col = (tiles.row - part.row).astype(np.int32), (tiles.col - part.col).astype(np.int32)
        placed = Placed(row, col, indices.astype(np.int32) * 4 + tiles.notch)
        if not self.partial:
            return placed
        blank = tiles.spread(np.zeros(len(tiles), bool), part, True)
        for hole in self.tiling.holes:
            if part.holds(*hole):
                blank[hole[0] - part.row, hole[1] - part.col] = False
        rest = *np.nonzero(blank), np.full(blank.sum(), len(self.stamps) - 1)
        return Placed(*map(np.concatenate, zip(placed, rest, strict=True)))


Item = Shape | Rules | Text | Board


class Group(NamedTuple):
    """Items laid out together, and the room that they take from (0, 0)."""

    items: tuple[Item, ...]
    width: float
    height: float

    def placed(self, scale: float, x: float, y: float) -> tuple[Item, ...]:
        return tuple(item.placed(scale, x, y) for item in self.items)


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    background: Colour | None
    items: tuple[Item, ...]
    trim: Box | None = None  # For print: where the sheet is cut, and how far the ink reaches.
    bleed: Box | None = None
    heading: str = ""  # What this page shows, among several.

    @property
    def boards(self) -> list[Board]:
        return [item for item in self.items if isinstance(item, Board)]

    @property
    def pixels(self) -> tuple[int, int]:
        return max(1, round(self.width)), max(1, round(self.height))

    def scaled(self, scale: float) -> Page:
        items = Group(self.items, self.width, self.height).placed(scale, 0, 0)
        return Page(self.width * scale, self.height * scale, self.background, items)


@dataclass(frozen=True)
class Scene:
    pages: Sequence[Page]  # Several only for a renderer that takes pages or frames.
    description: str  # Alternative text.
    title: str = ""
    caption: str = ""
    dpi: float = 96.0
    physical: bool = False  # The size on paper is meant, not the size in pixels.
    dark: Page | None = None  # The same picture for a dark surround.
    cmyk: bool = False
    text_style: str = "letters"
    standalone: bool = False
    frame_ms: int = 900
