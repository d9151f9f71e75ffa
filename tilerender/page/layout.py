"""Lays a picture and its words out on a page."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..base.errors import InputError, collect_warnings
from ..draw.board import Board
from ..draw.items import Rules
from ..draw.look import PageLook
from ..draw.scene import Group, Page
from ..geometry.paths import Box
from .boxes import EMPTY
from .filling import fill_page
from .fitting import LEAST_POINTS
from .setup import PageSetup, Sides, for_print
from .words import Words, list_sizes, set_logos, set_words, set_words_to_read

_SMALLEST_CELL = 12  # In pixels. On smaller ones a line would only tint the tiles.
_WIDEST_INSIDE = 0.14  # In cells.
_ROUNDING = 0.5  # A board moves by up to this, to stand on whole pixels.

_MIN_TEXT_WIDTH = 320
_MIN_CAPTION_SIZE = 12
_MAX_SIDE_FOR_LABELS = 8192
_MARGIN = 0.075  # Of the paper's shorter side.
_FEED_WIDTH = 480  # A card is often shown this many pixels wide, whatever its own size.


def leave_room_for_frame(pictures: list[Group], setup: PageSetup) -> list[Group]:
    """Adds what the margins lack, on a page whose size is given and whose cell is not."""
    if not setup.margin or setup.cell or setup.fill or not (setup.paper or setup.width):
        return pictures
    width, height = pictures[0].width, pictures[0].height
    boxes = [box for each in pictures for rules in each.find(Rules) for box in rules.boxes]
    reach = [
        max(
            (overhang[side] for box in boxes if (overhang := _overhang(box, width, height))),
            default=0,
        )
        for side in range(4)
    ]
    cell = min(setup.paper[0] / width, setup.paper[1] / height) if setup.paper else 0
    cell = cell or (setup.width or 0) / width
    top, right, bottom, left = (
        max(0, out + (_ROUNDING - margin) / cell) if out > 1e-9 else 0
        for out, margin in zip(reach, setup.margin, strict=True)
    )
    if not top + right + bottom + left:
        return pictures
    return [picture.padded(top, right, bottom, left) for picture in pictures]


def draw_cropped_frame(look: PageLook, page: Page) -> Page:
    """Where the page ends with the cells, as its size in pixels may demand, the frame is drawn
    just inside them."""
    ground, cell = look.theme.ground, page.boards[0].cell if page.boards else 0
    if not (ground and look.frame) or cell < _SMALLEST_CELL:
        return page
    frames = (item for item in page.items if isinstance(item, Rules) and item.colour == ground)
    width = min(look.theme.frame + look.theme.gap / 2, _WIDEST_INSIDE) * cell
    if not (
        strips := [s for each in frames for b in each.boxes for s in _line_edges(b, page, width)]
    ):
        return page
    return replace(page, items=(*page.items, Rules(tuple(strips), ground)))


def _line_edges(box: Box, page: Page, width: float) -> Iterator[Box]:
    top, right, bottom, left = (out > width / 3 for out in _overhang(box, page.width, page.height))
    for is_cropped, y in ((top, 0), (bottom, page.height - width)):
        if is_cropped:
            yield Box(box.x, y, box.width, width)
    for is_cropped, x in ((left, 0), (right, page.width - width)):
        if is_cropped:
            yield Box(x, box.y, width, box.height)


def _overhang(box: Box, width: float, height: float) -> tuple[float, float, float, float]:
    """Returns how far it reaches past the top, the right, the bottom and the left."""
    return -box.y, box.x + box.width - width, box.y + box.height - height, -box.x


class DoesNotFitError(InputError):
    """The cell that was asked for is too large for the paper."""


class _Division(NamedTuple):
    """How a paper is shared."""

    room: Box  # For the picture.
    block: Group
    gap: float
    side: str


def lay_out(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """Puts the picture and the words on the paper, or on a page that is made to fit them."""
    if setup.fill:
        page = fill_page(look, picture, words, setup)
    elif setup.width:
        page = _at_width(look, picture, words, setup)
    elif setup.paper is None:
        page = _around_picture(look, picture, words, setup)
    else:
        page = _on_paper(look, picture, words, setup)
    if setup.margin and not (setup.fill or setup.bleed):
        page = draw_cropped_frame(look, page)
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
    with collect_warnings():  # The page itself gives any that still hold.
        return _divide_page(look, words, side, inner, min(setup.paper), spare=0).room


def measure_cell(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> float:
    """Returns the largest cell that fits the paper. Without paper, it returns the default."""
    if setup.width:
        with collect_warnings():
            return _fit_cell(picture, _divide_width(look, picture, words, setup)[1].room)
    if setup.paper is None:
        return _default_cell(max(picture.width, picture.height), setup)
    with collect_warnings():
        return _fit_cell(picture, _share_paper(look, picture, words, setup).room)


def keep_legible(words: Words, setup: PageSetup) -> Words:
    """A page for a screen is seen shrunk, and its caption must survive that."""
    if setup.physical:
        return replace(words, least_text_size=LEAST_POINTS * setup.dpi / 72)
    if setup.width or not setup.paper:
        return replace(words, least_text_size=_MIN_CAPTION_SIZE)
    width, height = setup.paper
    shown = max(_FEED_WIDTH, width / height * _FEED_WIDTH / 2)  # A banner is shown wider.
    return replace(words, least_text_size=_MIN_CAPTION_SIZE * width / shown)


def _around_picture(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """A page that is just as large as its contents need."""
    longer = max(picture.width, picture.height)
    cell = setup.cell or _default_cell(longer, setup)
    width, height = picture.width * cell, picture.height * cell
    usual = math.ceil(max(0.05 * longer, look.frame + max(0.1, 0.035 * longer)) * cell)
    block, gap, beside = EMPTY, 0.0, words.side in ("left", "right")
    if words:
        measure = max(0.7 * height if beside else width, _MIN_TEXT_WIDTH)
        size = 0.062 * min(2 * measure if beside else measure, 1.5 * max(height, _MIN_TEXT_WIDTH))
        title = words.choose_title_size(size)
        measure = max(measure, _measure_needs(words, title))
        most = 12 * title + (height if beside else 0) + 2 * (words.logo_size or 0)
        if not beside:
            words, measure = _choose_measure(look, words, width, measure, most, size)
        block = set_words(look, words, measure, most, size)
        space = 0.8 * title / words.title_rise
        usual, gap = max(usual, math.ceil(space)), space + look.frame * cell
    margin = setup.margin or Sides(usual, usual, usual, usual)
    across = width + gap + block.width if beside else max(width, block.width)
    down = max(height, block.height) if beside else height + gap + block.height
    area = Box(margin.left, margin.top, across, down)
    whole = across + margin.left + margin.right, down + margin.top + margin.bottom
    size_in_pixels = (whole[0], math.ceil(whole[1])) if words else whole
    division = _Division(area, block, gap, words.side or "bottom")
    return _place_both(look, picture, cell, words, division, size_in_pixels)


def _at_width(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """A page of the given width, as high as its contents need. Or such a figure on the paper."""
    assert setup.width
    margin, (room, block, gap, side) = _divide_width(look, picture, words, setup)
    cell = setup.cell or room.width / picture.width
    height, inner = picture.height * cell, setup.width - margin.left - margin.right
    down = max(height, block.height) if side in ("left", "right") else height + gap + block.height
    page: tuple[float, float] = setup.width, math.ceil(down + margin.top + margin.bottom - 1e-6)
    area = Box(margin.left, margin.top, inner, down)
    if setup.paper:
        page, area = setup.paper, _centre_on_paper(setup, inner, down)
    return _place_both(look, picture, cell, words, _Division(area, block, gap, side), page)


def _centre_on_paper(setup: PageSetup, width: float, height: float) -> Box:
    """What is to spare goes to the margins, a little more below."""
    inner = setup.inside_margins(0 if setup.width else _MARGIN)
    if setup.width and (fits := min(inner.width / width, inner.height / height)) < 1 - 1e-6:
        unit, pixels = ("mm", setup.dpi / 25.4) if setup.physical else ("px", 1)
        most = f"{math.floor(0.98 * fits * width / pixels)}{unit}"
        raise DoesNotFitError(f"a figure of this width does not fit the paper; use --width {most}")
    x, y = inner.x + (inner.width - width) / 2, inner.y + 0.45 * (inner.height - height)
    return Box(x, y, width, height)


def _divide_width(
    look: PageLook, picture: Group, words: Words, setup: PageSetup
) -> tuple[Sides, _Division]:
    assert setup.width
    cells = look.frame + max(0.1, 0.025 * max(picture.width, picture.height))
    usual = setup.width * min(0.2, cells / (picture.width + 2 * cells))
    margin, side = setup.margin or Sides(usual, usual, usual, usual), words.side or "bottom"
    margin = Sides(0, 0, 0, 0) if setup.paper else margin  # The paper has the margins.
    if (inner := setup.width - margin.left - margin.right) <= 0:
        raise InputError("the margins leave no room in this width; use smaller ones")
    block, gap, beside = EMPTY, 0.0, side in ("left", "right")
    if words:
        size = 0.05 * inner
        title = words.choose_title_size(size)
        gap = 0.6 * title / words.title_rise + look.frame * inner / picture.width
        most = 12 * title + inner + 2 * (words.logo_size or 0)
        block = set_words(look, words, 0.38 * inner if beside else inner, most, size)
    room = max(inner - gap - block.width, 0.3 * inner) if beside else inner
    return margin, _Division(Box(0, 0, room, math.inf), block, gap, side)


def _measure_needs(words: Words, size: float) -> float:
    """Returns the width that the sizes which were asked for need."""
    logos = set_logos(words.logos, words.scale_type(size, size).logo, math.inf)
    return max(1.01 * logos.width if words.logo_size else 0, 20 * words.held_size)


def _choose_measure(
    look: PageLook, words: Words, width: float, roomy: float, height: float, size: float
) -> tuple[Words, float]:
    """Words keep to the picture's `width`, unless it cramps them. Then they take what they need."""
    if roomy <= width:
        return words, width
    tight = replace(words, tight=True)
    with collect_warnings() as complaints:
        wide, narrow = (
            set_words(look, each, measure, height, size)
            for each, measure in ((tight, roomy), (words, width))
        )
    is_cramped = list_sizes(narrow) != list_sizes(wide) or narrow.height > 1.5 * wide.height
    return (tight, roomy) if (complaints or is_cramped) and wide.width > width else (words, width)


def _default_cell(side: float, setup: PageSetup) -> float:
    """Whole pixels where they fit. Only labels take it past four times the preferred side."""
    scale = setup.dpi / 96
    roomy = min(96 * scale, setup.preferred_side * scale / side)
    tight = min(setup.smallest_cell, 4 * setup.preferred_side / side)
    legible = min(setup.preferred_cell, _MAX_SIDE_FOR_LABELS / side)
    return math.floor(max(roomy, tight, legible)) or max(roomy, tight)


def _on_paper(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    assert setup.paper
    room, block, gap, side = _share_paper(look, picture, words, setup)
    inner, fitting = setup.inside_margins(_MARGIN), _fit_cell(picture, room)
    if (cell := setup.cell or fitting) > fitting * (1 + 1e-6):
        pixels = math.floor(fitting * 100) / 100 or fitting
        most = f"{pixels:g} px ({pixels * 25.4 / setup.dpi:.3g} mm)"
        raise DoesNotFitError(
            f"cells of {cell:g} px do not fit this paper; use at most {most}, or leave the cell "
            "size out"
        )
    across, down, beside = picture.width * cell, picture.height * cell, side in ("left", "right")
    if words and not beside and across < 0.98 * inner.width:  # Their edges are to line up.
        narrower = inner._replace(width=max(across, 0.6 * inner.width))
        block = _narrow_block(look, picture, words, setup, narrower, block)
    across = across + gap + block.width if beside else max(across, block.width)
    down = max(down, block.height) if beside else down + gap + block.height
    area = _centre_on_paper(setup, across, down)
    return _place_both(look, picture, cell, words, _Division(area, block, gap, side), setup.paper)


def _narrow_block(
    look: PageLook, picture: Group, words: Words, setup: PageSetup, within: Box, block: Group
) -> Group:
    """Sets the words again, narrower and no higher. Sizes that were asked for must not suffer."""
    assert setup.paper
    spare = _measure_spare(picture, setup)[1]
    with collect_warnings() as complaints:
        narrow = _divide_page(look, words, "bottom", within, min(setup.paper), spare, block.height)
    has_shrunk = min(list_sizes(narrow.block), default=0) < 0.99 * words.held_size
    return block if complaints or has_shrunk else narrow.block


def _measure_spare(picture: Group, setup: PageSetup) -> tuple[float, float]:
    """Returns the width and the height that the picture alone would leave unused."""
    inner, aspect = setup.inside_margins(_MARGIN), picture.width / picture.height
    return inner.width - inner.height * aspect, inner.height - inner.width / aspect


def _fit_cell(picture: Group, room: Box) -> float:
    return min(room.width / picture.width, room.height / picture.height)


def _share_paper(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> _Division:
    assert setup.paper
    inner, (spare_width, spare_height) = (
        setup.inside_margins(_MARGIN),
        _measure_spare(picture, setup),
    )
    side = words.side or ("right" if spare_width > 0.22 * inner.width else "bottom")
    spare, shorter = spare_width if side in ("left", "right") else spare_height, min(setup.paper)
    if setup.cell:  # The user's cell comes before the least size of text.
        with collect_warnings():
            room = _divide_page(look, words, side, inner, shorter, spare).room
        if setup.cell > _fit_cell(picture, room) * (1 + 1e-6):
            words = replace(words, least_text_size=0)
    room, block, gap, _ = _divide_page(look, words, side, inner, shorter, spare)
    if side in ("left", "right"):  # The picture may have what the words leave of their column.
        room = room._replace(width=inner.width - gap - block.width)
    return _Division(room, block, gap, side)


def _divide_page(
    look: PageLook,
    words: Words,
    side: str,
    inner: Box,
    shorter: float,
    spare: float,
    most: float = math.inf,
) -> _Division:
    """The words grow into the room that the picture has to `spare`."""
    if not words:
        return _Division(inner, EMPTY, 0, side)
    if side in ("left", "right"):
        gap = min(0.075 * shorter, 0.1 * inner.width)
        column = min(max(spare - gap, 0.3 * inner.width, 15 * words.held_size), 0.6 * inner.width)
        size = min(0.16 * shorter, 0.19 * column) / words.title_rise  # A column has no more room.
        block = set_words(look, words, column, inner.height, size)
        return _Division(inner._replace(width=inner.width - column - gap), block, gap, side)
    gap = min(0.06 * shorter, 0.08 * inner.height)
    size = max(0.078 * shorter, min(0.135 * shorter, 0.36 * spare) / words.title_rise)
    usual = max(spare - gap, 0.24 * words.title_rise * inner.height)
    if words.title and not words.title_size and (words.text_size or words.logo_size):
        # The picture gives way to those sizes. The title must not grow into that room.
        unsized = replace(words, text_size=None, logo_size=None)
        size = max(list_sizes(set_words(look, unsized, inner.width, usual, size)), default=size)
        size /= words.title_rise
    heights = min(usual, most), min(max(spare - gap, 0.6 * inner.height), most)
    block = set_words_to_read(look, words, inner.width, heights, size)
    return _Division(inner._replace(height=inner.height - block.height - gap), block, gap, side)


def _place_both(
    look: PageLook,
    picture: Group,
    cell: float,
    words: Words,
    division: _Division,
    size: tuple[float, float],
) -> Page:
    """Between them, the picture and the words fill the division's room."""
    area, block, gap, side = division
    width, height = picture.width * cell, picture.height * cell
    if side in ("left", "right"):
        x, text_x = (block.width + gap, 0.0) if side == "left" else (0, width + gap)
        y, text_y = (area.height - height) / 2, (area.height - block.height) / 2
    else:
        x, text_x = (area.width - width) / 2, (area.width - block.width) / 2 * words.is_centred
        y, text_y = (block.height + gap, 0) if side == "top" else (0, height + gap)
    board = next(picture.find(Board, cell))  # On whole pixels it stays sharp.
    left, top = round(area.x + x + board.x) - board.x, round(area.y + y + board.y) - board.y
    children = picture.at(left, top, cell), block.at(area.x + text_x, area.y + text_y, role="words")
    return Page.holding(Group(children, *size), look.page)
