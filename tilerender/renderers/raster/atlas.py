"""The fast way to paint tiles of one size in few colours: a copy from a table for each cell."""

import math
import threading
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...model.tiles import SQUARES, Array
from ...scene.board import Board
from ...scene.outlines import TileSet
from .canvas import Canvas, snap_to_pixels
from .mask_store import Square, find_store
from .masks import tint_masks
from .pixels import Ink, TrueColour, as_pixels, shrink, view_as_image

MAX_ATLAS_BYTES = 32 * 2**20
_MOST_FILLS = 1024
_LARGEST_COPIED, _LARGEST_RESAMPLED = 128, 32  # Pixels to a cell.
_CHUNK_CELLS = 2**18
_MOST_CHUNK_CELLS = 2**20  # The arrays of a larger chunk outgrow the processor's cache.
_CACHED_PIXELS = 2**16  # Copied at a time: few enough to stay in the processor's cache.


def suits(board: Board) -> bool:
    size, fills = _drawn_size(board), len(board.rgb)
    largest = _LARGEST_RESAMPLED if resamples(board) else _LARGEST_COPIED
    small = size <= largest and fills <= _MOST_FILLS and fills * 64 * size**2 <= MAX_ATLAS_BYTES
    return small and not board.arrangement.mixed


def resamples(board: Board) -> bool:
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
    def __init__(self, board: Board, pixels: TrueColour) -> None:
        self._board = board
        self._left, self._top, self._width, self._height = snap_to_pixels(board.box)
        self._size = _drawn_size(board)
        least, most = (cells // board.window.cols for cells in (_CHUNK_CELLS, _MOST_CHUNK_CELLS))
        self._chunk_rows = max(least, min(256, most), 16)
        self._chunks: dict[int, Array] = {}  # The last few, by their first row.
        self._lock = threading.Lock()
        self._atlas = _atlas(board.tile_set, board.ground, self._size, pixels)

    def paint(self, canvas: Canvas) -> None:
        view = canvas.part(self._left, self._top, self._width, self._height)
        if not view.array.size:
            return
        top, left = view.top - self._top, view.left - self._left
        height, width = view.array.shape
        if resamples(self._board):
            view.array[:] = self._resample(top, top + height)[:, left : left + width]
        else:
            self._stamp(view.array, top, left)

    def _stamp(self, target: Array, top: int, left: int) -> None:
        """Fills `target` with the board's pixels from (top, left), at the drawn size."""
        size, (height, width) = self._size, target.shape
        cells = self._cells(top // size, (top + height - 1) // size + 1)
        step = max(1, _CACHED_PIXELS // (cells.shape[1] * size * size))
        for row in range(0, len(cells), step):
            strips = self._atlas.take(cells[row : row + step], axis=1, mode="clip")
            y, tall = row * size - top % size, strips.shape[1] * size
            if y >= 0 and y + tall <= height and width == cells.shape[1] * size:  # Spares a copy.
                whole = target[y : y + tall].reshape(-1, size, width)
                whole[:] = strips.reshape(size, -1, width).swapaxes(0, 1)
                continue
            rows = strips.swapaxes(0, 1).reshape(-1, cells.shape[1] * size)
            target[max(y, 0) : y + len(rows)] = rows[max(-y, 0) : height - y, left : left + width]

    def _stamp_rows(self, top: int, bottom: int) -> Array:
        rows = np.empty((bottom - top, self._board.window.cols * self._size), self._atlas.dtype)
        self._stamp(rows, top, 0)
        return rows

    def _resample(self, top: int, bottom: int) -> Array:
        from PIL.Image import Resampling

        window, cell = self._board.window, self._board.cell
        # Below a pixel a cell, whole blocks are averaged first: that cancels the tiling's periods.
        block = max(4, 2 ** math.ceil(-math.log2(cell))) if cell < 1 else 1
        height, width = (side * self._size / block for side in (window.rows, window.cols))
        scale = height / self._height
        first, last = max(0, int(top * scale) - 3), min(math.ceil(height), int(bottom * scale) + 4)
        source = self._average(first, last, block) if cell < 1 else self._stamp_rows(first, last)
        box = 0, top * scale - first, width, min(bottom * scale, height) - first
        method = Resampling.HAMMING if cell > 8 else Resampling.BILINEAR
        image = view_as_image(source, opaque=bool(self._board.ground))
        return as_pixels(image.resize((self._width, bottom - top), method, box))

    def _average(self, first: int, last: int, block: int) -> Array:
        """Rows of blocks, each pixel the mean of block x block cells."""
        step = min(block, 256)  # In two stages, to bound the memory of very large blocks.
        rows = max(step, self._chunk_rows // step * step)
        start, end = first * block, min(last * block, self._board.window.rows)
        # The parts follow the chunks, or two threads would push out chunks that are still needed.
        cuts = start, *range(start - start % rows + rows, end, rows), end
        opaque = bool(self._board.ground)
        parts = [shrink(self._stamp_rows(*span), step, opaque) for span in pairwise(cuts)]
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

    def _chunk(self, top: int) -> Array:
        if top not in self._chunks:
            self._chunks = {**dict([*self._chunks.items()][-2:]), top: self._work_out_chunk(top)}
        return self._chunks[top]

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
