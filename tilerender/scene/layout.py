"""Lays a picture and its words out on a page."""

import math
from dataclasses import dataclass, replace

from ..model.errors import InputError
from ..model.window import Cell, Window
from .board import Board
from .items import Rules
from .look import Look
from .marks import halo_radius
from .page import Group, Item, Page
from .paths import Box
from .printing import for_print
from .words import Words, set_words

_MIN_TEXT_WIDTH = 320
_MIN_CAPTION_SIZE = 12
_MAX_SIDE_FOR_LABELS = 8192


@dataclass(frozen=True)
class PageSetup:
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
    smallest_cell: float = 8  # Worth a picture of up to four times the preferred side.


def lay_out(look: Look, picture: Group, words: Words, setup: PageSetup) -> Page:
    if setup.paper is None:
        trimmed = _around_picture(look, picture, words, setup)
    elif setup.fill:
        trimmed = _filled(look, picture, words, setup, *setup.paper)
    else:
        trimmed = _on_paper(look, picture, words, setup, *setup.paper)
    if not setup.bleed and not setup.crop_marks:
        return Page(trimmed.width, trimmed.height, look.page, trimmed.items)
    return for_print(trimmed, look.page, setup.bleed, setup.crop_marks, setup.dpi)


def window_to_fill(setup: PageSetup, within: Window, focus: Cell) -> Window:
    """The part of `within` that covers the paper and its bleed, as near `focus` as it can be."""
    assert setup.paper
    width, height = (side + 2 * setup.bleed for side in setup.paper)
    cell = setup.cell or max(width / within.cols, height / within.rows)
    rows, cols = (max(1, math.ceil(side / cell - 1e-6)) for side in (height, width))
    if not setup.cell:  # One side fits exactly, however a huge board's length was rounded.
        rows, cols = min(rows, within.rows), min(cols, within.cols)
    if rows > within.rows or cols > within.cols:
        raise InputError(
            f"filling this page takes {rows} x {cols} cells, but there are only "
            f"{within.rows} x {within.cols}; use a larger board or larger cells"
        )
    return within.nearest(Window(focus[0] - rows * 2 // 5, focus[1] - cols // 2, rows, cols))


def _around_picture(look: Look, picture: Group, words: Words, setup: PageSetup) -> Group:
    """A page that is just as large as its contents need."""
    cell = setup.cell or _default_cell(max(picture.width, picture.height), setup)
    width, height = picture.width * cell, picture.height * cell
    margin = setup.margin
    if margin is None:
        side = max(picture.width, picture.height)
        margin = math.ceil(max(0.05 * side, look.frame + max(0.1, 0.035 * side)) * cell)
    if not words:
        return Group(_put(picture, cell, margin, margin), width + 2 * margin, height + 2 * margin)
    measure = max(width, _MIN_TEXT_WIDTH)
    size = 0.062 * min(measure, 1.5 * max(height, _MIN_TEXT_WIDTH))
    margin = max(margin, math.ceil(0.8 * size)) if setup.margin is None else margin
    words = replace(words, caption_size=max(words.caption_size, _MIN_CAPTION_SIZE / size))
    block = set_words(look, words, measure, 12 * size, size)
    top = margin + height + 0.8 * size + look.frame * cell
    items = _put(picture, cell, margin, margin) + block.placed(1, margin, top)
    return Group(items, measure + 2 * margin, math.ceil(top + block.height + margin))


def _default_cell(side: float, setup: PageSetup) -> float:
    """Whole pixels where they fit. Only labels take it past four times the preferred side."""
    scale = setup.dpi / 96
    roomy = min(96 * scale, setup.preferred_side * scale / side)
    tight = min(setup.smallest_cell, 4 * setup.preferred_side / side)
    legible = min(setup.preferred_cell, _MAX_SIDE_FOR_LABELS / side)
    return math.floor(max(roomy, tight, legible)) or max(roomy, tight)


def _on_paper(
    look: Look, picture: Group, words: Words, setup: PageSetup, width: float, height: float
) -> Group:
    inner = _inside_margins(setup, width, height, 0.085)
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
    if (cell := setup.cell or fitting) > fitting * (1 + 1e-6):
        raise InputError(
            f"cells of {cell:g} px do not fit this paper; use at most "
            f"{math.floor(fitting * 100) / 100 or fitting:g}, leave the cell size out, "
            "or use --fill-page"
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
    look: Look, picture: Group, words: Words, setup: PageSetup, width: float, height: float
) -> Group:
    """The picture runs off every edge, and the words stand on a plaque."""
    reach = 2 * setup.bleed + 1  # One pixel more, as the image's size is rounded.
    cell = setup.cell or max((width + reach) / picture.width, (height + reach) / picture.height)
    items = picture.placed(
        cell, (width - picture.width * cell) / 2, (height - picture.height * cell) / 2
    )
    if words:
        inner = _inside_margins(setup, width, height, 0.07)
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
    near = box.grown(halo_radius(window.longer_side) * board.cell)
    return any(
        near.holds(
            board.x + (col - window.col + 0.5) * board.cell,
            board.y + (row - window.row + 0.5) * board.cell,
        )
        for row, col in board.arrangement.holes
    )


def _inside_margins(setup: PageSetup, width: float, height: float, share: float) -> Box:
    margin = share * min(width, height) if setup.margin is None else setup.margin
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
