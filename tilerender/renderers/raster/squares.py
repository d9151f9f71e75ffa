"""Paints any board, a square of a tile at a time: tiles of many sizes, many colours or huge cells.

The borders of squares are moved onto those of pixels, so that gaps are even and leave no seam.
"""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...model.tiles import Array
from ...scene.board import Board
from .canvas import Canvas, snap_to_pixels
from .mask_store import LARGEST_KEPT, Square, find_store
from .masks import draw_masks, tint_masks
from .pixels import PixelBox, TrueColour, shrink

_SMALL = 64  # Pixels. Squares up to this are copied many at once; larger ones are clipped singly.
_UNEVEN = 6  # Below this many pixels, a square that is one pixel wider than the next shows.
_ZOOMED_PIXELS = 2**20  # A zoomed board is drawn in strips of about this many.


class _Squares(NamedTuple):
    """Parallel arrays. Lengths are in pixels, and places are from the top left of a strip."""

    outline: Array
    corner: Array
    height: Array
    width: Array
    y: Array
    x: Array
    paint: Array

    def where(self, which: Array) -> _Squares:
        return _Squares(*(column[which] for column in self))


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
        self._store = find_store(board.tile_set)
        self._scales = np.array([outline.scale for outline in board.outlines])
        self._covers = np.array([[c in each.corners for c in range(4)] for each in board.outlines])

    def paint(self, canvas: Canvas) -> None:
        view, zoom = canvas.part(*self._box), self._zoom
        height, width = view.array.shape
        if not view.array.size:
            return
        strips = 1 if zoom == 1 else -(-height * width * zoom**2 // _ZOOMED_PIXELS)
        step = max(16, -(-height // strips))
        for start in range(0, height, step):
            strip = view.array[start : start + step]
            drawn, box = self._draw_pixels(
                view.left * zoom, (view.top + start) * zoom, width * zoom, len(strip) * zoom
            )
            strip[:] = shrink(drawn, zoom, bool(self._board.ground), box)

    def _draw_pixels(self, left: int, top: int, width: int, height: int) -> tuple[Array, PixelBox]:
        """Returns an array, and the box in it that holds these pixels of the zoomed page. The rest
        is room for small squares to overhang, which spares clipping them."""
        squares = self._find_squares(left, top, width, height)
        sides = np.maximum(squares.height, squares.width)
        pad = int(sides[sides <= _SMALL].max(initial=0))
        padded = Canvas.blank(self._pixels, width + 2 * pad, height + 2 * pad, self._board.ground)
        inner = padded.part(pad, pad, width, height).array
        if (is_huge := sides > LARGEST_KEPT).any():
            self._draw_huge(inner, squares.where(is_huge))
            squares = squares.where(~is_huge)
        if len(squares.y):
            self._copy_kept(padded.array, inner, pad, squares)
        return padded.array, (pad, pad, pad + width, pad + height)

    def _draw_huge(self, target: Array, squares: _Squares) -> None:
        (height, width), patches = target.shape, []
        for *square, y, x, _ in np.array(squares).T.tolist():
            rows, cols = slice(max(-y, 0), height - y), slice(max(-x, 0), width - x)
            patches.append(self._store.cut_patch(Square(*square), rows, cols))
        masks, rgb, ground = draw_masks(patches), self._board.rgb[squares.paint], self._board.ground
        colours, starts = tint_masks(masks, np.arange(len(masks)), rgb, ground, self._pixels)
        for mask, start, y, x in zip(masks, starts, squares.y, squares.x, strict=True):
            _copy_one(target, mask.indices, colours[start:], max(y, 0), max(x, 0))

    def _copy_kept(self, padded: Array, inner: Array, pad: int, squares: _Squares) -> None:
        """A stamp is a mask in one colour. Sorting brings equal sizes and stamps together."""
        board = self._board
        limits = LARGEST_KEPT + 1, LARGEST_KEPT + 1, len(board.outlines), 4, len(board.rgb) or 1
        keys = squares.height, squares.width, squares.outline, squares.corner, squares.paint
        codes = np.ravel_multi_index(keys, limits)
        order = codes.argsort()
        squares, codes = squares.where(order), codes[order]
        stamps, stamp_of = _find_changes(codes)
        kinds, mask_of = _find_changes(codes[stamps] // limits[-1])
        wanted = np.array(squares.where(stamps[kinds])[:4]).T.tolist()
        masks = self._store.fetch([Square(*square) for square in wanted])
        rgb = board.rgb.take(squares.paint[stamps], axis=0)
        colours, starts = tint_masks(masks, mask_of, rgb, board.ground, self._pixels)
        sizes = _find_changes(codes // math.prod(limits[2:]))[0].tolist()
        for first, last in pairwise([*sizes, len(codes)]):
            stamp, ys, xs = stamp_of[first:last], squares.y[first:last], squares.x[first:last]
            if max(squares.height[first], squares.width[first]) > _SMALL:
                for each, y, x in zip(stamp.tolist(), ys.tolist(), xs.tolist(), strict=True):
                    _copy_one(inner, masks[mask_of[each]].indices, colours[starts[each] :], y, x)
                continue
            used = slice(stamp[0], stamp[-1] + 1)
            mask = mask_of[used]
            stack = np.array([each.indices for each in masks[mask[0] : mask[-1] + 1]])
            indices = stack.take(mask - mask[0], axis=0) + starts[used, None, None]
            tinted = colours.take(indices, mode="wrap")  # That is the quickest mode.
            if len(tinted) < len(stamp):
                tinted = tinted.take(stamp - stamp[0], axis=0)
            sliding_window_view(padded, stack.shape[1:], writeable=True)[ys + pad, xs + pad] = (
                tinted
            )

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


def _find_changes(values: Array) -> tuple[Array, Array]:
    """Returns where each run of equal values starts, and the number of each value's run."""
    is_new = np.ones(len(values), bool)
    is_new[1:] = values[1:] != values[:-1]
    return np.flatnonzero(is_new), is_new.cumsum() - 1


def _copy_one(target: Array, indices: Array, colours: Array, y: int, x: int) -> None:
    """Most rows of a large square repeat the last, and copying is quicker than looking up."""
    part = target[max(y, 0) : y + len(indices), max(x, 0) : x + indices.shape[1]]
    shown = np.ascontiguousarray(indices[max(-y, 0) :, max(-x, 0) :][: len(part), : part.shape[1]])
    is_new = np.ones(len(shown), bool)
    is_new[1:] = (shown[1:] != shown[:-1]).any(axis=1)
    part[:] = colours.take(shown[is_new], mode="wrap").take(is_new.cumsum() - 1, axis=0)
