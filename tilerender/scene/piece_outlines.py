"""The edge of a polyomino of any shape, with the theme's gap and round corners."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..model.window import Cell
from .paths import Arc, Path, Point, join_paths, through
from .shapes.form import Form

# Clockwise from the east, as steps in x and y. Each is a quarter turn more than the one before.
_HEADINGS = (1, 0), (0, 1), (-1, 0), (0, -1)

_Corner = tuple[float, float, int, bool]  # Its place, the heading up to it, and if it is convex.


@dataclass(frozen=True)
class PieceForm(Form):
    """It stands in for an L's form, before a shape that draws nothing but `edge`."""

    cells: tuple[Cell, ...] = ()

    def edge(self, inset: float = 0.0) -> Path:
        near = min(self.gap / 2 + inset, 0.5)
        outer = min(max(self.radius - inset, 0), 0.5 - near)
        # As on an L, an inner corner follows the neighbour's outer one within the gap.
        fillet = min(self.radius + self.gap, self.gap / 2 * (2 + math.sqrt(2))) + inset
        inner = min(max(fillet, 0), 0.5) if self.radius else 0
        return join_paths(
            through(_round(corner, near, outer, inner) for corner in loop)
            for loop in _trace_loops(self.cells)
        )


def _round(corner: _Corner, near: float, outer: float, inner: float) -> Arc:
    x, y, heading, convex = corner
    (ahead_x, ahead_y), (left_x, left_y) = _HEADINGS[heading], _HEADINGS[heading - 1]
    if convex:
        back, start = near + outer, (heading - 1) / 4
        centre = x - (ahead_x + left_x) * back, y - (ahead_y + left_y) * back
        return Arc(*centre, outer, start, start + 0.25)
    out, start = inner - near, (heading + 1) / 4
    centre = x + (left_x - ahead_x) * out, y + (left_y - ahead_y) * out
    return Arc(*centre, inner, start, start - 0.25)


@lru_cache(maxsize=256)
def _trace_loops(cells: tuple[Cell, ...]) -> list[list[_Corner]]:
    """Walks with the piece on the right hand, so that a hole's loop runs the other way round."""
    squares = {(col, row) for row, col in cells}
    sides = [(x, y, heading) for x, y in sorted(squares) for heading in range(4)]
    walked: set[tuple[int, int, int]] = set()

    def walk(x: int, y: int, heading: int) -> Iterator[_Corner]:
        while (x, y, heading) not in walked:
            walked.add((x, y, heading))
            (ahead_x, ahead_y), (left_x, left_y) = _HEADINGS[heading], _HEADINGS[heading - 1]
            corner = x + (1 + ahead_x + left_x) / 2, y + (1 + ahead_y + left_y) / 2
            if (x + ahead_x, y + ahead_y) not in squares:
                yield *corner, heading, True
                heading = (heading + 1) % 4
            elif (x + ahead_x + left_x, y + ahead_y + left_y) in squares:
                yield *corner, heading, False
                x, y, heading = x + ahead_x + left_x, y + ahead_y + left_y, (heading - 1) % 4
            else:
                x, y = x + ahead_x, y + ahead_y

    outer = (s for s in sides if _step_left(*s) not in squares)
    return [loop for side in outer if (loop := list(walk(*side)))]


def _step_left(x: int, y: int, heading: int) -> tuple[int, int]:
    return x + _HEADINGS[heading - 1][0], y + _HEADINGS[heading - 1][1]


def move_to_origin(cells: tuple[Cell, ...]) -> tuple[tuple[Cell, ...], Point]:
    """Returns the piece at the top left, where equal pieces are equal, and where it was."""
    top, left = map(min, zip(*cells, strict=True))
    return tuple((row - top, col - left) for row, col in cells), (left, top)


def find_label_spot(cells: tuple[Cell, ...]) -> Point:
    """Returns the piece's centre of gravity if it is well inside, and otherwise a central cell."""
    inside = set(cells)
    down, across = (sum(each) / len(cells) for each in zip(*cells, strict=True))
    around = {
        (r(down), c(across)) for r in (math.floor, math.ceil) for c in (math.floor, math.ceil)
    }
    if around <= inside and (2 * down).is_integer() and (2 * across).is_integer():
        return across + 0.5, down + 0.5

    def rate(cell: Cell) -> float:
        joins = sum((cell[0] + y, cell[1] + x) in inside for x, y in _HEADINGS)
        return math.dist(cell, (down, across)) - 0.3 * joins

    row, col = min(cells, key=rate)
    return col + 0.5, row + 0.5
