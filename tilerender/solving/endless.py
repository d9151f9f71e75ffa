"""A tiling that is like itself at four times the size, so that one can fall into it for ever.

A third is 0.010101... in binary. So the Ls that nest round a point at a third of each side repeat
after two halvings, and a rule that splits them by their distance from that point repeats too.
"""

import math
from functools import partial

import numpy as np

from ..tiling.arrangement import BoardFacts
from ..tiling.tiles import SQUARES, Array, Tiles
from ..tiling.window import Cell, Window
from .sizes import Layout

WHOLE = Window(0, 0, 2**23, 2**23)
DOUBLINGS = 2  # After this many the picture is the same again.
FEWEST_TILES, USUAL_TILES, MOST_TILES = 200, 400, 10_000  # Of those that are large enough to see.


def choose_hole(seed: int) -> Cell:
    down, across = divmod((seed + 1) % 4, 2)
    return WHOLE.rows * (1 + down) // 3, WHOLE.cols * (1 + across) // 3


def find_point(hole: Cell) -> tuple[float, float]:
    """Returns the row and column of the point in the hole that stays still."""
    row, col = (round(3 * at / WHOLE.rows) * WHOLE.rows / 3 for at in hole)
    return row, col


def make_layout(tiles: int) -> Layout:
    # About seven sizes show, and each makes a ring whose count grows as the square of the reach.
    return Layout(partial(_is_near, math.sqrt(tiles / 24) - 1))


def _is_near(reach: float, tiles: Tiles, board: BoardFacts) -> Array:
    """Tells which tiles lie within `reach` times their scale of the point."""
    point = np.array(find_point(board.holes[0]))[:, None]
    corners = np.array([tiles.square(which) for which in SQUARES])
    apart = np.clip(point, corners, corners + tiles.scales) - point
    return np.asarray(np.hypot(apart[:, 0], apart[:, 1]).min(axis=0) < reach * tiles.scales)
