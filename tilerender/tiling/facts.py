"""What a layout or a colouring is told about the board."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import InputError
from ..base.registry import require_function
from .tiles import CORNERS, SQUARES, Array, Tiles, Triomino
from .window import Cell, Window

OFF_CENTRE = 0.365, 0.665  # A focus looks best here, and on no line between large Ls.


class FocalPoint(NamedTuple):
    """A cell; or with one of the two left out, a whole row or column."""

    row: int | None
    col: int | None

    def to_nearest(self, tiles: Tiles) -> Array:
        """Returns the distance, in cells, from each tile's nearest cell."""

        def gap(start: Array, target: int | None) -> Array:
            if target is None:
                return np.zeros(len(start))
            return np.asarray(abs(np.clip(target, start, start + tiles.scale - 1) - target))

        each = (tiles.square(which) for which in SQUARES)
        nearest: Array = np.min([np.hypot(gap(r, self.row), gap(c, self.col)) for r, c in each], 0)
        return nearest

    def share_of(self, board: Window, tiles: Tiles) -> Array:
        """Returns the distance to each tile's centre, as a share of that to the farthest corner."""
        offsets, farthest = [], []
        for target, start, length in zip(self, (tiles.row, tiles.col), board.shape, strict=True):
            offsets.append(0.0 * start if target is None else start - target + tiles.scale - 0.5)
            farthest.append(0.0 if target is None else max(target, length - 1 - target) + 0.5)
        return np.asarray(np.hypot(*offsets) / math.hypot(*farthest))


class BoardFacts(NamedTuple):
    rows: int
    cols: int
    holes: tuple[Cell, ...]
    # Where tiles are to be smallest. For a whole side, its row or column is None.
    toward: FocalPoint
    seed: int

    @property
    def whole(self) -> Window:
        return Window(0, 0, self.rows, self.cols)

    def distance_to(self, tile: Triomino) -> float:
        """Returns how many cells lie from `toward` to the nearest cell of the tile."""

        def gap(start: int, target: int | None) -> int:
            return 0 if target is None else max(start - target, target - start - tile.scale + 1, 0)

        squares = (divmod(n, 2) for n, corner in enumerate(CORNERS) if corner != tile.notch)
        starts = ((tile.row + r * tile.scale, tile.col + c * tile.scale) for r, c in squares)
        return min(math.hypot(*map(gap, start, self.toward)) for start in starts)


def bind_board(function: Any, board: BoardFacts) -> Callable[[Triomino], Any]:
    """A user's function of a tile is also given the board, if it has a parameter of that name."""
    from inspect import signature

    require_function(function)
    try:
        parameters = signature(function).parameters
    except ValueError:  # Some built-in functions do not say what they take.
        return partial(function)
    for each in list(parameters.values())[1:]:
        if (
            each.kind is each.POSITIONAL_OR_KEYWORD
            and each.default is each.empty
            and each.name != "board"
        ):
            raise InputError(
                f"it is given only a tile and `board`, and has no value for `{each.name}`"
            )
    return partial(function, board=board) if "board" in parameters else partial(function)
