"""What a tile shape is, what it is told about a tile, and the geometry of the tile's edge."""

import cmath
import math
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from typing import Literal

from ..base.registry import Record
from ..colours.values import Colour
from ..geometry.paths import Arc, Path, Point, join_paths, points, through
from .outlines import Layer

TURNS = {"ne": 0, "se": 1, "sw": 2, "nw": 3}  # Clockwise quarter turns, by notch.
_KEYLINE = 0.04

Border = tuple[Point, ...]  # Its corners, with the inside on the right hand.
_L_BORDER = (0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (0, 2)  # The third is the inner corner.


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

    def with_finer_details(self, fine: float) -> "Form":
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
