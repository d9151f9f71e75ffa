"""Turns a click or a drag on the page into the value of an option."""

from fractions import Fraction

from ..compose.document import Document
from ..model.errors import InputError
from ..model.window import Cell
from ..mosaic.photograph import Point
from ..mosaic.tones import Mosaic
from ..scene.board import Board
from ..scene.page import Page

OPTIONS = "hole", "toward", "detail", "crop"


def point_at(document: Document, page: Page, option: str, drag: list[Point], sized: bool) -> str:
    """The `drag` is a start and an end, in shares of the page. `sized` means a size was given."""
    whole, colours = document.panel.arrangement.whole, document.panel.styles[0].colours
    cells = [_find_cell(page, *point) for point in drag]
    if document.panel.sequence.in_frames == "zoom":  # Its hole has a place in the picture.
        whole, sized = document.panel.view.window, False
        cells = [(row - whole.row, col - whole.col) for row, col in cells]
    shares = [((row + 0.5) / whole.rows, (col + 0.5) / whole.cols) for row, col in cells]
    if option in ("hole", "toward"):
        # A board that is chosen to suit the page changes with it, so a cell would wander.
        return "{},{}".format(*cells[1]) if sized else "{:.1%},{:.1%}".format(*shares[1])
    if not isinstance(colours, Mosaic):
        raise InputError(f"{option} needs an image")
    shown = colours.framing.find_part(colours.photograph.aspect, whole.cols / whole.rows)
    start, end = map(shown.place, shares)
    if option == "detail":
        return "{:.1%},{:.1%}".format(*end)
    (top, bottom), (left, right) = (
        sorted(round(share, 3) for share in pair) for pair in zip(start, end, strict=True)
    )
    return f"{top:.1%},{left:.1%},{bottom - top:.1%}x{right - left:.1%}"


def _find_cell(page: Page, down: float, across: float) -> Cell:
    """Returns the nearest cell of the nearest board."""
    if not page.boards:
        raise InputError("this page shows no board to point at")
    x, y = across * page.width, down * page.height
    board = min(page.boards, key=lambda each: _measure_distance(each, x, y))
    row, col, rows, cols = board.window
    return (
        row + _count_cells((y - board.y) / board.box.height, rows),
        col + _count_cells((x - board.x) / board.box.width, cols),
    )


def _count_cells(share: float, cells: int) -> int:
    return min(max(int(Fraction(share) * cells), 0), cells - 1)


def _measure_distance(board: Board, x: float, y: float) -> float:
    left, top, width, height = board.box
    return max(left - x, x - left - width, top - y, y - top - height)
