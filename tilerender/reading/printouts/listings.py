"""Reads printed lists of tiles, in which each is three cells, or a place and a turn."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import isqrt
from typing import NamedTuple

import numpy as np

from ...checking.report import CellList, Report, measure_soundness
from ...checking.tile_lists import check_pieces
from ...model.errors import InputError, quote
from .entries import Entry, find_records, find_runs_of_pairs, is_nested_list, split_into_sections
from .placements import place_tiles

_MANY = 50  # So many tiles never fit together by chance.


class Listing(NamedTuple):
    boards: list[Report]
    entries: list[Entry]
    sure: bool  # They are surely no rows of a grid, as rows of three or six numbers can be.


def find_listing(text: str, of_region: bool) -> Listing | None:
    entries = find_runs_of_pairs(text)
    if is_nested_list(text):
        return Listing(_read_boards(entries, _read_cells, of_region), entries, sure=True)
    opening = re.search(r"(?:[\[({]\s*+){1,3}+(?=-?\d)", text) if len(entries) == 1 else None
    brackets = "".join(opening[0].split()) if opening else ""
    if brackets in ("[[", "{{"):
        return None  # [[1, 1], [1, 2], [2, 2]] is a grid of three rows, and so may [(1, 1), ... be.
    if boards := _read_boards(entries, _read_cells_if_bent, of_region):
        return Listing(boards, entries, sure=len(brackets) != 2)
    entries = find_records(text)
    if len(entries) == 1 and text.rstrip().count("\n") >= min(entries[0].line, 3):
        return None  # Any title may hold three numbers.
    if boards := _read_boards(entries, _read_records, of_region):
        sure = len(entries) > _MANY and measure_soundness(boards) > 0.9
        return Listing(boards, entries, sure)
    return None


def _read_boards(
    entries: list[Entry], read: Callable[[list[Entry], bool], Report | None], of_region: bool
) -> list[Report]:
    """Returns one board, unless each run of lines all but fills one."""
    parts = []
    for section in split_into_sections(entries):
        part = read(section, of_region) if len(section) < len(entries) else None
        if not part or measure_soundness([part]) < 2 / 3:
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
    rotations = [replace(each, values=[*each.values[1:], each.values[0]]) for each in entries]
    usual: Report | None = None
    doubt: InputError | None = None
    try:
        usual = _read_alike_lines(entries, 3, of_region)
    except InputError as error:
        doubt = error
    if usual and usual.valid:
        return usual
    others = [_read_labelled_cells(entries, of_region), _read_labelled_cells(rotations, of_region)]
    with suppress(InputError):
        others.append(_read_alike_lines(rotations, 3, of_region) if entries[2:] else None)
    found = [usual, *(other for other in others if other and measure_soundness([other]) > 1 / 2)]
    best = max(filter(None, found), key=lambda report: measure_soundness([report]), default=None)
    if doubt and not (best and best.valid):
        raise doubt
    return best


def _read_alike_lines(entries: list[Entry], length: int, of_region: bool) -> Report | None:
    """Reads lines of three values as placements, or lines of six as cells. A line that is unlike
    the others is refused, since it may be meant as a tile."""
    read = _read_placements if length == 3 else _read_cells_if_bent
    turns = dict(Counter(entry.values[-1] for entry in entries).most_common(4))

    def is_tile(values: list[str]) -> bool:
        numbers = _are_numbers(values[: 2 if length == 3 else 6])
        return len(values) == length and numbers and (length == 6 or values[2] in turns)

    tiles = [entry for entry in entries if is_tile(entry.values)]
    report = read(tiles, of_region) if 4 * len(tiles) > 3 * len(entries) else None
    if report and (odd := next((entry for entry in entries if not is_tile(entry.values)), None)):
        values = quote(" ".join(odd.values))
        raise InputError(f"line {odd.line}: {values} is unlike the other tiles of the list")
    return report if report and (report.valid or len(tiles) > 2) else None


def _are_numbers(values: list[str]) -> bool:
    return all(value[-1].isdigit() for value in values)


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
        if len(entry.values) != 3 or not _are_numbers(entry.values[:2]):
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


def _read_placements(entries: list[Entry], of_region: bool) -> Report | None:
    places = np.array([entry.values[:2] for entry in entries], int)
    if not (found := place_tiles(places, [entry.values[2] for entry in entries])):
        return None
    cells, meaning = found
    report = check_pieces(CellList(cells.reshape(-1, 2), np.full(len(entries), 3)), of_region)
    return replace(report, notes=(meaning, *report.notes))
