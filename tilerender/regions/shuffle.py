"""Wears away the grain of a tiling by tiling small windows anew, each in a way chosen at random.

It keeps which cells are covered. It is not proved to reach every tiling, or to be uniform.
"""

from ..model.tiles import Tiles
from .windows import retile_windows

_SWEEPS = 150


def shuffle_tiles(tiles: Tiles, seed: int) -> Tiles:
    return retile_windows(
        tiles, _SWEEPS, seed, lambda sweep: sweep.firsts + sweep.draws % sweep.counts
    )
