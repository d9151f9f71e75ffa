"""Turns a click on the page into a place on its board."""

from fractions import Fraction
from typing import Any

from ..scene.board import Board
from ..scene.page import Page


def point_at(given: dict[str, Any], page: Page, down: float, across: float) -> str:
    """Returns the place that lies at those shares of the page's height and width."""
    x, y = across * page.width, down * page.height
    board = min(page.boards, key=lambda each: _measure_distance(each, x, y))
    window = board.window
    row = window.row + _count_cells((y - board.y) / board.box.height, window.rows)
    col = window.col + _count_cells((x - board.x) / board.box.width, window.cols)
    if "size" in given:
        return f"{row},{col}"
    # The board is chosen to suit the page, and changes with it. A cell would not stay in place.
    whole = board.arrangement.whole
    return f"{(row + 0.5) / whole.rows:.1%},{(col + 0.5) / whole.cols:.1%}"


def _count_cells(share: float, cells: int) -> int:
    return min(max(int(Fraction(share) * cells), 0), cells - 1)


def _measure_distance(board: Board, x: float, y: float) -> float:
    left, top, width, height = board.box
    return max(left - x, x - left - width, top - y, y - top - height)
