"""Every way to give a region: a name, text, a picture, a word, an array or a set of cells."""

import math
import re
from collections.abc import Set
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import InputError, LimitError, locate_errors, quote, warn
from ..base.files import decode, read_bytes
from ..base.reuse import reusable
from ..tiling.region import (
    MAX_REGION_CELLS,
    Region,
    pad_region,
    require_small_region,
    round_to_bricks,
)
from ..tiling.tiles import Array
from .boards.grids import Cells, Purpose, Table, find_tables, name_passed_over
from .boards.lines import OUTSIDE, blank_rules, clean_text
from .svg import is_svg

_ARC_STEPS = 128  # To a quarter of a circle.
_SHAPES = {
    "disc": "a disc {} cells across",
    "aztec": "an Aztec diamond of order {}",
    "ell": "an L of three squares of side {}",
}

_INSIDE, _OUTSIDE = "#Xx*@█■1", "._-·░□0"
_MARKS = frozenset([*_INSIDE, *_OUTSIDE, OUTSIDE, ""])
_TAB_INDENT = re.compile(r"^\t++(?=[^\s,;]{2})", re.M)
_ZEROS = r"(?:(?:\.0*)?e[+-]?0+|\.0*)"
_VALUES = re.compile(rf"(?<![\w.])(?:(true|255|1{_ZEROS})|false|0{_ZEROS})(?![\w.])", re.I)


def build_named_shape(text: str, smooth: bool) -> Region:
    """Builds "disc:D", "aztec:N" or "ell:N". If it is to be `smooth`, a disc has its outline."""
    name, _, number = text.lower().replace("disk", "disc").partition(":")
    if name not in _SHAPES:
        raise InputError(f"{quote(text)} is for a tiling that is read, with check or --input")
    if not re.fullmatch(r"[1-9]\d{0,8}", number.strip()):
        raise InputError(f"{quote(text)} needs a size from 1, as in {name}:12")
    side = int(number) * (1 if name == "disc" else 2)
    require_small_region(side, side)
    # These are distances from the centre of the board, in half cells.
    down, across = np.ogrid[1 - side : side : 2, 1 - side : side : 2]
    if name == "aztec":
        region = Region(abs(down) + abs(across) <= side)
    elif name == "ell":
        region = Region((down > 0) | (across < 0))
    elif smooth:
        import shapely

        disc = shapely.Point(side / 2, side / 2).buffer(side / 2, quad_segs=_ARC_STEPS)
        # The corners of a larger disc's board are free, and take up any cell that is left over.
        sides = round_to_bricks(side, side, 1) if side < 7 else (side, side)
        region = Region.within(disc, *sides)
    else:
        region = Region(down**2 + across**2 <= side**2)
    return replace(region, name=_SHAPES[name].format(int(number)))


class Tracing(NamedTuple):
    """How a word or a picture becomes cells, where no size says how many."""

    em: int  # A word's size.
    side: int  # A picture's longer side.
    scale: int = 1  # Tiles of this scale are to fit the letters, or the board round an outline.
    smooth: bool = False


# By what the tiles are, and by their edge. Large tiles need more cells, and a cut edge fewer.
TRACINGS = {
    ("one", "cells"): Tracing(26, 128),
    ("mixed", "cells"): Tracing(76, 384, scale=2),
    ("mosaic", "cells"): Tracing(112, 384),
    ("one", "smooth"): Tracing(22, 36, smooth=True),
    ("mixed", "smooth"): Tracing(64, 128, scale=4, smooth=True),
    ("mosaic", "smooth"): Tracing(96, 256, scale=4, smooth=True),
}
USUAL_TRACING = TRACINGS["one", "cells"]
_SMOOTH_SAMPLES = 2400  # Along the longer side of a picture whose outline is traced.
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|II\*\0|MM\0\*|BM....\0\0|P[1-6]\s|....(ftyp|jP )", re.S
)


@reusable
def build_region(
    source: Any, sides: tuple[int, int] | None, tracing: Tracing, invert: bool
) -> Region:
    """`source` is anything that `read_region` takes, or None for the whole rectangle."""
    if sides:
        require_small_region(*sides)
    if source is None:
        assert sides
        region = Region(np.ones(sides, bool))
    else:
        with locate_errors("region"):
            region = read_region(source, sides, tracing)
    if tracing.smooth and not region.contour:
        raise InputError(
            "edge 'smooth' needs a word, an SVG, a picture or a disc; this region is made of cells"
        )
    return finish_region(region, invert)


def finish_region(region: Region, invert: bool) -> Region:
    name, (rows, cols) = region.name and f"all but {region.name}", region.mask.shape
    if invert and region.contour:
        import shapely

        rest = shapely.box(0, 0, cols, rows) - region.contour.area
        region = replace(Region.within(rest, rows, cols), name=name)
    elif invert:
        region = replace(region, mask=~region.mask, name=name)
    if not region.mask.any():
        raise InputError("the region has no cells; --invert swaps inside and outside")
    return region


@reusable
def pad_to_aspect(region: Region, aspect: float, place: tuple[float, float], step: int) -> Region:
    """Sets it in a rectangle of that shape, so that filling a page crops only the surround."""
    rows, cols = region.mask.shape
    sides = max(rows, cols / aspect), max(cols, rows * aspect)
    rows, cols = (math.ceil(side / step) * step for side in sides)
    require_small_region(rows, cols)
    return pad_region(region, rows, cols, place)


def read_region(
    source: Any, sides: tuple[int, int] | None, tracing: Tracing = USUAL_TRACING
) -> Region:
    if isinstance(source, Path | bytes):
        data = source if isinstance(source, bytes) else read_bytes(source, "region file", 200)
        if _PICTURE.match(data):
            return _trace_picture(source, sides, tracing)
        if is_svg(data):
            from .svg.drawing import SAMPLES, draw_stencil

            room = sides or (tracing.side, tracing.side)
            cells = _SMOOTH_SAMPLES // SAMPLES if tracing.smooth else max(room)
            stencil = draw_stencil(data, cells)
            return _trace_picture(stencil, sides if tracing.smooth else room, tracing)
        with locate_errors("the data" if isinstance(source, bytes) else str(source)):
            region = Region(read_mask(decode(data, "it")))
    elif isinstance(source, str) and "\n" in source:
        region = Region(read_mask(source))
    elif isinstance(source, str):
        region = build_named_shape(source, tracing.smooth)
    elif hasattr(source, "getbands"):
        return _trace_picture(source, sides, tracing)
    else:
        region = Region(_from_python(source))
    if sides and sides != region.mask.shape:
        rows, cols = region.mask.shape
        raise InputError(f"it has its own size, {rows} x {cols}; leave the size out")
    return region


def _trace_picture(source: Any, sides: tuple[int, int] | None, tracing: Tracing) -> Region:
    from .pictures.opening import open_picture
    from .pictures.silhouette import trace_outline, trace_silhouette

    picture = open_picture(source)
    if not tracing.smooth:
        return Region(trace_silhouette(picture, sides, tracing.side), traced=True)
    room = sides or (tracing.side, tracing.side)
    area, rows, cols = trace_outline(picture, room, _SMOOTH_SAMPLES)
    region = Region.within(area, rows, cols)
    return region if sides else pad_region(region, *round_to_bricks(rows, cols, tracing.scale))


def _from_python(source: Any) -> Array:
    """Reads rows of truth values, rows of text, or a collection of cells."""
    items = list(source) if np.iterable(source) and not isinstance(source, np.ndarray) else source
    if isinstance(items, list) and items and all(isinstance(row, str) for row in items):
        return read_mask("\n".join(items))
    try:
        table = np.asarray(items)
    except ValueError:
        table = np.asarray(None)
    if table.ndim != 2 or table.dtype.kind not in "buif":
        raise InputError(
            f"expected a file, a shape, a boolean array or a set of cells, not {quote(source)}"
        )
    pairs = table.shape[1] == 2 and table.dtype.kind in "ui"
    distinct = pairs and len(np.unique(table, axis=0)) == len(table)
    if isinstance(source, Set) or (distinct and (table.max() > 1 or isinstance(items[0], tuple))):
        if not pairs or table.min() < 0:
            raise InputError("a cell is a row and a column, from 0")
        require_small_region(*(table.max(axis=0) + 1).tolist())
        mask = np.zeros(table.max(axis=0) + 1, bool)
        mask[tuple(table.T)] = True
        return mask
    require_small_region(*table.shape)
    return np.asarray(table != 0)


def read_mask(text: str) -> Array:
    """Reads rows of # and ., or a table of 1 and 0."""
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
