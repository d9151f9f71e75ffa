"""The two ways to paint a board's tiles: from an atlas of cells, or a square at a time."""

import math
import threading
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...draw.board import Board
from ...draw.outlines import TileSet
from ...tiling.tiles import SQUARES, Array
from .canvas import Canvas, Part, snap_to_pixels
from .masks import LARGEST_KEPT, Square, draw_masks, find_distinct, find_store, tint_masks
from .pixels import Ink, TrueColour, as_image, as_pixels, shrink

MAX_ATLAS_BYTES = 32 * 2**20
_MOST_FILLS = 1024
_LARGEST_COPIED, _LARGEST_RESAMPLED = 128, 32  # Pixels to a cell.
_CHUNK_CELLS = 2**18
_MOST_CHUNK_CELLS = 2**20  # The arrays of a larger chunk outgrow the processor's cache.

_SMALL = 64  # Pixels. Squares up to this are copied many at once; larger ones are clipped singly.
_UNEVEN = 6  # Below this many pixels, a square that is one pixel wider than the next shows.
_ZOOMED_PIXELS = 2**20  # A zoomed board is drawn in strips of about this many.


def suits_atlas(board: Board) -> bool:
    size, fills = _drawn_size(board), len(board.rgb)
    largest = _LARGEST_RESAMPLED if resamples_atlas(board) else _LARGEST_COPIED
    small = size <= largest and fills <= _MOST_FILLS and fills * 64 * size**2 <= MAX_ATLAS_BYTES
    return small and not board.arrangement.mixed


def resamples_atlas(board: Board) -> bool:
    return abs(_drawn_size(board) - board.cell) > 1e-9


def _drawn_size(board: Board) -> int:
    """Pixels to a cell before any resampling. Small cells get twice as many, against moiré."""
    whole = math.ceil(board.cell - 1e-9)
    if board.cell < 1 or abs(whole - board.cell) < 1e-9:
        return max(1, whole)
    return max(whole, min(math.ceil(2 * board.cell), 16))


@lru_cache(maxsize=3)
def _atlas(tile_set: TileSet, ground: Ink, size: int, pixels: TrueColour) -> Array:
    """By pixel row, then entry, then pixel column. Entry 16 * paint + 4 * notch + corner is that
    cell of that tile; the last two are bare ground and an uncovered cell."""
    fills = len(tile_set.rgb)
    entries: Array = np.full((16 * fills + 2, size, size), pixels.code(ground), pixels.dtype)
    squares = [
        Square(index, corner, size, size)
        for index, outline in enumerate(tile_set.outlines)
        for corner in outline.corners
    ]
    masks = find_store(tile_set).fetch(squares)
    outline, corner = np.array(squares).T[:2]
    # A colour takes the squares of its own variant. The uncovered cell comes last, in any colour.
    paint, square = np.nonzero(tile_set.variants[:, None] == outline[:-1] // 4)
    entry = np.append(16 * paint + 4 * (outline[square] % 4) + corner[square], -1)
    square, rgb = np.append(square, len(masks) - 1), np.vstack([tile_set.rgb[paint], [0, 0, 0]])
    colours, starts = tint_masks(masks, square, rgb, ground, pixels)
    for number, mask in enumerate(masks):
        own = np.flatnonzero(square == number)
        table = colours[starts[own, None] + np.arange(len(mask.mixtures))]
        entries[entry[own]] = table.take(mask.indices, axis=1)
    return np.ascontiguousarray(entries.swapaxes(0, 1))


class AtlasPainter:
    """The fast way for tiles of one size in few colours: a copy from a table for each cell."""

    def __init__(self, board: Board, pixels: TrueColour) -> None:
        self._board = board
        _, _, self._width, self._height = snap_to_pixels(board.box)
        self._size = _drawn_size(board)
        least, most = (cells // board.window.cols for cells in (_CHUNK_CELLS, _MOST_CHUNK_CELLS))
        self._chunk_rows = max(least, min(256, most), 16)
        self._chunk, self._lock = lru_cache(maxsize=3)(self._work_out_chunk), threading.Lock()
        self._atlas = _atlas(board.tile_set, board.ground, self._size, pixels)

    def draw(self, part: Part) -> Array:
        draw = self._resample if resamples_atlas(self._board) else self._stamp
        return draw(part[0].start, part[0].stop)[:, part[1]]

    def _stamp(self, top: int, bottom: int) -> Array:
        """Returns these rows of the board's pixels, at the drawn size."""
        size = self._size
        cells = self._cells(top // size, (bottom - 1) // size + 1)
        rows = self._atlas.take(cells, axis=1, mode="clip").swapaxes(0, 1)
        return rows.reshape(len(cells) * size, -1)[top % size :][: bottom - top]

    def _resample(self, top: int, bottom: int) -> Array:
        from PIL.Image import Resampling

        window, cell = self._board.window, self._board.cell
        # Below a pixel a cell, whole blocks are averaged first: that cancels the tiling's periods.
        block = max(4, 2 ** math.ceil(-math.log2(cell))) if cell < 1 else 1
        height, width = (side * self._size / block for side in (window.rows, window.cols))
        scale = height / self._height
        first, last = max(0, int(top * scale) - 3), min(math.ceil(height), int(bottom * scale) + 4)
        source = self._average(first, last, block) if cell < 1 else self._stamp(first, last)
        box = 0, top * scale - first, width, min(bottom * scale, height) - first
        method = Resampling.HAMMING if cell > 8 else Resampling.BILINEAR
        image = as_image(source, opaque=bool(self._board.ground))
        return as_pixels(image.resize((self._width, bottom - top), method, box))

    def _average(self, first: int, last: int, block: int) -> Array:
        """Rows of blocks, each pixel the mean of block x block cells."""
        step = min(block, 256)  # In two stages, to bound the memory of very large blocks.
        rows = max(step, self._chunk_rows // step * step)
        start, end = first * block, min(last * block, self._board.window.rows)
        # The parts follow the chunks, or two threads would push out chunks that are still needed.
        cuts = start, *range(start - start % rows + rows, end, rows), end
        opaque = bool(self._board.ground)
        parts = [shrink(self._stamp(*span), step, opaque) for span in pairwise(cuts)]
        return shrink(np.concatenate(parts), block // step, opaque)

    def _cells(self, top: int, bottom: int) -> Array:
        """The atlas entry of each cell in these rows."""
        rows = self._chunk_rows
        with self._lock:
            parts = [
                self._chunk(start)[max(0, top - start) : bottom - start]
                for start in range(top - top % rows, bottom, rows)
            ]
        return np.concatenate(parts)

    def _work_out_chunk(self, top: int) -> Array:
        board = self._board
        rows = min(self._chunk_rows, board.window.rows - top)
        part = board.window._replace(row=board.window.row + top, rows=rows)
        row, col, outline, paint = board.placements(part)
        bare, width = 16 * len(board.rgb), part.cols + 2
        grid = np.full((rows + 2) * width, bare, np.uint16)
        start = (row.astype(np.intp) + 1) * width + col + 1
        if board.partial:
            blank = outline == len(board.outlines) - 1
            grid[start[blank]] = bare + 1
            start, outline, paint = start[~blank], outline[~blank], paint[~blank]
        notch = outline.astype(np.uint8) & 3
        entry = paint.astype(np.uint16) * 16 + notch * 4
        for which in SQUARES:
            corner = notch ^ which
            places = np.array([0, 1, width, width + 1]).take(corner, mode="wrap")
            places += start
            grid[places] = entry + corner
        return grid.reshape(-1, width)[1:-1, 1:-1]


class _Squares(NamedTuple):
    """Parallel arrays. Lengths are in pixels, and places are from the top left of a strip."""

    outline: Array
    corner: Array
    height: Array
    width: Array
    y: Array
    x: Array
    paint: Array

    def where(self, which: Array) -> "_Squares":
        return _Squares(*(column[which] for column in self))


def choose_zoom(board: Board) -> int:
    """Returns how many times larger to draw the board, so that tiny squares come out even."""
    sides = board.tile_set.scales * board.cell
    uneven = (sides < _UNEVEN) & (abs(sides - np.rint(sides)) > 1e-9 * sides)
    if board.arrangement.mixed and uneven.any():  # A speck round the hole is not worth it.
        scales = board.arrangement.within(board.window).scales.astype(float)
        areas = [3 * (scales[scales <= scale] ** 2).sum() for scale in board.tile_set.scales]
        uneven &= np.array(areas) > 0.02 * board.window.area
    return max(2, round(min(_UNEVEN / sides[uneven].min(), 4))) if uneven.any() else 1


class SquarePainter:
    """Paints any board: tiles of many sizes, many colours or huge cells. The borders of squares are
    moved onto those of pixels, so that gaps are even and leave no seam."""

    def __init__(self, board: Board, pixels: TrueColour) -> None:
        self._zoom, self._pixels = choose_zoom(board), pixels
        self._left, self._top, _, _ = snap_to_pixels(board.box)
        self._board = board.placed(self._zoom, 0, 0)
        self._store = find_store(board.tile_set)
        self._scales = np.array([outline.scale for outline in board.outlines])
        self._covers = np.array([[c in each.corners for c in range(4)] for each in board.outlines])

    def draw(self, part: Part) -> Array:
        rows, cols = part
        left, width = self._left + cols.start, cols.stop - cols.start
        top, bottom = self._top + rows.start, self._top + rows.stop
        if (zoom := self._zoom) == 1:
            return self._draw_zoomed(left, top, width, bottom - top)
        cuts = pairwise([*range(top, bottom, max(16, _ZOOMED_PIXELS // zoom**2 // width)), bottom])
        boxes = ([zoom * length for length in (left, y, width, end - y)] for y, end in cuts)
        opaque = bool(self._board.ground)
        return np.concatenate([shrink(self._draw_zoomed(*box), zoom, opaque) for box in boxes])

    def _draw_zoomed(self, left: int, top: int, width: int, height: int) -> Array:
        """Returns these pixels of the zoomed page. They have room round them for small squares to
        overhang, which spares clipping those."""
        squares = self._find_squares(left, top, width, height)
        sides = np.maximum(squares.height, squares.width)
        pad = int(sides[sides <= _SMALL].max(initial=0))
        padded = self._pixels.fill(height + 2 * pad, width + 2 * pad, self._board.ground)
        inner = Canvas(self._pixels, padded[pad : pad + height, pad : pad + width])
        if (is_huge := sides > LARGEST_KEPT).any():
            self._draw_huge(inner, squares.where(is_huge))
            squares = squares.where(~is_huge)
        if len(squares.y):
            self._copy_kept(padded, inner, pad, squares)
        return inner.array

    def _draw_huge(self, canvas: Canvas, squares: _Squares) -> None:
        views, patches, ground = [], [], self._board.ground
        for outline, corner, height, width, y, x, _ in np.array(squares).T.tolist():
            view, part = canvas.overlap(x, y, width, height)
            views.append(view)
            patches.append(self._store.cut_patch(Square(outline, corner, height, width), *part))
        masks, rgb = list(draw_masks(patches)), self._board.rgb[squares.paint]
        colours, starts = tint_masks(masks, np.arange(len(masks)), rgb, ground, self._pixels)
        for view, mask, start in zip(views, masks, starts, strict=True):
            view[:] = colours[start:].take(mask.indices, mode="wrap")

    def _copy_kept(self, padded: Array, inner: Canvas, pad: int, squares: _Squares) -> None:
        """A stamp is a mask in one colour. Sorting brings equal sizes and stamps together."""
        board = self._board
        limits = LARGEST_KEPT + 1, LARGEST_KEPT + 1, len(board.outlines), 4, len(board.rgb) or 1
        keys = squares.height, squares.width, squares.outline, squares.corner, squares.paint
        codes = np.ravel_multi_index(keys, limits)
        order = codes.argsort()
        squares, codes = squares.where(order), codes[order]
        stamps, stamp_of = find_distinct(codes)
        kinds, mask_of = find_distinct(codes[stamps] // limits[-1])
        wanted = np.array(squares.where(stamps[kinds])[:4]).T.tolist()
        masks = self._store.fetch([Square(*square) for square in wanted])
        rgb = board.rgb.take(squares.paint[stamps], axis=0)
        colours, starts = tint_masks(masks, mask_of, rgb, board.ground, self._pixels)
        sizes = find_distinct(codes // math.prod(limits[2:]))[0].tolist()
        for first, last in pairwise([*sizes, len(codes)]):
            stamp, ys, xs = stamp_of[first:last], squares.y[first:last], squares.x[first:last]
            height, width = int(squares.height[first]), int(squares.width[first])
            if max(height, width) > _SMALL:
                for each, y, x in zip(stamp.tolist(), ys.tolist(), xs.tolist(), strict=True):
                    view, part = inner.overlap(x, y, width, height)
                    shown = masks[mask_of[each]].indices[part]
                    view[:] = colours[starts[each] :].take(shown, mode="wrap")
                continue
            used = slice(stamp[0], stamp[-1] + 1)
            mask = mask_of[used]
            stack = np.array([each.indices for each in masks[mask[0] : mask[-1] + 1]])
            indices = stack.take(mask - mask[0], axis=0) + starts[used, None, None]
            tinted = colours.take(indices, mode="wrap")  # That is the quickest mode.
            if len(tinted) < len(stamp):
                tinted = tinted.take(stamp - stamp[0], axis=0)
            places = sliding_window_view(padded, (height, width), writeable=True)
            places[ys + pad, xs + pad] = tinted

    def _find_squares(self, left: int, top: int, width: int, height: int) -> _Squares:
        """Returns those that show."""
        board, window, cell = self._board, self._board.window, self._board.cell
        first = min(max(0, math.floor((top - 1 - board.y) / cell)), window.rows - 1)
        last = max(min(window.rows, math.ceil((top + height + 1 - board.y) / cell)), first + 1)
        placed = board.placements(window._replace(row=window.row + first, rows=last - first))
        tile, corner = np.nonzero(self._covers[placed.outline])
        row, col, outline, paint = placed.where(tile)
        scale = self._scales[outline]
        rows = row + (first + (corner // 2 + np.array([[0], [1]])) * scale)
        cols = col + (corner % 2 + np.array([[0], [1]])) * scale
        y, bottom = np.floor(board.y + rows * cell + 0.5).astype(np.int64) - top
        x, right = np.floor(board.x + cols * cell + 0.5).astype(np.int64) - left
        shows = np.maximum(y, 0) < np.minimum(bottom, height)
        shows &= np.maximum(x, 0) < np.minimum(right, width)
        return _Squares(outline, corner, bottom - y, right - x, y, x, paint).where(shows)
