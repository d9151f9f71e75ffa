"""Paints any board, a square of a tile at a time: tiles of many sizes, many colours or huge cells.

The borders of squares are moved onto those of pixels, so that gaps are even and leave no seam.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...model.tiles import Array
from ...scene.board import Board
from .canvas import Canvas, snap_to_pixels
from .masks import mask_of
from .pixels import TrueColour, shrink

_SMALL = 64  # Pixels. Squares up to this are copied many at once; larger ones are clipped singly.
_UNEVEN = 6  # Below this many pixels, a square that is one pixel wider than the next shows.


def zoom_for(board: Board) -> int:
    """Returns how many times larger to draw the board, so that tiny squares come out even."""
    sides = board.tile_set.scales * board.cell
    uneven = (sides < _UNEVEN) & (abs(sides - np.rint(sides)) > 1e-9 * sides)
    if board.arrangement.mixed and uneven.any():  # A speck round the hole is not worth it.
        scales = board.arrangement.within(board.window).scales.astype(float)
        areas = [3 * (scales[scales <= scale] ** 2).sum() for scale in board.tile_set.scales]
        uneven &= np.array(areas) > 0.02 * board.window.area
    return max(2, round(min(_UNEVEN / sides[uneven].min(), 4))) if uneven.any() else 1


class SquarePainter:
    def __init__(self, board: Board, pixels: TrueColour) -> None:
        self._zoom, self._pixels = zoom_for(board), pixels
        self._box = snap_to_pixels(board.box)
        self._board = board.placed(self._zoom, 0, 0)
        self._scales = np.array([outline.scale for outline in board.outlines])
        self._covers = np.array([[c in each.corners for c in range(4)] for each in board.outlines])

    def paint(self, canvas: Canvas) -> None:
        view, zoom = canvas.part(*self._box), self._zoom
        height, width = view.array.shape
        step = max(16, height // zoom**2)
        for start in range(0, height if width else 0, step):
            strip = view.array[start : start + step]
            drawn = self._draw_pixels(
                view.left * zoom, (view.top + start) * zoom, width * zoom, len(strip) * zoom
            )
            strip[:] = shrink(drawn, zoom, opaque=bool(self._board.ground))

    def _draw_pixels(self, left: int, top: int, width: int, height: int) -> Array:
        """These pixels of the zoomed page."""
        board, pixels = self._board, self._pixels
        padded = Canvas.blank(pixels, width + 2 * _SMALL, height + 2 * _SMALL, board.ground).array
        inner = padded[_SMALL:-_SMALL, _SMALL:-_SMALL]
        squares = self._squares(left, top, width, height)
        breaks = np.flatnonzero(np.diff(squares[:4]).any(axis=0)) + 1
        for group in np.split(squares, breaks, axis=1) if squares.size else ():
            index, corner, tall, wide = group[:4, 0].tolist()
            outline, (ys, xs, paints) = board.outlines[index], group[4:]
            if max(tall, wide) <= _SMALL:
                used, which = np.unique(paints, return_inverse=True)
                mask = mask_of(outline, corner, tall, wide)
                places = sliding_window_view(padded, (tall, wide), writeable=True)
                tinted = mask.tint(board.rgb[used], board.ground, pixels)
                places[ys + _SMALL, xs + _SMALL] = tinted[which]
                continue
            for y, x, paint in group[4:].T.tolist():
                rows, cols = slice(max(-y, 0), height - y), slice(max(-x, 0), width - x)
                mask = mask_of(outline, corner, tall, wide, rows, cols)
                tinted = mask.tint(board.rgb[[paint]], board.ground, pixels)
                inner[max(y, 0) : y + tall, max(x, 0) : x + wide] = tinted[0]
        return inner

    def _squares(self, left: int, top: int, width: int, height: int) -> Array:
        """Those that show, sorted, as rows of: outline, corner, height, width, y, x, paint."""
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
        table = np.array([outline, corner, bottom - y, right - x, y, x, paint])[:, shows]
        return table[:, np.lexsort(table[:4])]
