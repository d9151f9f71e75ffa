"""Large tiles inside a region and small ones along its edge."""

from dataclasses import replace

import numpy as np

from ..model.splitting import split
from ..model.tiles import Array, Tiles
from .shuffle import shuffle_tiles
from .solver import tile_most


def start_from_half_scale(mask: Array, seed: int) -> Tiles | None:
    """Covers most of the mask with unit tiles, by splitting a tiling of it at half the scale.

    Those that the solver then leaves alone merge back into large ones.
    """
    rows, cols = mask.shape
    blocks = mask[: rows & ~1, : cols & ~1].reshape(rows // 2, 2, cols // 2, 2)
    half = np.asarray(blocks.all(axis=(1, 3)))
    if np.count_nonzero(half) < 3:
        return None
    start = start_from_half_scale(half, seed)
    tiles = tile_most(
        half, seed, start, quickly=True
    ).tiles  # What is left over is tiled at our scale.
    tiles = shuffle_tiles(tiles, seed) if start is None else tiles
    return (
        split(replace(tiles, row=2 * tiles.row, col=2 * tiles.col, scale=2)) if len(tiles) else None
    )
