"""Lines and numbers over a board. Lengths are in cells, from the top left of its window."""

from collections.abc import Iterator
from itertools import count, product

import numpy as np

from ..model.errors import warn
from ..model.tiles import Array
from ..model.triomino import Window
from ..solvers.golomb import golomb
from ..styling.colours import readable_on
from ..styling.theme import Theme
from .fonts import CAP_HEIGHT
from .items import Board, Group, Item, Rules, Text
from .look import Look
from .paths import Box

_SUPERTILE_RATIO = 0.6  # Each size of supertile has lines this much lighter than the next.
_MOST_BLOCKS_CUT = 32  # Along a side. More lines than that would only darken the board.


def supertile_lines(look: Look, board: Board, labelled: bool) -> Iterator[Item]:
    """The outlines of the L-shaped groups of 4, 16, 64... tiles, heavier as they grow.

    The groups of one size are the tiles of the same problem on a coarser board.
    """
    theme, tiling, window = look.theme, board.tiling, board.window
    side = window.longer_side
    colour = theme.supertile_colour or theme.behind
    # Lines in the page's colour read as wider gaps. A small board needs no such help.
    as_gaps = colour == theme.background
    if not theme.supertiles or not tiling.depth or (as_gaps and (side < 32 or look.transparent)):
        return
    top = min(tiling.depth, (side - 1).bit_length()) - 1
    # The width is as the theme says at side 64. It stays under a cell, so no tile is hidden,
    # and clear of any numbers.
    widest = 0.3 if labelled else 0.9
    extra = min(max(0.0, theme.supertiles - theme.gap) * (side / 64) ** 0.6, widest - theme.gap)
    row, col = tiling.holes[0]
    boxes: list[Box] = []
    for level in range(top, max(0, top - 5), -1):
        if (width := extra * _SUPERTILE_RATIO ** (top - level)) < theme.gap / 2:
            break
        coarse = golomb(tiling.rows >> level, (row >> level, col >> level))
        part = Window(*(value >> level for value in window)).grown(2)
        tiles = coarse._tiles(part.clipped(coarse._whole))
        owners = tiles.spread(np.arange(len(tiles)), part, -1)
        if part.holds(*coarse.holes[0]):
            owners[(row >> level) - part.row, (col >> level) - part.col] = -2
        origin = (part.col << level) - window.col, (part.row << level) - window.row
        for wall in _walls(owners):
            if line := _within(window, wall.placed(1 << level, *origin)):
                on_border = line.y in (0, window.rows) if line.width else line.x in (0, window.cols)
                if not (on_border and as_gaps):
                    boxes.append(line.grown((theme.gap + width) / 2))
    if boxes:
        yield Rules(tuple(boxes), colour)


def _walls(owners: Array) -> Iterator[Box]:
    """The longest straight lines between cells of different owners, as boxes with no area."""
    for upright, grid in enumerate((owners, owners.T)):
        wall = np.pad(grid[1:] != grid[:-1], ((1, 0), (1, 1)))
        ends = np.argwhere(wall[:, 1:] != wall[:, :-1]).reshape(-1, 4).tolist()
        for line, start, _, end in ends:
            yield Box(line, start, 0, end - start) if upright else Box(start, line, end - start, 0)


def cuts(theme: Theme, board: Board, steps: int, weight: float) -> Rules:
    """The lines along which the first `steps` levels divide the board. They cross no tile."""
    tiling, window = board.tiling, board.window
    side, depth = window.longer_side, tiling.depth or 0

    def near(coordinate: float) -> float:
        """The length of a line with a very distant end would be too coarse as a float."""
        return min(max(coordinate, -1), side + 1)

    boxes = []
    for level in range(depth, max(depth - steps, 0), -1):
        if side >> level > _MOST_BLOCKS_CUT:
            break
        reach = 1 << (level - 1)
        half_width = weight * max(0.035, min(side / 300, reach / 24))
        rows, cols = (
            range((start >> level << level) + reach, start + length + reach, 2 * reach)
            for start, length in (window[::2], window[1::2])
        )
        for row, col in product(rows, cols):
            # Of two cells across the centre, at least one belongs to the block's own tile.
            around = tiling.tile_at(row - 1, col - 1), tiling.tile_at(row, col)
            notch = next(tile.notch for tile in around if tile and tile.level == level)
            for towards, right, down in (("n", 0, -1), ("s", 0, 1), ("w", -1, 0), ("e", 1, 0)):
                ends = (0 if towards in notch else min(1 + half_width, reach)), reach
                x0, x1 = sorted(near(col - window.col + right * end) for end in ends)
                y0, y1 = sorted(near(row - window.row + down * end) for end in ends)
                if line := _within(window, Box(x0, y0, x1 - x0, y1 - y0)):
                    boxes.append(line.grown(half_width))
    return Rules(tuple(boxes), theme.ink)


def _within(window: Window, line: Box) -> Box | None:
    """The part of a level or upright line that lies in the window."""
    left, right = max(line.x, 0), min(line.x + line.width, window.cols)
    top, bottom = max(line.y, 0), min(line.y + line.height, window.rows)
    seen = left <= right and top <= bottom and (left, top) != (right, bottom)
    return Box(left, top, right - left, bottom - top) if seen else None


def number_size(look: Look) -> float:
    digits = len(str(look.colouring.tiling.tile_count))
    return min(0.42, 0.62 / look.typeface.width("0" * digits, bold=True))


def tile_numbers(look: Look, board: Board) -> Iterator[Text]:
    tiling, window = board.tiling, board.window
    tiles, indices = board.tiles()
    size = number_size(look)
    if size < 0.1:
        warn(
            "this board's tile numbers are too long to read in a cell; --style numbers prints them"
        )
    numbers = (tiling._positions(tiles) + 1).tolist()
    for tile, index, number in zip(tiles, indices.tolist(), numbers, strict=True):
        row, col = tile.elbow
        if window.holds(row, col):
            at = col - window.col + 0.5, row - window.row + 0.5 + size * CAP_HEIGHT / 2
            ink = readable_on(board.fills[index])
            yield look.typeface.line(str(number), at, size, ink, bold=True, align=0.5)


def with_coordinates(look: Look, window: Window, picture: Group) -> Group:
    """Adds row and column numbers, at a stride that keeps them apart."""
    size = max(0.3, window.longer_side / 56)
    pad = look.theme.frame + 0.6 * size

    def numbers(first: int, length: int, room: float) -> range:
        strides = (factor * 10**power for power in count() for factor in (1, 2, 5))
        stride = next(stride for stride in strides if stride >= room)
        return range(first + (-first % stride if stride < length else 0), first + length, stride)

    def widest(last: int) -> float:
        return look.typeface.width("0" * len(str(last))) * size

    across = widest(window.col + window.cols - 1)
    labels = []
    cols = numbers(window.col, window.cols, across + 0.5 * size)
    reach = across / 2 - 0.5 - 0.3 * size  # Long numbers at either end would run off the page.
    inside = [col for col in cols if reach <= col - window.col <= window.cols - 1 - reach]
    for col in inside or cols[:1]:
        x = col - window.col + 0.5 if inside else across / 2
        labels.append(look.typeface.line(str(col), (x, -pad), size, look.muted_ink, align=0.5))
    for row in numbers(window.row, window.rows, 1.5 * size):
        at = -pad, row - window.row + 0.5 + size * CAP_HEIGHT / 2
        labels.append(look.typeface.line(str(row), at, size, look.muted_ink, align=1))
    left, top = widest(window.row + window.rows - 1) + pad, size * CAP_HEIGHT + pad
    items = picture._replace(items=(*picture.items, *labels)).placed(1, left, top)
    return Group(items, max(picture.width, across) + left, picture.height + top)
