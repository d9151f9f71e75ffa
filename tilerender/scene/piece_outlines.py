"""The edge of a polyomino of any shape, with the theme's gap and round corners."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..model.window import Cell
from .paths import Arc, Path, Point, join_paths, through
from .shapes.form import Form
from .walls import Node, measure_turn, trace_loops

# Clockwise from the east, as steps in x and y. Each is a quarter turn more than the one before.
_HEADINGS = (1, 0), (0, 1), (-1, 0), (0, -1)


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
            through(_round(corner, near, outer, inner) for corner in corners)
            for corners in _list_corners(self.cells)
        )


def _round(corner: tuple[Node, Node, Node], near: float, outer: float, inner: float) -> Arc:
    last, (y, x), _ = corner
    length = math.dist(last, (y, x))
    heading = _HEADINGS.index(((x - last[1]) / length, (y - last[0]) / length))
    (ahead_x, ahead_y), (left_x, left_y) = _HEADINGS[heading], _HEADINGS[heading - 1]
    if measure_turn(*corner) > 0:
        back, start = near + outer, (heading - 1) / 4
        centre = x - (ahead_x + left_x) * back, y - (ahead_y + left_y) * back
        return Arc(*centre, outer, start, start + 0.25)
    out, start = inner - near, (heading + 1) / 4
    centre = x + (left_x - ahead_x) * out, y + (left_y - ahead_y) * out
    return Arc(*centre, inner, start, start - 0.25)


@lru_cache(maxsize=256)
def _list_corners(cells: tuple[Cell, ...]) -> list[list[tuple[Node, Node, Node]]]:
    """Returns those of each loop, each between the last and the next."""
    rows, cols = np.transpose(cells)
    mask = np.zeros((rows.max() + 3, cols.max() + 3), bool)
    mask[rows + 1, cols + 1] = True
    return [
        list(zip(loop[-1:] + loop[:-1], loop, loop[1:] + loop[:1], strict=True))
        for loop in trace_loops(mask)
    ]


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
