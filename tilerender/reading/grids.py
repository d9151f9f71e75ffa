"""Finds the boards in a printout.

The steps: strip markup; read rows in each dialect; put back blank cells; gather rows into
tables; trim their headings; keep the dialect that explains most; refuse ragged rows; and
join the parts of a board that rules or blank lines divide.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, groupby, pairwise
from operator import eq

from ..model.errors import InputError
from .dialects import DIALECTS, Row
from .pieces import Grid, assemble
from .report import Report
from .walls import wall_drawings

_MARKUP = re.compile(r"\x1b\[[\d;]*m|</?(?:br|pre|code|p|div)\s*/?>|[\u200b\ufeff]", re.I)
_ONE_CELL = re.compile(r"[\s+|\u2500-\u257f-]*[.X][\s+|\u2500-\u257f-]*")
_SAMPLE = 200_000  # Characters that are enough to tell the dialect.


@dataclass(frozen=True)
class _Table:
    """Neighbouring rows of one length."""

    rows: list[Row]
    gap: int | None  # The blank or ruled lines above it; None if other text is there.
    beside: tuple[Row | None, Row | None]  # The lines that touch it, above and below.
    notes: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)

    @cached_property
    def report(self) -> Report:
        report = assemble(Grid.of_labels([row.cells for row in self.rows]))
        return replace(report, notes=self.notes + report.notes)

    @cached_property
    def evidence(self) -> int:
        """How many of its 2 x 2 boxes, in the first rows, hold three cells of one label."""
        return sum(
            ((a == b and b in (c, d)) or (c == d and d in (a, b))) and a != ""
            for upper, lower in pairwise(self.rows[:64])
            for (a, b), (c, d) in zip(pairwise(upper.cells), pairwise(lower.cells), strict=True)
        )


def boards_in(text: str) -> list[Report]:
    text = _MARKUP.sub("", text).replace("&nbsp;", " ").replace("\xa0", " ")
    if len(text) < 64 and text.strip().count("\n") < 3 and _ONE_CELL.fullmatch(text):
        return [assemble(Grid.of_labels([["."]]))]
    if drawings := list(wall_drawings(text)):
        return list(map(assemble, drawings))

    def boards(rows: Iterable[Row]) -> list[_Table]:
        tables = _joined(_tables(_with_blanks(list(rows))))
        return [table for table in map(_trimmed, tables) if table.evidence]

    sample = text[: max(_SAMPLE, _end_of_line(text, 8))]
    dialect = max(DIALECTS, key=lambda read: _merit(boards(read(sample))))
    found = boards(dialect(text)) or _plain_table(_tables(list(dialect(text))))
    for table in found:
        _refuse_ragged(table)
    if not found:
        number = text[: len(text) - len(text.lstrip())].count("\n") + 1
        raise InputError(
            f"line {number}: no board begins here or below; a board is two or more rows of equal "
            "length, in which the cells of a tile share a label"
        )
    return [table.report for table in found]


def _end_of_line(text: str, number: int) -> int:
    return (
        len(text) - len(text.split("\n", number)[-1]) if text.count("\n") >= number else len(text)
    )


def _merit(boards: list[_Table]) -> float:
    """A wrong dialect finds fewer tiles, or finds them among cells that are only separators."""
    return sum(
        table.evidence**2 / (min(len(table.rows), 64) * table.width) * _sound_share(table)
        for table in boards
    )


def _sound_share(table: _Table) -> float:
    top = replace(table, rows=[row._replace(cells=row.cells[:32]) for row in table.rows[:32]])
    return 0.05 + 3 * top.report.tiling.tile_count / (len(top.rows) * top.width)


def _with_blanks(rows: list[Row]) -> list[Row]:
    """Gives a row that is one cell short its blank, if the columns show where that belongs."""
    for index, row in enumerate(rows):
        around = [rows[i] for i in (index - 1, index + 1) if 0 <= i < len(rows)]
        model = next((near for near in around if len(near.cells) == len(row.cells) + 1), None)
        if not model or not row.cells or (gap := _empty_column(row, model)) is None:
            continue
        rows[index] = row._replace(cells=[*row.cells[:gap], "", *row.cells[gap:]])
        # Inside a row a blank is plain to see. At either end it may as well be a lost cell,
        # or the row a line of input, so there it has to complete a tiling.
        if not 0 < gap < len(row.cells) and not _table_around(rows, index).report.valid:
            rows[index] = row
    return rows


def _table_around(rows: list[Row], index: int) -> _Table:
    def fits(at: int) -> bool:
        return 0 <= at < len(rows) and len(rows[at].cells) == len(rows[index].cells)

    first = next(at for at in count(index, -1) if not fits(at - 1))
    last = next(at for at in count(index) if not fits(at + 1))
    return _trimmed(_Table(rows[first : last + 1], None, (None, None)))


def _empty_column(row: Row, model: Row) -> int | None:
    pattern = r"\S" if row.packed else r"\S+"
    spans, columns = ([m.span() for m in re.finditer(pattern, r.text)] for r in (row, model))
    if len(columns) != len(spans) + 1 or len(spans) != len(row.cells):
        return None
    for gap in range(len(columns)):
        if gap == len(spans) or not _overlap(spans[gap], columns[gap]):
            return gap if all(map(_overlap, spans[gap:], columns[gap + 1 :])) else None
    return None


def _overlap(span: tuple[int, int], other: tuple[int, int]) -> bool:
    return span[0] < other[1] and other[0] < span[1]


def _matches(row: Row, other: Row) -> int:
    """How many cells have the label of the one above or below, aligned at the better end."""
    ours, theirs = row.cells, other.cells
    return max(sum(map(eq, ours, theirs)), sum(map(eq, reversed(ours), reversed(theirs))))


def _tables(rows: list[Row]) -> list[_Table]:
    runs = [list(run) for _, run in groupby(rows, lambda row: len(row.cells))]
    tables = []
    for index, run in enumerate(runs):
        if len(run[0].cells) > 1:
            above = runs[index - 1] if index else None
            below = runs[index + 1][0] if index + 1 < len(runs) else None
            parted = above and not above[0].cells and index > 1
            same_width = parted and len(runs[index - 2][0].cells) == len(run[0].cells)
            gap = len(above) if above and same_width else None
            tables.append(_Table(run, gap, (above[-1] if above else None, below)))
    return tables


def _joined(tables: list[_Table]) -> Iterator[_Table]:
    """Gaps divide a board into rows or quadrants, but they also divide one board from the next."""
    parts: list[_Table] = []
    height = 0
    for table in [*tables, None]:
        if parts and not (table and _continues(parts, height, table)):
            rows = [row for part in parts for row in part.rows]
            whole = _Table(rows, None, (parts[0].beside[0], parts[-1].beside[1]))
            yield parts[0] if len(parts) == 1 else whole
            parts, height = [], 0
        if table:
            parts.append(table)
            height += len(table.rows)


def _continues(parts: list[_Table], height: int, table: _Table) -> bool:
    first = parts[0]
    if table.gap is None:
        return False
    if len(first.rows) == len(table.rows) == 1:  # A gap after every row: a wider one ends it.
        return len(parts) == 1 or table.gap <= (parts[1].gap or 0)
    if len(first.rows) == 1 or len(table.rows) == 1:  # A heading row, or a stray blank line.
        return bool(_matches(parts[-1].rows[-1], table.rows[0])) or height < first.width
    return not first.report.valid and (
        height < first.width or len(first.rows) < first.width < height
    )


def _trimmed(table: _Table) -> _Table:
    """Drops empty columns, row and column numbers, and end lines that only happen to fit."""
    rows, notes = table.rows, []
    for end, inner in ((0, 1), (-1, -2)):
        while len(rows) > 2 and _is_heading(rows[end], rows[inner]):
            notes.append(f"line {rows[end].line} is taken as a heading, not as a row")
            rows = rows[1:] if end == 0 else rows[:-1]
    drop = {col for col, cell in enumerate(rows[0].cells) if not cell}
    drop = {col for col in drop if not any(row.cells[col] for row in rows)}
    first = min(set(range(table.width)) - drop, default=0)
    if _counts([row.cells[first] for row in rows]):
        drop.add(first)
    if drop and len(drop) < table.width:
        keep = [col for col in range(table.width) if col not in drop]
        rows = [row._replace(cells=[row.cells[col] for col in keep]) for row in rows]
    return table if rows is table.rows else replace(table, rows=rows, notes=tuple(notes))


def _is_heading(row: Row, inner: Row) -> bool:
    """The end row of a tiling always shares a label with the next, and repeats one of its own."""
    cells = [cell for cell in row.cells if cell]
    joined = any(ours == theirs != "" for ours, theirs in zip(row.cells, inner.cells, strict=True))
    return _counts(cells) or (not joined and (len(set(cells)) > 1 or len(cells) <= 2))


def _counts(cells: list[str]) -> bool:
    """Whether these are three or more of 0, 1, 2... or 1, 2, 3..., which no edge of a tiling is."""
    return len(cells) > 2 and any(
        all(cell == str(number) for number, cell in enumerate(cells, start)) for start in (0, 1)
    )


def _plain_table(tables: list[_Table]) -> list[_Table]:
    """With no L anywhere, a grid of numbers or characters is still a board: a faulty one."""
    grids = (table for table in tables if len(table.rows) > 1)
    return [t for t in grids if all(len(cell) <= 3 for row in t.rows for cell in row.cells)][:1]


def _refuse_ragged(table: _Table) -> None:
    if any("..." in row.cells for row in table.rows[:4]):
        raise InputError(f"line {table.rows[0].line}: '...' stands for cells that were not printed")
    for near, row in zip(table.beside, (table.rows[0], table.rows[-1]), strict=True):
        if near and _looks_like_row(near, row) and not table.report.valid:
            raise InputError(
                f"line {near.line} has {len(near.cells)} cells, but line {row.line} has "
                f"{len(row.cells)}; rows must be equally long, and a blank hole needs its place"
            )


def _looks_like_row(near: Row, row: Row) -> bool:
    length = len(near.cells)
    return (
        length > 1
        and length != len(row.cells)
        and 2 * length >= len(row.cells)
        and (_matches(near, row) >= max(1, length // 4))
    )
