"""Tiles small windows of a tiling anew: at random, or to follow a picture's edges.

A *packing* is one way to lay tiles in a window. Each window gets another packing of the same cells.
Chosen at random, they wear away a tiling's grain, but are not proved to reach every tiling.

The tiles of one scale cover a region, and any other tiling of that region will do as well. So each
small window in turn takes the cheapest of the ways to lay its tiles. Chance helps at first, since
the best tiling is seldom reached by gains alone.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ...base.running import track
from ...tiling.tiles import Array, Tiles, count_from, scramble
from ...tiling.window import Window

_SWEEPS = 150
_CUTS = 6

_SIDE = 5  # Windows of 4 x 4 never lose the grain of bricks.
BOXES = _SIDE - 1

_MOST_SWEEPS, _FEWEST_SWEEPS = 64, 12
_WORK = 400_000  # Sweeps times tiles, between those bounds.
_HEAT = 0.7  # At first chance can outweigh this many times the usual cost of a wrong turn.
_COOLING_SHARE = 0.95  # Of the sweeps. The rest take only gains.
_TICKS = 2**10  # Costs are whole numbers, so that every processor adds them up alike.
_MOST_TICKS = 2**27  # A window's eight tiles must not overflow 32 bits.
_NUMBER_BITS = 20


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


def shuffle_tiles(tiles: Tiles, seed: int) -> Tiles:
    return retile_windows(tiles, _SWEEPS, seed, _choose_any)


def shuffle_repeat(tiles: Tiles, unit: Window, seed: int) -> Tiles:
    """Shuffles across the edges too. The pattern is cut into units at several places in turn, and
    each time the tiles that do not cross the cuts are shuffled."""
    draws = scramble(np.arange(2 * _CUTS, dtype=np.uint64) + np.uint64(seed % 2**40 << 24))
    sides = np.array(unit.shape)
    # A cut moves by a quarter to three quarters of the side, so it never stays where it was.
    moves = sides // 4 + 1 + (draws >> np.uint64(1)).astype(np.int64).reshape(-1, 2) % (sides // 2)
    for turn, (down, across) in track(enumerate(moves), _CUTS):
        tiles = replace(tiles, row=tiles.row + down, col=tiles.col + across).wrapped(unit)
        crossing = (tiles.row == unit.rows - 1) | (tiles.col == unit.cols - 1)
        inner = retile_windows(tiles[~crossing], _SWEEPS // _CUTS, seed * _CUTS + turn, _choose_any)
        tiles = Tiles.joined([inner, tiles[crossing]])
    down, across = moves.sum(axis=0)
    return replace(tiles, row=tiles.row - down, col=tiles.col - across).wrapped(unit)


def _choose_any(sweep: Sweep) -> Array:
    return np.asarray(sweep.firsts + sweep.draws % sweep.counts)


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
    # Each row of a window's boxes as one number, of a byte a box.
    shape, strides = (down, across, BOXES), (_SIDE * boxes.shape[1], _SIDE, boxes.shape[1])
    places = np.arange(down * across + 1, dtype=np.uint64)  # The last one's draw moves the windows.
    for sweep in track(range(sweeps), sweeps):
        start = np.uint64((sweep + seed * sweeps % 2**40 << 24) % 2**64)
        draws = (scramble(start + places) >> 33).astype(np.int32)
        y, x = divmod(draws.item(-1) % _SIDE**2, _SIDE)
        windows = np.ndarray(shape, "<u4", boxes, y * boxes.shape[1] + x, strides)
        codes = windows.ravel()
        cover = cover_of_row.take((codes | codes >> 12).astype(np.uint16))
        half = halves.take(cover[::2] | cover[1::2] << _SIDE)
        kind = kinds.take(half[::2] * len(kinds) + half[1::2])
        options = firsts.take(kind), counts.take(kind), draws[:-1]
        chosen = choose(Sweep(sweep, *options, top + y - _SIDE, left + x - _SIDE, across))
        windows[:] = packings.take(chosen, 0).reshape(shape)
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


def turn_tiles(tiles: Tiles, scale: int, costs: Array, seed: int) -> Tiles:
    """`costs` has one for each box on the grid of that scale, and for each notch."""
    on_grid = (tiles.scales == scale) & (tiles.row % scale == 0) & (tiles.col % scale == 0)
    if on_grid.sum() < 2:
        return tiles
    small = Tiles.of(tiles.row[on_grid] // scale, tiles.col[on_grid] // scale, tiles.notch[on_grid])
    usual = np.ptp(costs[small.row, small.col], axis=1).mean() or 1
    # As in a packing, 0 stands for a box with no tile.
    ticks = np.zeros((*costs.shape[:2], 5), np.int32)
    ticks[..., 1:] = np.minimum(costs * (_TICKS / usual), _MOST_TICKS)
    box_rows, box_cols = np.divmod(np.arange(BOXES**2), BOXES)
    boxes, packings = (box_rows * costs.shape[1] + box_cols) * 5, list_packings()
    sweeps = min(max(_WORK // len(small), _FEWEST_SWEEPS), _MOST_SWEEPS)

    def choose(sweep: Sweep) -> Array:
        chosen, windows = sweep.firsts.copy(), np.flatnonzero(sweep.counts > 1)
        (top, left), counts = sweep.locate(windows), sweep.counts[windows].astype(np.intp)
        whose, packing = count_from(sweep.firsts[windows], counts)
        origin = ((top * costs.shape[1] + left) * 5).take(whose)
        each = ticks.take(origin[:, None] + boxes + packings.take(packing, 0), mode="wrap")
        total = np.einsum("ij->i", each).astype(np.int64)
        heat = 1 + round(_HEAT * _TICKS * max(0, 1 - sweep.number / (_COOLING_SHARE * sweeps)))
        draws = scramble(sweep.draws[windows].take(whose) + (packing << 32)) >> np.uint64(48)
        total += draws.astype(np.int64) * heat >> 16
        # The packing's number rides in the low bits, so the least total names its packing.
        ranked = total << _NUMBER_BITS | packing
        chosen[windows] = np.minimum.reduceat(ranked, counts.cumsum() - counts) % 2**_NUMBER_BITS
        return chosen

    turned = retile_windows(small, sweeps, seed, choose)
    large = Tiles.of(turned.row * scale, turned.col * scale, turned.notch, scale)
    return Tiles.joined([tiles[~on_grid], large])
