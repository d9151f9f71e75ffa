"""Local obstructions: sets of cells of which some must stay bare, however the rest is tiled."""

from typing import NamedTuple

from .packing import Packing
from .search import search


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
