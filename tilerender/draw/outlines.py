"""The drawings of tiles, apart from their colours and places: what a tile shape is told, the layers
that it returns, and how to crop them."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, pairwise, product
from typing import Literal, NamedTuple

from ..base.registry import Record
from ..colours.lab import as_colours
from ..colours.values import Colour, mix
from ..geometry import paths
from ..geometry.paths import Arc, Box, Path, Point, join_paths, points, through
from ..tiling.tiles import Array, Tiles
from .items import Shape

_BROAD = 0.25  # In squares. No pen is.
_FINENESS = 32  # Curves are flattened as if a square were this many pixels.

TURNS = {"ne": 0, "se": 1, "sw": 2, "nw": 3}  # Clockwise quarter turns, by notch.
_KEYLINE = 0.04

Border = tuple[Point, ...]  # Its corners, with the inside on the right hand.
_L_BORDER = (0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (0, 2)  # The third is the inner corner.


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


@dataclass(frozen=True)
class Form:
    """All that decides a tile's drawing but its colour.

    The tile lies in a box of 2 x 2 squares, with y downward. Lengths are in sides of a square.
    """

    gap: float
    radius: float = 0.0
    weight: float = 0.0  # At 0 the shape chooses.
    outline: float = 0.0
    line: Colour = "#000000"  # Of the outline, and of the hatching.
    behind: Colour = "#ffffff"
    notch: str = "ne"
    fine: float = 1.0  # Below 1 on a tile so large that its details no longer grow with it.
    filleted: bool = True  # The inner corner may bulge into the gap.
    pattern: int = 0
    hatching: Colour | None = None  # Where `line` would not show on the tile.
    borders: tuple[Border, ...] = ()  # Those of another polyomino, in the place of the L.

    def edge(self, inset: float = 0.0) -> Path:
        """Returns the tile's edge, with its gap and round corners, or a line parallel to it."""
        inset = min(inset, 0.5 - self.gap / 2)  # Any further, and it would turn inside out.
        borders = self.borders or (_trace_l(self.notch),)
        return _join_corners(borders, self.gap, self.radius, inset, self.filleted)

    def corners(self, inset: float = 0.0) -> list[Arc]:
        """Returns the six corners of the L's `edge`, clockwise; the third is the inner one."""
        return _round_corners(_trace_l(self.notch), self.gap, self.radius, inset, self.filleted)

    def turn(self, path: Path) -> Path:
        """Turns a path that is drawn for the notch "ne" to suit this tile."""
        return tuple(
            (step[0], *(round(v, 9) for at in points(step) for v in turn_point(at, self.notch)))
            for step in path
        )

    def with_finer_details(self, fine: float) -> Form:
        """Gaps and lines keep their width. Corners grow a little, or they would look sharp."""
        radius = self.radius * math.sqrt(fine)
        return replace(
            self, gap=self.gap * fine, radius=radius, outline=self.outline * fine, fine=fine
        )


DrawTile = Callable[[Form], Iterable[Layer] | Layer]
# A plain face covers its tile in one colour, and a patterned one with a pattern. An open face
# leaves some of the tile bare, and a hollow one the middles of its squares.
Face = Literal["plain", "patterned", "open", "hollow"]


@dataclass(frozen=True, eq=False)
class TileShape(Record):
    """How a tile is drawn. `draw` returns its layers, from the bottom up."""

    draw: DrawTile
    _: KW_ONLY
    face: Face = "open"  # It decides how numbers and marks are set on the tile.
    follows_notch: bool = False  # Without it, only the notch "ne" is drawn, and we turn that.

    @property
    def covers(self) -> bool:
        return self.face in ("plain", "patterned")

    def layers(self, form: Form, keyline: Colour | None = None) -> tuple[Layer, ...]:
        """A `keyline` edges a tile that would otherwise vanish into what is behind it."""
        if keyline and self.covers and not form.outline:
            form = replace(form, outline=_KEYLINE * form.fine, line=keyline)
        drawing = self.draw(form if self.follows_notch else replace(form, notch="ne"))
        layers = as_layers(drawing)
        if not self.follows_notch:
            layers = tuple(_turn_layer(layer, form) for layer in layers)
        if keyline and not self.covers:
            return tuple(part for layer in layers for part in _with_keyline(layer, form, keyline))
        return layers


def as_layers(drawing: Iterable[Layer] | Layer) -> tuple[Layer, ...]:
    return (drawing,) if isinstance(drawing, Layer) else tuple(drawing)


def _with_keyline(layer: Layer, form: Form, keyline: Colour) -> tuple[Layer, ...]:
    if layer.amount:  # A glow in the colour of the page would only smudge the line.
        return () if layer.stroke and layer.amount < 1 else (layer,)
    if not layer.stroke:
        width = min(2 * _KEYLINE * form.fine, form.gap)
        return (Layer(layer.path, width, keyline, 1), layer) if width else (layer,)
    inner = layer.stroke - min(2 * _KEYLINE * form.fine, layer.stroke / 2)
    return Layer(layer.path, layer.stroke, keyline, 1), Layer(layer.path, inner)


def square_centre(corner: int) -> Point:
    return corner % 2 + 0.5, corner // 2 + 0.5


def _trace_l(notch: str) -> Border:
    return tuple(turn_point(corner, notch) for corner in _L_BORDER)


@lru_cache(maxsize=512)
def _join_corners(borders: tuple[Border, ...], *lengths: float) -> Path:
    return join_paths(through(_round_corners(border, *lengths)) for border in borders)


def _round_corners(
    border: Border, gap: float, radius: float, inset: float, filleted: float
) -> list[Arc]:
    near = gap / 2 + inset
    outer = min(max(radius - inset, 0), 0.5 - near)
    # An inner corner follows the neighbour's outer one, as far as it can without
    # bulging into the notch cell.
    inner = min(radius + gap, gap / 2 * (2 + math.sqrt(2))) * filleted + inset if radius else 0
    inner, arcs = min(max(inner, 0), 0.5 + near), []
    corners = [complex(*corner) for corner in border]  # Times 1j, a heading turns to the right.
    for number, here in enumerate(corners):
        arriving, leaving = here - corners[number - 1], corners[(number + 1) % len(corners)] - here
        arriving, leaving = arriving / abs(arriving), leaving / abs(leaving)
        turn = (leaving / arriving).imag  # It is 1 at an outer corner, and -1 at an inner.
        bend = outer if turn > 0 else inner
        centre = here + 1j * (arriving + leaving) * (near + turn * bend)
        start = cmath.phase(-leaving) / math.tau
        arcs.append(Arc(centre.real, centre.imag, bend, start, start + turn / 4))
    return arcs


def turn_point(point: Point, notch: str) -> Point:
    x, y = point
    for _ in range(TURNS[notch]):
        x, y = 2 - y, x
    return x, y


def _turn_layer(layer: Layer, form: Form) -> Layer:
    core = layer.core and (form.turn(layer.core[0]), layer.core[1])
    return layer._replace(path=form.turn(layer.path), core=core)
