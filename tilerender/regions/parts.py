"""What can be seen of a region without any search."""

import numpy as np

from ..model.tiles import Array


def parts_of(mask: Array) -> Array:
    """Numbers from 1 the parts that no tile can join. 0 is outside, or beyond any tile's reach."""
    padded = np.pad(mask, 1)
    nw, ne, sw, se = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
    roomy = nw.astype(np.uint8) + ne + sw + se >= 3  # The 2 x 2 boxes that can hold a tile.
    right = mask[:, :-1] & mask[:, 1:] & (roomy[:-1, 1:-1] | roomy[1:, 1:-1])
    down = mask[:-1] & mask[1:] & (roomy[1:-1, :-1] | roomy[1:-1, 1:])
    reached = mask & (roomy[:-1, :-1] | roomy[:-1, 1:] | roomy[1:, :-1] | roomy[1:, 1:])

    starts = reached & ~np.pad(right, ((0, 0), (1, 0)))
    runs = starts.cumsum(dtype=np.int32).reshape(mask.shape) * reached
    leader = list(range(int(starts.sum()) + 1))

    def lead(run: int) -> int:
        while leader[run] != run:
            leader[run] = leader[leader[run]]
            run = leader[run]
        return run

    links = runs[:-1][down].astype(np.int64) << 32 | runs[1:][down]
    for link in links[np.diff(links, prepend=0) != 0].tolist():
        first, second = sorted((lead(link >> 32), lead(link & 0xFFFFFFFF)))
        leader[second] = first
    numbers = np.unique(list(map(lead, range(len(leader)))), return_inverse=True)[1]
    parts: Array = numbers.astype(np.int32)[runs]
    return parts


def exposure(mask: Array) -> Array:
    """How many of the eight cells round each are outside: 3 on a straight edge, 5 at a corner."""
    outside = np.pad(~mask, 1, constant_values=True).astype(np.uint8)
    rows, cols = mask.shape
    return np.asarray(sum(outside[r : r + rows, c : c + cols] for r, c in np.ndindex(3, 3)))
