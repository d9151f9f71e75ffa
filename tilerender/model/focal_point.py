"""The point, or the edge, toward which tiles grow smaller."""

import math
from typing import NamedTuple

import numpy as np

from .tiles import SQUARES, Array, Tiles
from .window import Window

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
        for target, start, length in zip(self, (tiles.row, tiles.col), board[2:], strict=True):
            offsets.append(0.0 * start if target is None else start - target + tiles.scale - 0.5)
            farthest.append(0.0 if target is None else max(target, length - 1 - target) + 0.5)
        share: Array = np.hypot(*offsets) / math.hypot(*farthest)
        return share
