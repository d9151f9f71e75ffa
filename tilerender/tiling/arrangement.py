"""A tiling as the stages see it: arrays of tiles for any window, and a forecast of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..base.errors import LimitError
from .adjacency import touching_pairs
from .facts import FocalPoint
from .splitting import merge_stepwise
from .tiles import Array, Tiles, Triomino
from .window import Cell, Window

if TYPE_CHECKING:
    from .region import Region

MAX_CELLS_IN_MEMORY = 8192**2
MAX_LISTED_CELLS = 4_200_000
MAX_PIECE_CELLS = 256**2  # For a board with other pieces.


@dataclass(frozen=True, eq=False, repr=False)
class Arrangement(ABC):
    """A tiling that can list its tiles for any window. `Tiling` is its public face."""

    whole: Window
    holes: tuple[Cell, ...]
    _: KW_ONLY
    region: Region | None = None  # None is the whole rectangle.
    toward: FocalPoint | None = None  # It is there if a rule for sizes made the tiles.

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def within(self, window: Window) -> Tiles:
        """Returns the tiles with a cell in a window on the board. The whole is in placement
        order."""

    @abstractmethod
    def positions(self, tiles: Any) -> Array:
        """Returns the places in the placement order, from 0, of tiles that came from `within`."""

    @abstractmethod
    def tile(self, position: int) -> Triomino: ...

    @abstractmethod
    def coarsest(self) -> Tiles:
        """Returns the largest Ls into which the tiles merge."""

    @property
    def recursion(self) -> Recursion | None:
        return None

    @property
    def repeats(self) -> bool:
        """Whether it is one unit of a pattern that goes on in every direction."""
        return False

    @property
    def scales(self) -> tuple[int, ...]:
        """Those that occur, from the smallest."""
        return (1,)

    @property
    def mixed(self) -> bool:
        """Whether any tile is larger than three cells."""
        return self.scales != (1,)

    @property
    def complete(self) -> bool:
        """False where faults have left cells uncovered."""
        return True

    @property
    def area(self) -> int:
        """The cells that are to have a tile or a hole."""
        region = self.region
        return int(region.mask.sum()) - len(region.trimmed) if region else self.whole.area

    @property
    def focus(self) -> Cell:
        return self.holes[0] if self.holes else self.whole.middle

    @property
    def focal_point(self) -> FocalPoint:
        return self.toward or FocalPoint(*self.focus)

    def tile_at(self, row: int, col: int) -> Triomino | None:
        return next(iter(self.within(Window(row, col, 1, 1))), None)

    def pieces_within(self, window: Window) -> Any:
        """Returns the `Pieces` with a cell in the window, or None on a board of Ls."""
        return None

    def wrap(self, rows: Array, cols: Array) -> tuple[Array, Array]:
        """Returns the cells of the board that these cells are, or are copies of."""
        return rows, cols

    def clip(self, window: Window) -> Window:
        """Returns the part of a window that is on the board."""
        return window.clipped(self.whole)

    def list_once(self, window: Window) -> Tiles:
        """Returns the tiles that need a colour if the window is drawn, in placement order."""
        tiles = self.within(window)
        return tiles[np.argsort(self.positions(tiles))]

    def pairs_among(self, tiles: Tiles) -> Array:
        """Like `pairs`, as indices into what `list_once` returned."""
        return touching_pairs(tiles)

    def without_tiles(self) -> Listed:
        return Listed(self.whole, self.holes, Tiles.none(), region=self.region)

    def all(self) -> Tiles:
        if 3 * self.count > MAX_CELLS_IN_MEMORY:
            raise LimitError(
                f"a {self.whole.rows} x {self.whole.cols} board is too large to list (the limit "
                "is side 8192); use tile_at, indexing or a window"
            )
        return self.within(self.whole)

    def pairs(self) -> Array:
        """Returns the sorted pairs (i, j), i < j, of the positions of tiles that share an edge."""
        return touching_pairs(self.all())


class Recursion(Arrangement):
    """Golomb's divide and conquer on a side of 2^depth: what has levels, steps and quadrants."""

    order: str

    @property
    def recursion(self) -> Recursion:
        return self

    @property
    def depth(self) -> int:
        return self.whole.rows.bit_length() - 1

    @abstractmethod
    def coarser(self, levels: int) -> Recursion:
        """Returns the same problem with cells 2^levels times as large. Its tiles are our
        supertiles."""

    @abstractmethod
    def quadrant(self, corner: int) -> Recursion:
        """Returns that quadrant as a board, whose hole is the cell that is already taken."""


@dataclass(frozen=True, eq=False, repr=False)
class Listed(Arrangement):
    """Tiles given one by one. They lie on the board and do not overlap, but may leave gaps."""

    given: Tiles
    ordered: bool = True  # False if their source gave them no order, as a grid does not.

    @cached_property
    def _tiles(self) -> Tiles:
        return self.given.with_positions()

    @cached_property
    def _owners(self) -> Array:
        return self.given.on_grid(self.positions(self._tiles), self.whole, -1)

    @cached_property
    def _pairs(self) -> Array:
        return touching_pairs(self.given)

    @cached_property
    def _scale_counts(self) -> dict[int, int]:
        if self.given.unit or not self.count:
            return {1: self.count}
        scales, counts = np.unique(self.given.scales, return_counts=True)
        return dict(zip(scales.tolist(), counts.tolist(), strict=True))

    @property
    def count(self) -> int:
        return len(self.given)

    @property
    def scales(self) -> tuple[int, ...]:
        return tuple(self._scale_counts)

    @property
    def complete(self) -> bool:
        covered = sum(3 * scale**2 * count for scale, count in self._scale_counts.items())
        return covered + len(self.holes) == self.area

    def within(self, window: Window) -> Tiles:
        if window == self.whole:
            return self._tiles
        if self.mixed or not self.count or self.whole.area > MAX_LISTED_CELLS:
            return self._tiles[self._tiles.touching(window)]
        row, col, rows, cols = window
        owners = np.unique(self._owners[row : row + rows, col : col + cols])
        return self._tiles[owners[owners >= 0]]

    def positions(self, tiles: Tiles) -> Array:
        assert tiles.position is not None
        return tiles.position

    def tile(self, position: int) -> Triomino:
        return next(iter(self.given[position : position + 1]))

    def coarsest(self) -> Tiles:
        return merge_stepwise(self.given)[-1]

    def pairs(self) -> Array:
        return self._pairs


class Forecast(NamedTuple):
    """What options and limits are checked against, before a board is solved and again after."""

    whole: Window
    holes: tuple[Cell, ...]
    depth: int | None  # That of Golomb's recursion, or None for any other tiling.
    mixed: bool
    fewest_tiles: int
    most_tiles: int
    least_scale: int = 1
    focal_point: FocalPoint | None = None

    @classmethod
    def of(cls, solved: Arrangement) -> Forecast:
        return cls(
            solved.whole,
            solved.holes,
            solved.recursion.depth if solved.recursion else None,
            solved.mixed,
            fewest_tiles=solved.count,
            most_tiles=solved.count,
            least_scale=solved.scales[0],
            focal_point=solved.focal_point,
        )
