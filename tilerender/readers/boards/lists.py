"""Reads printed lists of pieces. Each is its cells or, for an L, a place and a turn."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, permutations
from math import isqrt
from statistics import multimode
from typing import NamedTuple

import numpy as np

from ...base.errors import InputError, LimitError, quote
from ...tiling.tiles import CORNERS, Array, Triomino
from ..checking.report import CellList, Report, measure_soundness
from ..checking.tile_lists import check_pieces

_CORNER = r"(?:[ns][ew]|[utdlb][lr]|(?:upper|top|lower|bottom)[-_ ]?(?:left|right))"
# A number may have a name before it.
_NUMBER = r"""(?:["']?[a-z]{1,6}["']?\s*+[:=]\s*+)?(-?\d++)"""
_PAIR = re.compile(rf"[\[({{<]\s*+{_NUMBER}(?:\s*+[,;]\s*+|\s++){_NUMBER}\s*+[\])}}>]", re.I)
_NESTED = re.compile(rf"\s*+\[\s*+[\[({{]\s*+{_PAIR.pattern}", re.I)
_IN_BRACKETS = re.compile(r"[\[(,]\s*+-?\d")
_WITHIN_PIECE = re.compile(r"(?:[-\s,;&>]|and)*+(?:[A-Z]\w*+)?")
_CLOSES = re.compile(r"[\s,]*+[\])}]")
_VALUE = re.compile(
    rf"(?<![a-z\d.])-?\d{{1,9}}(?!\.?\d)|\b{_CORNER}\b(?!\W*[:=])"
    r"|\b[a-d]\b(?=\W*+$)|^[a-d](?=\W++\d)",
    re.I,
)
_BETWEEN_RECORDS = re.compile(r"(?<=[)\]]), ?(?=[(\[](?:[^()\[\],]++,){2})|, (?=\(\d++, \d++\):)")
_WORD = re.compile(r"[^\W\d]{2,}")
_LONGEST_LINE = 200
_MANY_PAIRS = 12  # Fewer lines of two numbers are input, or a narrow grid.
_BARE_PAIRS = re.compile(r"\s*+(?:\w++:)?(?:\s*+-?\d++,-?\d++;?)*+\s*+")
_BROKEN_PAIR = re.compile(r"\(\s*+-?[\d.]++\s*+,")
_MOST_DIGITS = 9
_MANY_TILES = 50  # So many never fit together by chance.
_CELLS_BY_NOTCH = np.array([Triomino(0, 0, notch).cells for notch in CORNERS])
# This is the elbow's place in its box, for each notch.
_ELBOWS = np.array([(1, 1), (1, 0), (0, 1), (0, 0)])
_ENOUGH = 2000  # So many tiles are enough to tell the meaning from.
_FEW = 8
_UNCLEAR = (
    "these look like placements, but it is not clear what the turns mean; write 1, 2, 3 or 4 "
    "for a notch at nw, ne, sw or se, or list each tile's three cells"
)


@dataclass(slots=True)
class Entry:
    line: int
    last_line: int
    values: list[str]
    label: str = ""  # It is what the list calls this tile, if it says.


class Listing(NamedTuple):
    boards: list[Report]
    entries: list[Entry]
    sure: bool  # They are surely no rows of a grid, as rows of three or six numbers can be.


def find_pieces(text: str) -> list[list[Entry]]:
    """Returns the pieces of each board, if the text lists the cells of pieces of any shape."""
    lines = text.split("\n")
    if all(map(_BARE_PAIRS.fullmatch, lines)) and any(line.count(",") > 1 for line in lines):
        text = re.sub(r"-?\d++,-?\d++", r"(\g<0>)", text)
    runs = _find_runs_of_pairs(text)
    if _is_nested_list(text):
        return [runs]
    # One run of pairs in square brackets is a grid of two columns.
    if not any(run.values[2:] for run in runs) or (len(runs) == 1 and "(" not in text):
        return []
    _require_no_other_cells(text, _BROKEN_PAIR)
    sections = _split_into_sections(runs)
    return sections if all(section[1:] for section in sections) else [runs]


def list_lines(entries: Iterable[Entry]) -> set[int]:
    return {line for entry in entries for line in range(entry.line, entry.last_line + 1)}


def find_listing(text: str, of_region: bool) -> Listing | None:
    entries = _find_runs_of_pairs(text)
    if _is_nested_list(text):
        return Listing(_read_boards(entries, _read_cells, of_region), entries, sure=True)
    opening = re.search(r"(?:[\[({]\s*+){1,3}+(?=-?\d)", text) if len(entries) == 1 else None
    brackets = "".join(opening[0].split()) if opening else ""
    if brackets in ("[[", "{{"):
        return None  # [[1, 1], [1, 2], [2, 2]] is a grid of three rows, and so may [(1, 1), ... be.
    if boards := _read_boards(entries, _read_cells_if_bent, of_region):
        return Listing(boards, entries, sure=len(brackets) != 2)
    entries = _find_records(text)
    if len(entries) == 1 and text.rstrip().count("\n") >= min(entries[0].line, 3):
        return None  # Any title may hold three numbers.
    if boards := _read_boards(entries, _read_records, of_region):
        sure = len(entries) > _MANY_TILES and measure_soundness(*boards) > 0.9
        return Listing(boards, entries, sure)
    return None


def _read_boards(
    entries: list[Entry], read: Callable[[list[Entry], bool], Report | None], of_region: bool
) -> list[Report]:
    """Returns one board, unless each run of lines all but fills one."""
    parts = []
    for section in _split_into_sections(entries):
        part = read(section, of_region) if len(section) < len(entries) else None
        if not part or measure_soundness(part) < 2 / 3:
            return [whole] if (whole := read(entries, of_region)) else []
        parts.append(part)
    return parts


def _read_cells(entries: list[Entry], of_region: bool) -> Report:
    spots = np.array([int(value) for entry in entries for value in entry.values])
    sizes = np.array([len(entry.values) // 2 for entry in entries])
    labels = tuple(entry.label or str(number) for number, entry in enumerate(entries, 1))
    return check_pieces(CellList(spots.reshape(-1, 2), sizes, labels), of_region)


def _read_cells_if_bent(entries: list[Entry], of_region: bool) -> Report | None:
    """Numbers that are no cells seldom make a compact piece, and hardly ever an L."""
    triples = np.array([e.values for e in entries if len(e.values) == 6], int).reshape(-1, 3, 2)
    distinct = (triples != np.roll(triples, 1, axis=1)).any(axis=2).all(axis=1)
    compact = distinct & (np.ptp(triples, axis=1).sum(axis=1) == 2)
    return _read_cells(entries, of_region) if 2 * compact.sum() > len(entries) else None


def _read_records(entries: list[Entry], of_region: bool) -> Report | None:
    if len(entries[0].values) != 3:
        return _read_alike_lines(entries, 6, of_region)
    return _read_after_input(entries, of_region) or _read_three_values(entries, of_region)


def _read_three_values(entries: list[Entry], of_region: bool) -> Report | None:
    """Reads a place and a turn, or a cell and its tile, in whichever order fits best."""
    try:
        usual, doubt = _read_alike_lines(entries, 3, of_region), None
    except InputError as error:
        usual, doubt = None, error
    if usual and usual.valid:
        return usual
    rotations = [replace(each, values=[*each.values[1:], each.values[0]]) for each in entries]
    others = [_read_labelled_cells(entries, of_region), _read_labelled_cells(rotations, of_region)]
    with suppress(InputError):
        others.append(_read_alike_lines(rotations, 3, of_region) if entries[2:] else None)
    found = [usual, *(other for other in others if other and measure_soundness(other) > 1 / 2)]
    best = max(filter(None, found), key=measure_soundness, default=None)
    if doubt and not (best and best.valid):
        raise doubt
    return best


def _read_alike_lines(entries: list[Entry], length: int, of_region: bool) -> Report | None:
    """Reads lines of three values as placements, or lines of six as cells. A line that is unlike
    the others is refused, since it may be meant as a tile."""
    read = _read_placements if length == 3 else _read_cells_if_bent
    turns = dict(Counter(entry.values[-1] for entry in entries).most_common(4))

    def is_tile(values: list[str]) -> bool:
        numbers = all(value[-1].isdigit() for value in values[: 2 if length == 3 else 6])
        return len(values) == length and numbers and (length == 6 or values[2] in turns)

    tiles = [entry for entry in entries if is_tile(entry.values)]
    report = read(tiles, of_region) if 4 * len(tiles) > 3 * len(entries) else None
    if report and (odd := next((entry for entry in entries if not is_tile(entry.values)), None)):
        values = quote(" ".join(odd.values))
        raise InputError(f"line {odd.line}: {values} is unlike the other tiles of the list")
    return report if report and (report.valid or len(tiles) > 2) else None


def _read_after_input(entries: list[Entry], of_region: bool) -> Report | None:
    """Returns the list, if the first line only gives its board's size and hole."""
    first, *rest = entries
    areas = 3 * len(rest) + 1, len(rest) + 1, len(rest)  # An entry is a tile or a cell.
    sides = [side for side in map(isqrt, areas) if side > 2 and side**2 in areas]
    if not any(first.values[0] in (str(side), str(side.bit_length() - 1)) for side in sides):
        return None
    with suppress(InputError):
        if (report := _read_three_values(rest, of_region)) and report.valid:
            stated = [[str(r + n), str(c + n)] for r, c in report.tiling.holes for n in (0, 1)]
            return report if first.values[1:] in stated else None
    return None


def _read_labelled_cells(entries: list[Entry], of_region: bool) -> Report | None:
    """Each is a row, a column and the tile that lies there. The hole may be among them."""
    pieces: dict[str, Entry] = {}
    for entry in entries:
        if len(entry.values) != 3 or not all(value[-1].isdigit() for value in entry.values[:2]):
            return None
        label = entry.values[2]
        pieces.setdefault(label, replace(entry, values=[], label=label)).values += entry.values[:2]
    lone = [piece.values for piece in pieces.values() if len(piece.values) == 2]
    tiles = [piece for piece in pieces.values() if piece.values[2:]]
    if len(lone) == 1 and (report := _read_cells_if_bent(tiles, of_region)):
        first = bool(report.notes)  # The only note is that the list counts from 1.
        if report.tiling.holes == (tuple(int(value) - first for value in lone[0]),):
            return report
    return _read_cells_if_bent(list(pieces.values()), of_region)


class _Meaning(NamedTuple):
    notches: tuple[int, ...]  # There is one for each code.
    at_elbow: bool  # Otherwise the place is the top left of the tile's box.

    def locate_cells(self, places: Array, codes: Array) -> Array:
        """Returns the cells of one tile after another."""
        notch = np.array(self.notches)[codes]
        boxes = places - _ELBOWS[notch] if self.at_elbow else places
        return np.reshape(boxes[:, None] + _CELLS_BY_NOTCH[notch], (-1, 2))


def _read_placements(entries: list[Entry], of_region: bool) -> Report | None:
    places = np.array([entry.values[:2] for entry in entries], int)
    names, codes = np.unique_inverse([entry.values[2] for entry in entries])
    corner = np.argsort(places.max(axis=1), kind="stable")[:_ENOUGH]
    if not (meaning := _find_meaning(places[corner], codes[corner], names.tolist())):
        return None
    notches = ", ".join(f"{n} is {CORNERS[k]}" for n, k in zip(names, meaning.notches, strict=True))
    place = "a tile's elbow" if meaning.at_elbow else "the top left of a tile's box"
    note = f"each line is taken as {place} and its notch: {notches}"
    cells = CellList(meaning.locate_cells(places, codes), np.full(len(entries), 3))
    report = check_pieces(cells, of_region)
    return replace(report, notes=(note, *report.notes))


def _find_meaning(places: Array, codes: Array, names: list[str]) -> _Meaning | None:
    """Programs disagree on which cell is named and what the codes mean, so every way is tried."""
    usual = [_Meaning(n, at) for at in (True, False) for n in _list_usual_notches(names)]
    every = [_Meaning(n, at) for at in (True, False) for n in permutations(range(4), len(names))]

    def count_misfits(meaning: _Meaning) -> int:
        """Counts cells covered twice, and cells left bare between them and the corner."""
        cells = meaning.locate_cells(places, codes)
        cells -= min(1, cells.min())
        rows, cols = (cells.max(axis=0) + 1).tolist()
        covered = len(np.unique(cells @ (cols, 1)))
        return int(len(cells) - covered + rows * cols - covered)

    if (count := len(places)) < 3:  # They fit in many ways, so only the commonest will do.
        usual = every = [each for each in usual[:1] if each.locate_cells(places, codes).min() == 1]
    misfits = {each: count_misfits(each) for each in {*usual, *every}}
    plausible = [each for each in usual if misfits[each] <= count + 2]
    fitting = [each for each in every if misfits[each] <= count / 2]
    best = min(plausible + fitting, key=misfits.__getitem__, default=None)
    if best and best not in usual and count < _FEW:
        # A wrong turn, or another meaning, may fit so few tiles as well.
        has_rival = bool(plausible) or list(misfits.values()).count(misfits[best]) > 1
        digits = [int(name) for name in names if len(name) == 1 and name.isdigit()] or [0]
        if count < 5 or (has_rival and len(names) < 4) or np.ptp(digits) > 3:
            raise InputError(_UNCLEAR)
    return best


def _list_usual_notches(names: list[str]) -> Iterator[tuple[int, ...]]:
    """Numbers go in reading order. A corner's name is that of the notch, or of the elbow."""
    for numbers in ("1234", "0123", "abcd"):
        if set(names) <= set(numbers):
            yield tuple(map(numbers.index, names))
    if all(re.fullmatch(_CORNER, name) for name in names):
        named = [2 * (name[0] in "sdlb") + name.endswith(("e", "r", "right")) for name in names]
        yield from (tuple(named), tuple(3 - corner for corner in named))


def _is_nested_list(text: str) -> bool:
    """Whether it opens as a list of tiles, each a list of cells. Then all its numbers must be."""
    if is_nested := bool(_NESTED.match(text)):
        _require_no_other_cells(text.rsplit("]", 1)[0], _IN_BRACKETS)
    return is_nested


def _require_no_other_cells(text: str, start_of_cell: re.Pattern[str]) -> None:
    rest = _PAIR.sub(lambda pair: "\n" * pair[0].count("\n"), text)
    if odd := start_of_cell.search(rest):
        line = rest.count("\n", 0, odd.end()) + 1
        raise InputError(f"line {line}: a cell is a pair of whole numbers")


def _find_runs_of_pairs(text: str) -> list[Entry]:
    """Finds pairs in brackets. A run ends with a bracket round it, or else with its line."""
    text = text.replace("（", "(").replace("）", ")").replace("，", ",")
    pairs = list(_PAIR.finditer(text))
    bracketed = any(_CLOSES.match(text, pair.end()) for pair in pairs[:9])
    runs: list[Entry] = []
    leads, number, end = [], 1, 0
    for pair in pairs:
        gap, end = text[end : pair.start()], pair.end()
        number += gap.count("\n")
        if len(longest := max(pair.groups(), key=len).lstrip("-")) > _MOST_DIGITS and pairs[1:]:
            raise LimitError(f"line {number}: {quote(longest)} is past the limit of any board")
        if not runs or not _WITHIN_PIECE.fullmatch(gap) or ("\n" in gap and not bracketed):
            runs.append(Entry(number, number, []))
            leads.append(_keep_words(gap.rpartition("\n")[2]))
        number += pair[0].count("\n")
        runs[-1].last_line = number
        runs[-1].values += pair.groups()
    usual = multimode(lead for lead, run in zip(leads, runs, strict=True) if run.values[2:])[-1:]
    # One pair with words of its own gives the size or the hole.
    return [r for lead, r in zip(leads, runs, strict=True) if r.values[2:] or lead in ("", *usual)]


def _find_records(text: str) -> list[Entry]:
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
    # Of several that are as common, the last is taken, because headings come first.
    length, usual = (multimode(shape for shape in shapes if shape[0] >= least) or [(0, "")])[-1]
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


def _split_into_sections(entries: list[Entry]) -> list[list[Entry]]:
    """Returns the runs that no other line interrupts."""
    breaks = [n for n, (a, b) in enumerate(pairwise(entries), 1) if b.line > a.last_line + 1]
    return [entries[start:end] for start, end in pairwise([0, *breaks, len(entries)]) if entries]


def _group_into_pieces(cells: list[Entry]) -> list[Entry]:
    """With a cell to a line, other lines part the pieces, or else every three make one."""
    cells = cells[len(cells) % 3 :]  # The size and the hole come first.
    runs = _split_into_sections(cells)
    if 6 * len(runs) < len(cells):
        runs = [cells[start : start + 3] for start in range(0, len(cells), 3)]
    return [Entry(r[0].line, r[-1].line, [n for cell in r for n in cell.values]) for r in runs]


def _split_line(line: str) -> tuple[list[str], str]:
    """Returns its values, and its form: any bracket, and its words but for a remark at the end."""
    *between, _ = _VALUE.split(line)
    bracket = "(" if re.search(r"[(\[]", "".join(between)) else ""
    return _VALUE.findall(line.lower()), bracket + _keep_words(" ".join(between))


def _keep_words(text: str) -> str:
    return " ".join(_WORD.findall(text))
