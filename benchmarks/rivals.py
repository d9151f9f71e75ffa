"""What tilerender is measured against. Usage: rivals.py NAME ARGUMENT..."""

import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

COLOURS = ["#1d3557", "#e9b44c", "#c8452d"]
# The outline of a tile round the centre of its box, by the quadrant that it leaves out.
OUTLINES = [
    [(0, -1), (1, -1), (1, 1), (-1, 1), (-1, 0), (0, 0)],
    [(-1, -1), (0, -1), (0, 0), (1, 0), (1, 1), (-1, 1)],
    [(-1, -1), (1, -1), (1, 1), (0, 1), (0, 0), (-1, 0)],
    [(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)],
]


def recursion(side, hole=(0, 0)):
    """Golomb's recursion with the same three colours: (row, col, notch, colour) at each centre."""
    tiles = []

    def tile(top, left, size, row, col):
        half = size // 2
        y, x = top + half, left + half
        notch = 2 * (row >= y) + (col >= x)
        tiles.append((y, x, notch, 2 if size > 2 else (top + left) // 2 % 2))
        if size > 2:
            for quadrant in range(4):
                down, right = divmod(quadrant, 2)
                taken = (row, col) if quadrant == notch else (y - 1 + down, x - 1 + right)
                tile(top + down * half, left + right * half, half, *taken)

    tile(0, 0, int(side), *hole)
    return tiles


def matplotlib(side, cell, *paths, hole=(0, 0)):
    """A tidy script: no pyplot, one PolyCollection, vertices built with NumPy."""
    import numpy as np
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import to_rgba_array
    from matplotlib.figure import Figure

    side, cell = int(side), int(cell)
    y, x, notch, colour = np.array(recursion(side, hole)).T
    vertices = np.array(OUTLINES)[notch] + np.column_stack([x, y])[:, None]
    figure = Figure(figsize=(side * cell / 96,) * 2, dpi=96)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, side), ylim=(side, 0))
    axes.set_axis_off()
    style = {"edgecolors": "#f4ecd8", "linewidths": 0.09 * cell * 0.75}
    tiles = PolyCollection(vertices, facecolors=to_rgba_array(COLOURS)[colour], **style)
    axes.add_collection(tiles, autolim=False)
    for path in paths:
        figure.savefig(path)


def matplotlib_loop():
    for hole in range(256):
        matplotlib(16, 64, f"{hole}.svg", f"{hole}.png", hole=divmod(hole, 16))


def tile_disc(diameter, output):
    import tilerender

    grid = tilerender.solve(region=f"disc:{diameter}", trim=True).grid().tolist()
    Path(output).write_text("\n".join("".join(".#"[n > 0] for n in row) for row in grid))


def sat(mask):
    from pysat.solvers import Cadical153

    rows = Path(mask).read_text().split()
    cells = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"}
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


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
