"""A rectangle with one hole or none. Regions, words and repeats build on it."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ...base.errors import ConflictError, InputError, locate_errors
from ...base.reuse import reusable
from ...base.vocabulary import LAYOUT_NAMES, ORDERS, PLACES
from ...page.layout import room_for_picture
from ...solving.feasibility import (
    random_hole,
    require_tileable,
    size_for_cells,
    size_for_poster,
    tileable,
)
from ...solving.golomb import golomb, is_golomb_size
from ...tiling.arrangement import OFF_CENTRE, Arrangement, BoardFacts, FocalPoint, Forecast, Listed
from ...tiling.tiles import Tiles
from ...tiling.window import Cell, Window
from ..options import values
from ..options.table import Options
from ..options.values import Shares
from .base import Kind, Request

if TYPE_CHECKING:
    from ...solving.sizes import Layout
    from ..mosaic import DetailLayout

AnyLayout: TypeAlias = "Layout | DetailLayout"


class Sizing(NamedTuple):
    """What a page or a picture has chosen for a board, where the options left it open."""

    size: object
    layout: AnyLayout | None  # None is tiles of one size.
    tiles: int | None
    aspect: float | None  # The shape that a surround is to take.


class MixedSizes(NamedTuple):
    layout: AnyLayout
    tiles: int | None  # None leaves the number to the layout.
    toward: FocalPoint
    reaches_count: bool  # A user's layout may stop splitting short of `tiles`.


@dataclass(frozen=True, repr=False)
class Rectangle(Kind):
    """Unless it is `blank`, it is certain to have a tiling."""

    chooses_tiles = True

    whole: Window
    holes: tuple[Cell, ...]
    seed: int
    order: str | None
    sizes: MixedSizes | None  # None is tiles of one size.
    blank: bool

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        setup, size = request.page, options.size
        is_poster = needs_size(options) and setup.paper is not None
        is_border = setup.fill and request.words.is_centred and not request.words.at
        is_plain = options.cell or options.shuffle or options.blank or is_border
        layout = find_layout(options.sizes or ("focus" if is_poster and not is_plain else "one"))
        if is_poster:
            room = room_for_picture(request.styles[0].look, request.words, setup)
            holed = options.hole not in (None, "none")
            size = (
                size_for_cells(room, setup.cell, holed, setup.fill)
                if setup.cell
                else size_for_poster(room, bool(layout), holed)
            )
        aspect = setup.inked_aspect if setup.fill else None
        return cls.from_sizing(options, Sizing(size, layout, options.tiles, aspect))

    @classmethod
    def from_sizing(cls, options: Options, sizing: Sizing) -> Rectangle:
        whole = Window(0, 0, *parse_size(sizing.size))
        toward = find_toward(whole, options, sizing)
        # Small Ls always nest round the hole, so by default it lies where tiles are small.
        usual = sizing.layout.hole_at if sizing.layout else (0, 0)
        spot = toward or point_at(whole, _choose_spot(options) or usual)
        holes = choose_hole(whole, options, (spot.row or 0, spot.col or 0))
        sizes = mix_sizes(whole, holes, options, sizing)
        return Rectangle(whole, holes, options.seed, options.order, sizes, options.blank)

    def forecast(self) -> Forecast | None:
        fewest, most = (0, 0) if self.blank else self.count_unit_tiles()
        if self.sizes:
            fewest = min(fewest, self.sizes.tiles or 0) if self.sizes.reaches_count else 0
        depth = self.whole.rows.bit_length() - 1 if self.is_recursive() else None
        return Forecast(self.whole, self.holes, depth, bool(self.sizes), fewest, most)

    @reusable
    def solve(self) -> Arrangement:
        if self.blank:
            return self.leave_blank()
        if self.is_recursive():
            return golomb(self.whole.rows, self.holes[0], self.order or ORDERS[0])
        tiled = self.lay_tiles()
        if self.sizes:
            facts = BoardFacts(*self.whole.shape, self.holes, self.sizes.toward, self.seed)
            tiled = self.sizes.layout.split(tiled, facts, self.sizes.tiles)
        return self.finish(tiled)

    def is_recursive(self) -> bool:
        """The kinds that build on this one never are."""
        is_plain = type(self) is Rectangle and not (self.sizes or self.blank)
        return is_plain and is_golomb_size(self.whole.rows, self.whole.cols)

    def count_unit_tiles(self) -> tuple[int, int]:
        """Returns the fewest and the most that there can be, were they all of scale 1."""
        return self.whole.area // 3, self.whole.area // 3

    def leave_blank(self) -> Listed:
        return Listed(self.whole, self.holes, Tiles.none())

    def lay_tiles(self) -> Listed:
        """Returns tiles of one size, or for mixed sizes the largest Ls, which are then split."""
        from ...solving.rectangles import tile_rectangle

        rows, cols, hole = self.whole.rows, self.whole.cols, next(iter(self.holes), None)
        if is_golomb_size(rows, cols):
            return Listed(self.whole, self.holes, golomb(rows, self.holes[0]).coarsest())
        tiles = tile_rectangle(rows, cols, hole, self.seed, coarse=bool(self.sizes))
        return Listed(self.whole, self.holes, tiles)

    def finish(self, tiled: Listed) -> Listed:
        """Takes the tiles once they are split or turned."""
        return tiled


def needs_size(options: Options) -> bool:
    """Tells whether nothing has given the board a size, as a region or a word would."""
    return options.size is None and not options.find("region word")


def parse_size(size: object) -> tuple[int, int]:
    if size is None:
        raise InputError(
            "give a size, such as 8, or a paper, a region, a word, an image or an input file"
        )
    return values.size(size)


def find_layout(chosen: object) -> Layout | None:
    """None is tiles of one size."""
    if chosen == "one":
        return None
    from ...solving.sizes import LAYOUTS

    return LAYOUTS.find(chosen)


def find_toward(whole: Window, options: Options, sizing: Sizing) -> FocalPoint | None:
    """Returns where tiles are smallest, or None if that is at the hole."""
    usual = sizing.layout.toward if sizing.layout else None
    if sizing.tiles is not None and not sizing.layout:
        raise ConflictError("tiles sets the density of mixed sizes; add --sizes focus, say")
    if options.toward is not None and not usual:
        raise ConflictError("toward says where tiles are smallest; add --sizes focus or fade")
    toward = options.toward or usual or "hole"
    if isinstance(toward, str):
        return None if toward == "hole" else point_at(whole, PLACES[toward])
    with locate_errors("toward"):
        return FocalPoint(*find_cell(whole, toward, ""))


def mix_sizes(
    whole: Window, holes: tuple[Cell, ...], options: Options, sizing: Sizing
) -> MixedSizes | None:
    toward = find_toward(whole, options, sizing)
    spot = point_at(whole, _choose_spot(options) or OFF_CENTRE)
    toward = toward or (FocalPoint(*holes[0]) if holes else spot)
    is_built_in = options.sizes in (None, *LAYOUT_NAMES.built_in)
    return MixedSizes(sizing.layout, sizing.tiles, toward, is_built_in) if sizing.layout else None


def _choose_spot(options: Options) -> tuple[float, float] | None:
    """The seed places the swirl or the hole, unless a number and a size have settled the tiling."""
    if not (options.seed in values.TEXT_SEEDS or (options.seed and needs_size(options))):
        return None
    draw = Random(options.seed).uniform
    if not options.fill_page:
        return draw(0.12, 0.88), draw(0.08, 0.92)
    down = draw(0.1, 0.45)  # It keeps clear of the words.
    return 1 - down if (options.title_at or "").startswith("top") else down, draw(0.1, 0.9)


def point_at(whole: Window, shares: tuple[float | None, float | None]) -> FocalPoint:
    sides = zip(shares, (whole.rows, whole.cols), strict=True)
    row, col = (None if share is None else min(int(share * n), n - 1) for share, n in sides)
    return FocalPoint(row, col)


def choose_hole(whole: Window, options: Options, usual: Cell) -> tuple[Cell, ...]:
    """A rectangle that needs a hole gets one."""
    rows, cols = whole.rows, whole.cols
    if options.hole is None and whole.area % 3 in ((1,) if options.blank else (1, 2)):
        hole: Cell | None = usual if tileable(rows, cols, usual) else (0, 0)
    elif given := list_holes(whole, options):
        hole = given[0]
    else:
        hole = random_hole(rows, cols, options.seed) if options.hole == "random" else None
    if not options.blank:
        require_tileable(rows, cols, hole)
    return (hole,) if hole else ()


def list_holes(whole: Window, options: Options) -> tuple[Cell, ...]:
    given = (options.hole,) if isinstance(options.hole, Shares) else options.hole
    places = given if isinstance(given, tuple) else ()
    return tuple(find_cell(whole, place, "the hole ") for place in places)


def find_cell(whole: Window, cell: Cell | Shares, what: str) -> Cell:
    if isinstance(cell, Shares):
        row, col = point_at(whole, (cell.down, cell.across))
        return row or 0, col or 0
    if not whole.holds(*cell):
        raise InputError(
            f"{what}{cell[0]},{cell[1]} is outside the {whole.rows} x {whole.cols} board; "
            f"rows run from 0 to {whole.rows - 1} and columns from 0 to {whole.cols - 1}"
        )
    return cell
