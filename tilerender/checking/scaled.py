"""Checks a list of tiles of many sizes, or a repeat, at a cost that ignores the board's size."""

import numpy as np

from ..model.arrangement import MAX_LISTED_CELLS, Listed
from ..model.errors import LimitError
from ..model.focal_point import FocalPoint
from ..model.repeat import Repeat, copy_into, require_small_unit
from ..model.tiles import Array, Tiles
from ..model.tiling import Tiling
from ..model.window import Cell, Window
from .report import UNCOVERED, Fault, Report, as_cells

_MOST_PATCHES = 2**25


def check_tiles(
    board: Window, holes: tuple[Cell, ...], tiles: Tiles, toward: FocalPoint | None = None
) -> Report:
    faults = [
        Fault((hole,), "a hole is outside the board") for hole in holes if not board.holds(*hole)
    ]
    holes = tuple(hole for hole in holes if board.holds(*hole))
    # This is written so that no sum overflows. An L reaches every side of its box.
    inside = (tiles.row >= 0) & (tiles.scale <= (board.rows - tiles.row) // 2)
    inside &= (tiles.col >= 0) & (tiles.scale <= (board.cols - tiles.col) // 2)
    faults += [Fault(((t.row, t.col),), "a tile reaches outside the board") for t in tiles[~inside]]
    tiles = tiles[inside]
    found, clashing = _check_cover(board, holes, tiles)
    sound = Listed(board, holes, tiles[~clashing], toward=toward)
    return Report(Tiling(sound), (*faults, *found))


def check_repeat(unit: Window, tiles: Tiles) -> Report:
    """Rows and columns are taken modulo the unit's sides."""
    require_small_unit(unit.rows, unit.cols)
    tiles = tiles.wrapped(unit)
    fits = tiles.scales <= (min(unit.rows, unit.cols) - 1) // 2
    faults = [Fault(((t.row, t.col),), "a tile touches its own copy") for t in tiles[~fits]]
    tiles = tiles[fits]
    copies = copy_into(tiles.with_positions(), unit, unit)
    found, clashing = _check_cover(unit, (), copies)
    sound = tiles[~np.isin(np.arange(len(tiles)), np.asarray(copies.position)[clashing])]
    return Report(Tiling(Repeat(unit, (), sound)), (*faults, *found))


def _check_cover(board: Window, holes: tuple[Cell, ...], tiles: Tiles) -> tuple[list[Fault], Array]:
    """Returns the gaps and overlaps on the board, and a mask of the tiles that overlap there."""
    top, left, side = tiles.squares()
    spots = np.array(holes, np.int64).reshape(-1, 2)
    top, left = np.append(top, spots[:, 0]), np.append(left, spots[:, 1])
    side = np.append(side, np.ones(len(holes), np.int64))
    # The squares' corners come first, then the board's. Sums of their signs count the covers.
    rows = np.concatenate([top, top, top + side, top + side, [0, 0, board.rows, board.rows]])
    cols = np.concatenate([left, left + side, left, left + side, [0, board.cols, 0, board.cols]])
    signs = np.append(np.repeat([1, -1, -1, 1], len(top)), [-1, 1, 1, -1])
    lines, down = np.unique(rows.clip(0, board.rows), return_inverse=True)
    columns, across = np.unique(cols.clip(0, board.cols), return_inverse=True)
    corners = np.unique(down << 32 | across, return_inverse=True)[1]
    if not np.bincount(corners, signs).any():
        return [], np.zeros(len(tiles), bool)
    if len(lines) * len(columns) > _MOST_PATCHES:
        raise LimitError("the tiles overlap or leave gaps, and are too many to say where")
    excess = np.zeros((len(lines), len(columns)), np.int32)
    np.add.at(excess, (down, across), signs)
    excess = excess.cumsum(0, np.int32).cumsum(1, np.int32)[:-1, :-1]
    over = np.pad((excess > 0).cumsum(0, np.int32).cumsum(1, np.int32), ((1, 0), (1, 0)))
    clashes = (over[down, across] * signs)[:-4].reshape(4, -1).sum(axis=0)
    clashing = np.asarray(clashes[: 3 * len(tiles)].reshape(3, -1).any(axis=0))
    return _list_faults(board, holes, excess, lines, columns), clashing


def _list_faults(
    board: Window, holes: tuple[Cell, ...], excess: Array, lines: Array, columns: Array
) -> list[Fault]:
    """`excess` counts the covers beyond one, on each patch between the lines and columns."""
    if board.area <= MAX_LISTED_CELLS:  # A larger board names only the first cell of each patch.
        excess = excess.repeat(np.diff(lines), 0).repeat(np.diff(columns), 1)
        lines, columns = np.arange(board.rows), np.arange(board.cols)

    def list_cells(mask: Array) -> tuple[Cell, ...]:
        down, across = np.nonzero(mask)
        return as_cells(np.column_stack([lines[down], columns[across]]))

    twice = list_cells(excess > 0)
    found = [
        Fault(tuple(cell for cell in twice if cell in holes), "a tile overlaps the hole"),
        Fault(tuple(cell for cell in twice if cell not in holes), "tiles overlap"),
        Fault(list_cells(excess < 0), UNCOVERED),
    ]
    return [fault for fault in found if fault.cells]
