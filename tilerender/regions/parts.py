"""What can be seen of a region without any search."""

import numpy as np

from ..model.pieces import number_parts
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
    return number_parts(reached, right, down)


def exposure(mask: Array) -> Array:
    """How many of the eight cells round each are outside: 3 on a straight edge, 5 at a corner."""
    outside = (~with_border(mask)).view(np.uint8)
    threes = outside[:-2] + outside[1:-1] + outside[2:]
    return np.asarray(threes[:, :-2] + threes[:, 1:-1] + threes[:, 2:])
