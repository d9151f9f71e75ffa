"""What points to cells: the hole's mark and halo, faults, and rings.

Lengths are in cells, from the top left of the window.
"""

import math
from collections.abc import Iterator, Sequence

from ..model.triomino import Cell, Window
from ..styling.colours import blends, mix, readable_on
from ..styling.theme import Theme
from .items import Item, Rules, Shape
from .paths import Box, circle, joined, rectangle, ring, through
from .tile_shapes import LINE_SHAPES

HALO_FROM_SIDE = 20
_MOST_MARKED = 20_000  # Further faulty cells still show, as uncovered.
_MOST_RINGS = 256
_FAULT = "#e0122c"


def hole_marks(
    theme: Theme, window: Window, holes: Sequence[Cell], halo: bool, labelled: bool
) -> Iterator[Item]:
    lost = theme.shape in LINE_SHAPES and blends(theme.ink, theme.behind)  # No tiles frame it.
    colour = theme.hole_colour or (readable_on(theme.behind) if lost else theme.ink)
    side = window.longer_side
    for row, col in holes:
        if not window.holds(row, col):
            continue
        x, y = col - window.col + 0.5, row - window.row + 0.5
        if halo and side >= HALO_FROM_SIDE:
            yield from (_frames if labelled else _rings)(side, x, y, colour, theme.behind)
        yield _hole_mark(theme, colour).placed(1, x, y)


def halo_reach(side: int) -> float:
    return 2.8 * _halo_scale(side)


def _halo_scale(side: int) -> float:
    return max(1.0, side / 80)


def _rings(side: int, x: float, y: float, colour: str, behind: str) -> Iterator[Item]:
    """Up to side 64 the rings run between the cells' centres, and hide no tile."""
    rings = [(1.707, 0.42, behind), (1.707, 0.24, colour)]
    if side > 48:
        rings = [(1.707, 0.5, behind), (2.532, 0.5, behind), (2.532, 0.38, colour)]
    for radius, width, paint in rings:
        yield Shape(ring(x, y, radius * _halo_scale(side), width * _halo_scale(side)), paint)


def _frames(side: int, x: float, y: float, colour: str, behind: str) -> Iterator[Item]:
    """A halo that runs along the cells' edges, clear of their numbers."""
    for reach in (1.5, 2.5) if side > 48 else (1.5,):
        square = rectangle(Box(x, y, 0, 0).grown(reach))
        yield from (Shape(square, behind, 0.38), Shape(square, colour, 0.15))


def _hole_mark(theme: Theme, colour: str) -> Shape:
    if theme.hole == "square":
        return Shape(rectangle(Box(-0.5, -0.5, 1, 1).grown(-theme.gap / 2)), colour)
    if theme.hole == "cross":
        strokes = (through([(-0.26, y), (0.26, -y)], closed=False) for y in (-0.26, 0.26))
        return Shape(joined(strokes), colour, 0.13)
    if theme.hole == "ring":
        return Shape(circle(0, 0, 0.3), colour, 0.12)
    return Shape(circle(0, 0, 0.36), colour)


def fault_marks(window: Window, faults: Sequence[Sequence[Cell]]) -> Iterator[Item]:
    """A red cross on each faulty cell, and a ring round each fault of a large board."""
    side = window.longer_side
    shown = [[cell for cell in cells if window.holds(*cell)] for cells in faults]
    spots = sorted({(c - window.col, r - window.row) for cells in shown for r, c in cells})
    squares = tuple(Box(x, y, 1, 1).grown(-0.04) for x, y in spots[:_MOST_MARKED])
    yield Rules(squares, mix(_FAULT, "#ffffff", 0.85))
    for x, y in spots[: 4096 if side <= 256 else 0]:
        ends = [[(x + 0.28, y + a), (x + 0.72, y + 1 - a)] for a in (0.28, 0.72)]
        yield Shape(joined(through(line, closed=False) for line in ends), _FAULT, 0.13)
    if side >= HALO_FROM_SIDE:
        firsts = [cells[0] for cells in shown if cells]
        yield from _pointers(window, firsts, math.hypot(2, side / 40), _FAULT, "#ffffff")


def highlight_marks(theme: Theme, window: Window, cells: Sequence[Cell]) -> Iterator[Item]:
    """Rings, well under the halo's size, where a highlighted tile would be a mere speck."""
    if (side := window.longer_side) > 64:
        shown = [cell for cell in cells if window.holds(*cell)]
        yield from _pointers(window, shown, math.hypot(2, side / 80), theme.ink, theme.background)


def _pointers(
    window: Window, cells: Sequence[Cell], radius: float, colour: str, behind: str
) -> Iterator[Item]:
    """Rings that lead the eye to these cells. Cells that lie close together share one."""
    side = window.longer_side
    centres: list[tuple[float, float]] = []
    for row, col in cells[:_MOST_MARKED]:
        at = col - window.col + 0.5, row - window.row + 0.5
        if len(centres) < _MOST_RINGS and all(math.dist(at, other) > radius for other in centres):
            centres.append(at)
            yield Shape(ring(*at, radius, side / 100), behind)
            yield Shape(ring(*at, radius, side / 180), colour)
