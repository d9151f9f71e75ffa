"""Covers leftover cells three at a time, or proves that some must stay bare however the rest is
tiled. Those that remain are moved to where they show least."""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..model.tiles import Array
from .packing import Packing, Path, search

_NEAR = 16  # Leftovers further apart than this are first walked closer.
_HOP = 8
_LOOKED_AT = 2500  # Cells, in looking for partners by the way that tiles go.
_HIDING_PLACES = ((5, 1200), (4, 300), (1, 10**7))  # An exposure, and how many cells to look at.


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
    nearest: Path = others[
        np.argsort((rows - row) ** 2 + (cols - col) ** 2, kind="stable")
    ].tolist()
    return nearest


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
    if len(found) < 2:
        return found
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
