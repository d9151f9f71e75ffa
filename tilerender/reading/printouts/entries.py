"""Picks out of a printout what may be the entries of a list of tiles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from ...model.errors import InputError
from .placements import CORNER

# A number may have a name before it.
_NUMBER = r"""(?:["']?[a-z]{1,6}["']?\s*+[:=]\s*+)?(-?\d{1,9})"""
_PAIR = re.compile(rf"[\[({{<]\s*+{_NUMBER}(?:\s*+[,;]\s*+|\s++){_NUMBER}\s*+[\])}}>]", re.I)
_NESTED = re.compile(rf"\s*+\[\s*+[\[({{]\s*+{_PAIR.pattern}", re.I)
_IN_BRACKETS = re.compile(r"[\[(,]\s*+-?\d")
_WITHIN_PIECE = re.compile(r"(?:[-\s,;&>]|and)*+(?:[A-Z]\w*+)?")
_CLOSES = re.compile(r"[\s,]*+[\])}]")
_VALUE = re.compile(
    rf"(?<![a-z\d.])-?\d{{1,9}}(?!\.?\d)|\b{CORNER}\b(?!\W*[:=])"
    r"|\b[a-d]\b(?=\W*+$)|^[a-d](?=\W++\d)",
    re.I,
)
_BETWEEN_RECORDS = re.compile(r"(?<=[)\]]), ?(?=[(\[](?:[^()\[\],]++,){2})|, (?=\(\d++, \d++\):)")
_WORD = re.compile(r"[^\W\d]{2,}")
_LONGEST_LINE = 200
_MANY_PAIRS = 12  # Fewer lines of two numbers are input, or a narrow grid.

T = TypeVar("T")


@dataclass(slots=True)
class Entry:
    line: int
    last_line: int
    values: list[str]
    label: str = ""  # It is what the list calls this tile, if it says.


def is_nested_list(text: str) -> bool:
    """Whether it opens as a list of tiles, each a list of cells. Then all its numbers must be."""
    if not _NESTED.match(text):
        return False
    rest = _PAIR.sub(lambda pair: "\n" * pair[0].count("\n"), text.rsplit("]", 1)[0])
    if odd := _IN_BRACKETS.search(rest):
        line = rest.count("\n", 0, odd.end()) + 1
        raise InputError(f"line {line}: a cell is a pair of whole numbers, of up to nine digits")
    return True


def find_runs_of_pairs(text: str) -> list[Entry]:
    """Finds pairs in brackets. A run ends with a bracket round it, or else with its line."""
    for wide, plain in zip("（），", "(),", strict=True):
        text = text.replace(wide, plain)
    pairs = list(_PAIR.finditer(text))
    bracketed = any(_CLOSES.match(text, pair.end()) for pair in pairs[:9])
    runs: list[Entry] = []
    leads, number, end = [], 1, 0
    for pair in pairs:
        gap, end = text[end : pair.start()], pair.end()
        number += gap.count("\n")
        if not runs or not _WITHIN_PIECE.fullmatch(gap) or ("\n" in gap and not bracketed):
            runs.append(Entry(number, number, []))
            leads.append(_keep_words(gap.rpartition("\n")[2]))
        number += pair[0].count("\n")
        runs[-1].last_line = number
        runs[-1].values += pair.groups()
    usual = _find_commonest(
        lead for lead, run in zip(leads, runs, strict=True) if len(run.values) > 2
    )
    # One pair with words of its own gives the size or the hole.
    return [r for lead, r in zip(leads, runs, strict=True) if r.values[2:] or lead in ("", usual)]


def find_records(text: str) -> list[Entry]:
    """Finds the lines of values that are worded alike, from the first that is as long as most."""
    if sum(map(text.count, "\n)]")) < len(text) // _LONGEST_LINE:
        return []
    lines = [
        (number, part)
        for number, line in enumerate(text.split("\n"), 1)
        for part in _BETWEEN_RECORDS.split(line)
        if len(part) < _LONGEST_LINE
    ]
    sample = [line for _, line in lines[:: len(lines) // 1000 + 1]]
    shapes = [(len(values), words) for values, words in map(_split_line, sample)]
    least = 2 if sum(length == 2 for length, _ in shapes) >= _MANY_PAIRS else 3
    length, usual = _find_commonest(shape for shape in shapes if shape[0] >= least) or (0, "")
    if length not in (2, 3, 4, 6, 7):
        return []
    found: list[Entry] = []
    for number, line in lines:
        values, words = _split_line(line)
        prompted = not found and re.search(r"[:=>]\W*\d", line)
        if (words == usual or prompted) and (len(values) > 1 if found else len(values) == length):
            found.append(Entry(number, number, values))
    if length in (3, 6):
        return found
    if length == 2:
        return _group_into_pieces(found)
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):  # The tile's number is at either end.
        if len({entry.values[end] for entry in found}) == len(found) > 1:
            return [replace(e, values=e.values[rest], label=e.values[end]) for e in found]
    return []


def split_into_sections(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Yields the runs that no other line interrupts."""
    start = 0
    for end, entry in enumerate(entries, 1):
        if end == len(entries) or entries[end].line > entry.last_line + 1:
            yield entries[start:end]
            start = end


def _group_into_pieces(cells: list[Entry]) -> list[Entry]:
    """With a cell to a line, other lines part the pieces, or else every three make one."""
    cells = cells[len(cells) % 3 :]  # The size and the hole come first.
    runs = list(split_into_sections(cells))
    if 6 * len(runs) < len(cells):
        runs = [cells[start : start + 3] for start in range(0, len(cells), 3)]
    return [Entry(r[0].line, r[-1].line, [n for cell in r for n in cell.values]) for r in runs]


def _split_line(line: str) -> tuple[list[str], str]:
    """Returns its values, and its words but for a remark at the end."""
    *between, _ = _VALUE.split(line)
    return _VALUE.findall(line.lower()), _keep_words(" ".join(between))


def _keep_words(text: str) -> str:
    return " ".join(_WORD.findall(text))


def _find_commonest(things: Iterable[T]) -> T | None:
    """Of several that are as common, this returns the last, because headings come first."""
    tally = Counter(things)
    return max(reversed(tally), key=tally.__getitem__, default=None)
