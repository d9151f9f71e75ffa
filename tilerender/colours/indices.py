"""A colouring: an index for each tile, for any window. The simplest has the fewest classes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..base.errors import InputError
from ..base.reuse import reusable
from ..tiling.adjacency import distinct_pairs
from ..tiling.arrangement import Arrangement
from ..tiling.tiles import Array, Tiles
from ..tiling.window import Window
from .graph import colour_fewest, graph_of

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
        return self.values[at if self.positions is None else self.positions.searchsorted(at)]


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
    meetings: Array | None = None  # The pairs of indices that may touch, if the scheme knows.
    rgb: Array | None = None  # A row for each index, if the scheme itself chose the colours.
    formula: Formula | None = None  # It means nothing without the recursion.

    @property
    def colours_needed(self) -> int:
        """A palette that has fewer must be made up with shades."""
        return self.hues if self.sampling == "first" and self.rgb is None else 1

    def within(self, window: Window) -> tuple[Tiles, Array]:
        tiles = self.arrangement.within(self.arrangement.clip(window))
        return tiles, self.rule(tiles)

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


@reusable
def classes_of(arrangement: Arrangement) -> tuple[Rule, int]:
    """Returns the rule that gives neighbours different classes, and the number of those.

    Only a repeat can need more than four.
    """
    if recursion := arrangement.recursion:
        return golomb_classes, 3 if recursion.depth > 1 else 1
    return _tabulate_classes(arrangement, arrangement.pairs())


def _tabulate_classes(arrangement: Arrangement, pairs: Array) -> tuple[Rule, int]:
    classes = colour_fewest(graph_of(pairs, arrangement.count))
    return Table(arrangement, np.array(classes, np.uint8)), max(classes, default=0) + 1


def golomb_classes(tiles: Tiles) -> Array:
    """Level 1 alternates like a chessboard. Higher tiles never touch, so they share the third."""
    classes: Array = np.bitwise_xor(tiles.row, tiles.col, dtype=np.uint8, casting="unsafe")
    classes >>= 1
    classes &= 1
    np.putmask(classes, tiles.level > 1, 2)
    return classes


def classes_by_notch(arrangement: Arrangement) -> tuple[Rule, int]:
    """Returns classes that tell apart only the neighbours which face the same way."""
    if arrangement.recursion:
        return _diagonal_classes, 2
    pairs = arrangement.pairs()
    return _tabulate_classes(arrangement, pairs[np.equal(*arrangement.all().notch[pairs].T)])


def _diagonal_classes(tiles: Tiles) -> Array:
    """Tiles that face the same way touch only in diagonal chains, where level 1 alternates.

    The exception is the tile beside the hole, if it lies across its box's usual diagonal.
    """
    across = (tiles.notch ^ tiles.notch >> 1) & 1
    return np.asarray(across != golomb_classes(tiles), np.uint8)


def require_colours(needed: int, available: int, who: str) -> None:
    if available < needed:
        raise InputError(
            f"on this tiling, {who} needs {needed} different colours, but the palette has "
            f"{available} (repeats count once); add {needed - available} more, or leave that "
            "option out to get shades of them"
        )
