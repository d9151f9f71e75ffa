"""Random numbers that follow from a tile's place, and so are the same in any window or order."""

import numpy as np

from .tiles import Array, Tiles


def scramble(values: Array) -> Array:
    """SplitMix64."""
    mixed: Array = values.astype(np.uint64, copy=False) + 0x9E3779B97F4A7C15
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> shift
        mixed *= factor
    mixed ^= mixed >> 31
    return mixed


def by_place(tiles: Tiles, seed: int) -> Array:
    """64 bits for the top left of each tile's box."""
    rows = scramble(tiles.row.astype(np.uint64) + np.uint64(seed % 2**64))
    return scramble(rows + tiles.col.astype(np.uint64))


def uniform(tiles: Tiles, seed: int) -> Array:
    """Returns a number from 0 to 1 for each tile, by its place, scale and notch."""
    kind = scramble(tiles.scales) + tiles.notch
    return scramble(by_place(tiles, seed) + kind) / 2.0**64
