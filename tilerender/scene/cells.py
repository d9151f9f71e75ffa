"""Overlays that follow the cells: the ground's shape, lines round uncovered cells, and shading.

Lengths are in cells, from the top left of the window.
"""

from collections.abc import Iterator

import numpy as np

from ..model.shading import Shading
from ..model.tiles import Array
from ..model.window import Window
from ..paint.lab import is_light
from ..styling.colours import mix
from .board import Board
from .items import Rules
from .look import RULING, Look
from .page import Item
from .paths import Box

_LARGEST_RULED = 128**2
_LARGEST_EDGED = 32**2  # Among more cells half a line is too fine to miss, and slows an animation.
_BADGE = 0.56  # The side of the mark on a shaded cell that a tile covers.


def runs_in(mask: Array) -> Iterator[tuple[int, int, int]]:
    """Yields the row, the start and the length of each stretch of a row that is set."""
    padded = np.pad(mask, ((0, 0), (1, 1)))
    for row, start, _, end in np.argwhere(padded[:, 1:] != padded[:, :-1]).reshape(-1, 4).tolist():
        yield row, start, end - start


def covering(mask: Array) -> Iterator[Box]:
    """Boxes that make up the mask: its rows, and its columns again, so that no seam shows."""
    yield from (Box(x, y, length, 1) for y, x, length in runs_in(mask))
    yield from (Box(x, y, 1, length) for x, y, length in runs_in(mask.T))


def walls(owners: Array) -> Iterator[Box]:
    """Yields the longest straight lines between cells of different owners, as boxes with no
    area."""
    across = owners.T
    yield from (Box(x, y + 1, length, 0) for y, x, length in runs_in(owners[1:] != owners[:-1]))
    yield from (Box(x + 1, y, 0, length) for x, y, length in runs_in(across[1:] != across[:-1]))


def ruling(look: Look, board: Board) -> Iterator[Item]:
    """Yields the uncovered cells among tiles of many sizes, which the board itself leaves out."""
    if board.window.area > _LARGEST_RULED or not (bare := board.uncovered()).any():
        return
    if look.theme.ground:
        yield Rules(tuple(covering(bare)), look.theme.background)
    owners = np.where(bare, 1 + np.arange(bare.size).reshape(bare.shape), 0)
    yield Rules(tuple(wall.grown(RULING / 2) for wall in walls(owners)), look.ruling)


def edging(look: Look, board: Board) -> Iterator[Item]:
    """Yields a line round the uncovered cells. Each cell draws only its own half of a line, so
    without it the lines beside them would be half as heavy as those between tiles."""
    theme, most = look.theme, _LARGEST_RULED if look.ruled else _LARGEST_EDGED
    if board.window.area > most or not (theme.ground or look.ruled):
        return
    edged = board.uncovered() if theme.ground else board.inside(board.window)
    width = look.grain * (theme.gap if theme.ground else RULING)
    lines = (wall.placed(1, -1, -1).grown(width / 2) for wall in walls(np.pad(edged, 1)))
    if width and (boxes := tuple(lines)):
        yield Rules(boxes, theme.ground or look.ruling)


def shade(look: Look, board: Board, shading: Shading) -> Iterator[Item]:
    """Fills a bare cell. A tile keeps its colour, and gets a square on each shaded cell."""
    theme, window = look.theme, board.window
    tiles, rows = board.tiles()
    paint = tiles.on_grid(rows.astype(np.int32), window, -1)
    shaded = _mask(shading, window) & ((paint >= 0) | board.uncovered(window, tiles))
    lit, bare = is_light(board.rgb).tolist(), mix(theme.background, theme.ink, 0.32)
    for row in np.unique(paint[shaded]).tolist():
        if row < 0:
            colour, inset = bare, RULING / 2
        elif not look.shape.covers:
            colour, inset = bare, (1 - _BADGE / 2) / 2
        else:
            coat = "#000000" if lit[row] else "#ffffff"
            colour, inset = mix(board.fills[row], coat, 0.3), (1 - _BADGE) / 2
        cells = np.argwhere(shaded & (paint == row)).tolist()
        yield Rules(tuple(Box(x, y, 1, 1).grown(-inset) for y, x in cells), colour)


def _mask(shading: Shading, window: Window) -> Array:
    mask = np.zeros(window[2:], bool)
    for row, col in shading.cells:
        if window.holds(row, col):
            mask[row - window.row, col - window.col] = True
    if not shading.pattern:
        return mask
    pattern = np.array([[mark == "#" for mark in row] for row in shading.pattern])
    rows, cols = (
        (start % period + np.arange(length)) % period
        for start, length, period in zip(window[:2], window[2:], pattern.shape, strict=True)
    )
    return np.asarray(pattern[np.ix_(rows, cols)])
