"""Getting a tiling: by solving a board, or by reading one."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..colouring.schemes import SCHEMES
from ..model.errors import InputError, NoTilingError, quoted, warn
from ..model.tiles import Array
from ..model.tiling import Tiling
from ..model.triomino import Cell, Window
from ..model.vocabulary import ORDERS, choice
from ..solvers.feasibility import random_hole, require_tileable
from ..solvers.golomb import golomb, is_golomb_size
from . import values

if TYPE_CHECKING:
    from ..reading.report import Report


def solve(
    size: int | str | tuple[int, int],
    *,
    hole: Cell | str | None = None,
    seed: int = 0,
    order: str = "centre-first",
) -> Tiling:
    """Tile a board: a side (`8`, `"2^10"`), `"ROWSxCOLS"` or `(rows, cols)`.

    `hole` is `(row, col)` or `"random"`; by default it is (0, 0), or none where 3 divides the
    area. A square of side 2^n gets Golomb's tiling, listed in the given `order`. On any other
    rectangle, `seed` picks among tilings. Raises NoTilingError where none exists.
    """
    rows, cols, missing = board_to_solve(size, hole, seed)
    order = choice("order", ORDERS)(order)
    if missing and is_golomb_size(rows, cols):
        return golomb(rows, missing, order)
    from ..solvers.rectangles import tile_rectangle

    return tile_rectangle(rows, cols, missing, values.integer(seed))


def board_to_solve(size: Any, hole: Any, seed: int) -> tuple[int, int, Cell | None]:
    """The rows, the columns and the hole, once it is certain that they can be tiled."""
    rows, cols = values.size(size)
    wanted = values.hole(hole) if hole is not None else (0, 0) if rows * cols % 3 else "none"
    if isinstance(wanted, str):
        missing = random_hole(rows, cols, values.integer(seed)) if wanted == "random" else None
    elif Window(0, 0, rows, cols).holds(*wanted):
        missing = wanted
    else:
        raise InputError(
            f"the hole {wanted[0]},{wanted[1]} is outside the {rows} x {cols} board; "
            f"rows run from 0 to {rows - 1} and columns from 0 to {cols - 1}"
        )
    require_tileable(rows, cols, missing)
    return rows, cols, missing


def check(source: Any, *, board: int | None = None) -> "Report":
    """Read a tiling and list its faults.

    `source` is a path, an open file, text of several lines, rows of labels (a nested list or an
    array), or a list of tiles (Triominoes or triples of cells). `board`, from 1, chooses among
    several in one text.
    """
    from ..reading.sources import report_on

    report = report_on(source, None if board is None else values.integer(board))
    return replace(report, tiling=_recognised(report)) if report.valid else report


def read(source: Any, *, board: int | None = None) -> Tiling:
    """Read a tiling from any source that `check` takes. Raises NoTilingError if it has faults."""
    report = check(source, board=board)
    for note in report.notes:
        warn(note)
    if report.faults:
        count = len(report.faults)
        raise NoTilingError(
            f"the tiling has {count} fault{'s' * (count > 1)} ('tilerender check' lists and draws "
            f"them); the first is {report.faults[0]}"
        )
    return report.tiling


def colour(tiling: Tiling, *, colouring: str = "minimal", colours: int = 4, seed: int = 0) -> Array:
    """A colour index for each tile, in placement order. Edge neighbours never share one.

    `colours` is the size of the palette. `orientation`, `shell` and `glow` index shades or a
    gradient derived from it, and so return more indices than that.
    """
    if not isinstance(tiling, Tiling):
        raise InputError(f"expected a Tiling, from solve or read, not {quoted(tiling)}")
    scheme = SCHEMES[choice("colouring", SCHEMES)(colouring)]
    return scheme(tiling, values.at_least(1, 256)(colours), values.integer(seed)).in_order()


def color(tiling: Tiling, *, coloring: str = "minimal", colors: int = 4, seed: int = 0) -> Array:
    """`colour`, in American spelling."""
    return colour(tiling, colouring=coloring, colours=colors, seed=seed)


def _recognised(report: "Report") -> Tiling:
    """Golomb's tiling, with its levels and steps, if that is what was read."""
    tiling = report.tiling
    if tiling.depth or len(tiling.holes) != 1 or not is_golomb_size(tiling.rows, tiling.cols):
        return tiling
    first, last = (golomb(tiling.rows, tiling.holes[0], order) for order in ORDERS)
    ours = first._all()
    positions = tiling._positions(ours)  # Of their tile at each of our elbows.
    found = tiling._all()[positions]
    if ((found.row != ours.row) | (found.col != ours.col) | (found.notch != ours.notch)).any():
        return tiling
    for candidate in (first, last):
        if np.array_equal(candidate._positions(ours), positions):
            return candidate
    return tiling if report._ordered else first
