"""What follows the cells: the ground's shape, lines round bare cells, shading and labels.

Lengths are in cells, from the top left of the window.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..base.errors import LimitError
from ..colours.lab import readable_on
from ..colours.values import Colour, gradient, mix
from ..geometry.paths import Box, cross
from ..geometry.walls import find_walls
from ..tiling.arrangement import MAX_PIECE_CELLS, Arrangement
from ..tiling.tiles import Array
from ..tiling.window import UNMARKED, Cell, Pattern, Shading, Window
from .board import Board, mask_cells
from .items import Rules, Shape, Text
from .look import RULING, Look
from .scene import Item
from .typeface import CAP_HEIGHT, printable

_MOST_REMOVED = 256
_FIRM_LINE = 0.06

_BARE = -1  # In a grid of what lies on each cell, where the rest index the fills.

_CELL = Box(0, 0, 1, 1).grown(-RULING / 2)
_BADGE = Box(0.22, 0.22, 0.56, 0.56)  # It marks a cell that a tile covers.
_SMALL_BADGE = Box(0.36, 0.36, 0.28, 0.28)
_CORNER_BADGE = Box(0.09, 0.09, 0.22, 0.22)  # It leaves the middle to the tile's number.
_RIM = 0.025
_MOST_LABELLED = 128**2

_Spot = tuple[int, int]  # It is x and y.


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


def rule_cells(look: Look, bare: Array) -> Iterator[Item]:
    if not bare.any():
        return
    if look.theme.ground:
        yield Rules(tuple(covering(bare)), look.theme.background)
    owners = np.where(bare, 1 + np.arange(bare.size).reshape(bare.shape), 0)
    yield trace_border(owners, RULING, look.ruling)


def trace_border(owners: Array, width: float, colour: Colour) -> Rules:
    return Rules(tuple(wall.grown(width / 2) for wall in walls(owners)), colour)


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
    theme = look.theme
    if not theme.ground and not look.arrangement.count:
        yield trace_border(inside, _FIRM_LINE, theme.ink)
    around = np.pad(inside, 1)
    for row, col in removed:
        y, x = row - window.row, col - window.col
        if window.holds(row, col) and around[y : y + 3, x : x + 3].sum() > 5:
            yield Shape(cross(x + 0.5, y + 0.5, 0.3), look.muted_ink, _FIRM_LINE)


def shade_cells(look: Look, board: Board, shading: Shading, numbered: bool) -> Iterator[Item]:
    """Fills a bare cell. A tile keeps its colour, and gets a square on each shaded cell."""
    window = board.window
    if shading.labels and window.area > _MOST_LABELLED:
        raise LimitError(
            f"cell-labels: the limit is {_MOST_LABELLED:,} cells; draw a part with --window"
        )
    shades, symbols = _choose_shades(look, shading), find_symbols(shading, window)
    labels = repeat_pattern(shading.labels, window) if shading.labels else None
    shown = (symbols >= 0) if labels is None else (symbols >= 0) | (labels != UNMARKED)
    laid, rows = board.laid()
    cover = laid.on_grid(rows.astype(np.int32), window, _BARE)
    shown &= (cover != _BARE) | board.uncovered(window, laid)
    groups: dict[tuple[int, int], list[_Spot]] = {}
    for y, x in np.argwhere(shown).tolist():
        groups.setdefault((int(cover[y, x]), int(symbols[y, x])), []).append((x, y))
    texts: list[Text] = []
    for (row, symbol), spots in sorted(groups.items()):
        box = _CELL if row == _BARE else _choose_badge(look, shading, numbered)
        colour = look.theme.background if row == _BARE else board.fills[row]
        if symbol >= 0 and shades:
            if row != _BARE:  # The tile may be of much the same colour.
                yield _fill(spots, box.grown(_RIM), mix(colour, readable_on(colour), 0.7))
            colour = shades[symbol]
        elif symbol >= 0 and (row == _BARE or not look.shape.covers):
            colour = mix(look.theme.background, look.theme.ink, 0.32)
        elif symbol >= 0:
            colour = mix(colour, readable_on(colour), 0.3)
        if symbol >= 0 or (row != _BARE and look.shape.face != "plain"):
            yield _fill(spots, box, colour)
        if labels is not None:
            texts += _write(look, spots, labels, box, readable_on(colour))
    yield from texts


def _choose_badge(look: Look, shading: Shading, numbered: bool) -> Box:
    if not shading.labels and not shading.is_coloured:
        return _BADGE if look.shape.covers else _SMALL_BADGE
    return _CORNER_BADGE if numbered else _BADGE


def _choose_shades(look: Look, shading: Shading) -> Sequence[Colour]:
    """The theme's colours are made paler, so that a cell is not taken for a tile."""
    if shading.colours or not shading.is_coloured:
        return shading.colours
    palette, count = look.theme.palette, len(shading.symbols)
    hues = palette[:count] if count <= len(palette) else gradient(palette, count)
    page = look.theme.background
    return [mix(hue, page, 0.2 if readable_on(hue) == readable_on(page) else 0.45) for hue in hues]


def _fill(spots: list[_Spot], box: Box, colour: Colour) -> Rules:
    return Rules(tuple(box.placed(1, *spot) for spot in spots), colour)


def _write(look: Look, spots: list[_Spot], labels: Array, box: Box, ink: Colour) -> Iterator[Text]:
    @cache
    def set_label(label: str) -> Text:
        ems = look.typeface.width(label := printable(label))
        size = min(look.text_size or 0.42, 0.95 * box.height, 0.86 * box.width / (ems or 1))
        at = box.x + box.width / 2, box.y + (box.height + size * CAP_HEIGHT) / 2
        return look.typeface.line(label, at, size, ink, align=0.5)

    return (set_label(labels[y, x]).placed(1, x, y) for x, y in spots if labels[y, x] != UNMARKED)


def find_symbols(shading: Shading, window: Window) -> Array:
    """Returns the index of each cell's symbol, or -1."""
    if shading.pattern:
        numbers = {symbol: number for number, symbol in enumerate(shading.symbols)}
        return repeat_pattern(
            [[numbers.get(each, -1) for each in row] for row in shading.pattern], window
        )
    return mask_cells(shading.cells, window) - 1


def repeat_pattern(rows: Pattern | list[list[int]], window: Window) -> Array:
    pattern = np.array(rows, object)
    down, across = (
        (start % period + np.arange(length)) % period
        for start, length, period in zip(window.corner, window.shape, pattern.shape, strict=True)
    )
    return np.asarray(pattern[np.ix_(down, across)])
