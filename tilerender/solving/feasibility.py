"""Which rectangles can be tiled, and which of them suits a picture or a page.

The conditions are those of Chu and Johnsonbaugh, and of Ash and Golomb.
"""

import math
from collections.abc import Callable
from random import Random

from ..base.errors import InputError, NoTilingError
from ..geometry.paths import Box
from ..tiling.window import Cell

_MAP_SIDE = 20

_COARSE_TILES = 300  # At most, before any is split: enough to match a shape within a percent.
_CELLS_TO_A_TILE = 9  # At least, so that the detail has room to be three times as fine.
_MOSAIC_CELLS_TO_A_TILE = 12
_MOST_COARSE_CELLS = 2000
_FEWEST_STEERED = 1000  # With fewer tiles, such a coarse board would leave few to split.
_POSTER_LARGE_LS = 54  # This makes a board of about 6 x 9 before it is doubled.
_POSTER_UNIT_TILES = 1200


def tileable(rows: int, cols: int, hole: Cell | None) -> bool:
    if rows > cols:
        return tileable(cols, rows, hole and (hole[1], hole[0]))
    if hole is None:
        return rows >= 2 and rows * cols % 3 == 0 and not (rows == 3 and cols % 2)
    if rows * cols % 3 != 1 or rows == 1:
        return rows == cols == 1
    if rows == 2:
        return hole[1] % 3 != 2
    if rows == cols == 5:
        return hole[0] % 2 == hole[1] % 2 == 0
    return rows != 5 or hole not in ((2, 1), (2, cols - 2))


def require_tileable(rows: int, cols: int, hole: Cell | None) -> None:
    if not tileable(rows, cols, hole):
        raise NoTilingError(f"no tiling of {rows} x {cols} exists: {_reason(rows, cols, hole)}")


def random_hole(rows: int, cols: int, seed: int) -> Cell | None:
    """Returns a hole that works, or None where the area calls for no hole."""
    if rows * cols % 3 == 0:
        return None
    require_tileable(rows, cols, (0, 0))  # A corner works if any hole does.
    generator = Random(seed)
    while True:  # At least 9 cells in 25 work.
        hole = generator.randrange(rows), generator.randrange(cols)
        if tileable(rows, cols, hole):
            return hole


def _reason(rows: int, cols: int, hole: Cell | None) -> str:
    area = rows * cols
    if min(rows, cols) == 1 < area:
        return "a tile needs two rows and two columns"
    if area % 3 == 2:
        return f"its area, {area}, is not a multiple of 3, with one hole or with none"
    if area % 3 == 0 and hole:
        return f"a hole leaves an area of {area - 1}, not a multiple of 3; leave the hole out"
    if area % 3 == 1 and not hole:
        return f"its area, {area}, is not a multiple of 3; give it a hole"
    if not hole:
        return "a 3 x odd board cannot be tiled; make the odd side even"
    lines = [f"the hole {hole[0]},{hole[1]} does not work. Those marked o do:"]
    for row in range(rows)[:_MAP_SIDE]:
        marks = ("o" if tileable(rows, cols, (row, c)) else "x" for c in range(cols)[:_MAP_SIDE])
        lines.append(" ".join([*marks, "..."] if cols > _MAP_SIDE else marks))
    return "\n  ".join([*lines, "..."] if rows > _MAP_SIDE else lines)


def size_for_poster(room: Box, mixed: bool, holed: bool) -> tuple[int, int]:
    tiles, scale = (_POSTER_LARGE_LS, 8) if mixed else (_POSTER_UNIT_TILES, 1)
    rows, cols = size_for_aspect(room.width / room.height, tiles, mixed, holed)
    return scale * rows, scale * cols


def size_for_mosaic(aspect: float, tiles: int, mixed: bool, holed: bool) -> tuple[int, int]:
    """In mixed sizes it is a small board doubled, with so many cells to a tile that the smallest
    tiles are fine enough for an eye, and still large enough to show."""
    if not mixed or tiles < _FEWEST_STEERED:
        return size_for_aspect(aspect, tiles, mixed, holed)
    area, doublings = float(_MOSAIC_CELLS_TO_A_TILE * tiles), 0
    while area > _MOST_COARSE_CELLS:
        area, doublings = area / 4, doublings + 1
    rows, cols = _find_nearest_board(aspect, area, holed, lambda size: 0.15 * abs(size), 0.85)
    return rows << doublings, cols << doublings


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
    if not mixed:
        return _find_nearest_board(
            aspect, 3 * tiles, holed, lambda size: 0.5 * abs(size) + 10 * max(0, abs(size) - 0.04)
        )
    area = 3 * min(_COARSE_TILES, tiles / 3)  # Any size will do that leaves tiles to split.
    rows, cols = _find_nearest_board(
        aspect, area, holed, lambda size: 0.01 * abs(size) + max(0, size - 1), 0.6
    )
    while rows * cols < _CELLS_TO_A_TILE * tiles:
        rows, cols = 2 * rows, 2 * cols
    return rows, cols


def _find_nearest_board(
    aspect: float,
    area: float,
    holed: bool,
    judge_size: Callable[[float], float],
    least_share: float | None = None,
) -> tuple[int, int]:
    """Weighs the error in shape against that in size. Both are the logarithms of ratios."""
    ratio = max(aspect, 1 / aspect)
    ideal = math.sqrt(area / ratio)

    def badness(sides: tuple[int, int]) -> float:
        shape, size = math.log(sides[1] / sides[0] / ratio), math.log(sides[0] * sides[1] / area)
        return abs(shape) + judge_size(size)

    least = int(least_share * ideal) if least_share else int(ideal) - 6
    boards = [
        (short, long)
        for short in range(max(2, least), int(ideal) + 8)
        for long in range(max(short, round(short * ratio) - 3), round(short * ratio) + 4)
        if tileable(short, long, (0, 0) if holed else None)
    ]
    short, long = min(boards, key=badness)
    return (short, long) if aspect >= 1 else (long, short)
