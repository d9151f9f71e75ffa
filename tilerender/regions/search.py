"""Exact search on a list of cells, within a budget of steps so that any machine agrees."""

from collections.abc import Container, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from .packing import Packing, offsets


class Found(NamedTuple):
    tiles: list[int] | None
    exhausted: bool = False  # With no tiles: it is proved that there are none.


@cache
def _ways_to_cover(width: int) -> list[tuple[int, list[tuple[int, int]]]]:
    """The twelve tiles on cell 0, by a neighbour that they cover: the third cell, and the tile."""
    ways: dict[int, list[tuple[int, int]]] = {1: [], width: [], -1: [], -width: []}
    for notch, cells in enumerate(offsets(width)):
        for own in cells:
            others = [cell - own for cell in cells if cell != own]
            third, side = sorted(others, key=ways.__contains__)
            ways[side].append((third, notch - 4 * own))
    return list(ways.items())


def search(
    packing: Packing,
    cells: Sequence[int],
    budget: int,
    skips: int,
    skippable: Container[int] | None = None,
    optional: int = 0,
) -> Found:
    """Covers the cells in turn, but for up to `skips` of the `skippable`, and the last `optional`.

    A state is the first uncovered cell and those covered beyond it, so an order with a short
    front, such as breadth first from one end, leaves few states. The tile that the packing has on
    a cell is tried first, so that little changes.
    """
    index = dict(zip(cells, count()))
    ways, required = _ways_to_cover(packing.width), len(cells) - optional
    known: list[list[tuple[bool, int, int]] | None] = [None] * len(cells)
    seen: set[tuple[int, int, int]] = set()
    # A move is a state, the tile that led to it, and the move before.
    stack: list[tuple[int, int, int, int | None, Any]] = [(0, 0, skips, None, None)]
    found, steps = Found(None, exhausted=True), 0
    while stack:
        at, covered, left, _, _ = move = stack.pop()
        while covered & 1:
            at, covered = at + 1, covered >> 1
        if at >= required:
            found = Found(_trace_tiles(move))
            break
        seen.add((at, covered, left))
        if len(seen) == steps:  # The state is not new.
            continue
        if steps >= budget:
            found = Found(None)
            break
        steps += 1
        cell = cells[at]
        if (options := known[at]) is None:
            options = known[at] = []
            present = packing.owner[cell]
            for side, thirds in ways:
                if (first := index.get(cell + side, 0) - at) > 0:
                    for third, tile in thirds:
                        if (second := index.get(cell + third, 0) - at) > 0:
                            tile += 4 * cell
                            options.append((tile != present, 1 << first | 1 << second, tile))
            options.sort(reverse=True)  # The present tile is tried first, then compact ones.
        if left and (skippable is None or cell in skippable):
            stack.append((at + 1, covered >> 1, left - 1, None, move))
        for _, bits, tile in options:
            if not bits & covered:
                stack.append((at + 1, (covered | bits) >> 1, left, tile, move))
    packing.steps += steps + len(cells)
    return found


def _trace_tiles(move: Any) -> list[int]:
    tiles = []
    while move:
        _, _, _, tile, move = move
        if tile is not None:
            tiles.append(tile)
    return tiles
