"""What tilerender is measured against. Usage: rivals.py NAME ARGUMENT..."""

import sys
import time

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


def pretty_poly(side, cell):
    from pretty_poly.png import write_colored_blocks_png

    pieces = [
        [(y - 1 + q // 2, x - 1 + q % 2) for q in range(4) if q != notch]
        for y, x, notch, _ in recursion(side)
    ]
    write_colored_blocks_png("pretty.png", pieces, int(cell))


def floor(pixels, level):
    """Python, NumPy, and compressing the finished pixels: no solving and no drawing."""
    import numpy as np
    from zlib_ng import zlib_ng

    zlib_ng.compress(np.memmap(pixels, mode="r"), int(level))


def solve_and_colour(side):
    import tilerender

    tilerender.colour(tilerender.solve(side))


def timed(name, side):
    """Prints the time of a second call, when the first has done the importing."""
    globals()[name](4)
    start = time.perf_counter()
    globals()[name](side)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
