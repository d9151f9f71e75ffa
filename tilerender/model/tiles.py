"""Many tiles at once, as arrays: the form in which every stage handles them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .triomino import CORNERS, Triomino, Window

Array = NDArray[Any]

# For each notch, the seven cells that share an edge with the tile, from its box's top left.
_AROUND = np.array(
    [
        sorted(
            {(r + dr, c + dc) for r, c in cells for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))}
            - set(cells)
        )
        for cells in (Triomino(0, 0, notch).cells for notch in CORNERS)
    ]
)


def distinct_neighbours(neighbours: Array) -> tuple[Array, Array]:
    """The table of `Tiles.neighbours` with sorted rows, and a mask without its repeats and -1s."""
    table = np.sort(neighbours, axis=1)
    keep = table >= 0
    keep[:, 1:] &= table[:, 1:] != table[:, :-1]
    return table, keep


@dataclass(frozen=True, eq=False)
class Tiles:
    """Parallel arrays, one entry a tile. `notch` indexes CORNERS; `level` 0 means none."""

    row: Array
    col: Array
    notch: Array
    level: Array

    @classmethod
    def from_rows(cls, table: Array) -> Tiles:
        """Tiles from rows of (row, col, notch) or (row, col, notch, level)."""
        level = table[:, 3] if table.shape[1] > 3 else np.zeros(len(table))
        return cls(table[:, 0], table[:, 1], table[:, 2].astype(np.uint8), level.astype(np.uint8))

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, which: Array | slice) -> Tiles:
        return Tiles(self.row[which], self.col[which], self.notch[which], self.level[which])

    def __iter__(self) -> Iterator[Triomino]:
        columns = (self.row, self.col, self.notch, self.level)
        for row, col, notch, level in zip(*(column.tolist() for column in columns), strict=True):
            yield Triomino(row, col, CORNERS[notch], level or None)

    def cell(self, which: int) -> tuple[Array, Array]:
        """Rows and columns of one cell of each tile: 1 and 2 are the arms, 3 the elbow."""
        corner = self.notch ^ which
        return self.row + (corner >> 1), self.col + (corner & 1)

    def touching(self, window: Window) -> Array:
        """A mask of the tiles that have a cell in the window."""
        mask = np.zeros(len(self), bool)
        for which in (1, 2, 3):
            row, col = self.cell(which)
            inside = (row >= window.row) & (row < window.row + window.rows)
            mask |= inside & (col >= window.col) & (col < window.col + window.cols)
        return mask

    def spread(self, values: Array, window: Window, empty: int) -> Array:
        """A grid of the window with each tile's value in its cells. All tiles must touch it."""
        grid = np.full((window.rows + 2, window.cols + 2), empty, values.dtype)
        for which in (1, 2, 3):
            row, col = self.cell(which)
            grid[row - (window.row - 1), col - (window.col - 1)] = values
        return grid[1:-1, 1:-1]

    def neighbours(self, window: Window) -> Array:
        """Seven indices a tile, of its edge neighbours (-1 for none). All must touch `window`."""
        frame = window.grown(2)
        owners = self.spread(np.arange(len(self), dtype=np.int32), frame, -1).ravel()
        start = (self.row - frame.row).astype(np.intp) * frame.cols + (self.col - frame.col)
        steps = _AROUND[..., 0] * frame.cols + _AROUND[..., 1]
        neighbours: Array = owners[start[:, None] + steps[self.notch]]
        return neighbours
