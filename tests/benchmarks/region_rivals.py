"""Tiles a text mask with other solvers.

Usage: python tests/benchmarks/region_rivals.py sat|polyomino MASK
"""

import resource
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

MEMORY = 8 * 2**30
OUT_OF_MEMORY = 12  # An exit status that run.py knows.


def sat(cells):
    from pysat.solvers import Cadical153

    boxes = sorted({(r - dr, c - dc) for r, c in cells for dr in (0, 1) for dc in (0, 1)})
    squares = ({(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)} for r, c in boxes)
    tiles = [
        square - {notch} for square in squares for notch in square if square - {notch} <= cells
    ]
    covering = defaultdict(list)
    for number, tile in enumerate(tiles, 1):
        for cell in tile:
            covering[cell].append(number)
    with Cadical153() as solver:
        for numbers in covering.values():
            solver.add_clause(numbers)
            for first, second in combinations(numbers, 2):
                solver.add_clause([-first, -second])
        assert solver.solve()


def polyomino(cells):
    from polyomino.board import Irregular

    assert Irregular(sorted(cells)).tile_with_many([(0, 0), (0, 1), (1, 0)]).solve()


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    rows = Path(sys.argv[2]).read_text().split()
    inside = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"}
    try:
        {"sat": sat, "polyomino": polyomino}[sys.argv[1]](inside)
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
