"""Pieces of any shape that the user gives, to be read and laid on their board."""

from typing import Any, NamedTuple

import numpy as np

from ..model.arrangement import Arrangement
from ..model.errors import InputError, warn
from ..model.pieces import PieceBoard, Pieces, Polyomino, require_small_board, split_into_parts
from ..model.region import Region
from ..model.reuse import reusable
from ..model.tiles import Array, Tiles
from ..model.window import Cell, Window


class GivenPieces(NamedTuple):
    source: Any  # A PieceBoard, or anything that `read_polyominoes` takes.
    board: int | None
    empty: str | None
    sides: tuple[int, int] | None
    region: Any
    holes: tuple[Cell, ...] | None  # None leaves them to the source.
    blank: bool
    order: None = None

    def forecast(self) -> None:
        """Nothing is known of them until they are read."""

    def solve(self) -> Arrangement:
        board = self.source
        if not isinstance(board, PieceBoard):
            board = _lay_pieces(*self[:6])
        return board.without_tiles() if self.blank else board


@reusable
def _lay_pieces(
    source: Any,
    number: int | None,
    empty: str | None,
    sides: tuple[int, int] | None,
    region: Any,
    holes: tuple[Cell, ...] | None,
) -> PieceBoard:
    from ..reading.polyominoes import read_polyominoes
    from .masks import USUAL_TRACING, build_region

    written, mask = read_polyominoes(source, number, empty, sides), None
    pieces, holes = written.pieces, written.holes if holes is None else holes
    if region is not None and str(region) != "auto":
        mask = build_region(region, sides or written.sides, USUAL_TRACING, False).mask
        sides = mask.shape[0], mask.shape[1]
    if written.sides and sides not in (None, written.sides):
        raise InputError("the grid has its own size, {} x {}".format(*written.sides))
    if not (sides := sides or written.sides):
        pieces = _move_to_corner(pieces)
        cells = [*holes, *(cell for piece in pieces for cell in piece.cells)] or [(0, 0)]
        sides = max(row for row, _ in cells) + 1, max(col for _, col in cells) + 1
    require_small_board(*sides)
    mask = np.ones(sides, bool) if mask is None else mask.copy()
    for cell in written.outside:
        mask[cell] = False
    covered = _find_covered(pieces, holes, mask)
    mask = covered if isinstance(region, str) and region == "auto" else mask
    if not mask.any():
        raise InputError("the board has no cells")
    kept = None if mask.all() else Region(mask)
    whole, parts = Window(0, 0, *sides), Pieces(tuple(_split_loose_pieces(pieces)))
    return PieceBoard(whole, holes, Tiles.none(), region=kept, pieces=parts)


def _move_to_corner(pieces: list[Polyomino]) -> list[Polyomino]:
    """A list may hold negative cells, or count from 1 and cover all the rest."""
    cells = [cell for piece in pieces for cell in piece.cells] or [(0, 0)]
    (top, left), (bottom, right) = (map(end, zip(*cells, strict=True)) for end in (min, max))
    if (top, left) == (1, 1) and 4 * len(cells) > 3 * bottom * right:
        warn("the list seems to count from 1, so it is moved to 0; to keep it, give the size")
    else:
        top, left = min(top, 0), min(left, 0)
    return [p._replace(cells=tuple((r - top, c - left) for r, c in p.cells)) for p in pieces]


def _find_covered(pieces: list[Polyomino], holes: tuple[Cell, ...], mask: Array) -> Array:
    """Returns the cells with a piece or a hole, each of which must have only one."""
    whole, taken = Window(0, 0, *mask.shape), dict[Cell, str]()
    named = [("the hole", holes), *((f"piece {label}", cells) for cells, label in pieces)]
    covered = np.zeros_like(mask)
    for name, cells in named:
        for row, col in cells:
            if not (whole.holds(row, col) and mask[row, col]):
                raise InputError(f"{name} is outside the board, at {row},{col}")
            if covered[row, col]:
                raise InputError(f"{name} overlaps {taken[row, col]} at {row},{col}")
            taken[row, col], covered[row, col] = name, True
    return covered


def _split_loose_pieces(pieces: list[Polyomino]) -> list[Polyomino]:
    parts = []
    for cells, label in pieces:
        parts += (own := [Polyomino(part, label) for part in split_into_parts(cells)])
        if own[1:]:
            warn("a piece whose cells do not hang together is drawn as several")
    return parts
