"""Tiles of many sizes. A layout starts from the largest Ls, and only says which to split next."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..model.arrangement import Listed
from ..model.errors import warn
from ..model.noise import uniform
from ..model.pull import Pull
from ..model.splitting import refined
from ..model.tiles import Array, Tiles
from ..model.window import Window

_FOCUS_REACH = 2.2  # By default a tile splits if the focus is within this many times its scale.
_SCATTER_OCTAVES = 5.5  # How far chance can hasten a split, in halvings of the scale.
_FADE_OCTAVES = 5.0  # From one end of the board to the other.
_FADE_BLUR = 0.9  # Chance roughens the borders between sizes by this many octaves.


class BoardFacts(NamedTuple):
    whole: Window
    toward: Pull
    seed: int


@dataclass(frozen=True)
class Layout:
    """A rule for sizes. The tiles with the highest `urgency` are split first."""

    urgency: Callable[[Tiles, BoardFacts], Array]
    # By default there are this share of the tiles that would fill the board at scale 1,
    # but no more than `most`, and only those above the `threshold` are split.
    density: float = 0.4
    most: int = 900
    threshold: float = -math.inf
    toward: str | None = None  # Where tiles are smallest by default. None refuses --toward.

    def split(self, coarse: Listed, board: BoardFacts, count: int | None) -> Listed:
        most = max(self.most, coarse.count + self.most // 8)
        usual = min(round(self.density * coarse.area / 3), most)
        coarse = replace(coarse, toward=board.toward)
        return split_into(coarse, lambda t: self.urgency(t, board), count, usual, self.threshold)


def split_into(
    coarse: Listed,
    urgency: Callable[[Tiles], Array],
    count: int | None,
    usual: int,
    threshold: float = -math.inf,
) -> Listed:
    """Splits into `count` tiles. Without one, it stops at `usual` tiles or at the `threshold`."""
    if count is None:
        return replace(coarse, given=refined(coarse.given, urgency, usual, threshold))
    tiles = refined(coarse.given, urgency, count)
    if abs(len(tiles) - count) > 2:
        bound = "needs at least" if len(tiles) > count else "holds at most"
        warn(f"this board {bound} {len(tiles):,} tiles, so it has that many and not {count:,}")
    return replace(coarse, given=tiles)


def _focus(tiles: Tiles, board: BoardFacts) -> Array:
    return np.asarray(tiles.scales / (board.toward.to_nearest(tiles) + 0.5))


def _scatter(tiles: Tiles, board: BoardFacts) -> Array:
    return np.asarray(np.log2(tiles.scales) + _SCATTER_OCTAVES * uniform(tiles, board.seed))


def _fade(tiles: Tiles, board: BoardFacts) -> Array:
    octaves = min(_FADE_OCTAVES, math.log2(board.whole.longer_side) - 2)
    urgency = np.log2(tiles.scales) - octaves * board.toward.share_of(board.whole, tiles)
    return np.asarray(urgency + _FADE_BLUR * uniform(tiles, board.seed))


LAYOUTS = {
    "focus": Layout(_focus, density=0.6, most=4000, threshold=1 / _FOCUS_REACH, toward="hole"),
    "scatter": Layout(_scatter),
    "fade": Layout(_fade, density=0.3, most=2600, toward="top"),
}
