"""The part of a rectangle that a tiling is to cover."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .contour import Area, Contour
from .errors import LimitError
from .tiles import Array
from .window import Cell

MAX_REGION_CELLS = 4_200_000  # With those outside.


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
