"""Keeps the colour rule in pixels: finds the neighbours that an image could run together, moves
their colours apart, and chooses the pixels by which a lossy format checks them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...colours.lab import to_lab
from ...colours.rule import Seen, choose_apart, keep_apart
from ...draw.board import Board
from ...draw.scene import Item, Page
from ...geometry.paths import Box
from ...tiling.tiles import Array, Tiles, touching_pairs
from ...tiling.window import Window

SMALL_CELL = 4  # Under this many pixels, even the middle of a square may hold some of the gap.
SAFE_GAP = 1.5  # In CIE76, this is too little to see, and enough to outlast rounding.
_STRIP_CELLS = 2**19
_FEW_COLOURS = 64
_MOST_COMPARED = 2**15  # Of more pairs than this, some are all but sure to be close.
_TINT = 2  # In levels of red or blue.
_TINTS = _TINT * np.array([(red, 0, blue) for red in (0, 1, -1) for blue in (0, 1, -1)])

_MOST_BLEND = 96  # A pixel further than this from its tile's colour shows a label or a line.


def measure_difference(rgb: Array, other: Array) -> Array:
    """Returns it for the channel that differs most."""
    red, green, blue = np.moveaxis(np.maximum(rgb, other) - np.minimum(rgb, other), -1, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue))


def has_close_colours(board: Board) -> bool:
    """Tells, without listing the tiles, whether there may be such neighbours."""
    pairs = board.tile_set.pairs
    return len(pairs) > _MOST_COMPARED or bool(_are_close(board, pairs).any())


def recolour(pages: Sequence[Page], choose: Callable[[Board], Array]) -> list[Page]:
    """Gives each board the colours that are chosen for it. Frames that shared theirs still do."""
    examples = {board.tile_set: board for page in pages for board in page.boards}
    changed = {
        tile_set: replace(tile_set, rgb=rgb)
        for tile_set, board in examples.items()
        if not np.array_equal(rgb := choose(board), board.rgb)
    }

    def repaint(item: Item) -> Item:
        if isinstance(item, Board) and item.tile_set in changed:
            return replace(item, tile_set=changed[item.tile_set])
        return item

    return [replace(page, items=tuple(map(repaint, page.items))) for page in pages]


def keep_colours_apart(pages: Sequence[Page], gap: float, seen: Seen = to_lab) -> list[Page]:
    """Moves the colours that may touch at least `gap` apart."""
    return recolour(pages, lambda b: keep_apart(b.rgb, b.tile_set.pairs, gap, seen=seen))


def keep_blends_apart(pages: Sequence[Page]) -> list[Page]:
    """Tiny tiles blend with their gaps, and colours that all but match would round to one."""
    return recolour(pages, _separate_blends)


def _separate_blends(board: Board) -> Array:
    if board.cell >= SMALL_CELL or board.seamless:
        return board.rgb
    rgb = keep_apart(board.rgb, board.tile_set.pairs, SAFE_GAP)
    if len(rgb) <= _FEW_COLOURS or np.ptp(rgb, axis=1).any():
        return rgb
    # A grey mosaic gets tints too faint to see. Two greys with unlike shares of the gap can blend
    # to the same pixel, but two tints cannot.
    tinted = (rgb[:, None] + _TINTS).clip(0, 255).astype(np.uint8)
    return choose_apart(lambda rows: tinted[rows], rgb, board.tile_set.pairs, _TINT, seen=_see_tint)


def _see_tint(rgb: Array) -> Array:
    return np.asarray(rgb - rgb[..., 1:2].astype(float))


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
        if only_close and not has_close_colours(board):
            continue
        for tiles, paint in _list_strips(board):
            pairs = touching_pairs(tiles)
            pairs = pairs[_are_close(board, paint[pairs])] if only_close else pairs
            at, shows = _find_middles(page, board, tiles, smallest)
            rgb = picture[at, :3]
            shows &= measure_difference(rgb, board.rgb[paint]) <= _MOST_BLEND
            codes, (first, second) = rgb @ (1, 2**8, 2**16), pairs.T
            # Each square of one tile is compared with each of the other's.
            differ = codes[:, None, first] != codes[:, second]
            own, other, pair = np.nonzero(differ & shows[:, None, first] & shows[:, second])
            yield np.column_stack([at[own, first[pair]], at[other, second[pair]]])


def _list_strips(board: Board) -> Iterator[tuple[Tiles, Array]]:
    """Yields the tiles of each, and their rows of the colours. Strips overlap by a row of cells."""
    row, col, rows, cols = board.window
    step = rows if board.arrangement.mixed else max(2, _STRIP_CELLS // cols)
    for top in range(0, rows, step):
        tiles, paint = board.tiles(Window(row + top, col, min(step + 1, rows - top), cols))
        if len(tiles):
            yield tiles, paint


def _find_middles(page: Page, board: Board, tiles: Tiles, smallest: int) -> tuple[Array, Array]:
    """Returns, by square and tile, the pixel in its middle, and whether enough of it shows."""
    starts, ends = board.locate(tiles, Box(0, 0, *page.pixels))
    x, y = np.minimum((starts + ends).T / 2, np.subtract(page.pixels, 1)).astype(np.intp).T
    shows = (ends - starts > smallest - 0.01).all(axis=0)
    return (y * page.pixels[0] + x).reshape(3, -1), shows.reshape(3, -1)
