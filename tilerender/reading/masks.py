"""Reads a region from text: rows of # and ., or a table of 1 and 0."""

import json
import re
from contextlib import suppress
from itertools import pairwise

import numpy as np

from ..model.errors import InputError, LimitError, quote, warn
from ..model.region import MAX_REGION_CELLS, require_small_region
from ..model.tiles import Array
from .lengths import refuse_endless_row

_INSIDE, _OUTSIDE = "#Xx*@█■1", ". _-·░□0"
_ZEROS = r"(?:(?:\.0*)?e[+-]?0+|\.0*)"
_VALUES = re.compile(rf"\b(?:(true|255|1{_ZEROS})|false|0{_ZEROS})(?![\w.])", re.I)
_CODE = re.compile(r"^\s*\w+\s*=\s*|\b(\w++\.)?array\(|(,|(?<!\s))\s*+dtype=\w+|^```\w*$")
_WRAPPING = re.compile(r"""^\s*[\[({]+|(?<![\])}])[\])}]++,?\s*$|["']""")
# A Markdown table's rule is no row, and nor is the line that tells Excel the separator.
_NO_ROW = re.compile(r'\s*\|(\s*:?-{3,}:?\s*\|)+\s*|"?sep=\W+', re.I)
_SEPARATOR = re.compile(r"[,;\t|]")
_MARKS = re.compile(f"[{re.escape(_INSIDE + _OUTSIDE)},;\\t|]*")

_Line = tuple[int, str]  # A line comes with its number.


def read_mask(text: str) -> Array:
    refuse_endless_row(text)
    # A cell has each of these at most once, and a row may have one more.
    if max(map(text.count, _INSIDE + ".,;")) > MAX_REGION_CELLS + text.count("\n"):
        raise LimitError(f"the mask is past the limit of {MAX_REGION_CELLS:,} cells for a region")
    lines = [(n, _simplify(line)) for n, line in _split_lines(text) if not _NO_ROW.fullmatch(line)]
    while lines and not lines[-1][1]:
        lines.pop()
    lines = _drop_heading(lines)
    for number, row in lines:
        if odd := _MARKS.sub("", row)[:1]:
            raise InputError(
                f"line {number}: {quote(odd)} is neither inside (# or 1) nor outside (. or 0)"
            )
        if re.search(r"\d[, ]\d", row) and re.search(r"\d *[;\t] *\d", row):
            raise InputError(
                f"line {number}: the cells are parted in two ways; write each row on its own "
                "line, and 1 or 0 with no decimal comma"
            )
    cells = _split_cells(_drop_gaps(lines))
    if not (width := max(map(len, cells), default=0)):
        raise InputError("there is no mask here; write # for a cell inside, and . for one outside")
    require_small_region(len(cells), width)
    codes = np.frombuffer("".join(row.ljust(width) for row in cells).encode("utf-32-le"), "<U1")
    return np.isin(codes, list(_INSIDE)).reshape(len(cells), width)


def looks_like_a_mask(text: str) -> bool:
    """Whether, below any title, it has nothing but one mark for inside and one for outside."""
    body = re.sub(r"[\s,\[\]]", "", text.strip().partition("\n")[2])
    return set(body) in ({"#"}, {"#", "."}) or (set(body) == {"0", "1"} and len(body) > 4)


def _split_lines(text: str) -> list[_Line]:
    """JSON's rows are its lists or strings, wherever its lines break."""
    with suppress(ValueError, RecursionError):
        rows = json.loads(text) if text.lstrip().startswith("[") else None
        if rows and all(isinstance(row, list | str) for row in rows):
            return list(enumerate(map(str, rows), 1))
    return list(enumerate(text.replace("\xa0", " ").split("\n"), 1))


def _simplify(line: str) -> str:
    bare = _WRAPPING.sub("", _CODE.sub("", line))
    return _VALUES.sub(lambda value: "1" if value[1] else "0", bare).rstrip(" ")


def _drop_heading(lines: list[_Line]) -> list[_Line]:
    """Drops titles, rules and a line that gives the size, but nothing that may be a row."""
    body = [row for _, row in lines[len(lines) // 2 :] if _MARKS.fullmatch(row)]
    used = set("".join(body)) & set(_INSIDE + _OUTSIDE) - {" "}
    used |= set("0" if "1" in used else ".")
    width, titled = max(map(len, _split_cells(body)), default=0), False
    for index, (_, first) in enumerate(lines[:-1]):
        below = len(lines) - index - 1
        seen = re.sub(r"^#+ (?=\w)|[\s,;|]", "", first)
        marks = sum(char in used for char in seen)
        is_size = first.strip() == f"{width}" or re.findall(r"\d+", first) in (
            [f"{below}", f"{width}"],
            [f"{width}", f"{below}"],
        )
        is_blank = not first or (titled and not seen)
        if not (is_blank or (is_size and width > 2) or 2 * marks < min(len(seen), width)):
            return lines[index:]
        titled = titled or bool(first)
    return lines[-1:]


def _drop_gaps(lines: list[_Line]) -> list[str]:
    """Returns the rows. A blank line is a row outside only where there is a character to a cell."""
    rows = [row for _, row in lines]
    filled = [row for row in rows if row.strip(",;\t| ")]
    if len(filled) == len(rows):
        return rows
    is_marked = any(re.search("[.0]", row) for row in filled)
    is_parted = not any(re.search(r"[^\s,;|]{2}", row) for row in filled)
    if (is_marked and is_parted) or not any(map(all, pairwise(rows))):
        return filled
    if is_parted and any(map(_SEPARATOR.search, rows)):
        return list(filter(None, rows))  # Empty fields are the cells outside.
    if is_marked and len(set(map(len, filled))) == 1:
        number = next(number for number, row in lines if row not in filled)
        warn(f"line {number} of the mask is blank, and is taken as a row outside the region")
    return rows


def _split_cells(rows: list[str]) -> list[str]:
    """Returns the rows with one character for each cell."""
    if any(_SEPARATOR.search(row) for row in rows):
        framed = all(row.lstrip().startswith("|") for row in rows)
        fields = [_SEPARATOR.split(row.strip()[1:-1] if framed else row) for row in rows]
        if all(len(field.strip()) <= 1 for row in fields for field in row):
            trailing = all(not row[-1] for row in fields)
            return ["".join(f.strip() or "." for f in row[: len(row) - trailing]) for row in fields]
        if len({len(row) - len(row.lstrip("\t")) for row in rows}) > 1:
            raise InputError("a tab says nothing of how many cells it stands for; use . or spaces")
        rows = [_SEPARATOR.sub("", row) for row in rows]  # They only end or frame the rows.
    # Spaces are separators if no two marks are side by side. If marks say what is outside, then
    # spaces say nothing; otherwise they keep their places.
    marked = any(re.search(r"[.0]", row) for row in rows)
    indent = min((len(row) - len(row.lstrip()) for row in rows if row), default=0)
    if any(re.search(r"\S\S", row) for row in rows):
        return [row[indent:] if marked else row for row in rows]
    return [row.replace(" ", "") if marked else row[indent % 2 :: 2] for row in rows]
