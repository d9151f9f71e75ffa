"""Keeps the colour rule in pixels: finds the neighbours that an image could run together, moves
their colours apart, and chooses the pixels by which a lossy format checks them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ...colours.indices import every_pair
from ...colours.lab import to_lab
from ...colours.rule import Seen, choose_apart, keep_apart
from ...draw.board import Board
from ...draw.outlines import TileSet
from ...draw.scene import Page
from ...tiling.adjacency import distinct_pairs, touching_pairs
from ...tiling.tiles import SQUARES, Array, Tiles
from ...tiling.window import Window

SMALL_CELL = 4  # Under this many pixels, even the middle of a square may hold some of the gap.
SAFE_GAP = 1.5  # In CIE76, this is too little to see, and enough to outlast rounding.
_STRIP_CELLS = 2**19
_FEW_COLOURS = 64
_TINT = 2  # In levels of red or blue.
_TINTS = _TINT * np.array([(red, 0, blue) for red in (0, 1, -1) for blue in (0, 1, -1)])

_MOST_BLEND = 96  # A pixel further than this from its tile's colour shows a label or a line.


def measure_difference(rgb: Array, other: Array) -> Array:
    """Returns it for the channel that differs most."""
    red, green, blue = (np.maximum(rgb, other) - np.minimum(rgb, other)).T
    largest: Array = np.maximum(np.maximum(red, green), blue)
    return largest


def has_close_colours(board: Board) -> bool:
    """Tells, without listing the tiles, whether there may be such neighbours."""
    colouring, count = board.colouring, len(board.rgb)
    if colouring.meetings is not None and count == colouring.hues * colouring.shades:
        return bool(_are_close(board, colouring.meetings).any())
    return count > _FEW_COLOURS or bool(_are_close(board, every_pair(count)).any())


def find_neighbours(board: Board, only_close: bool) -> Iterator[tuple[Tiles, Array, Array]]:
    """Yields the tiles of each strip of the board, the rows of their colours, and the pairs."""
    if only_close and not has_close_colours(board):
        return
    row, col, rows, cols = board.window
    step = rows if board.arrangement.mixed else max(2, _STRIP_CELLS // cols)
    for top in range(0, rows, step):
        tiles, paint = board.tiles(Window(row + top, col, min(step + 1, rows - top), cols))
        if len(tiles):
            pairs = touching_pairs(tiles)
            yield tiles, paint, pairs[_are_close(board, paint[pairs])] if only_close else pairs


def separate_colours(board: Board, gap: float) -> Array:
    """Returns the board's colours, with neighbours moved at least `gap` apart."""
    found = find_neighbours(board, only_close=True)
    strips = [distinct_pairs(paint[pairs]) for _, paint, pairs in found]
    return keep_apart(board.rgb, np.vstack([np.empty((0, 2), int), *strips]), gap)


def repaint(page: Page, colours: list[Array]) -> Page:
    """Gives each of the page's boards its table of `colours`."""
    boards = {
        id(board): replace(board, tile_set=replace(board.tile_set, rgb=rgb))
        for board, rgb in zip(page.boards, colours, strict=True)
        if not np.array_equal(rgb, board.rgb)
    }
    return replace(page, items=tuple(boards.get(id(item), item) for item in page.items))


def keep_blends_apart(pages: Sequence[Page]) -> list[Page]:
    """Tiny tiles blend with their gaps, and colours that all but match would round to one."""
    return [tint_greys(page) for page in keep_colours_apart(pages, SAFE_GAP, _is_blended)]


def tint_greys(page: Page) -> Page:
    """Gives the tiny tiles of a grey mosaic tints too faint to see. Two greys with unlike shares
    of the gap can blend to the same pixel, but two tints cannot."""

    def tint(board: Board) -> Array:
        rgb = board.rgb
        if not _is_blended(board) or len(rgb) <= _FEW_COLOURS or np.ptp(rgb, axis=1).any():
            return rgb

        def list_tints(rows: Array) -> Array:
            tinted: Array = (rgb[rows, None] + _TINTS).clip(0, 255).astype(np.uint8)
            return tinted

        def see_tint(colours: Array) -> Array:
            over_green: Array = colours - colours[..., 1:2].astype(float)
            return over_green

        return choose_apart(list_tints, rgb, board.tile_set.pairs, _TINT, seen=see_tint)

    return repaint(page, [tint(board) for board in page.boards])


def keep_colours_apart(
    pages: Sequence[Page], gap: float, needs_it: Callable[[Board], bool], seen: Seen = to_lab
) -> list[Page]:
    """Moves the colours that may touch at least `gap` apart, in the same way on every page."""
    moved: dict[TileSet, Array] = {}
    for board in (board for page in pages for board in page.boards):
        if needs_it(board) and board.tile_set not in moved:
            moved[board.tile_set] = keep_apart(board.rgb, board.tile_set.pairs, gap, seen=seen)
    return [
        repaint(page, [moved.get(board.tile_set, board.rgb) for board in page.boards])
        for page in pages
    ]


def _is_blended(board: Board) -> bool:
    return board.cell < SMALL_CELL and not board.seamless


def _are_close(board: Board, pairs: Array) -> Array:
    """The bounds allow for JPEG's error, which is greatest among the smallest tiles."""
    first, second = (board.rgb.take(rows, 0) for rows in pairs.T)
    return measure_difference(first, second) < (34 if board.cell < SMALL_CELL else 16)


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
