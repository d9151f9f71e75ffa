"""Tiles as much of a region as can be, and proves how much cannot.

The problem is NP-complete, but nearly all of a real region is easy. Bricks and a greedy pass
leave a few cells over. Those are covered three at a time by exact search on the tiles between
them, in rounds of growing effort. Between rounds, local obstructions and each part's area give
a lower bound, and the work stops when it is met.
"""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..model.errors import NoTilingError, UndecidedError
from ..model.progress import track
from ..model.splitting import split
from ..model.tiles import Array, Tiles
from .mending import Effort, Obstruction, hide, join, obstruction_at, some_of, strongest
from .packing import Packing, search
from .parts import exposure, parts_of, with_border
from .shuffle import shuffle_tiles

# Each round: the effort of joining, then the radii of the balls that are tried as obstructions.
_ROUNDS = (
    (Effort((0, 1, 2), 1000, far=False), (1, 2, 3)),
    (Effort((0, 1, 2, 3), 4000, far=True), (4, 5)),
    (Effort((2, 4), 10_000, far=True, choice=3), (3, 7)),
    (Effort((3, 5), 30_000, far=True, choice=4), (5, 10)),
    *((Effort((1, 2, 3), 4000, far=True, choice=3 + n % 6), (4 + n % 9,)) for n in range(18)),
    (Effort((4, 7), 100_000, far=True, choice=4), (8, 14)),
)
_QUICK_ROUNDS = 2
_WHOLE_BUDGET = 150_000
_STEPS = 6_000_000  # For all searches together, and ten more for each cell.


def tile_exactly(mask: Array, seed: int, laid: Tiles | None = None) -> Tiles:
    """Tiles all of the mask, or raises NoTilingError with a proof, or else UndecidedError."""
    _require_no_plain_obstacle(mask)
    solver = _Solver(Packing(mask, laid), seed)
    solver.run(len(_ROUNDS), until_proof=True)
    packing = solver.packing
    if proofs := [each for found in solver.proofs.values() for each in found]:
        cells = min((each.cells for each in proofs), key=len)
        raise NoTilingError(
            "no tiling exists: a search of every way shows that these cells cannot all be covered, "
            f"wherever the other tiles lie: {_list_cells(sorted(map(packing.cell, cells)))}{_MEND}"
        )
    if packing.leftovers:
        raise UndecidedError(
            f"the search gave up with {len(packing.leftovers):,} cells bare, and without a proof "
            f"that no tiling exists; try another --seed{_MEND.replace(';', ', or')}"
        )
    return packing.tiles()


def tile_most(
    mask: Array, seed: int, laid: Tiles | None = None, quickly: bool = False
) -> tuple[Tiles, int]:
    """Tiles as much of the mask as it can, and moves the bare cells to its edge.

    Also returns how many cells it is proved that any tiling leaves bare."""
    solver = _Solver(packing := Packing(mask, laid), seed)
    solver.run(_QUICK_ROUNDS if quickly else len(_ROUNDS), until_proof=False)
    exposed = exposure(with_border(mask))
    limit = packing.steps + _STEPS // 3
    for cell in sorted(packing.leftovers):
        if packing.steps < limit:
            hide(packing, cell, exposed)
    unreachable = int(mask.sum() - np.count_nonzero(packing.parts))
    return packing.tiles(), unreachable + sum(map(solver.bound, solver.by_part()))


def start_from_half_scale(mask: Array, seed: int) -> Tiles | None:
    """Covers most of the mask with unit tiles, by splitting a tiling of it at half the scale.

    Those that the solver then leaves alone merge back into large ones, so that small tiles remain
    only along the edge.
    """
    rows, cols = mask.shape
    blocks = mask[: rows & ~1, : cols & ~1].reshape(rows // 2, 2, cols // 2, 2)
    half = np.asarray(blocks.all(axis=(1, 3)))
    if np.count_nonzero(half) < 3:
        return None
    start = start_from_half_scale(half, seed)
    tiles, _ = tile_most(half, seed, start, quickly=True)  # The rest is tiled at our scale.
    tiles = shuffle_tiles(tiles, seed) if start is None else tiles
    return split(Tiles.of(2 * tiles.row, 2 * tiles.col, tiles.notch, 2)) if len(tiles) else None


class _Solver:
    def __init__(self, packing: Packing, seed: int) -> None:
        self.packing, self._draw = packing, random.Random(seed)
        self.proofs: dict[int, list[Obstruction]] = defaultdict(list)  # By part.
        self._areas: list[int] = np.bincount(packing.parts.ravel()).tolist()
        self._limit = _STEPS + 10 * sum(self._areas[1:])

    def by_part(self) -> dict[int, list[int]]:
        leftovers = defaultdict(list)
        for cell in sorted(self.packing.leftovers):
            leftovers[self.packing.part[cell]].append(cell)
        return leftovers

    def bound(self, part: int) -> int:
        bare = sum(each.bare for each in strongest(self.proofs.get(part, [])))
        return bare + (self._areas[part] - bare) % 3

    def run(self, rounds: int, until_proof: bool) -> None:
        for number, (effort, radii) in enumerate(_ROUNDS[:rounds]):
            self._join_all(effort)
            for cells in self._find_unsettled().values():
                self._prove(cells, radii, effort.budget, until_proof)
            for part, cells in self._find_unsettled().items() if number in (1, 3) else ():
                self._search_whole(part, cells, _WHOLE_BUDGET // (4 - number))
            if until_proof and self.proofs:
                return

    def _find_unsettled(self) -> dict[int, list[int]]:
        return {
            part: cells for part, cells in self.by_part().items() if len(cells) > self.bound(part)
        }

    def _join_all(self, effort: Effort) -> None:
        """Until a pass covers nothing more."""
        packing, before = self.packing, None
        while before != len(packing.leftovers):
            before, loose = len(packing.leftovers), set[int]()
            for part, cells in self._find_unsettled().items():
                free = set(cells)
                for each in strongest(self.proofs.get(part, [])):  # These cannot all be covered.
                    free -= set(some_of(each.cells & free, each.bare, self._draw))
                loose |= free
            for cell in track(sorted(loose), len(loose)):
                if cell in loose and packing.steps < self._limit:
                    join(packing, cell, loose, effort, self._draw)

    def _prove(self, cells: list[int], radii: tuple[int, ...], budget: int, one: bool) -> None:
        for cell in track(cells, len(cells)):
            for radius in radii:
                if self.packing.steps > self._limit or (one and self.proofs):
                    return
                if found := obstruction_at(self.packing, cell, radius, budget):
                    self.proofs[self.packing.part[cell]].append(found)

    def _search_whole(self, part: int, leftovers: list[int], budget: int) -> None:
        packing, bare = self.packing, len(leftovers)
        if self._areas[part] > budget // 2 or packing.steps > self._limit:
            return
        whole = set(packing.ball(leftovers[:1], self._areas[part]))
        cells = packing.in_order(whole, leftovers[0])
        while bare > self.bound(part) and packing.steps < self._limit:
            found = search(packing, cells, budget, bare - 3)
            if found.tiles is None:
                if found.exhausted:
                    self.proofs[part].append(Obstruction(frozenset(whole), bare))
                return
            bare = len(packing.relay(cells, found.tiles))


_MEND = "; --trim leaves out the fewest cells"


def _require_no_plain_obstacle(mask: Array) -> None:
    parts = parts_of(mask)
    areas = np.bincount(parts.ravel())[1:]
    if (total := int(mask.sum())) % 3:
        reason = f"its area, {total:,}, is not a multiple of 3"
    elif total > areas.sum():
        reason = (
            f"no tile fits on the cells {_list_cells(np.argwhere(mask & (parts == 0)).tolist())}"
        )
    elif (areas % 3).any():
        part = int(np.flatnonzero(areas % 3)[0])
        row, col = np.argwhere(parts == part + 1)[0]
        reason = (
            f"the part that holds cell {row},{col}, which no tile can join to the rest, has an "
            f"area of {areas[part]:,}, not a multiple of 3"
        )
    else:
        return
    raise NoTilingError(f"no tiling exists: {reason}{_MEND}")


def _list_cells(cells: Sequence[Sequence[int]]) -> str:
    more = f" and {len(cells) - 30:,} more round them" if len(cells) > 30 else ""
    return " ".join(f"{row},{col}" for row, col in cells[:30]) + more
