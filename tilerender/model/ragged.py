"""Nested loops of uneven length, as arrays."""

import numpy as np

from .tiles import Array


def count_from(starts: Array | int, counts: Array) -> tuple[Array, Array]:
    """Returns i and j, for each i and each j in range(starts[i], starts[i] + counts[i])."""
    outer = np.arange(len(counts)).repeat(counts)
    return outer, np.arange(len(outer)) + (starts - counts.cumsum() + counts).take(outer)
