"""Refuses to judge a grid that may have been misread: a wrong verdict is worse than none."""

import re
from collections import Counter
from itertools import pairwise

from ...checking.report import measure_soundness
from ...model.errors import InputError
from .dialects import Row
from .lines import continues_tiles, find_marked_hole, hides_row, is_stray_row
from .table import Table
from .walls import BOX

_STROKES = "-+|_/\\" + BOX
_WORD = re.compile(r"[^\W\d]{2}")


def is_something_else(table: Table) -> bool:
    """Whether it is too unlike a tiling for its faults to mean anything: a list of numbers, say."""
    report, area = table.report, len(table.rows) * table.width
    if report.valid:
        return False
    labels = {cell for row in table.rows for cell in row.cells}
    strokes = labels.intersection(_STROKES)
    # Strokes with so few labels make a picture.
    if strokes - {"-", "_"} and len(labels - strokes) < min(2, len(strokes)):
        return True
    lone = sum(len(fault.cells) == 1 for fault in report.faults)
    scattered = lone > max(3, area / 6) and measure_soundness([report]) < 1 / 3
    return scattered or len(labels) == area


def require_whole(boards: list[Table], others: list[Table], text: str) -> None:
    """No line that may be a row of a board is passed over. `others` are the tables left out."""
    touching = Counter(near.line for board in boards for near in board.beside if near)
    lines = ["", *text.split("\n"), ""]
    loose = {row.line: row for table in others for row in table.rows}
    for board in boards:
        _refuse_ragged(board, touching)
        _refuse_crowded(board)
        for end, step in ((0, -1), (len(board.rows) - 1, 1)):
            row = board.rows[end]
            cut_short = any(cell[0] == end for f in board.report.faults for cell in f.cells)
            near = lines[row.line + step]
            if cut_short and _WORD.search(near) and hides_row(near, row):
                raise _explain_parted_row(row.line + step)
            for line in range(row.line + step, row.line + 4 * step, step):
                if not lines[line].strip():
                    break
                if line in loose and line != row.line + step:
                    between = lines[line - step]
                    if _is_torn_off(loose[line], row, between, cut_short or step > 0):
                        raise _explain_parted_row(line)


def _is_torn_off(near: Row, row: Row, between: str, suspect: bool) -> bool:
    """Above a sound edge, numbers are likely the program's input, unless their tiles go on."""
    if not 0 <= len(near.cells) - len(row.cells) <= 2 or not is_stray_row(near, row):
        return False
    return suspect or (not _WORD.search(between) and continues_tiles(Row(0, between.split()), near))


def _explain_parted_row(line: int) -> InputError:
    return InputError(
        f"line {line} seems to hold a row of the board, but other text parts it from the rest; "
        "remove that text, or set the line apart with a blank one"
    )


def _refuse_crowded(table: Table) -> None:
    """Round a board of 2 x 2, input and headings are too short to be told from labels."""
    if not 4 < len(table.rows) * table.width < 10 or table.report.valid:
        return
    for pair in pairwise(table.rows):
        if find_marked_hole(*(row._replace(cells=row.cells[-2:]) for row in pair)):
            raise InputError(
                f"line {pair[0].line}: a board of 2 x 2 seems to begin here, among cells that may "
                "or may not belong to it; if they are headings or input, remove them"
            )


def _refuse_ragged(table: Table, touching: Counter[int]) -> None:
    """`touching` counts the boards beside each line. One between two boards is no row."""
    if any("..." in row.cells for row in table.rows[:4]):
        raise InputError(f"line {table.rows[0].line}: '...' stands for cells that were not printed")
    # Up to three numbers above a board are its size and hole, however like a row they look.
    ends = zip(table.beside, (table.rows[0], table.rows[-1]), (3, 1), strict=True)
    for near, row, longest_input in ends:
        if not near or len(near.cells) in (0, 1, len(row.cells)):
            continue
        stray = (
            touching[near.line] == 1 and len(near.cells) > longest_input and is_stray_row(near, row)
        )
        if stray or (continues_tiles(near, row) and not table.report.valid):
            raise InputError(
                f"line {near.line} has {len(near.cells)} cells, but line {row.line} has "
                f"{len(row.cells)}; rows must be equally long, a blank hole needs its place, and "
                "a region needs --region"
            )
