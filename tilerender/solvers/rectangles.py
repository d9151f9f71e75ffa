"""Tiles any rectangle that can be tiled, by construction.

Four tiles make one of twice the size, so a board with even sides is a smaller tiling doubled.
That gives the nested look of Golomb's tiling. Any other board is cut in two tileable parts,
so that most of it can be doubled. What is left is small enough to search.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..model.errors import LimitError
from ..model.tiles import Array, Tiles
from ..model.tiling import MAX_LISTED_CELLS, ListedTiling, Tiling
from ..model.triomino import Cell
from . import small_boards
from .feasibility import require_tileable, tileable

_VARIANTS = 3  # Different tilings kept of each part: enough to hide that parts repeat.


class _Board(NamedTuple):
    rows: int
    cols: int
    hole: Cell | None

    def transposed(self) -> "_Board":
        return _Board(self.cols, self.rows, self.hole and (self.hole[1], self.hole[0]))

    def halved(self) -> "_Board | None":
        hole = self.hole and (self.hole[0] // 2, self.hole[1] // 2)
        half = _Board(self.rows // 2, self.cols // 2, hole)
        return half if self.rows % 2 == self.cols % 2 == 0 and tileable(*half) else None

    def cut(self, row: int) -> "tuple[_Board, _Board]":
        hole = self.hole
        above = hole if hole and hole[0] < row else None
        below = (hole[0] - row, hole[1]) if hole and not above else None
        return _Board(row, self.cols, above), _Board(self.rows - row, self.cols, below)


def tile_rectangle(rows: int, cols: int, hole: Cell | None, seed: int) -> Tiling:
    require_tileable(rows, cols, hole)
    if rows * cols > MAX_LISTED_CELLS:
        raise LimitError(
            f"{rows} x {cols} is past the limit of {MAX_LISTED_CELLS:,} cells for a rectangle; "
            "a square of side 2^n may be larger"
        )
    table = _Builder(seed).tile(_Board(rows, cols, hole))
    table = table[np.lexsort(table.T[::-1])]
    return ListedTiling(rows, cols, (hole,) if hole else (), Tiles.from_rows(table))


class _Builder:
    """Makes tables with one (row, col, notch) per tile."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._known: dict[tuple[_Board, int], Array] = {}

    def tile(self, board: _Board) -> Array:
        key = board, self._random.randrange(_VARIANTS)
        if key not in self._known:
            self._known[key] = self._build(board)
        return self._known[key]

    def _build(self, board: _Board) -> Array:
        if board.cols > board.rows:
            return _transposed(self.tile(board.transposed()))
        area = board.rows * board.cols
        if area > 64 and (half := board.halved()):
            return _doubled(self.tile(half), board.hole)
        if area <= small_boards.MAX_AREA:
            return np.array(small_boards.search(*board, self._random), np.int64).reshape(-1, 3)
        turns = [board] if _is_long(board) else [board, board.transposed()]
        cuts = [(turned, row) for turned in turns for row in _cuts(turned)]
        self._random.shuffle(cuts)
        turned, row = min(cuts, key=lambda cut: sum(map(_plainness, cut[0].cut(cut[1]))))
        above, below = map(self.tile, turned.cut(row))
        table = np.concatenate([above, below + np.array([row, 0, 0])])
        return table if turned is board else _transposed(table)


def _is_long(board: _Board) -> bool:
    return board.rows > max(3 * board.cols, 24)


def _cuts(board: _Board) -> Iterator[int]:
    """Rows at which both parts can be tiled: near the middle, or leaving a narrow strip."""
    rows = {board.rows // 2 + step for step in range(-9, 10)}
    if not _is_long(board):  # Strips off a long board would recurse once per strip.
        rows |= {row for width in range(2, 13) for row in (width, board.rows - width)}
    for row in sorted(rows):
        if 0 < row < board.rows and all(tileable(*part) for part in board.cut(row)):
            yield row


def _plainness(board: _Board) -> int:
    """The area, weighted by how far the board is from being doubled."""
    if min(board.rows, board.cols) <= 3:  # Only bricks fit.
        weight = 6
    else:
        weight = 0 if board.halved() else 1 + (board.rows % 2 and board.cols % 2)
    return weight * board.rows * board.cols


def _transposed(table: Array) -> Array:
    row, col, notch = table.T
    return np.column_stack([col, row, np.array([0, 2, 1, 3])[notch]])


def _doubled(table: Array, hole: Cell | None) -> Array:
    row, col, notch = table.T
    parts = [np.column_stack([2 * row + 1, 2 * col + 1, notch])]
    for cell in (1, 2, 3):
        corner = notch ^ cell
        parts.append(np.column_stack([row + corner // 2, col + corner % 2, 3 - corner]) * (2, 2, 1))
    if hole:
        parts.append(np.array([[hole[0] & ~1, hole[1] & ~1, hole[0] % 2 * 2 + hole[1] % 2]]))
    return np.concatenate(parts)
