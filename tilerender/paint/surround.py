"""A second palette for the tiles round a region."""

from dataclasses import replace

import numpy as np

from ..colouring.indices import Table, every_pair
from ..colouring.schemes import ColouringSettings, spread_evenly
from ..model.adjacency import distinct_pairs
from ..model.tiles import ELBOW, Array
from ..styling.colours import Colour
from .lab import as_rgb
from .paint import Paint
from .rule import LEAST, keep_apart, measure_gaps, warn_of_close_colours
from .shades import quiet_shades

_ENOUGH_WITHOUT_SHADES = 4


def paint_surround(
    inner: Paint, subject: Array, palette: tuple[Colour, ...], seed: int, least: float
) -> Paint:
    """`inner` stays on the tiles of the `subject`. The others take the palette, or shades of it."""
    arrangement = inner.colouring.arrangement
    colours = as_rgb(palette)
    if len(colours) >= _ENOUGH_WITHOUT_SHADES:
        warn_of_close_colours(colours, every_pair(min(len(colours), 32)))
    else:
        colours = keep_apart(quiet_shades(colours), every_pair(4 * len(colours)), LEAST)
    outer = spread_evenly(arrangement, ColouringSettings(len(colours), seed)).in_order().astype(int)
    inside, count = subject[arrangement.all().square(ELBOW)], len(inner.rgb)
    rows = np.where(inside, inner.colouring.in_order(), outer + count)
    pairs = distinct_pairs(rows[arrangement.pairs()])
    rgb = np.concatenate([inner.rgb, colours])
    across = pairs[(pairs[:, 0] < count) & (pairs[:, 1] >= count)]
    # The user's own colours may be as close as they like among themselves, unless told otherwise.
    bound = pairs[pairs[:, 1] >= count] if least > LEAST else across
    free = np.isin(np.arange(len(rgb)), bound[measure_gaps(rgb, bound) < least]) & (
        np.arange(len(rgb)) >= count
    )
    rgb = keep_apart(rgb, pairs, least, free)
    if not inner.pictorial:
        warn_of_close_colours(rgb, across, "; the region will not stand out from its surround")
    colouring = replace(inner.colouring, rule=Table(arrangement, rows), margin=0, repeats=False)
    absent = None if inner.absent is None else inner.absent & inside
    whole = replace(inner, colouring=colouring, rgb=rgb, pairs=pairs, absent=absent)
    return whole.recognise(palette, first_row=count)
