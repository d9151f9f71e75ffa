"""The part of a rectangle that a tiling is to cover, and its true outline."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..base.errors import LimitError
from .tiles import Array, Tiles
from .window import Cell

Area = Any  # A Shapely geometry.

_GRAZE = 1e-6  # In cells. An outline that enters a cell by less only runs along its side.
_SAMPLES = 6  # To the side of a cell that the outline crosses.

MAX_REGION_CELLS = 4_200_000  # With those outside.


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

    def crosses(self, tiles: Tiles) -> Array:
        """Tells which tiles are partly inside and partly outside."""
        return np.asarray(self.touches(tiles) & (_count_cells(self.shares < 1, tiles) > 0))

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


@dataclass(frozen=True, eq=False, repr=False)
class Region:
    mask: Array  # As it was given: the holes and the trimmed cells are inside.
    trimmed: tuple[Cell, ...] = ()
    least: int = 0  # It is proved that at least this many cells must be trimmed.
    name: str = ""  # For alternative text: "a disc".
    traced: bool = False  # It comes from a picture or a word, so it has no size of its own.
    subject: Array | None = None  # With a surround: the cells of the tiles that are not in it.
    fitted: bool = False  # Its cells were chosen so that it and its surround can each be tiled.
    contour: Contour | None = None  # The true outline, if tiles are to be cut along it.

    @classmethod
    def within(cls, area: Area, rows: int, cols: int) -> Region:
        """Returns the cells that have some of the area, with its outline."""
        contour = Contour(area, rows, cols)
        return cls(contour.shares > 0, traced=True, contour=contour)

    def covered_cells(self) -> Array:
        """Returns the cells that have a tile or a hole."""
        mask = self.mask.copy()
        if self.trimmed:
            mask[tuple(zip(*self.trimmed, strict=True))] = False
        return mask


def pad_region(
    region: Region, rows: int, cols: int, place: tuple[float, float] = (0.5, 0.5)
) -> Region:
    """Sets it in a larger rectangle. `place` is how far down and across, from 0 to 1."""
    spare = np.subtract((rows, cols), region.mask.shape)
    top, left = before = (spare * place).astype(int)
    mask, contour = np.pad(region.mask, np.column_stack([before, spare - before])), region.contour
    if contour:
        from shapely.affinity import translate

        contour = Contour(translate(contour.area, left, top), rows, cols)
    return replace(region, mask=mask, contour=contour)


def round_to_bricks(rows: int, cols: int, scale: int) -> tuple[int, int]:
    """Returns the next sides that tiles of this scale fill exactly, in pairs of 2 x 3 squares."""
    return rows + -rows % (2 * scale), cols + -cols % (3 * scale)


def require_small_region(rows: int, cols: int) -> None:
    if rows * cols > MAX_REGION_CELLS:
        raise LimitError(
            f"{rows} x {cols} is past the limit of {MAX_REGION_CELLS:,} cells for a region, "
            "several holes or a shuffle"
        )
