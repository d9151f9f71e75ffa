"""What points to cells: the hole's mark, ticks in the margin, and faults.

Lengths are in cells, from the top left of the window.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ..colours.lab import as_rgb, blends, readable_on
from ..colours.values import mix
from ..geometry.paths import Box, circle, join_paths, rectangle, ring, through
from ..tiling.window import Cell, Window
from .items import Rules, Shape
from .look import Look
from .scene import Item

POINTED_FROM_SIDE = 20  # On a smaller board a single cell is plain to see.
MOST_TICKED = 12  # More make a pattern that shows by itself.
_MOST_MARKED = 20_000  # Further faulty cells still show, as uncovered.
_MOST_RINGS = 256
FAULT = "#e0122c"


def hole_mark(look: Look) -> Shape:
    """Returns the mark, centred on (0, 0)."""
    theme = look.theme
    # Only tiles that cover their cells can frame a mark in the colour of the ground.
    lost = not look.shape.covers and blends(as_rgb([theme.ink]), theme.behind)[0]
    colour = theme.hole_colour or (readable_on(theme.behind) if lost else theme.ink)
    if theme.hole == "square":
        return Shape(rectangle(Box(-0.5, -0.5, 1, 1).grown(-theme.gap / 2)), colour)
    if theme.hole == "cross":
        strokes = (through([(-0.26, y), (0.26, -y)], closed=False) for y in (-0.26, 0.26))
        return Shape(join_paths(strokes), colour, 0.13)
    if theme.hole == "ring":
        return Shape(circle(0, 0, 0.3), colour, 0.12)
    return Shape(circle(0, 0, 0.36), colour)


def hole_marks(look: Look, window: Window, holes: Sequence[Cell]) -> Iterator[Item]:
    mark = hole_mark(look)
    return (mark.placed(1, *_centre(window, hole)) for hole in holes)


def ticks(look: Look, window: Window, cells: Sequence[Cell], numbered: bool) -> Iterator[Item]:
    """Yields arrowheads in the margin, on each cell's row and column, unless numbers are there."""
    if window.longer_side < POINTED_FROM_SIDE or not 0 < len(cells) <= MOST_TICKED:
        return
    length = window.longer_side / 75
    clear, half = look.frame + 0.55 * length, 0.42 * length
    heads = []
    for x, y in (_centre(window, cell) for cell in cells):
        for edge, way in ((window.cols, 1), (0, -1))[: 2 - numbered]:
            tip, back = edge + way * clear, edge + way * (clear + length)
            heads.append(through([(tip, y), (back, y - half), (back, y + half)]))
        for edge, way in ((window.rows, 1), (0, -1))[: 2 - numbered]:
            tip, back = edge + way * clear, edge + way * (clear + length)
            heads.append(through([(x, tip), (x - half, back), (x + half, back)]))
    yield from (Shape(head, look.muted_ink) for head in heads)


def halo_radius(side: int) -> float:
    return max(2.5, side / 24)


def _centre(window: Window, cell: Cell) -> tuple[float, float]:
    return cell[1] - window.col + 0.5, cell[0] - window.row + 0.5


def fault_marks(window: Window, faults: Sequence[Sequence[Cell]]) -> Iterator[Item]:
    """Yields a red cross on each faulty cell, and a ring round each fault of a large board."""
    shown = [list(islice((c for c in cells if window.holds(*c)), _MOST_MARKED)) for cells in faults]
    # The smallest faults first: they are the hardest to find, and one of millions shows anyway.
    shown.sort(key=len)
    cells = islice(chain.from_iterable(shown), _MOST_MARKED)
    yield from cross_out(window, list(cells))
    yield from lead_eye_to(window, [cells[0] for cells in shown if cells])


def cross_out(window: Window, cells: Sequence[Cell]) -> Iterator[Item]:
    spots = sorted({(col - window.col, row - window.row) for row, col in cells})
    if squares := tuple(Box(x, y, 1, 1).grown(-0.04) for x, y in spots):
        yield Rules(squares, mix(FAULT, "#ffffff", 0.85))
    for x, y in spots[: 4096 if window.longer_side <= 256 else 0]:
        ends = [[(x + 0.28, y + a), (x + 0.72, y + 1 - a)] for a in (0.28, 0.72)]
        yield Shape(join_paths(through(line, closed=False) for line in ends), FAULT, 0.13)


def mark_contested(cells: Sequence[Cell]) -> Iterator[Item]:
    if squares := tuple(Box(col, row, 1, 1).grown(-0.04) for row, col in cells):
        yield Rules(squares, mix(FAULT, "#ffffff", 0.5))


def ring_cells(cells: Sequence[Cell]) -> Iterator[Item]:
    for row, col in cells:
        yield Shape(ring(col + 0.5, row + 0.5, 0.4, 0.16), "#ffffff")
        yield Shape(ring(col + 0.5, row + 0.5, 0.4, 0.1), FAULT)


def lead_eye_to(window: Window, cells: Sequence[Cell]) -> Iterator[Item]:
    """Yields rings round these cells of a large board. Cells that lie close together share one."""
    if (side := window.longer_side) < POINTED_FROM_SIDE:
        return
    radius = math.hypot(2, side / 40)
    centres: list[tuple[float, float]] = []
    for at in (_centre(window, cell) for cell in cells[:_MOST_MARKED]):
        if len(centres) < _MOST_RINGS and all(math.dist(at, other) > radius for other in centres):
            centres.append(at)
            yield Shape(ring(*at, radius, side / 100), "#ffffff")
            yield Shape(ring(*at, radius, side / 180), FAULT)
