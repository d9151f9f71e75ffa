"""A board that is ready to be solved, and what is known of it beforehand."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from ..model.arrangement import Arrangement, Listed
from ..model.board_facts import BoardFacts
from ..model.focal_point import FocalPoint
from ..model.reuse import reusable
from ..model.splitting import split_fully
from ..model.tiles import Tiles
from ..model.window import Cell, Window
from ..solvers.golomb import golomb, is_golomb_size

if TYPE_CHECKING:
    from ..mosaic.detail import DetailLayout
    from ..solvers.sizes import Layout


class Forecast(NamedTuple):
    """What options and limits are checked against, before a board is solved and again after."""

    whole: Window
    holes: tuple[Cell, ...]
    depth: int | None  # That of Golomb's recursion, or None for any other tiling.
    mixed: bool
    fewest_tiles: int
    most_tiles: int
    repeats: bool = False

    @classmethod
    def of(cls, solved: Arrangement) -> Forecast:
        depth = solved.recursion.depth if solved.recursion else None
        counts = solved.count, solved.count
        return cls(solved.whole, solved.holes, depth, solved.mixed, *counts, solved.repeats)


class MixedSizes(NamedTuple):
    layout: Layout | DetailLayout
    tiles: int | None  # None leaves the number to the layout.
    toward: FocalPoint
    reaches_count: bool  # A user's layout may stop splitting short of `tiles`.


@dataclass(frozen=True, repr=False)
class Plan:
    """A rectangle with one hole or none. Unless it is `blank`, it is certain to have a tiling."""

    whole: Window
    holes: tuple[Cell, ...]
    seed: int
    order: str
    sizes: MixedSizes | None  # None is tiles of one size.
    blank: bool
    # Tiles of one size are turned to suit this picture.
    picture: DetailLayout | None = field(default=None, kw_only=True)

    def forecast(self) -> Forecast:
        fewest, most = (0, 0) if self.blank else self._count_unit_tiles()
        if self.sizes:
            fewest = min(fewest, self.sizes.tiles or 0) if self.sizes.reaches_count else 0
        depth = self.whole.rows.bit_length() - 1 if self._is_recursive() else None
        return Forecast(self.whole, self.holes, depth, bool(self.sizes), fewest, most)

    @reusable
    def solve(self) -> Arrangement:
        if self.blank:
            return self._leave_blank()
        if self._is_recursive():
            return golomb(self.whole.rows, self.holes[0], self.order)
        if self.picture:
            tiled = self._lay_tiles()
            return self.picture.turn(replace(tiled, given=split_fully(tiled.given)), self.seed)
        if not self.sizes:
            return self._lay_tiles()
        layout, tiles, toward, _ = self.sizes
        board = BoardFacts(*self.whole[2:], self.holes, toward, self.seed)
        return layout.split(self._lay_tiles(), board, tiles)

    def _is_recursive(self) -> bool:
        return is_golomb_size(*self.whole[2:]) and not (self.sizes or self.blank or self.picture)

    def _count_unit_tiles(self) -> tuple[int, int]:
        """Returns the fewest and the most that there can be, were they all of scale 1."""
        return self.whole.area // 3, self.whole.area // 3

    def _leave_blank(self) -> Listed:
        return Listed(self.whole, self.holes, Tiles.none())

    def _lay_tiles(self) -> Listed:
        """Returns tiles of one size, or for mixed sizes the largest Ls, which are then split."""
        from ..solvers.rectangles import tile_rectangle

        rows, cols, hole = self.whole.rows, self.whole.cols, next(iter(self.holes), None)
        if is_golomb_size(rows, cols):
            return Listed(self.whole, self.holes, golomb(rows, self.holes[0]).coarsest())
        tiles = tile_rectangle(rows, cols, hole, self.seed, coarse=bool(self.sizes))
        return Listed(self.whole, self.holes, tiles)
