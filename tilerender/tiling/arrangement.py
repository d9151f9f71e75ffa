"""A tiling as the stages see it: arrays of tiles for any window, and what is known of them
beforehand or told to a user's function."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..base.errors import InputError, LimitError
from ..base.registry import require_function
from .splitting import merge_stepwise
from .tiles import (
    CORNERS,
    SQUARES,
    Array,
    Tiles,
    Triomino,
    count_from,
    distinct_pairs,
    touching_pairs,
)
from .window import Cell, Window

if TYPE_CHECKING:
    from .region import Region

MAX_CELLS_IN_MEMORY = 8192**2
MAX_LISTED_CELLS = 4_200_000
MAX_PIECE_CELLS = 256**2  # For a board with other pieces.
_MAX_UNIT_SIDE = 2**40  # So that the places of many copies fit in 64 bits.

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
        for target, start, length in zip(self, (tiles.row, tiles.col), board.shape, strict=True):
            offsets.append(0.0 * start if target is None else start - target + tiles.scale - 0.5)
            farthest.append(0.0 if target is None else max(target, length - 1 - target) + 0.5)
        return np.asarray(np.hypot(*offsets) / math.hypot(*farthest))


@dataclass(frozen=True, eq=False, repr=False)
class Arrangement(ABC):
    """A tiling that can list its tiles for any window. `Tiling` is its public face."""

    whole: Window
    holes: tuple[Cell, ...]
    _: KW_ONLY
    region: Region | None = None  # None is the whole rectangle.
    toward: FocalPoint | None = None  # It is there if a rule for sizes made the tiles.

    repeats = False  # Whether it is one unit of a pattern that goes on in every direction.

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

    def laid_within(self, window: Window) -> Any:
        """Like `within`, but on a board of other pieces it returns those."""
        return self.within(window)

    def clip(self, window: Window) -> Window:
        """Returns the part of a window that is on the board."""
        return window.clipped(self.whole)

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
        tiles = self.within(self.whole)
        return tiles.on_grid(self.positions(tiles), self.whole, -1)

    @cached_property
    def _pairs(self) -> Array:
        return touching_pairs(self.given)

    @property
    def count(self) -> int:
        return len(self.given)

    @cached_property
    def scales(self) -> tuple[int, ...]:
        return (1,) if self.given.unit else tuple(np.unique(self.given.scales).tolist() or [1])

    @cached_property
    def complete(self) -> bool:
        areas = (3 * scale**2 * int((self.given.scales == scale).sum()) for scale in self.scales)
        return sum(areas) + len(self.holes) == self.area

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


@dataclass(frozen=True, eq=False, repr=False)
class Repeat(Listed):
    """One unit of a seamless pattern. A tile that leaves by one edge comes in by the opposite one.

    `whole` is the unit. Each tile's box starts in it, and its cells are taken modulo its sides.
    A window may lie anywhere. It gets every copy that touches it, with the original's position.
    """

    repeats = True

    @cached_property
    def _pairs(self) -> Array:
        copies = self.within(Window(0, 0, self.whole.rows + 1, self.whole.cols + 1))
        return distinct_pairs(self.positions(copies)[touching_pairs(copies)])

    def within(self, window: Window) -> Tiles:
        return copy_into(self.all(), self.whole, window)

    def clip(self, window: Window) -> Window:
        return window

    def all(self) -> Tiles:
        return super().within(self.whole)

    def tile_at(self, row: int, col: int) -> Triomino | None:
        if self.mixed or self.whole.area > MAX_LISTED_CELLS:
            found = self.positions(self.within(Window(row, col, 1, 1))).max(initial=-1)
        else:
            found = self._owners[self.whole.wrap(row, col)]
        return self.tile(int(found)) if found >= 0 else None

    def coarsest(self) -> Tiles:
        return merge_stepwise(self.given, self.whole)[-1]


def copy_into(tiles: Tiles, unit: Window, window: Window) -> Tiles:
    """Returns the copies of a unit's tiles that have a cell in the window."""

    def find_shifts(starts: Array, scale: Array | int, axis: int) -> tuple[Array, Array]:
        """Returns which tile each copy is of, and how far it is moved along the axis."""
        period, low, length = unit[2 + axis], window[axis], window[2 + axis]
        first = (low - starts - 2 * scale) // period + 1
        which, steps = count_from(first, (low + length - 1 - starts) // period + 1 - first)
        return which, steps * period

    which, down = find_shifts(tiles.row, tiles.scale, 0)
    tiles = replace(tiles[which], row=tiles.row[which] + down)
    which, across = find_shifts(tiles.col, tiles.scale, 1)
    tiles = replace(tiles[which], col=tiles.col[which] + across)
    return tiles[tiles.touching(window)]


def require_small_unit(rows: int, cols: int) -> None:
    if max(rows, cols) > _MAX_UNIT_SIDE:
        raise LimitError("a repeat goes up to side 2^40")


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


class BoardFacts(NamedTuple):
    """What a layout or a colouring is told about the board."""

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
