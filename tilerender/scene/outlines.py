"""The drawings of tiles, apart from their colours and their places."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ..model.tiles import Array, Tiles
from ..paint.lab import as_colours
from ..styling.colours import Colour, mix
from .items import Shape
from .paths import Path


class Layer(NamedTuple):
    """A path with its role: the tile's colour under a `coat` whose opacity is `amount`.

    So a face has none, a bevel's light or shade has some, and a line has all.
    """

    path: Path
    stroke: float = 0.0
    coat: Colour = "#000000"
    amount: float = 0.0
    # A polygon and a width: filled and stroked, all but the same shape in far fewer bytes.
    core: tuple[Path, float] | None = None

    def colour(self, fill: Colour) -> Colour:
        return mix(fill, self.coat, self.amount) if self.amount else fill


class Outline(NamedTuple):
    """Layers in a box of 2 x 2 squares, measured in squares, which are `scale` cells a side."""

    layers: tuple[Layer, ...]
    corners: tuple[int, ...]  # The squares that it covers.
    scale: int = 1
    # If it is only a turned copy: the original's layers, and the clockwise quarter turns.
    original: tuple[Layer, ...] = ()
    turns: int = 0

    def colours(self, fill: Colour) -> tuple[Colour, ...]:
        return tuple(layer.colour(fill) for layer in self.layers)

    def paint_with(self, fill: Colour) -> Stamp:
        shapes = (Shape(layer.path, layer.colour(fill), layer.stroke) for layer in self.layers)
        return Stamp(tuple(shape.placed(self.scale, 0, 0) for shape in shapes), self.corners)


@dataclass(frozen=True, eq=False)
class Stamp:
    """An outline in one colour, measured in cells."""

    shapes: tuple[Shape, ...]
    corners: tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class TileSet:
    """Every colour and outline that a board's tiles may take. Frames share one."""

    rgb: Array
    variants: Array  # For each colour. Some need a keyline, or lighter hatching.
    scales: Array  # Sorted.
    outlines: tuple[Outline, ...]  # By variant, scale and notch; the last is an uncovered cell.
    pairs: Array  # The rows of `rgb` that may touch.
    swatches: tuple[Colour, ...] = ()  # The same colours, if any of them has a name or inks.

    def __eq__(self, other: object) -> bool:
        """By content, so that the figures of a gallery share what is drawn from it."""
        return isinstance(other, TileSet) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content[0])

    @cached_property
    def _content(self) -> tuple[object, ...]:
        return self.rgb.tobytes(), self.variants.tobytes(), self.outlines

    def outline_of(self, tiles: Tiles, paint: Array) -> Array:
        is_uniform = len(self.scales) == 1 and not self.variants.any()
        if is_uniform:  # The usual case, and the one that has millions of tiles.
            return tiles.notch
        scale = self.scales.searchsorted(tiles.scale)
        index: Array = (self.variants[paint] * len(self.scales) + scale) * 4 + tiles.notch
        return index

    def outline(self, paint: int, notch: int = 0, scale: int = 0) -> Outline:
        """`scale` indexes `scales`."""
        return self.outlines[(int(self.variants[paint]) * len(self.scales) + scale) * 4 + notch]

    def stamp(self, paint: int, notch: int, scale: int = 0) -> Stamp:
        return self.outline(paint, notch, scale).paint_with(self.fills[paint])

    @cached_property
    def fills(self) -> tuple[Colour, ...]:
        return self.swatches or as_colours(self.rgb)

    @cached_property
    def stamps(self) -> tuple[Stamp, ...]:
        every = product(range(len(self.scales)), range(len(self.rgb)), range(4))
        blank = self.outlines[-1].paint_with("#000000")
        return (*(self.stamp(paint, notch, scale) for scale, paint, notch in every), blank)
