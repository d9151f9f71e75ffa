"""Which tiles share an edge."""

import numpy as np

from .tiles import CORNERS, Array, Tiles, Triomino

# For each notch, the seven cells that share an edge with a unit tile, from its box's top left.
_AROUND = np.array(
    [
        sorted(
            {(r + dr, c + dc) for r, c in cells for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))}
            - set(cells)
        )
        for cells in (Triomino(0, 0, notch).cells for notch in CORNERS)
    ]
)


def count_from(starts: Array | int, counts: Array) -> tuple[Array, Array]:
    """Returns i and j, for each i and each j in range(starts[i], starts[i] + counts[i])."""
    outer = np.arange(len(counts)).repeat(counts)
    return outer, np.arange(len(outer)) + (starts - counts.cumsum() + counts).take(outer)


def neighbour_table(tiles: Tiles) -> Array:
    """Returns seven neighbours' indices for each unit tile. Some repeat, and -1 is none."""
    if not len(tiles):
        return np.empty((0, 7), np.int32)
    frame = tiles.bounds().grown(1)
    owners = tiles.on_grid(np.arange(len(tiles), dtype=np.int32), frame, -1).ravel()
    start = (tiles.row - frame.row).astype(np.intp) * frame.cols + (tiles.col - frame.col)
    steps = _AROUND[..., 0] * frame.cols + _AROUND[..., 1]
    table: Array = owners[start[:, None] + steps[tiles.notch]]
    return table


def touching_pairs(tiles: Tiles) -> Array:
    """Returns the sorted pairs (i, j), i < j, of tiles that share an edge."""
    if tiles.unit:
        table = np.sort(neighbour_table(tiles), axis=1)
        keep = table > np.arange(len(table))[:, None]
        keep[:, 1:] &= table[:, 1:] != table[:, :-1]
        return np.column_stack([np.nonzero(keep)[0], table[keep]])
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
