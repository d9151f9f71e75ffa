"""The built-in colouring schemes. Each gives edge neighbours different indices.

On Golomb's tiling every scheme is a local rule, so a window agrees with the whole board.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..base.errors import ConflictError, needs_recursion
from ..tiling.arrangement import Arrangement
from ..tiling.tiles import ELBOW, Array, Tiles
from ..tiling.window import Cell, Window
from . import patterns
from .graph import colour_sparingly, graph_of
from .paint import (
    Colouring,
    Formula,
    Legend,
    Rule,
    Sampling,
    Table,
    classes_by_notch,
    classes_of,
    every_pair,
    golomb_classes,
)
from .patterns import colour_by_zone, share_by_area, tabulate

_GLOW_STEPS = 36
_GLOW_LEAD = 8  # In steps.
_GLOW_MIN_RADIUS = 30  # In cells. A steeper gradient would cancel the lead between neighbours.
_MIXED_GLOW_STEPS = 20
_MOST_SIZES = 7  # Still smaller tiles are specks, and share the first hue.


class ColouringSettings(NamedTuple):
    """What a scheme is asked for."""

    available: int  # The number of colours in the palette.
    seed: int = 0
    seen: Window | None = None  # If the whole is never drawn: the part that supertiles are to suit.
    palette: tuple[str, ...] = ()
    window: Window | None = None  # The part that is drawn.


class Scheme(NamedTuple):
    name: str
    colour: Callable[[Arrangement, ColouringSettings], Colouring]
    needs_recursion: bool = False

    @property
    def title(self) -> str:
        return f"the colouring '{self.name}'"


def minimal(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Uses as few colours as it can: three on Golomb's tiling, and at most four on any."""
    rule, count = classes_of(arrangement)
    if arrangement.mixed or arrangement.repeats:
        rule = tabulate(arrangement, partial(share_by_area, count, settings.seed))
    deep = arrangement.recursion and arrangement.recursion.depth
    legend = _legend(_level_names(3)[:count]) if deep else number_colours(count)
    return Colouring(arrangement, rule, count, legend=legend, formula=Formula(rule))


def level(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives level 1 two colours, and each higher level one. The last serves all that remain."""
    if not (recursion := arrangement.recursion):
        mend = "choose another, such as 'spread'"
        raise ConflictError(needs_recursion("the colouring 'level'", mend))
    classes, needed = classes_of(arrangement)
    count = min(max(settings.available, 3), recursion.depth + 1) if recursion.depth > 1 else needed
    names = _level_names(count, open_ended=count <= recursion.depth)[:count]
    rule = partial(_level, classes, count)
    return Colouring(arrangement, rule, count, legend=_legend(names), formula=Formula(rule))


def spread_evenly(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Uses all of the palette, evenly and at random."""
    _, needed = classes_of(arrangement)
    count = max(settings.available, needed)
    if arrangement.recursion and count == needed:  # There is no choice, and this has a formula.
        return minimal(arrangement, settings)
    rule = tabulate(arrangement, partial(share_by_area, count, settings.seed))
    return Colouring(arrangement, rule, count, legend=number_colours(count))


def orientation(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives each notch a hue. Neighbours that face the same way get different shades of it."""
    shade, shades = classes_by_notch(arrangement)
    sides = ("top left", "top right", "bottom left", "bottom right")
    legend = tuple((notch * shades, notch, f"Open {side}") for notch, side in enumerate(sides))
    rule = partial(_index_of_shade, attrgetter("notch"), shade, shades)
    return Colouring(arrangement, rule, 4, shades, legend=legend, formula=Formula(rule))


def shell(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives a hue to each nested L round the hole, or without the recursion to each square ring."""
    if arrangement.repeats:
        bands = min(settings.available, _MOST_SIZES)
        waves = patterns.colour_in_waves(arrangement, bands, settings.seed)
        return colour_in_shades(arrangement, waves, bands, None, "last")
    whole, recursion = arrangement.whole, arrangement.recursion
    count = max(1, recursion.depth if recursion else max(_farthest(arrangement)).bit_length())
    powers = 1 << np.arange(1, count, dtype=np.int64)
    nested = recursion is not None
    if arrangement.mixed:
        powers = powers[-_MOST_SIZES:]
        nested = whole.rows == whole.cols and whole.rows.bit_count() == 1
        powers = powers[powers < whole.rows] if nested else powers
    hue = partial(_shell, arrangement.focus, powers, nested)
    shaded = colour_in_shades(arrangement, hue, len(powers) + 1, _near_and_far(arrangement), "last")
    return replace(shaded, formula=Formula(golomb_classes, "nested", shaded.shades, len(powers)))


def glow(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Runs a gradient out from the hole, with each class of tiles some steps ahead of the last.

    Among mixed sizes it runs from where the tiles are smallest, in shades. On a repeat it runs
    to and fro, in waves.
    """
    if arrangement.repeats:
        waves = patterns.colour_in_waves(arrangement, _MIXED_GLOW_STEPS, settings.seed)
        return colour_in_shades(arrangement, waves, _MIXED_GLOW_STEPS, ("Troughs", "Crests"))
    if arrangement.mixed or settings.available == 1:
        hue, ends = partial(_from_focal_point, arrangement), ("At the start", "At the far end")
        return colour_in_shades(arrangement, hue, _MIXED_GLOW_STEPS, ends)
    farthest = math.hypot(*_farthest(arrangement))
    radius = max(farthest + 1, _GLOW_MIN_RADIUS)
    classes, count = classes_of(arrangement)
    hues = (_GLOW_STEPS + (count - 1) * _GLOW_LEAD) * count
    last = min(int(farthest * _GLOW_STEPS / radius), _GLOW_STEPS - 1)
    near, far = _near_and_far(arrangement)
    pairs = every_pair(hues)
    lead = pairs % count
    step = pairs // count - lead * _GLOW_LEAD
    occur = ((step >= 0) & (step <= last)).all(axis=1) & np.not_equal(*lead.T)
    # The boxes of two neighbours are at most 2 by 2 cells apart.
    close = np.ptp(step, axis=1) <= math.ceil(math.hypot(2, 2) * _GLOW_STEPS / radius)
    return Colouring(
        arrangement,
        partial(_glow, arrangement.focus, radius, classes, count),
        hues,
        sampling="gradient",
        legend=((0, 1, near), (hues - 1 - (_GLOW_STEPS - 1 - last) * count, 1, far)),
        repeats=False,
        meetings=pairs[occur & close],
        formula=Formula(partial(_lead, classes, count), "round", count, last, radius / _GLOW_STEPS),
    )


def supertile(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives each large L or letter a hue, and shades of it to the tiles that make it up."""
    count = min(settings.available, 4)
    if (letters := patterns.number_letters(arrangement)) is not None:
        hue: Rule = Table(arrangement, letters % count)
    else:
        zones = patterns.find_zones(arrangement, settings.seen, settings.seed)
        classes = np.array(colour_sparingly(graph_of(zones.pairs(), zones.count)), int) % 4
        # With under four hues two Ls of one may meet. The shades still keep their tiles apart.
        hues = share_by_area(4, settings.seed, zones, classes) % count
        hue = colour_by_zone(arrangement, zones, hues)
    return colour_in_shades(arrangement, hue, count, None, "first")


def size(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives each size of tile a hue. If all are of one size, it goes by their supertiles."""
    seen, seed = settings.seen, settings.seed
    zones = arrangement if arrangement.mixed else patterns.find_zones(arrangement, seen, seed)
    bounds = np.unique(zones.all().scales)[-_MOST_SIZES:][1:]
    hues = bounds.searchsorted(zones.all().scales, side="right")
    hue = Table(zones, hues) if arrangement.mixed else colour_by_zone(arrangement, zones, hues)
    return colour_in_shades(arrangement, hue, len(bounds) + 1, ("Smallest", "Largest"))


def accent(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives most tiles shades of the first colour, and the rest the others as they are."""
    hues, (_, shades) = settings.available, classes_of(arrangement)
    rule = tabulate(arrangement, partial(patterns.place_accents, hues, shades, settings.seed))
    legend = tuple((hue * shades, notch, name) for hue, notch, name in number_colours(hues))
    used = np.concatenate([np.arange(shades), shades * np.arange(1, hues)])
    meetings = used[every_pair(len(used))]
    return Colouring(arrangement, rule, hues, shades, legend=legend, meetings=meetings)


BUILT_IN = (
    Scheme("minimal", minimal),
    Scheme("spread", spread_evenly),
    Scheme("level", level, needs_recursion=True),
    Scheme("orientation", orientation),
    Scheme("shell", shell),
    Scheme("glow", glow),
    Scheme("supertile", supertile),
    Scheme("size", size),
    Scheme("accent", accent),
)


def colour_in_shades(
    arrangement: Arrangement,
    hue: Rule,
    hues: int,
    ends: tuple[str, str] | None,
    sampling: Sampling = "gradient",
) -> Colouring:
    """A shade for each class. The legend shows the `ends` of the hues, or else all of them."""
    shade, shades = classes_of(arrangement)
    legend = ((0, 1, ends[0]), (hues - 1, 1, ends[1]))[-hues:] if ends else number_colours(hues)
    pairs = every_pair(hues * shades)
    return Colouring(
        arrangement,
        partial(_index_of_shade, hue, shade, shades),
        hues,
        shades,
        sampling=sampling,
        legend=tuple((number * shades, notch, name) for number, notch, name in legend),
        meetings=pairs[np.not_equal(*(pairs % shades).T)] if arrangement.recursion else None,
    )


def _index_of_shade(hue: Rule, shade: Rule, shades: int, tiles: Tiles) -> Array:
    return np.asarray(hue(tiles) * shades + shade(tiles))


def _level(classes: Rule, count: int, tiles: Tiles) -> Array:
    return np.where(tiles.level == 1, classes(tiles), np.minimum(tiles.level, count - 1))


def _shell(focus: Cell, powers: Array, nested: bool, tiles: Tiles) -> Array:
    rows, cols = tiles.square(ELBOW)
    if nested:  # The highest bit that differs names the smallest block that holds both.
        distance = (rows ^ focus[0]) | (cols ^ focus[1])
    else:
        distance = np.maximum(abs(rows - focus[0]), abs(cols - focus[1]))
    return powers.searchsorted(distance, side="right")


def _glow(focus: Cell, radius: float, classes: Rule, count: int, tiles: Tiles) -> Array:
    distance = np.hypot((tiles.row - focus[0]) + 0.5, (tiles.col - focus[1]) + 0.5)
    step = np.minimum(distance * (_GLOW_STEPS / radius), _GLOW_STEPS - 1).astype(np.int16)
    return np.asarray(step * count + _lead(classes, count, tiles))


def _lead(classes: Rule, count: int, tiles: Tiles) -> Array:
    lead = (classes(tiles).astype(np.int16) + 1) % count
    # Neighbours differ in their lead, and so modulo `count`.
    return lead * _GLOW_LEAD * count + lead


def _from_focal_point(arrangement: Arrangement, tiles: Tiles) -> Array:
    # The farthest tiles are the largest, so their centres stop short of the far end.
    share = arrangement.focal_point.share_of(arrangement.whole, tiles) / 0.9
    return np.minimum(share * _MIXED_GLOW_STEPS, _MIXED_GLOW_STEPS - 1).astype(np.int16)


def _near_and_far(arrangement: Arrangement) -> tuple[str, str]:
    return f"Near the {'hole' if arrangement.holes else 'centre'}", "Far from it"


def _farthest(arrangement: Arrangement) -> Cell:
    (row, col), whole = arrangement.focus, arrangement.whole
    return max(row, whole.rows - 1 - row), max(col, whole.cols - 1 - col)


def _level_names(count: int, open_ended: bool = True) -> list[str]:
    names = ["Level 1, even", "Level 1, odd", *(f"Level {k}" for k in range(2, count))]
    if open_ended and count > 2:
        names[-1] += " and up"
    return names


def number_colours(count: int) -> Legend:
    return _legend([f"Colour {number + 1}" for number in range(min(count, 12))])


def _legend(names: list[str]) -> Legend:
    return tuple((index, 1, name) for index, name in enumerate(names))
