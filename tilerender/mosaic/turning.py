"""Turns tiles so that their edges follow the picture's.

The tiles of one scale cover a region, and any other tiling of that region will do as well. So each
small window in turn takes the cheapest of the ways to lay its tiles. Chance helps at first, since
the best tiling is seldom reached by gains alone.
"""

import numpy as np

from ..model.noise import scramble
from ..model.ragged import count_from
from ..model.tiles import Array, Tiles
from ..regions.shuffle import BOXES, Sweep, list_packings, retile_windows

_MOST_SWEEPS, _FEWEST_SWEEPS = 64, 12
_WORK = 400_000  # Sweeps times tiles, between those bounds.
_HEAT = 0.7  # At first chance can outweigh this many times the usual cost of a wrong turn.
_COOLING_SHARE = 0.95  # Of the sweeps. The rest take only gains.
_TICKS = 2**10  # Costs are whole numbers, so that every processor adds them up alike.
_MOST_TICKS = 2**27  # A window's eight tiles must not overflow 32 bits.
_NUMBER_BITS = 20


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
