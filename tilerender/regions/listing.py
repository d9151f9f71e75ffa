"""Every tiling of a region, one after another, by a search over the cells in reading order."""

from collections.abc import Iterator

import numpy as np

from ..model.errors import LimitError, UndecidedError
from ..model.tiles import Array
from .counting import MAX_CELLS, MAX_WIDTH, count_tilings
from .parts import parts_of

_COUNT_AFTER = 100_000  # After so many dead ends, counting is the faster way to learn of none.
_MOST_DEAD_ENDS = 1_000_000

Placement = tuple[int, int, int]  # It is a tile's row, column and notch.
# For one cell: how many bits on the next one is, and each tile that can start here, with its bits.
_Step = tuple[int, list[tuple[int, Placement]]]


def list_tilings(mask: Array) -> Iterator[list[Placement]]:
    """The order is fixed, so that a number names a tiling. A region too large is refused now."""
    parts = parts_of(mask)
    areas = np.bincount(parts.ravel())[1:]
    if areas.sum() < mask.sum() or (areas % 3).any():
        return iter(())
    if areas.sum() > MAX_CELLS:
        raise LimitError(f"listing is limited to {MAX_CELLS:,} cells, and this has {areas.sum():,}")
    cells = np.argwhere(parts)
    cells = cells[np.argsort(parts[tuple(cells.T)], kind="stable")]
    each_part = np.split(cells, areas.cumsum())[:-1]
    return _search([step for part in each_part for step in _list_steps(part.tolist())], mask)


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
