"""One unit of a seamless pattern. A tile that leaves by one edge comes in by the opposite one."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..base.errors import LimitError
from .adjacency import count_from, distinct_pairs, touching_pairs
from .arrangement import MAX_LISTED_CELLS, Listed
from .splitting import merge_stepwise
from .tiles import Array, Tiles, Triomino
from .window import Window

_MAX_SIDE = 2**40  # So that the places of many copies fit in 64 bits.


@dataclass(frozen=True, eq=False, repr=False)
class Repeat(Listed):
    """`whole` is the unit. Each tile's box starts in it, and its cells are taken modulo its sides.

    A window may lie anywhere. It gets every copy that touches it, with the original's position.
    """

    @property
    def repeats(self) -> bool:
        return True

    @cached_property
    def _owners(self) -> Array:
        copies = self.within(self.whole)
        return copies.on_grid(self.positions(copies), self.whole, -1)

    @cached_property
    def _pairs(self) -> Array:
        copies = self.within(Window(0, 0, self.whole.rows + 1, self.whole.cols + 1))
        return distinct_pairs(self.positions(copies)[touching_pairs(copies)])

    def within(self, window: Window) -> Tiles:
        return copy_into(self.all(), self.whole, window)

    def wrap(self, rows: Array, cols: Array) -> tuple[Array, Array]:
        return rows % self.whole.rows, cols % self.whole.cols

    def clip(self, window: Window) -> Window:
        return window

    def all(self) -> Tiles:
        return super().within(self.whole)

    def list_once(self, window: Window) -> Tiles:
        return self.all()

    def pairs_among(self, tiles: Tiles) -> Array:
        return self._pairs

    def tile_at(self, row: int, col: int) -> Triomino | None:
        if self.mixed or self.whole.area > MAX_LISTED_CELLS:
            found = self.positions(self.within(Window(row, col, 1, 1))).max(initial=-1)
        else:
            found = self._owners[row % self.whole.rows, col % self.whole.cols]
        return self.tile(int(found)) if found >= 0 else None

    def coarsest(self) -> Tiles:
        return merge_stepwise(self.given, self.whole)[-1]


def copy_into(tiles: Tiles, unit: Window, window: Window) -> Tiles:
    """Returns the copies of a unit's tiles that have a cell in the window."""

    def find_shifts(starts: Array, scale: Array | int, axis: int) -> tuple[Array, Array]:
        """Returns which tile each copy is of, and how far it is moved along the axis."""
        period, low, length = unit[2 + axis], window[axis], window[2 + axis]
        first = (low - starts - 2 * scale) // period + 1
        which, steps = count_from(first, (low + length - 1 - starts) // period + 1 - first)
        return which, steps * period

    which, down = find_shifts(tiles.row, tiles.scale, 0)
    tiles = replace(tiles[which], row=tiles.row[which] + down)
    which, across = find_shifts(tiles.col, tiles.scale, 1)
    tiles = replace(tiles[which], col=tiles.col[which] + across)
    return tiles[tiles.touching(window)]


def require_small_unit(rows: int, cols: int) -> None:
    if max(rows, cols) > _MAX_SIDE:
        raise LimitError("a repeat goes up to side 2^40")
