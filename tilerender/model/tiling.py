"""The tiling as users see it, and its plain form: a list of tiles."""

from __future__ import annotations

import operator
import sys
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from .errors import InputError, LimitError, quoted
from .tiles import Array, Tiles, distinct_neighbours
from .triomino import Cell, Triomino, Window

MAX_CELLS_IN_MEMORY = 8192**2
MAX_LISTED_CELLS = 4_200_000


@dataclass(frozen=True, eq=False, repr=False)
class Tiling(Sequence[Triomino]):
    """An immutable sequence of placed triominoes, in placement order.

    Make one with `tilerender.solve` or `tilerender.read`. The methods that begin with an
    underscore are the array interface that the other stages of this package use.
    """

    rows: int
    cols: int
    holes: tuple[Cell, ...]

    @property
    @abstractmethod
    def tile_count(self) -> int:
        """Like `len`, which Python caps at 2^63 - 1."""

    @property
    def depth(self) -> int | None:
        """The n of a board of side 2^n tiled by Golomb's recursion; otherwise None."""
        return None

    @abstractmethod
    def _tiles(self, window: Window) -> Tiles:
        """The tiles with a cell in a window on the board. The whole is in placement order."""

    @abstractmethod
    def _positions(self, tiles: Tiles) -> Array:
        """Where these tiles stand in the placement order, from 0."""

    @abstractmethod
    def _tile(self, position: int) -> Triomino: ...

    @property
    def _whole(self) -> Window:
        return Window(0, 0, self.rows, self.cols)

    def tile_at(self, row: int, col: int) -> Triomino | None:
        """The tile that covers a cell, or None on a hole."""
        return next(iter(self._tiles(Window(*self._cell(row, col), 1, 1))), None)

    def quadrant(self, corner: str) -> Tiling:
        """The quadrant "nw", "ne", "sw" or "se" as a board whose hole is its taken cell."""
        raise InputError("only a board of side 2^n tiled by the recursion has quadrants")

    def grid(self) -> Array:
        """The board as an array of tile numbers: placement order from 1, and 0 on a hole."""
        tiles = self._all()
        return tiles.spread(np.arange(1, len(tiles) + 1), self._whole, 0)

    def adjacency(self) -> Array:
        """The pairs (i, j), i < j, of tiles that share an edge, as a sorted array of indices."""
        neighbours, keep = distinct_neighbours(self._all().neighbours(self._whole))
        keep &= neighbours > np.arange(len(neighbours))[:, None]
        return np.column_stack([np.nonzero(keep)[0], neighbours[keep]])

    def _cell(self, row: int, col: int) -> Cell:
        try:
            cell = operator.index(row), operator.index(col)
        except TypeError:
            raise InputError(f"a cell is two whole numbers, not {quoted((row, col))}") from None
        if not self._whole.holds(*cell):
            raise InputError(f"cell {row},{col} is outside the {self.rows} x {self.cols} board")
        return cell

    def _require_listable(self) -> None:
        if self._whole.area > MAX_CELLS_IN_MEMORY:
            raise LimitError(
                f"a {self.rows} x {self.cols} board is too large to list (the limit is side 8192); "
                "use tile_at, indexing or a window"
            )

    def _all(self) -> Tiles:
        self._require_listable()
        return self._tiles(self._whole)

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
            return tuple(map(self._tile, range(self.tile_count)[index]))
        if not -self.tile_count <= index < self.tile_count:
            raise IndexError(f"no tile {index} in a tiling of {self.tile_count}")
        return self._tile(operator.index(index) % self.tile_count)

    def __iter__(self) -> Iterator[Triomino]:
        if self._whole.area > MAX_LISTED_CELLS:
            return map(self._tile, range(self.tile_count))
        return iter(self._all())

    def __contains__(self, tile: object) -> bool:
        if not isinstance(tile, Triomino) or not self._whole.holds(*tile.elbow):
            return False
        return self.tile_at(*tile.elbow) == tile

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tiling):
            return NotImplemented
        if (self._whole, self.holes) != (other._whole, other.holes):
            return False
        if self.depth and other.depth:  # The first tile tells the two orders apart.
            return self[0] == other[0]
        ours, theirs = vars(self._all()), vars(other._all())
        return all(np.array_equal(ours[column], theirs[column]) for column in ours)

    def __hash__(self) -> int:
        return hash((self._whole, self.holes))

    def __repr__(self) -> str:
        return f"<Tiling {self.rows}x{self.cols}, holes {self.holes}, {self.tile_count} tiles>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        # A notebook asks the object itself, so here alone the model calls upward, and late.
        from tilerender import render

        return render(self)._repr_mimebundle_()


@dataclass(frozen=True, eq=False, repr=False)
class ListedTiling(Tiling):
    """Tiles given one by one. They lie on the board and do not overlap, but may leave gaps."""

    _listed: Tiles

    @property
    def tile_count(self) -> int:
        return len(self._listed)

    @cached_property
    def _owners(self) -> Array:
        return self._listed.spread(np.arange(self.tile_count, dtype=np.int32), self._whole, -1)

    def _tiles(self, window: Window) -> Tiles:
        if window == self._whole:
            return self._listed
        row, col, rows, cols = window
        owners = np.unique(self._owners[row : row + rows, col : col + cols])
        return self._listed[owners[owners >= 0]]

    def _positions(self, tiles: Tiles) -> Array:
        positions: Array = self._owners[tiles.cell(3)]
        return positions

    def _tile(self, position: int) -> Triomino:
        return next(iter(self._listed[position : position + 1]))
