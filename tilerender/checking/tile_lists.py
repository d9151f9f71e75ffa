"""Checks a tiling that comes as a list of Triominoes, or of each piece's cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..model.arrangement import Listed
from ..model.errors import InputError, quote
from ..model.tiles import Array, Tiles
from ..model.tiling import Tiling
from ..model.triomino import CORNERS, Triomino
from ..model.vocabulary import count_of
from ..model.window import Cell, Window
from . import scaled
from .report import (
    CellList,
    Fault,
    Report,
    as_cells,
    report_uncovered,
    require_readable_size,
    with_written,
)

CELLS_BY_NOTCH = np.array([Triomino(0, 0, notch).cells for notch in CORNERS])


def check_triominoes(listed: Sequence[Any]) -> Report:
    """Checks tiles of many sizes. The board and the hole are found as for triples."""
    if not all(isinstance(tile, Triomino) for tile in listed):
        raise InputError("a list with Triominoes of many sizes must hold nothing else")
    table = [(t.row, t.col, CORNERS.index(t.notch), t.scale) for t in listed]
    tiles = Tiles.of(
        *np.array([[parse_whole_number(n, "a tile's place") for n in each] for each in table]).T
    )
    top, left, rows, cols = tiles.bounds()
    board = Window(0, 0, max(1, top + rows), max(1, left + cols))
    report = scaled.check_tiles(board, (), tiles)
    if board.area == 3 * sum(scale**2 for *_, scale in table) + 1 and len(report.faults) == 1:
        return scaled.check_tiles(board, (report.faults[0].cells[0],), tiles)
    return report


def check_triples(pieces: Sequence[Sequence[Any]], of_region: bool) -> Report:
    listed = [
        [parse_cell(cell, f"tile {n}") for cell in piece] for n, piece in enumerate(pieces, 1)
    ]
    spots = np.array([cell for piece in listed for cell in piece])
    return check_pieces(CellList(spots, np.array(list(map(len, listed)))), of_region)


def check_pieces(written: CellList, of_region: bool) -> Report:
    """The board is the smallest that holds them all, and a single cell left over is the hole."""
    spots, sizes, labels = written
    first = 0 if of_region else find_first_number(spots)  # A region may leave row 0 empty.
    spots = spots - first
    rows, cols = (most + 1 for most in spots.max(axis=0, initial=0).tolist())
    require_readable_size(rows, cols)
    covered = np.zeros((rows, cols), bool)
    covered[tuple(spots[(spots >= 0).all(axis=1)].T)] = True
    holes = as_cells(np.argwhere(~covered)) if (~covered).sum() == 1 else ()
    cells = spots[np.repeat(sizes == 3, sizes)].reshape(-1, 3, 2)
    odd = [
        Fault(as_cells(spots[end - size : end]), f"a piece of {count_of(size, 'cell')}")
        for end, size in np.column_stack([sizes.cumsum(), sizes])[sizes != 3].tolist()
    ]
    report = check_cells(rows, cols, holes, cells, np.zeros(len(cells), int), odd)
    note = "the list counts rows and columns from 1; this report counts them from 0"
    report = replace(report, notes=(note,) if first else ())
    return with_written(report, CellList(spots, sizes, labels))


def find_first_number(spots: Array) -> int:
    """Returns 1 if row and column 1 are the board's edge, but for a few stray cells, or else 0."""
    nearest = spots.min(axis=1)
    on_edge, before = int((nearest == 1).sum()), int((nearest < 1).sum())
    return int(2 * on_edge >= sum(spots.max(axis=0).tolist()) and 3 * before < on_edge)


def check_cells(
    rows: int,
    cols: int,
    holes: tuple[Cell, ...],
    cells: Array,
    levels: Array,
    odd_pieces: Sequence[Fault] = (),
) -> Report:
    """`cells` has the shape (tiles, 3, 2)."""

    def is_on_board(spots: Array) -> Array:
        return np.asarray(((spots >= 0) & (spots < (rows, cols))).all(axis=-1))

    box = cells.min(axis=1, initial=2**63 - 1)
    corners = np.sort((cells - box[:, None]) @ (2, 1), axis=1)
    bent = ((cells - box[:, None]) <= 1).all(axis=(1, 2)) & (np.diff(corners) > 0).all(axis=1)
    faults = list(odd_pieces)
    for piece in cells[~bent]:
        straight = sorted(np.ptp(piece, axis=0)) == [0, 2] and len(set(as_cells(piece))) == 3
        faults.append(Fault(as_cells(piece), "a straight piece" if straight else "not an L"))

    inside = is_on_board(cells)
    for index in np.flatnonzero(~inside.all(axis=1)):
        faults.append(
            Fault(as_cells(cells[index][~inside[index]]), "a tile reaches outside the board")
        )
    stray = tuple(hole for hole in holes if not is_on_board(np.array(hole)))
    faults += [Fault((hole,), "a hole is outside the board") for hole in stray]
    holes = tuple(hole for hole in holes if hole not in stray)

    others = np.array([*holes, *(cell for fault in odd_pieces for cell in fault.cells)], int)
    taken = np.concatenate([cells.reshape(-1, 2), others.reshape(-1, 2)])
    uses = np.bincount(taken[is_on_board(taken)] @ (cols, 1), minlength=rows * cols).reshape(
        rows, cols
    )
    for cell in as_cells(np.argwhere(uses > 1)):
        faults.append(
            Fault((cell,), "a tile overlaps the hole" if cell in holes else "tiles overlap")
        )
    if len(uncovered := np.argwhere(uses == 0)):
        faults.append(report_uncovered(uncovered))

    sound = bent & inside.all(axis=1)
    sound[sound] = (uses[tuple(cells[sound].T)] == 1).all(axis=0)
    notches = 6 - corners.sum(axis=1)
    tiles = Tiles(box[:, 0], box[:, 1], notches.astype(np.uint8), levels.astype(np.uint8))[sound]
    return Report(Tiling(Listed(Window(0, 0, rows, cols), holes, tiles)), tuple(faults))


def parse_whole_number(value: Any, what: str) -> int:
    number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
    if not (number and abs(value) <= 2**62 and value == int(value)):
        raise InputError(f"{what} must be a whole number up to 2^62, not {quote(value)}")
    return int(value)


def parse_cell(value: Any, what: str) -> Cell:
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != 2:
        raise InputError(f"{what}: a cell is a (row, col) pair, not {quote(value)}")
    return parse_whole_number(value[0], f"{what}: a row"), parse_whole_number(
        value[1], f"{what}: a column"
    )
