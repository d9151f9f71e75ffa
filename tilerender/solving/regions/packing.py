"""Tiles laid in a region without overlap, and the exact search that lays some of them better.

A search has a budget of steps and not of time, so that any machine agrees.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from ...tiling.pieces import number_parts
from ...tiling.tiles import SQUARES, Array, Tiles
from ...tiling.window import Cell

_BARE, _OUTSIDE = -1, -2
_CLOSE = 5**2  # A squared distance. This near to its end, a path may leave the edge.

Path = list[int]


def parts_of(mask: Array) -> Array:
    """Numbers from 1 the parts that no tile can join. 0 is outside, or beyond any tile's reach."""
    padded = np.pad(mask, 1)
    nw, ne, sw, se = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
    roomy = nw.astype(np.uint8) + ne + sw + se >= 3  # The 2 x 2 boxes that can hold a tile.
    right = mask[:, :-1] & mask[:, 1:] & (roomy[:-1, 1:-1] | roomy[1:, 1:-1])
    down = mask[:-1] & mask[1:] & (roomy[1:-1, :-1] | roomy[1:-1, 1:])
    reached = mask & (roomy[:-1, :-1] | roomy[:-1, 1:] | roomy[1:, :-1] | roomy[1:, 1:])
    return number_parts(reached, right, down)


def exposure(mask: Array) -> Array:
    """How many of the eight cells round each are outside: 3 on a straight edge, 5 at a corner."""
    outside = (~np.pad(mask, 1)).view(np.uint8)
    threes = outside[:-2] + outside[1:-1] + outside[2:]
    return np.asarray(threes[:, :-2] + threes[:, 1:-1] + threes[:, 2:])


@cache
def offsets(width: int) -> tuple[tuple[int, ...], ...]:
    """Cells are numbered along rows of this width, and a tile is 4 * its box's first + notch.
    For each notch: its three cells, from the box's first."""
    box = 0, 1, width, width + 1
    return tuple(box[:notch] + box[notch + 1 :] for notch in range(4))


class Packing:
    """Cells are numbered along the rows of the mask with a border, and tiles as in `offsets`."""

    def __init__(self, mask: Array, laid: Tiles | None = None) -> None:
        self.parts = parts_of(np.pad(mask, 1))
        self.width = self.parts.shape[1]
        self.steps = 0  # Spent on searching.
        self._owners = np.where(self.parts > 0, _BARE, _OUTSIDE).astype(np.int32)
        # Single entries are several times quicker to read through a view.
        self.owner, self.part = self._owners.ravel().data, self.parts.ravel().data
        self._sides, self._offsets = (1, self.width, -1, -self.width), offsets(self.width)
        # Tiles that were laid for us are worth keeping, so paths then hug the edge.
        inland = np.zeros(self.parts.shape, bool)
        if laid is not None:
            inland = exposure(self.parts > 0) == 0
            self._lay_all(laid)
        self._inland = inland.ravel().data
        self._lay_bricks()
        self.leftovers: set[int] = set()
        for cell in np.flatnonzero(self._owners == _BARE).tolist():
            if self.owner[cell] == _BARE:
                self._lay_any(cell)

    def tiles(self) -> Tiles:
        numbers = np.sort(self._owners[self._owners >= 0])[::3]  # Each has three cells.
        row, col = np.divmod(numbers >> 2, self.width)
        return Tiles.of(row.astype(np.int64) - 1, col.astype(np.int64) - 1, numbers & 3)

    def cell(self, number: int) -> Cell:
        return number // self.width - 1, number % self.width - 1

    def rings(self, starts: Iterable[int], among: set[int] | None = None) -> Iterator[Path]:
        """Yields the starts, which are of one part, then their neighbours there, and so on."""
        ring, part, sides = list(dict.fromkeys(starts)), self.part, self._sides
        seen, own = set(ring), part[ring[0]]
        while ring:
            yield ring
            last, ring = ring, []
            for cell in last:
                for side in sides:
                    if (near := cell + side) not in seen and part[near] == own:
                        seen.add(near)
                        ring.append(near)
            if among is not None:
                ring = [cell for cell in ring if cell in among]

    def ball(self, starts: Iterable[int], radius: int) -> Path:
        return list(chain.from_iterable(islice(self.rings(starts), radius + 1)))

    def nearest(self, start: int, wanted: Callable[[int], bool], count: int, most: int) -> Path:
        """Up to `count` other cells that are wanted, among about the `most` nearest."""
        found: Path = []
        for ring in islice(self.rings([start]), 1, None):
            found += filter(wanted, ring)
            if len(found) >= count or (most := most - len(ring)) <= 0:
                break
        return found[:count]

    def path(self, start: int, end: int) -> Path:
        """Within their part. It heads straight for the end, and so is quick but not shortest."""
        width, part, own = self.width, self.part, self.part[start]
        row, col = divmod(end, width)
        before, waiting = {start: start}, [(0, 0, start)]
        while end not in before:
            cell = heappop(waiting)[2]
            for side in self._sides:
                if (near := cell + side) not in before and part[near] == own:
                    before[near] = cell
                    down, across = near // width - row, near % width - col
                    away = down * down + across * across
                    heappush(waiting, (away > _CLOSE and self._inland[near], away, near))
        path = [end]
        while path[-1] != start:
            path.append(before[path[-1]])
        return path[::-1]

    def with_their_tiles(self, cells: Path) -> set[int]:
        found = set(cells)
        for tile in set(map(self.owner.__getitem__, cells)) - {_BARE}:
            box, (a, b, c) = tile >> 2, self._offsets[tile & 3]
            found.update((box + a, box + b, box + c))
        return found

    def in_order(self, cells: set[int], start: int) -> Path:
        """These cells of one part, breadth first from the far side of the start."""
        *_, farthest = self.rings([start], cells)
        ordered = list(chain.from_iterable(self.rings(farthest[:1], cells)))
        return ordered + sorted(cells.difference(ordered))

    def relay(self, cells: Sequence[int], tiles: list[int]) -> set[int]:
        """Lays these tiles in place of those on the cells. Returns the cells then left over."""
        left, owner = set(cells), self.owner
        for tile in tiles:
            for offset in self._offsets[tile & 3]:
                owner[cell := (tile >> 2) + offset] = tile
                left.remove(cell)
        for cell in left:
            owner[cell] = _BARE
        self.leftovers.difference_update(cells)
        self.leftovers |= left
        return left

    def _lay_any(self, cell: int) -> None:
        """Greedily, where every earlier cell is settled."""
        owner = self.owner
        for tile in (4 * cell + 3, 4 * cell + 2, 4 * cell + 1, 4 * cell - 4):
            box, (a, b, c) = tile >> 2, self._offsets[tile & 3]
            if owner[box + a] == owner[box + b] == owner[box + c] == _BARE:
                owner[box + a] = owner[box + b] = owner[box + c] = tile
                return
        self.leftovers.add(cell)

    def _lay_all(self, tiles: Tiles) -> None:
        numbers = 4 * ((tiles.row + 1) * self.width + tiles.col + 1) + tiles.notch
        for which in SQUARES:
            row, col = tiles.square(which)
            self._owners[row + 1, col + 1] = numbers

    def _lay_bricks(self) -> None:
        """Two tiles in each 2 x 3 of a lattice that is wholly bare."""
        bare = (self._owners == _BARE)[1:, 1:]
        down, across = len(bare) // 2, bare.shape[1] // 3
        fits = bare[: 2 * down, : 3 * across].reshape(down, 2, across, 3).all(axis=(1, 3))
        row, col = np.nonzero(fits)
        for shift, notch in ((0, 3), (1, 0)):
            self._lay_all(Tiles.of(2 * row, 3 * col + shift, np.full(len(row), notch)))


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
