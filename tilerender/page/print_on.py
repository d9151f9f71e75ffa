"""Lays pages on sheets of paper: a large one over several, or several small ones on each.

Lengths are in millimetres.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ..base.errors import InputError, LimitError
from ..base.vocabulary import spell_in_letters
from ..draw.items import Rules, Shape
from ..draw.scene import Group, Item, Page, PageView, PrintedSheet
from ..draw.typeface import CAP_HEIGHT, Typeface
from ..geometry.paths import Box, Path, circle, join_paths, polyline, rectangle
from .fitting import Paragraph, join_rows, set_rows, wrap

MAX_SHEETS = 1000
UNPRINTED = 6  # An office printer may leave this much of each edge blank.
MARGIN = 9  # The marks stand between the two.
OVERLAP = 10
_GANG_MARGIN = 8.5
_SMALLEST_PAPER = 60
_ROOM_FOR_MAP = 60
_SLACK = 0.01  # Lengths have been through pixels, and are a little off.

Size = tuple[float, float]

_INK, _GREY, _PAPER = "#000000", "#555555", "#ffffff"
_LINE = 0.15
_GAP = 0.4  # Between the drawing and a mark.
_LONGEST_MARK = 7
_TEXT_SIZES = 2.3, 3.2
_SMALLEST_NAME = 1.2  # On the map.
_ADVICE = (
    "Print at 100%, or “actual size”.",
    "Cut each sheet along its left and top marks.",
    f"Lay it on its neighbours so that the circles meet. The pictures overlap by {OVERLAP} mm.",
)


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


class _Job(NamedTuple):
    """One page that is being split."""

    size: Size
    grid: Grid
    typeface: Typeface
    heading: str


def lay_on_sheets(
    pages: Sequence[Page], paper: Size, dpi: float, typeface: Typeface, title: str
) -> tuple[PrintedSheet, ...]:
    """The `paper` is in millimetres, and may be turned. The sheets are in pixels, as pages are."""
    pixels, sheets = dpi / 25.4, []
    if pages[1:] and (ganged := _gang(pages, paper, pixels)):
        return ganged
    for number, page in enumerate(pages):
        size = page.width / pixels, page.height / pixels
        parts = f"page {number + 1}" if pages[1:] else "", title.replace("\n", " ")
        job = _Job(size, divide_page(size, paper), typeface, " · ".join(filter(None, parts)))
        require_few_sheets(size, paper, len(pages) if job.grid.total > 1 else 1)
        for row, column in product(range(len(job.grid.rows)), range(len(job.grid.columns))):
            sheets.append(_build_sheet(job, number, row, column, pixels))
    return tuple(sheets)


def _gang(pages: Sequence[Page], paper: Size, pixels: float) -> tuple[PrintedSheet, ...]:
    """Sets as many on each sheet as fit, if that is two or more. With no bleed, they share cuts."""
    inked = [page.bleed or page.box for page in pages]
    slot = max(box.width for box in inked) / pixels, max(box.height for box in inked) / pixels
    bleed = (pages[0].trim.x - inked[0].x) / pixels if pages[0].trim else 0

    def count_slots(way: Size) -> list[int]:
        sides = list(zip(way, slot, strict=True))
        # Four of A6 are a sheet of A4, and need no marks.
        margin = _GANG_MARGIN if bleed or any((x + _SLACK) % y >= 2 for x, y in sides) else 0
        return [int((x - 2 * margin + _SLACK) / y) for x, y in sides]

    paper = max(paper, paper[::-1], key=lambda way: math.prod(count_slots(way)))
    columns, rows = count_slots(paper)
    if columns * rows < 2:
        return ()
    area = Box(0, 0, columns * slot[0], rows * slot[1])
    area = area.placed(1, (paper[0] - area.width) / 2, (paper[1] - area.height) / 2)
    cuts = {
        (axis, round(area[axis] + n * slot[axis] + x, 6))
        for axis, count in enumerate((columns, rows))
        for n, x in product(range(count), (bleed, slot[axis] - bleed))
    }
    ticks = [_draw_tick(axis, cut, area, paper) for axis, cut in sorted(cuts)]
    has_room = min(area.x, area.y) > UNPRINTED
    marks = _as_page([Shape(join_paths(ticks), _INK, _LINE)] * has_room, paper, pixels)

    def place(number: int) -> PageView:
        (row, column), own = divmod(number % (rows * columns), columns), inked[number]
        x = (area.x + (column + 0.5) * slot[0]) * pixels - own.centre[0]
        y = (area.y + (row + 0.5) * slot[1]) * pixels - own.centre[1]
        return PageView(number, own.placed(1, x, y), 1, x, y)

    views, each = tuple(map(place, range(len(pages)))), rows * columns
    return tuple(PrintedSheet(views[at : at + each], marks) for at in range(0, len(views), each))


def _draw_tick(axis: int, cut: float, area: Box, paper: Size) -> Path:
    """Returns a line in each of the two margins that a cut crosses."""
    lines = []
    for edge, way in ((area[1 - axis], -1), (area[1 - axis] + area[3 - axis], 1)):
        margin = edge if way < 0 else paper[1 - axis] - edge
        steps = _GAP, min(_LONGEST_MARK, margin - UNPRINTED - _LINE)
        lines.append(polyline([_turn(axis, cut, edge + way * step) for step in steps]))
    return join_paths(lines)


def _as_page(items: Sequence[Item], paper: Size, pixels: float) -> Page:
    return Page.holding(Group(tuple(items), *paper).scaled(pixels), None)


def _build_sheet(job: _Job, page: int, row: int, column: int, pixels: float) -> PrintedSheet:
    grid = job.grid
    across, down = grid.columns[column], grid.rows[row]
    x, y = across.shift, down.shift
    shown = _span_box(across.shown, down.shown).placed(1, x, y)
    kept = _span_box(across.kept, down.kept).placed(1, x, y)
    views = [PageView(page, shown.placed(pixels, 0, 0), 1, x * pixels, y * pixels)]
    items: list[Item] = []
    if min(shown.x, shown.y) > MARGIN - 0.1:  # A page that fills one sheet leaves no room.
        items += _draw_marks(job, row, column, shown, kept)
    if grid.total > 1:
        items += _name_neighbours(job, row, column, shown)
        items += _set_footer(job, row, column, shown, kept)
    if grid.total > 1 and row == column == 0:
        scale = scale_map(job.size, grid.spare)
        box = Box(0, 0, *job.size).placed(scale, *grid.spare[:2])
        views.append(PageView(page, at := box.placed(pixels, 0, 0), scale, at.x, at.y))
        items += [*_draw_map(job, box, scale), *_set_advice(job, box)]
    trim, bleed = (box.placed(pixels, 0, 0) for box in (kept, shown))
    marks = replace(_as_page(items, grid.paper, pixels), trim=trim, bleed=bleed)
    return PrintedSheet(tuple(views), marks)


def _span_box(across: tuple[float, float], down: tuple[float, float]) -> Box:
    return Box(across[0], down[0], across[1] - across[0], down[1] - down[0])


def _draw_marks(job: _Job, row: int, column: int, shown: Box, kept: Box) -> Iterator[Item]:
    """Lines in the margins show where to cut. At a seam each has a circle, which the cut halves."""
    lines: list[Path] = []
    radius = (MARGIN - UNPRINTED - _GAP) / 2 - _LINE
    for axis, place, count in ((0, column, len(job.grid.columns)), (1, row, len(job.grid.rows))):
        cuts = (kept[axis], place > 0), (kept[axis] + kept[axis + 2], place < count - 1)
        edges = (shown[1 - axis], -1), (shown[1 - axis] + shown[3 - axis], 1)
        lines += (_draw_tick(axis, cut, shown, job.grid.paper) for cut, _ in cuts)
        for cut, (edge, way) in product((cut for cut, is_seam in cuts if is_seam), edges):
            middle = edge + way * (_GAP + radius)
            bar = (_turn(axis, cut + side, middle) for side in (-2.5, 2.5))
            lines += [circle(*_turn(axis, cut, middle), radius), polyline(bar)]
    yield Shape(join_paths(lines), _INK, _LINE)


def _turn(axis: int, along: float, across: float) -> tuple[float, float]:
    return (across, along) if axis else (along, across)


def _name_neighbours(job: _Job, row: int, column: int, shown: Box) -> Iterator[Item]:
    """Names the sheets that will cover the right and bottom edges, where there is room."""
    size, (right, bottom) = _TEXT_SIZES[0], (shown.x + shown.width, shown.y + shown.height)
    if column + 1 < len(job.grid.columns):
        at = right + 2 * _GAP, shown.y + shown.height / 2
        line = job.typeface.line(name_sheet(row, column + 1), at, size, _GREY)
        yield from [line] if line.x + line.width < job.grid.paper[0] - UNPRINTED else ()
    if row + 1 < len(job.grid.rows):
        at = right - OVERLAP, bottom + _GAP + size * CAP_HEIGHT
        yield job.typeface.line(f"↓ {name_sheet(row + 1, column)}", at, size, _GREY, align=1)


def _set_footer(job: _Job, row: int, column: int, shown: Box, kept: Box) -> Iterator[Item]:
    """The name stands under the drawing, in the margin that is covered and not cut off."""
    face, bottom = job.typeface, shown.y + shown.height
    size = min(max(job.grid.paper[1] - bottom - UNPRINTED - 1, _TEXT_SIZES[0]), _TEXT_SIZES[1])
    y = bottom + (size - 1.7) * 0.8 + size * CAP_HEIGHT
    name = face.line(name_sheet(row, column), (kept.x + 4, y), size, _INK, bold=True)
    yield name
    x, number = name.x + name.width + size, row * len(job.grid.columns) + column + 1
    room = (shown.x + shown.width - 2 * OVERLAP - x) / size
    text = " · ".join(filter(None, (f"{number} of {job.grid.total}", job.heading)))
    if face.width(text[:5]) < room:
        first, *rest = wrap(face, text, room - 1)
        yield face.line(first + "…" * bool(rest), (x, y), size, _GREY)


def _draw_map(job: _Job, box: Box, scale: float) -> Iterator[Item]:
    """These lie over a small copy of the drawing."""
    parts = {
        name_sheet(row, column): _span_box(across.kept, down.kept).placed(scale, box.x, box.y)
        for row, down in enumerate(job.grid.rows)
        for column, across in enumerate(job.grid.columns)
    }
    seams = join_paths(map(rectangle, parts.values()))
    yield from (Shape(seams, _PAPER, 3 * _LINE), Shape(seams, _INK, _LINE))
    widths = {name: job.typeface.width(name, bold=True) + 0.5 for name in parts}
    size = min(2.6, *(0.8 * min(p.width / widths[name], p.height) for name, p in parts.items()))
    for name, part in parts.items() if size >= _SMALLEST_NAME else ():
        x, y, width = part.x + part.width / 2, part.y + part.height / 2, widths[name] * size
        yield Rules((Box(x - width / 2, y - 0.55 * size, width, 1.1 * size),), _PAPER)
        at = x, y + size * CAP_HEIGHT / 2
        yield job.typeface.line(name, at, size, _INK, bold=True, align=0.5)


def _set_advice(job: _Job, box: Box) -> Sequence[Item]:
    """It stands beside or under the map, with as many of its sentences as fit."""
    spare, size = job.grid.spare, 2.8
    is_beside = spare.width > spare.height
    x, y = (box.x + box.width + 6, box.y) if is_beside else (box.x, box.y + box.height + 5)
    width, height = spare.x + spare.width - x, spare.y + spare.height - y
    if width <= 8 * size:
        return ()
    summary = "{} sheets make {:.0f} × {:.0f} mm.".format(job.grid.total, *job.size)
    style = Paragraph(summary, job.typeface, size, _INK, width, leading=1.4, space_above=0.75)
    advice = [style._replace(bold=True), *(style._replace(text=text) for text in _ADVICE)]
    blocks = (join_rows(set_rows(advice[:count])) for count in range(len(advice), 0, -1))
    return next((block.placed(1, x, y) for block in blocks if block.height <= height), ())
