"""Counts the tilings of a region exactly, or lists them, a cell at a time in reading order."""

import math
from collections.abc import Iterator

import numpy as np

from ...base.errors import LimitError, UndecidedError
from ...base.running import track
from ...tiling.tiles import Array
from .packing import parts_of

MAX_WIDTH = 18
MAX_CELLS = 100_000
_MAX_WORK = 2**28  # Cells times 2^width: about a minute.

_COUNT_AFTER = 100_000  # After so many dead ends, counting is the faster way to learn of none.
_MOST_DEAD_ENDS = 1_000_000

Placement = tuple[int, int, int]  # It is a tile's row, column and notch.
# For one cell: how many bits on the next one is, and each tile that can start here, with its bits.
_Step = tuple[int, list[tuple[int, Placement]]]


def count_tilings(mask: Array) -> int:
    if (parts := _list_parts(mask)) is None:
        return 0
    require_countable(0, sum(map(len, parts)))
    return math.prod(map(_count, [_narrow(*cells.T) for cells in parts]))


def _list_parts(mask: Array) -> list[Array] | None:
    """Returns the cells of each, or None if their areas alone show that there is no tiling."""
    parts = parts_of(mask)
    areas = np.bincount(parts.ravel())[1:]
    if areas.sum() < mask.sum() or (areas % 3).any():
        return None
    cells = np.argwhere(parts)
    return np.split(cells[np.argsort(parts[tuple(cells.T)], kind="stable")], areas.cumsum())[:-1]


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


def list_tilings(mask: Array) -> Iterator[list[Placement]]:
    """The order is fixed, so that a number names a tiling. A region too large is refused now."""
    if (parts := _list_parts(mask)) is None:
        return iter(())
    if (area := sum(map(len, parts))) > MAX_CELLS:
        raise LimitError(f"listing is limited to {MAX_CELLS:,} cells, and this has {area:,}")
    return _search([step for part in parts for step in _list_steps(part.tolist())], mask)


def _list_steps(cells: list[list[int]]) -> Iterator[_Step]:
    """Goes along the part's shorter side, so that a mistake shows soon."""
    height, width = np.ptp(cells, axis=0).tolist()
    turned, pitch = width > height, min(height, width) + 2
    at = {(col * pitch + row if turned else row * pitch + col): (row, col) for row, col in cells}
    shapes = (1, pitch), (1, pitch + 1), (pitch, pitch + 1), (pitch - 1, pitch)
    spots = sorted(at)
    for spot, following in zip(spots, [*spots[1:], spots[-1] + 1], strict=True):
        fitting = ((a, b) for a, b in shapes if spot + a in at and spot + b in at)
        yield (
            following - spot,
            [
                (1 | 1 << a | 1 << b, _place(at[spot], at[spot + a], at[spot + b]))
                for a, b in fitting
            ],
        )


def _place(*cells: tuple[int, int]) -> Placement:
    top, left = map(min, zip(*cells, strict=True))
    return top, left, 6 - sum(2 * (row - top) + col - left for row, col in cells)


def _search(steps: list[_Step], mask: Array) -> Iterator[list[Placement]]:
    """As in counting, a state says which cells from the present one on are covered. Those that led
    nowhere are remembered, so none is tried twice."""
    dead: set[int] = set()
    laid: list[Placement] = []
    # For each tile that is laid: its cell, the state before, the next to try, and `found` by then.
    choices: list[tuple[int, int, int, int]] = []
    cell = state = option = found = found_before = 0
    while True:
        while state & 1:
            cell, state = cell + 1, state >> steps[cell][0]
        if cell == len(steps):
            found += 1
            yield list(laid)
        elif (key := state * len(steps) + cell) not in dead:
            options = steps[cell][1]
            while option < len(options) and state & options[option][0]:
                option += 1
            if option < len(options):
                choices.append((cell, state, option + 1, found_before))
                laid.append(options[option][1])
                state, option, found_before = state | options[option][0], 0, found
                continue
            if found == found_before:
                dead.add(key)
                if len(dead) == _COUNT_AFTER and not found and _has_none(mask):
                    return
                if len(dead) > _MOST_DEAD_ENDS:
                    raise UndecidedError(
                        f"the search for the next tiling gave up; it suits boards up to about "
                        f"{MAX_WIDTH} cells wide"
                    )
        if not choices:
            return
        cell, state, option, found_before = choices.pop()
        laid.pop()


def _has_none(mask: Array) -> bool:
    try:
        return not count_tilings(mask)
    except LimitError:
        return False
