"""Tiles any rectangle that can be tiled, by construction.

Four tiles make one of twice the size, so a board with even sides is a smaller tiling doubled.
That gives the nested look of Golomb's tiling. Any other board is cut in two tileable parts,
so that most of it can be doubled. What is left is small enough to search.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..model.arrangement import MAX_LISTED_CELLS
from ..model.errors import LimitError
from ..model.splitting import split_fully
from ..model.tiles import Array, Tiles
from ..model.window import Cell
from . import small_boards
from .feasibility import tileable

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


def tile_rectangle(rows: int, cols: int, hole: Cell | None, seed: int, coarse: bool) -> Tiles:
    """If it is `coarse`, each doubled tile is left whole, so the cost ignores the area."""
    if not coarse and rows * cols > MAX_LISTED_CELLS:
        raise LimitError(
            f"{rows} x {cols} is past the limit of {MAX_LISTED_CELLS:,} cells for a rectangle; "
            "a square of side 2^n may be larger, and so may a board with --sizes"
        )
    tiles = Tiles.of(*_Builder(seed).tile(_Board(rows, cols, hole)).T)
    return tiles if coarse else split_fully(tiles).sorted()


class _Builder:
    """Makes tables with one (row, col, notch, scale) per tile."""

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
            return _transpose(self.tile(board.transposed()))
        area = board.rows * board.cols
        if area > 64 and (half := board.halved()):
            return _double(self.tile(half), board.hole)
        if area <= small_boards.MAX_AREA:
            found = small_boards.search(*board, self._random)
            return np.array([(*tile, 1) for tile in found], np.int64).reshape(-1, 4)
        turns = [board] if _is_long(board) else [board, board.transposed()]
        cuts = [(turned, row) for turned in turns for row in _cuts(turned)]
        self._random.shuffle(cuts)
        turned, row = min(cuts, key=lambda cut: sum(map(_plainness, cut[0].cut(cut[1]))))
        above, below = map(self.tile, turned.cut(row))
        if 3 * (len(above) + len(below)) > MAX_LISTED_CELLS:
            raise LimitError(
                "a rectangle this large needs too many small tiles along its edges; "
                "choose sides that can be halved many times, such as 2^20 by 2^19+2^18"
            )
        table = np.concatenate([above, below + np.array([row, 0, 0, 0])])
        return table if turned is board else _transpose(table)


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


def _transpose(table: Array) -> Array:
    row, col, notch, scale = table.T
    return np.column_stack([col, row, np.array([0, 2, 1, 3])[notch], scale])


def _double(table: Array, hole: Cell | None) -> Array:
    """The hole doubles too, and one more tile fills all but a cell of it."""
    doubled: Array = table * (2, 2, 1, 2)
    if not hole:
        return doubled
    return np.vstack([doubled, (hole[0] & ~1, hole[1] & ~1, hole[0] % 2 * 2 + hole[1] % 2, 1)])
