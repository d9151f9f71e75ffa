"""The true outline of a shape that lies on a board, and how tiles lie to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .tiles import Array, Tiles

Area = Any  # A Shapely geometry.

_GRAZE = 1e-6  # In cells. An outline that enters a cell by less only runs along its side.
_SAMPLES = 6  # To the side of a cell that the outline crosses.


@dataclass(frozen=True, eq=False, repr=False)
class Contour:
    area: Area  # In cells, with x along the columns.
    rows: int
    cols: int

    @cached_property
    def shares(self) -> Array:
        """How much of each cell is inside. It is an estimate, but 0 and 1 are exact."""
        import shapely

        shapely.prepare(self.area)
        down, across = np.ogrid[: self.rows, : self.cols]
        shares = shapely.contains_xy(self.area, across + 0.5, down + 0.5).astype(np.float32)
        row, col = self._find_crossed_cells()
        dy, dx = (np.indices((_SAMPLES, _SAMPLES)).reshape(2, 1, -1) + 0.5) / _SAMPLES
        inside = shapely.contains_xy(self.area, col[:, None] + dx, row[:, None] + dy)
        shares[row, col] = inside.mean(axis=1).clip(0.01, 0.99)
        return np.asarray(shares)

    def touches(self, tiles: Tiles) -> Array:
        """Tells which tiles have some of the shape."""
        return np.asarray(_count_cells(self.shares > 0, tiles) > 0)

    def holds(self, tiles: Tiles) -> Array:
        """Tells which tiles are wholly inside."""
        return np.asarray(_count_cells(self.shares < 1, tiles) == 0)

    def crosses(self, tiles: Tiles) -> Array:
        return np.asarray(self.touches(tiles) & ~self.holds(tiles))

    def _find_crossed_cells(self) -> tuple[Array, Array]:
        import shapely

        line = self.area.boundary
        shapely.prepare(line)
        spots = shapely.get_coordinates(shapely.segmentize(line, 0.5))
        near = np.zeros((self.rows, self.cols), bool)
        for step in np.ndindex(2, 2):
            col, row = (spots + step - 0.5).astype(int).clip(0, (self.cols - 1, self.rows - 1)).T
            near[row, col] = True
        row, col = np.nonzero(near)
        cells = shapely.box(col + _GRAZE, row + _GRAZE, col + 1 - _GRAZE, row + 1 - _GRAZE)
        crossed = shapely.intersects(line, cells)
        return row[crossed], col[crossed]


def _count_cells(mask: Array, tiles: Tiles) -> Array:
    """Returns how many of each tile's cells are in the mask."""
    sums = np.pad(mask.cumsum(axis=0, dtype=np.int32).cumsum(axis=1), ((1, 0), (1, 0)))
    top, left, side = tiles.squares()
    bottom, right = top + side, left + side
    counts = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return np.asarray(counts.reshape(3, -1).sum(axis=0))
