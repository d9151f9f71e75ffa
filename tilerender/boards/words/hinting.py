"""Moves the edges of letters onto the lines of the grid, as a font's hints do for pixels.

Each axis is treated alike. An *edge* is where the outline runs straight across the axis, and a
*stem* is the ink between two edges. Stems of about one width get the same number of cells. Tops
and bottoms at about one height get the same line. All else is stretched to suit.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ...model.contour import Area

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
        shapely.transform(shape, _stretch(xs, ys))
        for shape, xs, ys in zip(shapes, across, down, strict=True)
    ]


def _stretch(*anchors: dict[float, float]) -> Callable[[np.ndarray], np.ndarray]:
    def move(spots: np.ndarray) -> np.ndarray:
        tables = (np.transpose(sorted(each.items())) for each in anchors)
        return np.column_stack(
            [
                np.interp(values, before, np.maximum.accumulate(after))
                for values, (before, after) in zip(spots.T, tables, strict=True)
            ]
        )

    return move


def _fit_axis(shapes: Sequence[Area], axis: int, em: float) -> list[dict[float, float]]:
    """Returns for each shape where some of its coordinates are to go."""
    edges = [list(_find_edges(shape, axis)) for shape in shapes]
    stems = [_pair_edges(each) for each in edges]
    widths = _share_values([b.at - a.at for each in stems for a, b in each], _SAME_WIDTH)
    ends = [shape.bounds[axis::2] for shape in shapes]
    heights = _share_values([end for pair in ends for end in pair], _SAME_HEIGHT)
    results = []
    for own_edges, own_stems, own_ends in zip(edges, stems, ends, strict=True):
        lines = {end: round(em * (_level(heights[end]) if axis else end)) for end in own_ends}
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


def _level(height: float) -> float:
    return 0 if abs(height) < _SAME_HEIGHT else height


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

    stems = []
    for first in (edge for edge in edges if edge.opens):
        facing = [
            second
            for second in edges
            if not second.opens
            and 0 < second.at - first.at < _WIDEST_STEM
            and measure_overlap((first, second)) > 0
        ]
        if facing:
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
