"""Finds the grids in a printout, for the checker, for other pieces and for masks alike.

The steps: cut the lines into cells, in each dialect; cut off prompts; gather rows into tables,
with their blank cells; join the parts of a board that gaps divide; trim headings and margins; and
keep the dialect that explains most. What the cells mean is left to the caller's `Purpose`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, groupby, pairwise, product, takewhile, zip_longest
from operator import eq
from statistics import multimode
from typing import NamedTuple

from ..checking.grids import HOLE_MARKS
from ..checking.report import require_readable_size
from .dialects import OUTSIDE, Row, blank_rules, list_dialects, name_unused_lines, pair_neighbours

Cells = list[list[str]]

_SAMPLE, _SAMPLE_LINES = 200_000, 10_000
_KINDS = re.compile(
    r"(?P<number>-?[\d.]+)|(?P<big>[A-Z])|(?P<small>[a-z])|(?P<sign>.)|(?P<word>.*)"
)
_FRAME = re.compile(r""">+|[#*%;,!:│|\[\]"']|//+|\.\.\.:?""")
_RULE_SIGNS = {"*", "=", "~", "#", "+", "-"}
_REMARK = re.compile(r"[$%>#]|(?!None|null)(?=.*[^-\d.]).{2,}")
_WORDS = re.compile(r"(?!None|null)[^\W\d]{3,}")
_CAPITALISED = re.compile(r"[A-Z][a-z]{2}")
_VERDICT = re.compile(r"YES|NO|OK|[A-Z][a-z]{2,}[.:!]")
_SENTENCE = re.compile(r"[A-Z][a-z]{2,20}+:? \w")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|^\s*\d+(/\d+)+\s*$")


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
    text = blank_rules(text, [mark for mark in purpose.marks if _is_used(mark, text, purpose)])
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


def _is_used(mark: str, text: str, purpose: Purpose) -> bool:
    """Whether dashes or underscores stand for cells, so that a line of them is no rule."""
    if not (purpose.is_shaped and mark in ("-", "_") and mark * 3 in text):
        return False
    return any(mark in line and " " not in line.strip() for line in blank_rules(text).split("\n"))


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
        if (cut := _cut_remark(row, rows[near])) is not row:
            # A title may end in numbers too, but they complete no piece, or spoil a whole board.
            before = _build_table_around(rows, near, purpose)
            rows[index] = cut
            after = _build_table_around(rows, near, purpose)
            gain = after.soundness * len(after.rows) - before.soundness * len(before.rows)
            if gain * after.width < 1.5 or before.soundness == 1 > after.soundness:
                rows[index] = row
    return rows


def _cut_remark(row: Row, model: Row) -> Row:
    """Cuts a prompt or a remark from the row, if the rest continues the pieces of `model`."""
    width, longest = len(model.cells), max(map(len, model.cells))
    cuts = [(row.cells[:width], row.cells[width])]
    if row.line < model.line:
        cuts.insert(0, (row.cells[-width:], row.cells[-width - 1]))
    for cells, word in cuts:
        # A stray mark may be a cell too many, so it takes a word or the sign of a prompt.
        is_remark = _REMARK.fullmatch(word) and (
            _find_strangers([word], model.cells) or len(word) > longest + 1
        )
        if is_remark and goes_on(cells, model, max(1, width // 4)):
            return Row(row.line, cells, titled=True)
    return row


def _find_rectangles(rows: list[Row], purpose: Purpose) -> list[Table]:
    """Each run of equally long rows is a table. A row that is one cell short may have a blank."""
    given = list(rows)
    for near, index in pair_neighbours(len(rows)):
        row, model = rows[index], rows[near]
        if row is not given[index] or not 0 < len(row.cells) == len(model.cells) - 1:
            continue
        # A title has columns too, but no tile runs on into it.
        is_title = _may_be_prose(model) or set(row.cells).isdisjoint(model.cells)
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
    places = list(compress(filled, _tell_rows_from_text([rows[n] for n in filled], purpose.marks)))
    # Where no line has a piece, the caller may still say what is wrong with those without words.
    places = places or [n for n in filled if rows[n].cells[1:] and not _may_be_prose(rows[n])]
    steps = {lower - upper for upper, lower in pairwise(places)}
    is_double_spaced = min(steps, default=1) > 1 and (purpose.is_one_board or len(places) > 2)
    kinds = ["text" if row.cells else "gap" for row in rows]
    for place in places:
        kinds[place] = "row"
    for upper, lower in pairwise(places):
        between = rows[upper + 1 : lower]
        # A spreadsheet's empty row still has its separators.
        are_rows = purpose.is_one_board or all(row.text.strip(" ") for row in between)
        if not any(row.cells for row in between):
            if is_double_spaced and len(between) < min(steps):
                kinds[upper + 1 : lower] = ["spacing"] * len(between)
            elif are_rows:
                kinds[upper + 1 : lower] = ["row"] * len(between)
    kept = [(kind, row) for kind, row in zip(kinds, rows, strict=True) if kind != "spacing"]
    groups = [(kind, [row for _, row in run]) for kind, run in groupby(kept, lambda pair: pair[0])]
    runs = [_fill_out(run, purpose.marks) if kind == "row" else run for kind, run in groups]
    return [_build_table(runs, n, purpose) for n, (kind, _) in enumerate(groups) if kind == "row"]


def _tell_rows_from_text(rows: list[Row], marks: frozenset[str]) -> list[bool]:
    """Where length does not tell rows from titles, this does: a row's cells lie in pieces."""
    filled = [[cell for cell in row.cells if cell.strip()] for row in rows]
    lone = list_lone_cells(rows, marks)
    labels = {
        left
        for row, cells, alone in zip(rows, filled, lone, strict=True)
        if 3 * len(alone) <= len(cells) and not marks.issuperset(cells)
        for left, right in pairwise(row.cells)
        if left == right and left.strip() and left not in marks
    }
    kinds = set(map(_classify, labels))

    def is_text(index: int, row: Row) -> bool:
        cells, neighbours = filled[index], _list_neighbours(rows, index)
        lone_share = len(lone[index]) / (len(cells) or 1)
        fits = any(len(near.cells) == len(row.cells) and not near.titled for near in neighbours)
        is_numbered = any(near.titled and near.cells[2:] for near in neighbours)
        is_statement = row.titled and len(cells) < 3 and not (fits or is_numbered)
        is_rule = _is_rule(row, marks) and not any(cells[0] in near.cells for near in neighbours)
        is_sentence = row.packed and _SENTENCE.search(row.text)
        if is_statement or is_rule or is_sentence or _DATE.search(row.text):
            return True
        strangers = [cell for cell in cells if cell not in marks and _classify(cell) not in kinds]
        if lone_share <= 1 / 3:  # The lines of a log repeat their words, as pieces do.
            return bool(kinds) and 2 * sum(map(_is_word, strangers)) >= len(cells) > 0
        is_foreign = 2 * len(strangers) > len(cells) or row.text.startswith("# ")
        is_detached = lone_share >= 2 / 3 or _list_lone(row, [], marks) == lone[index]
        return is_foreign or _may_be_prose(row) or (is_detached and not fits)

    return [not is_text(index, row) for index, row in enumerate(rows)]


def _list_neighbours(rows: list[Row], index: int) -> list[Row]:
    return rows[max(0, index - 1) : index] + rows[index + 1 : index + 2]


def list_lone_cells(rows: list[Row], marks: frozenset[str]) -> Cells:
    """Returns each row's labels that are no marks, and that no cell next to them shares."""
    return [_list_lone(row, _list_neighbours(rows, n), marks) for n, row in enumerate(rows)]


def _list_lone(row: Row, neighbours: list[Row], marks: frozenset[str]) -> list[str]:
    if set(row.cells) <= {OUTSIDE, *marks}:
        return []
    places = [found.span() for found in re.finditer(r"\S+", "" if row.packed else row.text)]

    def is_lone(index: int, cell: str) -> bool:
        near = row.cells[max(0, index - 1) : index] + row.cells[index + 1 : index + 2]
        for other in neighbours:
            near += other.cells[index : index + 1]
            if len(places) == len(row.cells):  # Blanks may have moved its cells along.
                start, end = places[index]
                near.append(other.text[max(0, start - 1) : end + 1].strip())
        return cell not in near and cell not in marks and cell != OUTSIDE

    return [cell for index, cell in enumerate(row.cells) if is_lone(index, cell)]


def _fill_out(rows: list[Row], marks: frozenset[str]) -> list[Row]:
    """Sets cells in their columns, or else from the left. Only a gap in columns is an empty row."""
    filled = [row for row in rows if row.cells]
    in_columns = all(row.text for row in filled)
    rows = [row for row in rows if row.cells or in_columns or row.text.strip(" ")]
    # Where a mark says what is outside and no row lacks a cell, spaces only part the cells.
    is_full = len({len(row.cells) for row in filled}) == 1 and not filled[0].packed
    is_marked = any("." in row.cells or "0" in marks & set(row.cells) for row in filled)
    placed = None if is_full and is_marked else _place_in_columns(rows)
    table = placed or [row.cells for row in rows]
    width = max(map(len, table))
    require_readable_size(len(rows), width)
    return [
        row._replace(
            cells=cells + [OUTSIDE if row.cells or in_columns else ""] * (width - len(cells))
        )
        for row, cells in zip(rows, table, strict=True)
    ]


def _place_in_columns(rows: list[Row]) -> Cells | None:
    """Returns the cells by where they stand on their lines, unless they do not line up."""
    if any(row.cells and (row.titled or not row.text) for row in rows):
        return None
    texts = [row.text for row in rows]
    require_readable_size(len(rows), max(map(len, texts)) // 16)
    if rows[0].packed:
        return [list(text.ljust(max(map(len, texts)))) for text in texts]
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
    parts: list[Table] = []
    height = 0
    for table in [*tables, None]:
        if parts and not (table and _continues(parts, height, table)):
            rows = [row for part in parts for row in part.rows]
            yield replace(parts[0], rows=rows, below=parts[-1].below) if parts[1:] else parts[0]
            parts, height = [], 0
        if table:
            parts.append(table)
            height += len(table.rows)


def _continues(parts: list[Table], height: int, table: Table) -> bool:
    first = parts[0]
    if not (table.gap and table.gap[0] is parts[-1].below and table.width == first.width):
        return False
    # Where a gap follows every row, a wider gap ends the board.
    if len(first.rows) == len(table.rows) == 1:
        return len(parts) == 1 or len(table.gap) <= len(parts[1].gap)
    # A lone row is a heading, or is cut off by a stray blank line.
    if len(first.rows) == 1 or len(table.rows) == 1:
        return bool(count_matches(parts[-1].rows[-1], table.rows[0])) or height < first.width
    return first.soundness < 1 and (height < first.width or len(first.rows) < first.width < height)


def _trim_prose(table: Table) -> Table:
    """Drops the fewest lines of prose that leave a sound board, if any do."""
    rows = table.rows[_begins_with_the_hole(table) :]
    whole = _cut_margins(table, rows)
    above, below = (len([*takewhile(_may_be_prose, end)]) for end in (rows[:3], rows[:-4:-1]))
    if table.purpose.is_shaped or not (above or below) or not whole.weight or whole.soundness == 1:
        return whole
    for top, bottom in sorted(product(range(above + 1), range(below + 1)), key=sum)[1:]:
        kept, cut = rows[top : len(rows) - bottom], rows[:top] + rows[len(rows) - bottom :]
        if len(kept) < 2 or kept[-1].titled:  # Where every row has a title, that sets none apart.
            continue
        part = _cut_margins(table, kept)
        if part.soundness == 1 and not (any(row.titled for row in cut) and _has_orphan(part)):
            return part
    return whole


def _has_orphan(table: Table) -> bool:
    """Whether a numbered cell is left alone. Then the labels after a title were a row after all."""
    lone = list_lone_cells(table.rows, frozenset(HOLE_MARKS))
    return any(label.isdigit() for labels in lone for label in labels)


def _begins_with_the_hole(table: Table) -> bool:
    """Two numbers of input are as wide as a board of 2 x 2, and may even fit its labels."""
    if (len(table.rows), table.width) != (3, 2):
        return False
    first, *rest = table.rows
    if (hole := find_marked_hole(*rest)) is None:
        return False
    places = [[str(n + start) for n in hole] for start in (0, 1)]
    after_size = table.above and table.above.cells in (["1"], ["2"])
    return first.cells in places and bool(first.titled or after_size or table.soundness < 1)


def find_marked_hole(upper: Row, lower: Row) -> tuple[int, int] | None:
    """Returns the hole's place, if two rows of two cells are a tile and a usual mark for it."""
    cells = upper.cells + lower.cells
    hole = min(cells, key=cells.count)
    is_board = hole in HOLE_MARKS and max(map(cells.count, cells)) == 3
    return divmod(cells.index(hole), 2) if is_board else None


def _cut_margins(table: Table, rows: list[Row]) -> Table:
    """Returns those rows without a frame, headings, blank margins, or row and column numbers."""
    purpose, above, notes = table.purpose, table.above, []
    edges = (cell for row in rows for cell in (row.cells[0], row.cells[-1]))
    frame = {*rows[0].cells, *rows[-1].cells, *edges}
    if min(len(rows), table.width) > 4 and frame - purpose.marks == frame in ({"#"}, {"*"}):
        rows = [row._replace(cells=row.cells[1:-1]) for row in rows[1:-1]]
    while len(rows) > 2 and _is_heading(rows, purpose):
        above, rows = rows[0], rows[1:]
    while len(rows) > 2 and _is_heading(rows[::-1], purpose):
        rows = rows[:-1]

    width = len(rows[0].cells)
    keep = [col for col in range(width) if any(row.cells[col] != OUTSIDE for row in rows)] or [0]
    margins, keep = (keep[0], width - 1 - keep[-1]), list(range(keep[0], keep[-1] + 1))
    # A separator at the end of each line makes an empty column. In a rectangle, so does any other.
    empty = {col for col in keep if not any(row.cells[col].strip() for row in rows)}
    keep = [col for col in keep if col not in empty or (purpose.is_shaped and col < keep[-1])]
    numbers = [cell for cell in above.cells if cell.strip()] if above else []
    is_numbered = len(numbers) == len(keep) - 1 > 1 and _counts(numbers)
    for end, inner, side in ((0, 1, "left"), (-1, -2, "right")):
        while len(keep) > 2:
            column, next_column = ([row.cells[keep[n]] for row in rows] for n in (end, inner))
            if not (_is_margin(column, next_column, purpose) or (is_numbered and _counts(column))):
                break
            notes.append(f"passed over the column on the {side}, which begins with {column[0]!r}")
            del keep[end]
            is_numbered = False
    if 0 < len(keep) < width:
        rows = [row._replace(cells=[row.cells[col] for col in keep]) for row in rows]
    if rows is table.rows:
        return table
    return replace(table, rows=rows, margins=margins, notes=tuple(notes))


def _is_heading(rows: Sequence[Row], purpose: Purpose) -> bool:
    """Whether the first row is none. A faulty row must never pass for one."""
    first, second, marks = rows[0].cells, rows[1].cells, purpose.marks
    labels = [cell for cell in first if cell.strip()]
    if _is_numbering(first, second, purpose) or (is_counting(labels) and not first[0].strip()):
        return True
    if is_counting(first[1:]) and is_counting([row.cells[0] for row in rows[1:]]):
        return True  # These are column numbers, after a name for the row numbers.
    words, height, width = rows[0].text.split() or labels, str(len(rows) - 1), str(len(first))
    sizes = [height, width], [width, height], [width]
    gives_size = words in sizes and rows[0].line < rows[1].line
    if gives_size and 2 < len(first) > len(labels):
        return True
    if any(ours == theirs and ours.strip() for ours, theirs in zip(first, second, strict=True)):
        return False  # A piece runs from one into the other.
    if _is_rule(rows[0], marks):  # Among labels that are signs too, it may be a straight piece.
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


def is_counting(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and (_counts(cells) or _counts(cells[::-1]))


def _counts(cells: Sequence[str]) -> bool:
    plain = [cell.strip("[],:.)") for cell in cells]
    return any(plain == [str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def _may_be_prose(row: Row) -> bool:
    """Whether it has words. One word may be the hole, so then it must have no pair of labels."""
    if row.titled and len(row.cells) == 2:  # It may be the hole, as it was typed in.
        return True
    if len(row.cells) % 3 and _is_rule(row):  # No tiles could fill it.
        return True
    words = list(filter(_is_word, row.cells))
    has_pair = any(left == right for left, right in pairwise(row.cells))
    worded = words or row.titled or (row.packed and _CAPITALISED.match(row.text))
    return len(set(words)) == len(words) and (len(words) > 1 or (bool(worded) and not has_pair))


def _is_rule(row: Row, marks: frozenset[str] = frozenset()) -> bool:
    signs = set(row.cells) - {OUTSIDE}
    return len(signs) == 1 and signs <= _RULE_SIGNS - marks and row.cells.count(*signs) > 1


def _is_word(cell: str) -> bool:
    return bool(_WORDS.match(cell))


def count_matches(row: Row, other: Row) -> int:
    """Counts the cells with the label of the one above or below, aligned at the better end."""
    ours, theirs = row.cells, other.cells
    return max(sum(map(eq, ours, theirs)), sum(map(eq, reversed(ours), reversed(theirs))))


def goes_on(cells: list[str], row: Row, least: int) -> bool:
    """Whether they share so many labels with the row, and none but a hole is of another kind."""
    if sum(map(eq, cells, row.cells)) < least:
        return False
    strangers = _find_strangers(cells, row.cells)
    return len(strangers) < 2 and not _WORDS.fullmatch("".join(strangers))


def is_foreign(row: Row, model: Row) -> bool:
    return 2 * len(_find_strangers(row.cells, model.cells)) > len(row.cells)


def _find_strangers(cells: list[str], model: list[str]) -> list[str]:
    """Returns the cells of kinds that the model lacks, such as words among numbers."""
    known = set(map(_classify, model))
    return [cell for cell in cells if _classify(cell) not in known]


def _classify(cell: str) -> str | None:
    found = _KINDS.fullmatch(cell.strip())
    return found.lastgroup if found else None


def has_foreign_word(row: Row, model: Row) -> bool:
    return "word" in map(_classify, _find_strangers(row.cells, model.cells))
