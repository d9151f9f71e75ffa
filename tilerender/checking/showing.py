"""Turns a report back into the pieces and labels that were written, with their flaws."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..model.pieces import Flaws, PieceBoard, Pieces, Polyomino, split_into_parts
from ..model.tiles import Tiles
from ..model.tiling import arrangement_of
from ..model.window import Cell
from .pieces import Grid, find_connected
from .report import UNCOVERED, CellList, Report, as_cells, written_in
from .task import HoleFault


def recover_pieces(report: Report, task_holes: tuple[Cell, ...] = ()) -> PieceBoard:
    board, written = arrangement_of(report.tiling), written_in(report)
    uncovered: list[Cell] = []
    faulty: set[Cell] = set()
    ringed: list[Cell] = []
    for fault in report.faults:
        if isinstance(fault, HoleFault):
            ringed += [*fault.cells, *(cell for cell in task_holes if cell not in board.holes)]
        elif fault.message.endswith(UNCOVERED):
            uncovered += fault.cells
        else:
            faulty.update(fault.cells)

    if isinstance(written, CellList):
        cells = np.split(written.spots, written.sizes.cumsum()[:-1])
        labels = written.labels or map(str, range(1, len(cells) + 1))
        given = list(map(Polyomino, map(as_cells, cells), labels))
    elif isinstance(written, Grid):
        given = list(_recover_from_grid(report, written, faulty, {*uncovered, *board.holes}))
    else:
        given = [Polyomino(tile.cells) for tile in report.tiling]
        given += [
            Polyomino(tuple(fault.cells))
            for fault in report.faults
            if fault.cells and faulty.issuperset(fault.cells)
        ]
    pieces = []
    for own, label in given:
        if faulty.intersection(own):
            faulty.update(own)  # Such as a tile that reaches past the edge.
        seen = (cell for cell in own if board.whole.holds(*cell))
        pieces += [Polyomino(part, label) for part in split_into_parts(seen)]

    uses = Counter([*board.holes, *(cell for piece in pieces for cell in piece.cells)])
    contested = {cell for cell, count in uses.items() if count > 1}
    apart = tuple(piece for piece in pieces if contested.isdisjoint(piece.cells))
    flaws = Flaws(
        wrong=frozenset(cell for piece in apart for cell in piece.cells if cell in faulty),
        uncovered=tuple(uncovered),
        overlapping=tuple(piece for piece in pieces if contested.intersection(piece.cells)),
        contested=tuple(sorted(contested)),
        ringed=tuple(cell for cell in dict.fromkeys(ringed) if board.whole.holds(*cell)),
    )
    common = board.whole, board.holes, Tiles.none()
    return PieceBoard(*common, region=board.region, pieces=Pieces(apart), flaws=flaws)


def _recover_from_grid(
    report: Report, grid: Grid, faulty: set[Cell], bare: set[Cell]
) -> Iterator[Polyomino]:
    """Sound tiles stay as the checker split them. The rest is whatever the labels join."""
    rows, cols = grid.labels.shape
    rest = np.ones((rows, cols), bool)
    for tile in report.tiling:
        rest[tuple(zip(*tile.cells, strict=True))] = False
        yield Polyomino(tile.cells, max(grid.names[grid.labels[cell]] for cell in tile.cells))
    for row, col in bare:
        rest[row : row + 1, col : col + 1] = False  # A region may be larger than the grid.
    for spots in find_connected(grid.joined_right, grid.joined_down, rest):
        cells = tuple(divmod(spot, cols + 1) for spot in spots)
        if faulty.intersection(cells):
            yield Polyomino(cells, max(grid.names[grid.labels[cell]] for cell in cells))
