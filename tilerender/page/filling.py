"""A board that runs off every edge of the paper. The words stand on a plate over it."""

import math
from dataclasses import replace

from ..base.errors import InputError, warn
from ..base.vocabulary import PLACES
from ..draw.board import Board
from ..draw.items import Rules
from ..draw.look import PageLook
from ..draw.scene import Group, Item, Page
from ..geometry.paths import Box, enclose
from ..tiling.window import Cell, Window
from .setup import PageSetup
from .words import Words, set_words_to_read

# Shares of the paper's shorter side.
_MARGIN, _REACH = 0.065, 0.05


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


def fill_page(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """Without paper the picture is a repeat, and the page is one unit of it."""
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
    inner, shorter = setup.inside_margins(_MARGIN), min(setup.paper)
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
    paper, reach = Box(0, 0, *setup.paper).grown(setup.bleed + 1), _REACH * shorter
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
