"""Finds the cells that marks name, and says in words what is marked."""

from ..base.errors import InputError, locate_errors
from ..draw.typeface import printable
from ..page.annotating import Annotation
from ..tiling.arrangement import Arrangement
from ..tiling.window import Window
from .kinds.base import Kind
from .options.marks import QUADRANTS, ParsedMark, Place, TileName

_MOST_HOLES = 256


def locate_mark(
    mark: ParsedMark, kind: type[Kind], board: Arrangement, window: Window, fills_page: bool
) -> Annotation:
    found = []
    for place in mark.places:
        with locate_errors("mark"):
            blocks = _find_blocks(place, kind, board, window)
            # A cell past the window is kept, so that an outline is left open where it is cut.
            near = tuple(part for block in blocks if (part := block.clipped(window.grown(1))).area)
            shown = any(block.clipped(window).area for block in near)
            juts_out = isinstance(place, Window) and place.clipped(board.whole) != place
            if not shown or (juts_out and not board.repeats):
                raise InputError(
                    f"{_name(place)} is outside the picture, which shows rows {window.row} to "
                    f"{window.row + window.rows - 1} and columns {window.col} to "
                    f"{window.col + window.cols - 1}"
                )
            if fills_page and place == "board":
                raise InputError("the board runs off this page; mark a block, such as 2,2,4x4")
        found.append(near)
    return Annotation(
        mark.kind, tuple(found), printable(mark.text), mark.side, mark.colour, _describe(mark)
    )


def _find_blocks(
    place: Place, kind: type[Kind], board: Arrangement, window: Window
) -> list[Window]:
    if isinstance(place, Window):
        return [place]
    if isinstance(place, TileName):
        chosen = place.chosen
        if board.repeats and not isinstance(chosen, tuple):  # It is the first copy in sight.
            row, col = kind.find_tile(board, chosen)
            down, across = board.whole.wrap(row - window.row, col - window.col)
            chosen = window.row + down, window.col + across
        return kind.find_squares(board, chosen)
    if place == "board":
        return [window]
    if place == "hole":
        if not 0 < len(board.holes) <= _MOST_HOLES:
            raise InputError(f"this board has {len(board.holes) or 'no'} holes; name a cell")
        return [Window(*hole, 1, 1) for hole in board.holes]
    (down, across), (rows, cols) = QUADRANTS[place], board.whole.shape
    if rows % 2 or cols % 2:
        raise InputError("a board with an odd side has no quadrants; name a block, as in 0,0,3x3")
    return [Window(down * rows // 2, across * cols // 2, rows // 2, cols // 2)]


def _name(place: Place) -> str:
    match place:
        case Window(row, col, 1, 1):
            return f"the cell at row {row}, column {col}"
        case Window(row, col, rows, cols):
            return f"the {rows} by {cols} block from row {row}, column {col}"
        case TileName((row, col)):
            return f"the tile on row {row}, column {col}"
        case TileName(chosen):
            return f"{'piece' if isinstance(chosen, str) else 'tile'} {chosen}"
        case str() if place in QUADRANTS:
            down, across = QUADRANTS[place]
            return f"the {('top', 'bottom')[down]} {('left', 'right')[across]} quadrant"
    return f"the {place}"


def _describe(mark: ParsedMark) -> str:
    names = [*map(_name, mark.places)]
    what = {
        "outline": f"An outline surrounds {names[0]}",
        "note": f"A note points to {names[0]}",
        "arrow": f"An arrow leads from {names[0]} to {names[-1]}",
        "brace": f"A brace spans the {mark.side} side of {names[0]}",
    }[mark.kind]
    text = " ".join(printable(mark.text).split())
    return f"{what}: “{text}”." if text else f"{what}."
