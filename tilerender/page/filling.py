"""A board that runs off every edge of the paper. Whole tiles make room for the words."""

import math
from dataclasses import replace

import numpy as np

from ..base.errors import InputError, warn
from ..draw.board import Board, Selection
from ..draw.items import Rules, Shape
from ..draw.look import PageLook
from ..draw.scene import Child, Group, Item, Page
from ..geometry.paths import Box
from ..tiling.window import Cell, Window
from .setup import PageSetup
from .words import Words, set_words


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
    placed = _place_picture(picture, setup)
    page_items = Group((placed,), 0, 0).placed(1, 0, 0)
    board = next(item for item in page_items if isinstance(item, Board))
    if not setup.paper:
        if words:
            warn("one unit of a repeat has no room for a title or other words; add --paper")
        unit, cell = board.arrangement.whole, board.cell
        return Page(round(unit.cols * cell), round(unit.rows * cell), look.page, page_items)
    if words:
        block, box, cleared = _find_clearing(look, board, words, setup)
        page_items = _clear(look, page_items, board, cleared)
        page_items += Group((block.at(box.x, box.y, role="words"),), 0, 0).placed(1, 0, 0)
    return Page(*setup.paper, look.page, page_items)


def _place_picture(picture: Group, setup: PageSetup) -> Child:
    if setup.anchored and setup.cell and not setup.bordered:
        window = next(picture.find(Board)).window
        return picture.at(window.col * setup.cell, window.row * setup.cell, setup.cell)
    assert setup.paper
    if setup.bordered:
        area = setup.inside_margins(0)
        cell = setup.cell or min(area.width / picture.width, area.height / picture.height)
    else:
        area = Box(0, 0, *setup.paper).grown(setup.bleed + 0.5)  # The image's size is rounded.
        cell = setup.cell or max(area.width / picture.width, area.height / picture.height)
    spare_width, spare_height = (
        area.width - picture.width * cell,
        area.height - picture.height * cell,
    )
    return picture.at(area.x + spare_width / 2, area.y + spare_height / 2, cell)


def _find_clearing(
    look: PageLook, board: Board, words: Words, setup: PageSetup
) -> tuple[Group, Box, Window]:
    """Returns the words, their box, and the cells from round it out to the paper's corner."""
    assert setup.paper
    inner, shorter, window = setup.inside_margins(0.065), min(setup.paper), board.window
    size = words.title_size or 0.075 * shorter
    measure = min(0.78 * inner.width, max(9 * size, 0.5 * inner.width))
    most = (0.6 if words.is_sized else 0.4) * inner.height
    block = set_words(look, replace(words, tight=True), measure, most, size)

    def clear_corner(top: bool) -> tuple[Group, Box, Window]:
        x = inner.x + (inner.width - block.width if words.to_the_right else 0)
        y = inner.y + (0 if top else inner.height - block.height)
        box = Box(x, y, block.width, block.height)
        padded = box.grown(0.035 * shorter).placed(1, -board.x, -board.y)
        row, rows = _span(padded.y, padded.height, board.cell, window.rows, top)
        col, cols = _span(padded.x, padded.width, board.cell, window.cols, not words.to_the_right)
        return block, box, Window(window.row + row, window.col + col, rows, cols)

    *_, cleared = usual = clear_corner(top=words.side == "top")
    hides_hole = any(cleared.grown(4).holds(*hole) for hole in board.arrangement.holes)
    return clear_corner(top=True) if hides_hole and not words.at else usual


def _span(
    start: float, length: float, cell: float, cells: int, from_start: bool
) -> tuple[int, int]:
    first = 0 if from_start else min(max(0, math.floor(start / cell)), cells - 1)
    last = min(cells, math.ceil((start + length) / cell)) if from_start else cells
    return first, last - first


def _clear(
    look: PageLook, items: tuple[Item, ...], board: Board, cleared: Window
) -> tuple[Item, ...]:
    """Takes away the tiles that touch those cells. The page's colour hides any ground, lines or
    numbers that would be left."""
    gone, _ = board.laid(cleared)
    numbers = set((board.arrangement.positions(gone) + 1).tolist())
    rest = replace(board, selection=replace(board.selection or Selection(), cleared=cleared))
    kept = tuple(
        rest if item is board else item
        for item in items
        if not (isinstance(item, Shape) and item.tile in numbers)
    )
    if not look.page or (board.ground == look.page and len(kept) == 1 and not board.partial):
        return kept
    overlap = look.theme.gap / 4 * board.cell  # Against seams between the squares.
    squares = np.column_stack(gone.squares()).tolist()
    boxes = (board.box_of(row, col, side, side).grown(overlap) for row, col, side in squares)
    return *kept, Rules((*boxes, board.box_of(*cleared)), look.theme.background)
