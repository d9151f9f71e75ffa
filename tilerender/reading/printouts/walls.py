"""Turns a drawing of walls, whose outline may be any shape, into a grid."""

from dataclasses import replace

import numpy as np

from ...checking.pieces import Grid, find_connected
from ...checking.report import require_readable_size
from ...model.tiles import Array

BOX = "".join(map(chr, range(0x2500, 0x2580)))
LEVEL, UPRIGHT = "-=─━═", "|│┃║"
_JUNCTIONS = "+" + "".join(glyph for glyph in BOX if glyph not in LEVEL + UPRIGHT)


def read_walls(lines: list[str]) -> Grid | None:
    """Returns None unless the walls lie on a lattice, close, and leave some cells joined."""
    width = max(map(len, lines))
    require_readable_size(len(lines) // 4, width // 8)
    padded = "".join(line.ljust(width) for line in lines)
    chars = np.frombuffer(padded.encode("utf-32-le"), "<U1").reshape(len(lines), width)
    upright = _is_among(chars, UPRIGHT)
    columns = np.flatnonzero(upright.any(axis=0))
    if (pitch_x := _measure_pitch(columns)) < 2:
        return None
    chars, upright = (each[:, columns[0] : columns[-1] + 1] for each in (chars, upright))
    spans = _is_among(_slice_cells(chars, pitch_x), LEVEL)
    # A dash in a label is no wall: that runs right across a cell, or comes with a junction.
    junctions = _is_among(chars[:, ::pitch_x], _JUNCTIONS)
    rows = np.flatnonzero(np.any(spans.all(axis=2), axis=1) | junctions.any(axis=1))
    if (
        (pitch_y := _measure_pitch(rows)) < 2
        or upright[: rows[0]].any()
        or upright[rows[-1] + 1 :].any()
    ):
        return None
    if _is_among(_slice_cells(chars[rows], pitch_x), "+").any():  # A line has slipped sideways.
        return None
    middles = slice(rows[0] + pitch_y // 2, rows[-1], pitch_y)
    sides = upright[middles, ::pitch_x]
    floors = np.asarray(spans[rows[0] : rows[-1] + 1 : pitch_y].any(axis=2))
    right, down = ~sides[:, 1:-1], ~floors[1:-1]
    if (
        (sides == sides[0]).all()
        or not down.any()
        or (outside := _find_outside(sides, floors)) is None
    ):
        return None
    inside = np.ascontiguousarray(_slice_cells(chars[middles], pitch_x))
    marks = np.strings.strip(inside.view(f"<U{pitch_x - 1}")[..., 0])
    # Dots among empty cells are where our own drawings have no tile yet.
    bare = outside | ((marks == ".") & (marks == "").any())
    grid = Grid.of_labels(marks.tolist(), (right, down))
    return replace(grid, bare=bare) if bare.sum() > 1 or outside.any() else grid


def _find_outside(sides: Array, floors: Array) -> Array | None:
    """Returns the cells that no walls enclose, or None if a wall has them on both sides."""
    outside = np.zeros((len(sides) + 2, floors.shape[1] + 2), bool)
    if sides[:, [0, -1]].all() and floors[[0, -1]].all():
        return outside[1:-1, 1:-1]
    sides, floors = np.pad(sides, ((1, 1), (0, 0))), np.pad(floors, ((0, 0), (1, 1)))
    around = next(find_connected(~sides, ~floors, ~outside))
    outside[np.divmod(around, outside.shape[1] + 1)] = True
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
