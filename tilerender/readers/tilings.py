"""Reads a tiling by Ls from any source, and checks it. A wrong verdict is worse than none, so a
grid that may have been misread is refused."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..base.errors import InputError, LimitError, NoTilingError, locate_errors, quote, warn
from ..base.files import decode, read_text
from ..base.reuse import reusable
from ..base.vocabulary import JSON_FORMAT, ORDERS, count_of
from ..solving.golomb import golomb, is_golomb_size
from ..tiling.arrangement import Listed
from ..tiling.pieces import Polyomino
from ..tiling.tiles import ELBOW, Array, Triomino
from ..tiling.tiling import Tiling, arrangement_of
from .boards.grids import Cells, Purpose, Table, find_marked_hole, find_tables, name_passed_over
from .boards.lines import (
    OUTSIDE,
    Row,
    clean_text,
    continues_tiles,
    goes_on,
    is_foreign,
    name_unused_lines,
)
from .boards.lists import Listing, find_listing, list_lines
from .boards.walls import BOX, find_drawings
from .checking.grids import assemble
from .checking.report import CellList, Grid, Report, measure_soundness, within, written_in
from .checking.tile_lists import check_json, check_pieces, check_triominoes, parse_cell
from .regions import read_region

MAX_MEGABYTES = 128
IS_A_MASK = "this is a region with no pieces in it; to tile it, use: render --region FILE"

_BLANK_MARKS = frozenset(("", ".", "_", "?", "-1", "None"))
_FENCE = re.compile(r"^```\w*$", re.M)
_TILE_LIST = re.compile(r'"tiles"\s*:\s*\[')
_RULE = r"[-+\u2500-\u257f]+"
_ONE_CELL = re.compile(rf"[.X]|({_RULE}\s+)?[|│] *[.X] *[|│](\s+{_RULE})?")
_STROKES = "-+|_/\\" + BOX
_WORD = re.compile(r"[^\W\d]{2}")

T = TypeVar("T")


def check_tiling(source: Any, board: int | None, region: Any, empty: str | None = None) -> Report:
    """`board` counts from 1, and is needed where the source holds several. `empty` is the label
    of cells that no tile covers."""
    of_region = region is not None
    if found := fetch_text(source):
        with locate_errors(found[0]):
            report = choose_board(check_text(found[1], of_region), board)
    else:
        report = choose_board([_check_python_value(source, of_region)], board)
    if empty is not None and isinstance(grid := written_in(report), Grid):
        report = assemble(grid, of_region, empty)
    if of_region:
        report = within(report, _mask_to_check(region, report.tiling), report.tiling.trimmed)
    return replace(report, tiling=_recognise_golomb(report.tiling)) if report.valid else report


@reusable
def read_tiling(source: Any, board: int | None, region: Any) -> Tiling:
    report = check_tiling(source, board, region)
    for note in report.notes:
        warn(note)
    if report.faults:
        raise NoTilingError(
            f"the tiling has {count_of(len(report.faults), 'fault')} ('tilerender check' lists and "
            f"draws them, and --pieces any draws other shapes); the first is {report.faults[0]}"
        )
    return report.tiling


def _mask_to_check(region: Any, tiling: Tiling) -> Array | None:
    if isinstance(region, str | Path) and str(region) == "auto":
        return tiling.region
    with locate_errors("region"):
        found = read_region(region, None)
        if found.traced:  # A picture becomes as many cells as the tiling has.
            found = read_region(region, (tiling.rows, tiling.cols))
    return found.mask


def _recognise_golomb(tiling: Tiling) -> Tiling:
    """Returns Golomb's tiling, with its levels and steps, if that is what was read."""
    listed = arrangement_of(tiling)
    square = is_golomb_size(tiling.rows, tiling.cols) and len(tiling.holes) == 1
    if not isinstance(listed, Listed) or listed.mixed or listed.region or not square:
        return tiling
    first, last = (golomb(tiling.rows, tiling.holes[0], order) for order in ORDERS)
    ours = first.all()
    positions = tiling.grid()[ours.square(ELBOW)] - 1  # Of their tile at each of our elbows.
    found = listed.all()[positions]
    if ((found.row != ours.row) | (found.col != ours.col) | (found.notch != ours.notch)).any():
        return tiling
    for candidate in (first, last):
        if np.array_equal(candidate.positions(ours), positions):
            return Tiling(candidate)
    return tiling if listed.ordered else Tiling(first)


def fetch_text(source: Any) -> tuple[str, str] | None:
    """Returns a name for messages and the text, unless the source is a value of Python's."""
    if isinstance(source, str | os.PathLike) and "\n" not in str(source) and source != "-":
        return str(source), read_text(Path(source), "input file", MAX_MEGABYTES)
    if not isinstance(source, str | bytes) and not hasattr(source, "read"):
        return None
    if source == "-" and sys.stdin is None:
        raise InputError("standard input is closed; give the name of a file")
    source, limit = sys.stdin.buffer if source == "-" else source, MAX_MEGABYTES * 10**6
    data = source.read(limit + 1) if hasattr(source, "read") else source
    if len(data) > limit:
        raise LimitError(f"the input is larger than the limit of {MAX_MEGABYTES} MB")
    data = data.encode(errors="replace") if isinstance(data, str) else data
    return "the input", decode(data, "the input")


def choose_board(boards: list[T], board: int | None) -> T:
    count = len(boards)
    if board is None and count > 1:
        raise InputError(f"there are {count} boards; choose one with --board K, from 1 to {count}")
    if board is not None and not 1 <= board <= count:
        raise InputError(f"there is no board {board}; the input holds {count}")
    return boards[(board or 1) - 1]


def _check_python_value(source: Any, of_region: bool) -> Report:
    if isinstance(source, Tiling):
        return Report(source)
    if isinstance(source, Iterable) and not isinstance(source, np.ndarray):
        source = list(source)
        if any(getattr(each, "scale", 1) > 1 for each in source):
            return check_triominoes(source)
    found = read_value(source, "tiles")
    if isinstance(found, Grid):
        return assemble(found, of_region)
    sizes = np.array([len(piece.cells) for piece in found])
    spots = np.array([cell for piece in found for cell in piece.cells])
    return check_pieces(CellList(spots, sizes), of_region)


def read_value(source: Any, things: str) -> Grid | list[Polyomino]:
    """Returns Python's rows of labels as a grid, or else its pieces with their cells."""
    source = source.tolist() if isinstance(source, np.ndarray) else source
    rows = [_read_row(row) for row in source] if isinstance(source, Iterable) else []
    if not any(rows):
        raise InputError(f"expected rows of labels or a list of {things}, not {quote(source)}")
    if isinstance(next(filter(None, rows))[0], list | tuple | np.ndarray):
        return read_pieces(rows)
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} cells, but row 0 has {len(rows[0])}")
    return Grid.of_labels([list(map(_read_label, row)) for row in rows])


def read_pieces(source: Iterable[Any]) -> list[Polyomino]:
    """Reads pieces in a list, or a dict by label. One with no cells was left out by a solver."""
    names = map(_read_label, source) if isinstance(source, dict) else iter(())
    found: list[Polyomino] = []
    for piece in source.values() if isinstance(source, dict) else source:
        name = next(names, str(len(found) + 1))
        if cells := tuple(parse_cell(cell, f"piece {name}") for cell in _read_row(piece)):
            found.append(Polyomino(cells, name))
    return found


def _read_row(row: Any) -> list[Any]:
    return list(row.cells if isinstance(row, Triomino) else row if np.iterable(row) else ())


def _read_label(cell: Any) -> str:
    if isinstance(cell, list | tuple | dict):
        raise InputError("a label is a number or a string, not a further level of nesting")
    if isinstance(cell, int) and cell.bit_length() > 1000:  # Python may refuse to print it.
        raise LimitError("a label is a number of over 300 digits")
    return str(cell).strip()


def check_text(text: str, of_region: bool) -> list[Report]:
    """Tells which form the text is in: our JSON, a drawing, a list of tiles or a grid of labels."""
    if JSON_FORMAT in text[:2000]:
        return [check_json(_FENCE.sub("", text))]
    text = clean_text(text)
    if drawings := find_drawings(text, of_region):
        return [assemble(drawing, of_region) for drawing in drawings]
    try:
        listing = find_listing(text, of_region)
    except InputError:
        grids = _try_grids(text, of_region)
        if _sum_areas(grids) > 4 and measure_soundness(*grids) > 2 / 3:
            return grids
        raise
    if listing:
        return _choose_list_or_grids(listing, text, of_region)
    if _TILE_LIST.search(text):  # Other JSON may hold a grid.
        return [check_json(text)]
    return _read_grids(text, of_region)


def _choose_list_or_grids(listing: Listing, text: str, of_region: bool) -> list[Report]:
    taken = list_lines(listing.entries)
    lines = enumerate(text.split("\n"), 1)
    rest = "\n".join("" if number in taken else line for number, line in lines)
    if len(listing.entries) == 1 and len(re.findall(r"^.*\d", rest, re.M)) > 2:
        return _read_grids(text, of_region)  # One tile among so much else is only a remark.
    note = f"passed over the list of tiles from line {min(taken)}, since a grid is given too"
    beside = _try_grids(rest.rstrip(), of_region, note)
    tiles = sum(report.tiling.tile_count for report in beside)  # Lines of input can hold one.
    is_smallest = len(listing.entries) == 1 and _sum_areas(beside) == 4
    if tiles > 1 or (is_smallest and measure_soundness(*beside) < 1):
        return beside
    grids = [] if listing.sure else _try_grids(text, of_region)
    explains_all = _sum_areas(grids) >= 3 * len(listing.entries)
    soundness = measure_soundness(*grids)
    is_better = explains_all and soundness >= measure_soundness(*listing.boards)
    is_better |= _sum_areas(grids) >= 16 and soundness > 2 / 3  # No list is so by chance.
    if is_better:
        return grids
    notes = name_unused_lines(text, taken)
    return [replace(report, notes=(*notes, *report.notes)) for report in listing.boards]


def _try_grids(text: str, of_region: bool, *notes: str) -> list[Report]:
    with suppress(InputError):
        return _read_grids(text, of_region, *notes)
    return []


def _sum_areas(reports: list[Report]) -> int:
    return sum(report.tiling.rows * report.tiling.cols for report in reports)


def _read_grids(text: str, of_region: bool, *notes: str) -> list[Report]:
    if len(text) < 64 and _ONE_CELL.fullmatch(text.strip()):
        return [assemble(Grid.of_labels([["."]]))]
    # A region that marks nothing as outside leaves whole lines blank too.
    is_one_board = of_region and not re.search(r"(?<![^\s,])[.0](?![^\s,])|\.\.", text)
    marks = _BLANK_MARKS | {"0", "-"} if of_region else _BLANK_MARKS
    purpose = Purpose(_weigh_tiles, _measure_tiles, marks, of_region, is_one_board)
    boards = _pick_boards(tables := find_tables(text, purpose))
    notes += name_passed_over(text, boards)
    grids = (Grid.of_labels(_restore_margins(b, text) if of_region else b.cells) for b in boards)
    reports = [assemble(replace(grid, notes=notes), of_region) for grid in grids]
    labels = {cell.strip() for board in boards for row in board.cells for cell in row} - {""}
    is_mask = labels in ({"#"}, {"#", "."}) or (labels == {"0", "1"} and _sum_areas(reports) > 6)
    if is_mask and _measure_tiles(boards[0].cells) < 1:  # A single tile also looks like a mask.
        raise InputError(IS_A_MASK)
    if not of_region:
        _require_whole(boards, reports, tables, text)
    if all(map(_is_something_else, boards, reports)):
        number = text[: len(text) - len(text.lstrip())].count("\n") + 1
        raise InputError(
            f"line {number}: no board begins here or below, in any form that is known: two or more "
            "rows of equal length in which the cells of a tile share a label, a drawing of walls, "
            "or a list of tiles; a region needs --region, and render draws shapes other than Ls "
            "with --pieces any"
        )
    return reports


def _measure_tiles(cells: Cells) -> float:
    return measure_soundness(assemble(Grid.of_labels(cells)))


def _weigh_tiles(cells: Cells) -> float:
    """A wrong dialect finds fewer tiles, or finds them among cells that are only separators."""
    bends = sum(
        (a == b and b in (c, d) and a.strip() != "") or (c == d and d in (a, b) and c.strip() != "")
        for upper, lower in pairwise(cells)
        for (a, b), (c, d) in zip(pairwise(upper), pairwise(lower), strict=True)
    )
    if not bends:
        return 0
    corner = [row[:32] for row in cells[:32]]
    tiling = assemble(Grid.of_labels(corner)).tiling
    tiled = 3 * tiling.tile_count / (tiling.rows * tiling.cols)
    return bends**2 / (len(cells) * len(cells[0])) * (0.05 + tiled)


def _restore_margins(board: Table, text: str) -> Cells:
    """A region that is drawn with blanks keeps its place, so that it can be held to its mask."""
    lines = text.removesuffix("\n").split("\n")
    before, after = lines[: board.rows[0].line - 1], lines[board.rows[-1].line :]
    if not (any(OUTSIDE in row for row in board.cells) or any(map(str.isspace, lines))):
        return board.cells
    top, bottom = (0 if "".join(end).strip() else len(end) for end in (before, after))
    left, right = board.margins
    blank = [OUTSIDE] * (left + board.width + right)
    rows = [blank[:left] + row + blank[:right] for row in board.cells]
    return [blank] * top + rows + [blank] * bottom


def _pick_boards(tables: list[Table]) -> list[Table]:
    """Returns the tables that hold an L, and those that look like boards all the same."""
    if any(t.rows[1:] and t.width > 2 and all(map(all, t.cells)) for t in tables):
        # Input such as 3, and then 3 3, is also a board of 2 x 2 with a blank hole.
        tables = [t for t in tables if (t.rows[0].cells[1:], len(t.rows)) != ([OUTSIDE], 2)]
    widths = {table.width for table in tables if table.weight}
    if len(widths) > 1:  # A list of tiles beside the board has an L here and there.
        widths = {t.width for t in tables if t.weight and t.soundness > 1 / 3} or widths

    def is_board(table: Table) -> bool:
        labelled = all(len(cell) <= 3 or cell.isdigit() for cell in table.rows[0].cells)
        fits = not widths or table.width in widths or len(table.rows) == table.width > 3
        return len(table.rows) > 1 and fits and (labelled or table.weight > 0)

    return list(filter(is_board, tables))


def _is_something_else(table: Table, report: Report) -> bool:
    """Whether it is too unlike a tiling for its faults to mean anything: a list of numbers, say."""
    area = len(table.rows) * table.width
    if report.valid:
        return False
    labels = {cell for row in table.rows for cell in row.cells}
    strokes = labels.intersection(_STROKES)
    # Strokes with so few labels make a picture.
    if strokes - {"-", "_"} and len(labels - strokes) < min(2, len(strokes)):
        return True
    lone = sum(len(fault.cells) == 1 for fault in report.faults)
    scattered = lone > max(3, area / 6) and measure_soundness(report) < 1 / 3
    return scattered or len(labels) == area


def _require_whole(
    boards: list[Table], reports: list[Report], tables: list[Table], text: str
) -> None:
    """No line that may be a row of a board is passed over."""
    touching = Counter(near.line for board in boards for near in (board.above, board.below) if near)
    lines, taken = ["", *text.split("\n"), ""], set(map(id, boards))
    loose = {row.line: row for table in tables if id(table) not in taken for row in table.rows}
    for board, report in zip(boards, reports, strict=True):
        _refuse_ragged(board, report.valid, touching)
        if not report.valid:
            _refuse_crowded(board)
        for line in _find_parted_rows(board, report, lines, loose):
            raise InputError(
                f"line {line} seems to hold a row of the board, but other text parts it from the "
                "rest; remove that text, or set the line apart with a blank one"
            )


def _find_parted_rows(
    board: Table, report: Report, lines: list[str], loose: dict[int, Row]
) -> Iterator[int]:
    """Yields the lines near the board, with no blank one between, that may be rows of it."""
    for end, step in ((0, -1), (len(board.rows) - 1, 1)):
        row = board.rows[end]
        is_cut_short = any(cell[0] == end for fault in report.faults for cell in fault.cells)
        if is_cut_short and _hides_row(lines[row.line + step], row):
            yield row.line + step
        beyond = range(row.line + step, row.line + 4 * step, step)
        for before, line in pairwise(takewhile(lambda line: lines[line].strip(), beyond)):
            near, between = loose.get(line), Row(before, lines[before].split())
            if near and 0 <= len(near.cells) - board.width <= 2 and _is_stray_row(near, row):
                # Above a sound edge, numbers are the program's input, unless their tiles go on.
                is_tied = continues_tiles(between, near)
                if is_cut_short or step > 0 or is_tied:
                    yield line


def _refuse_crowded(table: Table) -> None:
    """Round a board of 2 x 2, input and headings are too short to be told from labels."""
    if not 4 < len(table.rows) * table.width < 10:
        return
    for upper, lower in pairwise(table.rows):
        if find_marked_hole(upper.cells[-2:] + lower.cells[-2:]):
            raise InputError(
                f"line {upper.line}: a board of 2 x 2 seems to begin here, among cells that may "
                "or may not belong to it; if they are headings or input, remove them"
            )


def _refuse_ragged(table: Table, is_valid: bool, touching: Counter[int]) -> None:
    """`touching` counts the boards beside each line. One between two boards is no row."""
    if any("..." in row.cells for row in table.rows[:4]):
        raise InputError(f"line {table.rows[0].line}: '...' stands for cells that were not printed")
    # Up to three numbers above a board are its size and hole, however like a row they look.
    ends = zip((table.above, table.below), (table.rows[0], table.rows[-1]), (3, 1), strict=True)
    for near, row, longest_input in ends:
        if not near or len(near.cells) in (0, 1, len(row.cells)):
            continue
        is_long = touching[near.line] == 1 and len(near.cells) > longest_input
        if (is_long and _is_stray_row(near, row)) or (continues_tiles(near, row) and not is_valid):
            raise InputError(
                f"line {near.line} has {len(near.cells)} cells, but line {row.line} has "
                f"{len(row.cells)}; rows must be equally long, a blank hole needs its place, and "
                "a region needs --region"
            )


def _hides_row(line: str, row: Row) -> bool:
    """Whether, somewhere among words, a line continues the tiles of a row."""
    width = len(row.cells)
    cells = re.findall(r"\S" if row.packed else r"-?\d+|[^\W\d]+|[^\s,]", line)
    least = max(2 + (width < 4), width // 3 + row.packed)
    starts = range(min(200, len(cells) - width + 1) if _WORD.search(line) else 0)
    return any(goes_on(cells[start : start + width], row, least) for start in starts)


def _is_stray_row(near: Row, row: Row) -> bool:
    """Whether a line of about the right length has the board's kind of labels, some in pairs."""
    pairs = sum(left == right for left, right in pairwise(near.cells))
    similar = len(row.cells) / 2 < len(near.cells) < 2 * len(row.cells)
    return similar and 4 * pairs >= len(near.cells) and not is_foreign(near, row)
