"""Wears away the grain of a tiling by tiling small windows anew, each in a way chosen at random.

It keeps which cells are covered. It is not proved to reach every tiling, or to be uniform.
"""

from dataclasses import replace

import numpy as np

from ..model.noise import scramble
from ..model.progress import track
from ..model.tiles import Array, Tiles
from ..model.window import Window
from .windows import Sweep, retile_windows

_SWEEPS = 150
_CUTS = 6


def shuffle_tiles(tiles: Tiles, seed: int) -> Tiles:
    return retile_windows(tiles, _SWEEPS, seed, _choose_any)


def shuffle_repeat(tiles: Tiles, unit: Window, seed: int) -> Tiles:
    """Shuffles across the edges too. The pattern is cut into units at several places in turn, and
    each time the tiles that do not cross the cuts are shuffled."""
    draws = scramble(np.arange(2 * _CUTS, dtype=np.uint64) + np.uint64(seed % 2**40 << 24))
    sides = np.array(unit[2:])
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
