"""Getting a tiling: by solving a board, or by reading one."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..colouring.schemes import SCHEMES, Brief
from ..model.arrangement import Arrangement, Listed
from ..model.errors import InputError, NoTilingError, located, quoted, warn
from ..model.tiles import ELBOW, Array
from ..model.tiling import Tiling, arrangement_of
from ..model.vocabulary import ORDERS, choice
from ..model.window import Cell
from ..solvers.golomb import golomb, is_golomb_size
from . import values
from .options import Options
from .parsing import parse_options
from .plans import Plan

if TYPE_CHECKING:
    from ..checking.report import Report


def solve(
    size: int | str | tuple[int, int] | None = None,
    *,
    hole: Cell | Collection[Cell] | str | None = None,
    seed: int = 0,
    order: str = "centre-first",
    sizes: str = "one",
    tiles: int | None = None,
    toward: Cell | str | None = None,
    region: Any = None,
    word: str | None = None,
    font: str | os.PathLike[str] | None = None,
    invert: bool = False,
    trim: bool | None = None,
    shuffle: bool = False,
) -> Tiling:
    """Tile a board: a side (`8`, `"2^10"`), `"ROWSxCOLS"` or `(rows, cols)`.

    `hole` is `(row, col)`, several of those, or `"random"`; by default it is (0, 0), or none where
    3 divides the area. A square of side 2^n gets Golomb's tiling, listed in the given `order`. On
    any other board, `seed` picks among tilings. Raises NoTilingError where none exists.

    `sizes` is "one", "focus", "scatter" or "fade". With the last three there are about `tiles`
    tiles of many sizes. Under "focus" and "fade" they are smallest `toward` a cell, or a place
    such as "top", and the default hole moves there.

    In place of a rectangle, `region` takes a boolean array, a set of cells, a mask's text or file,
    a picture or "disc:40", and `word` takes letters. With `trim` the fewest cells are left out
    that let it be tiled. Without, a search that gives up raises UndecidedError.
    """
    given: dict[str, Any] = {
        "hole": hole,
        "seed": seed,
        "order": order,
        "sizes": sizes,
        "tiles": tiles,
    }
    given |= {"toward": toward, "region": region, "word": word, "font": font}
    options = parse_options(given | {"invert": invert, "trim": trim, "shuffle": shuffle})
    return Tiling(plan_for(size, options).solved(options.order or ORDERS[0]))


def count(size: Any = None, *, hole: Any = None, region: Any = None, invert: bool = False) -> int:
    """The exact number of tilings of a rectangle or a region, which has only the holes given."""
    from .regions import counted

    options = parse_options({"hole": hole, "region": region, "invert": invert})
    _require_a_board(size, options)
    return counted(size, options)


def plan_for(size: Any, options: Options) -> Plan:
    _require_a_board(size, options)
    several = isinstance(options.hole, tuple) and len(options.hole) > 1
    if not (options.has_region or several or options.trim or options.shuffle):
        return Plan.of(size, options)
    from .regions import RegionPlan

    if not (options.has_region or several or options.trim):  # A shuffle keeps the usual hole.
        options = replace(options, hole=Plan.of(size, options).holes)
    return RegionPlan.for_region(size, options)


def _require_a_board(size: Any, options: Options) -> None:
    if size is None and not options.has_region:
        raise InputError(
            "give a size, such as 8, or a paper, a region, a word, an image or an input file"
        )


def is_to_solve(source: Any, options: Options) -> bool:
    """As against a tiling, or something to read one from."""
    is_array = bool(getattr(source, "ndim", None))
    return not (options.input or isinstance(source, Tiling | list) or is_array)


def arrangement_for(source: Any, options: Options) -> Arrangement:
    """What `render` is to draw, from its first argument and its options."""
    if is_to_solve(source, options):
        return plan_for(source, options).solved(options.order or ORDERS[0])
    if source is not None and options.input:
        raise InputError("give either a size, such as 8, or an input file")
    if getattr(source, "dtype", None) == np.dtype(bool):
        raise InputError("an array of truth values is a region; give it as region=")
    if not isinstance(source, Tiling):
        source = read(options.input or source, board=options.board, region=options.region)
        options = replace(options, region=None)
    if options.hole:
        raise InputError("a tiling has its own hole; give the hole to solve(), or give a size here")
    if options.sizes or options.tiles or options.toward:
        raise InputError("a tiling has its own sizes; give them to solve(), or give a size here")
    if options.has_region or options.trim or options.shuffle:
        raise InputError("a tiling is already laid; give region, word, trim or shuffle to solve()")
    arrangement = arrangement_of(source)
    recursion = arrangement.recursion
    return recursion.reordered(options.order) if recursion and options.order else arrangement


def check(source: Any, *, board: int | None = None, region: Any = None) -> "Report":
    """Read a tiling and list its faults.

    `source` is a path, an open file, text of several lines, rows of labels (a nested list or an
    array), or a list of tiles (Triominoes or triples of cells). `board`, from 1, chooses among
    several in one text. Cells outside a `region`, as for `solve`, are to be left uncovered;
    with "auto", the region is whatever is covered.
    """
    from ..checking.within import within
    from ..reading.sources import report_on

    report = report_on(source, None if board is None else values.integer(board), region is not None)
    if region is not None:
        report = within(report, _mask_to_check(region, report.tiling), report.tiling.trimmed)
    return replace(report, tiling=_recognised(report.tiling)) if report.valid else report


def read(source: Any, *, board: int | None = None, region: Any = None) -> Tiling:
    """Read a tiling from any source that `check` takes. Raises NoTilingError if it has faults."""
    report = check(source, board=board, region=region)
    for note in report.notes:
        warn(note)
    if report.faults:
        faults = len(report.faults)
        raise NoTilingError(
            f"the tiling has {faults} fault{'s' * (faults > 1)} ('tilerender check' lists and "
            f"draws them); the first is {report.faults[0]}"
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


def _mask_to_check(region: Any, tiling: Tiling) -> Array | None:
    from ..boards.masks import read_region

    if isinstance(region, str | Path) and str(region) == "auto":
        return tiling.region
    with located("region"):
        found, traced = read_region(values.region(region), None)
        if traced:  # A picture becomes as many cells as the tiling has.
            found, _ = read_region(values.region(region), (tiling.rows, tiling.cols))
    return found.mask


def _recognised(tiling: Tiling) -> Tiling:
    """Golomb's tiling, with its levels and steps, if that is what was read."""
    listed = arrangement_of(tiling)
    square = is_golomb_size(tiling.rows, tiling.cols) and len(tiling.holes) == 1
    if not isinstance(listed, Listed) or listed.mixed or listed.region or not square:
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
