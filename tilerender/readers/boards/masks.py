"""Reads a region from text: rows of # and ., or a table of 1 and 0."""

import re
from itertools import chain

import numpy as np

from ...base.errors import InputError, LimitError, quote, warn
from ...tiling.region import MAX_REGION_CELLS, require_small_region
from ...tiling.tiles import Array
from .grids import Cells, Purpose, Table, find_tables, name_passed_over
from .lines import OUTSIDE, blank_rules, clean_text

_INSIDE, _OUTSIDE = "#Xx*@█■1", "._-·░□0"
_MARKS = frozenset([*_INSIDE, *_OUTSIDE, OUTSIDE, ""])
_TAB_INDENT = re.compile(r"^\t++(?=[^\s,;]{2})", re.M)
_ZEROS = r"(?:(?:\.0*)?e[+-]?0+|\.0*)"
_VALUES = re.compile(rf"(?<![\w.])(?:(true|255|1{_ZEROS})|false|0{_ZEROS})(?![\w.])", re.I)


def read_mask(text: str) -> Array:
    text = _clean_mask(text)
    lines = text.split("\n")
    # A title or a rule may hold other marks than those that the rows use.
    body = blank_rules(text)
    inside, outside = (max(marks, key=body.count) for marks in (_INSIDE, _OUTSIDE))
    used = frozenset(["", inside, outside, "0" if inside == "1" else "."])
    tables = find_tables(text, Purpose(_count_rows, _measure_marks, used, True, True))
    tables = [table for table in tables if table.weight] or tables
    if not tables:
        raise InputError("there is no mask here; write # for a cell inside, and . for one outside")
    _require_marks(tables, lines)
    for note in name_passed_over(text, tables):
        warn(note)
    return _build_mask(tables[0])


def _clean_mask(text: str) -> str:
    text = clean_text(text)
    # A cell has each of these at most once, and a row may have one more.
    if max(map(text.count, _INSIDE + ".,;")) > MAX_REGION_CELLS + text.count("\n"):
        raise LimitError(f"the mask is past the limit of {MAX_REGION_CELLS:,} cells for a region")
    if text.lstrip().startswith("[") and text.count("[") > text.count("]"):
        raise InputError("a bracket never closes; was the mask cut short?")
    if "\t" in text and _TAB_INDENT.search(text):
        if re.search(r"(?m)^[#.]{2}", text):
            raise InputError("a tab says nothing of how many cells it stands for; use . or spaces")
        text = _TAB_INDENT.sub("", text)
    has_values = any(sign in text for sign in "015eE")  # This spares a large mask a slow search.
    return _VALUES.sub(lambda value: "1" if value[1] else "0", text) if has_values else text


def _count_rows(cells: Cells) -> float:
    """A row with a slip counts a little, so that the message can name it."""
    if len(cells[0]) < 2:  # Any list with a value to a line would pass for one column.
        return 0
    shares = (_measure_marks([row]) for row in cells if "".join(row).strip())
    return sum(1 if share == 1 else share / 100 for share in shares) * _measure_marks(cells) ** 2


def _measure_marks(cells: Cells) -> float:
    return sum(map(_MARKS.__contains__, chain(*cells))) / (len(cells) * len(cells[0]))


def _require_marks(tables: list[Table], lines: list[str]) -> None:
    """Only words may follow the mask, and nothing may interrupt it."""
    for number, line in enumerate(lines, 1):
        if "," in line and re.search(r"\d,\d", line) and re.search(r"\d *[;\t] *\d", line):
            raise InputError(f"line {number}: the cells are parted in two ways; write 1 or 0")
    first, below = tables[0], tables[0].below
    rows = list(first.rows)
    if below and (tables[1:] or not re.search(r"[^\W\d]{3}", lines[below.line - 1])):
        rows.append(below)
    for row in rows:
        if not _MARKS.issuperset(row.cells):
            odd = next(cell for cell in row.cells if cell not in _MARKS)
            raise InputError(
                f"line {row.line}: {quote(odd)} is neither inside (# or 1) nor outside (. or 0)"
            )
    if tables[1:]:
        raise InputError(f"line {tables[1].rows[0].line}: a second mask begins here; keep one")


def _build_mask(table: Table) -> Array:
    """Where a mark says what is outside, an indent says nothing, and nor does a blank line between
    rows that have separators."""
    rows, indent = table.rows, table.margins[0]
    if any("." in row.cells or "0" in row.cells for row in rows):
        blank = [row.line for row in rows if not "".join(row.cells).strip()]
        if blank and rows[0].packed:
            warn(f"line {blank[0]} of the mask is blank, and is taken as a row outside the region")
        rows, indent = [row for row in rows if row.packed or row.line not in blank], 0
    require_small_region(len(rows), indent + table.width)
    is_inside = set(_INSIDE).__contains__
    mask = np.array([np.fromiter(map(is_inside, row.cells), bool) for row in rows])
    return np.pad(mask, ((0, 0), (indent, 0)))
