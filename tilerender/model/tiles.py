"""Many tiles at once, as arrays: the form in which every stage handles them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .triomino import CORNERS, Triomino
from .window import Window

Array = np.ndarray[Any, np.dtype[Any]]

SQUARES = ARM, OTHER_ARM, ELBOW = 1, 2, 3  # A square's corner is the notch XOR one of these.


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
