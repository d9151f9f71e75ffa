"""Exact search on a list of cells, within a budget of steps so that any machine agrees."""

from collections.abc import Container, Sequence
from functools import cache
from typing import Any, NamedTuple

from .packing import Packing, offsets


class Found(NamedTuple):
    tiles: list[int] | None
    exhausted: bool = False  # With no tiles: it is proved that there are none.


@cache
def _ways_to_cover(width: int) -> tuple[tuple[int, int, int], ...]:
    """The twelve tiles on cell 0, each as its two other cells and itself."""
    return tuple(
        (cells[own - 1] - cells[own], cells[own - 2] - cells[own], notch - 4 * cells[own])
        for notch, cells in enumerate(offsets(width))
        for own in range(3)
    )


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
    index = {cell: number for number, cell in enumerate(cells)}
    ways, required = _ways_to_cover(packing.width), len(cells) - optional
    known: dict[int, list[tuple[int, int]]] = {}
    seen: set[tuple[int, int, int]] = set()
    stack: list[tuple[int, int, int, Any]] = [(0, 0, skips, None)]
    found = Found(None, exhausted=True)
    while stack:
        at, covered, left, trail = stack.pop()
        done = (~covered & (covered + 1)).bit_length() - 1
        at, covered = at + done, covered >> done
        if at >= required:
            tiles = []
            while trail:
                tile, trail = trail
                tiles.append(tile)
            found = Found(tiles)
            break
        if (state := (at, covered, left)) in seen:
            continue
        if len(seen) >= budget:
            found = Found(None)
            break
        seen.add(state)
        cell = cells[at]
        if at not in known:
            options = [
                (1 | 1 << first | 1 << second, 4 * cell + tile)
                for one, other, tile in ways
                if (first := index.get(cell + one, 0) - at) > 0
                and (second := index.get(cell + other, 0) - at) > 0
            ]
            known[at] = sorted(options, reverse=True)  # The last, and most compact, is tried first.
            known[at].sort(key=lambda option: option[1] == packing.owner[cell])
        if left and (skippable is None or cell in skippable):
            stack.append((at, covered | 1, left - 1, trail))
        stack += [
            (at, covered | b, left, (tile, trail)) for b, tile in known[at] if not b & covered
        ]
    packing.steps += len(seen) + len(cells)
    return found
