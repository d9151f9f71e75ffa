"""Paints a board: each distinct stamp is drawn once, then copied a cell at a time."""

import math
import threading
from functools import lru_cache

import numpy as np
from PIL import Image

from ...model.tiles import Array
from ...scene.items import Board, Stamp
from ...scene.paths import Path
from .canvas import Canvas
from .coverage import coverage, edges_of
from .pixels import Paint, TrueColour, as_image, as_pixels

MAX_ATLAS_BYTES = 96 * 2**20
_CHUNK_CELLS = 2**18
_CACHED_PIXELS = 2**16  # Copied at a time: few enough to stay in the processor's cache.
_LARGEST_KEPT = 128
_SMALLEST_DRAWN = 8  # Pixels to a cell, for a stamp of several layers.


def _drawn_size(board: Board) -> int:
    """Pixels to a cell before any resampling. Small cells get twice as many, against moiré."""
    whole = math.ceil(board.cell - 1e-9)
    if board.cell < 1 or abs(whole - board.cell) < 1e-9:
        return max(1, whole)
    return max(whole, min(math.ceil(2 * board.cell), 16))


def _too_large_to_stamp(board: Board) -> bool:
    used = min(len(board.stamps), board.window.area)
    return used * 16 * _drawn_size(board) ** 2 > MAX_ATLAS_BYTES


def _is_resampled(board: Board) -> bool:
    return abs(_drawn_size(board) - board.cell) > 1e-9 and not _too_large_to_stamp(board)


def needs_true_colour(board: Board) -> bool:
    """Whether the board's pixels mix more colours than a palette can foresee."""
    layered = any(len(stamp.shapes) > 1 for stamp in board.stamps)
    return _is_resampled(board) or (layered and _drawn_size(board) < _SMALLEST_DRAWN)


class BoardPainter:
    def __init__(self, board: Board, pixels: TrueColour) -> None:
        self._board, self._pixels = board, pixels
        x, y, width, height = board.box
        self._left, self._top = math.floor(x + 0.5), math.floor(y + 0.5)
        self._width = max(1, math.floor(x + width + 0.5) - self._left)
        self._height = max(1, math.floor(y + height + 0.5) - self._top)
        self._size = _drawn_size(board)
        self._chunk_rows = max(
            _CHUNK_CELLS // board.window.cols, min(256, 2**24 // board.window.cols)
        )
        self._chunks: dict[int, Array] = {}  # The last few, by their first row.
        self._lock = threading.Lock()
        self._drawn = np.zeros(len(board.stamps), bool)
        if not _too_large_to_stamp(board):
            # By pixel row, then entry: 0 is bare ground, then the four corners of each stamp.
            shape = self._size, 1 + 4 * len(board.stamps), self._size
            self._atlas: Array = np.zeros(shape, pixels.dtype)
            self._atlas[:, 0] = pixels.code(board.ground)

    def paint(self, canvas: Canvas) -> None:
        view = canvas.part(self._left, self._top, self._width, self._height)
        if not view.array.size:
            return
        top, left = view.top - self._top, view.left - self._left
        height, width = view.array.shape
        if _too_large_to_stamp(self._board):
            self._draw_each_tile(view)
        elif _is_resampled(self._board):
            view.array[:] = self._resampled(top, top + height)[:, left : left + width]
        else:
            self._stamp(view.array, top, left)

    def _stamp(self, target: Array, top: int, left: int) -> None:
        """Fills `target` with the board's pixels from (top, left), at the drawn size."""
        size, (height, width) = self._size, target.shape
        cells = self._cells(top // size, (top + height - 1) // size + 1)
        step = max(1, _CACHED_PIXELS // (cells.shape[1] * size * size))
        for row in range(0, len(cells), step):
            strips = self._atlas.take(cells[row : row + step], axis=1, mode="clip")
            rows = strips.swapaxes(0, 1).reshape(-1, cells.shape[1] * size)
            y = row * size - top % size
            target[max(y, 0) : y + len(rows)] = rows[max(-y, 0) : height - y, left : left + width]

    def _stamped(self, top: int, bottom: int) -> Array:
        rows = np.empty((bottom - top, self._board.window.cols * self._size), self._atlas.dtype)
        self._stamp(rows, top, 0)
        return rows

    def _resampled(self, top: int, bottom: int) -> Array:
        window, cell = self._board.window, self._board.cell
        # Below a pixel a cell, whole blocks are averaged first: that cancels the tiling's periods.
        block = max(4, 2 ** math.ceil(-math.log2(cell))) if cell < 1 else 1
        height, width = (side * self._size / block for side in (window.rows, window.cols))
        scale = height / self._height
        first, last = max(0, int(top * scale) - 3), min(math.ceil(height), int(bottom * scale) + 4)
        source = (
            self._averaged(first, last, block) if cell < 1 else as_image(self._stamped(first, last))
        )
        box = 0, top * scale - first, width, min(bottom * scale, height) - first
        method = Image.Resampling.HAMMING if cell > 8 else Image.Resampling.BILINEAR
        return as_pixels(source.resize((self._width, bottom - top), method, box))

    def _averaged(self, first: int, last: int, block: int) -> Image.Image:
        """Rows of blocks, each pixel the mean of block x block cells."""
        step = min(block, 256)  # In two stages, to bound the memory of very large blocks.
        rows = max(step, self._chunk_rows // step * step)
        end = min(last * block, self._board.window.rows)
        parts = [
            as_pixels(as_image(self._stamped(top, min(top + rows, end))).reduce(step))
            for top in range(first * block, end, rows)
        ]
        return as_image(np.concatenate(parts)).reduce(block // step)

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
        placed = board.stamped(board.window._replace(row=board.window.row + top, rows=rows))
        used = np.bincount(placed.stamp, minlength=len(board.stamps)) > 0
        for index in np.flatnonzero(used & ~self._drawn).tolist():
            draw = _kept_stamp if self._size <= _LARGEST_KEPT else _drawn_stamp
            corners = draw(board.stamps[index], board.ground, self._size, self._pixels)
            self._atlas[:, 1 + 4 * index : 5 + 4 * index] = corners.swapaxes(0, 1)
        self._drawn |= used

        grid = np.zeros((rows + 2, board.window.cols + 2), np.uint16)
        start = (placed.row.astype(np.intp) + 1) * grid.shape[1] + placed.col + 1
        for which in range(3):
            corner = np.array([stamp.corners[which % len(stamp.corners)] for stamp in board.stamps])
            offset = corner // 2 * grid.shape[1] + corner % 2
            entry = (1 + 4 * np.arange(len(corner)) + corner).astype(np.uint16)
            grid.ravel()[start + offset.take(placed.stamp)] = entry.take(placed.stamp)
        return grid[1:-1, 1:-1]

    def _draw_each_tile(self, view: Canvas) -> None:
        """For cells so large that stamps would fill the memory. There are few of them."""
        board, window = self._board, self._board.window
        view.array[:] = self._pixels.code(board.ground)
        first = max(0, int((view.top - board.y) / board.cell) - 1)
        rows = min(window.rows - first, int(len(view.array) / board.cell) + 4)
        placed = board.stamped(window._replace(row=window.row + first, rows=rows))
        for row, col, index in np.column_stack(placed).tolist():
            # Cell borders are moved onto pixel borders, so that abutting tiles leave no seam.
            xs = np.floor(board.x + (col + np.arange(3)) * board.cell + 0.5)
            ys = np.floor(board.y + (first + row + np.arange(3)) * board.cell + 0.5)
            if ys[2] <= view.top or ys[0] >= view.top + len(view.array):
                continue
            for shape in board.stamps[index].shapes:
                edges = edges_of(shape.path, shape.stroke, board.cell) / board.cell
                edges[:, ::2] = np.interp(edges[:, ::2], range(3), xs)
                edges[:, 1::2] = np.interp(edges[:, 1::2], range(3), ys)
                view.fill(edges, shape.colour)


def _drawn_stamp(stamp: Stamp, ground: Paint, size: int, pixels: TrueColour) -> Array:
    """The four corners of the stamp's box, each of size x size pixels."""
    # Layers and hairlines that share a pixel are drawn where they do not, and then averaged.
    zoom = -(-32 // size) if size < _SMALLEST_DRAWN and pixels.palette is None else 1
    box = Canvas.blank(pixels, 2 * size * zoom, 2 * size * zoom, ground).array
    for shape in stamp.shapes:
        pixels.blend(box, shape.colour, _stamp_cover(shape.path, shape.stroke, size * zoom))
    if zoom > 1:
        box = as_pixels(as_image(box).reduce(zoom))
    return box.reshape(2, size, 2, size).swapaxes(1, 2).reshape(4, size, size)


_kept_stamp = lru_cache(maxsize=128)(_drawn_stamp)  # A gallery draws the same ones again.


@lru_cache(maxsize=96)
def _stamp_cover(path: Path, stroke: float, size: int) -> Array:
    """Shared by every colour of one shape."""
    return coverage(edges_of(path, stroke, size), 2 * size, 2 * size)
