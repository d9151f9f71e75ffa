"""A colouring: an index for each tile, worked out for any window."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from ..model.adjacency import distinct_pairs
from ..model.arrangement import Arrangement
from ..model.tiles import Array, Tiles
from ..model.window import Window

# A module's function, a `partial` of one or a `Table`, so that a scene can be pickled.
Rule = Callable[[Tiles], Array]
# Which of the palette's colours the hues are: its first ones; evenly along it, as a gradient;
# or its last ones, going round again if they run out.
Sampling = Literal["first", "gradient", "last"]
Legend = tuple[tuple[int, int, str], ...]  # (index, notch, meaning)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The rule that looks each tile up by its position."""

    arrangement: Arrangement
    values: Array
    positions: Array | None = None  # Sorted; given if the values are those of some tiles only.

    def __call__(self, tiles: Tiles) -> Array:
        at = self.arrangement.positions(tiles)
        found: Array = self.values[
            at if self.positions is None else self.positions.searchsorted(at)
        ]
        return found


class Formula(NamedTuple):
    """A rule for Golomb's tiling in a form that holds for any hole, and that a page can evaluate.

    The index is `base`, which sees only a tile's level, its notch and the parity of its box, plus
    `stride` for each of the `rings` that lie between it and the hole.
    """

    base: Rule
    rings: Literal["nested", "round"] | None = None
    stride: int = 0
    last: int = 0  # The outermost ring.
    width: float = 0.0  # Of a round one, in cells.


@dataclass(frozen=True, eq=False, repr=False)
class Colouring:
    """A rule that gives each tile an index, of the form `hue * shades + shade`."""

    arrangement: Arrangement
    rule: Rule
    hues: int
    shades: int = 1
    sampling: Sampling = "first"
    legend: Legend = ()
    repeats: bool = True  # Whether equal blocks of Golomb's tiling mostly get equal colours.
    margin: int = 0  # The rule must also see the tiles this many cells round the window.
    meetings: Array | None = None  # The pairs of indices that may touch, if the scheme knows.
    rgb: Array | None = None  # A row for each index, if the scheme itself chose the colours.
    formula: Formula | None = None  # It means nothing without the recursion.

    @cached_property
    def _by_position(self) -> Table:
        return Table(self.arrangement, self.in_order())

    def within(self, window: Window) -> tuple[Tiles, Array]:
        if self.arrangement.repeats:  # Every copy of a tile has the colour of the original.
            copies = self.arrangement.within(window)
            return copies, self._by_position(copies)
        tiles = self.arrangement.within(window.grown(self.margin).clipped(self.arrangement.whole))
        if not self.margin:
            return tiles, self.rule(tiles)
        inside = tiles.touching(window)
        return tiles[inside], self.rule(tiles)[inside]

    def laid_within(self, window: Window) -> tuple[Any, Array]:
        """Like `within`, but on a board of other pieces it returns those."""
        pieces = self.arrangement.pieces_within(window)
        return self.within(window) if pieces is None else (pieces, self.rule(pieces))

    def in_order(self) -> Array:
        """Returns an index for each tile of the tiling, in placement order."""
        return self.rule(self.arrangement.all())

    def touching(self) -> Array:
        """Returns pairs of indices, which include those of every two neighbours."""
        if self.meetings is not None:
            return self.meetings
        if self.arrangement.recursion:
            return every_pair(self.hues * self.shades)
        return distinct_pairs(self.in_order()[self.arrangement.pairs()])


def every_pair(count: int) -> Array:
    return np.column_stack(np.triu_indices(count, 1))
