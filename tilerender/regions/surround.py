"""Tiles the rest of a region's rectangle too."""

import numpy as np

from ..model.splitting import generations
from ..model.tiles import SQUARES, Array, Tiles
from ..model.window import Window
from .nesting import nested_start
from .shuffle import shuffled
from .solver import packed


def surrounded(
    inner: Tiles, mask: Array, everything: Array, exact: bool, mixed: bool, seed: int
) -> tuple[Tiles, Array, int]:
    """From the unit tiles of the `mask`: tiles for `everything`, the cells of those that count as
    the mask's, and the least number of cells that must stay bare.

    Unless the mask is to stay `exact`, tiles may straddle its edge, which leaves fewer cells bare.
    """
    whole = Window(0, 0, *mask.shape)
    rest = everything & ~inner.on_grid(np.ones(len(inner), bool), whole, False)
    outer = packed(rest, seed, nested_start(rest, seed) if mixed else None, quickly=not exact)
    tiles, least = Tiles.joined([inner, outer.tiles]), outer.least
    if not exact:
        both = packed(everything, seed, tiles)
        tiles, least = both.tiles, both.least
    within = np.sum([mask[tiles.square(which)] for which in SQUARES], axis=0) >= 2
    parts = (
        generations(t)[-1] if mixed else shuffled(t, seed) for t in (tiles[within], tiles[~within])
    )
    return Tiles.joined(list(parts)), tiles.on_grid(within, whole, False), least
