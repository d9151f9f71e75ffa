"""What can be seen of a region without any search."""

import numpy as np

from ..model.tiles import Array


def with_border(mask: Array) -> Array:
    """As np.pad(mask, 1), which takes over ten times as long on a letter."""
    padded = np.zeros((len(mask) + 2, mask.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = mask
    return padded


def parts_of(mask: Array) -> Array:
    """Numbers from 1 the parts that no tile can join. 0 is outside, or beyond any tile's reach."""
    padded = with_border(mask)
    nw, ne, sw, se = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
    roomy = nw.astype(np.uint8) + ne + sw + se >= 3  # The 2 x 2 boxes that can hold a tile.
    right = mask[:, :-1] & mask[:, 1:] & (roomy[:-1, 1:-1] | roomy[1:, 1:-1])
    down = mask[:-1] & mask[1:] & (roomy[1:-1, :-1] | roomy[1:-1, 1:])
    reached = mask & (roomy[:-1, :-1] | roomy[:-1, 1:] | roomy[1:, :-1] | roomy[1:, 1:])

    starts = reached & ~with_border(right)[1:-1, :-1]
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
    leaders = np.array(list(map(lead, range(len(leader)))))
    numbers = (leaders == np.arange(len(leaders))).cumsum()[leaders] - 1
    parts: Array = numbers.astype(np.int32)[runs]
    return parts


def exposure(mask: Array) -> Array:
    """How many of the eight cells round each are outside: 3 on a straight edge, 5 at a corner."""
    outside = (~with_border(mask)).view(np.uint8)
    threes = outside[:-2] + outside[1:-1] + outside[2:]
    return np.asarray(threes[:, :-2] + threes[:, 1:-1] + threes[:, 2:])
