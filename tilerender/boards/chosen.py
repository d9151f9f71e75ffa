"""All the tilings of a board, and one of them by its number."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..model.arrangement import Listed
from ..model.errors import InputError, NoTilingError
from ..model.region import Region
from ..model.reuse import reusable
from ..model.tiles import Array, Tiles
from ..model.vocabulary import count_of
from ..model.window import Cell, Window

_MOST_KEPT = 512

_Placements = list[tuple[int, int, int]]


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
        if self.number <= _MOST_KEPT:  # The figures of a sheet share one search.
            batch = 1 << (self.number - 1).bit_length()
            found = iter(_list_first(self._covered().tobytes(), self.mask.shape, batch))
        else:
            found = _search(self._covered())
        placements = next(islice(found, self.number - 1, None), None)
        if placements is not None:
            return self._arrange(placements)
        if not (count := self.count_up_to(self.number)):
            raise NoTilingError("this board has no tiling")
        raise InputError(f"solution: this board has only {count_of(count, 'tiling')}")

    def list_all(self) -> Iterator[Listed]:
        return map(self._arrange, _search(self._covered()))

    def count_up_to(self, most: int) -> int:
        return sum(1 for _ in islice(_search(self._covered()), most))

    def _covered(self) -> Array:
        return Region(self.mask, self.holes).covered_cells()

    def _arrange(self, placements: _Placements) -> Listed:
        tiles = Tiles.of(*np.array(sorted(placements), np.int64).reshape(-1, 3).T)
        region = None if self.mask.all() else Region(self.mask)
        return Listed(Window(0, 0, *self.mask.shape), self.holes, tiles, region=region)


@reusable
def _list_first(cells: bytes, shape: tuple[int, ...], count: int) -> list[_Placements]:
    return list(islice(_search(np.frombuffer(cells, bool).reshape(shape)), count))


def _search(covered: Array) -> Iterator[_Placements]:
    from ..regions.listing import list_tilings

    return list_tilings(covered)
