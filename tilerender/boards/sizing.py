"""Chooses a board where no size is given: one with the shape of a picture or of a page."""

import math

from ..model.errors import InputError
from ..scene.paths import Box
from ..solvers.feasibility import tileable

_COARSE_TILES = 300  # At most, before any is split: enough to match a shape within a percent.
_CELLS_TO_A_TILE = 9  # At least, so that the detail has room to be three times as fine.
_POSTER_LARGE_LS = 54  # This makes a board of about 6 x 9 before it is doubled.
_POSTER_UNIT_TILES = 1200


def size_for_poster(room: Box, mixed: bool, holed: bool) -> tuple[int, int]:
    if not mixed:
        return size_for_aspect(room.width / room.height, _POSTER_UNIT_TILES, mixed, holed)
    rows, cols = size_for_aspect(room.width / room.height, _POSTER_LARGE_LS, mixed, holed)
    return 8 * rows, 8 * cols


def size_for_cells(room: Box, cell: float, holed: bool, covering: bool) -> tuple[int, int]:
    """Returns the largest board that fits the room, or the smallest that covers it."""
    whole_cells, way = (math.ceil, 1) if covering else (math.floor, -1)
    rows, cols = whole_cells(room.height / cell), whole_cells(room.width / cell)
    near = ((rows + way * r, cols + way * c) for r in range(3) for c in range(3))
    boards = [b for b in near if min(b) > 0 and tileable(*b, (0, 0) if holed else None)]
    if not boards:
        raise InputError("no board of such large cells fits this paper; use smaller ones")
    return min(boards, key=lambda board: way * board[0] * board[1])


def size_for_aspect(aspect: float, tiles: int, mixed: bool, holed: bool) -> tuple[int, int]:
    """Returns rows and columns for about that many tiles. Mixed sizes get a small board doubled."""
    area = 3 * (min(_COARSE_TILES, tiles / 3) if mixed else tiles)
    ratio = max(aspect, 1 / aspect)
    ideal = math.sqrt(area / ratio)

    def badness(sides: tuple[int, int]) -> float:
        shape, size = math.log(sides[1] / sides[0] / ratio), math.log(sides[0] * sides[1] / area)
        if mixed:  # Any size will do that leaves tiles to split.
            return abs(shape) + 0.01 * abs(size) + max(0, size - 1)
        return abs(shape) + 0.5 * abs(size) + 10 * max(0, abs(size) - 0.04)

    shorts = range(max(2, int(0.6 * ideal) if mixed else int(ideal) - 6), int(ideal) + 8)
    boards = [
        (short, long)
        for short in shorts
        for long in range(max(short, round(short * ratio) - 3), round(short * ratio) + 4)
        if tileable(short, long, (0, 0) if holed else None)
    ]
    short, long = min(boards, key=badness)
    while mixed and short * long < _CELLS_TO_A_TILE * tiles:
        short, long = 2 * short, 2 * long
    return (short, long) if aspect >= 1 else (long, short)
