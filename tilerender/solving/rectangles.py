"""Tiles any rectangle that can be tiled, by construction, and makes a start on a repeat.

Four tiles make one of twice the size, so a board with even sides is a smaller tiling doubled.
That gives the nested look of Golomb's tiling. Any other board is cut in two tileable parts,
so that most of it can be doubled. What is left is small enough to search.
"""

import random
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ..base.errors import LimitError, NoTilingError
from ..tiling.arrangement import MAX_LISTED_CELLS
from ..tiling.splitting import split_fully
from ..tiling.tiles import Array, Tiles
from ..tiling.window import Cell
from .feasibility import tileable

MAX_AREA = 150
_TRIES = 12

_Tile = tuple[int, int, int]

# Two tiles make a brick when they face each other one cell apart. By notch, these are the steps
# to such a partner: either down the rows, or along the columns.
_BRICK_STEPS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]

_VARIANTS = 3  # Different tilings kept of each part: enough to hide that parts repeat.

_SHORTEST = 3
_FEWEST_COARSE_SQUARES = 100  # With fewer, the eye would pick out single tiles and their lattice.
_SHORTEST_COARSE = 6


def search(rows: int, cols: int, hole: Cell | None, generator: random.Random) -> list[_Tile]:
    """Tiles a board that is known to be tileable. Fastest when `cols` is the shorter side."""
    # The tiles whose first cell in reading order is each cell, with their cells as bits.
    starting: list[list[tuple[_Tile, int]]] = [[] for _ in range(rows * cols)]
    for row, col, notch in product(range(rows - 1), range(cols - 1), range(4)):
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


class _Board(NamedTuple):
    rows: int
    cols: int
    hole: Cell | None

    def transposed(self) -> "_Board":
        return _Board(self.cols, self.rows, self.hole and (self.hole[1], self.hole[0]))

    def halved(self) -> "_Board | None":
        hole = self.hole and (self.hole[0] // 2, self.hole[1] // 2)
        half = _Board(self.rows // 2, self.cols // 2, hole)
        return half if self.rows % 2 == self.cols % 2 == 0 and tileable(*half) else None

    def cut(self, row: int) -> "tuple[_Board, _Board]":
        hole = self.hole
        above = hole if hole and hole[0] < row else None
        below = (hole[0] - row, hole[1]) if hole and not above else None
        return _Board(row, self.cols, above), _Board(self.rows - row, self.cols, below)


def tile_rectangle(rows: int, cols: int, hole: Cell | None, seed: int, coarse: bool) -> Tiles:
    """If it is `coarse`, each doubled tile is left whole, so the cost ignores the area."""
    if not coarse and rows * cols > MAX_LISTED_CELLS:
        raise LimitError(
            f"{rows} x {cols} is past the limit of {MAX_LISTED_CELLS:,} cells for a rectangle; "
            "a square of side 2^n may be larger, and so may a board with --sizes"
        )
    tiles = Tiles.of(*_Builder(seed).tile(_Board(rows, cols, hole)).T)
    return tiles if coarse else split_fully(tiles).sorted()


class _Builder:
    """Makes tables with one (row, col, notch, scale) per tile."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._known: dict[tuple[_Board, int], Array] = {}

    def tile(self, board: _Board) -> Array:
        key = board, self._random.randrange(_VARIANTS)
        if key not in self._known:
            self._known[key] = self._build(board)
        return self._known[key]

    def _build(self, board: _Board) -> Array:
        if board.cols > board.rows:
            return _transpose(self.tile(board.transposed()))
        area = board.rows * board.cols
        if area > 64 and (half := board.halved()):
            return _double(self.tile(half), board.hole)
        if area <= MAX_AREA:
            found = search(*board, self._random)
            return np.array([(*tile, 1) for tile in found], np.int64).reshape(-1, 4)
        turns = [board] if _is_long(board) else [board, board.transposed()]
        cuts = [(turned, row) for turned in turns for row in _cuts(turned)]
        self._random.shuffle(cuts)
        turned, row = min(cuts, key=lambda cut: sum(map(_plainness, cut[0].cut(cut[1]))))
        above, below = map(self.tile, turned.cut(row))
        if 3 * (len(above) + len(below)) > MAX_LISTED_CELLS:
            raise LimitError(
                "a rectangle this large needs too many small tiles along its edges; "
                "choose sides that can be halved many times, such as 2^20 by 2^19+2^18"
            )
        table = np.concatenate([above, below + np.array([row, 0, 0, 0])])
        return table if turned is board else _transpose(table)


def _is_long(board: _Board) -> bool:
    return board.rows > max(3 * board.cols, 24)


def _cuts(board: _Board) -> Iterator[int]:
    """Rows at which both parts can be tiled: near the middle, or leaving a narrow strip."""
    rows = {board.rows // 2 + step for step in range(-9, 10)}
    if not _is_long(board):  # Strips off a long board would recurse once per strip.
        rows |= {row for width in range(2, 13) for row in (width, board.rows - width)}
    for row in sorted(rows):
        if 0 < row < board.rows and all(tileable(*part) for part in board.cut(row)):
            yield row


def _plainness(board: _Board) -> int:
    """The area, weighted by how far the board is from being doubled."""
    if min(board.rows, board.cols) <= 3:  # Only bricks fit.
        weight = 6
    else:
        weight = 0 if board.halved() else 1 + (board.rows % 2 and board.cols % 2)
    return weight * board.rows * board.cols


def _transpose(table: Array) -> Array:
    row, col, notch, scale = table.T
    return np.column_stack([col, row, np.array([0, 2, 1, 3])[notch], scale])


def _double(table: Array, hole: Cell | None) -> Array:
    """The hole doubles too, and one more tile fills all but a cell of it."""
    doubled: Array = table * (2, 2, 1, 2)
    if not hole:
        return doubled
    return np.vstack([doubled, (hole[0] & ~1, hole[1] & ~1, hole[0] % 2 * 2 + hole[1] % 2, 1)])


def require_repeatable(rows: int, cols: int, mixed: bool) -> None:
    if reason := _find_obstacle(rows, cols, mixed):
        nearest = " or ".join(_list_nearest(rows, cols, mixed))
        raise NoTilingError(f"{rows} x {cols} cannot repeat: {reason}; use {nearest}")


def choose_largest_scale(rows: int, cols: int, tiles: int | None) -> int:
    """Returns the scale at which a repeat of mixed sizes is laid, before its tiles are split."""
    scale = 2
    while not _find_obstacle(rows // scale, cols // scale, mixed=True):
        short, long = sorted((rows // scale // 2, cols // scale // 2))
        # Three sizes are worth a coarser unit than four are.
        roomy = short >= _SHORTEST_COARSE and (scale == 2 or short * long >= _FEWEST_COARSE_SQUARES)
        if not roomy and (tiles is None or 4 * short * long <= 3 * tiles):
            break
        scale *= 2
    return scale


def start_repeat(rows: int, cols: int, seed: int) -> Tiles:
    """Returns tiles of scale 1, in a pattern that is yet to be shuffled."""
    short, long = sorted((rows, cols))
    if short > 3:
        return tile_rectangle(rows, cols, None, seed, coarse=False)
    # A rectangle of 3 has only bricks, or no tiling. In this ring each tile has one cell in its own
    # line and two in the next, where they leave room for the next tile's single cell.
    single = np.append(np.arange(long - 1) % 2, 2)
    across = (np.roll(single, -1) + 1) % 3
    is_first, along = single == across, np.arange(long)
    return Tiles.of(across, along, 2 * is_first) if rows == 3 else Tiles.of(along, across, is_first)


def _find_obstacle(rows: int, cols: int, mixed: bool) -> str | None:
    if min(rows, cols) < _SHORTEST:
        return "on a side under 3, a tile would touch its own copy"
    if rows * cols % 3:
        return f"its area, {rows * cols:,}, is not a multiple of 3, and a repeat has no hole"
    if mixed and (rows % 2 or cols % 2 or min(rows, cols) < 2 * _SHORTEST):
        return "tiles of many sizes need even sides of at least 6"
    return None


def _list_nearest(rows: int, cols: int, mixed: bool) -> list[str]:
    """A square gets squares. Any other size gets those that differ least in their sides."""
    least = 2 * _SHORTEST if mixed else _SHORTEST
    rows, cols = max(rows, least), max(cols, least)
    near = product(range(rows - 6, rows + 7), range(cols - 6, cols + 7))
    sizes = [s for s in near if not _find_obstacle(*s, mixed) and (rows != cols or s[0] == s[1])]
    distances = {size: abs(size[0] - rows) + abs(size[1] - cols) for size in sizes}
    nearest = [size for size in sizes if distances[size] == min(distances.values())][:2]
    return [str(down) if down == across else f"{down}x{across}" for down, across in nearest]
