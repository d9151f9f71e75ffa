"""The pixels by which a lossy format checks the colour rule: one amid each square of a tile."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ...model.tiles import SQUARES, Array, Tiles
from ...scene.board import Board
from ...scene.page import Page
from .neighbours import find_neighbours, measure_difference

_MOST_BLEND = 96  # A pixel further than this from its tile's colour shows a label or a line.


def find_probes(page: Page, picture: Array, only_close: bool, smallest: int = 1) -> Iterator[Array]:
    """Yields, a strip at a time, pairs of pixels that show two neighbours in different colours.

    `picture` is the page without loss, with a row of channels for each pixel. Pixels are
    numbered in reading order. A square is left out unless `smallest` pixels of it show each way.
    """
    for board in page.boards:
        for tiles, paint, pairs in find_neighbours(board, only_close):
            ends: tuple[list[tuple[Array, ...]], ...] = [], []
            for square in SQUARES:
                at, shows = _locate(page, board, tiles, square, smallest)
                rgb = picture[at, :3]
                shows &= measure_difference(rgb, board.rgb[paint]) <= _MOST_BLEND
                for end, which in zip(ends, pairs.T, strict=True):
                    end.append((at[which], rgb.take(which, 0), shows[which]))
            found = []
            for (at, rgb, shows), (other_at, other_rgb, other_shows) in product(*ends):
                differ = shows & other_shows & (measure_difference(rgb, other_rgb) > 0)
                found.append(np.column_stack([at[differ], other_at[differ]]))
            if any(map(len, found)):
                yield np.vstack(found)


def _locate(
    page: Page, board: Board, tiles: Tiles, square: int, smallest: int
) -> tuple[Array, Array]:
    """Returns the pixel amid that square of each tile, and whether enough of it shows."""
    (width, height), (row, col, rows, cols) = page.pixels, board.window
    top, left = tiles.square(square)
    middles, shows = [], np.ones(len(tiles), bool)
    for start, cells, origin, side in (
        (top - row, rows, board.y, height),
        (left - col, cols, board.x, width),
    ):
        edges = np.clip([start, start + tiles.scales], 0, cells) * float(board.cell) + origin
        low, high = edges.clip(0, side)
        middles.append(np.minimum((low + high) / 2, side - 1).astype(np.intp))
        shows &= high - low > smallest - 0.01
    return middles[0] * width + middles[1], shows
