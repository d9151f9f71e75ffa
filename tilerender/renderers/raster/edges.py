"""The straight edges that bound filled and stroked paths. Points are complex numbers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...model.ragged import count_from
from ...model.tiles import Array
from ...scene.paths import Path, flatten_all

_SPECK = 1e-6  # In pixels. A segment as short as this has no direction to speak of.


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
    return edges._replace(owners=owners[edges.owners])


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
