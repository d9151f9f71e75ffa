"""A board that runs off every edge of the paper. Whole tiles make room for the words."""

import math
from dataclasses import replace

import numpy as np

from ..model.errors import InputError, warn
from ..model.window import Cell, Window
from .board import Board
from .items import Rules
from .look import PageLook
from .page import Group, Item, Page
from .page_setup import PageSetup
from .paths import Box
from .selection import Selection
from .wording import Words
from .words import set_words


def window_to_fill(setup: PageSetup, within: Window, focus: Cell) -> Window:
    """Returns the part of `within` that covers the paper and its bleed, as near `focus` as it can
    be."""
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


def fill_page(look: PageLook, picture: Group, words: Words, setup: PageSetup) -> Page:
    """Without paper the picture is a repeat, and the page is one unit of it."""
    board = next(item for item in picture.items if isinstance(item, Board))
    if not setup.paper:
        return _lay_out_unit(look, picture, board, words, setup)
    (width, height), reach = setup.paper, 2 * setup.bleed + 1  # The image's size is rounded.
    cell = setup.cell or max((width + reach) / picture.width, (height + reach) / picture.height)
    if board.arrangement.repeats:
        items = picture.placed(cell, board.window.col * cell, board.window.row * cell)
    else:
        items = picture.placed(
            cell, (width - picture.width * cell) / 2, (height - picture.height * cell) / 2
        )
    if not words:
        return Page(width, height, look.page, items)
    inner, board = setup.inside_margins(0.065), next(i for i in items if isinstance(i, Board))
    size = words.title_size or 0.075 * min(width, height)
    measure = min(0.78 * inner.width, max(9 * size, 0.5 * inner.width))
    most = (0.6 if words.is_sized else 0.4) * inner.height
    block = set_words(look, replace(words, tight=True), measure, most, size)

    def clearing(top: bool) -> tuple[Box, Window]:
        """Returns the words' box, and the cells from round it out to the paper's corner."""
        x = inner.x + (inner.width - block.width if words.to_the_right else 0)
        box = Box(x, inner.y + (0 if top else inner.height - block.height), *block[1:])
        padded = box.grown(0.035 * min(width, height))
        rows = _span(padded.y - board.y, padded.height, cell, board.window.rows, top)
        cols = _span(
            padded.x - board.x, padded.width, cell, board.window.cols, not words.to_the_right
        )
        return box, Window(board.window.row + rows[0], board.window.col + cols[0], rows[1], cols[1])

    box, cleared = clearing(top=words.side == "top")
    if not words.at and any(cleared.grown(4).holds(*hole) for hole in board.arrangement.holes):
        box, cleared = clearing(top=True)
    items = tuple(_without(item, cleared) if item is board else item for item in items)
    items += _plaque(look, board, cleared) if look.page else ()
    return Page(
        width, height, look.page, items + block.placed(1, box.x, box.y), words_from=len(items)
    )


def _lay_out_unit(
    look: PageLook, picture: Group, board: Board, words: Words, setup: PageSetup
) -> Page:
    assert setup.cell
    if words:
        warn("one unit of a repeat has no room for a title or other words; add --paper")
    cell, unit = setup.cell, board.arrangement.whole
    items = picture.placed(cell, board.window.col * cell, board.window.row * cell)
    return Page(round(unit.cols * cell), round(unit.rows * cell), look.page, items)


def _span(
    start: float, length: float, cell: float, cells: int, from_start: bool
) -> tuple[int, int]:
    first = 0 if from_start else min(max(0, math.floor(start / cell)), cells - 1)
    last = min(cells, math.ceil((start + length) / cell)) if from_start else cells
    return first, last - first


def _without(board: Board, cleared: Window) -> Board:
    return replace(board, selection=replace(board.selection or Selection(), cleared=cleared))


def _plaque(look: PageLook, board: Board, cleared: Window) -> tuple[Item, ...]:
    """The page's colour where those tiles were, if a ground, lines or numbers would show there."""
    if board.ground == look.page and not look.theme.supertiles and not board.partial:
        return ()
    top, left, side = board.tiles(cleared)[0].squares()
    squares = np.column_stack([left - board.window.col, top - board.window.row, side, side])
    overlap = look.theme.gap / 4  # Against seams between the squares.
    boxes = [Box(*square).grown(overlap) for square in squares.astype(float).tolist()]
    boxes.append(
        Box(
            cleared.col - board.window.col,
            cleared.row - board.window.row,
            cleared.cols,
            cleared.rows,
        )
    )
    return (Rules(tuple(boxes), look.theme.background).placed(board.cell, board.x, board.y),)
