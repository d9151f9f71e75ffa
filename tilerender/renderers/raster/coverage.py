"""How much of each pixel a path covers. Pillow's own shapes are not antialiased.

Points are complex numbers.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.paths import Path, flatten_all
from ...tiling.tiles import Array, count_from

_SPECK = 1e-6  # In pixels. A segment as short as this has no direction to speak of.

FULL = 16  # The coverage of a pixel that is wholly inside; also the scan lines to a pixel.

# Heights and areas are whole numbers of these parts of a pixel. So sums are exact, and no picture
# depends on which others are drawn with it.
_PARTS = 4096


class Edges(NamedTuple):
    """Parallel arrays: where each edge starts and ends, and the index of what it belongs to."""

    tails: Array
    heads: Array
    owners: Array

    def where(self, which: Array) -> "Edges":
        return Edges(*(column[which] for column in self))


def trace_edges(paths: Sequence[Path], strokes: Sequence[float], scales: Sequence[float]) -> Edges:
    """Returns the edges of all the paths in pixels, in the paths' order. A stroke of 0 fills."""
    spots, starts, owners = flatten_all(paths, scales)
    counts = np.diff(starts, append=len(spots))
    contours, lasts = np.arange(len(starts)).repeat(counts), starts + counts - 1
    following = np.arange(1, len(spots) + 1)
    following[lasts] = starts
    edges = Edges(spots, spots[following], contours)
    radii = (np.multiply(strokes, scales) / 2)[owners]
    if radii.any():
        is_stroked = radii[contours] > 0
        filled = edges.where(~is_stroked)
        is_stroked[lasts] = False  # Only a fill is closed without being asked.
        stroked = _surround_lines(edges.where(is_stroked), radii)
        edges = Edges(*map(np.concatenate, zip(filled, stroked, strict=True)))
        edges = edges.where(edges.owners.argsort(kind="stable"))
    is_sloping = edges.tails.imag != edges.heads.imag  # A level edge adds no area.
    return edges._replace(owners=owners[edges.owners]).where(is_sloping)


def _surround_lines(segments: Edges, radii: Array) -> Edges:
    """Walks beside each line, out along one side and back along the other, and swings round every
    bend. The walk seldom crosses itself, so few pixels are covered twice."""
    tails, heads, contours = segments = _drop_specks(segments)
    if not (count := len(tails)):
        return segments
    firsts = np.flatnonzero(np.diff(contours, prepend=-1))
    lasts, radius = np.append(firsts[1:], count) - 1, radii[contours]
    each = np.arange(count)
    before, after = each - 1, each + 1
    before[firsts], after[lasts] = lasts, firsts
    # A loop that fits under the pen counts as open, or its two sides would cancel in the middle.
    reach = np.maximum.reduceat(abs(heads - tails[firsts].repeat(lasts + 1 - firsts)), firsts)
    is_end = np.zeros(count, bool)
    is_end[lasts] = (abs(heads[lasts] - tails[firsts]) > _SPECK) | (reach <= 2 * radius[firsts])
    is_start = is_end[before]
    side = -1j * radius * np.exp(1j * np.angle(heads - tails))
    turn = np.angle(side[after] / side)

    # From here on each segment is there twice: outward, and then on the way back.
    tails, heads, side = np.append(tails, heads), np.append(heads, tails), np.append(side, -side)
    turn = np.where(np.append(is_end, is_start), math.pi, np.append(turn, -turn[before]))
    onward = np.where([is_end, is_start], [each + count, each], [after, before + count]).ravel()
    chords = 1 + (abs(turn) / math.pi * (4 + 3 * np.sqrt(abs(side)))).astype(np.intp)
    segment, chord = count_from(-1, chords + 1)
    spots = heads[segment] + side[segment] * np.exp(1j * (turn / chords)[segment] * chord)
    starts = np.flatnonzero(chord < 0)
    spots[starts] = tails + side
    following = np.arange(1, len(spots) + 1)
    following[starts + chords] = starts[onward]
    return Edges(spots, spots[following], contours[segment % count])


def _drop_specks(segments: Edges) -> Edges:
    """A line that has nothing else keeps one, which is drawn as a dot."""
    is_long = abs(segments.heads - segments.tails) > _SPECK
    is_dot = np.bincount(segments.owners, is_long)[segments.owners] == 0
    return segments.where(is_long | is_dot & (np.diff(segments.owners, prepend=-1) != 0))


def coverage(edges: Array, height: int, width: int) -> Array:
    """Returns 0 to FULL for each pixel, from rows of (x0, y0, x1, y1). It samples lines across.

    The cells of a tiled word are chosen by it, so its results must not change.
    """
    x0, y0, x1, y1 = edges.T
    first, last = (
        np.clip(np.ceil(y * FULL - 0.5), 0, height * FULL).astype(np.intp)
        for y in (np.minimum(y0, y1), np.maximum(y0, y1))
    )
    edge, line = count_from(first, last - first)
    x0, y0, x1, y1 = edges[edge].T
    x = np.clip(x0 + ((line + 0.5) / FULL - y0) / (y1 - y0) * (x1 - x0), 0, width)

    order = np.argsort(line * (width + 1.0) + x)
    inside = np.where(y1 > y0, 1, -1)[order].cumsum() != 0
    change = np.diff(inside.astype(np.int8), prepend=0)
    order, change = order[change != 0], change[change != 0]

    column, part = np.divmod(x[order], 1)
    spot = line[order] // FULL * (width + 2) + column.astype(np.intp)
    steps = np.zeros(height * (width + 2), np.float32)
    np.add.at(steps, spot, (change * (1 - part)).astype(np.float32))
    np.add.at(steps, spot + 1, (change * part).astype(np.float32))
    rows = steps.reshape(height, width + 2)
    rows[:, 0] += 0.5  # So that the cast below rounds.
    return np.cumsum(rows, axis=1, out=rows)[:, :width].astype(np.uint8)


class Runs(NamedTuple):
    pictures: Array
    starts: Array  # Pixels are numbered in reading order, from the top left of their picture.
    lengths: Array
    covers: Array  # By layer and run, from 0 to FULL.


def measure_runs(edges: Edges, layers: Array, heights: Array, widths: Array) -> Runs:
    """Each edge has a picture as its owner, and a layer. Whatever is outside is clipped.

    The pictures' rows lie end to end. Each edge adds the area to its right, or takes it away, so
    only the pixels that an edge passes cost anything. But where a path lies twice on part of a
    pixel, that part counts twice.
    """
    ends = (heights * widths).cumsum()
    starts, width = ends - heights * widths, widths[edges.owners]
    edge, row, left, right, rise = _cut_into_rows(edges, heights[edges.owners])
    width = width[edge]
    piece, column, rise, beyond = _cut_into_pixels(left, right, rise, width)
    # What lies past the end of a row falls on the start of the next, where it undoes that row.
    spot = (starts[edges.owners][edge] + row * width)[piece] + column
    firsts = np.sort(np.concatenate([spot, spot + 1, starts, ends[-1:]]))
    firsts = firsts[np.diff(firsts, prepend=-1) != 0]
    slot = layers[edge][piece] * len(firsts) + firsts.searchsorted(spot)
    steps = np.zeros((layers.max(initial=0) + 1) * len(firsts), np.int32)
    np.add.at(steps, slot, (rise - beyond).astype(np.int32))
    np.add.at(steps[1:], slot, beyond.astype(np.int32))
    count = firsts.searchsorted(ends[-1])
    areas = abs(steps.cumsum(out=steps).reshape(-1, len(firsts))[:, :count])
    covers = np.minimum((areas + _PARTS // FULL // 2) // (_PARTS // FULL), FULL).astype(np.uint8)
    pictures = np.arange(len(ends)).repeat(np.diff(firsts.searchsorted(ends), prepend=0))
    return Runs(pictures, firsts[:count] - starts[pictures], np.diff(firsts[: count + 1]), covers)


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
    density = (rise / np.maximum(right - left, 1e-12))[piece]
    left, right = left[piece], right[piece]
    start = np.where(column == first[piece], left, column)
    end = np.where(column == last[piece], right, column + 1)
    rise = np.rint((end - left) * density) - np.rint((start - left) * density)
    beyond = np.where(is_outside, 0, np.rint(rise * ((start + end) / 2 - column)))
    return piece, np.maximum(column, 0), rise, beyond
