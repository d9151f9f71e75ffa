"""Reads a region from text: rows of # and ., or a table of 1 and 0."""

import re

import numpy as np

from ..model.errors import InputError, quoted
from ..model.region import require_small_region
from ..model.tiles import Array

_INSIDE, _OUTSIDE = "#Xx*@█■1", ". _-·░□0"
_WORDS = re.compile(r"\b(?:(true|1\.0*|255)|(false|0\.0*))(?![\w.])", re.I)
_WRAPPING = re.compile(r"""^\s*[\[({]+|[\])}]+,?\s*$|["']""")
_SEPARATOR = re.compile(r"[,;\t|]")
_SIZE = re.compile(r"\s*(\d+)(?:\s*[x×, \t]\s*(\d+))?\s*")
_MARKS = re.compile(f"[{re.escape(_INSIDE + _OUTSIDE)},;\\t|]*")


def read_mask(text: str) -> Array:
    lines = list(enumerate(re.sub(r"^```\w*$", "", text, flags=re.M).split("\n"), 1))
    if text.strip().startswith("[[") and text.strip().count("\n") == 0:
        lines = [(1, row) for row in re.split(r"\]\s*,\s*\[", text.strip())]
    rows = [(number, _plain(line)) for number, line in lines]
    rows = _without_heading([*reversed(_from_first_mark(rows[::-1]))])
    for number, row in rows:
        if not _MARKS.fullmatch(row):
            odd = _MARKS.sub("", row)[:1]
            raise InputError(
                f"line {number}: {quoted(odd)} is neither inside (# or 1) nor outside (. or 0)"
            )
    cells = _cells([row for _, row in rows])
    width = max(map(len, cells), default=0)
    require_small_region(len(cells), width)
    codes = np.frombuffer("".join(row.ljust(width) for row in cells).encode("utf-32-le"), "<U1")
    mask = np.isin(codes, list(_INSIDE)).reshape(len(cells), width)
    if not width:
        raise InputError("there is no mask here; write # for a cell inside, and . for one outside")
    return mask


def looks_like_a_mask(text: str) -> bool:
    """Whether, below any title, it has nothing but one mark for inside and one for outside."""
    body = re.sub(r"[\s,\[\]]", "", text.strip().partition("\n")[2])
    return set(body) in ({"#"}, {"#", "."}) or (set(body) == {"0", "1"} and len(body) > 4)


def _plain(line: str) -> str:
    return _WORDS.sub(lambda word: "1" if word[1] else "0", _WRAPPING.sub("", line)).rstrip(" ")


def _from_first_mark(rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return rows[next((n for n, (_, row) in enumerate(rows) if row.strip()), len(rows)) :]


def _without_heading(rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Drops titles, rules under them, and a line that gives the size."""
    titled = False
    while len(rows := _from_first_mark(rows)) > 1:
        first, rest = rows[0][1], [row for _, row in _from_first_mark(rows[1:])]
        is_size = (size := _SIZE.fullmatch(first)) and (
            not re.search("[01]", rest[-1])
            or (
                str(len(rest)) in size.groups()
                and _cells([first]) != _cells(rest)[:1]
                and len(_cells([first])[0]) != len(_cells(rest)[0])
            )
        )
        is_rule = titled and set(first) == {"-"} and "-" not in rest[-1]
        # A line of marks with a slip among them is a row, and is reported.
        is_words = not _MARKS.fullmatch(first) and (
            len(_MARKS.sub("", first)) > 0.2 * len(first.replace(" ", ""))
            or re.search("[a-wyz]{2}", first)
        )
        if not (is_size or is_rule or is_words):
            break
        rows, titled = rows[1:], True
    return rows


def _cells(rows: list[str]) -> list[str]:
    """One character for each cell."""
    if any(_SEPARATOR.search(row) for row in rows):
        framed = all(row.lstrip().startswith("|") for row in rows)
        fields = [_SEPARATOR.split(row.strip().strip("|") if framed else row) for row in rows]
        if all(len(field.strip()) <= 1 for row in fields for field in row):
            trailing = all(not row[-1] for row in fields)
            return ["".join(f.strip() or "." for f in row[: len(row) - trailing]) for row in fields]
        rows = [_SEPARATOR.sub("", row) for row in rows]  # They only end or frame the rows.
    # Spaces are separators if no two marks are side by side. If marks say what is outside, then
    # spaces say nothing; otherwise they keep their places.
    marked = any(re.search(r"[.0]", row) for row in rows)
    if any(re.search(r"\S\S", row) for row in rows):
        indent = min(len(row) - len(row.lstrip()) for row in rows if row) if marked else 0
        return [row[indent:] for row in rows]
    if marked:
        return [row.replace(" ", "") for row in rows]
    first = min((len(row) - len(row.lstrip()) for row in rows if row), default=0) % 2
    return [row[first::2] for row in rows]
