"""Golomb's divide and conquer on a board of side 2^n, worked out only where it is asked for.

A block's notch is the quadrant that holds its one taken cell. The tile at the block's
centre covers the other three quadrants, which gives each of them a taken cell too.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..tiling.arrangement import Recursion
from ..tiling.splitting import nest_round
from ..tiling.tiles import CORNERS, Array, Tiles, Triomino
from ..tiling.window import Cell, Window

# _QUADRANT_NOTCHES[notch] is the 2 x 2 array of the quadrants' notches, in a block without
# the hole: the notched quadrant keeps the block's corner, the rest face the centre.
_QUADRANT_NOTCHES = np.array(
    [[notch if q == notch else 3 - q for q in range(4)] for notch in range(4)], np.uint8
).reshape(4, 2, 2)


def is_golomb_size(rows: int, cols: int) -> bool:
    return rows == cols and rows.bit_count() == 1


def golomb(side: int, hole: Cell, order: str = "centre-first") -> Golomb:
    return Golomb(Window(0, 0, side, side), (hole,), order)


def _tiles_in_block(level: int) -> int:
    return ((1 << 2 * level) - 1) // 3


@dataclass(frozen=True, eq=False, repr=False)
class Golomb(Recursion):
    """It holds no tiles, and works out those of each window that is asked for."""

    order: str

    @property
    def count(self) -> int:
        return _tiles_in_block(self.depth)

    @property
    def _centre_last(self) -> bool:
        return self.order == "centre-last"

    def coarser(self, levels: int) -> Golomb:
        row, col = self.holes[0]
        return golomb(self.whole.rows >> levels, (row >> levels, col >> levels), self.order)

    def coarsest(self) -> Tiles:
        return nest_round(self.holes[0], self.depth)

    def quadrant(self, corner: int) -> Golomb:
        taken = _taken_in_quadrant(self.holes[0], self.depth, corner)
        return golomb(self.whole.rows // 2, taken, self.order)

    def tile_at(self, row: int, col: int) -> Triomino | None:
        cell, top, left, taken = (row, col), 0, 0, self.holes[0]
        for level in range(self.depth, 0, -1):
            quadrant = _quadrant_of(cell, level)
            half = 1 << (level - 1)
            inner = _taken_in_quadrant(taken, level, quadrant)
            if quadrant != _quadrant_of(taken, level) and inner == (cell[0] % half, cell[1] % half):
                return _centre_tile(top, left, taken, level)
            top, left, taken = top + quadrant // 2 * half, left + quadrant % 2 * half, inner
        return None

    def tile(self, position: int) -> Triomino:
        top, left, taken, level = 0, 0, self.holes[0], self.depth
        while position != (_tiles_in_block(level) - 1 if self._centre_last else 0):
            position -= not self._centre_last
            quadrant, position = divmod(position, _tiles_in_block(level - 1))
            half = 1 << (level - 1)
            top, left = top + quadrant // 2 * half, left + quadrant % 2 * half
            taken, level = _taken_in_quadrant(taken, level, quadrant), level - 1
        return _centre_tile(top, left, taken, level)

    def positions(self, tiles: Tiles) -> Array:
        kind = np.int64 if self.depth <= 31 else object  # Python's integers, once 64 bits overflow.
        positions = np.zeros(len(tiles), kind)
        for level in range(self.depth, 1, -1):
            quadrant = 2 * (tiles.row >> (level - 1) & 1) + (tiles.col >> (level - 1) & 1)
            before = quadrant.astype(kind) * _tiles_in_block(level - 1) + (not self._centre_last)
            positions += np.where(tiles.level < level, before, 0)
        if self._centre_last:
            within = np.array([_tiles_in_block(k) - 1 for k in range(self.depth + 1)], kind)
            positions += within[tiles.level]
        return positions

    def within(self, window: Window) -> Tiles:
        is_all = window == self.whole or not self.depth
        return self._in_order() if is_all else self._by_level(self.clip(window))

    @property
    def _coordinate_type(self) -> type[np.integer]:
        """The narrowest is the fastest. Widen before multiplying coordinates."""
        return np.int16 if self.depth <= 13 else np.int32 if self.depth <= 29 else np.int64

    def _in_order(self) -> Tiles:
        """A block's list is its centre tile and four copies of the list one level down."""

        def joined(centre: int, quadrants: list[Array]) -> Array:
            own = np.array([centre], quadrants[0].dtype)
            return np.concatenate([*quadrants, own] if self._centre_last else [own, *quadrants])

        def notches(notch: int, notched: Array) -> Array:
            return joined(notch, [notched if q == notch else plain[3 - q] for q in range(4)])

        row = col = np.empty(0, self._coordinate_type)
        levels = holed = np.empty(0, np.uint8)
        plain = [holed] * 4  # The notches in a block without the hole, by the block's own notch.
        for level in range(1, self.depth + 1):
            half = 1 << (level - 1)
            row = joined(half - 1, [row] * 2 + [row + half] * 2)
            col = joined(half - 1, [col, col + half] * 2)
            levels = joined(level, [levels] * 4)
            holed = notches(_quadrant_of(self.holes[0], level), holed)
            if level < self.depth:
                plain = [notches(notch, plain[notch]) for notch in range(4)]
        return Tiles(row, col, holed, levels)

    def _by_level(self, window: Window) -> Tiles:
        """Each level's blocks that meet the window get their notches from the level above."""
        hole, kind, levels = self.holes[0], self._coordinate_type, []
        bottom, right = window.row + window.rows - 1, window.col + window.cols - 1
        notches, top, left = np.zeros((1, 1), np.uint8), 0, 0
        for level in range(self.depth, 0, -1):
            rows = np.arange(window.row >> level, (bottom >> level) + 1, dtype=kind)
            cols = np.arange(window.col >> level, (right >> level) + 1, dtype=kind)
            blocks = Window(window.row >> level, window.col >> level, len(rows), len(cols))
            notches = notches[blocks.row - top :, blocks.col - left :][: blocks.rows, : blocks.cols]
            if blocks.holds(row := hole[0] >> level, col := hole[1] >> level):
                notches[row - blocks.row, col - blocks.col] = _quadrant_of(hole, level)
            rows, cols = ((each << level) + ((1 << level - 1) - 1) for each in (rows, cols))
            places = rows.repeat(blocks.cols), np.tile(cols, blocks.rows)
            levels.append((*places, notches.ravel(), np.full(blocks.area, level, np.uint8)))
            if level > 1:
                pairs = _QUADRANT_NOTCHES.view(np.uint16)  # Two notches side by side, moved as one.
                halves = [pairs[:, south, 0][notches] for south in (0, 1)]
                notches = np.stack(halves, 1).view(np.uint8).reshape(2 * len(rows), 2 * len(cols))
                top, left = 2 * blocks.row, 2 * blocks.col
        tiles = Tiles(*map(np.concatenate, zip(*levels, strict=True)))
        return tiles[tiles.touching(window)]


def _quadrant_of(cell: Cell, level: int) -> int:
    return 2 * (cell[0] >> (level - 1) & 1) + (cell[1] >> (level - 1) & 1)


def _taken_in_quadrant(taken: Cell, level: int, quadrant: int) -> Cell:
    """The cell that acts as a quadrant's hole, counted from the quadrant's top left."""
    half = 1 << (level - 1)
    if quadrant == _quadrant_of(taken, level):
        return taken[0] % half, taken[1] % half
    return (half - 1) * (1 - quadrant // 2), (half - 1) * (1 - quadrant % 2)


def _centre_tile(top: int, left: int, taken: Cell, level: int) -> Triomino:
    centre = (1 << (level - 1)) - 1
    return Triomino(top + centre, left + centre, CORNERS[_quadrant_of(taken, level)], level)
