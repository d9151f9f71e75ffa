"""Finds the drawings of walls in a printout, and turns each into a grid.

Every style is first brought to one form, in which lines of level walls alternate with lines of
cells, as in our own `ascii` style.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, pairwise

import numpy as np

from ...base.errors import InputError
from ...tiling.pieces import number_parts
from ...tiling.tiles import Array
from ..checking.report import Grid, require_readable_size
from .lines import is_counting, name_unused_lines

BOX = "".join(map(chr, range(0x2500, 0x2580)))
_LEVEL, _UPRIGHT = "-=─━═", "|│┃║"
_JUNCTIONS = "+" + "".join(glyph for glyph in BOX if glyph not in _LEVEL + _UPRIGHT)
# This is two tiles and the hole. A rectangle that lacks more is some other shape.
_MOST_MISSING = 7
_FILLER = "\x01"  # It widens a label along with its drawing, without parting its letters.

_Line = tuple[int, str]  # A line comes with its number.


def _list_glyphs_with_arm(*words: str) -> str:
    return "".join(glyph for glyph in BOX if set(words) & set(unicodedata.name(glyph).split()))


_UP = _list_glyphs_with_arm("UP", "VERTICAL") + "|"
_DOWN = _list_glyphs_with_arm("DOWN", "VERTICAL") + "|"
_RIGHT = _list_glyphs_with_arm("RIGHT", "HORIZONTAL")
_GLYPHS = f"-=_+|{BOX}"
_WALL_TO_WALL = re.compile(f"[{_GLYPHS}](.*[{_GLYPHS}])?")
_MARK = re.compile(rf"[^{_GLYPHS}\s]")
_REACHES_UP, _REACHES_DOWN = re.compile(f"[{_UP}]"), re.compile(f"[{_DOWN}]")
_LEVEL_WALL = re.compile(f"[{_LEVEL}_]")
_LEVEL_LINE = re.compile(rf"[{_GLYPHS} .'*o#X]+")
_PROMPT = re.compile(r"^.{0,80}?\w\s*[:=>?]\s+(?=[-_+\u2500-\u257f])")
_LABEL = re.compile(rf"[^\W_](?:[^\W_]|{_FILLER})*")
_WORD = re.compile(r"[^\W\d_]{3}|\w=")
_CORNER = re.compile(rf"[{_LEVEL}_][+|{BOX}]|[+|{BOX}][{_LEVEL}_]")


def find_drawings(text: str, of_region: bool) -> list[Grid]:
    """Returns every drawing in which some wall is missing; the rest are tables of labels."""
    if not any(glyph in text for glyph in _UPRIGHT + "┌┏╔╭"):
        return []
    grids, damaged, scraps, used = [], [], [], set()
    for block in _split_into_blocks(text, of_region):
        start, lines = block[0][0], _drop_captions([line for _, line in block])
        if grid := _read_drawing(lines):
            is_blank = np.array(grid.names)[grid.labels[grid.bare]] == ""
            if not of_region and is_blank.sum() > _MOST_MISSING:
                raise InputError(
                    f"line {start}: the drawing's outline is not a rectangle; if it is of a "
                    "region, add --region auto, or --region with the region's mask"
                )
            grids.append(grid)
            kept = set(lines)
            used |= {number for number, line in block if line in kept}
        elif _is_mostly_walls(list(map(_trim_to_walls, lines))):
            damaged.append(start)
        elif _is_scrap([_trim_to_walls(line) for _, line in block]):
            scraps.append(start)
    if damaged or (grids and scraps):
        raise InputError(
            f"line {(damaged or scraps)[0]}: this looks like a drawing of walls, but they are out "
            "of line or do not close; was it cut short, or were spaces lost?"
        )
    notes = name_unused_lines(text, used) if grids else ()
    return [replace(grid, notes=notes) for grid in grids]


def _read_drawing(lines: list[str]) -> Grid | None:
    if len(lines) < 2 or not any(map(_LEVEL_WALL.search, lines)):
        return None
    firsts = [] if _PROMPT.match(lines[0]) else [lines[0]]
    # A prompt, or a lost indent, moves the first line alone. It begins above the next one.
    if corner := _REACHES_UP.search(lines[1]):
        top = _trim_to_walls(_PROMPT.sub("", lines[0]))
        firsts.append(" " * (corner.start() + (top[:1] in _LEVEL + "_")) + top)
    attempts = filter(None, (_normalise([first, *lines[1:]]) for first in firsts))
    return next(filter(None, map(_read_walls, attempts)), None)


def _split_into_blocks(text: str, of_region: bool) -> Iterator[list[_Line]]:
    """Yields runs of lines that walls tie together, even across blank lines."""
    block: list[_Line] = []
    for number, line in enumerate(text.split("\n"), 1):
        line = line.expandtabs()
        above = block[-1][1] if block else ""
        if not line.strip():
            if of_region and block and line and not _is_open_below(above):
                block.append((number, line))  # The parts of a region may lie apart.
            continue
        drawn = _has_walls(line)
        tied = _is_open_below(above) or _REACHES_UP.search(line) or above.isspace()
        if block and block[-1][0] < number - 1 and _REACHES_UP.search(block[0][1]):
            tied = False  # With no top wall it is a table, which a blank line ends.
        if block and not (drawn and tied):
            yield block
            block = []
        if drawn:
            block.append((number, line))
    if block:
        yield block


def _drop_captions(lines: list[str]) -> list[str]:
    """A title, or the columns' numbers, may have bars too."""

    def is_caption(line: str) -> bool:
        core = _trim_to_walls(_PROMPT.sub("", line))
        return bool(_WORD.search(core)) or is_counting(re.findall(r"\d+", core))

    from_top = list(dropwhile(is_caption, lines))
    return list(dropwhile(is_caption, reversed(from_top)))[::-1]


def _is_open_below(line: str) -> bool:
    return "_" not in line and bool(_REACHES_DOWN.search(line))


def _has_walls(line: str) -> bool:
    if (first := _REACHES_UP.search(line)) and _REACHES_UP.search(line, first.end()):
        return True
    bare = _PROMPT.sub("", line).strip()
    core = _trim_to_walls(bare)
    if core.count("+") > 1:  # A room's label may stand where a wall is missing.
        core = re.sub(r"(?<=[+ ])\w\w?(?=[+ ])", " ", core)
        if not core.strip("+ "):
            return True
    return bool(_LEVEL_WALL.search(core) and _LEVEL_LINE.fullmatch(core if core[2:] else bare))


def _trim_to_walls(line: str) -> str:
    """Returns the line from its first wall to its last, without row numbers or remarks."""
    found = _WALL_TO_WALL.search(line)
    return found[0] if found else ""


def _normalise(lines: list[str]) -> list[str] | None:
    text = "\n".join(map(_trim_to_walls, lines))
    if text.count("_") > sum(map(text.count, _LEVEL)):
        # An underscore is its cell's floor. The hole's mark takes the place of one.
        floor = rf"[^\s{_UPRIGHT}]" if len(_MARK.findall(text)) < 3 else "_"
        halves = ((line.replace("_", " "), re.sub(floor, "-", line)) for line in lines)
        return [half for pair in halves for half in pair][not _REACHES_UP.search(lines[0]) :]
    turns = [bool(re.search(f"[{_RIGHT}]", line)) for line in lines]
    if not any(map(all, pairwise(turns))):
        return lines
    # These box glyphs have no lines between them, so their arms are the walls.
    after = {g: "─" if g in _RIGHT else _FILLER if g.isalnum() else " " for g in "".join(lines)}
    wide = ["".join(glyph + after[glyph] for glyph in line) for line in lines]
    down, up = (
        ["".join("│" if glyph in arms else " " for glyph in line).rstrip() for line in wide]
        for arms in (_DOWN, _UP)
    )
    if ["", *down] != [*up, ""]:
        return None
    return [line for pair in zip(wide, down, strict=True) for line in pair]


def _is_scrap(lines: list[str]) -> bool:
    """Whether it is bare walls that are open at an end, as if torn from a drawing."""
    is_open = _REACHES_UP.search(lines[0]) or _is_open_below(lines[-1])
    return bool(is_open) and any(map(_CORNER.search, lines)) and not any(map(_MARK.search, lines))


def _is_mostly_walls(lines: list[str]) -> bool:
    """Tells walls from a table, whose rules run unbroken, and from labels that are such glyphs."""
    text = "\n".join(lines)
    broken = any(" " in line and _CORNER.search(line) for line in lines)
    empty_cells = re.search(rf"[+{_UPRIGHT}] {{2}}|\+ \+|\| _|_ \|", text)
    few_labels = 4 * len(_MARK.findall(text)) < sum(map(text.count, _UPRIGHT))
    return bool(broken and empty_cells and few_labels)


def _read_walls(lines: list[str]) -> Grid | None:
    """Returns None unless the walls lie on a lattice, close, and leave some cells joined."""
    width = max(map(len, lines))
    require_readable_size(len(lines) // 4, width // 8)
    padded = "".join(line.ljust(width) for line in lines)
    chars = np.frombuffer(padded.encode("utf-32-le"), "<U1").reshape(len(lines), width)
    upright = _is_among(chars, _UPRIGHT)
    columns = np.flatnonzero(upright.any(axis=0))
    if (pitch_x := _measure_pitch(columns)) < 2:
        return None
    chars, upright = (each[:, columns[0] : columns[-1] + 1] for each in (chars, upright))
    spans = _is_among(_slice_cells(chars, pitch_x), _LEVEL)
    # A dash in a label is no wall: that runs right across a cell, or comes with a junction.
    junctions = _is_among(chars[:, ::pitch_x], _JUNCTIONS)
    rows = np.flatnonzero(np.any(spans.all(axis=2), axis=1) | junctions.any(axis=1))
    pitch_y = _measure_pitch(rows)
    if pitch_y < 2 or upright[: rows[0]].any() or upright[rows[-1] + 1 :].any():
        return None
    if _is_among(_slice_cells(chars[rows], pitch_x), "+").any():  # A line has slipped sideways.
        return None
    middles = slice(rows[0] + pitch_y // 2, rows[-1], pitch_y)
    sides = upright[middles, ::pitch_x]
    floors = np.asarray(spans[rows[0] : rows[-1] + 1 : pitch_y].any(axis=2))
    right, down = ~sides[:, 1:-1], ~floors[1:-1]
    # A table has the same bars on every line, and its rules run right across.
    is_table = (sides == sides[0]).all() and floors[(rows - rows[0]) // pitch_y].all()
    if is_table or not down.any() or (outside := _find_outside(sides, floors)) is None:
        return None
    marks = np.ascontiguousarray(_slice_cells(chars[middles], pitch_x))
    marks = np.strings.strip(marks.view(f"<U{pitch_x - 1}")[..., 0]).astype(object)
    # A room's one label may stand anywhere in it, even where a wall could have been.
    drawing = [line[columns[0] : columns[-1]] for line in lines[rows[0] : rows[-1]]]
    corner = drawing[0].strip()[:1]
    for y, line in enumerate(drawing):
        for label in _LABEL.finditer(line):
            cell = y // pitch_y, (label.start() + label.end() - 1) // 2 // pitch_x
            if label[0] != corner and marks[cell] in label[0]:
                marks[cell] = label[0].replace(_FILLER, "")
    # Dots among empty cells are where our own drawings have no tile yet.
    bare = outside | ((marks == ".") & (marks == "").any())
    grid = Grid.of_labels(marks.tolist(), (right, down))
    return replace(grid, bare=bare if bare.sum() > 1 else outside)


def _find_outside(sides: Array, floors: Array) -> Array | None:
    """Returns the cells that no walls enclose, or None if a wall has them on both sides."""
    outside = np.zeros((len(sides) + 2, floors.shape[1] + 2), bool)
    if sides[:, [0, -1]].all() and floors[[0, -1]].all():
        return outside[1:-1, 1:-1]
    sides, floors = np.pad(sides, ((1, 1), (0, 0))), np.pad(floors, ((0, 0), (1, 1)))
    outside = number_parts(~outside, ~sides, ~floors) == 1
    loose = (sides & outside[:, 1:] & outside[:, :-1], floors & outside[1:] & outside[:-1])
    is_open = any(walls.any() for walls in loose) and outside[1:-1, 1:-1].sum() > 1
    return None if is_open else outside[1:-1, 1:-1]


def _slice_cells(chars: Array, pitch: int) -> Array:
    """Returns the characters between lattice points, for each line and column of cells."""
    return chars[:, :-1].reshape(len(chars), -1, pitch)[..., 1:]


def _is_among(chars: Array, glyphs: str) -> Array:
    return np.isin(chars.view(np.uint32), list(map(ord, glyphs)))


def _measure_pitch(places: Array) -> int:
    """An L always has two walls one cell apart."""
    return int(np.gcd.reduce(np.diff(places)))
