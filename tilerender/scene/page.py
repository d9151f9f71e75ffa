"""Lays a picture and its words out on a page."""

import math
from dataclasses import dataclass, replace

from ..model.errors import InputError
from ..model.triomino import Cell, Window
from .items import Board, Group, Item, Page, Rules
from .look import Look
from .marks import HALO_FROM_SIDE, halo_reach
from .paths import Box
from .printing import for_print
from .words import Words, set_words

_MIN_TEXT_WIDTH = 320
_MIN_CAPTION_SIZE = 12
_MAX_SIDE_FOR_LABELS = 8192


@dataclass(frozen=True)
class Sheet:
    """What is fixed about the page, in pixels. The layout chooses whatever is None."""

    paper: tuple[float, float] | None = None
    cell: float | None = None
    margin: float | None = None
    bleed: float = 0.0
    crop_marks: bool = False
    fill: bool = False
    dpi: float = 96.0
    preferred_side: int = 1024  # Of the picture, where neither paper nor cell is given.
    preferred_cell: float = 0.0  # The least that its labels need, likewise.


def lay_out(look: Look, picture: Group, words: Words, sheet: Sheet) -> Page:
    if sheet.paper is None:
        trimmed = _around_picture(look, picture, words, sheet)
    elif sheet.fill:
        trimmed = _filled(look, picture, words, sheet, *sheet.paper)
    else:
        trimmed = _on_paper(look, picture, words, sheet, *sheet.paper)
    if not sheet.bleed and not sheet.crop_marks:
        return Page(trimmed.width, trimmed.height, look.page, trimmed.items)
    return for_print(trimmed, look.page, sheet.bleed, sheet.crop_marks, sheet.dpi)


def window_to_fill(sheet: Sheet, within: Window, focus: Cell) -> Window:
    """The part of `within` that covers the paper and its bleed, as near `focus` as it can be."""
    assert sheet.paper
    width, height = (side + 2 * sheet.bleed for side in sheet.paper)
    cell = sheet.cell or max(width / within.cols, height / within.rows)
    rows, cols = (max(1, math.ceil(side / cell - 1e-6)) for side in (height, width))
    if rows > within.rows or cols > within.cols:
        raise InputError(
            f"filling this page takes {rows} x {cols} cells, but there are only "
            f"{within.rows} x {within.cols}; use a larger board or larger cells"
        )
    return within.nearest(Window(focus[0] - rows * 2 // 5, focus[1] - cols // 2, rows, cols))


def _around_picture(look: Look, picture: Group, words: Words, sheet: Sheet) -> Group:
    """A page that is just as large as its contents need."""
    cell = sheet.cell or _default_cell(max(picture.width, picture.height), sheet)
    width, height = picture.width * cell, picture.height * cell
    margin = sheet.margin
    if margin is None:
        side = max(picture.width, picture.height)
        overhang = 1.5 if side >= HALO_FROM_SIDE else look.theme.frame + 0.1  # In cells.
        margin = math.ceil(max(0.05 * side, overhang) * cell)
    if not words:
        return Group(_put(picture, cell, margin, margin), width + 2 * margin, height + 2 * margin)
    measure = max(width, _MIN_TEXT_WIDTH)
    size = 0.062 * min(measure, 1.5 * max(height, _MIN_TEXT_WIDTH))
    margin = max(margin, math.ceil(0.8 * size)) if sheet.margin is None else margin
    words = replace(words, caption_size=max(words.caption_size, _MIN_CAPTION_SIZE / size))
    block = set_words(look, words, measure, 12 * size, size)
    top = margin + height + 0.8 * size + look.theme.frame * cell
    items = _put(picture, cell, margin, margin) + block.placed(1, margin, top)
    return Group(items, measure + 2 * margin, math.ceil(top + block.height + margin))


def _default_cell(side: float, sheet: Sheet) -> float:
    """Whole pixels where they fit. Only labels take it past four times the preferred side."""
    scale = sheet.dpi / 96
    roomy = min(96 * scale, sheet.preferred_side * scale / side)
    tight = min(8, 4 * sheet.preferred_side / side)
    legible = min(sheet.preferred_cell, _MAX_SIDE_FOR_LABELS / side)
    return math.floor(max(roomy, tight, legible)) or tight


def _on_paper(
    look: Look, picture: Group, words: Words, sheet: Sheet, width: float, height: float
) -> Group:
    inner = _inside_margins(sheet, width, height, 0.085)
    size = 0.08 * min(width, height)
    gap = 0.7 * size
    spare_width = inner.width - inner.height * picture.width / picture.height
    beside = spare_width > 0.22 * inner.width
    room, block = inner, Group((), 0, 0)
    if words and beside:
        gap = min(gap, 0.1 * inner.width)
        column = min(max(spare_width - gap, 0.28 * inner.width), 0.45 * inner.width)
        block = set_words(look, words, column, inner.height, 0.8 * size)
        room = inner._replace(width=inner.width - column - gap)
    elif words:
        gap = min(gap, 0.08 * inner.height)
        spare_height = inner.height - inner.width * picture.height / picture.width
        if spare_height > 0.25 * inner.height and not (words.caption or words.legend):
            size *= 1.4  # A title alone has the room to itself.
        allowance = max(spare_height - gap, 0.22 * inner.height)
        block = set_words(look, words, inner.width, allowance, size)
        room = inner._replace(height=inner.height - block.height - gap)

    fitting = min(room.width / picture.width, room.height / picture.height)
    if (cell := sheet.cell or fitting) > fitting + 1e-6:
        raise InputError(
            f"cells of {cell:g} px do not fit this paper; use at most "
            f"{math.floor(fitting * 100) / 100:g}, leave the cell size out, or use --fill-page"
        )
    across, down = picture.width * cell, picture.height * cell
    x, y = room.x + (room.width - across) / 2, room.y + (room.height - down) / 2
    if beside:  # The words stand on the picture's base line.
        x = inner.x + (inner.width - across - gap - block.width) / 2 if words else x
        text_at = x + across + gap, max(y + down - block.height, inner.y)
    else:  # Close under the picture; a little spare room goes to the top and bottom margins.
        slack = room.height - down
        y = room.y + (0 if words and slack < 0.3 * inner.height else 0.45 * slack)
        text_at = (
            min(x, inner.x + inner.width - block.width),
            y + down + gap + (slack if slack < 0.3 * inner.height else 0),
        )
    return Group(_put(picture, cell, x, y) + block.placed(1, *text_at), width, height)


def _filled(
    look: Look, picture: Group, words: Words, sheet: Sheet, width: float, height: float
) -> Group:
    """The picture runs off every edge, and the words stand on a plaque."""
    reach = 2 * sheet.bleed + 1  # One pixel more, as the image's size is rounded.
    cell = sheet.cell or max((width + reach) / picture.width, (height + reach) / picture.height)
    items = picture.placed(
        cell, (width - picture.width * cell) / 2, (height - picture.height * cell) / 2
    )
    if words:
        inner = _inside_margins(sheet, width, height, 0.07)
        pad = 0.045 * min(inner.width, inner.height)
        measure = min(inner.width, inner.height) * 0.8 - 2 * pad
        block = set_words(look, words, measure, 0.35 * inner.height, 0.058 * min(width, height))
        low, high = (
            Box(inner.x + pad, y, *block[1:])
            for y in (inner.y + inner.height - pad - block.height, inner.y + pad)
        )
        text = high if _hides_the_hole(low.grown(pad), items) else low
        plaque = Rules((text.grown(pad),), look.theme.background)
        items += (plaque, *block.placed(1, text.x, text.y))
    return Group(items, width, height)


def _hides_the_hole(box: Box, items: tuple[Item, ...]) -> bool:
    board = _first_board(items)
    window = board.window
    near = box.grown(halo_reach(window.longer_side) * board.cell)
    return any(
        0 < board.x + (col - window.col + 0.5) * board.cell - near.x < near.width
        and 0 < board.y + (row - window.row + 0.5) * board.cell - near.y < near.height
        for row, col in board.tiling.holes
    )


def _inside_margins(sheet: Sheet, width: float, height: float, share: float) -> Box:
    margin = share * min(width, height) if sheet.margin is None else sheet.margin
    if 2 * margin + 1 > min(width, height):
        raise InputError("the margins leave no room on this paper; use smaller ones")
    return Box(0, 0, width, height).grown(-margin)


def _put(picture: Group, cell: float, x: float, y: float) -> tuple[Item, ...]:
    """Places the picture with its first board on whole pixels, which keeps it sharp."""
    board = _first_board(picture.items)
    left, top = board.x * cell, board.y * cell
    return picture.placed(cell, round(x + left) - left, round(y + top) - top)


def _first_board(items: tuple[Item, ...]) -> Board:
    return next(item for item in items if isinstance(item, Board))
