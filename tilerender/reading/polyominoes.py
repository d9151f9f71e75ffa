"""Reads polyominoes of any shape: a grid of labels, a drawing of walls, or a list of cells.

The checker's reader finds a board by its Ls, so it cannot serve here. Without them to go by, this
one is stricter: round the grid it passes over only lines of words.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..checking.pieces import HOLE_MARKS, Grid, find_connected
from ..checking.report import as_cells, written_in
from ..checking.tile_lists import parse_cell
from ..model.arrangement import MAX_PIECE_CELLS
from ..model.errors import InputError, LimitError, locate_errors, quote, warn
from ..model.pieces import Polyomino, is_solution, require_small_board
from ..model.tiling import Tiling
from ..model.vocabulary import JSON_FORMAT
from ..model.window import Cell
from .printouts import dialects
from .printouts.blanks import mark_blanks
from .printouts.dialects import Row
from .printouts.drawings import find_drawings
from .printouts.entries import find_runs_of_pairs, is_nested_list, split_into_sections
from .printouts.forms import check_text
from .printouts.markup import strip_markup
from .sources import choose_board, fetch_text, read_label, read_row, report_on

_MOST_CHARACTERS = 64 * MAX_PIECE_CELLS
_FEWEST_LS = 4  # Fewer may be only a corner of a board with other pieces.
_BARE_MARKS = {".", "_", "-", "-1", "?", "None", "·"}
_OUTSIDE = "#"
_PROSE = re.compile(r"[^\W\d]{2}|^\W*\d+\s*[x×]\s*\d+\W*$")
_FENCE = re.compile(r"^```\w*$", re.M)
_ONLY_WALLS = re.compile(r"(?=.*[+\u2500-\u257f])[-+|_.X\s\u2500-\u257f]+", re.S)
_BARE_PAIRS = re.compile(r"\s*(-?\d{1,9},-?\d{1,9}[;\s]*)*")


class Written(NamedTuple):
    """What a source says. A list says nothing of the board, and leaves the rest empty."""

    pieces: list[Polyomino]
    sides: tuple[int, int] | None = None
    holes: tuple[Cell, ...] = ()
    outside: tuple[Cell, ...] = ()


def read_polyominoes(source: Any, board: int | None, empty: str | None) -> Written:
    """`empty` is the label of the cells that no piece covers, or "none"."""
    if found := fetch_text(source):
        name, text = found
        with locate_errors(name):
            return choose_board(_read_text(text, empty), board)
    return choose_board([_read_value(source, empty)], board)


def _read_value(source: Any, empty: str | None) -> Written:
    if isinstance(source, Tiling):
        return _read_tiling(source)
    if is_solution(source):
        return _read_solution(source)
    source = source.tolist() if isinstance(source, np.ndarray) else source
    if isinstance(source, dict):
        return _read_list(source.values(), map(read_label, source))
    rows = [read_row(row) for row in source] if isinstance(source, Iterable) else []
    if not any(rows):
        raise InputError(f"expected rows of labels or a list of pieces, not {quote(source)}")
    if isinstance(next(filter(None, rows))[0], list | tuple | np.ndarray):
        return _read_list(rows)
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} cells, but row 0 has {len(rows[0])}")
    return _read_labels([list(map(read_label, row)) for row in rows], empty)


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
    listed = _read_list([(y - top, x - left) for x, y in piece] for piece in solution.tiling)
    outside = tuple((row, col) for row, col in np.ndindex(rows, cols) if (row, col) not in inside)
    return Written(listed.pieces, (rows, cols), (), outside)


def _read_list(pieces: Iterable[Any], labels: Iterable[str] = ()) -> Written:
    """A piece with no cells is one that a solver left out."""
    names = iter(labels)
    found: list[Polyomino] = []
    for piece in pieces:
        name = next(names, str(len(found) + 1))
        if cells := tuple(parse_cell(cell, f"piece {name}") for cell in read_row(piece)):
            found.append(Polyomino(cells, name))
    return Written(found)


def _read_text(text: str, empty: str | None) -> list[Written]:
    if len(text) > _MOST_CHARACTERS:
        raise LimitError(f"pieces of any shape are read from up to {_MOST_CHARACTERS:,} characters")
    if JSON_FORMAT in text[:2000]:
        if not (report := report_on(f"{text}\n", None)).valid:
            raise InputError(f"the tiling has faults; the first is {report.faults[0]}")
        return [_read_tiling(report.tiling)]
    if found := _read_as_ls(text):
        return [_read_grid(each, empty) if isinstance(each, Grid) else each for each in found]
    text = _FENCE.sub("", strip_markup(text))
    if drawings := find_drawings(text, of_region=True):
        return [_read_grid(drawing, empty) for drawing in drawings]
    return _find_lists(text) or [_read_labels(rows, empty) for rows in _find_grids(text)]


def _read_as_ls(text: str) -> list[Grid | Written]:
    """Where the text is a sound tiling by Ls, the checker's reader knows many more forms."""
    try:
        reports = check_text(text, of_region=False)
    except InputError:
        return []
    tiles = sum(report.tiling.tile_count for report in reports)
    if tiles < _FEWEST_LS or not all(report.valid for report in reports):
        return []
    if any(getattr(written_in(report), "notes", ()) for report in reports):
        return []  # A line that was passed over may be a row of other pieces.
    found = ((report, written_in(report)) for report in reports)
    return [
        grid if isinstance(grid, Grid) else _read_tiling(report.tiling) for report, grid in found
    ]


def _find_lists(text: str) -> list[Written]:
    lines = text.split("\n")
    if all(map(_BARE_PAIRS.fullmatch, lines)) and any(line.count(",") > 1 for line in lines):
        return [_read_list(_pair_up(re.findall(r"-?\d+", line)) for line in lines)]
    runs = find_runs_of_pairs(text)
    if is_nested_list(text):
        return [_read_list(_pair_up(run.values) for run in runs)]
    # One run of pairs in square brackets is a grid of two columns.
    if not any(run.values[2:] for run in runs) or (len(runs) == 1 and "(" not in text):
        return []
    sections = list(split_into_sections(runs))
    boards = sections if all(section[1:] for section in sections) else [runs]
    return [_read_list(_pair_up(run.values) for run in board) for board in boards]


def _pair_up(numbers: Sequence[str]) -> list[Cell]:
    return list(zip(map(int, numbers[::2]), map(int, numbers[1::2]), strict=True))


def _find_grids(text: str) -> list[list[list[str]]]:
    lines, is_drawn = text.split("\n"), _ONLY_WALLS.fullmatch(text)
    prose = _find_prose(lines)
    text = "\n".join("" if number in prose else line for number, line in enumerate(lines))
    text = re.sub(r"(?m)^\t", "", text) if not re.search(r"(?m)^[^\t\n]", text) else text
    read = _choose_dialect(text)
    if read in (dialects.read_spaced, _read_characters):
        text = "\n\n".join(map(_mark_outside, text.split("\n\n")))
        read = dialects.read_spaced if re.search(r"\S[ \t]+\S", text) else _read_characters
    rows = list(read(text))
    if read in (dialects.read_bracketed, dialects.read_strings):
        # These give whatever stands between rows as a row of one cell.
        rows = [row for row in rows if len(row.cells) != 1 or row.cells[0].isalnum()]
    grids = [list(run) for filled, run in groupby(rows, lambda row: bool(row.cells)) if filled]
    if not grids or is_drawn:
        raise InputError(
            "there is no board here: give rows of labels in which the cells of a piece share one, "
            "or a list of each piece's cells"
        )
    for first, *rest in grids:
        if odd := next((row for row in rest if len(row.cells) != len(first.cells)), None):
            raise InputError(
                f"line {odd.line} has {len(odd.cells)} cells, but line {first.line} has "
                f"{len(first.cells)}; write {_OUTSIDE} for a cell that is no part of the board"
            )
    ends_in_comma = not any(row.cells[-1] for grid in grids for row in grid)
    return [[row.cells[: len(row.cells) - ends_in_comma] for row in grid] for grid in grids]


def _find_prose(lines: list[str]) -> set[int]:
    """Returns the numbers of the lines that have words, and are unlike most lines."""
    filled = {
        n: re.findall(r"[^\s,;|\[\](){}]+", line) for n, line in enumerate(lines) if line.strip()
    }
    lengths = Counter(map(len, filled.values()))
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    worded = {number for number in filled if _PROSE.search(lines[number])}

    def is_prose(line: str, words: list[str]) -> bool:
        if line.rstrip().endswith(":"):
            return True
        if usual == 1:  # The labels are packed, so a row too looks like a word.
            return bool(re.search(r"[A-Z][a-z]{2}.* \w", line))
        if "[" in line or len(set(words)) < len(words) - 1:
            return False
        is_sentence = len(re.findall(r"[^\W\d]{2,}", line)) > 1 and 2 * len(worded) < len(filled)
        return len(words) != usual or is_sentence

    return {number for number in worded if is_prose(lines[number], filled[number])}


def _choose_dialect(text: str) -> Callable[[str], Iterator[Row]]:
    lines = [line for line in text.split("\n") if any(map(str.isalnum, line))]
    if re.search(r"\[\s*['\"][^'\"]{2,}['\"]", text) and text.count("[") == 1:
        return dialects.read_strings
    if lines and all(re.search(r"[\[{(].*[\]})]", line) for line in lines):
        return dialects.read_bracketed
    if any(lines and all(mark in line for line in lines) for mark in ",;|&"):
        return dialects.read_delimited
    if lines and len({line.count("\t") for line in lines}) == 1 and "\t" in lines[0].strip():
        return dialects.read_delimited
    words = text.split()
    is_packed = any(re.search(r"(\D)\1", word) for word in words) and len(words) < 2 * len(lines)
    return _read_characters if is_packed or len(words) <= len(lines) else dialects.read_spaced


def _read_characters(text: str) -> Iterator[Row]:
    return (Row(number, list(line.strip())) for number, line in enumerate(text.split("\n"), 1))


def _mark_outside(block: str) -> str:
    """Fills in the blanks of a board that is no rectangle. A row that only stops short is left,
    since a cell may have been lost."""
    lines = block.strip("\n").split("\n")
    is_packed = all(len(line.split()) <= 1 for line in lines)
    is_indented = len({len(line) - len(line.lstrip()) for line in lines}) > 1
    is_padded = len(set(map(len, lines))) == 1 or "   " in block
    is_ragged = len({len(line.strip() if is_packed else line.split()) for line in lines}) > 1
    # Numbers are indented to line up, but single characters only to leave cells out.
    is_shifted = is_indented and (is_packed or all(len(word) == 1 for word in block.split()))
    if not (is_shifted or (is_ragged and (is_padded or is_indented))):
        return block
    indent = min(len(line) - len(line.lstrip()) for line in lines)
    marked = mark_blanks("\n".join(line[indent:] for line in lines), _OUTSIDE)
    if len(set(map(len, lines))) > 1:
        warn(
            f"the blanks in the grid are taken as no part of the board; {_OUTSIDE} says so outright"
        )
    return block.replace(block.strip("\n"), marked)


def _read_labels(rows: list[list[str]], empty: str | None) -> Written:
    require_small_board(len(rows), len(rows[0]))
    return _read_grid(Grid.of_labels(rows), empty)


def _read_grid(grid: Grid, empty: str | None) -> Written:
    rows, cols = grid.labels.shape
    require_small_board(rows, cols)
    bare = np.zeros((rows, cols), bool) if grid.bare is None else grid.bare
    regions = []
    for spots in find_connected(grid.joined_right, grid.joined_down, ~bare):
        cells = tuple(divmod(spot, cols + 1) for spot in sorted(spots))
        regions.append(Polyomino(cells, max(grid.names[grid.labels[cell]] for cell in cells)))
    for row, col in np.argwhere(bare).tolist():
        regions.append(Polyomino(((row, col),), "_" if grid.names[grid.labels[row, col]] else "#"))
    marks = _find_empty_marks(regions, grid.walled, empty)
    hole = _find_hole([each for each in regions if each.label != _OUTSIDE], marks)
    pieces = [each for each in regions if each.label not in marks | {_OUTSIDE} and each != hole]
    if all(piece.label.isdecimal() and len(piece.label) < 18 for piece in pieces):
        pieces.sort(key=lambda piece: int(piece.label))
    if grid.walled:
        pieces = [p._replace(label=p.label or str(number)) for number, p in enumerate(pieces, 1)]
    outside = [cell for cells, label in regions if label in {_OUTSIDE} - marks for cell in cells]
    return Written(pieces, (rows, cols), hole.cells if hole else (), tuple(outside))


def _find_empty_marks(regions: list[Polyomino], walled: bool, empty: str | None) -> set[str]:
    """Returns the labels of cells that no piece covers. 0 may be one, or the first piece's."""
    marks = (_BARE_MARKS if walled else {"", *_BARE_MARKS}) & {label for _, label in regions}
    if walled and not any(label.isalnum() and label != "X" for _, label in regions):
        marks.add("X")
    if empty is not None:
        return marks if empty == "none" else marks | {empty}
    zeros = [len(cells) for cells, label in regions if label == "0"]
    others = [each for each in regions if each.label not in {"0", "", _OUTSIDE, *marks}]
    if not zeros or marks or len({label for _, label in others}) < len(others):
        return marks  # Labels that come again are colours, of which 0 is the first.
    if len(zeros) > 1 or zeros[0] not in {len(cells) for cells, _ in others}:
        if zeros != [1]:
            warn("the cells labelled 0 are taken as empty; --empty none makes them a piece")
        return {"0"}
    warn("the cells labelled 0 are taken as a piece; say so with --empty none, or give --empty 0")
    return marks


def _find_hole(regions: list[Polyomino], marks: set[str]) -> Polyomino | None:
    """The hole is a lone cell with a usual mark for it, unless it is one of several alike."""
    uses = Counter(label for _, label in regions)
    lone = [each for each in regions if len(each.cells) == 1 and each.label not in marks]
    for each in regions:
        if len(each.cells) == 1 and uses[each.label] == 1 and each.label != "_":
            is_marked = each.label in HOLE_MARKS and each.label and lone == [each]
            if each.label in marks or (is_marked and each.label != "0"):
                return each
    return None
