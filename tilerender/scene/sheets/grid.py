"""Divides a page among the fewest sheets. Lengths are in millimetres."""

import math
from itertools import product
from typing import NamedTuple

from ...model.errors import InputError, LimitError
from ...model.vocabulary import spell_in_letters
from ..paths import Box

MAX_SHEETS = 1000
UNPRINTED = 6  # An office printer may leave this much of each edge blank.
MARGIN = 9  # The marks stand between the two.
OVERLAP = 10
_SMALLEST_PAPER = 60
_ROOM_FOR_MAP = 60
_SLACK = 0.01  # Lengths have been through pixels, and are a little off.

Size = tuple[float, float]


class Span(NamedTuple):
    """What a row or a column of sheets takes of the page."""

    shown: tuple[float, float]
    kept: tuple[float, float]  # Neighbours are joined in the middle of their overlap.
    shift: float  # It is added to a place on the page to give the place on the sheet.


class Grid(NamedTuple):
    paper: Size
    columns: list[Span]
    rows: list[Span]
    spare: Box  # What is left for the map on the first sheet.

    @property
    def total(self) -> int:
        return len(self.rows) * len(self.columns)


def name_sheet(row: int, column: int) -> str:
    """The number comes first, since A2 and B5 are papers."""
    return f"{row + 1}{spell_in_letters(column)}"


def require_few_sheets(page: Size, paper: Size, pages: int = 1) -> None:
    if min(paper) < _SMALLEST_PAPER:
        raise InputError(f"print-on: the paper must be at least {_SMALLEST_PAPER} mm each way")
    count = pages * min(math.prod(map(_count_sheets, page, way)) for way in (paper, paper[::-1]))
    if count > MAX_SHEETS:
        raise LimitError(
            f"print-on: {count:,} sheets are past the limit of {MAX_SHEETS:,}; print on larger "
            "paper, or lower --cell or --paper"
        )


def divide_page(page: Size, paper: Size) -> Grid:
    """Of the grids with the fewest sheets, it returns the one with most room for a map."""
    width, height = page
    for across, down in (paper, paper[::-1]):
        if width < across + _SLACK and height < down + _SLACK:  # Margins are not worth a seam.
            spans = [_place(0, width, width, across)], [_place(0, height, height, down)]
            return Grid((across, down), *spans, Box(0, 0, 0, 0))
    grids = (_build_grid(page, *choice) for choice in product((paper, paper[::-1]), (True, False)))
    return min(grids, key=lambda grid: (grid.total, -round(scale_map(page, grid.spare), 4)))


def scale_map(page: Size, spare: Box) -> float:
    """A map takes at most half of its strip's length, and leaves the rest for words."""
    most = max(spare.width, spare.height) / 2
    return min(min(spare.width, most) / page[0], min(spare.height, most) / page[1])


def _build_grid(page: Size, paper: Size, map_on_top: bool) -> Grid:
    columns = _divide_side(page[0], paper[0], leaves_room=not map_on_top)
    rows = _divide_side(page[1], paper[1], leaves_room=map_on_top)
    # The strip keeps clear of the marks at the corners of the drawing.
    across, down = (spans[0].shift for spans in (columns, rows))
    if map_on_top:
        spare = Box(across + 4, UNPRINTED, columns[0].kept[1] - 8, max(down - UNPRINTED - 4, 2.5))
    else:
        spare = Box(UNPRINTED, down + 4, max(across - UNPRINTED - 4, 2.5), rows[0].kept[1] - 8)
    return Grid(paper, columns, rows, spare)


def _count_sheets(length: float, paper: float) -> int:
    return max(1, math.ceil((length - OVERLAP - _SLACK) / (paper - 2 * MARGIN - OVERLAP)))


def _divide_side(length: float, paper: float, leaves_room: bool) -> list[Span]:
    """Sheets take equal shares, so that none has a sliver. The first may take less, for the map."""
    count, most = _count_sheets(length, paper), paper - 2 * MARGIN
    first = (length + (count - 1) * OVERLAP) / count
    if leaves_room:
        least = length - (count - 1) * (most - OVERLAP)
        first = max(least, min(first, most - min(_ROOM_FOR_MAP, most / 2)))
    ends = [length - (length - first) * left / max(1, count - 1) for left in range(count)][::-1]
    starts = [0, *(end - OVERLAP for end in ends[:-1])]
    spans = [_place(*part, length, paper) for part in zip(starts, ends, strict=True)]
    if leaves_room:
        spans[0] = spans[0]._replace(shift=paper - MARGIN - first)
    return spans


def _place(start: float, end: float, length: float, paper: float) -> Span:
    kept = start + OVERLAP / 2 * (start > 0), end - OVERLAP / 2 * (end < length)
    return Span((start, end), kept, (paper - start - end) / 2)
