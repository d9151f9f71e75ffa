"""Exhaustive search on boards small enough for it, preferring tilings with few 2 x 3 bricks."""

import random

from ..model.window import Cell

MAX_AREA = 150
_TRIES = 12

_Tile = tuple[int, int, int]

# Two tiles make a brick when they face each other one cell apart. By notch, these are the steps
# to such a partner: either down the rows, or along the columns.
_BRICK_STEPS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def search(rows: int, cols: int, hole: Cell | None, generator: random.Random) -> list[_Tile]:
    """Tiles a board that is known to be tileable. Fastest when `cols` is the shorter side."""
    # The tiles whose first cell in reading order is each cell, with their cells as bits.
    starting: list[list[tuple[_Tile, int]]] = [[] for _ in range(rows * cols)]
    for row in range(rows - 1):
        for col in range(cols - 1):
            for notch in range(4):
                cells = [(row + q // 2) * cols + col + q % 2 for q in range(4) if q != notch]
                starting[cells[0]].append(((row, col, notch), sum(1 << cell for cell in cells)))

    full = (1 << rows * cols) - 1
    dead_ends: set[int] = set()

    def extend(covered: int, placed: set[_Tile]) -> bool:
        if covered == full:
            return True
        if covered in dead_ends:
            return False
        first_free = (~covered & (covered + 1)).bit_length() - 1
        options = [(tile, bits) for tile, bits in starting[first_free] if not bits & covered]
        options.sort(key=lambda option: _bricks(option[0], placed) + generator.random())
        for tile, bits in options:
            placed.add(tile)
            if extend(covered | bits, placed):
                return True
            placed.remove(tile)
        dead_ends.add(covered)
        return False

    tilings: list[set[_Tile]] = [set() for _ in range(_TRIES)]
    for tiling in tilings:
        extend(1 << hole[0] * cols + hole[1] if hole else 0, tiling)
    return sorted(min(tilings, key=lambda tiling: sum(_bricks(tile, tiling) for tile in tiling)))


def _bricks(tile: _Tile, placed: set[_Tile]) -> int:
    row, col, notch = tile
    down, right = _BRICK_STEPS[notch]
    return ((row + down, col, 3 - notch) in placed) + ((row, col + right, 3 - notch) in placed)
