"""Lays a picture and its words out on a page."""

import math
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from ..base.errors import InputError, collect_warnings, warn
from ..base.vocabulary import PLACES
from ..draw.board import Board
from ..draw.items import Rules
from ..draw.look import PageLook
from ..draw.scene import Group, Item, Page
from ..geometry.paths import Box, enclose
from ..tiling.window import Cell, Window
from .boxes import EMPTY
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
_PLATE_MARGIN, _PLATE_REACH = 0.065, 0.05  # Likewise.
_FEED_WIDTH = 480  # A card is often shown this many pixels wide, whatever its own size.
_BESIDE = "left", "right"


def leave_room_for_frame(pictures: list[Group], setup: PageSetup) -> list[Group]:
    """Adds what the margins lack, on a page whose size is given and whose cell is not."""
    if not setup.margin or setup.cell or setup.fill or not (setup.paper or setup.width):
        return pictures
    width, height = pictures[0].width, pictures[0].height
    boxes = [box for each in pictures for rules in each.find(Rules) for box in rules.boxes]
    reach = _overhang(enclose([Box(0, 0, width, height), *boxes]), width, height)
    cell = _fit_cell(pictures[0], Box(0, 0, *setup.paper or (setup.width or 0, math.inf)))
    lacking = [
        max(0, out + (_ROUNDING - margin) / cell) if out > 1e-9 else 0
        for out, margin in zip(reach, setup.margin, strict=True)
    ]
    return [picture.padded(*lacking) for picture in pictures]


def _draw_cropped_frame(look: PageLook, page: Page) -> Page:
    """Where the page ends with the cells, as its size in pixels may demand, the frame is drawn
    just inside them."""
    ground, cell = look.theme.ground, page.boards[0].cell if page.boards else 0
    if not (ground and look.frame) or cell < _SMALLEST_CELL:
        return page
    frames = (item for item in page.items if isinstance(item, Rules) and item.colour == ground)
    width, strips = min(look.theme.frame + look.theme.gap / 2, _WIDEST_INSIDE) * cell, list[Box]()
    for box in (box for frame in frames for box in frame.boxes):
        top, left = box._replace(y=0, height=width), box._replace(x=0, width=width)
        edges = top, left._replace(x=page.width - width), top._replace(y=page.height - width), left
        strips += compress(edges, (x > width / 3 for x in _overhang(box, page.width, page.height)))
    return replace(page, items=(*page.items, Rules(tuple(strips), ground))) if strips else page


def _overhang(box: Box, width: float, height: float) -> tuple[float, float, float, float]:
    """Returns how far it reaches past the top, the right, the bottom and the left."""
    return -box.y, box.x + box.width - width, box.y + box.height - height, -box.x


class DoesNotFitError(InputError):
    """The cell that was asked for is too large for the paper."""


class _Division(NamedTuple):
    """How a page is shared between the picture and the words."""

    cell: float
    block: Group
    gap: float
    side: str
    margin: Sides = Sides(0, 0, 0, 0)  # Round them both. A paper has its own.


def lay_out(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """Puts the picture and the words on the paper, or on a page that is made to fit them."""
    page = (_fill_page if setup.fill else _place_both)(look, picture, words, setup)
    if setup.margin and not (setup.fill or setup.bleed):
        page = _draw_cropped_frame(look, page)
    return for_print(page, setup) if setup.bleed or setup.crop_marks else page


def room_for_picture(look: PageLook, words: Words, setup: PageSetup) -> Box:
    """Returns what the words leave of the paper, for a board that is yet to be chosen."""
    assert setup.paper
    if setup.fill:
        return Box(0, 0, *setup.paper).grown(setup.bleed)
    inner = setup.inside_margins(_MARGIN)
    side = words.side or ("right" if inner.width > 1.6 * inner.height else "bottom")
    with collect_warnings():  # The page itself gives any that still hold.
        return _set_on_paper(look, words, side, setup, spare=0)[0]


def measure_cell(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> float:
    """Returns the largest cell that fits the paper. Without paper, it returns the default."""
    with collect_warnings():
        return _divide(look, picture, words, setup).cell


def keep_legible(words: Words, setup: PageSetup) -> Words:
    """A page for a screen is seen shrunk, and its caption must survive that."""
    if setup.physical:
        return replace(words, least_text_size=LEAST_POINTS * setup.dpi / 72)
    if setup.width or not setup.paper:
        return replace(words, least_text_size=_MIN_CAPTION_SIZE)
    width, height = setup.paper
    shown = max(_FEED_WIDTH, width / height * _FEED_WIDTH / 2)  # A banner is shown wider.
    return replace(words, least_text_size=_MIN_CAPTION_SIZE * width / shown)


def _place_both(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    cell, block, gap, side, (top, right, bottom, left) = _divide(look, picture, words, setup)
    width, height, beside = picture.width * cell, picture.height * cell, side in _BESIDE
    across = width + gap + block.width if beside else max(width, block.width)
    across = setup.width - left - right if setup.width else across
    down = max(height, block.height) if beside else height + gap + block.height
    size = setup.width or across + left + right, down + top + bottom
    if setup.paper:
        size, (left, top) = setup.paper, _centre_on_paper(setup, across, down)
    elif words or setup.width:
        size = size[0], math.ceil(size[1] - 1e-6)
    if beside:
        x, text_x = (block.width + gap, 0.0) if side == "left" else (0, width + gap)
        y, text_y = (down - height) / 2, (down - block.height) / 2
    else:
        x, text_x = (across - width) / 2, (across - block.width) / 2 * words.is_centred
        y, text_y = (block.height + gap, 0) if side == "top" else (0, height + gap)
    board = next(picture.find(Board, cell))  # On whole pixels it stays sharp.
    x, y = round(left + x + board.x) - board.x, round(top + y + board.y) - board.y
    children = picture.at(x, y, cell), block.at(left + text_x, top + text_y, role="words")
    return Page.holding(Group(children, *size), look.page)


def _centre_on_paper(setup: PageSetup, width: float, height: float) -> tuple[float, float]:
    """What is to spare goes to the margins, a little more below."""
    inner = setup.inside_margins(0 if setup.width else _MARGIN)
    if setup.width and (fits := min(inner.width / width, inner.height / height)) < 1 - 1e-6:
        unit, pixels = ("mm", setup.dpi / 25.4) if setup.physical else ("px", 1)
        most = f"{math.floor(0.98 * fits * width / pixels)}{unit}"
        raise DoesNotFitError(f"a figure of this width does not fit the paper; use --width {most}")
    return inner.x + (inner.width - width) / 2, inner.y + 0.45 * (inner.height - height)


def _divide(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> _Division:
    divide = _divide_width if setup.width else _divide_paper if setup.paper else _surround_picture
    return divide(look, picture, words, setup)


def _surround_picture(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> _Division:
    """The page is just as large as its contents need."""
    longer, side = max(picture.width, picture.height), words.side or "bottom"
    cell = setup.cell or _default_cell(longer, setup)
    width, height = picture.width * cell, picture.height * cell
    usual = math.ceil(max(0.05 * longer, look.frame + max(0.1, 0.035 * longer)) * cell)
    block, gap, beside = EMPTY, 0.0, side in _BESIDE
    if words:
        measure = max(0.7 * height if beside else width, _MIN_TEXT_WIDTH)
        size = 0.062 * min(2 * measure if beside else measure, 1.5 * max(height, _MIN_TEXT_WIDTH))
        title = words.choose_title_size(size)
        # The sizes that were asked for may need a wider measure.
        logos = set_logos(words.logos, words.scale_type(title, title).logo, math.inf)
        measure = max(measure, 1.01 * logos.width if words.logo_size else 0, 20 * words.held_size)
        most = 12 * title + (height if beside else 0) + 2 * (words.logo_size or 0)
        block = _keep_to_width(look, words, measure if beside else width, measure, most, size)
        space = 0.8 * title / words.title_rise
        usual, gap = max(usual, math.ceil(space)), space + look.frame * cell
    return _Division(cell, block, gap, side, setup.margin or Sides(usual, usual, usual, usual))


def _keep_to_width(
    look: PageLook, words: Words, width: float, roomy: float, height: float, size: float
) -> Group:
    """Words keep to the picture's `width`, unless it cramps them. Then they take what they need."""
    if roomy > width:
        with collect_warnings() as complaints:
            wide = set_words(look, tight := replace(words, tight=True), roomy, height, size)
            narrow = set_words(look, words, width, height, size)
        is_cramped = list_sizes(narrow) != list_sizes(wide) or narrow.height > 1.5 * wide.height
        if (complaints or is_cramped) and wide.width > width:
            words, width = tight, roomy
    return set_words(look, words, width, height, size)


def _default_cell(side: float, setup: PageSetup) -> float:
    """Whole pixels where they fit. Only labels take it past four times the preferred side."""
    scale = setup.dpi / 96
    roomy = min(96 * scale, setup.preferred_side * scale / side)
    tight = min(setup.smallest_cell, 4 * setup.preferred_side / side)
    legible = min(setup.preferred_cell, _MAX_SIDE_FOR_LABELS / side)
    return math.floor(max(roomy, tight, legible)) or max(roomy, tight)


def _divide_width(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> _Division:
    """The figure has the given width, and is as high as its contents need."""
    assert setup.width
    cells = look.frame + max(0.1, 0.025 * max(picture.width, picture.height))
    usual = setup.width * min(0.2, cells / (picture.width + 2 * cells))
    margin, side = setup.margin or Sides(usual, usual, usual, usual), words.side or "bottom"
    margin = Sides(0, 0, 0, 0) if setup.paper else margin
    if (inner := setup.width - margin.left - margin.right) <= 0:
        raise InputError("the margins leave no room in this width; use smaller ones")
    block, gap, beside = EMPTY, 0.0, side in _BESIDE
    if words:
        title = words.choose_title_size(size := 0.05 * inner)
        gap = 0.6 * title / words.title_rise + look.frame * inner / picture.width
        most = 12 * title + inner + 2 * (words.logo_size or 0)
        block = set_words(look, words, 0.38 * inner if beside else inner, most, size)
    room = max(inner - gap - block.width, 0.3 * inner) if beside else inner
    return _Division(setup.cell or room / picture.width, block, gap, side, margin)


def _divide_paper(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> _Division:
    inner, aspect = setup.inside_margins(_MARGIN), picture.width / picture.height
    spare_width = inner.width - inner.height * aspect
    side = words.side or ("right" if spare_width > 0.22 * inner.width else "bottom")
    spare, held = spare_width if side in _BESIDE else inner.height - inner.width / aspect, words
    if setup.cell:  # The user's cell comes before the least size of text.
        with collect_warnings():
            room = _set_on_paper(look, words, side, setup, spare)[0]
        if setup.cell > _fit_cell(picture, room) * (1 + 1e-6):
            words = replace(words, least_text_size=0)
    room, block, gap, size = _set_on_paper(look, words, side, setup, spare)
    if side in _BESIDE:  # The picture may have what the words leave of their column.
        room = room._replace(width=inner.width - gap - block.width)
    fitting = _fit_cell(picture, room)
    if (cell := setup.cell or fitting) > fitting * (1 + 1e-6):
        pixels = math.floor(fitting * 100) / 100 or fitting
        most = f"{pixels:g} px ({pixels * 25.4 / setup.dpi:.3g} mm)"
        raise DoesNotFitError(
            f"cells of {cell:g} px do not fit this paper; use at most {most}, or leave the cell "
            "size out"
        )
    if words and side not in _BESIDE and (width := picture.width * cell) < 0.98 * inner.width:
        # Their edges are to line up, unless sizes that were asked for would suffer.
        with collect_warnings() as complaints:
            narrow = set_words(look, held, max(width, 0.6 * inner.width), block.height, size)
        has_shrunk = min(list_sizes(narrow), default=0) < 0.99 * held.held_size
        block = block if complaints or has_shrunk else narrow
    return _Division(cell, block, gap, side)


def _fit_cell(picture: Group, room: Box) -> float:
    return min(room.width / picture.width, room.height / picture.height)


def _set_on_paper(
    look: PageLook, words: Words, side: str, setup: PageSetup, spare: float
) -> tuple[Box, Group, float, float]:
    """Returns the room that is left, the block, the gap between them, and the title's first size.

    The words grow into the width or the height that the picture has to `spare`.
    """
    assert setup.paper
    inner, shorter = setup.inside_margins(_MARGIN), min(setup.paper)
    if not words:
        return inner, EMPTY, 0, 0
    if side in _BESIDE:
        gap = min(0.075 * shorter, 0.1 * inner.width)
        column = min(max(spare - gap, 0.3 * inner.width, 15 * words.held_size), 0.6 * inner.width)
        size = min(0.16 * shorter, 0.19 * column) / words.title_rise  # A column has no more room.
        block = set_words(look, words, column, inner.height, size)
        return inner._replace(width=inner.width - column - gap), block, gap, size
    gap = min(0.06 * shorter, 0.08 * inner.height)
    size = max(0.078 * shorter, min(0.135 * shorter, 0.36 * spare) / words.title_rise)
    usual = max(spare - gap, 0.24 * words.title_rise * inner.height)
    is_title_free = words.title and not (words.title_size or words.preferred_title)
    if is_title_free and (words.text_size or words.logo_size):
        # The picture gives way to those sizes. The title must not grow into that room.
        unsized = replace(words, text_size=None, logo_size=None)
        size = max(list_sizes(set_words(look, unsized, inner.width, usual, size)), default=size)
        size /= words.title_rise
    heights = usual, max(spare - gap, 0.6 * inner.height)
    block = set_words_to_read(look, words, inner.width, heights, size)
    return inner._replace(height=inner.height - block.height - gap), block, gap, size


def window_to_fill(setup: PageSetup, within: Window, focus: Cell) -> Window:
    """Returns the part of `within` that covers the paper and its bleed, as near `focus` as it can
    be."""
    assert setup.paper
    area = setup.inside_margins(0) if setup.bordered else Box(0, 0, *setup.paper).grown(setup.bleed)
    cell = setup.cell or max(area.width / within.cols, area.height / within.rows)
    rows, cols = (max(1, math.ceil(side / cell - 1e-6)) for side in (area.height, area.width))
    rows, cols = setup.count_cells_inside(cell) if setup.bordered else (rows, cols)
    if not setup.cell:  # One side fits exactly, however a huge board's length was rounded.
        rows, cols = min(rows, within.rows), min(cols, within.cols)
    if rows > within.rows or cols > within.cols:
        raise InputError(
            f"filling this page takes {rows} x {cols} cells, but there are only "
            f"{within.rows} x {within.cols}; use a larger board or larger cells"
        )
    return within.nearest(Window(focus[0] - rows * 2 // 5, focus[1] - cols // 2, rows, cols))


def _fill_page(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """The board runs off every edge, and the words stand on a plate over it. Without paper the
    picture is a repeat, and the page is one unit of it."""
    page_items = _place_picture(picture, setup)
    board = next(item for item in page_items if isinstance(item, Board))
    if not setup.paper:
        if words:
            warn("one unit of a repeat has no room for a title or other words; add --paper")
        unit, cell = board.arrangement.whole, board.cell
        return Page(round(unit.cols * cell), round(unit.rows * cell), look.page, page_items)
    if words:
        page_items += _set_on_plate(look, board, words, setup)
    return Page(*setup.paper, look.page, page_items)


def _place_picture(picture: Group, setup: PageSetup) -> tuple[Item, ...]:
    if setup.anchored and setup.cell and not setup.bordered:
        window = next(picture.find(Board)).window
        return picture.placed(setup.cell, window.col * setup.cell, window.row * setup.cell)
    assert setup.paper
    paper = Box(0, 0, *setup.paper).grown(setup.bleed + 0.5)  # The image's size is rounded.
    area, choose = (setup.inside_margins(0), min) if setup.bordered else (paper, max)
    cell = setup.cell or choose(area.width / picture.width, area.height / picture.height)
    x, y = area.centre
    return picture.placed(cell, x - picture.width * cell / 2, y - picture.height * cell / 2)


def _set_on_plate(look: PageLook, board: Board, words: Words, setup: PageSetup) -> tuple[Item, ...]:
    """The plate is a band along a side, a corner, or for centred words a panel in the middle."""
    assert setup.paper
    inner, shorter = setup.inside_margins(_PLATE_MARGIN), min(setup.paper)
    holes = (board.box_of(*hole) for hole in board.arrangement.holes if board.window.holds(*hole))
    hides_hole = any(hole.y > 0.7 * setup.paper[1] for hole in holes)
    at = words.at or ("centre" if words.is_centred else "top" if hides_hole else "bottom")
    size = words.title_size or (0.09 if at == "centre" else 0.075) * shorter
    is_band, is_column = at in ("top", "bottom"), at in ("left", "right")
    share, most = 1 if is_band else 0.36 if is_column else 0.72, 0.62 * inner.height
    heights = most if is_column or at == "centre" else 0.4 * inner.height, most
    words = replace(words, tight=not is_band)
    block = set_words_to_read(look, words, share * inner.width, heights, size)

    down, across = (0.5 if share is None else share for share in PLACES[at])
    across = 0.5 * words.is_centred if is_band else across
    x = inner.x + across * (inner.width - block.width)
    y = inner.y + down * (inner.height - block.height)
    needed = Box(x, y, block.width, block.height).grown(0.045 * shorter)
    if at == "centre":  # Every certificate of a run has the same frame.
        needed = enclose([needed, inner.grown(-0.07 * shorter)])
    paper, reach = Box(0, 0, *setup.paper).grown(setup.bleed + 1), _PLATE_REACH * shorter
    left, top, right, bottom = _snap_outward(needed, board, reach)
    if is_band or across == 0:
        left = paper.x
    if is_band or across == 1:
        right = paper.x + paper.width
    if is_column or down == 0:
        top = paper.y
    if is_column or down == 1:
        bottom = paper.y + paper.height
    # Tiles that it cuts end where whole ones do.
    plate = Box(left, top, right - left, bottom - top).grown(look.theme.gap / 2 * board.cell)
    lines = block.scaled(1, role="words").placed(1, x, y)
    return Rules((plate,), look.theme.background, "words"), *lines


def _snap_outward(box: Box, board: Board, reach: float) -> list[float]:
    """Returns its left, top, right and bottom on the coarsest lines of the board within reach, so
    that the plate leaves no slivers of tiles."""
    edges, window = [], board.window
    for edge, origin, first, way in (
        (box.x, board.x, window.col, -1),
        (box.y, board.y, window.row, -1),
        (box.x + box.width, board.x, window.col, 1),
        (box.y + box.height, board.y, window.row, 1),
    ):
        cells = way * (first + math.ceil(way * (edge - origin) / board.cell) * way)
        lines = (-(-cells // scale) * scale for scale in board.arrangement.scales[::-1])
        near = next((line for line in lines if (line - cells) * board.cell <= reach), cells)
        edges.append(origin + (way * near - first) * board.cell)
    return edges
