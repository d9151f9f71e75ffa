"""The colouring `accent`: a field in shades of the first colour, with the others here and there."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..model.arrangement import Arrangement
from ..model.noise import uniform
from ..model.tiles import Array, Tiles
from .classes import classes_of
from .graph import graph_of
from .indices import Colouring, Rule, Table, every_pair
from .schemes import ColouringSettings, number_colours

_SHARE = 0.3  # Of the area, for all the accents together.
_SMALLEST_SHARE = 0.8  # Among mixed sizes it rises to this, so that the small tiles sparkle.
_MOST_COMPOSED = 400  # Golomb's tiling with more tiles than this gets its accents by formula.
_PERIOD = 32  # The formula repeats after this many cells, so vector files can reuse their blocks.


def accent(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    classes, shades = classes_of(arrangement)
    hues, seed = settings.available, settings.seed
    legend = tuple((hue * shades, notch, name) for hue, notch, name in number_colours(hues))
    coloured = partial(Colouring, arrangement, hues=hues, shades=shades, legend=legend)
    if not arrangement.recursion or arrangement.count <= _MOST_COMPOSED:
        indices = _compose(arrangement, classes, hues, shades, seed)
        return coloured(Table(arrangement, indices), meetings=_list_meetings(hues, shades))
    rule = partial(_scatter, classes, hues, shades, seed)
    return coloured(rule, meetings=_list_meetings(hues, shades))


def _list_meetings(hues: int, shades: int) -> Array:
    """Only the field has shades. An accent is always the palette's own colour."""
    used = np.concatenate([np.arange(shades), shades * np.arange(1, hues)])
    meetings: Array = used[every_pair(len(used))]
    return meetings


def _compose(arrangement: Arrangement, classes: Rule, hues: int, shades: int, seed: int) -> Array:
    """Goes from the largest tile down, since those make the picture."""
    tiles = arrangement.all()
    neighbours, areas = graph_of(arrangement.pairs(), len(tiles)), (tiles.scales**2.0).tolist()
    order = np.lexsort((uniform(tiles, seed), -tiles.scales)).tolist()
    scales, rank = np.unique(-tiles.scales, return_inverse=True)
    shares = np.linspace(_SHARE, _SMALLEST_SHARE, len(scales))[rank].tolist()
    indices, uses, due = classes(tiles).tolist(), [0] * hues, 0.0
    for tile in order:
        taken = {indices[other] for other in neighbours[tile]}
        free = [hue for hue in range(1, hues) if hue * shades not in taken]
        # What the larger tiles left over counts for little, or it would swamp the next size.
        due = min(max(due, -areas[tile]), 2 * areas[tile]) + shares[tile] * areas[tile]
        # An accent stands out best alone, so a tile beside another waits until it is overdue.
        if free and due > (max(taken, default=0) >= shades) * areas[tile]:
            hue = min(free, key=uses.__getitem__)
            indices[tile], due = hue * shades, due - areas[tile]
            uses[hue] += 1
    for tile in order:  # The first shade is nearest to the palette's colour.
        if indices[tile] < shades:
            taken = {indices[other] for other in neighbours[tile]}
            indices[tile] = min(set(range(shades)) - taken)
    return np.array(indices)


def _scatter(classes: Rule, hues: int, shades: int, seed: int, tiles: Tiles) -> Array:
    """Each class has accents of its own. Neighbours differ in class, so they never share one."""
    kind = classes(tiles).astype(np.int16)
    draws = uniform(replace(tiles, row=tiles.row % _PERIOD, col=tiles.col % _PERIOD), seed)
    choices = (hues - 2 - kind) // shades + 1
    hue = 1 + kind + shades * (np.minimum(draws / _SHARE, 1) * choices).astype(np.int16)
    return np.where((draws < _SHARE) & (hue < hues), hue * shades, kind)
