"""Patterns of colour that join at a repeat's edges, where other boards have a centre."""

import numpy as np

from ..model.arrangement import Arrangement
from ..model.noise import uniform
from ..model.repeat import Repeat
from ..model.splitting import split_by_urgency
from ..model.tiles import ELBOW, Array, Tiles
from ..model.window import Window
from .indices import Rule, Table
from .supertiles import colour_by_zone

# The rows, columns and notches of a repeat of 6 x 6 that no joint runs through.
_ZONES = (
    (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5),
    (0, 3, 2, 4, 1, 5, 2, 4, 0, 3, 1, 5),
    (0, 2, 2, 0, 3, 0, 3, 1, 3, 1, 2, 1),
)
_ZONE_SIDE, _ZONE_SCALE, _ZONE_COUNT = 24, 4, 42


def colour_in_waves(arrangement: Arrangement, steps: int, seed: int) -> Rule:
    """Returns the rule that gives each tile one of so many steps, which rise and fall in waves
    that run aslant. Each step covers an equal share of the unit."""
    tiles, unit = arrangement.all(), arrangement.whole
    down, across = (
        2 * np.pi * (start + tiles.scale) / side
        for start, side in ((tiles.row, unit.rows), (tiles.col, unit.cols))
    )
    turn = seed % 360
    # Processors differ in a float's last bits, which must not decide between equal heights.
    height = np.sin(down + across + 0.9 * np.sin(down - across + turn)).round(6)
    order, areas = np.argsort(height, kind="stable"), tiles.scales**2.0
    shares = np.empty(len(tiles))
    shares[order] = (areas[order].cumsum() - areas[order] / 2) / areas.sum()
    return Table(arrangement, (shares * steps).astype(np.int16))


def lay_zones(arrangement: Arrangement, seed: int) -> Arrangement:
    """Returns large Ls that repeat: the tiling's own, or else some to be stretched over it."""
    if arrangement.mixed:
        return Repeat(arrangement.whole, (), arrangement.coarsest())
    row, col, notch = np.array(_ZONES)
    coarse = Tiles.of(row * _ZONE_SCALE, col * _ZONE_SCALE, notch, _ZONE_SCALE)
    tiles = split_by_urgency(coarse, lambda some: uniform(some, seed), _ZONE_COUNT)
    unit = Window(0, 0, _ZONE_SIDE, _ZONE_SIDE)
    return Repeat(unit, (), tiles.wrapped(unit))


def colour_as_zones(arrangement: Arrangement, zones: Arrangement, values: Array) -> Rule:
    """Returns the rule that gives a tile the value of the zone at its elbow."""
    copies, unit = zones.within(zones.whole), arrangement.whole
    row, col = arrangement.all().square(ELBOW)
    row, col = row % unit.rows, col % unit.cols
    if zones.whole != unit:
        row, col = row * zones.whole.rows // unit.rows, col * zones.whole.cols // unit.cols
    look_up = colour_by_zone(copies, values[zones.positions(copies)])
    # A tile whose notch is opposite the top left has its elbow there.
    return Table(arrangement, look_up(Tiles.of(row, col, np.full(len(row), 3))))
