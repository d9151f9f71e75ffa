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
from ..tiling.adjacency import neighbour_table
from ..tiling.arrangement import Arrangement, Listed
from ..tiling.tiles import ELBOW, Array, Tiles, uniform
from ..tiling.window import Cell, Window
from . import graph, patterns
from .graph import graph_of
from .indices import (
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
    require_colours,
)
from .patterns import (
    colour_as_zones,
    colour_by_zone,
    colour_in_waves,
    lay_zones,
    share_by_area,
    supertiles_of,
)

_GLOW_STEPS = 36
_GLOW_LEAD = 8  # In steps.
_GLOW_MIN_RADIUS = 30  # In cells. A steeper gradient would cancel the lead between neighbours.
_MIXED_GLOW_STEPS = 20
_BALANCED_TILES = 1500
_MOST_SIZES = 7  # Still smaller tiles are specks, and share the first hue.

_SHARE = 0.3  # Of the area, for all the accents together.
_SMALLEST_SHARE = 0.8  # Among mixed sizes it rises to this, so that the small tiles sparkle.
_MOST_COMPOSED = 400  # Golomb's tiling with more tiles than this gets its accents by formula.
_PERIOD = 32  # The formula repeats after this many cells, so vector files can reuse their blocks.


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
    fewest_colours: int = 1
    exact: bool = False  # It makes no shades, so it needs as many colours as the tiling does.
    needs_recursion: bool = False

    def require_colours(self, available: int, depth: int | None = None) -> None:
        """Given the `depth` of Golomb's tiling, it also checks what that tiling needs."""
        require_colours(self.fewest_colours, available, f"the colouring '{self.name}'")
        if self.exact and (depth or 0) > 1:
            require_colours(3, available, "this tiling")


def minimal(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Uses as few colours as it can: three on Golomb's tiling, and at most four on any."""
    rule, count = classes_of(arrangement, settings.available)
    if arrangement.mixed or arrangement.repeats:
        rule = _by_area(arrangement, rule, count, settings.seed)
    deep = arrangement.recursion and arrangement.recursion.depth
    legend = _legend(_level_names(3)[:count]) if deep else number_colours(count)
    return Colouring(arrangement, rule, count, legend=legend, formula=Formula(rule))


def level(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives level 1 two colours, and each higher level one. The last serves all that remain."""
    if not (recursion := arrangement.recursion):
        mend = "choose another, such as 'spread'"
        raise ConflictError(needs_recursion("the colouring 'level'", mend))
    classes, needed = classes_of(arrangement, settings.available)
    count = min(settings.available, recursion.depth + 1) if recursion.depth > 1 else needed
    names = _level_names(count, open_ended=count <= recursion.depth)[:count]
    rule = partial(_level, classes, count)
    return Colouring(arrangement, rule, count, legend=_legend(names), formula=Formula(rule))


def spread_evenly(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Uses all of the palette, evenly and at random."""
    classes, _ = classes_of(arrangement, settings.available)
    coloured = partial(
        Colouring, arrangement, hues=settings.available, legend=number_colours(settings.available)
    )
    if arrangement.mixed or arrangement.repeats:
        return coloured(_by_area(arrangement, classes, settings.available, settings.seed))
    deep = arrangement.recursion and arrangement.recursion.depth
    roomy = settings.available > (4 if deep else 7)  # The most neighbours drawn before a tile.
    rule = partial(
        patterns.draw_colours,
        classes=classes,
        count=settings.available,
        seed=settings.seed,
        roomy=roomy,
    )
    if arrangement.count > _BALANCED_TILES:
        return coloured(rule, margin=patterns.reach(roomy), repeats=False)
    tiles = arrangement.all()
    colours = patterns.balance(tiles, rule(tiles), neighbour_table(tiles), settings.available)
    return coloured(Table(arrangement, colours))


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
        waves = colour_in_waves(arrangement, bands, settings.seed)
        return _colour_in_shades(arrangement, waves, bands, None, "last")
    whole, recursion = arrangement.whole, arrangement.recursion
    count = max(1, recursion.depth if recursion else max(_farthest(arrangement)).bit_length())
    powers = 1 << np.arange(1, count, dtype=np.int64)
    nested = recursion is not None
    if arrangement.mixed:
        powers = powers[-_MOST_SIZES:]
        nested = whole.rows == whole.cols and whole.rows.bit_count() == 1
        powers = powers[powers < whole.rows] if nested else powers
    hue = partial(_shell, arrangement.focus, powers, nested)
    shaded = _colour_in_shades(
        arrangement, hue, len(powers) + 1, _near_and_far(arrangement), "last"
    )
    return replace(shaded, formula=Formula(golomb_classes, "nested", shaded.shades, len(powers)))


def glow(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Runs a gradient out from the hole, with each class of tiles some steps ahead of the last.

    Among mixed sizes it runs from where the tiles are smallest, in shades. On a repeat it runs
    to and fro, in waves.
    """
    if arrangement.repeats:
        waves = colour_in_waves(arrangement, _MIXED_GLOW_STEPS, settings.seed)
        return _colour_in_shades(arrangement, waves, _MIXED_GLOW_STEPS, ("Troughs", "Crests"))
    if arrangement.mixed:
        ends = "At the start", "At the far end"
        return _colour_in_shades(
            arrangement, partial(_from_focal_point, arrangement), _MIXED_GLOW_STEPS, ends
        )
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
    """Gives each large L a hue, and shades of it to the tiles that make it up."""
    zones, count = _find_zones(arrangement, settings), min(settings.available, 4)
    groups, pairs = zones.all(), zones.pairs()
    classes = np.array(graph.colour_sparingly(graph.graph_of(pairs, len(groups))), int) % 4
    # With fewer than four hues two Ls of one may meet. The shades still keep their tiles apart.
    hues = share_by_area(groups, pairs, classes, 4, settings.seed) % count
    return _colour_in_shades(arrangement, _follow(arrangement, zones, hues), count, None, "first")


def size(arrangement: Arrangement, settings: ColouringSettings) -> Colouring:
    """Gives each size of tile a hue. If all are of one size, it goes by their supertiles."""
    zones = arrangement if arrangement.mixed else _find_zones(arrangement, settings)
    bounds = np.unique(zones.all().scales)[-_MOST_SIZES:][1:]
    hue: Rule = partial(_size, bounds)
    hue = hue if arrangement.mixed else _follow(arrangement, zones, hue(zones.all()))
    return _colour_in_shades(arrangement, hue, len(bounds) + 1, ("Smallest", "Largest"))


BUILT_IN_SCHEMES = (
    Scheme("minimal", minimal, exact=True),
    Scheme("spread", spread_evenly, exact=True),
    Scheme("level", level, exact=True, needs_recursion=True),
    Scheme("orientation", orientation, fewest_colours=4),
    Scheme("shell", shell),
    Scheme("glow", glow, fewest_colours=2),
    Scheme("supertile", supertile),
    Scheme("size", size),
)


def _colour_in_shades(
    arrangement: Arrangement,
    hue: Rule,
    hues: int,
    ends: tuple[str, str] | None,
    sampling: Sampling = "gradient",
) -> Colouring:
    """A shade for each class. The legend shows the `ends` of the hues, or else all of them."""
    shade, shades = classes_of(arrangement)
    names = dict(zip((0, hues - 1), ends, strict=True)) if ends else {}
    names = names or {number: f"Colour {number + 1}" for number in range(hues)}
    pairs = every_pair(hues * shades)
    return Colouring(
        arrangement,
        partial(_index_of_shade, hue, shade, shades),
        hues,
        shades,
        sampling=sampling,
        legend=tuple((number * shades, 1, name) for number, name in names.items()),
        meetings=pairs[np.not_equal(*(pairs % shades).T)] if arrangement.recursion else None,
    )


def _find_zones(arrangement: Arrangement, settings: ColouringSettings) -> Arrangement:
    if arrangement.repeats:
        return lay_zones(arrangement, settings.seed)
    return Listed(arrangement.whole, (), supertiles_of(arrangement, settings.seen))


def _follow(arrangement: Arrangement, zones: Arrangement, values: Array) -> Rule:
    """Returns the rule that gives each tile the value of its zone."""
    if arrangement.repeats:
        return colour_as_zones(arrangement, zones, values)
    return colour_by_zone(zones.all(), values)


def _by_area(arrangement: Arrangement, classes: Rule, count: int, seed: int) -> Rule:
    tiles, unit = arrangement.all(), arrangement.whole if arrangement.repeats else None
    shared = share_by_area(tiles, arrangement.pairs(), classes(tiles), count, seed, unit)
    return Table(arrangement, shared)


def _index_of_shade(hue: Rule, shade: Rule, shades: int, tiles: Tiles) -> Array:
    indices: Array = hue(tiles) * shades + shade(tiles)
    return indices


def _level(classes: Rule, count: int, tiles: Tiles) -> Array:
    return np.where(tiles.level == 1, classes(tiles), np.minimum(tiles.level, count - 1))


def _size(bounds: Array, tiles: Tiles) -> Array:
    return bounds.searchsorted(tiles.scales, side="right")


def _shell(focus: Cell, powers: Array, nested: bool, tiles: Tiles) -> Array:
    rows, cols = tiles.square(ELBOW)
    distance: Array
    if nested:  # The highest bit that differs names the smallest block that holds both.
        distance = (rows ^ focus[0]) | (cols ^ focus[1])
    else:
        distance = np.maximum(abs(rows - focus[0]), abs(cols - focus[1]))
    return powers.searchsorted(distance, side="right")


def _glow(focus: Cell, radius: float, classes: Rule, count: int, tiles: Tiles) -> Array:
    distance = np.hypot((tiles.row - focus[0]) + 0.5, (tiles.col - focus[1]) + 0.5)
    step = np.minimum(distance * (_GLOW_STEPS / radius), _GLOW_STEPS - 1).astype(np.int16)
    indices: Array = step * count + _lead(classes, count, tiles)
    return indices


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
