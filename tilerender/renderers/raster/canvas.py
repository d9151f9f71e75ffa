"""A rectangle of the page's pixels, and the painting of shapes, rules and text onto it.

A page may hold a million marks, and a call to NumPy costs more than a small one does. So many at a
time become spans of equal coverage, which cost only the pixels that they touch.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...draw.items import Rules, Shape, Text
from ...geometry.paths import Box, Path
from ...tiling.tiles import Array, count_from
from .coverage import FULL, Edges, measure_runs, trace_edges
from .pixels import TrueColour

_BATCH_PIXELS = 2**15  # Blended at a time: few enough to stay in the processor's cache.
_BATCH_STEPS, _BATCH_COPIES = 2**14, 2**14  # These bound the memory of a batch of paths.
_BROAD_SPAN, _BROAD_COAT = 48, 4096  # From this many pixels, spans are quicker one by one.
_PHASES = 8  # Copies stand on these parts of a pixel, so that thousands share a few pictures.
_NOTHING = Box(0, 0, 0, 0)

Part = tuple[slice, slice]  # Rows and columns.


class Spans(NamedTuple):
    """Parallel arrays: stretches of the page's rows of pixels, in the order of painting."""

    row: Array
    left: Array
    right: Array
    cover: Array  # From 0 to FULL.
    code: Array  # The colour, as a pixel.

    def where(self, which: Array | slice) -> "Spans":
        return Spans(*(column[which] for column in self))


class Canvas(NamedTuple):
    """`left` and `top` say where on the page the array lies. Whatever is outside is clipped."""

    pixels: TrueColour
    array: Array
    left: int = 0
    top: int = 0

    def overlap(self, left: int, top: int, width: int, height: int) -> tuple[Array, Part]:
        """Returns its pixels within a box that it meets, and which part of the box they are."""
        x, y = left - self.left, top - self.top
        view = self.array[max(y, 0) : y + height, max(x, 0) : x + width]
        row, col = max(-y, 0), max(-x, 0)
        return view, np.s_[row : row + len(view), col : col + view.shape[1]]

    def fill(self, spans: Spans) -> None:
        """A coat is a run of spans in one colour, within which any order will do."""
        (height, width), row = self.array.shape, spans.row - self.top
        left, right = (np.clip(x - self.left, 0, width) for x in (spans.left, spans.right))
        shown = np.flatnonzero((left < right) & (row >= 0) & (row < height))
        spans, lengths = Spans(row, left, right, *spans[3:]).where(shown), (right - left)[shown]
        starts_coat = np.diff(spans.code, prepend=-1) != 0
        coats = starts_coat.cumsum()
        is_broad = (spans.cover == FULL) & (lengths >= _BROAD_SPAN)
        in_broad_coat = np.bincount(coats, lengths * is_broad)[coats] >= _BROAD_COAT
        is_broad &= in_broad_coat
        starts_batch = np.diff((lengths * ~is_broad).cumsum() // _BATCH_PIXELS, prepend=-1) != 0
        starts = np.flatnonzero(starts_batch | starts_coat & in_broad_coat).tolist()
        for batch in (slice(*ends) for ends in pairwise([*starts, len(lengths)])):
            broad = np.transpose(spans.where(batch).where(is_broad[batch])).tolist()
            for y, first, end, _, code in broad:
                self.array[y, first:end] = code
            self._blend(spans.where(batch).where(~is_broad[batch]))

    def _blend(self, spans: Spans) -> None:
        """Paints each pixel's first span, then the second of those that have one, and so on."""
        starts = spans.row * self.array.shape[1] + spans.left
        span, spots = count_from(starts, spans.right - spans.left)
        keys = np.sort(spots << 32 | span)
        spots, span = keys >> 32, keys & 0xFFFFFFFF
        is_first = np.ones(len(spots) + 1, bool)
        is_first[1:-1] = spots[1:] != spots[:-1]
        turn = np.flatnonzero(is_first[:-1])
        while len(turn):
            at, by = spots[turn], span[turn]
            codes, covers = spans.code[by].astype(self.array.dtype), spans.cover[by]
            edge = np.flatnonzero(covers < FULL)
            codes[edge] = self.pixels.blend(self.array.take(at[edge]), codes[edge], covers[edge])
            self.array.put(at, codes)
            turn = turn[~is_first[turn + 1]] + 1


class PathPainter:
    """Paints copies of drawings, each a path with its stroke and its scale. A copy is a drawing's
    index, its x and y, and its colour's code."""

    def __init__(self, drawings: list[tuple[Path, float, float]], copies: list[float]) -> None:
        self._edges = tails, heads, owners = trace_edges(*zip(*drawings, strict=True))
        table = np.reshape(copies, (-1, 4))
        table = np.rint(table[np.isin(table[:, 0], owners)] * (1, _PHASES, _PHASES, 1))
        drawn, x, y, self._codes = table.astype(np.int64).T
        self._kinds = (drawn * _PHASES + y % _PHASES) * _PHASES + x % _PHASES
        self._x, self._y, spots = x // _PHASES, y // _PHASES, np.append(tails, heads)
        # The part of a pixel by which a copy is shifted may take it into one more.
        self._rows, self._cols = rows, cols = [
            _span_each(np.tile(owners, 2), values)[:, drawn] + origins + [[0], [1]]
            for values, origins in ((spots.imag, self._y), (spots.real, self._x))
        ]
        self.box = Box(cols.min(), rows.min(), np.ptp(cols), np.ptp(rows)) if len(x) else _NOTHING

    def paint(self, canvas: Canvas) -> None:
        """Measures each kind of copy once, and only the part of it that some copy shows."""
        height, width = canvas.array.shape
        rows = self._rows.clip(canvas.top, canvas.top + height) - self._y
        cols = self._cols.clip(canvas.left, canvas.left + width) - self._x
        if not len(shown := np.flatnonzero((rows[0] < rows[1]) & (cols[0] < cols[1]))):
            return
        kinds, picture_of = np.unique(self._kinds[shown], return_inverse=True)
        (top, bottom), (left, right) = (
            _span_each(np.tile(picture_of, 2), ends[:, shown].ravel()) for ends in (rows, cols)
        )
        drawn, phase = np.divmod(kinds, _PHASES**2)
        shifts = (phase % _PHASES + 1j * (phase // _PHASES)) / _PHASES - (left + 1j * top)
        firsts, lasts = self._edges.owners.searchsorted([drawn, drawn + 1])
        picture, edge = count_from(firsts, lasts - firsts)
        tails, heads, _ = self._edges.where(edge)
        edges = Edges(tails + shifts[picture], heads + shifts[picture], picture)
        runs = measure_runs(edges, np.zeros_like(picture), bottom - top, right - left)
        inked = np.flatnonzero(runs.covers[0])  # None of these goes on past the end of a row.
        owners, covers, lengths = runs.pictures[inked], runs.covers[0, inked], runs.lengths[inked]
        down, across = np.divmod(runs.starts[inked], (right - left)[owners])
        counts = np.bincount(owners, minlength=len(kinds))
        copy, run = count_from((counts.cumsum() - counts)[picture_of], counts[picture_of])
        x, y, codes = (column[shown][copy] for column in (self._x, self._y, self._codes))
        row, col = (top[owners] + down)[run] + y, (left[owners] + across)[run] + x
        canvas.fill(Spans(row, col, col + lengths[run], covers[run], codes))


def batch_paths(items: Sequence[Shape | Rules | Text], pixels: TrueColour) -> Iterator[PathPainter]:
    numbers: dict[object, int] = {}
    drawings: list[tuple[Path, float, float]] = []
    copies: list[float] = []
    steps = 0
    for item in items:
        code, stroke = pixels.code(item.colour), item.stroke if isinstance(item, Shape) else 0
        for path, scale, x, y in item.parts:
            number = numbers.setdefault((id(path), stroke, scale), len(drawings))
            if number == len(drawings):
                drawings.append((path, stroke / scale, scale))
                steps += len(path)
            copies += number, x, y, code
            if steps > _BATCH_STEPS or len(copies) > 4 * _BATCH_COPIES:
                yield PathPainter(drawings, copies)
                numbers, drawings, copies, steps = {}, [], [], 0
    if copies:
        yield PathPainter(drawings, copies)


def snap_to_pixels(box: Box) -> tuple[int, int, int, int]:
    """Returns the left, top, width and height of the nearest whole pixels."""
    left, top = math.floor(box.x + 0.5), math.floor(box.y + 0.5)
    right, bottom = math.floor(box.x + box.width + 0.5), math.floor(box.y + box.height + 0.5)
    return left, top, max(1, right - left), max(1, bottom - top)


def _span_each(owners: Array, values: Array) -> Array:
    """Returns the whole numbers between which each owner's values lie."""
    ends = np.full((2, owners.max(initial=0) + 1), [[2**62], [-(2**62)]])
    np.minimum.at(ends[0], owners, np.floor(values).astype(np.int64))
    np.maximum.at(ends[1], owners, np.ceil(values).astype(np.int64))
    return ends
