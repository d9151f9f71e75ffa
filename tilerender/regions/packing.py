"""Tiles laid in a region without overlap, and the means to lift some and lay them better."""

import heapq
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from ..model.tiles import SQUARES, Array, Tiles
from ..model.window import Cell
from .parts import exposure, parts_of

_BARE, _OUTSIDE = -1, -2
_CLOSE = 5

Path = list[int]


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
        self._sides = 1, self.width, -1, -self.width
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
        numbers = np.unique(self._owners[self._owners >= 0])
        row, col = np.divmod(numbers >> 2, self.width)
        return Tiles.of(row.astype(np.int64) - 1, col.astype(np.int64) - 1, numbers & 3)

    def cell(self, number: int) -> Cell:
        return number // self.width - 1, number % self.width - 1

    def rings(self, starts: Iterable[int], among: Container[int] | None = None) -> Iterator[Path]:
        """Yields the starts, then their neighbours in the same part, and so on outward."""
        ring, part = list(dict.fromkeys(starts)), self.part
        seen = set(ring)
        while ring:
            yield ring
            last, ring = ring, []
            for cell in last:
                for side in self._sides:
                    near = cell + side
                    if (
                        near not in seen
                        and part[near] == part[cell]
                        and (not among or near in among)
                    ):
                        seen.add(near)
                        ring.append(near)

    def ball(self, starts: Iterable[int], radius: int) -> Path:
        return [cell for ring in islice(self.rings(starts), radius + 1) for cell in ring]

    def nearest(self, start: int, wanted: Callable[[int], bool], count: int, most: int) -> Path:
        """Up to `count` other cells that are wanted, among about the `most` nearest."""
        found: Path = []
        for ring in self.rings([start]):
            found += [cell for cell in ring if cell != start and wanted(cell)]
            if len(found) >= count or (most := most - len(ring)) < 0:
                break
        return found[:count]

    def path(self, start: int, end: int) -> Path:
        """Within their part. It heads straight for the end, and so is quick but not shortest."""
        row, col = divmod(end, self.width)
        before, waiting = {start: start}, [(0, 0, start)]
        while end not in before:
            cell = heapq.heappop(waiting)[2]
            for side in self._sides:
                if (near := cell + side) not in before and self.part[near] == self.part[cell]:
                    before[near] = cell
                    away = (near // self.width - row) ** 2 + (near % self.width - col) ** 2
                    heapq.heappush(waiting, (self._inland[near] * (away > _CLOSE**2), away, near))
        path = [end]
        while path[-1] != start:
            path.append(before[path[-1]])
        return path[::-1]

    def with_their_tiles(self, cells: Iterable[int]) -> set[int]:
        found, shapes = set(cells), offsets(self.width)
        for tile in {self.owner[cell] for cell in found} - {_BARE}:
            found.update((tile >> 2) + offset for offset in shapes[tile & 3])
        return found

    def in_order(self, cells: set[int], start: int) -> Path:
        """Breadth first, from the far side of the start."""
        *_, last = self.rings([start], cells)
        ordered = [cell for ring in self.rings(last[:1], cells) for cell in ring]
        return ordered + sorted(cells.difference(ordered))

    def relay(self, cells: Sequence[int], tiles: list[int]) -> set[int]:
        """Lays these tiles in place of those on the cells. Returns the cells then left over."""
        for cell in cells:
            self.owner[cell] = _BARE
        for tile in tiles:
            self._lay(tile)
        left = {cell for cell in cells if self.owner[cell] == _BARE}
        self.leftovers.difference_update(cells)
        self.leftovers |= left
        return left

    def _lay(self, tile: int) -> None:
        for offset in offsets(self.width)[tile & 3]:
            self.owner[(tile >> 2) + offset] = tile

    def _lay_any(self, cell: int) -> None:
        """Greedily, where every earlier cell is settled."""
        for tile in (4 * cell + 3, 4 * cell + 2, 4 * cell + 1, 4 * cell - 4):
            if all(self.owner[(tile >> 2) + o] == _BARE for o in offsets(self.width)[tile & 3]):
                return self._lay(tile)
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
