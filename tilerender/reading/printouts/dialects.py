"""The ways in which a line of text can be a row of cells.

Any character may be a label, brackets and commas too, so no line tells its own dialect.
Each dialect reads the whole text, and the one whose rows look most like tiles wins.
"""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from ...model.errors import LimitError

_MAX_NESTING = 16
_BARS = "|│┃║"
_RULE = re.compile(r"(?=.*(?:([-=_─━═])\1\1|= = = =|[+|] ?:?-+:? ?[+|]))[-=_+|:\s\u2500-\u257f]+")
_TITLE_BEFORE_ROW = re.compile(
    r"(?:(?=[^:=：]{0,80}?[^\W\d]{2})[^:=：]{0,122}+[:=：]){1,3}|\s*\d+:(?=\s)"
    r"|[^>?]{0,80}[^\W\d]{2}[>?]+(?=[-\w])|>>+(?=[-\w])"
)
_PROMPT = re.compile(r"(?:[^\W\d]{2}.*[\s:=>?：]|[$>]\s+)$")
_REMARK = re.compile(r"^\s.*[^\W\d]{2}")
_BARRED_END = re.compile(rf"\w[{_BARS}]")  # In a line that ends so, bars are no labels.
_GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_BOXED_CELL = re.compile(r"[\[({<]([^\[\](){}<>,]*)[\])}>][\s,]*")
_DIGITS_AND_HOLES = re.compile(r"[-\d Xx.*#@_]*")
_FIELD = re.compile(r" *-?\d+|\D+")
_STRING = re.compile(r"'[^'\n]*'|\"[^\"\n]*\"")


class Row(NamedTuple):
    """A line that may be a row. With no cells it is a gap: a blank line or a table's rule."""

    line: int
    cells: list[str]
    text: str = ""  # It is kept where cells stand in columns, so that a blank cell can be found.
    packed: bool = False
    titled: bool = False  # Words before it were cut off, so it may be only the rest of a sentence.


def read_spaced(text: str) -> Iterator[Row]:
    """Reads cells between white space."""
    for number, whole in _split_lines(text):
        line = _cut_title(whole)
        barred = _BARRED_END.search(line.rstrip()[-2:]) and line.lstrip()[0] in _BARS
        cells = [line] if barred else line.split()
        yield Row(number, cells, line.expandtabs(), titled=line != whole)


def read_delimited(text: str) -> Iterator[Row]:
    """Reads cells between commas, semicolons, tabs, bars or ampersands. A field may be blank."""
    delimiter = max(",;\t&" + _BARS, key=text.count)
    if delimiter not in text:
        return
    for number, whole in _split_lines(text):
        line = _cut_title(whole).strip(" ")
        titled = line != whole.strip(" ")
        if delimiter == "&":  # A row of a LaTeX matrix ends in two backslashes.
            line = line.partition("\\\\")[0]
        if delimiter in _BARS:
            line = line.strip().removeprefix(delimiter).removesuffix(delimiter)
        fields = line.split(delimiter)
        if '"' in line:
            with suppress(csv.Error):  # A quote that never closes makes too long a field.
                fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        cells = [cell for field in fields for cell in field.split() or [""]]
        yield Row(number, cells if any(cells) else [], titled=titled)


def read_bracketed(text: str) -> Iterator[Row]:
    """Each innermost pair of brackets is a row, wherever the lines break."""
    if re.search(rf"(?:[\[({{]\s*){{{_MAX_NESTING}}}", text):
        raise LimitError(f"the brackets are nested more than {_MAX_NESTING} deep")
    return _read_matches(_GROUP, text, _read_group)


def _read_group(number: int, group: re.Match[str]) -> Iterator[Row]:
    # In MATLAB's form one pair holds all the rows, and semicolons part them.
    first, semicolon, _ = group[1].partition(";")
    matlab = semicolon and re.search(r"\w[ ,]+\S", first)
    for part in re.split(r";(?!['\"])", group[1]) if matlab else [group[1]]:
        if cells := re.findall(r"'([^']*)'|\"([^\"]*)\"|([^\s,;]+)", part):
            yield Row(number, ["".join(cell).strip() for cell in cells])
        number += part.count("\n")


def read_boxed(text: str) -> Iterator[Row]:
    """Reads each cell in brackets of its own, as `[%2d]` prints."""
    for number, line in _split_lines(text):
        line = _cut_title(line).strip()
        if _BOXED_CELL.sub("", line):
            yield Row(number, [line])
        else:
            yield Row(number, [cell.strip() for cell in _BOXED_CELL.findall(line)])


def read_strings(text: str) -> Iterator[Row]:
    """Reads a list of quoted strings, each a row of characters or of words."""

    def read_row(number: int, string: re.Match[str]) -> Iterator[Row]:
        line = string[0][1:-1]
        yield Row(number, line.split() if line.count(" ") > 1 else list(map(str.strip, line)))

    return _read_matches(_STRING, text, read_row)


def read_packed(text: str) -> Iterator[Row]:
    """Reads one character to a cell. One row may hold a space, for a blank hole."""
    lines = list(_split_lines(text))
    for index, near in pair_neighbours(len(lines)):
        lines[index] = lines[index][0], _extract_row(lines[index][1], lines[near][1].strip())
    spaces = [0, *(line.strip().count(" ") for _, line in lines), 0]
    for number, line in lines:
        if spaces[number] == 0 or (
            spaces[number] == 1 and 1 not in (spaces[number - 1], spaces[number + 1])
        ):
            yield Row(
                number, [cell.strip() for cell in line.strip()], line.expandtabs(), packed=True
            )
        else:
            yield Row(number, [line])


def read_fixed_width(text: str, width: int) -> Iterator[Row]:
    """Reads numbers as `%2d` or `%3d` prints them, so that the longest touch their neighbours."""
    if not re.search(rf"\S[-\d]\d{{{width - 1}}}", text):
        return
    for number, whole in _split_lines(text):
        line = _cut_title(whole).strip()
        padded = " " * (-len(line) % width) + line  # Any indent is no part of the first cell.
        fields = re.findall("." * width, padded) if _DIGITS_AND_HOLES.fullmatch(line) else [line]
        is_row = all(map(_FIELD.fullmatch, fields)) and fields.count(" " * width) < 2
        yield Row(number, [field.strip() for field in fields] if is_row else [line])


def read_doubled(text: str) -> Iterator[Row]:
    """Reads cells that are a character twice. Any row may be so by chance, but not all."""
    lines = [(number, line.rstrip()) for number, line in _split_lines(text)]
    rows = [Row(n, list(map(str.strip, t[::2])) if t[::2] == t[1::2] else [t]) for n, t in lines]
    others = sum(len(row.cells) == 1 for row in rows)
    return iter(rows if sum(len(row.cells) > 1 for row in rows) > 3 * others + 3 else [])


DIALECTS: tuple[Callable[[str], Iterator[Row]], ...] = (
    read_spaced,
    read_delimited,
    read_bracketed,
    read_packed,
    partial(read_fixed_width, width=2),
    partial(read_fixed_width, width=3),
    read_doubled,
    read_boxed,
    read_strings,
)


def _split_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        yield number, "" if _RULE.fullmatch(line) else line


def _read_matches(
    pattern: re.Pattern[str], text: str, rows: Callable[[int, re.Match[str]], Iterator[Row]]
) -> Iterator[Row]:
    """Yields the rows in each match, parted where a blank line or other text lies between."""
    number, end = 1, 0
    for match in pattern.finditer(text):
        between = text[end : match.start()]
        number, end = number + between.count("\n"), match.end()
        if between.strip(",; \t\n"):
            yield Row(number, [between])
        elif between.count("\n") > 1:
            yield Row(number, [])
        titled = bool(_TITLE_BEFORE_ROW.fullmatch(between.rpartition("\n")[2].rstrip()))
        yield from (row._replace(titled=titled) for row in rows(number, match))
        number += match[0].count("\n")


def pair_neighbours(count: int) -> Iterator[tuple[int, int]]:
    """Yields each index with the one after it, and then with the one before."""
    yield from pairwise(range(count))
    yield from pairwise(reversed(range(count)))


def _extract_row(line: str, near: str) -> str:
    """With no separators, only the next row can tell a row from a prompt or a remark."""
    text, width = line.strip(), len(near)
    if " " not in near and 1 < width < len(text) < width + 200:
        for row, rest, form in (
            (text[-width:], text[:-width], _PROMPT),
            (text[:width], text[width:], _REMARK),
        ):
            if " " not in row and sum(map(eq, row, near)) > width // 4 and form.search(rest):
                return row
    return line


def _cut_title(line: str) -> str:
    title = _TITLE_BEFORE_ROW.match(line)
    return line[title.end() :] if title and line[title.end() :].strip() else line
