"""Counts the tilings of a region exactly, or lists them, a cell at a time in reading order."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from ...base.errors import LimitError, UndecidedError
from ...base.running import track
from ...tiling.tiles import Array
from ...tiling.window import Cell
from .packing import parts_of

MAX_WIDTH = 18
MAX_CELLS = 100_000
_MAX_WORK = 2**28  # Cells times 2^width: about a minute.
_MOST_DEAD_ENDS = 1_000_000

Placement = tuple[int, int, int]  # It is a tile's row, column and notch.
# For one cell: how many bits on the next one is, and each tile that can start here, with its bits.
_Step = tuple[int, list[tuple[int, Placement]]]


def count_tilings(mask: Array) -> int:
    if (parts := _list_parts(mask)) is None:
        return 0
    _require_countable(0, sum(map(len, parts)))
    for part in parts:
        _require_countable(int(np.ptp(part, axis=0).min()) + 1, len(part))
    return math.prod(map(_count, parts))


def _list_parts(mask: Array) -> list[list[Cell]] | None:
    """Returns the cells of each, or None if their areas alone show that there is no tiling."""
    parts = parts_of(mask)
    areas = np.bincount(parts.ravel())[1:]
    if areas.sum() < mask.sum() or (areas % 3).any():
        return None
    cells = np.argwhere(parts)
    cells = cells[np.argsort(parts[tuple(cells.T)], kind="stable")]
    return [part.tolist() for part in np.split(cells, areas.cumsum())[:-1]]


def _require_countable(width: int, cells: int) -> None:
    if width > MAX_WIDTH:
        raise LimitError(
            f"counting is limited to a width of {MAX_WIDTH} cells, and this is {width:,} wide"
        )
    if cells > (most := min(MAX_CELLS, _MAX_WORK >> width)):
        at = f" at a width of {width}" if most < MAX_CELLS else ""
        raise LimitError(f"counting is limited to {most:,} cells{at}, and this has {cells:,}")


def _count(part: Sequence[Cell]) -> int:
    """A state says, as bits, which of the cells from the present one on are already covered."""
    states, ways = np.zeros(1, np.int64), np.ones(1, np.int64)
    for gap, options in track(_list_steps(part), len(part)):
        moves = [(np.flatnonzero(states & 1), 0)]
        moves += [(np.flatnonzero(states & bits == 0), bits) for bits, _ in options]
        states = np.concatenate([states[which] | bits for which, bits in moves])
        if not len(states):
            return 0
        order = np.argsort(states := states >> min(gap, 62), kind="stable")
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

    def search_or_count() -> Iterator[list[Placement]]:
        try:
            yield from search_parts(parts, _MOST_DEAD_ENDS)
        except UndecidedError:
            with suppress(LimitError):  # Counting may still show that there is none.
                if not count_tilings(mask):
                    return
            raise

    return search_or_count()


def _list_steps(cells: Sequence[Cell]) -> Iterator[_Step]:
    """Goes along the part's shorter side, so that a mistake shows soon."""
    height, width = (max(each) - min(each) for each in zip(*cells, strict=True))
    turned, pitch = width > height, min(height, width) + 2
    at = {(col * pitch + row if turned else row * pitch + col): (row, col) for row, col in cells}
    shapes = (1, pitch), (1, pitch + 1), (pitch, pitch + 1), (pitch - 1, pitch)
    for spot, following in pairwise([*sorted(at), max(at) + 1]):
        fitting = [(a, b) for a, b in shapes if spot + a in at and spot + b in at]
        tiles = [
            (1 | 1 << a | 1 << b, _place(at[spot], at[spot + a], at[spot + b])) for a, b in fitting
        ]
        yield following - spot, tiles


def _place(*cells: Cell) -> Placement:
    top, left = map(min, zip(*cells, strict=True))
    return top, left, 6 - sum(2 * (row - top) + col - left for row, col in cells)


def search_parts(parts: Sequence[Sequence[Cell]], most_dead_ends: int) -> Iterator[list[Placement]]:
    """As in counting, a state says which cells from the present one on are covered. Those that led
    nowhere are remembered, so none is tried twice."""
    steps = [step for part in parts for step in _list_steps(part)]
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
                if len(dead) > most_dead_ends:
                    raise UndecidedError(
                        f"the search for the next tiling gave up; it suits boards up to about "
                        f"{MAX_WIDTH} cells wide"
                    )
        if not choices:
            return
        cell, state, option, found_before = choices.pop()
        laid.pop()
