"""The pages of a zoom: one page is laid out, and then only its board's window narrows."""

from dataclasses import replace

from ..model.window import Window
from ..scene.board import Board
from ..scene.items import Rules
from ..scene.page import Item, Page
from ..scene.paths import Box
from ..solvers.endless import DOUBLINGS, find_point
from .document import Document
from .pages import picture_pages
from .states import Target

# Where no size in pixels is asked for: the shorter side, and the most that the longer may be.
_VIDEO_SIDES = 1080, 1920
_ANIMATION_SIDES = 540, 960
_FEWEST_FRAMES = 4  # With two, nothing would tell falling from rising.


def lay_out_first_frame(document: Document, target: Target) -> Page:
    """It is the still too. Frames get the size that suits their format, unless one is given."""
    page = _straighten_clearing(picture_pages(document, target)[0], document.look.theme.background)
    if target.steps != "frames" or not document.panel.sequence.resizable:
        return page
    shorter, longer = _VIDEO_SIDES if target.renderer.traits.video else _ANIMATION_SIDES
    sides = page.width, page.height
    return page.scaled(min(shorter / min(sides), longer / max(sides)))


def fall_into(first: Page, frames_a_doubling: float) -> list[Page]:
    """Returns the frames of one loop. The next would be the first again."""
    (board,), frames = first.boards, max(_FEWEST_FRAMES, round(DOUBLINGS * frames_a_doubling))
    boards = (_magnify(board, 2 ** (DOUBLINGS * frame / frames)) for frame in range(frames))
    return [
        replace(first, items=tuple(each if item is board else item for item in first.items))
        for each in boards
    ]


def _magnify(board: Board, times: float) -> Board:
    (row, col), window = find_point(board.arrangement.holes[0]), board.window
    top, left = row + (window.row - row) / times, col + (window.col - col) / times
    rows, cols = (max(1, round(side / times)) for side in window[2:])
    narrowed = Window(round(top), round(left), rows, cols)
    return replace(board, window=narrowed, cell=board.cell * window.longer_side / max(rows, cols))


def _straighten_clearing(page: Page, colour: str) -> Page:
    """Tiles pass beneath the words on a filled page, since whole ones that left would pop."""
    (board,) = page.boards
    if not (cleared := board.selection and board.selection.cleared):
        return page
    cells = Box(cleared.col - board.window.col, cleared.row - board.window.row, *cleared[:1:-1])
    plaque = Rules((cells.placed(board.cell, board.x, board.y),), colour)
    under = page.items[: page.items.index(board)]
    picture: tuple[Item, ...] = *under, replace(board, selection=None), plaque
    return replace(page, items=picture + page.items[page.words_from :], words_from=len(picture))
