"""Reads a spreadsheet's rows as text, from CSV, from XLSX or from Python."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import InputError, LimitError, locate_errors, quote
from ..base.files import decode, read_bytes

MAX_ROWS = 20_000
_MOST_ABOVE_HEADING = 30
_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}

Cell = str | Path  # Only a program can give a Path, which is trusted to lie anywhere.


class Row(NamedTuple):
    number: int  # As the spreadsheet shows it.
    cells: dict[str, Cell]  # By `column_key`.
    fault: str = ""


class _Heading(NamedTuple):
    wanted: int  # How many of the wanted columns it names.
    named: int
    start: int


def column_key(name: object) -> str:
    """Case, spaces, hyphens and underscores do not tell columns apart."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFC", str(name)).casefold())


def read_rows(source: Path | Iterable[Any], wanted: Collection[str]) -> list[Row]:
    """The `wanted` columns must be there. They also show which row is the heading."""
    if not isinstance(source, Path):
        with locate_errors("data"):
            return _name_cells(_list_records(source), wanted, first=0)
    data = read_bytes(source, "data file", megabytes=50)
    with locate_errors(source.name):
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("it is an old or a locked workbook; save it as XLSX or CSV UTF-8")
        if data.startswith(b"PK\x03\x04"):
            from .workbooks import read_sheets

            grid = max(read_sheets(data), key=lambda each: _find_heading(each, wanted).wanted)
        else:
            grid = _split_text(decode(data, "the file"), wanted)
        start = _find_heading(grid, wanted).start
        return _name_cells(grid[start:], wanted, first=start + 1)


def _split_text(text: str, wanted: Collection[str]) -> list[list[str]]:
    split = partial(csv.reader, skipinitialspace=True)

    def judge(delimiter: str) -> tuple[int, int, int]:
        start = list(islice(split(io.StringIO(text), delimiter=delimiter), _MOST_ABOVE_HEADING))
        found, width, _ = _find_heading(start, wanted)
        return found, width, -max(map(len, start), default=0)

    grid: list[list[str]] = []
    try:
        grid += split(io.StringIO(text), delimiter=max(",;\t|", key=judge), strict=True)
    except csv.Error as error:
        raise InputError(f"row {len(grid) + 1} has a stray quotation mark: {error}") from None
    return grid


def _find_heading(grid: Sequence[Sequence[str]], wanted: Collection[str]) -> _Heading:
    """Returns the first of the likeliest rows. A title above the heading names fewer columns."""
    keys, headings = set(map(column_key, wanted)), []
    for start, row in enumerate(grid[:_MOST_ABOVE_HEADING]):
        names = list(filter(None, map(column_key, row)))
        headings.append(_Heading(len(keys.intersection(names)), len(names), start))
    return max(headings, key=lambda each: (each.wanted, each.named), default=_Heading(0, 0, 0))


def _list_records(source: Any) -> list[Sequence[Cell]]:
    """Takes mappings, named tuples or a data frame, and returns a heading and rows."""
    given = source.to_dict("records") if hasattr(source, "to_dict") else source
    records = islice(given if isinstance(given, Iterable) else [given], MAX_ROWS + 1)
    rows = [each._asdict() if hasattr(each, "_asdict") else each for each in records]
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError(f"expected a file, or a dict for each row, not {quote(source)}")
    names = list(dict.fromkeys(name for row in rows for name in row))
    return [list(map(str, names)), *([_as_cell(row.get(name)) for name in names] for row in rows)]


def _as_cell(value: Any) -> Cell:
    if isinstance(value, os.PathLike):
        return Path(value)
    if isinstance(value, float):  # A data frame has floats for numbers, and NaN for none.
        return f"{value:.15g}".removesuffix("nan")
    return "" if value is None else str(value)


def _name_cells(grid: Sequence[Sequence[Cell]], wanted: Collection[str], first: int) -> list[Row]:
    """The grid starts with its heading, whose number is `first`."""
    names = [" ".join(str(name).split()) for name in (grid[0] if grid else ())]
    keys, known = list(map(column_key, names)), ", ".join(filter(None, names)) or "none"
    if not wanted:
        raise InputError(f"no option names a column, as --title '{{name}}' would; it has {known}")
    for name in wanted:
        if (count := keys.count(column_key(name))) != 1:
            fault = "is more than one" if count else "is no"
            raise InputError(f"there {fault} column {quote(name)}; the columns are {known}")
    rows = []
    for number, row in enumerate(grid[1:], first + 1):
        cells = [x.replace("\xa0", " ").strip() if isinstance(x, str) else x for x in row]
        named, fault = dict(zip_longest(keys, cells, fillvalue="")), ""
        if any(cells[len(keys) :]):
            fault = "it has more cells than the heading; put quotes round a cell with a comma in it"
        elif errors := _ERRORS.intersection(named[column_key(name)] for name in wanted):
            fault = f"a cell holds the spreadsheet's error {min(errors)}"
        if any(cells):
            rows.append(Row(number, named, fault))
        if len(rows) > MAX_ROWS:
            raise LimitError(f"the limit is {MAX_ROWS:,} rows; split the table")
    if not rows:
        raise InputError("there are no rows under the heading")
    return rows
