"""One placed tile, and many at once as arrays, which is how every stage handles them; and which of
those share an edge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from ..base.errors import InputError, LimitError, quote, unknown_name_error
from .window import Cell, Window

# A corner's index is 2 * south + east, so `divmod(index, 2)` is its square in a
# 2 x 2 box and `3 - index` is the corner opposite.
CORNERS = ("nw", "ne", "sw", "se")
_CLOCKWISE = ("nw", "ne", "se", "sw")
_LARGEST_LISTED_SCALE = 2048

_OUTLINES = {
    "nw": ((0, 1), (0, 2), (2, 2), (2, 0), (1, 0), (1, 1)),
    "ne": ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)),
    "sw": ((0, 0), (0, 2), (2, 2), (2, 1), (1, 1), (1, 0)),
    "se": ((0, 0), (0, 2), (1, 2), (1, 1), (2, 1), (2, 0)),
}

Array = np.ndarray[Any, np.dtype[Any]]

SQUARES = ARM, OTHER_ARM, ELBOW = 1, 2, 3  # A square's corner is the notch XOR one of these.


@dataclass(frozen=True, slots=True, repr=False)
class Triomino:
    """A box of 2 x 2 squares whose top left is (`row`, `col`), less its `notch` corner.

    Each square is `scale` cells a side. `level` is the log2 of the side of the block at whose
    centre the tile lies, or None where the tiling has no recursion.
    """

    row: int
    col: int
    notch: str
    level: int | None = None
    scale: int = 1

    def __post_init__(self) -> None:
        if self.notch not in CORNERS:
            raise unknown_name_error("notch", self.notch, CORNERS)
        if self.scale != 1 and not (isinstance(self.scale, Integral) and self.scale > 1):
            raise InputError(f"a scale is a whole number from 1, not {quote(self.scale)}")

    @property
    def cells(self) -> tuple[Cell, ...]:
        """All that it covers, in reading order: three at scale 1."""
        row, col, scale = self.row, self.col, self.scale
        if scale == 1:
            cells = [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)]
            del cells[CORNERS.index(self.notch)]
            return tuple(cells)
        if scale > _LARGEST_LISTED_SCALE:
            raise LimitError(f"a tile of scale {scale} has too many cells to list; use its outline")
        notch, box = divmod(CORNERS.index(self.notch), 2), range(2 * scale)
        return tuple(
            (row + down, col + across)
            for down in box
            for across in box
            if (down // scale, across // scale) != notch
        )

    @property
    def elbow(self) -> Cell:
        """The top left cell of the square that joins the other two."""
        return self._point(*divmod(3 - CORNERS.index(self.notch), 2))

    @property
    def outline(self) -> tuple[Cell, ...]:
        """The six corners, clockwise from the first, as (row, col) on the lines between cells."""
        return tuple(self._point(*corner) for corner in _OUTLINES[self.notch])

    @property
    def __geo_interface__(self) -> dict[str, object]:
        """A GeoJSON polygon, for shapely and its kin. x is the column and y the row."""
        ring = tuple((col, row) for row, col in self.outline)
        return {"type": "Polygon", "coordinates": ((*ring, ring[0]),)}

    def rotated(self, turns: int = 1) -> Triomino:
        """Returns the tile turned clockwise within its box by that many quarter turns."""
        return replace(self, notch=_CLOCKWISE[(_CLOCKWISE.index(self.notch) + turns) % 4])

    def split(self) -> tuple[Triomino, Triomino, Triomino, Triomino]:
        """Returns its four Ls of half the scale: at the centre, in each arm, and in the elbow."""
        half, odd = divmod(self.scale, 2)
        if odd:
            raise InputError(
                f"a tile of scale {self.scale} cannot be split; its scale must be even"
            )
        notch = CORNERS.index(self.notch)

        def in_square(corner: int) -> Triomino:  # Its notch points at the centre of the box.
            return Triomino(*self._point(*divmod(corner, 2)), CORNERS[3 - corner], scale=half)

        centre = Triomino(self.row + half, self.col + half, self.notch, scale=half)
        return centre, in_square(notch ^ 1), in_square(notch ^ 2), in_square(notch ^ 3)

    def _point(self, down: int, across: int) -> Cell:
        return self.row + down * self.scale, self.col + across * self.scale

    def __repr__(self) -> str:
        fields = ("row", "col", "notch", "level") + (() if self.scale == 1 else ("scale",))
        return f"Triomino({', '.join(f'{name}={getattr(self, name)!r}' for name in fields)})"


@dataclass(frozen=True, eq=False, repr=False)
class Tiles:
    """Parallel arrays, one entry a tile. `notch` indexes CORNERS; `level` 0 means none."""

    row: Array
    col: Array
    notch: Array
    level: Array
    scale: Array | int = 1  # A plain 1 spares the largest boards an array.
    position: Array | None = None  # In the list that the tiles were taken from, if any.

    @classmethod
    def of(cls, row: Array, col: Array, notch: Array, scale: Array | int = 1) -> Tiles:
        """Makes tiles that have no level."""
        if not isinstance(scale, int) and (scale == 1).all():
            scale = 1
        return cls(row, col, notch.astype(np.uint8), np.zeros(len(row), np.uint8), scale)

    @classmethod
    def none(cls) -> Tiles:
        return cls.of(*np.empty((3, 0), np.int64))

    @classmethod
    def joined(cls, parts: Sequence[Tiles]) -> Tiles:
        """Joins them in one list, which has no levels and no positions."""
        columns = zip(*((t.row, t.col, t.notch, t.scales) for t in parts), strict=True)
        return cls.of(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, which: Array | slice) -> Tiles:
        columns = vars(self).values()
        return Tiles(*(each[which] if isinstance(each, np.ndarray) else each for each in columns))

    def __iter__(self) -> Iterator[Triomino]:
        columns = (self.row, self.col, self.notch, self.level, self.scales)
        for row, col, notch, level, scale in zip(*(c.tolist() for c in columns), strict=True):
            yield Triomino(row, col, CORNERS[notch], level or None, scale)

    @property
    def scales(self) -> Array:
        scale = self.scale
        return scale if isinstance(scale, np.ndarray) else np.broadcast_to(scale, len(self))

    @property
    def unit(self) -> bool:
        """Whether these are known to be all of scale 1."""
        return isinstance(self.scale, int) and self.scale == 1

    def with_positions(self) -> Tiles:
        return replace(self, position=np.arange(len(self), dtype=np.int32))

    def square(self, which: int) -> tuple[Array, Array]:
        """Returns the top left cell of one of the SQUARES of each tile, as rows and columns."""
        corner = self.notch ^ which
        if self.unit:
            return self.row + (corner >> 1), self.col + (corner & 1)
        scale = self.scales
        return self.row + (corner >> 1) * scale, self.col + (corner & 1) * scale

    def squares(self) -> tuple[Array, Array, Array]:
        """Returns the top, left and side of every square."""
        top, left = map(np.concatenate, zip(*map(self.square, SQUARES), strict=True))
        return top, left, np.tile(self.scales, 3)

    def list_owners(self) -> Array:
        """Returns the index of the tile that each of the `squares` belongs to."""
        return np.tile(np.arange(len(self)), 3)

    def bounds(self) -> Window:
        """Returns the smallest window that holds them all. There must be one."""
        top, left = int(self.row.min()), int(self.col.min())
        bottom, right = (int((start + 2 * self.scale).max()) for start in (self.row, self.col))
        return Window(top, left, bottom - top, right - left)

    def touching(self, window: Window) -> Array:
        """Returns a mask of the tiles that have a cell in the window."""

        def meet(starts: Array, first: int, length: int) -> list[Array]:
            before, end = first - self.scale, first + length
            return [(half > before) & (half < end) for half in (starts, starts + self.scale)]

        north, south = meet(self.row, window.row, window.rows)
        west, east = meet(self.col, window.col, window.cols)
        nw, ne, sw, se = (self.notch != corner for corner in range(4))
        return np.asarray(north & (west & nw | east & ne) | south & (west & sw | east & se))

    def on_grid(self, values: Array, window: Window, empty: int) -> Array:
        """Returns a grid of the window with each tile's value in its cells. All tiles must touch
        it."""
        grid = np.full((window.rows + 2, window.cols + 2), empty, values.dtype)
        for which in SQUARES:
            row, col = self.square(which)
            top, left = row - (window.row - 1), col - (window.col - 1)
            if self.unit:
                grid[top, left] = values
                continue
            edges = np.maximum([top, top + self.scale, left, left + self.scale], 0).T.tolist()
            for (first, last, start, end), value in zip(edges, values, strict=True):
                grid[first:last, start:end] = value
        return grid[1:-1, 1:-1]

    def wrapped(self, unit: Window) -> Tiles:
        """Moves each tile by whole sides of a repeat's unit, until its box starts in the unit."""
        return replace(self, row=self.row % unit.rows, col=self.col % unit.cols)

    def sorted(self) -> Tiles:
        """Puts the largest first, and those of one size in reading order."""
        return self[np.lexsort((self.notch, self.col, self.row, -self.scales))]


def scramble(values: Array) -> Array:
    """SplitMix64."""
    mixed: Array = values.astype(np.uint64, copy=False) + 0x9E3779B97F4A7C15
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> shift
        mixed *= factor
    mixed ^= mixed >> 31
    return mixed


def uniform(tiles: Tiles, seed: int) -> Array:
    """Returns a number from 0 to 1 for each tile, by its place, scale and notch."""
    rows = scramble(tiles.row.astype(np.uint64) + np.uint64(seed % 2**64))
    places = scramble(rows + tiles.col.astype(np.uint64))
    return scramble(places + scramble(tiles.scales) + tiles.notch) / 2.0**64


def count_from(starts: Array | int, counts: Array) -> tuple[Array, Array]:
    """Returns i and j, for each i and each j in range(starts[i], starts[i] + counts[i])."""
    outer = np.arange(len(counts)).repeat(counts)
    return outer, np.arange(len(outer)) + (starts - counts.cumsum() + counts).take(outer)


def pairs_on_grid(owners: Array) -> Array:
    """Like `touching_pairs`, from a grid of each cell's owner, or -1."""
    sides = (owners[:-1], owners[1:]), (owners[:, :-1], owners[:, 1:])
    found = (np.array(side)[:, np.not_equal(*side) & (np.minimum(*side) >= 0)] for side in sides)
    return distinct_pairs(np.hstack([*found]).T)


def touching_pairs(tiles: Tiles) -> Array:
    """Returns the sorted pairs (i, j), i < j, of tiles that share an edge."""
    if tiles.unit and len(tiles):
        numbers = np.arange(len(tiles), dtype=np.int32)
        return pairs_on_grid(tiles.on_grid(numbers, tiles.bounds(), -1))
    top, left, side = tiles.squares()
    pairs = np.concatenate([_abutting(top, left, side), _abutting(left, top, side)])
    return distinct_pairs(pairs % max(1, len(tiles)))


def distinct_pairs(pairs: Array) -> Array:
    """Returns each pair once, as (i, j) with i < j, in sorted order."""
    first, second = pairs.astype(np.int64).T
    keys = np.sort((np.minimum(first, second) << 32 | np.maximum(first, second))[first != second])
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def _abutting(top: Array, left: Array, side: Array) -> Array:
    """Pairs of squares of which the second stands on the first. The cost ignores their size."""
    # Ranks in place of coordinates, so that a line and a place along it fit one integer.
    above, below = np.unique([top, top + side], return_inverse=True)[1].reshape(2, -1) << 32
    start, end = np.unique([left, left + side], return_inverse=True)[1].reshape(2, -1)
    order = np.argsort(below | start)
    first = np.searchsorted((below | end)[order], above | start, side="right")
    counts = np.searchsorted((below | start)[order], above | end) - first
    squares, others = count_from(first, counts)
    return np.column_stack([squares, order[others]])
