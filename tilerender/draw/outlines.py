"""The drawings of tiles, apart from their colours and places, and how to crop them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise, product
from typing import NamedTuple

from ..colours.lab import as_colours
from ..colours.values import Colour, mix
from ..geometry import paths
from ..geometry.paths import Box, Path, Point
from ..tiling.tiles import Array, Tiles
from .items import Shape

_BROAD = 0.25  # In squares. No pen is.
_FINENESS = 32  # Curves are flattened as if a square were this many pixels.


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
    turns: int = 0  # If it is only a copy of that for the notch "ne": the clockwise quarter turns.

    def colours(self, fill: Colour) -> tuple[Colour, ...]:
        return tuple(layer.colour(fill) for layer in self.layers)

    def paint_with(self, fill: Colour) -> Stamp:
        shapes = (Shape(layer.path, layer.colour(fill), layer.stroke) for layer in self.layers)
        return Stamp(tuple(shape.placed(self.scale, 0, 0) for shape in shapes))


@dataclass(frozen=True, eq=False)
class Stamp:
    """An outline in one colour, measured in cells."""

    shapes: tuple[Shape, ...]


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
        if len(self.scales) == 1 and not self.variants.any():  # As on boards of millions of tiles.
            return tiles.notch
        scale = self.scales.searchsorted(tiles.scale)
        index: Array = (self.variants[paint] * len(self.scales) + scale) * 4 + tiles.notch
        return index

    def outline(self, paint: int, notch: int = 0, scale: int = 0) -> Outline:
        """`scale` indexes `scales`."""
        return self.outlines[(int(self.variants[paint]) * len(self.scales) + scale) * 4 + notch]

    @cached_property
    def fills(self) -> tuple[Colour, ...]:
        return self.swatches or as_colours(self.rgb)

    @cached_property
    def stamps(self) -> tuple[Stamp, ...]:
        every = product(range(len(self.scales)), enumerate(self.fills), range(4))
        tiles = (self.outline(row, n, scale).paint_with(fill) for scale, (row, fill), n in every)
        return *tiles, self.outlines[-1].paint_with("#000000")


def crop_outline(outline: Outline, x: float, y: float, box: Box) -> Outline:
    """What is inside the box of a tile at (x, y). All three are in cells."""
    left, top, width, height = box.placed(1, -x, -y)
    edges = left, top, left + width, top + height
    limits = tuple(min(max(edge / outline.scale, 0), 2) for edge in edges)
    return outline if limits == (0, 0, 2, 2) else _crop(outline, limits)


@lru_cache(maxsize=512)
def _crop(outline: Outline, limits: tuple[float, ...]) -> Outline:
    left, top, right, bottom = limits
    # The window may cut a large tile anywhere, and a broad stroke can reach in from outside it.
    broadest = max(layer.stroke for layer in outline.layers)
    reach = broadest / 2 if outline.scale > 1 and broadest > _BROAD else 0
    box = Box(left, top, right - left, bottom - top).grown(reach)
    layers = (
        layer._replace(path=crop_path(layer.path, box, bool(layer.stroke)), core=None)
        for layer in outline.layers
    )
    return Outline(tuple(layer for layer in layers if layer.path), outline.corners, outline.scale)


def crop_path(path: Path, box: Box, stroked: bool) -> Path:
    """A fill is closed along the box's sides. A stroke breaks off there."""
    lines = [(line / _FINENESS).tolist() for line in paths.flatten(path, _FINENESS)]
    sides = (0, box.x, 1), (1, box.y, 1), (0, box.x + box.width, -1), (1, box.y + box.height, -1)
    for side in sides:
        if stroked:
            lines = [stretch for line in lines for stretch in _within(line, *side)]
        else:
            lines = [list(chain(*_within([*line, line[0]], *side))) for line in lines]
        lines = [line for line in lines if len(line) > 2 - stroked]
    return paths.join_paths(map(paths.polyline if stroked else paths.polygon, lines))


def _within(line: list[Point], axis: int, limit: float, sign: int) -> Iterator[list[Point]]:
    """The stretches of a line that lie on one side of a limit."""
    piece: list[Point] = line[:1] if sign * (line[0][axis] - limit) > 0 else []
    for start, end in pairwise(line):
        before, after = sign * (start[axis] - limit), sign * (end[axis] - limit)
        if (before > 0) != (after > 0):
            along = before / (before - after)
            x, y = (a + along * (b - a) for a, b in zip(start, end, strict=True))
            piece.append((x, y))
        if after > 0:
            piece.append(end)
        elif piece:
            yield piece
            piece = []
    if piece:
        yield piece
