"""Tiles small windows of a tiling anew, over and over. It keeps which cells are covered.

A *packing* is one way to lay tiles in a window. Each window gets another packing of the same cells.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ..model.noise import scramble
from ..model.progress import track
from ..model.tiles import Array, Tiles

_SIDE = 5  # Windows of 4 x 4 never lose the grain of bricks.
BOXES = _SIDE - 1


class Sweep(NamedTuple):
    """Windows that lie side by side over the whole tiling, in reading order."""

    number: int
    firsts: Array  # Each window's packings have consecutive numbers, from this one.
    counts: Array
    draws: Array  # A random number for each.
    top: int
    left: int
    across: int

    def locate(self, windows: Array) -> tuple[Array, Array]:
        return self.top + windows // self.across * _SIDE, self.left + windows % self.across * _SIDE


def retile_windows(tiles: Tiles, sweeps: int, seed: int, choose: Callable[[Sweep], Array]) -> Tiles:
    """`choose` returns the number of a packing for each window. The tiles are of scale 1."""
    if not len(tiles):
        return tiles
    top, left, rows, cols = tiles.bounds()
    down, across = rows // _SIDE + 2, cols // _SIDE + 2
    # No two tiles share a box, so a grid holds them: at each box's top left, 1 + the notch.
    boxes = np.zeros(((down + 1) * _SIDE, (across + 1) * _SIDE), np.uint8)
    boxes[tiles.row - top + _SIDE, tiles.col - left + _SIDE] = tiles.notch + 1
    kinds, halves, firsts, counts, packings, cover_of_row = _table()
    for sweep in track(range(sweeps), sweeps):
        start = np.uint64((seed * sweeps + sweep) % 2**40 << 24)
        draws = scramble(np.arange(down * across + 1, dtype=np.uint64) + start) >> np.uint64(33)
        y, x = divmod(int(draws[-1]) % _SIDE**2, _SIDE)
        # Each row of a window's boxes as one number, of a byte a box.
        strides = _SIDE * boxes.strides[0], _SIDE, boxes.strides[0]
        at = y * boxes.strides[0] + x
        windows = np.ndarray((down, across, BOXES), "<u4", boxes, at, strides)
        codes = windows.reshape(-1, BOXES)
        cover = cover_of_row.take((codes | codes >> 12) & 0xFFFF).T
        upper, lower = (halves.take(cover[n] | cover[n + 1] << _SIDE) for n in (0, 2))
        kind = kinds.take(upper * len(kinds) + lower)
        options = firsts.take(kind), counts.take(kind), draws[:-1].astype(np.int32)
        chosen = choose(Sweep(sweep, *options, top + y - _SIDE, left + x - _SIDE, across))
        windows[:] = packings.take(chosen, 0).reshape(windows.shape)
    row, col = np.nonzero(boxes)
    return Tiles.of(row + top - _SIDE, col + left - _SIDE, boxes[row, col] - 1)


def list_packings() -> Array:
    """Returns a row for each. For every box in reading order, it has 1 + the notch, or 0."""
    return _table()[4].view(np.uint8)


@cache
def _table() -> tuple[Array, ...]:
    """Every way to lay tiles in a window, sorted by the cells that they cover, as bits."""
    box = 1 | 2 | 1 << _SIDE | 2 << _SIDE
    shapes = [0, *(box ^ 1 << (notch // 2 * _SIDE + notch % 2) for notch in range(4))]
    covers, packings = np.zeros(1, np.int32), np.zeros((1, BOXES**2), np.uint8)
    for number, (row, col) in enumerate(np.ndindex(BOXES, BOXES)):
        bits = np.array(shapes, np.int32) << row * _SIDE + col
        which, code = np.nonzero(covers[:, None] & bits == 0)
        covers, packings = covers[which] | bits[code], packings[which]
        packings[:, number] = code
    order = np.argsort(covers, kind="stable")
    covers, firsts, counts = np.unique(covers[order], return_index=True, return_counts=True)
    # Half a window has few covers. So a table of their pairs finds a window's without a search.
    few = covers[covers < 1 << 3 * _SIDE]
    halves = few.searchsorted(np.arange(1 << 3 * _SIDE)).astype(np.int32)
    kinds = np.array([covers.searchsorted(top | few << 2 * _SIDE) for top in few], np.int32)
    # The cover of one row of boxes, by its four bytes folded into two.
    cover_of_row, codes = np.zeros(2**16, np.int16), np.array([*np.ndindex(5, 5, 5, 5)])
    cover_of_row[codes @ (1, 256, 16, 4096)] = (np.array(shapes)[codes] << np.arange(4)).sum(axis=1)
    firsts, counts = firsts.astype(np.int32), counts.astype(np.uint8)
    return kinds, halves, firsts, counts, packings[order].view("<u4"), cover_of_row
