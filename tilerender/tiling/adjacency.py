"""Which tiles share an edge."""

import numpy as np

from .tiles import Array, Tiles


def count_from(starts: Array | int, counts: Array) -> tuple[Array, Array]:
    """Returns i and j, for each i and each j in range(starts[i], starts[i] + counts[i])."""
    outer = np.arange(len(counts)).repeat(counts)
    return outer, np.arange(len(outer)) + (starts - counts.cumsum() + counts).take(outer)


def pairs_on_grid(owners: Array) -> Array:
    """Like `touching_pairs`, from a grid of each cell's owner, or -1."""
    sides = (owners[:-1], owners[1:]), (owners[:, :-1], owners[:, 1:])
    found = (np.array(side)[:, np.not_equal(*side) & (np.minimum(*side) >= 0)] for side in sides)
    return distinct_pairs(np.hstack([*found]).T)


def touching_pairs(tiles: Tiles) -> Array:
    """Returns the sorted pairs (i, j), i < j, of tiles that share an edge."""
    if tiles.unit and len(tiles):
        numbers = np.arange(len(tiles), dtype=np.int32)
        return pairs_on_grid(tiles.on_grid(numbers, tiles.bounds(), -1))
    top, left, side = tiles.squares()
    pairs = np.concatenate([_abutting(top, left, side), _abutting(left, top, side)])
    return distinct_pairs(pairs % max(1, len(tiles)))


def distinct_pairs(pairs: Array) -> Array:
    """Returns each pair once, as (i, j) with i < j, in sorted order."""
    first, second = pairs.astype(np.int64).T
    keys = np.sort((np.minimum(first, second) << 32 | np.maximum(first, second))[first != second])
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def _abutting(top: Array, left: Array, side: Array) -> Array:
    """Pairs of squares of which the second stands on the first. The cost ignores their size."""
    # Ranks in place of coordinates, so that a line and a place along it fit one integer.
    above, below = np.unique([top, top + side], return_inverse=True)[1].reshape(2, -1) << 32
    start, end = np.unique([left, left + side], return_inverse=True)[1].reshape(2, -1)
    order = np.argsort(below | start)
    first = np.searchsorted((below | end)[order], above | start, side="right")
    counts = np.searchsorted((below | start)[order], above | end) - first
    squares, others = count_from(first, counts)
    return np.column_stack([squares, order[others]])
