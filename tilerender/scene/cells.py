"""Overlays that follow the cells: the ground's shape, lines round uncovered cells, and shading.

Lengths are in cells, from the top left of the window.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..model.arrangement import MAX_PIECE_CELLS, Arrangement
from ..model.shading import Shading
from ..model.tiles import Array
from ..model.window import Cell, Window
from ..styling.colours import Colour
from .board import Board
from .items import Rules, Shape
from .look import RULING, Look
from .page import Item
from .paths import Box, join_paths, polyline
from .walls import find_walls

_LARGEST_RULED = 128**2
_LARGEST_EDGED = 32**2  # Among more cells half a line is too fine to miss, and slows an animation.
_MOST_REMOVED = 256
_FIRM_LINE = 0.06


def covering(mask: Array) -> Iterator[Box]:
    """Boxes that make up the mask: its rows, and its columns again, so that no seam shows."""
    for is_across, lines in ((True, mask), (False, mask.T)):
        ends = np.argwhere(np.diff(lines, prepend=False, append=False)).reshape(-1, 4)
        for at, start, _, end in ends.tolist():
            yield Box(start, at, end - start, 1) if is_across else Box(at, start, 1, end - start)


def walls(owners: Array) -> Iterator[Box]:
    """Yields the lines between cells of different owners, as boxes with no area. The owner of
    what lies outside is 0."""
    for (top, left), (bottom, right) in find_walls(np.pad(owners, 1)):
        yield Box(left, top, right - left, bottom - top)


def ruling(look: Look, board: Board) -> Iterator[Item]:
    """Yields the uncovered cells among tiles of many sizes, which the board itself leaves out."""
    if board.window.area <= _LARGEST_RULED and (bare := board.uncovered()).any():
        yield from rule_cells(look, bare)


def rule_cells(look: Look, bare: Array) -> Iterator[Item]:
    if look.theme.ground:
        yield Rules(tuple(covering(bare)), look.theme.background)
    owners = np.where(bare, 1 + np.arange(bare.size).reshape(bare.shape), 0)
    yield trace_border(owners, RULING, look.ruling)


def trace_border(owners: Array, width: float, colour: Colour) -> Rules:
    return Rules(tuple(wall.grown(width / 2) for wall in walls(owners)), colour)


def edging(look: Look, board: Board) -> Iterator[Item]:
    """Yields a line round the uncovered cells. Each cell draws only its own half of a line, so
    without it the lines beside them would be half as heavy as those between tiles."""
    theme, most = look.theme, _LARGEST_RULED if look.ruled else _LARGEST_EDGED
    if board.window.area > most or not (theme.ground or look.ruled):
        return
    edged = board.uncovered() if theme.ground else board.inside(board.window)
    width = look.grain * (theme.gap if theme.ground else RULING)
    if width and edged.any():
        yield trace_border(edged, width, theme.ground or look.ruling)


def list_removed(arrangement: Arrangement, shading: Shading | None) -> tuple[Cell, ...]:
    """Returns the holes that are drawn as cut away, and not with the theme's mark.

    On a board with no Ls, a mark among shaded cells looks like a counter, as do several marks.
    """
    holes, is_small = arrangement.holes, arrangement.whole.area <= MAX_PIECE_CELLS
    is_cut = (shading or holes[1:]) and len(holes) <= _MOST_REMOVED
    return holes if is_cut and is_small and not len(arrangement.within(arrangement.whole)) else ()


def mark_removed(
    look: Look, window: Window, inside: Array, removed: Sequence[Cell]
) -> Iterator[Item]:
    """Yields a firm line round what is left. A gap that the board encloses gets a cross, or it
    would look like one more square."""
    if not removed:
        return
    theme = look.theme
    if not theme.ground and not look.arrangement.count:
        yield trace_border(inside, _FIRM_LINE, theme.ink)
    around = np.pad(inside, 1)
    for row, col in removed:
        y, x = row - window.row, col - window.col
        if window.holds(row, col) and around[y : y + 3, x : x + 3].sum() > 5:
            ends = [[(x + 0.2, y + a), (x + 0.8, y + 1 - a)] for a in (0.2, 0.8)]
            yield Shape(join_paths(map(polyline, ends)), look.muted_ink, _FIRM_LINE)
