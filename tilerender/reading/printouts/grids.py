"""Finds the grids of labels in a printout.

The steps: read rows in each dialect; cut off prompts; put back blank cells; gather rows into
tables; join the parts of a board that rules or blank lines divide; trim headings; keep the
dialect that explains most; pick the tables that are boards; and refuse any that is in doubt.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, groupby, product, takewhile

from ...checking.pieces import HOLE_MARKS, Grid, assemble
from ...checking.report import Report
from ...model.errors import InputError
from .blanks import mark_blanks
from .dialects import DIALECTS, Row, pair_neighbours
from .doubts import is_something_else, require_whole
from .lines import (
    count_matches,
    cut_remark,
    find_empty_column,
    find_marked_hole,
    is_heading,
    is_margin,
    may_be_prose,
)
from .table import Table

_RULE = r"[-+\u2500-\u257f]+"
_ONE_CELL = re.compile(rf"[.X]|({_RULE}\s+)?[|│] *[.X] *[|│](\s+{_RULE})?")
_SAMPLE, _SAMPLE_LINES = 200_000, 10_000


def find_boards(text: str, with_blanks: bool = False) -> list[Report]:
    """`with_blanks` is for a region, outside which cells are blank or left out."""
    if len(text) < 64 and _ONE_CELL.fullmatch(text.strip()):
        return [assemble(Grid.of_labels([["."]]))]
    text = mark_blanks(text) if with_blanks else text

    def find_tables(rows: Iterable[Row]) -> list[Table]:
        return list(
            map(_trim_prose, _join_parts(_group_rows(_restore_blanks(_cut_remarks(list(rows))))))
        )

    sample = _take_sample(text)
    dialect = max(DIALECTS, key=lambda read: _rate_tables(find_tables(read(sample))))
    every = find_tables(dialect(text))
    found = _pick_boards(every)
    taken = set(map(id, found))
    require_whole(found, [table for table in every if id(table) not in taken], text)
    if all(map(is_something_else, found)):
        number = text[: len(text) - len(text.lstrip())].count("\n") + 1
        raise InputError(
            f"line {number}: no board begins here or below, in any form that is known: two or more "
            "rows of equal length in which the cells of a tile share a label, a drawing of walls, "
            "or a list of tiles; render draws shapes other than Ls with --pieces any"
        )
    return [table.assemble(True) if with_blanks else table.report for table in found]


def _take_sample(text: str) -> str:
    """Returns enough to tell the dialect: several lines even if long, or a part of one."""
    lines = text.rstrip().split("\n", 8)[:8]
    sample = text[: max(_SAMPLE, sum(map(len, lines)) + 8 if len(lines) > 1 else 0)]
    return "\n".join(sample.lstrip("\n").split("\n")[:_SAMPLE_LINES])


def _rate_tables(tables: list[Table]) -> float:
    """A wrong dialect finds fewer tiles, or finds them among cells that are only separators."""
    return sum(
        table.evidence**2 / (min(len(table.rows), 64) * table.width) * _estimate_soundness(table)
        for table in tables
        if table.evidence
    )


def _estimate_soundness(table: Table) -> float:
    top = replace(table, rows=[row._replace(cells=row.cells[:32]) for row in table.rows[:32]])
    return 0.05 + 3 * top.report.tiling.tile_count / (len(top.rows) * top.width)


def _cut_remarks(rows: list[Row]) -> list[Row]:
    """Cuts a prompt from before a row, or a remark from after it, if the rest fits a neighbour."""
    lengths = [len(row.cells) for row in rows]
    for near, index in pair_neighbours(len(rows)):
        row, beyond = rows[index], 2 * index - near
        has_fellow = lengths[beyond : beyond + 1] == [lengths[index]]
        if has_fellow or not len(row.cells) > lengths[near] == len(rows[near].cells) > 1:
            continue
        if (cut := cut_remark(row, rows[near])) is not row:
            # A title may end in numbers too, but they complete no tile, or spoil a whole board.
            before = _build_table_around(rows, near).report
            rows[index] = cut
            after = _build_table_around(rows, near).report
            if after.tiling.tile_count <= before.tiling.tile_count or before.valid > after.valid:
                rows[index] = row
    return rows


def _restore_blanks(rows: list[Row]) -> list[Row]:
    """Gives a row that is one cell short its blank, if the columns show where that belongs."""
    given = list(rows)
    for near, index in pair_neighbours(len(rows)):
        row, model = rows[index], rows[near]
        if row is not given[index] or not 0 < len(row.cells) == len(model.cells) - 1:
            continue
        # A title has columns too, but no tile runs on into it.
        is_title = may_be_prose(model) or set(row.cells).isdisjoint(model.cells)
        if is_title or (gap := find_empty_column(row, model)) is None:
            continue
        rows[index] = row._replace(cells=[*row.cells[:gap], "", *row.cells[gap:]])
        # Inside a row a blank is plain to see. At either end it may as well be a lost cell,
        # or the row a line of input, so there it has to complete a tiling.
        if not 0 < gap < len(row.cells) and not _build_table_around(rows, index).report.valid:
            rows[index] = row
    return rows


def _build_table_around(rows: list[Row], index: int) -> Table:
    def fits(at: int) -> bool:
        return 0 <= at < len(rows) and len(rows[at].cells) == len(rows[index].cells)

    first = next(at for at in count(index, -1) if not fits(at - 1))
    last = next(at for at in count(index) if not fits(at + 1))
    return _trim_prose(Table(rows[first : last + 1], None, (None, None)))


def _group_rows(rows: list[Row]) -> list[Table]:
    runs = [list(run) for _, run in groupby(rows, lambda row: len(row.cells))]
    tables = []
    for index, run in enumerate(runs):
        if len(run[0].cells) > 1:
            above = runs[index - 1] if index else None
            below = runs[index + 1][0] if index + 1 < len(runs) else None
            parted = above and not above[0].cells and index > 1
            same_width = parted and len(runs[index - 2][0].cells) == len(run[0].cells)
            gap = len(above) if above and same_width else None
            tables.append(Table(run, gap, (above[-1] if above else None, below)))
    return tables


def _join_parts(tables: list[Table]) -> Iterator[Table]:
    """Gaps divide a board into rows or quadrants, but they also divide one board from the next."""
    parts: list[Table] = []
    height = 0
    for table in [*tables, None]:
        if parts and not (table and _continues(parts, height, table)):
            rows = [row for part in parts for row in part.rows]
            whole = Table(rows, None, (parts[0].beside[0], parts[-1].beside[1]))
            yield parts[0] if len(parts) == 1 else whole
            parts, height = [], 0
        if table:
            parts.append(table)
            height += len(table.rows)


def _continues(parts: list[Table], height: int, table: Table) -> bool:
    first = parts[0]
    if table.gap is None:
        return False
    # Where a gap follows every row, a wider gap ends the board.
    if len(first.rows) == len(table.rows) == 1:
        return len(parts) == 1 or table.gap <= (parts[1].gap or 0)
    # A lone row is a heading, or is cut off by a stray blank line.
    if len(first.rows) == 1 or len(table.rows) == 1:
        return bool(count_matches(parts[-1].rows[-1], table.rows[0])) or height < first.width
    return not first.report.valid and (
        height < first.width or len(first.rows) < first.width < height
    )


def _trim_prose(table: Table) -> Table:
    """Drops the fewest lines of prose that leave a valid board, if any do."""
    rows = table.rows[_begins_with_the_hole(table) :]
    whole = _cut_margins(table, rows)
    above, below = (len([*takewhile(may_be_prose, end)]) for end in (rows[:3], rows[:-4:-1]))
    if not (above or below) or not whole.evidence or whole.report.valid:
        return whole
    for top, bottom in sorted(product(range(above + 1), range(below + 1)), key=sum)[1:]:
        kept, cut = rows[top : len(rows) - bottom], rows[:top] + rows[len(rows) - bottom :]
        if len(kept) < 2 or kept[-1].titled:  # Where every row has a title, that sets none apart.
            continue
        part = _cut_margins(table, kept)
        # Labels after a title were a row after all, if a numbered cell is left alone without them.
        holes = (part.rows[row].cells[col] for row, col in part.report.tiling.holes)
        orphan = any(label.isdigit() and label not in HOLE_MARKS for label in holes)
        if part.report.valid and not (orphan and any(row.titled for row in cut)):
            return part
    return whole


def _begins_with_the_hole(table: Table) -> bool:
    """Two numbers of input are as wide as a board of 2 x 2, and may even fit its labels."""
    if (len(table.rows), table.width) != (3, 2):
        return False
    first, *rest = table.rows
    if (hole := find_marked_hole(*rest)) is None:
        return False
    places = [[str(n + start) for n in hole] for start in (0, 1)]
    after_size = table.beside[0] and table.beside[0].cells in (["1"], ["2"])
    return first.cells in places and bool(first.titled or after_size or not table.report.valid)


def _cut_margins(table: Table, rows: list[Row]) -> Table:
    """Returns those rows without a frame, empty columns, row and column numbers, or headings."""
    edges = (cell for row in rows for cell in (row.cells[0], row.cells[-1]))
    framed = len(rows) > 4 and {*rows[0].cells, *rows[-1].cells, *edges} in ({"#"}, {"*"})
    if framed and table.width > 4:
        rows = [row._replace(cells=row.cells[1:-1]) for row in rows[1:-1]]
    for inward in (1, -1):
        while len(rows) > 2 and is_heading(rows[::inward]):
            rows = rows[1:] if inward == 1 else rows[:-1]
    width, lines = len(rows[0].cells), range(rows[0].line, rows[-1].line + 1)
    left_out = (row.line for row in table.rows if row.line not in lines)
    notes = [f"line {line} is not taken as a row of the board" for line in left_out]
    keep = [col for col in range(width) if any(row.cells[col] for row in rows)]
    for end, inner in ((0, 1), (-1, -2)):
        while len(keep) > 2 and is_margin(
            *([r.cells[keep[n]] for r in rows] for n in (end, inner))
        ):
            del keep[end]
    if 0 < len(keep) < width:
        rows = [row._replace(cells=[row.cells[col] for col in keep]) for row in rows]
    return table if rows is table.rows else replace(table, rows=rows, notes=tuple(notes))


def _pick_boards(tables: list[Table]) -> list[Table]:
    """Returns the tables that hold an L, and those that look like boards all the same."""
    if any(t.rows[1:] and t.width > 2 and all(all(r.cells) for r in t.rows) for t in tables):
        # Input such as 3, and then 3 3, is also a board of 2 x 2 with a blank hole.
        tables = [t for t in tables if (t.rows[0].cells[1:], len(t.rows)) != ([""], 2)]
    widths = {table.width for table in tables if table.evidence}

    def looks_like_one(table: Table) -> bool:
        labelled = all(len(cell) <= 3 or cell.isdigit() for cell in table.rows[0].cells)
        fits = not widths or table.width in widths or len(table.rows) == table.width > 3
        return len(table.rows) > 1 and labelled and fits

    return [table for table in tables if table.evidence or looks_like_one(table)]
