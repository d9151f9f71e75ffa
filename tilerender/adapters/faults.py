"""Pictures of checked tilings: the pieces as they were written, with their faults marked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..api.pipeline import build_document, build_sheet
from ..checking.report import Report, recover_pieces
from ..compose.document import Document
from ..model.pieces import PieceBoard, Pieces, Polyomino
from ..model.tiling import arrangement_of
from ..model.vocabulary import count_of
from ..model.window import Cell, Window
from ..options import values
from ..options.table import Options, parse_options
from ..scene.typeface import make_settable

_MOST_CELLS_AS_WRITTEN = 64**2
_CLOSE_UP = 32
_LONGEST_LABEL, _LONGEST_LINE, _LONGEST_NAME = 12, 240, 48
_SHEET_CELL, _SHEET_TEXT = 26, 15  # In pixels. A figure of a sheet is 16 of its cells wide.
# There is no red among them, so that a faulty piece stands out.
_CALM_PALETTE = "#8fbce6, #f3dc82, #8fcf8e, #b7a6de"


def draw_faults(report: Report, holes: tuple[Cell, ...] = (), **options: Any) -> Document:
    """`holes` are the task's."""
    return _draw(report, holes, options | {"caption": "\n".join(_name_faults(report, 4))})


def draw_fault_sheet(
    reports: Sequence[tuple[str, Report]], holes: tuple[Cell, ...], total: int, **options: Any
) -> Document:
    """Each report comes with the name of its file."""
    members, theme = [], options.get("theme")
    for name, report in reports:
        title = name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"
        words = {"title": _on_one_line(title), "caption": "; ".join(_name_faults(report, 2))}
        members.append(_draw(report, holes, words | {"theme": theme}, close_up=True))
    side = max(member.panel.view.window.longer_side for member in members)
    page = {"theme": theme or "textbook", "columns": options.get("columns")}
    if cell := options.get("cell"):
        amount, unit = values.cell_size(cell)
        page["cell"] = f"{amount * side / 16:f}{unit}"
    else:
        page |= {"cell": _SHEET_CELL, "text_size": _SHEET_TEXT}
    page |= {"title": f"{len(reports)} of {count_of(total, 'answer')} with faults"}
    page |= {"title_size": 2.4 * _SHEET_TEXT}
    return build_sheet(parse_options(page), Options(), tuple(members))


def _draw(
    report: Report, holes: tuple[Cell, ...], options: dict[str, Any], close_up: bool = False
) -> Document:
    board = arrangement_of(report.tiling)
    look = {} if options.get("theme") else {"theme": "textbook", "palette": _CALM_PALETTE}
    options = options | look | {"coordinates": True, "columns": None}
    if board.whole.area <= _MOST_CELLS_AS_WRITTEN:
        options |= {"pieces": "any", "colouring": "minimal"}
        options["labels"] = board.whole.longer_side <= (_CLOSE_UP if close_up else 64)
        pieces = _relabel(recover_pieces(report, holes))
        return build_document(parse_options(options | {"size": pieces}))
    cells = [fault.cells for fault in report.faults if fault.cells]
    if close_up:  # On a sheet, the whole of so large a board would show nothing.
        row, col = cells[0][0] if cells else (0, 0)
        sides = (min(side, _CLOSE_UP) for side in board.whole[2:])
        options["window"] = board.whole.nearest(Window(row - 16, col - 16, *sides))
    document = build_document(parse_options(options | {"size": report.tiling}))
    return document.with_view(faults=tuple(cells))


def _relabel(board: PieceBoard) -> PieceBoard:
    def relabel(pieces: tuple[Polyomino, ...]) -> tuple[Polyomino, ...]:
        return tuple(p._replace(label=_on_one_line(p.label[:_LONGEST_LABEL])) for p in pieces)

    flaws = board.flaws._replace(overlapping=relabel(board.flaws.overlapping))
    return replace(board, pieces=Pieces(relabel(board.pieces.each)), flaws=flaws)


def _name_faults(report: Report, most: int) -> list[str]:
    lines = [_on_one_line(str(fault))[:_LONGEST_LINE] for fault in report.faults[:most]]
    more = len(report.faults) - most
    return [*lines, f"and {more:,} more"] if more > 0 else lines


def _on_one_line(text: str) -> str:
    return make_settable(text).replace("\n", " ")
