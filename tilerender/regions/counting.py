"""The exact number of tilings, by a dynamic programme over the cells in reading order."""

import math

import numpy as np

from ..model.errors import LimitError
from ..model.progress import track
from ..model.tiles import Array
from .parts import parts_of

MAX_WIDTH = 18
MAX_CELLS = 100_000
_MAX_WORK = 2**28  # Cells times 2^width: about a minute.


def count_tilings(mask: Array) -> int:
    parts = parts_of(mask)
    areas = np.bincount(parts.ravel())[1:]
    if areas.sum() < mask.sum() or (areas % 3).any():
        return 0
    require_countable(0, int(areas.sum()))
    rows, cols = np.nonzero(parts)
    order = np.argsort(parts[rows, cols], kind="stable")
    pieces = [_narrow(rows[each], cols[each]) for each in np.split(order, areas.cumsum())[:-1]]
    return math.prod(map(_count, pieces))


def require_countable(width: int, cells: int) -> None:
    if width > MAX_WIDTH:
        raise LimitError(
            f"counting is limited to a width of {MAX_WIDTH} cells, and this is {width:,} wide"
        )
    if cells > (most := min(MAX_CELLS, _MAX_WORK >> width)):
        at = f" at a width of {width}" if most < MAX_CELLS else ""
        raise LimitError(f"counting is limited to {most:,} cells{at}, and this has {cells:,}")


def _narrow(rows: Array, cols: Array) -> Array:
    """A part's own mask, no wider than it is tall."""
    require_countable(int(min(np.ptp(rows), np.ptp(cols))) + 1, len(rows))
    mask = np.zeros((np.ptp(rows) + 1, np.ptp(cols) + 1), bool)
    mask[rows - rows.min(), cols - cols.min()] = True
    return mask.T if mask.shape[1] > len(mask) else mask


def _count(mask: Array) -> int:
    """A state says, as bits, which of the cells from the present one on are already covered."""
    width = mask.shape[1] + 1  # With a bare column, so that no tile wraps round.
    inside = np.pad(mask, ((0, 2), (0, 1))).ravel().tolist()
    shapes = (1, width), (1, width + 1), (width, width + 1), (width - 1, width)
    cells = np.flatnonzero(inside).tolist()
    states, ways = np.zeros(1, np.int64), np.ones(1, np.int64)
    for cell, following in track(zip(cells, [*cells[1:], len(inside)], strict=True), len(cells)):
        fitting = [1 | 1 << a | 1 << b for a, b in shapes if inside[cell + a] and inside[cell + b]]
        moves = [(np.flatnonzero(states & 1), 0)]
        moves += [(np.flatnonzero(states & bits == 0), bits) for bits in fitting]
        states = np.concatenate([states[which] | bits for which, bits in moves])
        if not len(states):
            return 0
        order = np.argsort(states := states >> min(following - cell, 62), kind="stable")
        states = states[order]
        firsts = np.flatnonzero(np.diff(states, prepend=-1))
        if ways.dtype != object and ways.max() > 2**60:  # Five add up at most.
            ways = ways.astype(object)
        sources = np.concatenate([which for which, _ in moves])[order]
        states, ways = states[firsts], np.add.reduceat(ways[sources], firsts)
    return int(ways[0])
