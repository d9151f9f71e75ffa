"""Tiles the rest of a region's rectangle too."""

import numpy as np

from ..model.splitting import merge_stepwise
from ..model.tiles import SQUARES, Array, Tiles
from ..model.window import Window
from .nesting import start_from_half_scale
from .shuffle import shuffle_tiles
from .solver import tile_most


def tile_surround(
    inner: Tiles, mask: Array, everything: Array, exact: bool, mixed: bool, seed: int
) -> tuple[Tiles, Array, int]:
    """From the unit tiles of the `mask`: tiles for `everything`, the cells of those that count as
    the mask's, and the least number of cells that must stay bare.

    Unless the mask is to stay `exact`, tiles may straddle its edge, which leaves fewer cells bare.
    """
    whole = Window(0, 0, *mask.shape)
    rest = everything & ~inner.on_grid(np.ones(len(inner), bool), whole, False)
    outer = tile_most(
        rest, seed, start_from_half_scale(rest, seed) if mixed else None, quickly=not exact
    )
    tiles, least = Tiles.joined([inner, outer.tiles]), outer.least
    if not exact:
        both = tile_most(everything, seed, tiles)
        tiles, least = both.tiles, both.least
    within = np.sum([mask[tiles.square(which)] for which in SQUARES], axis=0) >= 2
    parts = (
        merge_stepwise(t)[-1] if mixed else shuffle_tiles(t, seed)
        for t in (tiles[within], tiles[~within])
    )
    return Tiles.joined(list(parts)), tiles.on_grid(within, whole, False), least
