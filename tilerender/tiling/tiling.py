"""The tiling as users see it."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from ..base.errors import InputError, LimitError, quote, unknown_name_error
from .arrangement import MAX_CELLS_IN_MEMORY, MAX_LISTED_CELLS, Arrangement
from .tiles import CORNERS, Array, Triomino
from .window import Cell, Window


@dataclass(frozen=True, eq=False, repr=False)
class Tiling(Sequence[Triomino]):
    """An immutable sequence of placed triominoes, in placement order.

    Make one with `tilerender.solve` or `tilerender.read`.
    """

    _arrangement: Arrangement

    def __post_init__(self) -> None:
        if not isinstance(self._arrangement, Arrangement):
            raise InputError(
                "a Tiling is not made directly; tilerender.read([...]) checks a list of "
                "Triominoes and makes one"
            )

    @property
    def rows(self) -> int:
        return self._arrangement.whole.rows

    @property
    def cols(self) -> int:
        return self._arrangement.whole.cols

    @property
    def holes(self) -> tuple[Cell, ...]:
        return self._arrangement.holes

    @property
    def region(self) -> Array | None:
        """The mask that was given, with its holes and trimmed cells; None for a rectangle."""
        region = self._arrangement.region
        return region.mask.copy() if region else None

    @property
    def trimmed(self) -> tuple[Cell, ...]:
        """The cells of the region that were left out so that the rest could be tiled."""
        region = self._arrangement.region
        return region.trimmed if region else ()

    @property
    def least_trimmed(self) -> int:
        """How many cells it is proved that any tiling must leave out; 0 for one that was read."""
        region = self._arrangement.region
        return region.least if region else 0

    @property
    def repeats(self) -> bool:
        """Whether it is the unit of a seamless pattern, whose cells are taken modulo its sides."""
        return self._arrangement.repeats

    @property
    def tile_count(self) -> int:
        """Like `len`, which Python caps at 2^63 - 1."""
        return self._arrangement.count

    @property
    def depth(self) -> int | None:
        """The n of a board of side 2^n tiled by Golomb's recursion; otherwise None."""
        recursion = self._arrangement.recursion
        return recursion.depth if recursion else None

    def tile_at(self, row: int, col: int) -> Triomino | None:
        """Returns the tile that covers a cell, or None on a hole or outside the region."""
        try:
            cell = operator.index(row), operator.index(col)
        except TypeError:
            raise InputError(f"a cell is two whole numbers, not {quote((row, col))}") from None
        if not self._arrangement.whole.holds(*cell):
            raise InputError(f"cell {row},{col} is outside the {self.rows} x {self.cols} board")
        return self._arrangement.tile_at(*cell)

    def quadrant(self, corner: str) -> Tiling:
        """Returns the quadrant "nw", "ne", "sw" or "se" as a board whose hole is its taken cell."""
        if not (recursion := self._arrangement.recursion):
            raise InputError("only a board of side 2^n tiled by the recursion has quadrants")
        if corner not in CORNERS:
            raise unknown_name_error("quadrant", corner, CORNERS)
        if not recursion.depth:
            raise InputError("a board of one cell has no quadrants")
        return Tiling(recursion.quadrant(CORNERS.index(corner)))

    def grid(self) -> Array:
        """Returns each cell's tile number: placement order from 1, and 0 where there is none."""
        tiles, whole = self._arrangement.all(), self._arrangement.whole
        if whole.area > MAX_CELLS_IN_MEMORY:
            raise LimitError(
                f"a {self.rows} x {self.cols} board is too large for a grid (the limit is side "
                "8192); use the tiles' outlines"
            )
        if self.repeats:
            tiles = self._arrangement.within(whole)
            return tiles.on_grid(self._arrangement.positions(tiles).astype(int) + 1, whole, 0)
        return tiles.on_grid(np.arange(1, len(tiles) + 1), whole, 0)

    def adjacency(self) -> Array:
        """Returns a sorted array of the indices (i, j), i < j, of tiles that share an edge."""
        return self._arrangement.pairs().copy()

    def __len__(self) -> int:
        if self.tile_count > sys.maxsize:
            raise LimitError("this board has more tiles than len() can return; use tile_count")
        return self.tile_count

    def __bool__(self) -> bool:
        return self.tile_count > 0

    @overload
    def __getitem__(self, index: int) -> Triomino: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Triomino, ...]: ...
    def __getitem__(self, index: int | slice) -> Triomino | tuple[Triomino, ...]:
        if isinstance(index, slice):
            return tuple(map(self._arrangement.tile, range(self.tile_count)[index]))
        if not -self.tile_count <= index < self.tile_count:
            raise IndexError(f"no tile {index} in a tiling of {self.tile_count}")
        return self._arrangement.tile(operator.index(index) % self.tile_count)

    def __iter__(self) -> Iterator[Triomino]:
        if 3 * self.tile_count > MAX_LISTED_CELLS:
            return map(self._arrangement.tile, range(self.tile_count))
        return iter(self._arrangement.all())

    def __contains__(self, tile: object) -> bool:
        whole = self._arrangement.whole
        return isinstance(tile, Triomino) and self.tile_at(*whole.wrap(*tile.elbow)) == tile

    def index(self, tile: Any, start: int = 0, stop: int | None = None) -> int:
        """Returns the tile's place in the placement order. It is looked up, not searched for."""
        if tile in self:
            row, col = tile.elbow
            found = self._arrangement.within(Window(row, col, 1, 1))
            position = int(self._arrangement.positions(found)[0])
            if position in range(self.tile_count)[start:stop]:
                return position
        raise ValueError(f"{quote(tile)} is not in the tiling")

    def count(self, tile: object) -> int:
        return int(tile in self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tiling):
            return NotImplemented
        facts = operator.attrgetter("rows", "cols", "holes", "tile_count", "trimmed", "repeats")
        if facts(self) != facts(other):
            return False
        if self.depth and other.depth:  # The first tile tells the two orders apart.
            return self[0] == other[0]
        ours, theirs = self._arrangement.all(), other._arrangement.all()
        columns = "row", "col", "notch", "level", "scales"
        return all(np.array_equal(getattr(ours, name), getattr(theirs, name)) for name in columns)

    def __hash__(self) -> int:
        return hash((self.rows, self.cols, self.holes))

    def __repr__(self) -> str:
        kind = "a repeat" if self.repeats else f"holes {self.holes}"
        return f"<Tiling {self.rows}x{self.cols}, {kind}, {self.tile_count} tiles>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        # A notebook asks the object itself, so here alone the model calls upward, and late.
        from tilerender import render

        return render(self)._repr_mimebundle_()


def arrangement_of(tiling: Tiling) -> Arrangement:
    """Leads the stages behind the public class. Users' programs have no need of it."""
    return tiling._arrangement
