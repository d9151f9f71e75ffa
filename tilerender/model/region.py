"""The part of a rectangle that a tiling is to cover."""

from dataclasses import dataclass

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

    def covered_cells(self) -> Array:
        """Returns the cells that have a tile or a hole."""
        mask = self.mask.copy()
        if self.trimmed:
            mask[tuple(zip(*self.trimmed, strict=True))] = False
        return mask


def require_small_region(rows: int, cols: int) -> None:
    if rows * cols > MAX_REGION_CELLS:
        raise LimitError(
            f"{rows} x {cols} is past the limit of {MAX_REGION_CELLS:,} cells for a region, "
            "several holes or a shuffle"
        )
