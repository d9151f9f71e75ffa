"""Finds the grids in a printout, for the checker, for other pieces and for masks alike.

The steps: cut the lines into cells, in each dialect; cut off prompts; gather rows into tables,
with their blank cells; join the parts of a board that gaps divide; trim headings and margins; and
keep the dialect that explains most. What the cells mean is left to the caller's `Purpose`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, count, groupby, pairwise, product, takewhile, zip_longest
from operator import eq
from statistics import multimode
from typing import NamedTuple

from ..checking.grids import HOLE_MARKS
from ..checking.report import require_readable_size
from .lines import (
    OUTSIDE,
    Row,
    blank_rules,
    count_matches,
    counts_up,
    cut_remark,
    is_counting,
    is_foreign,
    is_rule,
    list_dialects,
    list_lone_cells,
    may_be_prose,
    name_unused_lines,
    pair_neighbours,
    tell_rows_from_text,
)

Cells = list[list[str]]

_SAMPLE, _SAMPLE_LINES = 200_000, 10_000
_FRAME = re.compile(r""">+|[#*%;,!:│|\[\]"']|//+|\.\.\.:?""")
_VERDICT = re.compile(r"YES|NO|OK|[A-Z][a-z]{2,}[.:!]")


class Purpose(NamedTuple):
    """What the caller knows of the cells that it looks for."""

    weigh: Callable[[Cells], float]  # How much speaks for a board. Only dialects compare it.
    measure: Callable[[Cells], float]  # The share of the cells that make sense: 1 in a sound board.
    marks: frozenset[str]  # These labels need no piece round them, as a dot does not.
    is_shaped: bool = False  # Rows may be short, and blanks are no part of the board.
    is_one_board: bool = False  # A blank line is an empty row, and does not end the board.


@dataclass(frozen=True)
class Table:
    """Rows of one length, which may be a board."""

    purpose: Purpose
    rows: list[Row]
    above: Row | None = None  # These two are the lines that touch it.
    below: Row | None = None
    gap: Sequence[Row] = ()  # These are the blank or ruled lines just above it.
    margins: tuple[int, int] = (0, 0)  # The blank columns that were cut from its left and right.
    notes: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)

    @property
    def cells(self) -> Cells:
        return [row.cells for row in self.rows]

    @cached_property
    def weight(self) -> float:
        return self.purpose.weigh(self.cells[:64])

    @cached_property
    def soundness(self) -> float:
        return self.purpose.measure(self.cells)


def find_tables(text: str, purpose: Purpose) -> list[Table]:
    # Where dashes or underscores stand for cells, a line of them is no rule.
    signs = [sign for sign in purpose.marks & {"-", "_"} if purpose.is_shaped and sign * 3 in text]
    lines = blank_rules(text).split("\n") if signs else []
    packed = "".join(line for line in lines if " " not in line.strip())
    text = blank_rules(text, [sign for sign in signs if sign in packed])
    sample = _take_sample(text)
    dialect = max(
        list_dialects(purpose.is_shaped),
        key=lambda read: sum(table.weight for table in _build_tables(read(sample), purpose)),
    )
    return _build_tables(dialect(text), purpose)


def name_passed_over(text: str, boards: list[Table]) -> tuple[str, ...]:
    """Returns notes of whatever the text holds besides these boards."""
    rows = [row for board in boards for row in board.rows]
    used = {n for row in rows for n in range(row.line, row.line + row.further_lines + 1)}
    notes = [*name_unused_lines(text, used), *(note for board in boards for note in board.notes)]
    if titled := next((row for row in rows if row.titled), None):
        notes.append(f"passed over the words beside the row on line {titled.line}")
    return tuple(dict.fromkeys(notes))


def _take_sample(text: str) -> str:
    """Returns enough to tell the dialect: several lines even if long, or a part of one."""
    lines = text.rstrip().split("\n", 8)[:8]
    sample = text[: max(_SAMPLE, sum(map(len, lines)) + 8 if len(lines) > 1 else 0)]
    return "\n".join(sample.lstrip("\n").split("\n")[:_SAMPLE_LINES])


def _build_tables(lines: Iterable[Row], purpose: Purpose) -> list[Table]:
    rows = _cut_remarks(list(lines), purpose)
    tables = _find_shapes(rows, purpose) if purpose.is_shaped else _find_rectangles(rows, purpose)
    return list(map(_trim_prose, _join_parts(tables)))


def _cut_remarks(rows: list[Row], purpose: Purpose) -> list[Row]:
    """Cuts a prompt from before a row, or a remark from after it, if the rest fits a neighbour."""
    lengths = [len(row.cells) for row in rows]
    for near, index in pair_neighbours(len(rows)):
        row, beyond = rows[index], 2 * index - near
        has_fellow = lengths[beyond : beyond + 1] == [lengths[index]]
        if has_fellow or not len(row.cells) > lengths[near] == len(rows[near].cells) > 1:
            continue
        if (cut := cut_remark(row, rows[near])) is not row:
            # A title may end in numbers too, but they complete no piece, or spoil a whole board.
            before = _build_table_around(rows, near, purpose)
            rows[index] = cut
            after = _build_table_around(rows, near, purpose)
            gain = after.soundness * len(after.rows) - before.soundness * len(before.rows)
            if gain * after.width < 1.5 or before.soundness == 1 > after.soundness:
                rows[index] = row
    return rows


def _find_rectangles(rows: list[Row], purpose: Purpose) -> list[Table]:
    """Each run of equally long rows is a table. A row that is one cell short may have a blank."""
    given = list(rows)
    for near, index in pair_neighbours(len(rows)):
        row, model = rows[index], rows[near]
        if row is not given[index] or not 0 < len(row.cells) == len(model.cells) - 1:
            continue
        # A title has columns too, but no tile runs on into it.
        is_title = may_be_prose(model) or set(row.cells).isdisjoint(model.cells)
        if is_title or not (placed := _place_in_columns([row, model])):
            continue
        cells = [own for own, other in zip(*placed, strict=True) if other != OUTSIDE]
        if len(cells) == len(model.cells) and cells.count(OUTSIDE) == 1:
            rows[index] = row._replace(cells=cells)
            # Inside a row a blank is plain to see. At either end it may as well be a lost cell,
            # or the row a line of input, so there it has to complete a sound board.
            at_end = OUTSIDE in (cells[0], cells[-1])
            if at_end and _build_table_around(rows, index, purpose).soundness < 1:
                rows[index] = row
    runs = [list(run) for _, run in groupby(rows, lambda row: len(row.cells))]
    return [_build_table(runs, n, purpose) for n, run in enumerate(runs) if run[0].cells[1:]]


def _build_table_around(rows: list[Row], index: int, purpose: Purpose) -> Table:
    def fits(at: int) -> bool:
        return 0 <= at < len(rows) and len(rows[at].cells) == len(rows[index].cells)

    first = next(at for at in count(index, -1) if not fits(at - 1))
    last = next(at for at in count(index) if not fits(at + 1))
    return _trim_prose(Table(purpose, rows[first : last + 1]))


def _build_table(runs: list[list[Row]], index: int, purpose: Purpose) -> Table:
    """Returns one of the runs of lines, with what lies round it."""
    before = runs[index - 1] if index else []
    above = before[-1] if before else None
    below = runs[index + 1][0] if index + 1 < len(runs) else None
    return Table(purpose, runs[index], above, below, before if above and not above.cells else ())


def _find_shapes(rows: list[Row], purpose: Purpose) -> list[Table]:
    """Each run of rows is a table, whatever their lengths. Blanks fill it out to a rectangle."""
    filled = [index for index, row in enumerate(rows) if row.cells]
    places = list(compress(filled, tell_rows_from_text([rows[n] for n in filled], purpose.marks)))
    # Where no line has a piece, the caller may still say what is wrong with those without words.
    places = places or [n for n in filled if rows[n].cells[1:] and not may_be_prose(rows[n])]
    steps = {lower - upper for upper, lower in pairwise(places)}
    is_double_spaced = min(steps, default=1) > 1 and (purpose.is_one_board or len(places) > 2)
    kinds = ["text" if row.cells else "gap" for row in rows]
    for place in places:
        kinds[place] = "row"
    for upper, lower in pairwise(places):
        between = rows[upper + 1 : lower]
        # A spreadsheet's empty row still has its separators.
        are_rows = purpose.is_one_board or all(row.text.strip(" ") for row in between)
        is_spacing = is_double_spaced and len(between) < min(steps)
        if (is_spacing or are_rows) and not any(row.cells for row in between):
            kinds[upper + 1 : lower] = ["spacing" if is_spacing else "row"] * len(between)
    kept = [(kind, row) for kind, row in zip(kinds, rows, strict=True) if kind != "spacing"]
    groups = [(kind, [row for _, row in run]) for kind, run in groupby(kept, lambda pair: pair[0])]
    runs = [[*_fill_out(run, purpose.marks)] if kind == "row" else run for kind, run in groups]
    return [_build_table(runs, n, purpose) for n, (kind, _) in enumerate(groups) if kind == "row"]


def _fill_out(rows: list[Row], marks: frozenset[str]) -> Iterator[Row]:
    """Sets cells in their columns, or else from the left. Only a gap in columns is an empty row."""
    filled = [row for row in rows if row.cells]
    in_columns = all(row.text for row in filled)
    rows = [row for row in rows if row.cells or in_columns or row.text.strip(" ")]
    # Where a mark says what is outside and no row lacks a cell, spaces only part the cells.
    is_full = len({len(row.cells) for row in filled}) == 1 and not filled[0].packed
    is_marked = is_full and any("." in row.cells or "0" in marks & set(row.cells) for row in filled)
    placed = None if is_marked else _place_in_columns(rows)
    table = placed or [row.cells for row in rows]
    require_readable_size(len(rows), width := max(map(len, table)))
    for row, cells in zip(rows, table, strict=True):
        blank = OUTSIDE if row.cells or in_columns else ""
        yield row._replace(cells=cells + [blank] * (width - len(cells)))


def _place_in_columns(rows: list[Row]) -> Cells | None:
    """Returns the cells by where they stand on their lines, unless they do not line up."""
    if any(row.cells and (row.titled or not row.text) for row in rows):
        return None
    texts = [row.text for row in rows]
    require_readable_size(len(rows), (width := max(map(len, texts))) // 16)
    if rows[0].packed:
        return [list(text.ljust(width)) for text in texts]
    overlay = "".join(map(max, zip_longest(*texts, fillvalue=" ")))
    columns = [found.span() for found in re.finditer(r"\S+", overlay)]
    pitch = min(multimode(b - a for (_, a), (_, b) in pairwise(columns)), default=2)
    spans, end = [], -1
    for column in columns:  # A space that is wide enough holds a column of blanks.
        spans += [(0, 0)] * ((column[0] - end - 1) // pitch) + [column]
        end = column[1]
    spans += [(0, 0)] * ((len(overlay) - end) // pitch)
    table = [[text[start:end].strip() or OUTSIDE for start, end in spans] for text in texts]
    counts = (len(cells) - cells.count(OUTSIDE) for cells in table)
    return table if all(n == len(row.cells) for n, row in zip(counts, rows, strict=True)) else None


def _join_parts(tables: list[Table]) -> Iterator[Table]:
    """Gaps divide a board into rows or quadrants, but they also divide one board from the next."""
    boards: list[list[Table]] = []
    for table in tables:
        if not (boards and _continues(boards[-1], table)):
            boards.append([])
        boards[-1].append(table)
    for parts in boards:
        rows = [row for part in parts for row in part.rows]
        yield replace(parts[0], rows=rows, below=parts[-1].below)


def _continues(parts: list[Table], table: Table) -> bool:
    first = parts[0]
    if not (table.gap and table.gap[0] is parts[-1].below and table.width == first.width):
        return False
    # Where a gap follows every row, a wider gap ends the board.
    if len(first.rows) == len(table.rows) == 1:
        return len(parts) == 1 or len(table.gap) <= len(parts[1].gap)
    height = sum(len(part.rows) for part in parts)
    # A lone row is a heading, or is cut off by a stray blank line.
    if len(first.rows) == 1 or len(table.rows) == 1:
        return bool(count_matches(parts[-1].rows[-1], table.rows[0])) or height < first.width
    return first.soundness < 1 and (height < first.width or len(first.rows) < first.width < height)


def _trim_prose(table: Table) -> Table:
    """Drops the fewest lines of prose that leave a sound board, if any do."""
    rows = table.rows[_begins_with_the_hole(table) :]
    whole = _cut_margins(table, rows)
    above, below = (len([*takewhile(may_be_prose, end)]) for end in (rows[:3], rows[:-4:-1]))
    if table.purpose.is_shaped or not (above or below) or not whole.weight or whole.soundness == 1:
        return whole
    for top, bottom in sorted(product(range(above + 1), range(below + 1)), key=sum)[1:]:
        kept, cut = rows[top : len(rows) - bottom], rows[:top] + rows[len(rows) - bottom :]
        if len(kept) < 2 or kept[-1].titled:  # Where every row has a title, that sets none apart.
            continue
        if (part := _cut_margins(table, kept)).soundness == 1:
            # If a numbered cell is left alone, the labels after a title were a row after all.
            lone = chain(*list_lone_cells(part.rows, frozenset(HOLE_MARKS)))
            if not (any(row.titled for row in cut) and any(map(str.isdigit, lone))):
                return part
    return whole


def _begins_with_the_hole(table: Table) -> bool:
    """Two numbers of input are as wide as a board of 2 x 2, and may even fit its labels."""
    if (len(table.rows), table.width) != (3, 2):
        return False
    first, upper, lower = table.rows
    if (hole := find_marked_hole(upper.cells + lower.cells)) is None:
        return False
    places = [[str(n + start) for n in hole] for start in (0, 1)]
    after_size = table.above and table.above.cells in (["1"], ["2"])
    return first.cells in places and bool(first.titled or after_size or table.soundness < 1)


def find_marked_hole(cells: list[str]) -> tuple[int, int] | None:
    """Returns the hole's place, if the cells of a 2 x 2 box are a tile and a usual mark for it."""
    hole = min(cells, key=cells.count)
    is_board = hole in HOLE_MARKS and max(map(cells.count, cells)) == 3
    return divmod(cells.index(hole), 2) if is_board else None


def _cut_margins(table: Table, rows: list[Row]) -> Table:
    """Returns those rows without a frame, headings, blank margins, or row and column numbers."""
    purpose, above, notes = table.purpose, table.above, []
    edges = (cell for row in rows for cell in (row.cells[0], row.cells[-1]))
    frame = {*rows[0].cells, *rows[-1].cells, *edges}
    if min(len(rows), table.width) > 4 and frame in ({"#"}, {"*"}) and not frame & purpose.marks:
        rows = [row._replace(cells=row.cells[1:-1]) for row in rows[1:-1]]
        notes.append(f"passed over a frame of {min(frame)}")
    while len(rows) > 2 and _is_heading(rows, purpose):
        above, rows = rows[0], rows[1:]
    while len(rows) > 2 and _is_heading(rows[::-1], purpose):
        rows = rows[:-1]

    width = len(rows[0].cells)
    keep = [col for col in range(width) if any(row.cells[col] != OUTSIDE for row in rows)] or [0]
    margins, keep = (keep[0], width - 1 - keep[-1]), list(range(keep[0], keep[-1] + 1))
    # A separator at the end of each line makes an empty column. In a rectangle, so does any other.
    suspects = keep[-1:] if purpose.is_shaped else keep
    empty = {col for col in suspects if not any(row.cells[col].strip() for row in rows)}
    keep = [col for col in keep if col not in empty]
    numbers = [cell for cell in above.cells if cell.strip()] if above else []
    is_numbered = len(numbers) == len(keep) - 1 > 1 and counts_up(numbers)
    for end, inner, side in ((0, 1, "left"), (-1, -2, "right")):
        while len(keep) > 2:
            column, next_column = ([row.cells[keep[n]] for row in rows] for n in (end, inner))
            is_index = is_numbered and counts_up(column)
            if not (is_index or _is_margin(column, next_column, purpose)):
                break
            notes.append(f"passed over the column on the {side}, which begins with {column[0]!r}")
            del keep[end]
            while keep[2:] and all(row.cells[keep[end]] == OUTSIDE for row in rows):
                del keep[end]
            is_numbered = False
    if 0 < len(keep) < width:
        rows = [row._replace(cells=[*map(row.cells.__getitem__, keep)]) for row in rows]
    return replace(table, rows=rows, margins=margins, notes=tuple(notes))


def _is_heading(rows: Sequence[Row], purpose: Purpose) -> bool:
    """Whether the first row is none. A faulty row must never pass for one."""
    first, second, marks = rows[0].cells, rows[1].cells, purpose.marks
    labels = [cell for cell in first if cell.strip()]
    if _is_numbering(first, second, purpose) or (is_counting(labels) and not first[0].strip()):
        return True
    column, inner = ([row.cells[n] for row in rows[1:]] for n in (0, min(1, len(first) - 1)))
    is_indexed = _is_numbering(column, inner, purpose) and not is_counting([first[0], *column])
    is_apart = len(set(first)) == len(first) and not any(map(eq, first, second))
    if (is_counting(first[1:]) and is_counting(column)) or (is_apart and is_indexed):
        return True  # It names the columns, beginning with that of the row numbers.
    words, height, width = rows[0].text.split() or labels, str(len(rows) - 1), str(len(first))
    sizes = [height, width], [width, height], [width]
    gives_size = words in sizes and rows[0].line < rows[1].line
    if gives_size and 2 < len(first) > len(labels):
        return True
    if any(ours == theirs and ours.strip() for ours, theirs in zip(first, second, strict=True)):
        return False  # A piece runs from one into the other.
    if is_rule(rows[0], marks):  # Among labels that are signs too, it may be a straight piece.
        return bool(len(labels) % 3) or len({cell for cell in second if not cell.isalnum()}) < 2
    if purpose.is_shaped or len(set(first)) == 1:  # A row of dots may be yet to be filled.
        return False
    return gives_size or bool(_VERDICT.fullmatch(" ".join(words))) or is_foreign(rows[0], rows[1])


def _is_margin(column: list[str], inner: list[str], purpose: Purpose) -> bool:
    """Whether an outer column holds row numbers, or one sign that quotes or frames each line."""
    if len(column) < 2 or len(set(column)) > 1 or column[0] in ("None", "null", *purpose.marks):
        return _is_numbering(column, inner, purpose)
    # A word such as "row" may stand before each row's number.
    if column[0].isalpha() and len(column[0]) > 2:
        return is_counting(inner)
    labelled = sum(cell.isalnum() or cell in purpose.marks for cell in inner)
    return bool(_FRAME.fullmatch(column[0])) and 2 * labelled >= len(inner)


def _is_numbering(edge: list[str], inner: list[str], purpose: Purpose) -> bool:
    """No edge of Ls counts up. One of straight pieces may, but then they run on inward."""
    runs_on = purpose.is_shaped and 3 * sum(map(eq, edge, inner)) >= 2 * len(edge)
    return is_counting([cell for cell in edge if cell.strip()]) and not runs_on
