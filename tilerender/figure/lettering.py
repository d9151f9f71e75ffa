"""Moves a letter's edges onto the grid, and chooses cells that Ls cover exactly.

Each axis is treated alike. An *edge* is where the outline runs straight across the axis, and a
*stem* is the ink between two edges. Stems of about one width get the same number of cells. Tops
and bottoms at about one height get the same line. All else is stretched to suit.

Were the solver left to trim the letters, it would bite each in another place.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from ..renderers.raster.coverage import FULL, coverage
from ..solving.regions.packing import parts_of
from ..solving.regions.solver import tile_most
from ..tiling.region import Area
from ..tiling.tiles import Array
from ..tiling.window import Window

ACROSS, DOWN = 0, 1
THINNEST = 2  # In cells. An L fits in nothing thinner.

# In ems.
_STEEPEST = 0.16  # As a slope: an outline that leans more is no edge.
_SAME_EDGE = 0.012
_SHORTEST_EDGE = 0.03
_THICKEST_EDGE = 0.03  # A longer lean is left as it is.
_WIDEST_STEM = 0.26
_SAME_WIDTH = 0.028
_SAME_HEIGHT = 0.032  # Round letters overshoot flat ones by less than this.

_ROOM = 3  # The cells round a letter, in which the surround's tiles are tried.
_MOST_DOUBT = 0.42  # A cell may go either way if its share of ink is this near a half.
_MOST_TRIALS = 6


class _Edge(NamedTuple):
    low: float  # On the axis. The two differ if the edge is curved, or leans.
    high: float
    opens: bool  # The ink lies beyond it.
    start: float  # On the other axis.
    end: float

    @property
    def at(self) -> float:
        return self.low if self.opens else self.high


_Stem = tuple[_Edge, _Edge]


def hint_letters(shapes: Sequence[Area], em: float) -> list[Area]:
    """Takes shapes in ems, and returns them in cells."""
    across, down = (_fit_axis(shapes, axis, em) for axis in (ACROSS, DOWN))
    return [
        shapely.transform(shape, partial(_stretch, (xs, ys)))
        for shape, xs, ys in zip(shapes, across, down, strict=True)
    ]


def _stretch(anchors: Sequence[dict[float, float]], spots: Array) -> Array:
    tables = (np.transpose(sorted(each.items())) for each in anchors)
    moved = (
        np.interp(values, before, np.maximum.accumulate(after))
        for values, (before, after) in zip(spots.T, tables, strict=True)
    )
    return np.column_stack([*moved])


def _fit_axis(shapes: Sequence[Area], axis: int, em: float) -> list[dict[float, float]]:
    """Returns for each shape where some of its coordinates are to go."""
    edges = [list(_find_edges(shape, axis)) for shape in shapes]
    stems = [_pair_edges(each) for each in edges]
    widths = _share_values([b.at - a.at for each in stems for a, b in each], _SAME_WIDTH)
    ends = [shape.bounds[axis::2] for shape in shapes]
    heights = _share_values([end for pair in ends for end in pair], _SAME_HEIGHT)
    levels = {end: 0 if abs(height) < _SAME_HEIGHT else height for end, height in heights.items()}
    results = []
    for own_edges, own_stems, own_ends in zip(edges, stems, ends, strict=True):
        lines = {end: round(em * (levels[end] if axis else end)) for end in own_ends}
        # Down the letter its top and bottom are settled first. Across it, only the left is.
        settled = own_ends if axis == DOWN else own_ends[:1]
        fixed = {
            e: lines[end] for e in own_edges for end in settled if abs(e.at - end) < _SAME_EDGE
        }
        for first, second in own_stems:
            width = max(round(em * widths[second.at - first.at]), THINNEST)
            centred = round(em * (first.at + second.at) / 2 - width / 2)
            start = fixed.setdefault(first, fixed[second] - width if second in fixed else centred)
            fixed.setdefault(second, start + width)
        anchors: dict[float, float] = {}
        for edge in own_edges:
            anchors[edge.low] = anchors[edge.high] = fixed.get(edge, round(em * edge.at))
        results.append({**lines, **anchors})
    return results


def _find_edges(shape: Area, axis: int) -> Iterator[_Edge]:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    lines = [shapely.get_coordinates(ring)[:, [axis, 1 - axis]] for ring in rings]
    tails, heads = (np.vstack([line[part] for line in lines]) for part in np.s_[:-1, 1:])
    lean, length = (heads - tails).T
    is_straight = (abs(lean) <= _STEEPEST * abs(length)) & (abs(lean) < _THICKEST_EDGE)
    opens = (length < 0) == (axis == ACROSS)  # The ink is always on the same hand.
    for side in (True, False):
        segments = np.stack([tails, heads], axis=1)[is_straight & (opens == side)]
        segments = segments[segments[..., 0].mean(axis=1).argsort()]
        breaks = np.flatnonzero(np.diff(segments[..., 0].mean(axis=1)) > _SAME_EDGE) + 1
        for group in np.split(segments, breaks):
            if abs(np.diff(group[..., 1])).sum() >= _SHORTEST_EDGE:
                (low, start), (high, end) = group.min(axis=(0, 1)), group.max(axis=(0, 1))
                if high - low < _THICKEST_EDGE:
                    yield _Edge(low, high, side, start, end)


def _pair_edges(edges: list[_Edge]) -> list[_Stem]:
    """Returns the stems, the longest first. An edge may belong to several."""

    def measure_overlap(stem: _Stem) -> float:
        return min(edge.end for edge in stem) - max(edge.start for edge in stem)

    stems, closing = [], [edge for edge in edges if not edge.opens]
    for first in (edge for edge in edges if edge.opens):
        near = (second for second in closing if 0 < second.at - first.at < _WIDEST_STEM)
        if facing := [second for second in near if measure_overlap((first, second)) > 0]:
            stems.append((first, min(facing, key=lambda edge: edge.at)))
    return sorted(stems, key=measure_overlap, reverse=True)


def _share_values(values: list[float], reach: float) -> dict[float, float]:
    """Gives values that are within reach of each other their median. The commonest go first."""
    shared: dict[float, float] = {}
    left = np.sort(values)
    while len(left):
        counts = left.searchsorted(left + reach) - np.arange(len(left))
        start = int(counts.argmax())
        group = slice(start, start + counts[start])
        shared |= dict.fromkeys(left[group].tolist(), float(np.median(left[group])))
        left = np.delete(left, group)
    return shared


class LetterCells(NamedTuple):
    mask: Array
    top: int  # From the baseline.


def choose_cells(shape: Area, bordered: bool) -> LetterCells:
    """`shape` is in cells. If it is `bordered`, its counters too are to be tiled."""
    left, top, right, bottom = (round(edge) for edge in shape.bounds)
    moved = shapely.transform(shape, lambda xy: xy - (left - _ROOM, top - _ROOM))
    ink = measure_ink(moved, bottom - top + 2 * _ROOM, right - left + 2 * _ROOM)
    trials: dict[bytes, tuple[int, int, Array]] = {}
    for mask in islice(_list_variants(ink, bordered), _MOST_TRIALS):
        if mask.tobytes() in trials:  # Straight strokes are the same at every threshold.
            continue
        covered = _cover(mask)
        bare = mask.sum() - covered.sum()
        if bordered:  # The surround's tiles too may leave cells beside it bare.
            bare += (~covered & ~_cover(~covered))[1:-1, 1:-1].sum()
        trials[mask.tobytes()] = bare, len(trials), covered
        if not bare:
            break
    mask = min(trials.values())[2][_ROOM:-_ROOM]
    used = np.flatnonzero(mask.any(axis=0))
    return LetterCells(mask[:, used[0] : used[-1] + 1] if len(used) else mask, top)


def measure_ink(area: Area, rows: int, cols: int) -> Array:
    """Returns the share of each cell that the area covers."""
    lines = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(area)))
    return coverage(np.vstack([np.hstack([xy[:-1], xy[1:]]) for xy in lines]), rows, cols) / FULL


def _list_variants(ink: Array, bordered: bool) -> Iterator[Array]:
    """Yields masks in which every part has a multiple of three cells, the truest first.

    A letter of straight lines has no doubtful cells, so it gets wider or narrower. The last
    resort is the plain mask, which will be trimmed.
    """
    for each in (ink, *_list_widths(ink)):
        for threshold in (0.5, 0.42, 0.58):
            if (mask := _mend_areas(each, threshold, bordered)) is not None:
                yield mask
    yield ink >= 0.5


def _list_widths(ink: Array) -> Iterator[Array]:
    """Yields the letter with a column more or less, where it crosses only level strokes."""
    depths = ink.sum(axis=0)
    is_level = (abs(np.diff(ink, axis=1)).max(axis=0) < 0.2) & (depths[1:] > 0)
    strokes = abs(np.diff(ink, axis=0)).sum(axis=0) / 2
    is_thin = (depths < 0.35 * strokes * (len(ink) - 2 * _ROOM))[1:]
    columns = np.flatnonzero(is_level & is_thin)
    for column in columns[np.unique(depths[columns].round(), return_index=True)[1]]:
        yield np.insert(ink, column, ink[:, column], axis=1)
        yield np.delete(ink, column, axis=1)


def _mend_areas(ink: Array, threshold: float, bordered: bool) -> Array | None:
    """Turns over the most doubtful cells. Returns None if there are too few."""
    mask = _smooth(ink >= threshold, bordered)
    doubt = np.where(mask, ink - threshold, threshold - ink)
    is_free = abs(ink - 0.5) <= _MOST_DOUBT
    # Counters come first. Their edges are then left alone, while the letter's parts are mended.
    gaps = parts_of(~mask)
    counters = [gaps == n for n in range(1, gaps.max() + 1) if n != gaps[0, 0]] if bordered else []
    for counter in counters:
        if not _mend_part(mask, counter, doubt, is_free, is_ink=False):
            return None
        is_free &= ~counter & (_count_neighbours(counter) == 0)
    parts = parts_of(mask)
    for number in range(1, parts.max() + 1):
        if not _mend_part(mask, parts == number, doubt, is_free, is_ink=True):
            return None
    return mask


def _mend_part(mask: Array, part: Array, doubt: Array, is_free: Array, is_ink: bool) -> bool:
    """Adds cells to the part or takes some away, whichever is truer. It makes no wart or dent."""
    if not (excess := int(part.sum()) % 3):
        return True
    inside = _count_neighbours(part)
    choices = []
    for count, can_turn in ((excess, part & (inside <= 2)), (3 - excess, ~part & (inside >= 2))):
        cells = np.flatnonzero(can_turn & is_free)
        cells = cells[doubt.flat[cells].argsort(kind="stable")[:count]]
        if len(cells) == count:
            choices.append((doubt.flat[cells].sum(), cells.tolist()))
    if choices:
        _, turned = min(choices)
        mask.flat[turned] = part.flat[turned] != is_ink
    return bool(choices)


def _smooth(mask: Array, bordered: bool) -> Array:
    """Takes off cells that stick out. In a surround it also fills slots too narrow for an L."""
    mask = mask & (_count_neighbours(mask) >= 2)
    while bordered and (slots := ~mask & (parts_of(~mask) == 0)).any():
        mask = mask | slots
    return mask


def _count_neighbours(mask: Array) -> Array:
    padded = np.pad(mask, 1).view(np.uint8)
    return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]


def _cover(mask: Array) -> Array:
    tiles, _ = tile_most(mask, 0, quickly=True)
    return tiles.on_grid(np.ones(len(tiles), bool), Window(0, 0, *mask.shape), False)
