"""Lays a picture and its words out on a page."""

import math
from dataclasses import replace

from ..model.errors import InputError
from .board import Board
from .filling import fill_page
from .look import PageLook
from .page import Group, Item, Page
from .page_setup import PageSetup, Sides
from .paths import Box
from .printing import for_print
from .words import Words, set_words

_MIN_TEXT_WIDTH = 320
_MIN_CAPTION_SIZE = 12
_MAX_SIDE_FOR_LABELS = 8192
_MARGIN = 0.075  # Of the paper's shorter side.


def lay_out(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """Puts the picture and the words on the paper, or on a page that is made to fit them."""
    if setup.paper is None:
        page = _around_picture(look, picture, words, setup)
    elif setup.fill:
        page = fill_page(look, picture, words, setup)
    else:
        page = _on_paper(look, picture, words, setup, *setup.paper)
    if not setup.bleed and not setup.crop_marks:
        return page
    return for_print(page, setup.bleed, setup.crop_marks, setup.dpi)


def room_for_picture(look: PageLook, words: Words, setup: PageSetup) -> Box:
    """Returns what the words leave of the paper, for a board that is yet to be chosen."""
    assert setup.paper
    if setup.fill:
        return Box(0, 0, *setup.paper).grown(setup.bleed)
    inner = setup.inside_margins(_MARGIN)
    side = words.side or ("right" if inner.width > 1.6 * inner.height else "bottom")
    return _divide_page(look, words, side, inner, min(setup.paper), spare=0)[0]


def _around_picture(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """A page that is just as large as its contents need."""
    longer = max(picture.width, picture.height)
    cell = setup.cell or _default_cell(longer, setup)
    width, height = picture.width * cell, picture.height * cell
    usual = math.ceil(max(0.05 * longer, look.frame + max(0.1, 0.035 * longer)) * cell)
    block, gap, beside = Group((), 0, 0), 0.0, words.side in ("left", "right")
    if words:
        measure = max(0.7 * height if beside else width, _MIN_TEXT_WIDTH)
        size = words.title_size or 0.062 * min(
            2 * measure if beside else measure, 1.5 * max(height, _MIN_TEXT_WIDTH)
        )
        words = replace(words, caption_size=max(words.caption_size, _MIN_CAPTION_SIZE / size))
        block = set_words(look, words, measure, 12 * size + (height if beside else 0), size)
        block = block if beside else block._replace(width=measure)
        usual, gap = max(usual, math.ceil(0.8 * size)), 0.8 * size + look.frame * cell
    margin = setup.margin or Sides(usual, usual, usual, usual)
    across = width + gap + block.width if beside else max(width, block.width)
    down = max(height, block.height) if beside else height + gap + block.height
    area = Box(margin.left, margin.top, across, down)
    whole = across + margin.left + margin.right, down + margin.top + margin.bottom
    size_in_pixels = (whole[0], math.ceil(whole[1])) if words else whole
    return _place_both(
        look, picture, cell, block, words.side or "bottom", gap, area, size_in_pixels
    )


def _default_cell(side: float, setup: PageSetup) -> float:
    """Whole pixels where they fit. Only labels take it past four times the preferred side."""
    scale = setup.dpi / 96
    roomy = min(96 * scale, setup.preferred_side * scale / side)
    tight = min(setup.smallest_cell, 4 * setup.preferred_side / side)
    legible = min(setup.preferred_cell, _MAX_SIDE_FOR_LABELS / side)
    return math.floor(max(roomy, tight, legible)) or max(roomy, tight)


def _on_paper(
    look: PageLook, picture: Group, words: Words, setup: PageSetup, width: float, height: float
) -> Page:
    inner = setup.inside_margins(_MARGIN)
    spare_width = inner.width - inner.height * picture.width / picture.height
    spare_height = inner.height - inner.width * picture.height / picture.width
    side = words.side or ("right" if spare_width > 0.22 * inner.width else "bottom")
    beside = side in ("left", "right")
    spare = spare_width if beside else spare_height
    room, block, gap = _divide_page(look, words, side, inner, min(width, height), spare)
    fitting = min(room.width / picture.width, room.height / picture.height)
    if (cell := setup.cell or fitting) > fitting * (1 + 1e-6):
        pixels = math.floor(fitting * 100) / 100 or fitting
        most = f"{pixels:g} px ({pixels * 25.4 / setup.dpi:.3g} mm)"
        raise InputError(
            f"cells of {cell:g} px do not fit this paper; use at most {most}, leave the cell "
            "size out, or use --fill-page"
        )
    across, down = picture.width * cell, picture.height * cell
    if words and not beside and across < 0.98 * inner.width:  # Their edges are to line up.
        narrower = inner._replace(width=max(across, 0.6 * inner.width))
        block = _divide_page(look, words, side, narrower, min(width, height), spare, block.height)[
            1
        ]
    # The two stay close together, and what is to spare goes to the margins, a little more below.
    across = across + gap + block.width if beside else max(across, block.width)
    down = max(down, block.height) if beside else down + gap + block.height
    x, y = inner.x + (inner.width - across) / 2, inner.y + 0.45 * (inner.height - down)
    return _place_both(
        look, picture, cell, block, side, gap, Box(x, y, across, down), (width, height)
    )


def _divide_page(
    look: PageLook,
    words: Words,
    side: str,
    inner: Box,
    shorter: float,
    spare: float,
    most: float = math.inf,
) -> tuple[Box, Group, float]:
    """The room for the picture, the words, and the gap between. The words grow into the room that
    the picture has to `spare`."""
    if not words:
        return inner, Group((), 0, 0), 0
    if side in ("left", "right"):
        gap = min(0.075 * shorter, 0.1 * inner.width)
        column = min(max(spare - gap, 0.3 * inner.width), 0.6 * inner.width)
        size = words.title_size or min(0.16 * shorter, 0.19 * column)
        block = set_words(look, words, column, inner.height, size)
        return inner._replace(width=inner.width - column - gap), block, gap
    gap = min(0.06 * shorter, 0.08 * inner.height)
    size = words.title_size or max(0.078 * shorter, min(0.135 * shorter, 0.36 * spare))
    height = max(spare - gap, (0.6 if words.title_size else 0.24) * inner.height)
    block = set_words(look, words, inner.width, min(height, most), size)
    return inner._replace(height=inner.height - block.height - gap), block, gap


def _place_both(
    look: PageLook,
    picture: Group,
    cell: float,
    block: Group,
    side: str,
    gap: float,
    area: Box,
    size: tuple[float, float],
) -> Page:
    """The picture and the words, which fill the area between them."""
    width, height = picture.width * cell, picture.height * cell
    if side in ("left", "right"):
        x, text_x = (block.width + gap, 0.0) if side == "left" else (0, width + gap)
        y, text_y = (area.height - height) / 2, (area.height - block.height) / 2
    else:
        x = text_x = 0
        y, text_y = (block.height + gap, 0) if side == "top" else (0, height + gap)
    items = _put(picture, cell, area.x + x, area.y + y)
    words = block.placed(1, area.x + text_x, area.y + text_y)
    return Page(*size, look.page, items + words, words_from=len(items))


def _put(picture: Group, cell: float, x: float, y: float) -> tuple[Item, ...]:
    """Places the picture with its first board on whole pixels, which keeps it sharp."""
    board = next(item for item in picture.items if isinstance(item, Board))
    left, top = board.x * cell, board.y * cell
    return picture.placed(cell, round(x + left) - left, round(y + top) - top)
