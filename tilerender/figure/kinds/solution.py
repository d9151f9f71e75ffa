"""One of all the tilings of a board, by its number."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...base.errors import InputError, NoTilingError
from ...base.vocabulary import count_of
from ...readers.regions import USUAL_TRACING
from ...solving.regions.counting import list_tilings
from ...tiling.arrangement import Listed
from ...tiling.region import Region
from ...tiling.tiles import Array, Tiles
from ...tiling.window import Cell, Window
from ..options.table import Options
from ..rules import Rule
from . import find_kind
from .base import Kind, Request
from .rectangle import choose_hole
from .region import RegionBoard, list_holes_in


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Kind):
    rules = (
        Rule(
            "sizes tiles toward trim shuffle surround blank edge repeat",
            "solution names one tiling; leave {} out",
        ),
        Rule("input tiling", "solution chooses among a board's tilings; give a size or a region"),
    )

    mask: Array
    holes: tuple[Cell, ...]
    number: int = 1

    @classmethod
    def from_options(cls, options: Options, request: Request | None = None) -> "Solution":
        """As on any board that is drawn, a rectangle that needs a hole gets one."""
        mask = _trace(options)
        if options.find("region word holes"):
            return cls(mask, list_holes_in(mask, options), options.solution or 1)
        holes = choose_hole(Window(0, 0, *mask.shape), options, (0, 0))
        return cls(mask, holes, options.solution or 1)

    @classmethod
    def with_given_holes(cls, options: Options) -> "Solution":
        return cls(mask := _trace(options), list_holes_in(mask, options))

    def solve(self) -> Listed:
        count = 0
        for count, placements in enumerate(list_tilings(self.list_covered()), 1):
            if count == self.number:
                return self._arrange(placements)
        if not count:
            raise NoTilingError("this board has no tiling")
        raise InputError(f"solution: this board has only {count_of(count, 'tiling')}")

    def list_all(self) -> Iterator[Listed]:
        return map(self._arrange, list_tilings(self.list_covered()))

    def list_covered(self) -> Array:
        return Region(self.mask, self.holes).covered_cells()

    def _arrange(self, placements: list[tuple[int, int, int]]) -> Listed:
        tiles = Tiles.of(*np.array(sorted(placements), np.int64).reshape(-1, 3).T)
        region = None if self.mask.all() else Region(self.mask)
        return Listed(Window(0, 0, *self.mask.shape), self.holes, tiles, region=region)


def _trace(options: Options) -> Array:
    kind = find_kind(Options(word=options.word, shuffle=True))
    assert issubclass(kind, RegionBoard)
    return kind.trace(options, options.size, USUAL_TRACING).mask
