"""What a layout or a colouring is told about the board."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from .errors import InputError
from .focal_point import FocalPoint
from .registry import require_function
from .triomino import CORNERS, Triomino
from .window import Cell, Window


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
