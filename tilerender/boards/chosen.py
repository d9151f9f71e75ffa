"""All the tilings of a board, and one of them by its number."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ..model.arrangement import Listed
from ..model.errors import InputError, NoTilingError
from ..model.region import Region
from ..model.tiles import Array, Tiles
from ..model.vocabulary import count_of
from ..model.window import Cell, Window


@dataclass(frozen=True, eq=False, repr=False)
class ChosenTiling:
    mask: Array
    holes: tuple[Cell, ...]
    number: int = 1
    blank = False
    order = None

    def forecast(self) -> None:
        """Nothing is known of it until the search has come that far."""

    def solve(self) -> Listed:
        if found := next(self.list_from_here(), None):
            return found
        if not (count := self.count_up_to(self.number)):
            raise NoTilingError("this board has no tiling")
        raise InputError(f"solution: this board has only {count_of(count, 'tiling')}")

    def list_from_here(self) -> Iterator[Listed]:
        from ..regions.listing import as_tiles

        return map(self._arrange, map(as_tiles, islice(self._search(), self.number - 1, None)))

    def count_up_to(self, most: int) -> int:
        return sum(1 for _ in islice(self._search(), most))

    def _search(self) -> Iterator[list[tuple[int, int, int]]]:
        from ..regions.listing import list_tilings

        return list_tilings(Region(self.mask, self.holes).covered_cells())

    def _arrange(self, tiles: Tiles) -> Listed:
        region = None if self.mask.all() else Region(self.mask)
        return Listed(Window(0, 0, *self.mask.shape), self.holes, tiles, region=region)
