"""The public functions that solve, count, list, read, check and colour tilings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ..base.errors import InputError, locate_errors, quote
from ..base.vocabulary import SCHEME_NAMES
from ..colours.paint import require_colours
from ..colours.schemes import ColouringSettings
from ..colours.sources import SCHEMES
from ..colours.values import MAX_COLOURS
from ..readers.tilings import check_tiling, read_tiling
from ..tiling.tiles import Array
from ..tiling.tiling import Tiling, arrangement_of
from ..tiling.window import Cell, Window
from .options import values
from .options.keywords import Align, Cells, Colouring, Edge, File, Order, Sizes
from .options.table import parse_options
from .resolve import resolve
from .rules import RULES, refuse_conflicts

if TYPE_CHECKING:
    from ..readers.checking.report import Report
    from .kinds.solution import Solution


def solve(
    size: int | str | tuple[int, int] | None = None,
    *,
    hole: Cells | None = None,
    seed: int | str = 0,
    order: Order = "centre-first",
    sizes: Sizes = "one",
    tiles: int | None = None,
    toward: Cell | str | None = None,
    region: Any = None,
    word: str | None = None,
    font: File | None = None,
    invert: bool = False,
    trim: bool | None = None,
    shuffle: bool = False,
    align: Align | None = None,
    line_spacing: float | None = None,
    letter_spacing: float | None = None,
    edge: Edge | None = None,
    repeat: bool = False,
) -> Tiling:
    """Tile a board: a side (`8`, `"2^10"`), `"ROWSxCOLS"` or `(rows, cols)`.

    `hole` is `(row, col)`, several of those, or `"random"`; by default it is (0, 0), or none where
    3 divides the area. A square of side 2^n gets Golomb's tiling, listed in the given `order`. On
    any other board, `seed` picks among tilings. Raises NoTilingError where none exists.

    `sizes` is "one", "focus", "scatter" or "fade". With the last three there are about `tiles`
    tiles of many sizes. Under "focus" and "fade" they are smallest `toward` a cell, or a place
    such as "top", and the default hole moves there. It may also be a function of a Triomino that
    returns True to split it, or a number: the most urgent are split until there are `tiles`.

    In place of a rectangle, `region` takes a boolean array, a set of cells, a mask's text or file,
    a picture or "disc:40", and `word` takes letters. With `trim` the fewest cells are left out
    that let it be tiled. Without, a search that gives up raises UndecidedError. With
    `edge="smooth"` the tiles cover all of the shape, and `render` cuts them along its outline.

    With `repeat` it is one unit of a seamless pattern, whose tiles cross its edges.
    """
    options = parse_options(locals() | {"size": None if size is None else values.size(size)})
    return Tiling(resolve(options)[0].solve())


def count(size: Any = None, *, hole: Any = None, region: Any = None, invert: bool = False) -> int:
    """The exact number of tilings of a rectangle or a region, which has only the holes given."""
    from ..solving.regions.counting import count_tilings

    return count_tilings(_take_board(size, hole, region, invert).list_covered())


def tilings(
    size: Any = None, *, hole: Any = None, region: Any = None, invert: bool = False
) -> Iterator[Tiling]:
    """Yield each tiling that `count` counts, once, and find it only when it is asked for.

    The order is always the same. `render(..., solution=K)` draws the Kth.
    """
    return map(Tiling, _take_board(size, hole, region, invert).list_all())


def _take_board(size: Any, hole: Any, region: Any, invert: bool) -> "Solution":
    from .kinds.solution import Solution

    options = parse_options({"size": size, "hole": hole, "region": region, "invert": invert})
    refuse_conflicts(options, RULES)
    return Solution.with_given_holes(options)


class Task(NamedTuple):
    """What an answer is held against. None asks for nothing."""

    board: int | None
    region: Any
    empty: str | None
    sides: tuple[int, int] | None
    holes: tuple[Cell, ...] | None


def parse_task(board: Any, region: Any, size: Any, hole: Any, empty: Any) -> Task:
    with locate_errors("hole"):
        holes = None if hole is None else values.cells(hole) or ()
        if isinstance(holes, str) and holes != "none":
            raise InputError("give ROW,COL or 'none'")
    task = Task(
        None if board is None else values.integer(board),
        values.region(region),
        None if empty is None else values.text(empty).strip(),
        None if size is None else values.size(size),
        () if isinstance(holes, str) else holes,
    )
    for row, col in task.holes or ():
        if min(row, col) < 0 or (task.sides and not Window(0, 0, *task.sides).holds(row, col)):
            raise InputError(f"the hole {row},{col} is outside the board; cells count from 0")
    return task


def check(
    source: Any,
    *,
    board: int | None = None,
    region: Any = None,
    size: Any = None,
    hole: Any = None,
    empty: str | int | None = None,
) -> "Report":
    """Read a tiling and list its faults.

    `source` is a path, an open file, text of several lines, rows of labels (a nested list or an
    array), or a list of tiles (Triominoes or triples of cells). `board`, from 1, chooses among
    several in one text. Cells outside a `region`, as for `solve`, are to be left uncovered;
    with "auto", the region is whatever is covered.

    `size` and `hole` are the task's: a tiling of another board is faulty. `empty` is the label of
    cells that no tile covers, or "none".
    """
    from ..readers.checking.report import hold_to_task

    task = parse_task(board, region, size, hole, empty)
    report = check_tiling(source, task.board, task.region, task.empty)
    return hold_to_task(report, task.sides, task.holes, region is not None)


def read(source: Any, *, board: int | None = None, region: Any = None) -> Tiling:
    """Read a tiling from any source that `check` takes. Raises NoTilingError if it has faults."""
    number = None if board is None else values.integer(board)
    return read_tiling(source, number, values.region(region))


def colour(
    tiling: Tiling, *, colouring: Colouring = "minimal", colours: int = 4, seed: int | str = 0
) -> Array:
    """A colour index for each tile, in placement order. Edge neighbours never share one.

    `colours` is the size of the palette. Only `minimal`, `spread` and `level` keep within it:
    the others index shades or a gradient derived from it.
    """
    if not isinstance(tiling, Tiling):
        raise InputError(f"expected a Tiling, from solve or read, not {quote(tiling)}")
    scheme = SCHEMES.find(SCHEME_NAMES.parse(colouring))
    available = values.at_least(1, MAX_COLOURS)(colours)
    stand_ins = tuple(f"#{number:06x}" for number in range(available))  # For a user's function.
    settings = ColouringSettings(available, values.seed(seed), palette=stand_ins)
    found = scheme.colour(arrangement_of(tiling), settings)
    require_colours(found.colours_needed, available, scheme.title)
    return found.in_order()


def color(
    tiling: Tiling, *, coloring: Colouring = "minimal", colors: int = 4, seed: int | str = 0
) -> Array:
    """`colour`, in American spelling."""
    return colour(tiling, colouring=coloring, colours=colors, seed=seed)
