"""A rectangle of the page's pixels, and the painting of shapes, rules, text and bitmaps onto it.

A page may hold a million marks, and a call to NumPy costs more than a small one does. So many at a
time become blocks of equal coverage, which cost only the pixels that they touch.
"""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ...draw.items import Bitmap, Rules, Shape, Text, list_parts
from ...geometry.paths import Box, Path
from ...tiling.adjacency import count_from
from ...tiling.tiles import Array
from .coverage import FULL, Edges, measure_runs, trace_edges
from .pixels import Ink, TrueColour, as_image, as_pixels

_BATCH_PIXELS = 2**15  # Blended at a time: few enough to stay in the processor's cache.
_BATCH_STEPS, _BATCH_COPIES = 2**14, 2**14  # These bound the memory of a batch of paths.
_BROAD_BLOCK, _BROAD_COAT = 48, 4096  # From this many pixels, blocks are quicker one by one.
# Copies stand on these parts of a pixel, so that thousands of them share a few drawings.
_PHASES, _GLYPH_PHASES = 8, 4


class Blocks(NamedTuple):
    """Parallel arrays: rectangles of the page's pixels, in the order of painting."""

    top: Array
    bottom: Array
    left: Array
    right: Array
    cover: Array  # From 0 to FULL.
    code: Array  # The colour, as a pixel.

    def where(self, which: Array | slice) -> Blocks:
        return Blocks(*(column[which] for column in self))


class Canvas(NamedTuple):
    """`left` and `top` say where on the page the array lies. Whatever is outside is clipped."""

    pixels: TrueColour
    array: Array
    left: int = 0
    top: int = 0

    @classmethod
    def blank(cls, pixels: TrueColour, width: int, height: int, ink: Ink, top: int = 0) -> Canvas:
        return cls(pixels, np.full((height, width), pixels.code(ink), pixels.dtype), 0, top)

    def part(self, left: int, top: int, width: int, height: int) -> Canvas:
        x, y = max(left - self.left, 0), max(top - self.top, 0)
        rows = slice(y, max(y, top - self.top + height))
        view = self.array[rows, x : max(x, left - self.left + width)]
        return Canvas(self.pixels, view, self.left + x, self.top + y)

    def overlay(self, paint: Callable[[Canvas], None]) -> None:
        """Paints on a clear layer, and lays that over what is here."""
        paint(layer := self._replace(array=np.zeros_like(self.array)))
        self.lay_over(layer.array)

    def lay_over(self, layer: Array) -> None:
        from PIL.Image import alpha_composite

        self.array[:] = as_pixels(alpha_composite(as_image(self.array), as_image(layer)))

    def fill(self, blocks: Blocks) -> None:
        """A coat is a run of blocks in one colour, within which any order will do."""
        height, width = self.array.shape
        top, bottom = (np.clip(y - self.top, 0, height) for y in (blocks.top, blocks.bottom))
        left, right = (np.clip(x - self.left, 0, width) for x in (blocks.left, blocks.right))
        areas = (bottom - top) * (right - left)
        shown = np.flatnonzero(areas * blocks.cover)
        blocks, areas = Blocks(top, bottom, left, right, *blocks[4:]).where(shown), areas[shown]
        starts_coat = np.diff(blocks.code, prepend=-1) != 0
        coats = starts_coat.cumsum()
        is_broad = (blocks.cover == FULL) & (areas >= _BROAD_BLOCK)
        in_broad_coat = np.bincount(coats, areas * is_broad)[coats] >= _BROAD_COAT
        is_broad &= in_broad_coat
        starts_batch = np.diff((areas * ~is_broad).cumsum() // _BATCH_PIXELS, prepend=-1) != 0
        starts = np.flatnonzero(starts_batch | starts_coat & in_broad_coat).tolist()
        for batch in (slice(*span) for span in pairwise([*starts, len(areas)])):
            broad = np.transpose(blocks.where(batch).where(is_broad[batch])).tolist()
            for first_row, end_row, first_col, end_col, _, code in broad:
                self.array[first_row:end_row, first_col:end_col] = code
            self._blend(blocks.where(batch).where(~is_broad[batch]))

    def _blend(self, blocks: Blocks) -> None:
        """Paints each pixel's first block, then the second of those that have one, and so on."""
        block, row = count_from(blocks.top, blocks.bottom - blocks.top)
        starts = row * self.array.shape[1] + blocks.left[block]
        span, spots = count_from(starts, (blocks.right - blocks.left)[block])
        keys = np.sort(spots << 32 | block[span])
        spots, block = keys >> 32, keys & 0xFFFFFFFF
        is_first = np.ones(len(spots) + 1, bool)
        is_first[1:-1] = spots[1:] != spots[:-1]
        turn = np.flatnonzero(is_first[:-1])
        while len(turn):
            at, by = spots[turn], block[turn]
            blended = self.pixels.blend(self.array.take(at), blocks.code[by], blocks.cover[by])
            self.array.put(at, blended)
            turn = turn[~is_first[turn + 1]] + 1


class RulePainter:
    def __init__(self, items: Sequence[Rules], pixels: TrueColour) -> None:
        numbers = chain.from_iterable(box for item in items for box in item.boxes)
        x, y, width, height = np.fromiter(numbers, float).reshape(-1, 4).T
        codes: Array = np.array([pixels.code(item.colour) for item in items], pixels.dtype)
        self._codes = codes.repeat([len(item.boxes) for item in items])
        self._rows, self._cols = np.array([y, y + height]), np.array([x, x + width])
        self.box = _bound(self._rows, self._cols)

    def paint(self, canvas: Canvas) -> None:
        """A rule is nine blocks: its middle, its sides and its corners."""
        shown = _find_shown(self._rows, self._cols, canvas)
        rows, down = _split_at_pixels(*self._rows[:, shown])
        cols, across = _split_at_pixels(*self._cols[:, shown])
        covers = np.rint(FULL * down[:, :, None] * across[:, None]).astype(np.uint8)
        rule, row, col = np.nonzero(covers)
        sides = rows[rule, row], rows[rule, row + 1], cols[rule, col], cols[rule, col + 1]
        canvas.fill(Blocks(*sides, covers[rule, row, col], self._codes[shown][rule]))


def _split_at_pixels(start: Array, end: Array) -> tuple[Array, Array]:
    """Parts each stretch into its first pixel, its middle and its last pixel. Returns the four
    borders, and how much of a pixel each part covers."""
    second = np.ceil(start)
    last, beyond = np.maximum([np.floor(end), np.ceil(end)], second)
    shares = np.minimum(end, second) - start, last > second, np.maximum(end - last, 0)
    borders = np.transpose([np.floor(start), second, last, beyond])
    return borders.astype(np.int64), np.transpose(shares)


class _Drawing(NamedTuple):
    path: Path
    stroke: float
    scale: float
    shift: complex  # A part of a pixel.


class PathPainter:
    """Paints copies of drawings. Each is a drawing's index, its x and y, and its colour's code."""

    def __init__(self, drawings: list[_Drawing], copies: list[tuple[int, ...]]) -> None:
        paths, strokes, scales, shifts = zip(*drawings, strict=True)
        tails, heads, owners = trace_edges(paths, strokes, scales).sloping()
        shift = np.array(shifts)[owners]
        self._edges = edges = Edges(tails + shift, heads + shift, owners)
        table = np.array(copies)
        self._drawn, self._x, self._y, self._codes = table[np.isin(table[:, 0], owners)].T
        xs, ys = (edges.tails.real, edges.heads.real), (edges.tails.imag, edges.heads.imag)
        self._rows, self._cols = (
            _span_each(np.tile(owners, 2), np.concatenate(values))[:, self._drawn] + origins
            for values, origins in ((ys, self._y), (xs, self._x))
        )
        self.box = _bound(self._rows, self._cols)

    def paint(self, canvas: Canvas) -> None:
        """Measures each drawing once, and only the part of it that some copy shows."""
        if not len(shown := _find_shown(self._rows, self._cols, canvas)):
            return
        (height, width), x, y = canvas.array.shape, self._x[shown], self._y[shown]
        drawn, picture_of = np.unique(self._drawn[shown], return_inverse=True)
        rows = self._rows[:, shown].clip(canvas.top, canvas.top + height) - y
        cols = self._cols[:, shown].clip(canvas.left, canvas.left + width) - x
        (top, bottom), (left, right) = (
            _span_each(np.tile(picture_of, 2), ends.ravel()) for ends in (rows, cols)
        )
        owners = self._edges.owners
        picture, edge = count_from(owners.searchsorted(drawn), np.bincount(owners)[drawn])
        origins = (left + 1j * top)[picture]
        edges = Edges(self._edges.tails[edge] - origins, self._edges.heads[edge] - origins, picture)
        runs = measure_runs(edges, np.zeros_like(picture), bottom - top, right - left)
        inked = np.flatnonzero(runs.covers[0])  # None of these goes on past the end of a row.
        owners, covers, lengths = runs.pictures[inked], runs.covers[0, inked], runs.lengths[inked]
        down, across = np.divmod(runs.starts[inked], (right - left)[owners])
        counts = np.bincount(owners, minlength=len(drawn))
        copy, run = count_from((counts.cumsum() - counts)[picture_of], counts[picture_of])
        row, col = (top[owners] + down)[run] + y[copy], (left[owners] + across)[run] + x[copy]
        codes = self._codes[shown].astype(canvas.pixels.dtype)[copy]
        canvas.fill(Blocks(row, row + 1, col, col + lengths[run], covers[run], codes))


def batch_paths(items: Sequence[Shape | Text], pixels: TrueColour) -> Iterator[PathPainter]:
    numbers: dict[object, int] = {}
    drawings: list[_Drawing] = []
    copies: list[tuple[int, ...]] = []
    steps = 0
    for item in items:
        code = pixels.code(item.colour)
        for path, stroke, scale, x, y in _list_paths(item):
            across, down = x % _PHASES, y % _PHASES
            number = numbers.setdefault((id(path), stroke, scale, across, down), len(drawings))
            if number == len(drawings):
                drawings.append(_Drawing(path, stroke, scale, complex(across, down) / _PHASES))
                steps += len(path)
            copies.append((number, x // _PHASES, y // _PHASES, code))
        if steps > _BATCH_STEPS or len(copies) > _BATCH_COPIES:
            yield PathPainter(drawings, copies)
            numbers, drawings, copies, steps = {}, [], [], 0
    if copies:
        yield PathPainter(drawings, copies)


def _list_paths(item: Shape | Text) -> list[tuple[Path, float, float, int, int]]:
    """Returns each with its stroke, its scale, and its place in parts of a pixel."""
    if isinstance(item, Shape):
        return [
            (path, item.stroke / scale, scale, round(_PHASES * x), round(_PHASES * y))
            for path, scale, x, y in list_parts(item)
        ]
    x, y, em = (_GLYPH_PHASES * length for length in (item.x, item.y, item.size))
    step = _PHASES // _GLYPH_PHASES
    return [
        (glyph.outline, 0, item.size, step * round(x + right * em), step * round(y + down * em))
        for glyph, right, down in item.glyphs
    ]


class BitmapPainter:
    def __init__(self, bitmap: Bitmap) -> None:
        from PIL import Image

        self._left, self._top, width, height = snap_to_pixels(bitmap.box)
        with Image.open(io.BytesIO(bitmap.png)) as file:
            self._array = as_pixels(file.convert("RGBA").resize((width, height)))

    def paint(self, canvas: Canvas) -> None:
        view = canvas.part(self._left, self._top, *self._array.shape[::-1])
        (height, width), y, x = view.array.shape, view.top - self._top, view.left - self._left
        if view.array.size:
            view.lay_over(self._array[y : y + height, x : x + width])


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


def _bound(rows: Array, cols: Array) -> Box:
    if not rows.size:
        return Box(0, 0, 0, 0)
    return Box(float(cols.min()), float(rows.min()), float(np.ptp(cols)), float(np.ptp(rows)))


def _find_shown(rows: Array, cols: Array, canvas: Canvas) -> Array:
    (top, bottom), (left, right), (height, width) = rows, cols, canvas.array.shape
    down = np.maximum(top, canvas.top) < np.minimum(bottom, canvas.top + height)
    across = np.maximum(left, canvas.left) < np.minimum(right, canvas.left + width)
    return np.flatnonzero(down & across)
