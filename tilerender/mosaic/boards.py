"""The board that has a picture's shape."""

import math

from ..solvers.feasibility import tileable

_COARSE_TILES = 300  # At most, before any is split: enough to match a shape within a percent.
_CELLS_TO_A_TILE = 9  # At least, so that the detail has room to be three times as fine.


def board_for(aspect: float, tiles: int, mixed: bool, holed: bool) -> tuple[int, int]:
    """Rows and columns for about that many tiles. For mixed sizes it is a small board doubled."""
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
