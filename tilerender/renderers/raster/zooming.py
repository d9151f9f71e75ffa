"""Paints the frames of a zoom.

Tiles are drawn on whole pixels, so in a slow zoom they would tremble. The board is therefore drawn
larger, once for each doubling, and each frame is resampled from that.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from ...model.tiles import Array
from ...model.window import Window
from ...scene.board import Board
from ...scene.page import Page
from .canvas import snap_to_pixels
from .frames import Frame
from .laying import split_at_board
from .page import Raster
from .pixels import TrueColour, as_image, as_pixels

_ENLARGED_PIXELS = 2_000_000  # A smaller picture is drawn at least this large, or else doubled.


def draw_zoom(pages: Sequence[Page], pixels: TrueColour) -> Iterator[Frame]:
    first, (page_width, page_height) = pages[0], pages[0].pixels
    under, board, over = split_at_board(first)
    left, top, width, height = snap_to_pixels(board.box)
    # The board may run off the page.
    bottom, right = min(top + height, page_height), min(left + width, page_width)
    part = np.s_[max(0, top) : bottom, max(0, left) : right]
    shown = np.s_[max(0, -top) : bottom - top, max(0, -left) : right - left]
    whole = Raster(replace(first, items=under + over), pixels).array()
    overlay = Raster(replace(first, background=None, items=over), TrueColour()).array()[part]
    words, enlargement = as_image(overlay) if overlay.any() else None, _Enlargement(width, height)
    for page in pages:
        picture = enlargement.resample(page.boards[0])[shown]
        if words:
            picture = as_pixels(Image.alpha_composite(as_image(picture), words))
        whole[part] = pixels.encode(picture[..., None].view(np.uint8))
        changed = np.s_[0:page_height, 0:page_width] if page is first else part
        yield Frame(page, pixels, whole, changed)


class _Enlargement:
    """A board with a power of two as its cell, so that every tile lies on whole pixels."""

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        self._least = min(max(math.sqrt(_ENLARGED_PIXELS / (width * height)), 1), 2)
        self._cell, self._window, self._image = 0.0, Window(0, 0, 0, 0), Image.Image()

    def resample(self, board: Board) -> Array:
        """Each board's window must lie within the last one's."""
        cell, window = 2.0 ** math.ceil(math.log2(board.cell * self._least)), board.window
        if cell != self._cell:
            self._draw(board, cell)
        x, y = (window.col - self._window.col) * cell, (window.row - self._window.row) * cell
        box = x, y, x + window.cols * cell, y + window.rows * cell
        image = self._image.resize(self._size, Image.Resampling.HAMMING, box)
        return as_pixels(image.convert("RGBA"))

    def _draw(self, board: Board, cell: float) -> None:
        pixel, (row, col, rows, cols) = max(1, round(1 / cell)), board.window
        # It starts on a whole pixel, and has a border for the filter to reach into.
        row, col = (at // pixel * pixel - 4 * pixel for at in (row, col))
        rows, cols = ((side // pixel + 10) * pixel for side in (rows, cols))
        self._cell, self._window, self._image = cell, Window(row, col, rows, cols), Image.Image()
        enlarged = replace(board, window=self._window, x=0, y=0, cell=cell)
        image = Raster(Page(cols * cell, rows * cell, board.ground, (enlarged,))).image()
        self._image = image if board.ground else image.convert("RGBa")
