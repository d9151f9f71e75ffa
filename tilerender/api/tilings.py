"""Getting a tiling: by solving a board, or by reading one."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..colouring.schemes import SCHEMES, Brief
from ..model.arrangement import Arrangement, Listed
from ..model.errors import InputError, NoTilingError, quoted, warn
from ..model.tiles import ELBOW, Array
from ..model.tiling import Tiling, arrangement_of
from ..model.vocabulary import ORDERS, choice
from ..model.window import Cell
from ..solvers.golomb import golomb, is_golomb_size
from . import values
from .options import Options
from .plans import Plan

if TYPE_CHECKING:
    from ..reading.report import Report


def solve(
    size: int | str | tuple[int, int],
    *,
    hole: Cell | str | None = None,
    seed: int = 0,
    order: str = "centre-first",
    sizes: str = "one",
    tiles: int | None = None,
    toward: Cell | str | None = None,
) -> Tiling:
    """Tile a board: a side (`8`, `"2^10"`), `"ROWSxCOLS"` or `(rows, cols)`.

    `hole` is `(row, col)` or `"random"`; by default it is (0, 0), or none where 3 divides the
    area. A square of side 2^n gets Golomb's tiling, listed in the given `order`. On any other
    rectangle, `seed` picks among tilings. Raises NoTilingError where none exists.

    `sizes` is "one", "focus", "scatter" or "fade". With the last three there are about `tiles`
    tiles of many sizes. Under "focus" and "fade" they are smallest `toward` a cell, or a place
    such as "top", and the default hole moves there.
    """
    order = choice("order", ORDERS)(order)
    return Tiling(Plan.of(size, hole, seed, sizes, tiles, toward).solved(order))


def plan_for(size: Any, options: Options) -> Plan:
    sizes = options.sizes or ("one" if options.image is None else "detail")
    return Plan.of(size, options.hole, options.seed, sizes, options.tiles, options.toward)


def is_a_size(source: Any) -> bool:
    """As against a tiling, or something to read one from."""
    is_array = bool(getattr(source, "ndim", None))
    return not (source is None or isinstance(source, Tiling | list) or is_array)


def arrangement_for(source: Any, options: Options) -> Arrangement:
    """What `render` is to draw, from its first argument and its options."""
    if (source is None) == (options.input is None):
        raise InputError("give either a size, such as 8, or an input file or an image")
    if is_a_size(source):
        return plan_for(source, options).solved(options.order or "centre-first")
    if not isinstance(source, Tiling):
        source = read(options.input or source, board=options.board)
    if options.hole:
        raise InputError("a tiling has its own hole; give the hole to solve(), or give a size here")
    if options.sizes or options.tiles or options.toward:
        raise InputError("a tiling has its own sizes; give them to solve(), or give a size here")
    arrangement = arrangement_of(source)
    recursion = arrangement.recursion
    return recursion.reordered(options.order) if recursion and options.order else arrangement


def check(source: Any, *, board: int | None = None) -> "Report":
    """Read a tiling and list its faults.

    `source` is a path, an open file, text of several lines, rows of labels (a nested list or an
    array), or a list of tiles (Triominoes or triples of cells). `board`, from 1, chooses among
    several in one text.
    """
    from ..reading.sources import report_on

    report = report_on(source, None if board is None else values.integer(board))
    return replace(report, tiling=_recognised(report.tiling)) if report.valid else report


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

    `colours` is the size of the palette. Only `minimal`, `spread` and `level` keep within it:
    the others index shades or a gradient derived from it.
    """
    if not isinstance(tiling, Tiling):
        raise InputError(f"expected a Tiling, from solve or read, not {quoted(tiling)}")
    scheme = SCHEMES[choice("colouring", SCHEMES)(colouring)]
    available = values.at_least(1, 256)(colours)
    return scheme(arrangement_of(tiling), Brief(available, values.integer(seed))).in_order()


def color(tiling: Tiling, *, coloring: str = "minimal", colors: int = 4, seed: int = 0) -> Array:
    """`colour`, in American spelling."""
    return colour(tiling, colouring=coloring, colours=colors, seed=seed)


def _recognised(tiling: Tiling) -> Tiling:
    """Golomb's tiling, with its levels and steps, if that is what was read."""
    listed = arrangement_of(tiling)
    square = is_golomb_size(tiling.rows, tiling.cols) and len(tiling.holes) == 1
    if not isinstance(listed, Listed) or listed.mixed or not square:
        return tiling
    first, last = (golomb(tiling.rows, tiling.holes[0], order) for order in ORDERS)
    ours = first.all()
    positions = tiling.grid()[ours.square(ELBOW)] - 1  # Of their tile at each of our elbows.
    found = listed.all()[positions]
    if ((found.row != ours.row) | (found.col != ours.col) | (found.notch != ours.notch)).any():
        return tiling
    for candidate in (first, last):
        if np.array_equal(candidate.positions(ours), positions):
            return Tiling(candidate)
    return tiling if listed.ordered else Tiling(first)
