"""The coverage of many small pictures at once, as runs of equal pixels.

The pictures' rows lie end to end. Each edge adds the area to its right, or takes it away, so only
the pixels that an edge passes cost anything. That is far quicker than `coverage`, but where a path
lies twice on part of a pixel, that part counts twice.
"""

import math
from typing import NamedTuple

import numpy as np

from ...model.ragged import count_from
from ...model.tiles import Array
from ...scene.outlines import Layer
from ...scene.paths import Path, contours, join_paths
from .coverage import FULL
from .edges import Edges

# Heights and areas are whole numbers of these parts of a pixel. So sums are exact, and no picture
# depends on which others are drawn with it.
_PARTS = 4096


class Runs(NamedTuple):
    pictures: Array
    lengths: Array
    covers: Array  # By layer and run, from 0 to FULL.


def uncross(layer: Layer) -> list[Layer]:
    """Gives each direction of a mesh a layer, or fine lines would be bold where they cross."""
    if not layer.stroke:
        return [layer]
    groups: dict[bool, list[Path]] = {}
    for line in contours(layer.path):
        groups.setdefault(_is_steep(line), []).append(line)
    return [layer._replace(path=join_paths(lines)) for lines in groups.values()]


def measure_runs(edges: Edges, layers: Array, heights: Array, widths: Array) -> Runs:
    """Each edge has a picture as its owner, and a layer. Whatever is outside is clipped."""
    ends = (heights * widths).cumsum()
    starts, width = ends - heights * widths, widths[edges.owners]
    edge, row, left, right, rise = _cut_into_rows(edges, heights[edges.owners])
    width = width[edge]
    piece, column, rise, beyond = _cut_into_pixels(left, right, rise, width)
    # What lies past the end of a row falls on the start of the next, where it undoes that row.
    spot = (starts[edges.owners][edge] + row * width)[piece] + column
    is_first = np.zeros(ends[-1] + 2, bool)
    is_first[starts] = is_first[ends] = is_first[spot] = is_first[1:][spot] = True
    firsts = np.flatnonzero(is_first)
    numbers = np.empty(len(is_first), np.int32)
    numbers[firsts] = np.arange(len(firsts))
    slot = layers[edge][piece] * len(firsts) + numbers[spot]
    steps = np.zeros((layers.max(initial=0) + 1) * len(firsts), np.int32)
    np.add.at(steps, slot, (rise - beyond).astype(np.int32))
    np.add.at(steps[1:], slot, beyond.astype(np.int32))
    count = numbers[ends[-1]]
    areas = abs(steps.cumsum(out=steps).reshape(-1, len(firsts))[:, :count])
    covers = np.minimum((areas + _PARTS // FULL // 2) // (_PARTS // FULL), FULL).astype(np.uint8)
    pictures = np.arange(len(ends)).repeat(numbers[ends] - numbers[starts])
    return Runs(pictures, np.diff(firsts[: count + 1]), covers)


def _cut_into_rows(edges: Edges, heights: Array) -> tuple[Array, ...]:
    """Returns each piece's edge and row, its least and greatest x, and its signed height."""
    x0, y0, x1, y1 = edges.tails.real, edges.tails.imag, edges.heads.real, edges.heads.imag
    y0, y1 = np.rint(y0 * _PARTS), np.rint(y1 * _PARTS)
    top = np.maximum(np.minimum(y0, y1), 0)
    bottom = np.minimum(np.maximum(y0, y1), heights * _PARTS)
    first = (top / _PARTS).astype(np.intp)
    counts = (np.ceil(bottom / _PARTS).astype(np.intp) - first) * (top < bottom)
    edge, row = count_from(first, counts)
    level = row * float(_PARTS)
    top, bottom = np.maximum(top[edge], level), np.minimum(bottom[edge], level + _PARTS)
    x0, y0, run, fall = x0[edge], y0[edge], (x1 - x0)[edge], (y1 - y0)[edge]
    upper, lower = x0 + (top - y0) / fall * run, x0 + (bottom - y0) / fall * run
    rise = np.copysign(bottom - top, fall)
    return edge, row, np.minimum(upper, lower), np.maximum(upper, lower), rise


def _cut_into_pixels(left: Array, right: Array, rise: Array, widths: Array) -> tuple[Array, ...]:
    """Returns each part's piece and column, its signed height, and how much of that height is
    left for the next pixel. All that is to one side of the picture is a single part."""
    right = right + 1e-9  # An upright piece too needs a width to be shared out.
    first, last = (np.floor(x).clip(-1, widths).astype(np.intp) for x in (left, right))
    piece, column = count_from(first, last + 1 - first)
    is_outside = (column < 0) | (column == widths[piece])
    density, left, right = (
        (rise / np.maximum(right - left, 1e-12))[piece],
        left[piece],
        right[piece],
    )
    start = np.where(column == first[piece], left, column)
    end = np.where(column == last[piece], right, column + 1)
    rise = np.rint((end - left) * density) - np.rint((start - left) * density)
    beyond = np.where(is_outside, 0, np.rint(rise * ((start + end) / 2 - column)))
    return piece, np.maximum(column, 0), rise, beyond


def _is_steep(line: Path) -> bool:
    """Of two straight lines at right angles, just one is. Any other line is not."""
    if len(line) != 2 or line[1][0] != "L":
        return False
    (_, x0, y0), (_, x1, y1) = line
    return math.sin(2 * math.atan2(y1 - y0, x1 - x0) + 0.5) < 0  # No usual angle is borderline.
