"""The ways in which schemes share hues out: by area, evenly, by supertile and in waves."""

from functools import partial

import numpy as np

from ..tiling.adjacency import neighbour_table
from ..tiling.arrangement import Arrangement, Listed
from ..tiling.facts import FocalPoint
from ..tiling.pieces import number_parts
from ..tiling.repeat import Repeat
from ..tiling.splitting import nest_round, split_by_urgency
from ..tiling.tiles import ELBOW, Array, Tiles, by_place, scramble, uniform
from ..tiling.window import Window
from .graph import chain_from, graph_of, swap_colours
from .indices import Rule, Table

_STEERED = 200  # The largest tiles, for which a whole chain of others may change colour.
_LONGEST_CHAIN = 2000
_REACH, _PULL = 4.0, 8  # How many scales away a tile counts as near, and how many times more.
_MOST_TRIES, _TILES_TRIED = 12, 1500  # With few tiles, the order among equals matters.

_SWEEPS = 12

_SUPERTILE_REACH = 1.9  # A supertile splits if the hole is within this many times its scale.
_SMALLEST_SPLIT = 8  # Smaller supertiles would hold too few tiles to show as blocks.
_MOST = 2000
_DOT = 0.12  # A part that has less than this share of the largest one's area is no letter.
_LARGE, _LARGEST = 1 / 12, 1 / 5  # As scales, in the board's longer sides.

# The rows, columns and notches of a repeat of 6 x 6 that no joint runs through.
_ZONES = (
    (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5),
    (0, 3, 2, 4, 1, 5, 2, 4, 0, 3, 1, 5),
    (0, 2, 2, 0, 3, 0, 3, 1, 3, 1, 2, 1),
)
_ZONE_SIDE, _ZONE_SCALE, _ZONE_COUNT = 24, 4, 42


def share_by_area(board: Arrangement, tiles: Tiles, classes: Array, count: int, seed: int) -> Array:
    """Turns proper `classes` into a proper colouring in which `count` colours cover alike.

    In a repeat each is also spread about, since a patch would recur in every copy.
    """
    graph, areas = graph_of(board.pairs(), len(tiles)), tiles.scales.astype(float) ** 2

    def colour_in_turn(attempt: int) -> Array:
        """Each tile takes the least used colour that it can. For the first few of a repeat, a
        tile that is near counts for more."""
        order = np.lexsort((uniform(tiles, seed * _MOST_TRIES + attempt), -tiles.scales))
        nearness = _measure_nearness(tiles[order[: _STEERED * board.repeats]], board.whole)
        colours, covered = classes.tolist(), [0.0] * count
        settled: set[int] = set()
        nearby = np.zeros((count, len(nearness)))
        for turn, tile in enumerate(order.tolist()):
            taken = {colours[other] for other in graph[tile]}
            used = (nearby[:, turn] + covered).tolist() if turn < len(nearness) else covered
            for colour in sorted(range(count), key=used.__getitem__):
                if colour not in taken:
                    colours[tile] = colour
                    break
                if turn < _STEERED:
                    two = colours[tile], colour
                    if chain := chain_from(graph, colours, tile, two, settled, _LONGEST_CHAIN):
                        swap_colours(colours, chain, two)
                        break
            settled.add(tile)
            covered[colours[tile]] += float(areas[tile])
            if turn < len(nearness):
                nearby[colours[tile]] += nearness[turn]
        return np.array(colours, np.int16)

    found = map(colour_in_turn, range(min(_MOST_TRIES, 1 + _TILES_TRIED // max(1, len(tiles)))))
    return min(found, key=lambda colours: np.ptp(np.bincount(colours, areas, count)))


def _measure_nearness(tiles: Tiles, unit: Window) -> Array:
    """Returns how much each of these tiles weighs on the choice of each other's colour."""
    squared = np.zeros((len(tiles), len(tiles)))
    for start, side in ((tiles.row, unit.rows), (tiles.col, unit.cols)):
        apart = abs((start + tiles.scales)[:, None] - (start + tiles.scales)) % side
        squared += np.minimum(apart, side - apart) ** 2.0
    # It uses only operations that every processor rounds alike.
    fading = 1 + squared / (_REACH * tiles.scales[:, None]) ** 2
    return np.asarray(_PULL * tiles.scales[:, None] ** 2.0 / (fading * fading))


def reach(roomy: bool) -> int:
    """Returns how many cells away one tile can influence another: two for each class and sweep."""
    return 2 * 4 * (1 if roomy else _SWEEPS) + 2


def draw_colours(classes: Rule, count: int, seed: int, roomy: bool, tiles: Tiles) -> Array:
    """Draws each tile's colour among those that its neighbours leave free.

    Tiles of one class never touch, so a class is drawn at once. In a `roomy` palette a colour
    is always free, and one sweep over a blank board does it. Otherwise the sweeps start from
    the classes themselves, and it takes several to wear their pattern away.

    A draw depends only on the tile's place and the seed, so a window with a margin of
    `reach` agrees with the whole board.
    """
    neighbours, kinds, place = neighbour_table(tiles), classes(tiles), by_place(tiles, seed)
    colours = np.full(len(tiles) + 1, -1, np.int16)  # Index -1 is "no neighbour".
    if not roomy:
        colours[:-1] = kinds
    groups = [np.flatnonzero(kinds == number) for number in range(4)]
    tables = [np.ascontiguousarray(neighbours[group].T) for group in groups]
    for sweep in range(1 if roomy else _SWEEPS):
        for group, table in zip(groups, tables, strict=True):
            draw = (scramble(place[group] + np.uint64(sweep)) % np.uint64(count)).astype(np.int16)
            around = colours.take(table)
            for _ in range(8):  # A tile has at most seven neighbours.
                colours[group] = draw
                clash = np.flatnonzero((around == draw).any(axis=0))
                group, around, draw = group[clash], around[:, clash], (draw[clash] + 1) % count
    return colours[:-1]


def find_zones(arrangement: Arrangement, seen: Window | None, seed: int) -> Arrangement:
    """Returns the large Ls by which tiles are coloured. A repeat in one size has none, so some
    are stretched over it."""
    if not arrangement.repeats:
        return Listed(arrangement.whole, (), _find_supertiles(arrangement, seen))
    if arrangement.mixed:
        return Repeat(arrangement.whole, (), arrangement.coarsest())
    row, col, notch = np.array(_ZONES)
    coarse = Tiles.of(row * _ZONE_SCALE, col * _ZONE_SCALE, notch, _ZONE_SCALE)
    tiles = split_by_urgency(coarse, lambda some: uniform(some, seed), _ZONE_COUNT)
    unit = Window(0, 0, _ZONE_SIDE, _ZONE_SIDE)
    return Repeat(unit, (), tiles.wrapped(unit))


def _find_supertiles(arrangement: Arrangement, seen: Window | None) -> Tiles:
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


def colour_by_zone(arrangement: Arrangement, zones: Arrangement, values: Array) -> Rule:
    """Returns the rule that gives a tile the value of the zone at its elbow.

    The grid has lines only where a zone has an edge, so its size ignores the board's.
    """
    copies = zones.within(zones.whole)
    top, left, side = copies.squares()
    values = np.tile(values[zones.positions(copies)], 3)
    (rows, down), (cols, across) = (
        np.unique([start, start + side], return_inverse=True) for start in (top, left)
    )
    grid = np.zeros((len(rows) + 1, len(cols) + 1), np.uint8)
    spans = np.vstack([down.reshape(2, -1), across.reshape(2, -1)]).T + 1
    for (first, last, start, end), value in zip(spans, values, strict=True):
        grid[first:last, start:end] = value
    return partial(_look_up_zone, arrangement, zones.whole, rows, cols, grid)


def _look_up_zone(
    board: Arrangement, zoned: Window, rows: Array, cols: Array, grid: Array, tiles: Tiles
) -> Array:
    row, col = board.wrap(*tiles.square(ELBOW))
    if zoned != board.whole:
        row, col = row * zoned.rows // board.whole.rows, col * zoned.cols // board.whole.cols
    return grid[_band(rows, row), _band(cols, col)]


def _band(lines: Array, at: Array) -> Array:
    """How many lines lie at or before each place. For many places a table beats a search."""
    if not len(at) or (last := int(at.max())) - (first := int(at.min())) > len(at):
        return lines.searchsorted(at, side="right")
    return lines.searchsorted(np.arange(first, last + 1), side="right").take(at - first)


def number_letters(arrangement: Arrangement) -> Array | None:
    """Returns each tile's letter, from 0 in reading order, or None unless there are several.

    Any separate part of a region is a letter, but a dot or an accent goes with the nearest.
    """
    if not (region := arrangement.region):
        return None
    import shapely

    ink = region.mask if region.subject is None else region.subject
    ink = region.contour.shares > 0.5 if region.contour else ink
    parts = number_parts(ink, ink[:, :-1] & ink[:, 1:], ink[:-1] & ink[1:])
    row, col = arrangement.all().square(ELBOW)
    areas, part = np.bincount(parts[ink], minlength=1), parts[row, col]
    on_letter = np.flatnonzero(areas[part] > _DOT * areas.max())
    _, first, letter = np.unique(part[on_letter], return_index=True, return_inverse=True)
    if len(first) < 2:
        return None
    line = np.diff(ink.any(axis=1), prepend=False).cumsum()[row]
    rank = np.lexsort((col[on_letter[first]], line[on_letter[first]])).argsort()
    spots = shapely.points(col, row)
    return np.asarray(rank[letter[shapely.STRtree(spots[on_letter]).nearest(spots)]])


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
