"""Checks a class's answers, writes their marks, and draws their faults."""

import csv
import glob
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import TilerenderError, warn
from ..base.files import Inputs
from ..base.vocabulary import count_of
from ..draw.typeface import make_settable
from ..figure.document import Document
from ..figure.options import values
from ..figure.options.table import parse_options
from ..figure.pipeline import MAX_FIGURES, build_document, build_sheet
from ..figure.tilings import check
from ..readers.checking.report import (
    UNCOVERED,
    CellList,
    Grid,
    HoleFault,
    Report,
    as_cells,
    list_doubts,
    written_in,
)
from ..tiling.arrangement import MAX_PIECE_CELLS
from ..tiling.pieces import Flaws, PieceBoard, Pieces, Polyomino, split_into_parts
from ..tiling.tiles import Tiles
from ..tiling.tiling import arrangement_of
from ..tiling.window import Cell, Window
from .recipes import find_files, is_pattern

COLUMNS = "file", "verdict", "doubt", "rows", "cols", "holes", "tiles", "faults", "detail", "notes"
_MOST_NAMED = 20
_TITLE_ENDINGS = "answer with faults", "answers with faults"

# A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes say.
_STARTS_A_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@－＝＋＠])""")

_MOST_CELLS_AS_WRITTEN = 64**2
_CLOSE_UP = 32
_LONGEST_LABEL, _LONGEST_LINE, _LONGEST_NAME = 12, 240, 48
_SHEET_CELL, _SHEET_TEXT = 26, 15  # In pixels. A figure of a sheet is 16 of its cells wide.
# There is no red among them, so that a faulty piece stands out.
_CALM_PALETTE = "#8fbce6, #f3dc82, #8fcf8e, #b7a6de"


class Grade(NamedTuple):
    file: str
    report: Report | None
    error: str = ""  # It says why there is no report.

    @property
    def verdict(self) -> str:
        return "unread" if not self.report else "valid" if self.report.valid else "faulty"

    @property
    def doubts(self) -> list[str]:
        return list_doubts(self.report) if self.report else []


def find_answers(names: Sequence[str], outputs: Sequence[Path]) -> Iterator[str]:
    """Opens folders, and the patterns that Windows leaves to us. In those, an output that holds
    the marks of an earlier run is no answer."""
    earlier = Inputs(path for path in outputs if holds_marks(path))
    for name in names:
        pattern = str(Path(glob.escape(name), "**")) if Path(name).is_dir() else name
        if name != "-" and is_pattern(pattern, Path()):
            found = find_files(pattern, Path())
            ours = set(earlier.find_among(found))
            yield from [str(path) for path in found if path not in ours] or [name]
        else:
            yield name


def holds_marks(path: Path) -> bool:
    """Tells our table by its heading, and our sheet by its title, which may be in UTF-16."""
    data = path.read_bytes() if path.is_file() else b""
    is_table = re.match(rb'(\xef\xbb\xbf)?"?file\W+verdict\W+doubt\W', data)
    titles = (*_TITLE_ENDINGS, *(title.encode("utf-16-be").hex() for title in _TITLE_ENDINGS))
    return bool(is_table) or any(title.encode() in data for title in titles)


def mark_answer(file: str, task: dict[str, Any]) -> Grade:
    try:
        return Grade(file, check(file if file == "-" else Path(file), **task))
    except TilerenderError as error:
        return Grade(file, None, str(error).removeprefix(f"{file}: "))


def write_verdicts(marks: Sequence[Grade], is_alone: bool, as_json: bool) -> str:
    """An answer that `is_alone` gets its whole report, and each of several a line."""
    if as_json:
        entries = ",\n".join(json.dumps(_as_dict(mark)) for mark in marks)
        return f"{entries}\n" if is_alone else f"[\n{entries}\n]\n"
    if is_alone:
        return f"{marks[0].report}\n" if marks[0].report else ""
    return "".join(f"{line}\n" for line in _write_lines(marks))


def _write_lines(marks: Sequence[Grade]) -> Iterator[str]:
    names = [_spell_out(mark.file) for mark in marks]
    width = min(40, max(map(len, names)))
    for name, mark in zip(names, marks, strict=True):
        faults = mark.report.faults if mark.report else ()
        more = f" (and {count_of(len(faults) - 1, 'more fault')})" if faults[1:] else ""
        remarks = [mark.error, f"{faults[0]}{more}" if faults else ""]
        remarks += [f"in doubt: {doubt}" for doubt in mark.doubts]
        remark = _spell_out("; ".join(filter(None, remarks)))
        yield f"{name:<{width}}  {mark.verdict:<6}  {remark}".rstrip()


def _as_dict(mark: Grade) -> dict[str, Any]:
    unread = {"valid": False, "error": mark.error, "faults": [], "notes": [], "doubts": []}
    found = mark.report.as_dict() if mark.report else unread
    return {"file": mark.file, "verdict": mark.verdict} | found


def write_table(marks: Sequence[Grade]) -> str:
    writer = csv.DictWriter(stream := io.StringIO(), COLUMNS)
    writer.writeheader()
    for mark in marks:
        # An apostrophe keeps a spreadsheet from taking the text for a formula.
        texts = {name: _spell_out(str(value)) for name, value in _list_fields(mark).items()}
        writer.writerow({name: _STARTS_A_FORMULA.sub(r"\1'", text) for name, text in texts.items()})
    return stream.getvalue()


def _list_fields(mark: Grade) -> dict[str, object]:
    fields: dict[str, object] = {"file": mark.file, "verdict": mark.verdict, "detail": mark.error}
    if not (report := mark.report):
        return fields
    tiling, doubts = report.tiling, mark.doubts
    return fields | {
        "doubt": " | ".join(doubts),
        "rows": tiling.rows,
        "cols": tiling.cols,
        # In brackets, since a spreadsheet may take 2,5 for a number.
        "holes": " ".join(f"[{row},{col}]" for row, col in tiling.holes[:_MOST_NAMED]),
        "tiles": tiling.tile_count,
        "faults": len(report.faults),
        "detail": " | ".join(map(str, report.faults[:_MOST_NAMED])),
        "notes": " | ".join(note for note in report.notes if note not in doubts),
    }


def _spell_out(text: str) -> str:
    """A line break or a terminal's code in a student's text must not forge a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def draw_faults(report: Report, holes: tuple[Cell, ...] = (), **options: Any) -> Document:
    """`holes` are the task's."""
    return _draw(report, holes, options | {"caption": "\n".join(_name_faults(report, 4))})


def draw_fault_sheet(marks: Sequence[Grade], holes: tuple[Cell, ...], **options: Any) -> Document:
    """Draws the faulty answers, each under the name of its file."""
    faulty = [(mark.file, mark.report) for mark in marks if mark.report and mark.report.faults]
    if faulty[MAX_FIGURES:]:
        warn(f"the sheet holds the first {MAX_FIGURES} of {len(faulty):,} faulty answers")
    members, theme = [], options.get("theme")
    for name, report in faulty[:MAX_FIGURES]:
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
    page |= {"title": f"{len(members)} of {count_of(len(marks), 'answer')} with faults"}
    page |= {"title_size": 2.4 * _SHEET_TEXT}
    return build_sheet(parse_options(page), tuple(members))


def _draw(
    report: Report, holes: tuple[Cell, ...], options: dict[str, Any], close_up: bool = False
) -> Document:
    board = arrangement_of(report.tiling)
    look = {} if options.get("theme") else {"theme": "textbook", "palette": _CALM_PALETTE}
    options = options | look | {"coordinates": True, "columns": None}
    if board.whole.area <= _MOST_CELLS_AS_WRITTEN:
        options |= {"pieces": "any", "colouring": "minimal"}
        options["labels"] = board.whole.longer_side <= (_CLOSE_UP if close_up else 64)
        pieces = recover_pieces(report, holes)
        return build_document(parse_options(options | {"size": pieces}))
    cells = [fault.cells for fault in report.faults if fault.cells]
    if close_up:  # On a sheet, the whole of so large a board would show nothing.
        row, col = cells[0][0] if cells else (0, 0)
        sides = (min(side, _CLOSE_UP) for side in board.whole.shape)
        options["window"] = board.whole.nearest(Window(row - 16, col - 16, *sides))
    document = build_document(parse_options(options | {"size": report.tiling}))
    return document.with_view(faults=tuple(cells))


def recover_pieces(report: Report, task_holes: tuple[Cell, ...] = ()) -> PieceBoard:
    """Turns a report back into the pieces and labels that were written, with their flaws."""
    board, written = arrangement_of(report.tiling), written_in(report)
    uncovered: list[Cell] = []
    faulty: set[Cell] = set()
    ringed: list[Cell] = []
    for fault in report.faults:
        if isinstance(fault, HoleFault):
            ringed += [*fault.cells, *(cell for cell in task_holes if cell not in board.holes)]
        elif fault.message.endswith(UNCOVERED):
            uncovered += fault.cells
        else:
            faulty.update(fault.cells)

    if isinstance(written, CellList):
        cells = np.split(written.spots, written.sizes.cumsum()[:-1])
        labels = written.labels or map(str, range(1, len(cells) + 1))
        given = list(map(Polyomino, map(as_cells, cells), labels))
    elif isinstance(written, Grid):
        given = list(_recover_from_grid(report, written, faulty, {*uncovered, *board.holes}))
    else:  # Unsound tiles are shown too, unless they are huge.
        is_small = written and np.square(written.scales, dtype=float).sum() < MAX_PIECE_CELLS
        cells = [np.array(t.cells) for t in (written if written and is_small else report.tiling)]
        cells = [each % board.whole.shape for each in cells] if board.repeats else cells
        given = [Polyomino(as_cells(each), str(number)) for number, each in enumerate(cells, 1)]
    pieces = []
    for own, label in given:
        if faulty.intersection(own):
            faulty.update(own)  # Such as a tile that reaches past the edge.
        seen = (cell for cell in own if board.whole.holds(*cell))
        shown = _on_one_line(label[:_LONGEST_LABEL])
        pieces += [Polyomino(part, shown) for part in split_into_parts(seen)]

    uses = Counter([*board.holes, *(cell for piece in pieces for cell in piece.cells)])
    contested = {cell for cell, count in uses.items() if count > 1}
    apart = tuple(piece for piece in pieces if contested.isdisjoint(piece.cells))
    flaws = Flaws(
        wrong=frozenset(cell for piece in apart for cell in piece.cells if cell in faulty),
        uncovered=tuple(uncovered),
        overlapping=tuple(piece for piece in pieces if contested.intersection(piece.cells)),
        contested=tuple(sorted(contested)),
        ringed=tuple(cell for cell in dict.fromkeys(ringed) if board.whole.holds(*cell)),
    )
    common = board.whole, board.holes, Tiles.none()
    return PieceBoard(*common, region=board.region, pieces=Pieces(apart), flaws=flaws)


def _recover_from_grid(
    report: Report, grid: Grid, faulty: set[Cell], bare: set[Cell]
) -> Iterator[Polyomino]:
    """Sound tiles stay as the checker split them. The rest is whatever the labels join."""
    rest = np.ones(grid.labels.shape, bool)
    for tile in report.tiling:
        rest[tuple(zip(*tile.cells, strict=True))] = False
        yield Polyomino(tile.cells, grid.label_of(tile.cells))
    for row, col in bare:
        rest[row : row + 1, col : col + 1] = False  # A region may be larger than the grid.
    for cells in grid.list_regions(rest):
        if faulty.intersection(cells):
            yield Polyomino(cells, grid.label_of(cells))


def _name_faults(report: Report, most: int) -> list[str]:
    lines = [_on_one_line(str(fault))[:_LONGEST_LINE] for fault in report.faults[:most]]
    more = len(report.faults) - most
    return [*lines, f"and {more:,} more"] if more > 0 else lines


def _on_one_line(text: str) -> str:
    return make_settable(text).replace("\n", " ")
