"""Colours the endless tiling, so that its colours repeat as its tiles do.

One period is coloured, as a tiling whose outer edge touches its inner one.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..solving.endless import DOUBLINGS, find_point
from ..tiling.adjacency import distinct_pairs
from ..tiling.arrangement import Arrangement, Listed
from ..tiling.splitting import find
from ..tiling.tiles import Array, Tiles
from .indices import Colouring, Table, classes_of
from .schemes import ColouringSettings, Scheme

_BY_NEIGHBOURS = ("minimal", "spread", "orientation", "accent")
_BY_DISTANCE = ("glow", "shell", "size")
_PERIOD_FROM = 4  # The log2 of the least scale in the period that is coloured.
_SPIRAL_STEPS = 12


@dataclass(frozen=True, eq=False, repr=False)
class _Period(Listed):
    touching: Array | None = None

    def pairs(self) -> Array:
        assert self.touching is not None
        return self.touching


def make_endless(scheme: Scheme) -> Scheme | None:
    """Returns the form of a built-in scheme that repeats, if it has one."""
    if scheme.name in _BY_NEIGHBOURS:
        return scheme._replace(colour=partial(_colour_each_period, scheme))
    if scheme.name in _BY_DISTANCE:
        return make_endless(scheme._replace(name="spread", colour=_colour_spiral))
    return None


def _colour_each_period(
    scheme: Scheme, arrangement: Arrangement, settings: ColouringSettings
) -> Colouring:
    period, places = _fold(arrangement)
    colouring = scheme.colour(period, settings)
    rule = Table(arrangement, colouring.in_order()[places])
    return replace(colouring, arrangement=arrangement, rule=rule, repeats=False, formula=None)


def _fold(arrangement: Arrangement) -> tuple[_Period, Array]:
    """Returns one period, and for each tile of the whole the position of its like there."""
    tiles, (row, col) = arrangement.all(), find_point(arrangement.holes[0])
    periods = (np.log2(tiles.scales).astype(int) - _PERIOD_FROM) // DOUBLINGS
    times = 2.0 ** (-DOUBLINGS * periods)
    moved = row + (tiles.row - row) * times, col + (tiles.col - col) * times, tiles.scales * times
    top, left, scale = np.rint(moved).astype(np.int64)
    likes = find(Tiles.of(top, left, tiles.notch, scale), among=tiles)
    # Beside the hole, tiles are too small to split. They are like no other.
    kept, places = np.unique(np.where(likes < 0, np.arange(len(tiles)), likes), return_inverse=True)
    pairs = distinct_pairs(places[arrangement.pairs()])
    return _Period(arrangement.whole, arrangement.holes, tiles[kept], touching=pairs), places


def _colour_spiral(period: Arrangement, settings: ColouringSettings) -> Colouring:
    """A gradient from the hole outward would run out, so it goes there and back along a spiral."""
    tiles, (row, col) = period.all(), find_point(period.holes[0])
    down, across = tiles.row + tiles.scales - row, tiles.col + tiles.scales - col
    turns = np.arctan2(down, across) / (2 * np.pi) + np.log2(np.hypot(down, across)) / DOUBLINGS
    hue = (abs(2 * (turns % 1) - 1) * _SPIRAL_STEPS).astype(int).clip(0, _SPIRAL_STEPS - 1)
    shade, shades = classes_of(period)
    legend = (0, 1, "One end of the palette"), ((_SPIRAL_STEPS - 1) * shades, 1, "The other")
    rule = Table(period, hue * shades + shade(tiles))
    return Colouring(period, rule, _SPIRAL_STEPS, shades, sampling="gradient", legend=legend)
