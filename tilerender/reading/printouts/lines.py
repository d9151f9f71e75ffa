"""Judges single lines of a printout: is this a row of the board, or something beside it?"""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import eq

from ...checking.pieces import HOLE_MARKS
from .dialects import Row

_KINDS = re.compile(r"(-?[\d.]+)|([A-Z])|([a-z])|(.)|(.*)")
_WORD = 5  # This is the last of the kinds.
_FRAME = re.compile(r">+|[#*%;!:│]|//+|\.\.\.:?")
_REMARK = re.compile(r"[$%>#]|(?!None|null)(?=.*[^-\d.]).{2,}")
_WORDS = re.compile(r"(?!None|null)[^\W\d]{3,}")
_CAPITALISED = re.compile(r"[A-Z][a-z]{2}")
_VERDICT = re.compile(r"YES|NO|OK|[A-Z][a-z]{2,}[.:!]")


def count_matches(row: Row, other: Row) -> int:
    """Counts the cells with the label of the one above or below, aligned at the better end."""
    ours, theirs = row.cells, other.cells
    return max(sum(map(eq, ours, theirs)), sum(map(eq, reversed(ours), reversed(theirs))))


def is_heading(rows: Sequence[Row]) -> bool:
    """Whether the first row is none. A faulty row must never pass for one."""
    first, second = rows[0].cells, rows[1].cells
    if is_counting([cell for cell in first if cell]):
        return True
    if is_counting(first[1:]) and is_counting([row.cells[0] for row in rows[1:]]):
        return True  # These are column numbers, after a name for the row numbers.
    if any(ours == theirs != "" for ours, theirs in zip(first, second, strict=True)):
        return False  # A tile runs from one into the other.
    words = rows[0].text.split() or first
    gives_size = words == [str(len(rows) - 1), str(len(first))] and rows[0].line < rows[1].line
    verdict = len(words) == 1 and _VERDICT.fullmatch(words[0])
    # A row of dots may be a part of the board that is not yet filled.
    unfilled = len(set(first)) == 1 and not rows[0].packed
    return gives_size or bool(verdict) or (_is_foreign(rows[0], rows[1]) and not unfilled)


def may_be_prose(row: Row) -> bool:
    """Whether it has words. One word may be the hole, so then it must have no pair of labels."""
    if row.titled and len(row.cells) == 2:  # It may be the hole, as it was typed in.
        return True
    words = [cell for cell in row.cells if _WORDS.match(cell)]
    has_pair = any(left == right for left, right in pairwise(row.cells))
    worded = words or row.titled or (row.packed and _CAPITALISED.match(row.text))
    return len(set(words)) == len(words) and (len(words) > 1 or (bool(worded) and not has_pair))


def find_marked_hole(upper: Row, lower: Row) -> tuple[int, int] | None:
    """Returns the hole's place, if two rows of two cells are a tile and a usual mark for it."""
    cells = upper.cells + lower.cells
    hole = min(cells, key=cells.count)
    is_board = hole in HOLE_MARKS and max(map(cells.count, cells)) == 3
    return divmod(cells.index(hole), 2) if is_board else None


def is_counting(cells: Sequence[str]) -> bool:
    """Whether three or more cells count up or down, as no edge of a tiling does."""
    plain = [cell.strip("[],:.)") for cell in cells]
    numbers = [[str(n) for n in range(start, start + len(cells))] for start in (0, 1)]
    return len(cells) > 2 and (plain in numbers or plain[::-1] in numbers)


def is_margin(column: Sequence[str], inner: Sequence[str]) -> bool:
    """Whether an outer column holds row numbers, or one sign that quotes or frames each line."""
    if len(column) < 2 or len(set(column)) > 1 or column[0] in ("None", "null"):
        return is_counting(column)
    # A word such as "row" may stand before each row's number.
    if column[0].isalpha() and len(column[0]) > 2:
        return is_counting(inner)
    return bool(_FRAME.fullmatch(column[0])) and 2 * sum(map(str.isalnum, inner)) >= len(inner)


def cut_remark(row: Row, model: Row) -> Row:
    """Cuts a prompt or a remark from the row, if the rest continues the tiles of `model`."""
    width, longest = len(model.cells), max(map(len, model.cells))
    cuts = [(row.cells[:width], row.cells[width])]
    if row.line < model.line:
        cuts.insert(0, (row.cells[-width:], row.cells[-width - 1]))
    for cells, word in cuts:
        # A stray mark may be a cell too many, so it takes a word or the sign of a prompt.
        is_remark = _REMARK.fullmatch(word) and (
            _find_strangers([word], model) or len(word) > longest + 1
        )
        if is_remark and _goes_on(cells, model, max(1, width // 4)):
            return Row(row.line, cells)
    return row


def hides_row(line: str, row: Row) -> bool:
    """Whether, somewhere among other words, a line continues the tiles of a row."""
    width = len(row.cells)
    cells = re.findall(r"\S" if row.packed else r"-?\d+|[^\W\d]+|[^\s,]", line)
    least = max(2 + (width < 4), width // 3 + row.packed)
    starts = range(min(200, len(cells) - width + 1))
    return any(_goes_on(cells[start : start + width], row, least) for start in starts)


def _goes_on(cells: list[str], row: Row, least: int) -> bool:
    """Whether they share so many labels with the row, and none but a hole is of another kind."""
    if sum(map(eq, cells, row.cells)) < least:
        return False
    strangers = _find_strangers(cells, row)
    return len(strangers) < 2 and not _WORDS.fullmatch("".join(strangers))


def continues_tiles(near: Row, row: Row) -> bool:
    """Whether a line of another length shares enough labels with a row to be the next one."""
    length = len(near.cells)
    worded = _WORD in set(map(_classify, near.cells)) - set(map(_classify, row.cells))
    return (
        not worded
        and 2 * length >= len(row.cells)
        and count_matches(near, row) >= max(1, length // 4)
    )


def is_stray_row(near: Row, row: Row) -> bool:
    """Whether a line of about the right length has the board's kind of labels, some in pairs."""
    pairs = sum(left == right for left, right in pairwise(near.cells))
    similar = len(row.cells) / 2 < len(near.cells) < 2 * len(row.cells)
    return similar and 4 * pairs >= len(near.cells) and not _is_foreign(near, row)


def find_empty_column(row: Row, model: Row) -> int | None:
    """Returns the one column of `model` under which `row` has nothing."""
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


def _is_foreign(row: Row, model: Row) -> bool:
    return 2 * len(_find_strangers(row.cells, model)) > len(row.cells)


def _find_strangers(cells: list[str], model: Row) -> list[str]:
    """Returns the cells of kinds (number, capital, word...) that the model lacks."""
    known = set(map(_classify, model.cells))
    return [cell for cell in cells if _classify(cell) not in known]


def _classify(cell: str) -> int | None:
    found = _KINDS.fullmatch(cell)
    return found.lastindex if found else None
