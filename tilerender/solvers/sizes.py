"""Tiles of many sizes. Each layout starts from the largest Ls and only says which to split next."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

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

# The default number of tiles: a share of those that would fill the board at scale 1, up to a most.
_DENSITIES = {"focus": (0.6, 4000), "scatter": (0.4, 900), "fade": (0.3, 2600)}


def sized(
    coarse: Listed,
    urgency: Callable[[Tiles], Array],
    count: int | None,
    most: int,
    least: float = -math.inf,
) -> Listed:
    """Split into `count` tiles; or by default into `most`, while urgency is above `least`."""
    if count is None:
        return replace(coarse, given=refined(coarse.given, urgency, most, least))
    tiles = refined(coarse.given, urgency, count)
    if abs(len(tiles) - count) > 2:
        bound = "needs at least" if len(tiles) > count else "holds at most"
        warn(f"this board {bound} {len(tiles):,} tiles, so it has that many and not {count:,}")
    return replace(coarse, given=tiles)


@dataclass(frozen=True)
class Layout:
    name: str
    board: Window
    pull: Pull
    seed: int

    def applied(self, coarse: Listed, count: int | None) -> Listed:
        share, most = _DENSITIES[self.name]
        most = min(round(share * coarse.area / 3), max(most, coarse.count + most // 8))
        least = 1 / _FOCUS_REACH if self.name == "focus" else -math.inf
        return sized(coarse, self._urgency, count, most, least)

    def _urgency(self, tiles: Tiles) -> Array:
        urgency: Array
        if self.name == "focus":
            urgency = tiles.scales / (self.pull.to_nearest(tiles) + 0.5)
        elif self.name == "scatter":
            urgency = np.log2(tiles.scales) + _SCATTER_OCTAVES * uniform(tiles, self.seed)
        else:
            octaves = min(_FADE_OCTAVES, math.log2(self.board.longer_side) - 2)
            urgency = np.log2(tiles.scales) - octaves * self.pull.share_of(self.board, tiles)
            urgency += _FADE_BLUR * uniform(tiles, self.seed)
        return urgency
