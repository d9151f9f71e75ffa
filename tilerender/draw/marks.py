"""What points to cells: the hole's mark, ticks in the margin, and faults.

Lengths are in cells, from the top left of the window.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ..colours.lab import as_rgb, blends, readable_on
from ..colours.values import mix
from ..geometry.paths import Box, circle, cross, rectangle, through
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
        return Shape(cross(0, 0, 0.26), colour, 0.13)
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
    spots = sorted({_centre(window, cell) for cell in cells})
    yield from tint_cells(window, cells, 0.85)
    for x, y in spots[: 4096 if window.longer_side <= 256 else 0]:
        yield Shape(cross(x, y, 0.22), FAULT, 0.13)


def tint_cells(window: Window, cells: Sequence[Cell], paleness: float) -> Iterator[Item]:
    if spots := sorted({_centre(window, cell) for cell in cells}):
        squares = tuple(Box(*at, 0, 0).grown(0.46) for at in spots)
        yield Rules(squares, mix(FAULT, "#ffffff", paleness))


def ring_cells(window: Window, cells: Sequence[Cell]) -> Iterator[Item]:
    for path in (circle(*_centre(window, cell), 0.4) for cell in cells):
        yield from (Shape(path, "#ffffff", 0.16), Shape(path, FAULT, 0.1))


def lead_eye_to(window: Window, cells: Sequence[Cell]) -> Iterator[Item]:
    """Yields rings round these cells of a large board. Cells that lie close together share one."""
    if (side := window.longer_side) < POINTED_FROM_SIDE:
        return
    radius = math.hypot(2, side / 40)
    centres: list[tuple[float, float]] = []
    for at in (_centre(window, cell) for cell in cells[:_MOST_MARKED]):
        if len(centres) < _MOST_RINGS and all(math.dist(at, other) > radius for other in centres):
            centres.append(at)
            yield Shape(circle(*at, radius), "#ffffff", side / 100)
            yield Shape(circle(*at, radius), FAULT, side / 180)
