"""The large Ls by which a board of small tiles is coloured, so that it reads from afar."""

from functools import partial

import numpy as np

from ..model.arrangement import Arrangement
from ..model.focal_point import FocalPoint
from ..model.splitting import nest_round, split_by_urgency
from ..model.tiles import ELBOW, Array, Tiles
from ..model.window import Window
from .indices import Rule

_SUPERTILE_REACH = 1.9  # A supertile splits if the hole is within this many times its scale.
_SMALLEST_SPLIT = 8  # Smaller supertiles would hold too few tiles to show as blocks.
_MOST = 2000
_LARGE, _LARGEST = 1 / 12, 1 / 5  # As scales, in the board's longer sides.


def supertiles_of(arrangement: Arrangement, seen: Window | None) -> Tiles:
    """Smaller toward the hole. They are the tiling's own Ls, if most of it merges into large
    ones; otherwise those of Golomb's tiling are laid over it."""
    whole, focus = arrangement.whole, FocalPoint(*arrangement.focus)
    nested = nest_round(arrangement.focus, max(1, (whole.longer_side - 1).bit_length()))
    coarse, seen = nested if arrangement.region else arrangement.coarsest(), seen or whole
    large = coarse.scales[coarse.scales >= _LARGE * whole.longer_side].astype(float)
    if len(coarse) > _MOST or not arrangement.complete or 3 * (large**2).sum() < 0.7 * whole.area:
        coarse = nested

    def urgency(tiles: Tiles) -> Array:
        near = tiles.scales / (focus.to_nearest(tiles) + 0.5)
        near[tiles.touching(seen) & (tiles.scales > _LARGEST * seen.longer_side)] = np.inf
        return np.where(tiles.scales < _SMALLEST_SPLIT, 0, near)

    found = split_by_urgency(coarse, urgency, len(coarse) + _MOST, 1 / _SUPERTILE_REACH)
    return found[found.touching(seen)]


def colour_by_zone(supertiles: Tiles, values: Array) -> Rule:
    """Returns the rule that gives a tile the value of the supertile at its elbow.

    The grid has lines only where a supertile has an edge, so its size ignores the board's.
    """
    top, left, side = supertiles.squares()
    (rows, down), (cols, across) = (
        np.unique([start, start + side], return_inverse=True) for start in (top, left)
    )
    grid = np.zeros((len(rows) + 1, len(cols) + 1), np.uint8)
    spans = np.vstack([down.reshape(2, -1), across.reshape(2, -1)]).T + 1
    for (first, last, start, end), value in zip(spans, np.tile(values, 3), strict=True):
        grid[first:last, start:end] = value
    return partial(_look_up_zone, rows, cols, grid)


def _look_up_zone(rows: Array, cols: Array, grid: Array, tiles: Tiles) -> Array:
    row, col = tiles.square(ELBOW)
    return grid[_band(rows, row), _band(cols, col)]


def _band(lines: Array, at: Array) -> Array:
    """How many lines lie at or before each place. For many places a table beats a search."""
    if not len(at) or (last := int(at.max())) - (first := int(at.min())) > len(at):
        return lines.searchsorted(at, side="right")
    return lines.searchsorted(np.arange(first, last + 1), side="right").take(at - first)
