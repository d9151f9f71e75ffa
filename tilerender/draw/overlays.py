"""Lines, numbers, keys and marks over a board, and ticks and coordinates round it.

Lengths are in cells, from the top left of the window.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, compress, count, islice, product, starmap
from typing import Any

import numpy as np

from ..base.errors import warn
from ..colours.lab import difference, is_light, readable_on
from ..colours.values import mix
from ..geometry.paths import Arc, Box, circle, cross, rectangle, through
from ..tiling.tiles import Array
from ..tiling.window import Cell, Window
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

POINTED_FROM_SIDE = 20  # On a smaller board a single cell is plain to see.
MOST_TICKED = 12  # More make a pattern that shows by itself.
_MOST_MARKED = 20_000  # Further faulty cells still show, as uncovered.
_MOST_RINGS = 256
_LOST = 10  # In CIE76. A mark that is this near to the ground all but vanishes.
FAULT = "#e0122c"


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


def quadrant_lines(theme: Theme, board: Board) -> Rules:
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
    """Returns the size of the numbers or the keys on a tile of scale 1, in cells."""
    if not look.keyed:
        return min(0.42, 0.62 / _measure_longest_number(look))
    room = _LARGEST if look.shape.face == "plain" else _ON_A_DISC
    keys = [each.key for each in look.materials or ()]
    widest = max((look.typeface.width(key, bold=True) for key in keys[-100:]), default=1)
    return min(room, 1.1 * room * (1 - look.theme.gap) / widest)


def _measure_longest_number(look: Look) -> float:
    return look.typeface.width("0" * len(str(look.arrangement.count)), bold=True)


def list_labels(look: Look, tiles: Any, rows: Array) -> list[str]:
    """Returns the tiles' numbers, or the keys of their `rows` of colour."""
    if not look.keyed:
        return [str(position + 1) for position in look.arrangement.positions(tiles).tolist()]
    keys = list_keys(look.paint.fills[: look.paint.faded or None])
    return [keys[row % len(keys)] for row in rows.tolist()]


def tile_labels(look: Look, board: Board) -> Iterator[Text]:
    """A label lies on what shows of its tile's elbow. A number needs most of that, but a key
    may move to an arm."""
    tiles, rows = board.tiles()
    starts, ends = board.locate(tiles, board.box).reshape(2, 2, 3, -1)
    rooms, middles = (ends - starts).min(axis=0), (starts + ends) / 2
    on_elbow = rooms[-1] > 0
    chosen = np.where(on_elbow, -1, rooms.argmax(axis=0)), np.arange(len(tiles))
    sizes = number_size(look) * np.minimum(rooms[chosen], 2 * look.grain)
    if not look.keyed:
        largest = _fit_numbers(look) * rooms[chosen]
        sizes = np.minimum(look.text_size, largest) if look.text_size else sizes
    inks = np.where(is_light(board.rgb[rows]), "#000000", "#ffffff")
    if look.shape.face == "hollow":  # Only the elbow has a disc.
        inks[~on_elbow] = readable_on(look.theme.behind)
    columns = middles[:, *chosen].T.tolist(), sizes.tolist(), inks.tolist()
    labels = zip(list_labels(look, tiles, rows), *columns, strict=True)
    return starmap(
        look.typeface.label, compress(labels, look.keyed | (2 * rooms[-1] > tiles.scale))
    )


def _fit_numbers(look: Look) -> float:
    """Returns the largest size, at which a number fills its square, or on a patterned tile the
    disc that is cleared for it. It warns of numbers that do not fit."""
    if (usual := number_size(look)) < 0.1:
        warn(
            "this board's tile numbers are too long to read in a cell; --style numbers prints them"
        )
    room = 0.9 - look.theme.gap if look.shape.face == "plain" else 0.62
    largest = max(usual, room / max(1, _measure_longest_number(look)))
    if look.text_size and look.text_size > 1.005 * (most := largest * look.arrangement.scales[0]):
        warn(f"the tile numbers do not fit at that size, and get {most / look.text_size:.0%} of it")
    return largest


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


def hole_mark(look: Look) -> Shape:
    """Returns the mark, centred on (0, 0)."""
    theme = look.theme
    # Only tiles that cover their cells can frame a mark in the colour of the ground.
    lost = not look.shape.covers and difference(theme.ink, theme.behind) < _LOST
    colour = theme.hole_colour or (readable_on(theme.behind) if lost else theme.ink)
    if theme.hole == "square":
        return Shape(rectangle(Box(-0.5, -0.5, 1, 1).grown(-theme.gap / 2)), colour)
    if theme.hole == "cross":
        return Shape(cross(0, 0, 0.26), colour, 0.13)
    if theme.hole == "ring":
        return Shape(circle(0, 0, 0.3), colour, 0.12)
    return Shape(circle(0, 0, 0.36), colour)


def ticks(look: Look, window: Window, cells: Sequence[Cell], numbered: bool) -> Iterator[Item]:
    """Yields arrowheads in the margin, on each cell's row and column, unless numbers are there."""
    if window.longer_side < POINTED_FROM_SIDE or not 0 < len(cells) <= MOST_TICKED:
        return
    length = window.longer_side / 75
    clear, half = look.frame + 0.55 * length, 0.42 * length
    heads = []
    for x, y in (centre_of(window, cell) for cell in cells):
        for edge, way in ((window.cols, 1), (0, -1))[: 2 - numbered]:
            tip, back = edge + way * clear, edge + way * (clear + length)
            heads.append(through([(tip, y), (back, y - half), (back, y + half)]))
        for edge, way in ((window.rows, 1), (0, -1))[: 2 - numbered]:
            tip, back = edge + way * clear, edge + way * (clear + length)
            heads.append(through([(x, tip), (x - half, back), (x + half, back)]))
    yield from (Shape(head, look.muted_ink) for head in heads)


def centre_of(window: Window, cell: Cell) -> tuple[float, float]:
    return cell[1] - window.col + 0.5, cell[0] - window.row + 0.5


def fault_marks(window: Window, faults: Sequence[Sequence[Cell]]) -> Iterator[Item]:
    """Yields a red cross on each faulty cell, and a ring round each fault of a large board."""
    shown = [list(islice((c for c in cells if window.holds(*c)), _MOST_MARKED)) for cells in faults]
    # The smallest faults first: they are the hardest to find, and one of millions shows anyway.
    shown.sort(key=len)
    yield from cross_out(window, list(islice(chain.from_iterable(shown), _MOST_MARKED)))
    yield from lead_eye_to(window, [cells[0] for cells in shown if cells])


def cross_out(window: Window, cells: Sequence[Cell]) -> Iterator[Item]:
    spots = sorted({centre_of(window, cell) for cell in cells})
    yield from tint_cells(window, cells, 0.85)
    for x, y in spots[: 4096 if window.longer_side <= 256 else 0]:
        yield Shape(cross(x, y, 0.22), FAULT, 0.13)


def tint_cells(window: Window, cells: Sequence[Cell], paleness: float) -> Iterator[Item]:
    if spots := sorted({centre_of(window, cell) for cell in cells}):
        squares = tuple(Box(*at, 0, 0).grown(0.46) for at in spots)
        yield Rules(squares, mix(FAULT, "#ffffff", paleness))


def lead_eye_to(window: Window, cells: Sequence[Cell]) -> Iterator[Item]:
    """Yields rings round these cells of a large board. Cells that lie close together share one."""
    if (side := window.longer_side) < POINTED_FROM_SIDE:
        return
    radius = math.hypot(2, side / 40)
    centres: list[tuple[float, float]] = []
    for at in (centre_of(window, cell) for cell in cells[:_MOST_MARKED]):
        if len(centres) < _MOST_RINGS and all(math.dist(at, other) > radius for other in centres):
            centres.append(at)
            yield Shape(circle(*at, radius), "#ffffff", side / 100)
            yield Shape(circle(*at, radius), FAULT, side / 180)
