"""The ways in which schemes share hues out: by area, as accents, by supertile and in waves."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate

import numpy as np

from ..tiling.arrangement import Arrangement, FocalPoint, Listed, Repeat
from ..tiling.pieces import PieceBoard, number_parts
from ..tiling.splitting import nest_round, split_by_urgency
from ..tiling.tiles import ELBOW, Array, Tiles, distinct_pairs, scramble, uniform
from ..tiling.window import Window
from .graph import graph_of, recolour, swap_along_chain, take_lowest
from .paint import Rule, Table, classes_of, golomb_classes

_STEERED = 200  # The largest tiles, for which a whole chain of others may change colour.
_MOST_SWAPS = 2000
_REACH, _PULL = 4.0, 8  # How many scales away a tile counts as near, and how many times more.
_MOST_TRIES, _TILES_TRIED = 12, 3000  # With few tiles, the order among equals matters.

_SHARE = 0.3  # Of the area, for all the accents together.
_SMALLEST_SHARE = 0.8  # Among mixed sizes it rises to this, so that the small tiles sparkle.

_PERIOD = 64  # Colours on Golomb's tiling repeat after this many cells, as vector files need.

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


@dataclass(frozen=True, eq=False, repr=False)
class Period(Listed):
    """The tiles that stand for all of a tiling whose colours repeat, and which of them touch."""

    touching: Array = field(kw_only=True)

    def pairs(self) -> Array:
        return self.touching


def tabulate(arrangement: Arrangement, choose: Callable[[Arrangement, Array], Array]) -> Rule:
    """`choose` takes a list of tiles with their classes, and returns their indices. Of a large
    board of Golomb's it gets one period, which holds for any hole."""
    if isinstance(board := arrangement, PieceBoard):  # A small L stands for each piece.
        tiles = Tiles.of(*board.pieces.square(ELBOW), np.zeros(board.count, int))
        board = Period(board.whole, (), tiles, touching=board.pairs())
    if not board.recursion or board.whole.rows <= _PERIOD:
        return Table(arrangement, choose(board, classes_of(arrangement)[0](board.all())))
    # A tile's box is centred where the row and the column end in equally many binary zeros.
    lowest_bits = np.gcd(np.arange(1, _PERIOD + 1), _PERIOD)
    row, col = np.nonzero(lowest_bits[:, None] == lowest_bits)
    tiles = Tiles(row, col, np.zeros(len(row), np.uint8), 1 + row % 2)
    numbers = np.full((_PERIOD, _PERIOD), -1)
    numbers[row, col] = own = np.arange(len(row))
    near = (np.roll(numbers, step, (0, 1))[row, col] for step in ((0, 2), (2, 0), (1, 1), (1, -1)))
    pairs = np.vstack([np.column_stack([own, others])[others >= 0] for others in near])
    period = Period(Window(0, 0, _PERIOD, _PERIOD), (), tiles, touching=distinct_pairs(pairs))
    return partial(_look_up_period, choose(period, golomb_classes(tiles))[numbers])


def _look_up_period(indices: Array, tiles: Tiles) -> Array:
    return np.asarray(indices[tiles.row & _PERIOD - 1, tiles.col & _PERIOD - 1])


def share_by_area(count: int, seed: int, board: Arrangement, classes: Array) -> Array:
    """Turns proper `classes` into a proper colouring in which `count` colours cover alike.

    In a repeat each is also spread about, since a patch would recur in every copy.
    """
    tiles = board.all()
    graph, areas = graph_of(board.pairs(), len(tiles)), tiles.scales.astype(float) ** 2

    def colour_in_turn(start: Array, attempt: int) -> Array:
        """Each tile takes the least used colour that it can. For the first few of a repeat, a
        tile that is near counts for more."""
        order = np.lexsort((uniform(tiles, seed * _MOST_TRIES + attempt), -tiles.scales))
        nearness = _measure_nearness(tiles[order[: _STEERED * board.repeats]], board.whole)
        colours, covered = start.tolist(), [0.0] * count
        ranking = np.argsort(scramble(np.arange(count) + seed % 2**32)).tolist()
        settled: set[int] = set()
        nearby = np.zeros((count, len(nearness)))
        for turn, tile in enumerate(order.tolist()):
            taken = {colours[other] for other in graph[tile]}
            is_weighed = turn < len(nearness)
            used = (nearby[:, turn] + covered).tolist() if is_weighed else covered
            for colour in sorted(ranking, key=used.__getitem__) if is_weighed else ranking:
                if colour not in taken:
                    colours[tile] = colour
                    break
                if turn < _STEERED:
                    changes = swap_along_chain(graph, colours, tile, colour, settled, _MOST_SWAPS)
                    if changes:
                        recolour(colours, changes)
                        break
            settled.add(tile)
            covered[colours[tile]] += float(areas[tile])
            ranking.remove(colours[tile])
            insort(ranking, colours[tile], key=covered.__getitem__)
            if is_weighed:
                nearby[colours[tile]] += nearness[turn]
        return np.array(colours, np.int16)

    # Each try goes on from the last, which wears away the pattern of the classes.
    tries = range(min(_MOST_TRIES, 1 + _TILES_TRIED // max(1, len(tiles))))
    _, *found = accumulate(tries, colour_in_turn, initial=classes)
    return min(found[::-1], key=lambda colours: np.ptp(np.bincount(colours, areas, count)))


def _measure_nearness(tiles: Tiles, unit: Window) -> Array:
    """Returns how much each of these tiles weighs on the choice of each other's colour."""
    squared = np.zeros((len(tiles), len(tiles)))
    for start, side in ((tiles.row, unit.rows), (tiles.col, unit.cols)):
        apart = abs((start + tiles.scales)[:, None] - (start + tiles.scales)) % side
        squared += np.minimum(apart, side - apart) ** 2.0
    # It uses only operations that every processor rounds alike.
    fading = 1 + squared / (_REACH * tiles.scales[:, None]) ** 2
    return np.asarray(_PULL * tiles.scales[:, None] ** 2.0 / (fading * fading))


def place_accents(hues: int, shades: int, seed: int, board: Arrangement, classes: Array) -> Array:
    """Goes from the largest tile down, since those make the picture."""
    tiles = board.all()
    neighbours, areas = graph_of(board.pairs(), len(tiles)), (tiles.scales**2.0).tolist()
    order = np.lexsort((uniform(tiles, seed), -tiles.scales)).tolist()
    scales, rank = np.unique(-tiles.scales, return_inverse=True)
    shares = np.linspace(_SHARE, _SMALLEST_SHARE, len(scales))[rank].tolist()
    indices, uses, due = classes.tolist(), [0] * hues, 0.0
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
    plain = [tile for tile in order if indices[tile] < shades]
    return np.array(take_lowest(neighbours, indices, plain))  # Shade 0 is nearest to the colour.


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
    row, col = board.whole.wrap(*tiles.square(ELBOW))
    if zoned != board.whole:
        row, col = row * zoned.rows // board.whole.rows, col * zoned.cols // board.whole.cols
    return np.asarray(grid[rows.searchsorted(row, "right"), cols.searchsorted(col, "right")])


def number_letters(arrangement: Arrangement) -> Array | None:
    """Returns each tile's letter, from 0 in reading order, or None unless there are several.

    Any separate part of a region is a letter, but a dot or an accent goes with the nearest.
    """
    if not (region := arrangement.region):
        return None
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
    import shapely

    # All of a dot looks from its middle, and prefers what is above or below it in its own line.
    spots = np.array([3.0 * col, row + line * len(ink)])
    middles = np.array([np.bincount(part, each)[part] for each in spots]) / np.bincount(part)[part]
    some, strays = np.s_[:: 1 + len(letter) // _MOST], np.delete(np.arange(len(row)), on_letter)
    tree, letters = shapely.STRtree(shapely.points(*spots[:, on_letter[some]])), np.zeros_like(part)
    nearest = tree.nearest(shapely.points(*np.where(part > 0, middles, spots)[:, strays]))
    letters[on_letter], letters[strays] = letter, letter[some][nearest]
    return rank[letters]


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
