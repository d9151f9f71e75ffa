"""Tiles as much of a region as can be, and proves how much cannot.

The problem is NP-complete, but nearly all of a real region is easy. Bricks and a greedy pass
leave a few cells over. Those are covered three at a time by exact search on the tiles between
them, in rounds of growing effort. Between rounds, local obstructions and each part's area give
a lower bound, and the work stops when it is met.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...base.errors import NoTilingError, UndecidedError
from ...base.running import track
from ...base.vocabulary import write_cells
from ...tiling.splitting import split
from ...tiling.tiles import Array, Tiles
from .packing import Packing, Path, exposure, parts_of, search
from .shuffle import shuffle_tiles

_NEAR = 16  # Leftovers further apart than this are first walked closer.
_HOP = 8
_LOOKED_AT = 2500  # Cells, in looking for partners by the way that tiles go.
_HIDING_PLACES = ((5, 1200), (4, 300), (1, 10**7))  # An exposure, and how many cells to look at.

_QUICK_ROUNDS = 2
_WHOLE_BUDGET = 150_000
_STEPS = 6_000_000  # For all searches together, and ten more for each cell.
_MOST_NAMED = 30
_MEND = "; --trim leaves out the fewest cells"


class Effort(NamedTuple):
    radii: tuple[int, ...]  # Of the strips that are lifted.
    budget: int
    far: bool  # Whether partners may be anywhere in the part.
    choice: int = 2  # Partners are two among this many of the nearest.


def join(packing: Packing, cell: int, loose: set[int], effort: Effort, draw: random.Random) -> None:
    """Tries to cover the cell and two more of the `loose` leftovers, which it keeps up to date."""
    if (count := min(effort.choice, len(loose) - 1)) < 2:
        return
    others = packing.nearest(cell, loose.__contains__, count, _LOOKED_AT)
    if len(others) < 2 and effort.far:
        others = _as_the_crow_flies(packing, cell, loose)[: effort.choice]
    if len(others) < 2:
        return
    if len(others) > 2:
        others = some_of(others, 2, draw)
    paths = []
    for other in others:
        if len(path := packing.path(other, cell)) > _NEAR:
            loose.remove(other)
            loose.add(other := walk(packing, path[: -_NEAR // 2], effort))
            path = packing.path(other, cell)
        paths.append(path)
    if max(map(len, paths)) > 4 * _NEAR:
        return
    for radius in effort.radii:
        lifted = packing.with_their_tiles(packing.ball(paths[0] + paths[1], radius))
        left = lifted & packing.leftovers
        cells = packing.in_order(lifted, cell)
        if (tiles := search(packing, cells, effort.budget, len(left) - 3).tiles) is not None:
            pinned = len(left - loose)
            loose -= left
            loose.update(sorted(packing.relay(cells, tiles))[pinned:])
            return


def walk(packing: Packing, path: Path, effort: Effort, goal: set[int] | None = None) -> int:
    """Moves the leftover at the path's start toward its end, and if it can into the `goal` there.
    Returns where it is then. Other leftovers stay put."""
    cell = path[0]
    for start in range(0, max(1, len(path) - 1), _HOP):
        hop = path[start : start + _HOP + 1]
        last = start + _HOP + 1 >= len(path)
        for radius in effort.radii:
            lifted = packing.with_their_tiles(packing.ball([cell, *hop], radius + 1))
            lifted -= (lifted & packing.leftovers) - {cell}
            cells = packing.in_order(lifted, hop[-1])
            ends = goal if last and goal else set(packing.ball(hop[-1:], 2))
            if (tiles := search(packing, cells, effort.budget, 1, ends).tiles) is not None:
                (cell,) = packing.relay(cells, tiles)
                break
        else:
            break
    return cell


def hide(packing: Packing, cell: int, exposure: Array) -> None:
    """Moves a leftover to a corner nearby, which is then only rounded; or else to an edge."""
    exposed = exposure.ravel().data
    for least, most in _HIDING_PLACES:

        def suits(other: int, least: int = least) -> bool:
            return exposed[other] >= least and other not in packing.leftovers

        for end in packing.nearest(cell, suits, 3, most) if exposed[cell] < least else ():
            goal = set(filter(suits, packing.ball([end], 4)))
            cell = walk(packing, packing.path(cell, end), Effort((1, 3), 1500, True), goal)
            if exposed[cell] >= least:
                break


def some_of(cells: Iterable[int], count: int, draw: random.Random) -> Path:
    """Only `random()` is promised to give the same numbers in every version of Python."""
    return sorted(sorted(cells), key=lambda _: draw.random())[:count]


def _as_the_crow_flies(packing: Packing, cell: int, loose: set[int]) -> Path:
    others = np.array(sorted(loose - {cell}), int)
    others = others[packing.parts.ravel()[others] == packing.part[cell]]
    (rows, cols), (row, col) = np.divmod(others, packing.width), divmod(cell, packing.width)
    order = np.argsort((rows - row) ** 2 + (cols - col) ** 2, kind="stable")
    return list(others[order].tolist())


class Obstruction(NamedTuple):
    cells: frozenset[int]
    bare: int  # At least this many of them.


def obstruction_at(packing: Packing, cell: int, radius: int, budget: int) -> Obstruction | None:
    """Tries to cover a ball round the cell, with tiles that may reach out of it."""
    ball = packing.ball([cell], radius)
    inside = set(ball)
    rim = [other for other in packing.ball([cell], radius + 2) if other not in inside]
    cells, bare = ball + rim, 0
    # No more can be proved than the present tiles leave bare.
    while bare < len(inside & packing.leftovers):
        if not search(packing, cells, budget, bare, optional=len(rim)).exhausted:
            break
        bare += 1
    return Obstruction(frozenset(ball), bare) if bare else None


def strongest(found: list[Obstruction]) -> list[Obstruction]:
    """Some that share no cell, so that their counts add up. Small ones leave room for more."""
    by_yield = sorted(found, key=lambda each: (len(each.cells) / each.bare, min(each.cells)))
    by_count = sorted(found, key=lambda each: (-each.bare, len(each.cells), min(each.cells)))
    choices = map(_disjoint, (by_yield, by_count))
    return max(choices, key=lambda chosen: sum(each.bare for each in chosen))


def _disjoint(ranked: list[Obstruction]) -> list[Obstruction]:
    chosen, taken = [], set[int]()
    for each in ranked:
        if taken.isdisjoint(each.cells):
            chosen.append(each)
            taken |= each.cells
    return chosen


# Each round: the effort of joining, then the radii of the balls that are tried as obstructions.
_ROUNDS = (
    (Effort((0, 1, 2), 1000, far=False), (1, 2, 3)),
    (Effort((0, 1, 2, 3), 4000, far=True), (4, 5)),
    (Effort((2, 4), 10_000, far=True, choice=3), (3, 7)),
    (Effort((3, 5), 30_000, far=True, choice=4), (5, 10)),
    *((Effort((1, 2, 3), 4000, far=True, choice=3 + n % 6), (4 + n % 9,)) for n in range(18)),
    (Effort((4, 7), 100_000, far=True, choice=4), (8, 14)),
)


def tile_exactly(mask: Array, seed: int, laid: Tiles | None = None) -> Tiles:
    """Tiles all of the mask, or raises NoTilingError with a proof, or else UndecidedError."""
    _require_no_plain_obstacle(mask)
    solver = _Solver(Packing(mask, laid), seed)
    solver.run(len(_ROUNDS), until_proof=True)
    packing = solver.packing
    if proofs := [each for found in solver.proofs.values() for each in found]:
        cells = sorted(map(packing.cell, min(proofs, key=lambda each: len(each.cells)).cells))
        raise NoTilingError(
            "no tiling exists: a search of every way shows that these cells cannot all be covered, "
            f"wherever the other tiles lie: {write_cells(cells, _MOST_NAMED)}{_MEND}"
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
    exposed = exposure(np.pad(mask, 1))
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
        parts = self.by_part().items()
        return {part: cells for part, cells in parts if len(cells) > self.bound(part)}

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


def _require_no_plain_obstacle(mask: Array) -> None:
    parts = parts_of(mask)
    areas = np.bincount(parts.ravel())[1:]
    if (total := int(mask.sum())) % 3:
        reason = f"its area, {total:,}, is not a multiple of 3"
    elif total > areas.sum():
        cells = np.argwhere(mask & (parts == 0)).tolist()
        reason = f"no tile fits on the cells {write_cells(cells, _MOST_NAMED)}"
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
