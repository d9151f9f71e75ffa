"""Lines, numbers and keys over a board. Lengths are in cells, from its window's top left."""

from collections.abc import Iterator
from itertools import count, product

import numpy as np

from ..base.errors import warn
from ..colours.lab import is_light, readable_on
from ..geometry.paths import Arc, Box, through
from ..tiling.tiles import Triomino
from ..tiling.window import Window
from .board import Board
from .cells import walls
from .items import Rules, Shape, Text
from .look import Look, list_keys
from .scene import Group, Item
from .theme import Theme
from .typeface import CAP_HEIGHT

_LARGEST = 0.7  # In squares of a tile.
_ON_A_DISC = 0.55  # A shape that does not fill its tile has a disc behind the key.

SUPERTILE_WEIGHTS = (1, 0.7, 0.45, 0.25)  # From the largest supertile down.
_MOST_BLOCKS_CUT = 32  # Along a side. More lines than that would only darken the board.


def key_size(look: Look) -> float:
    """Returns the size of the keys on a tile of scale 1, in cells."""
    room = _LARGEST if look.shape.face == "plain" else _ON_A_DISC
    keys = [each.key for each in look.materials or ()]
    widest = max((look.typeface.width(key, bold=True) for key in keys[-100:]), default=1)
    return min(room, 1.1 * room * (1 - look.theme.gap) / widest)


def tile_keys(look: Look, board: Board) -> Iterator[Text]:
    (tiles, rows), smallest = board.tiles(), key_size(look)
    keys = list_keys(board.fills[: look.paint.faded or None])
    largest = max(2 * look.grain, look.arrangement.scales[0])
    for tile, row, light in zip(tiles, rows.tolist(), is_light(board.rgb[rows]), strict=True):
        (x, y, width, height), on_elbow = _find_square(tile, board.window)
        size, ink = smallest * min(width, height, largest), "#000000" if light else "#ffffff"
        if look.shape.face == "hollow" and not on_elbow:  # Only the elbow has a disc.
            ink = readable_on(look.theme.behind)
        at = x + width / 2, y + (height + size * CAP_HEIGHT) / 2
        yield look.typeface.line(keys[row % len(keys)], at, size, ink, bold=True, align=0.5)


def list_squares(tile: Triomino) -> list[Window]:
    """Returns the tile's elbow, and then its arms."""
    (row, col), scale = tile.elbow, tile.scale
    other_row, other_col = 2 * tile.row + scale - row, 2 * tile.col + scale - col
    return [Window(*at, scale, scale) for at in ((row, col), (other_row, col), (row, other_col))]


def _find_square(tile: Triomino, window: Window) -> tuple[Box, bool]:
    """Returns what shows of the tile's elbow, or else of an arm, and whether it is the elbow."""
    elbow, *arms = (square.clipped(window) for square in list_squares(tile))
    seen = next((each for each in (elbow, *arms) if each.area), elbow)
    return Box(seen.col - window.col, seen.row - window.row, seen.cols, seen.rows), seen is elbow


def supertile_lines(theme: Theme, board: Board) -> Iterator[Item]:
    """Yields the outlines of the L-shaped groups of 4, 16, 64... tiles, heavier as they grow.

    They run inside the gaps, and so cover no tile.
    """
    recursion, window = board.arrangement.recursion, board.window
    if not recursion or not (heaviest := min(theme.supertiles, theme.gap)):
        return
    top = min(recursion.depth, (window.longer_side - 1).bit_length()) - 1
    boxes: list[Box] = []
    for level, weight in zip(range(top, 0, -1), SUPERTILE_WEIGHTS, strict=False):
        coarse = recursion.coarser(level)
        part = Window(*(value >> level for value in window)).grown(2)
        tiles = coarse.within(part.clipped(coarse.whole))
        owners = tiles.on_grid(np.arange(len(tiles)), part, -1)
        if part.holds(*(hole := coarse.holes[0])):
            owners[hole[0] - part.row, hole[1] - part.col] = -2
        origin = (part.col << level) - window.col, (part.row << level) - window.row
        lines = (_within(window, wall.placed(1 << level, *origin)) for wall in walls(owners))
        boxes += [line.grown(heaviest * weight / 2) for line in lines if line]
    if boxes:
        yield Rules(tuple(boxes), theme.supertile_colour or theme.ink)


def cross(theme: Theme, board: Board) -> Rules:
    """Returns the lines between the quadrants of a board that has no tile at its centre."""
    window, (row, col) = board.window, board.arrangement.whole.middle
    lines = Box(0, row - window.row, window.cols, 0), Box(col - window.col, 0, 0, window.rows)
    seen = filter(None, (_within(window, line) for line in lines))
    return Rules(tuple(_thicken(line, theme.gap / 2) for line in seen), theme.ink)


def finest_cut(theme: Theme) -> float:
    return theme.gap if theme.ground and theme.gap else 0.07


def cuts(theme: Theme, board: Board, steps: range, side: int, width: float = 0) -> Iterator[Item]:
    """Yields the lines along which these steps divide the board. They cover no tile.

    By default they match the lines between tiles. If there are none, or `side` cells are too many
    for them to show, they are heavier for larger blocks, which takes a board that is mostly blank.
    """
    recursion, window = board.arrangement.recursion, board.window
    assert recursion
    graded = side > 16 or not theme.ground

    def near(coordinate: float) -> float:
        """The length of a line with a very distant end would be too coarse as a float."""
        return min(max(coordinate, -1), side + 1)

    # Two lines meet in the notch of a block's tile, and follow the rounded gap there.
    is_round = theme.radius and not theme.supertiles
    bend = min(theme.radius + theme.gap / 2, 1.2 * theme.gap) if is_round else 0
    boxes = []
    for level in (recursion.depth - step for step in steps if step < recursion.depth):
        if side >> level > _MOST_BLOCKS_CUT:
            break
        reach = 1 << (level - 1)
        half_width = width / 2 or max(finest_cut(theme) / 2, min(side / 300, reach / 24) * graded)
        rows, cols = (
            range((start >> level << level) + reach, start + length + reach, 2 * reach)
            for start, length in (window[::2], window[1::2])
        )
        for row, col in product(rows, cols):
            # Of two cells across the centre, at least one belongs to the block's own tile.
            around = recursion.tile_at(row - 1, col - 1), recursion.tile_at(row, col)
            notch = next(tile.notch for tile in around if tile and tile.level == level)
            is_in_gap = half_width <= theme.gap / 2
            x, y = col - window.col, row - window.row
            if is_in_gap and 0 < x < window.cols and 0 < y < window.rows:
                right, down = 1 if "e" in notch else -1, 1 if "s" in notch else -1
                start = {"se": 0.5, "sw": 0.75, "nw": 0, "ne": 0.25}[notch]
                arc = Arc(x + right * bend, y + down * bend, bend or 1e-3, start, start + 0.25)
                yield Shape(through([arc], closed=False), theme.ink, 2 * half_width)
            for towards, right, down in (("n", 0, -1), ("s", 0, 1), ("w", -1, 0), ("e", 1, 0)):
                ends = min(bend if is_in_gap and towards in notch else 1, reach), reach
                x0, x1 = sorted(near(x + right * end) for end in ends)
                y0, y1 = sorted(near(y + down * end) for end in ends)
                if line := _within(window, Box(x0, y0, x1 - x0, y1 - y0)):
                    boxes.append(_thicken(line, half_width))
    yield Rules(tuple(boxes), theme.ink)


def _thicken(line: Box, by: float) -> Box:
    """Sideways only, so that it does not stick out past the board or into a tile."""
    if line.width:
        return Box(line.x, line.y - by, line.width, 2 * by)
    return Box(line.x - by, line.y, 2 * by, line.height)


def _within(window: Window, line: Box) -> Box | None:
    """The part of a level or upright line that lies in the window."""
    left, right = max(line.x, 0), min(line.x + line.width, window.cols)
    top, bottom = max(line.y, 0), min(line.y + line.height, window.rows)
    seen = left <= right and top <= bottom and (left, top) != (right, bottom)
    return Box(left, top, right - left, bottom - top) if seen else None


def number_size(look: Look) -> float:
    if look.keyed:
        return key_size(look)
    digits = len(str(look.arrangement.count))
    return min(0.42, 0.62 / look.typeface.width("0" * digits, bold=True))


def _measure_largest_number(look: Look) -> float:
    """It may fill its square, or the disc that is cleared for it on a patterned tile."""
    room = 0.9 - look.theme.gap if look.shape.face == "plain" else 0.62
    ems = look.typeface.width("0" * len(str(look.arrangement.count)), bold=True)
    return max(number_size(look), room / max(1, ems))


def tile_numbers(look: Look, board: Board) -> Iterator[Text]:
    tiles, rows = board.tiles()
    window, smallest = board.window, number_size(look)
    if smallest < 0.1:
        warn(
            "this board's tile numbers are too long to read in a cell; --style numbers prints them"
        )
    largest = _measure_largest_number(look)
    if look.text_size and look.text_size > 1.005 * (most := largest * board.arrangement.scales[0]):
        warn(f"the tile numbers do not fit at that size, and get {most / look.text_size:.0%} of it")
    numbers = (board.arrangement.positions(tiles) + 1).tolist()
    for tile, light, number in zip(tiles, is_light(board.rgb[rows]), numbers, strict=True):
        (row, col), half = tile.elbow, tile.scale / 2
        size = smallest * min(tile.scale, 2 * look.grain)
        size = min(look.text_size, largest * tile.scale) if look.text_size else size
        x, y = col - window.col + half, row - window.row + half
        if 0 < x < window.cols and 0 < y < window.rows:
            at, ink = (x, y + size * CAP_HEIGHT / 2), "#000000" if light else "#ffffff"
            yield look.typeface.number(number, at, size, ink)


def with_coordinates(look: Look, window: Window, picture: Group, gap: float = 0) -> Group:
    """Adds row and column numbers, at a stride that keeps them apart. A `gap` parts the halves."""
    size = look.text_size or max(0.3, window.longer_side / 56)
    pad = look.frame + 0.6 * size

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
        shift = gap if col >= window.middle[1] else 0
        x = col - window.col + 0.5 + shift if inside else across / 2
        labels.append(look.typeface.line(str(col), (x, -pad), size, look.muted_ink, align=0.5))
    for row in numbers(window.row, window.rows, 1.5 * size):
        y = row - window.row + 0.5 + (gap if row >= window.middle[0] else 0)
        at = -pad, y + size * CAP_HEIGHT / 2
        labels.append(look.typeface.line(str(row), at, size, look.muted_ink, align=1))
    left, top = widest(window.row + window.rows - 1) + pad, size * CAP_HEIGHT + pad
    numbered = Group((*picture.items, *labels), max(picture.width, across), picture.height)
    return numbered.padded(top, 0, 0, left)
