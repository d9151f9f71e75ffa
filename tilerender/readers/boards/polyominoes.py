"""Reads polyominoes of any shape: a grid of labels, a drawing of walls, or a list of cells."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ...base.errors import InputError, LimitError, locate_errors, warn
from ...base.vocabulary import JSON_FORMAT
from ...tiling.arrangement import MAX_PIECE_CELLS
from ...tiling.pieces import Polyomino, is_solution, require_small_board
from ...tiling.tiling import Tiling
from ...tiling.window import Cell
from ..checking.grids import HOLE_MARKS
from ..checking.report import Grid, Report, as_cells, written_in
from ..tilings import IS_A_MASK, check_text, choose_board, fetch_text, read_pieces, read_value
from .grids import Cells, Purpose, Table, find_tables, name_passed_over
from .lines import OUTSIDE, Row, clean_text, list_lone_cells, name_unused_lines
from .lists import find_pieces, list_lines
from .walls import find_drawings

_MOST_CHARACTERS = 64 * MAX_PIECE_CELLS
_FEWEST_LS = 4  # Fewer may be only a corner of a board with other pieces.
_FEW_LONE_CELLS = 3
_BARE_MARKS = {".", "_", "-", "-1", "?", "None", "·"}
_NO_CELL = "#"
_MARKS = frozenset({*_BARE_MARKS, _NO_CELL, "", "X"})
_SEPARATORS = ",;|&[](){}'\""
_ONLY_WALLS = re.compile(r"(?=.*[+\u2500-\u257f])[-+|_.X\s\u2500-\u257f]+", re.S)

_TAKEN_AS_EMPTY = "the cells labelled {} are taken as empty; --empty none makes them pieces"

_Sides = tuple[int, int] | None


class Written(NamedTuple):
    """What a source says. A list says nothing of the board, and leaves the rest empty."""

    pieces: list[Polyomino]
    sides: _Sides = None
    holes: tuple[Cell, ...] = ()
    outside: tuple[Cell, ...] = ()


def read_polyominoes(
    source: Any, board: int | None, empty: str | None, sides: _Sides = None
) -> Written:
    """`empty` is the label of the cells that no piece covers, or "none". The `sides` that the user
    gave settle which lines are rows."""
    if given := fetch_text(source):
        with locate_errors(given[0]):
            return _read_text(given[1], board, empty, sides)
    choose_board([source], board)  # A value is one board.
    if isinstance(source, Tiling):
        return _read_tiling(source)
    if is_solution(source):
        return _read_solution(source)
    found = read_pieces(source) if isinstance(source, dict) else read_value(source, "pieces")
    return _read_grid(found, empty) if isinstance(found, Grid) else Written(found)


def _read_tiling(tiling: Tiling) -> Written:
    require_small_board(tiling.rows, tiling.cols)
    outside = () if tiling.region is None else as_cells(np.argwhere(~tiling.region))
    pieces = [Polyomino(tile.cells, str(number)) for number, tile in enumerate(tiling, 1)]
    sides = tiling.rows, tiling.cols
    return Written(pieces, sides, tiling.holes, outside + tiling.trimmed)


def _read_solution(solution: Any) -> Written:
    """Its cells are (x, y), and may be negative."""
    left, top = map(min, zip(*solution.board.squares, strict=True))
    inside = {(y - top, x - left) for x, y in solution.board.squares}
    rows, cols = (max(each) + 1 for each in zip(*inside, strict=True))
    require_small_board(rows, cols)
    pieces = read_pieces([(y - top, x - left) for x, y in piece] for piece in solution.tiling)
    outside = tuple((row, col) for row, col in np.ndindex(rows, cols) if (row, col) not in inside)
    return Written(pieces, (rows, cols), (), outside)


def _read_text(text: str, board: int | None, empty: str | None, sides: _Sides) -> Written:
    if len(text) > _MOST_CHARACTERS:
        raise LimitError(f"pieces of any shape are read from up to {_MOST_CHARACTERS:,} characters")
    if JSON_FORMAT in text[:2000]:
        if not (report := choose_board(check_text(text, False), board)).valid:
            raise InputError(f"the tiling has faults; the first is {report.faults[0]}")
        return _read_tiling(report.tiling)
    text = clean_text(text)
    if not re.search(r"(?m)^[^\t\n]", text):  # An indent is no empty field.
        text = re.sub(r"(?m)^\t", "", text)
    if drawings := find_drawings(text, of_region=True):
        return _read_grid(choose_board(drawings, board), empty)
    tables = [] if _ONLY_WALLS.fullmatch(text) else _find_boards(text)
    if reports := _read_as_ls(text, tables):
        report = choose_board(reports, board)
        if isinstance(grid := written_in(report), Grid):
            return _read_grid(grid, empty)
        _tell(report.notes)
        return _read_tiling(report.tiling)
    if lists := find_pieces(text):
        _tell(name_unused_lines(text, list_lines(entry for each in lists for entry in each)))
        cells = (np.array(each.values, int).reshape(-1, 2) for each in choose_board(lists, board))
        return Written(read_pieces(cells))
    if tables:
        notes = name_passed_over(text, tables)
        written = _read_table(choose_board(tables, board), empty, sides)
        if written.outside and not written.pieces:
            raise InputError(IS_A_MASK)
        if written.pieces or not notes:
            _tell(notes)
            return written
    raise InputError(
        "there is no board here: give rows of labels in which the cells of a piece share one, "
        "or a list of each piece's cells"
    )


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        warn(note)


def _find_boards(text: str) -> list[Table]:
    """The lines of a log match from one to the next, but in a board some pieces lie level too."""
    tables = find_tables(text, Purpose(_weigh_pieces, _measure_pieces, _MARKS, is_shaped=True))
    likely = [table for table in tables if table.rows[1:] and table.weight]
    widths = {table.width for table in likely if Grid.of_labels(table.cells).joined_right.any()}
    narrow = [t for t in tables if OUTSIDE not in t.cells[0] and not _has_separators(t.cells)]
    return [table for table in likely if table.width in widths or not widths] or narrow


def _read_as_ls(text: str, tables: list[Table]) -> list[Report]:
    """Sound Ls tell a board from its surroundings best, and lists of them have further forms."""
    with suppress(InputError):
        reports = check_text(text, of_region=False)
        tilings = [report.tiling for report in reports]
        # What that passed over may be a row of other pieces. A short first line is input.
        has_more_rows = any(
            table.width == tiling.cols
            and len(table.rows) - (OUTSIDE in table.cells[0]) > tiling.rows
            for table, tiling, report in zip(tables, tilings, reports, strict=False)
            if isinstance(written_in(report), Grid)
        )
        are_many = sum(tiling.tile_count for tiling in tilings) >= _FEWEST_LS
        if are_many and all(report.valid for report in reports) and not has_more_rows:
            return reports
    return []


def _count_labels(cells: Cells) -> tuple[int, int]:
    """Returns how many cells have a label, and how many of those are pieces by themselves."""
    lone = list_lone_cells([Row(0, row) for row in cells], _MARKS)
    labelled = sum(cell not in _MARKS and cell != OUTSIDE for row in cells for cell in row)
    return labelled, sum(map(len, lone))


def _measure_pieces(cells: Cells) -> float:
    labelled, lone = _count_labels(cells)
    return 1 if 4 * lone <= labelled else 1 - lone / labelled


def _weigh_pieces(cells: Cells) -> float:
    """A wrong dialect finds lone cells, blanks or separators between the labels."""
    if len(cells[0]) < 2 or _has_separators(cells):
        return 0
    area = len(cells) * len(cells[0])
    filled = area - sum(row.count(OUTSIDE) for row in cells)
    sound = filled - 0.99 * _count_labels(cells)[1]  # A grid of lone cells is still named as one.
    return len(cells) * sound**2 / (filled * area) if filled else 0


def _has_separators(cells: Cells) -> bool:
    lines = ["".join(row) for row in cells]
    return any(2 * sum(sign in line for line in lines) > len(lines) for sign in _SEPARATORS)


def _read_table(table: Table, empty: str | None, sides: _Sides) -> Written:
    rows = _settle_edges(table, sides)
    short = [row for row in rows if OUTSIDE in row.cells]
    indents = {row.line: len(row.text) - len(row.text.lstrip()) for row in rows}
    least = min(indents.values())
    for row in short:
        if row.cells[0] != OUTSIDE and indents[row.line] > least + 3:
            raise InputError(
                f"line {row.line} is indented, but the labels do not stand in columns; write "
                f"{_NO_CELL} for each cell that is no part of the board"
            )
    if short and len({len(row.text) or row.cells.count(OUTSIDE) for row in rows}) > 1:
        warn(
            f"short rows and blanks, as on line {short[0].line}, are taken as no part of the "
            f"board; {_NO_CELL} says so outright"
        )
    cells = [[_NO_CELL if cell == OUTSIDE else cell for cell in row.cells] for row in rows]
    return _read_grid(Grid.of_labels(cells), empty)


def _settle_edges(table: Table, sides: _Sides) -> list[Row]:
    """Returns the board's rows. Lone cells are a sign of misreading, unless the size is given."""
    rows, width = table.rows, table.width
    if sides == (len(rows), width):
        return rows
    labelled, lone = _count_labels(table.cells)
    if lone > max(_FEW_LONE_CELLS, labelled / 2):
        raise InputError(
            f"line {rows[0].line}: most cells of this grid would be pieces by themselves. "
            "Cells of a piece share a label, and a list gives each cell as (row, col); "
            f"if the pieces are meant, give the size {len(rows)}x{width}"
        )
    lone_cells = list_lone_cells(rows, _MARKS)
    for end, rest in ((0, rows[1:]), (-1, rows[:-1])):
        edge, alone = rows[end], len(lone_cells[end])
        if rest and alone > max(2, (width - edge.cells.count(OUTSIDE)) / 3):
            if sides == (len(rest), width):
                return rest
            raise InputError(
                f"line {edge.line} may be a title, or a row with pieces of one cell; give the "
                f"size {len(rest)}x{width} to pass it over, or {len(rows)}x{width} to keep it"
            )
    columns = list_lone_cells([Row(0, [*each]) for each in zip(*table.cells, strict=True)], _MARKS)
    if len(rows) > 2 and len(rows) in (len(columns[0]), len(columns[-1])):
        raise InputError(
            f"line {rows[0].line}: an outer column may name the rows, or hold pieces of one cell; "
            f"remove it, or give the size {len(rows)}x{width} to keep it"
        )
    return rows


def _read_grid(grid: Grid, empty: str | None) -> Written:
    rows, cols = grid.labels.shape
    require_small_board(rows, cols)
    _tell(grid.notes)
    regions = [Polyomino(cells, grid.label_of(cells)) for cells in grid.list_regions(~grid.bare)]
    for cell in as_cells(np.argwhere(grid.bare)):
        regions.append(Polyomino((cell,), "_" if grid.label_of([cell]) else _NO_CELL))
    no_cell = None if empty == _NO_CELL else _NO_CELL
    outside = tuple(cell for cells, label in regions if label == no_cell for cell in cells)
    regions = [each for each in regions if each.label != no_cell]
    sizes: dict[str, list[int]] = {}
    for cells, label in regions:
        sizes.setdefault(label, []).append(len(cells))
    marks = _find_empty_marks(sizes, grid.walled, empty)
    once = {mark for mark in marks - {"_"} if sizes.get(mark) == [1]}
    hole = next((cells for cells, label in regions if label in once), ())
    pieces = [each for each in regions if each.label not in marks]
    if all(piece.label.isdecimal() and len(piece.label) < 18 for piece in pieces):
        pieces.sort(key=lambda piece: int(piece.label))
    if grid.walled:
        pieces = [p._replace(label=p.label or str(number)) for number, p in enumerate(pieces, 1)]
    return Written(pieces, (rows, cols), hole, outside)


def _find_empty_marks(sizes: dict[str, list[int]], walled: bool, empty: str | None) -> set[str]:
    """Returns the labels of cells that no piece covers, given the sizes of each label's regions."""
    marks = {"", *_BARE_MARKS, *([empty] if empty and empty != "none" else [])} & sizes.keys()
    others = {label: each for label, each in sizes.items() if label not in {*marks, *HOLE_MARKS}}
    usual = {size for each in others.values() for size in each}
    # Walls need no labels. If larger rooms have them, one without is bare.
    if walled and max(usual, default=1) == 1:
        marks = marks - {""} | {"X"}
    elif walled and "" in marks:
        warn("rooms without a letter are taken as uncovered")
    # A usual mark is bare if it is smaller than any piece. 0 may be the smallest, so must be alone.
    for label in sorted(sizes.keys() & set(HOLE_MARKS) - marks - {""}):
        largest, is_hole = max(sizes[label]), sizes[label] == [1]
        is_small = largest < min(usual, default=2) and (largest == 1 or not (marks or label == "0"))
        if is_small and (empty is None or (is_hole and label != "0")):
            marks.add(label)
            if not is_hole:
                warn(_TAKEN_AS_EMPTY.format(label))
    # Labels that come again are colours, of which 0 is the first.
    if "0" not in sizes or marks or empty or any(each[1:] for each in others.values()):
        return marks
    if sizes["0"][1:] or sizes["0"][0] not in usual:
        warn(_TAKEN_AS_EMPTY.format("0"))
        return {"0"}
    warn("the cells labelled 0 are taken as a piece; say so with --empty none, or give --empty 0")
    return marks
