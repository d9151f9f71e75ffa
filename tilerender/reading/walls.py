"""Reads tilings drawn as walls, in ASCII or in box-drawing characters."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ..model.errors import InputError
from ..model.tiles import Array
from .pieces import Grid
from .report import require_readable_size

_LEVEL, _UPRIGHT = "-─━═", "|│┃║"
_EDGE = re.compile(r"\s*[+┌┏╔╭][-─━═][-+\u2500-\u257f]*[+┐┓╗╮]\s*")
_SIDE = re.compile(r"\s*[+|\u2500-\u257f]")


def wall_drawings(text: str) -> Iterator[Grid]:
    """Every framed drawing in which some wall is missing; the rest are tables of labels."""
    block: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if _SIDE.match(line) if block else _EDGE.fullmatch(line):
            block.append(line.rstrip())
        elif line.strip() or not _double_spaced(block):
            if len(block) > 2 and (grid := _grid(block, number - len(block))):
                yield grid
            block = []


def _double_spaced(block: list[str]) -> bool:
    """Whether a blank line falls inside a drawing: its frame has not yet been closed."""
    return bool(block) and (len(block) == 1 or " " in block[-1].strip())


def _grid(lines: list[str], first_line: int) -> Grid | None:
    indent, width = len(lines[0]) - len(lines[0].lstrip()), len(lines[0].strip())
    require_readable_size(len(lines) // 4, width // 8)
    padded = "".join(line[indent : indent + width].ljust(width) for line in lines)
    chars = np.frombuffer(padded.encode("utf-32-le"), "<U1").reshape(len(lines), width)
    level, upright = np.isin(chars, list(_LEVEL)), np.isin(chars, list(_UPRIGHT))
    # Walls lie on a lattice, and an L always has two of them one cell apart.
    pitch_x = _pitch(upright.any(axis=0))
    pitch_y = _pitch(~np.isin(chars[:, 0], list(_UPRIGHT)) | _has_wall(chars, level, pitch_x))
    if min(pitch_x, pitch_y) < 2 or (width - 1) % pitch_x or (len(lines) - 1) % pitch_y:
        return None
    right = ~upright[pitch_y // 2 :: pitch_y, pitch_x:-1:pitch_x]
    down = ~level[pitch_y:-1:pitch_y, pitch_x // 2 :: pitch_x]
    if not right.any() or not down.any():
        return None
    for number, line in enumerate(lines, first_line):
        if len(line) != indent + width:
            raise InputError(f"line {number}: the drawing's right wall is out of line")
    inside = chars[pitch_y // 2 :: pitch_y, :-1].reshape(len(right), -1, pitch_x)[..., 1:]
    marks = np.strings.strip(np.ascontiguousarray(inside).view(f"<U{pitch_x - 1}")[..., 0])
    return Grid.of_labels(marks.tolist(), (right, down))


def _has_wall(chars: Array, level: Array, pitch_x: int) -> Array:
    """Lines with a level wall right across a cell; a dash in a label is not one."""
    if pitch_x < 2 or (chars.shape[1] - 1) % pitch_x:
        return np.zeros(len(chars), bool)
    spans = level[:, :-1].reshape(len(chars), -1, pitch_x)[..., 1:]
    return np.asarray(np.any(spans.all(axis=2), axis=1))


def _pitch(has_wall: ArrayLike) -> int:
    return int(np.gcd.reduce(np.flatnonzero(has_wall)))
