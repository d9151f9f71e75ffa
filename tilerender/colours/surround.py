"""A second palette, for the tiles round a region or for a word in a picture."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.errors import InputError, locate_errors
from ..tiling.adjacency import distinct_pairs
from ..tiling.arrangement import Arrangement, Forecast
from ..tiling.region import Region
from ..tiling.tiles import ELBOW, Array
from ..tiling.window import Window
from .indices import Table, every_pair
from .lab import as_rgb
from .paint import Paint
from .rule import LEAST, keep_apart, measure_gaps, quiet_shades, warn_of_close_colours
from .schemes import ColouringSettings, spread_evenly
from .sources import ColourSource
from .values import Colour

_ENOUGH_WITHOUT_SHADES = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SurroundedPaint(Paint):
    beyond: Array  # By position: the row for what lies outside the outline of a tile that is cut.


@dataclass(frozen=True)
class Surrounded(ColourSource):
    """The `inner` colours stay on the tiles of the region's subject, and the others take the
    palette or shades of it."""

    inner: ColourSource
    palette: tuple[Colour, ...]
    seed: int
    least_difference: float  # In CIE76.
    swapped: bool  # It is the subject that takes the palette.

    @property
    def aspect(self) -> float | None:
        return self.inner.aspect

    @property
    def drops_tiles(self) -> bool:
        return self.inner.drops_tiles

    def require_suits(self, board: Forecast, window: Window) -> None:
        self.inner.require_suits(board, window)

    def find_in_picture(self, point: tuple[float, float], board: Window) -> tuple[float, float]:
        return self.inner.find_in_picture(point, board)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return self.inner.list_choices(arrangement, window) | {"surround": self.palette}

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        if not arrangement.region or arrangement.region.subject is None:
            raise InputError("surround is tiled with its region; give it beside region or word")
        first = self.inner.paint(arrangement, window)
        with locate_errors("surround"):
            return self._paint_rest(first, arrangement.region)

    def _paint_rest(self, first: Paint, region: Region) -> SurroundedPaint:
        assert region.subject is not None
        arrangement, count = first.colouring.arrangement, len(first.rgb)
        colours, tiles, least = (
            _shade_palette(self.palette),
            arrangement.all(),
            self.least_difference,
        )
        second = spread_evenly(arrangement, ColouringSettings(len(colours), self.seed)).in_order()
        inner, outer = first.colouring.in_order(), second.astype(int) + count
        inner, outer = (outer, inner) if self.swapped else (inner, outer)
        inside = region.subject[tiles.square(ELBOW)]
        rows = np.where(inside, inner, outer)
        beyond = np.where(region.contour.crosses(tiles), outer, rows) if region.contour else rows
        pairs = _list_pairs(rows, beyond, arrangement.pairs())
        rgb = np.concatenate([first.rgb, colours])
        across = pairs[(pairs[:, 0] < count) & (pairs[:, 1] >= count)]
        # The user's own colours may be as close as they like, unless an option says otherwise.
        bound = pairs[pairs[:, 1] >= count] if least > LEAST else across
        too_close = np.isin(np.arange(len(rgb)), bound[measure_gaps(rgb, bound) < least])
        rgb = keep_apart(rgb, pairs, least, free=too_close & (np.arange(len(rgb)) >= count))
        if not first.pictorial:
            warn_of_close_colours(rgb, across, "; the region will not stand out from its surround")
        colouring = replace(first.colouring, rule=Table(arrangement, rows), margin=0, repeats=False)
        absent = None if first.absent is None else first.absent & (rows < count)
        changed = replace(first, colouring=colouring, rgb=rgb, pairs=pairs, absent=absent)
        named = changed.recognise(self.palette, first_row=count)
        return SurroundedPaint(**vars(named), beyond=beyond)


def _shade_palette(palette: tuple[Colour, ...]) -> Array:
    colours = as_rgb(palette)
    if len(colours) < _ENOUGH_WITHOUT_SHADES:
        return keep_apart(quiet_shades(colours), every_pair(4 * len(colours)), LEAST)
    warn_of_close_colours(colours, every_pair(min(len(colours), 32)))
    return colours


def _list_pairs(rows: Array, beyond: Array, neighbours: Array) -> Array:
    """Returns the rows that may touch. Either piece of a cut tile may touch either of another."""
    (first, second), is_cut = neighbours.T, rows != beyond
    found = [rows[neighbours], np.column_stack([rows, beyond])[is_cut]]
    if is_cut.any():
        sides = (rows, beyond), (beyond, rows), (beyond, beyond)
        found += [np.column_stack([near[first], far[second]]) for near, far in sides]
    return distinct_pairs(np.concatenate(found))
