"""Colours the adjacency graph of any tiling.

It is planar, so four colours always suffice. That of a repeat is not, and may need more.
"""

from collections.abc import Container, Sequence
from itertools import count, pairwise, permutations

import numpy as np

from ..model.errors import LimitError
from ..model.tiles import Array
from .exact import ExactSearch, Graph

_UNCOLOURED = 4
_CHAIN_LIMITS = (32, 512, 8192)  # Short Kempe chains first: they keep the work near linear.
_REPAIR_RADII = (2, 3, 4, 6, 9)


def graph_of(pairs: Array, vertices: int) -> Graph:
    """Turns sorted pairs into sorted lists of each vertex's neighbours."""
    own, others = np.concatenate([pairs[:, ::-1], pairs]).T
    flat = tuple(others[np.argsort(own, kind="stable")].tolist())
    ends = np.bincount(own, minlength=vertices).cumsum().tolist()
    return [flat[start:end] for start, end in pairwise([0, *ends])]


def two_colour(graph: Graph) -> list[int] | None:
    colours = ExactSearch(graph, dict.fromkeys(range(len(graph)), 0b11)).run()
    return None if colours is None else list(colours.values())


def three_colour(graph: Graph) -> list[int] | str:
    """Returns a colouring with three colours, or else the verdict "impossible" or "not found"."""
    search = ExactSearch(graph, dict.fromkeys(range(len(graph)), 0b111))
    if (colours := search.run()) is not None:
        return list(colours.values())
    if search.exhausted:
        return "impossible"
    # The search may have stuck on a small obstacle, which it can settle when that stands alone.
    for radius in _REPAIR_RADII[:3]:
        local = ExactSearch(graph, dict.fromkeys(_ball(graph, search.conflict, radius), 0b111))
        if local.run() is None and local.exhausted:
            return "impossible"
    return "not found"


def four_colour(graph: Graph) -> list[int]:
    """Colours greedily in smallest-last order. Where stuck, it tries Kempe chains, then a
    search."""
    if _UNCOLOURED in (colours := _try_four_colours(graph)):
        raise LimitError(
            "the bounded search found no colouring with four colours; please report this"
        )
    return colours


def colour_sparingly(graph: Graph) -> list[int]:
    """Like `four_colour`, but the vertices on which that would fail get further colours."""
    colours = _try_four_colours(graph)
    for vertex in [each for each, colour in enumerate(colours) if colour == _UNCOLOURED]:
        taken = {colours[other] for other in graph[vertex]}
        colours[vertex] = next(colour for colour in count() if colour not in taken)
    return colours


def _try_four_colours(graph: Graph) -> list[int]:
    colours = [_UNCOLOURED] * len(graph)
    lowest_free = [(~used & (used + 1)).bit_length() - 1 for used in range(16)] * 2
    for vertex in _smallest_last(graph):
        used = 0
        for other in graph[vertex]:
            used |= 1 << colours[other]
        colours[vertex] = lowest_free[used]
        if colours[vertex] == _UNCOLOURED and not _free_a_colour(graph, colours, vertex):
            _repair(graph, colours, vertex)
    return colours


def _smallest_last(graph: Graph) -> list[int]:
    """The reverse of an order that always removes a vertex of the lowest degree, or of 3."""
    degrees = [len(others) for others in graph]
    # A planar graph always has a vertex of degree 5 or less. Stale entries are skipped.
    easy = [vertex for vertex, degree in enumerate(degrees) if degree <= 3]
    fours, fives = ([v for v, degree in enumerate(degrees) if degree == d] for d in (4, 5))
    waiting = {3: easy, 4: fours, 5: fives}
    removed, rest = [], list(range(len(graph)))  # In a repeat, all may have six neighbours.
    while stack := easy or fours or fives or rest:
        vertex = stack.pop()
        if degrees[vertex] >= 0:
            degrees[vertex] = -1
            removed.append(vertex)
            for other in graph[vertex]:
                degrees[other] = degree = degrees[other] - 1
                if 3 <= degree <= 5:
                    waiting[degree].append(other)
    return removed[::-1]


def _free_a_colour(graph: Graph, colours: list[int], vertex: int) -> bool:
    """Frees a colour for `vertex` by swapping two colours along connected chains."""
    for limit in _CHAIN_LIMITS:
        for freed, other in permutations(range(4), 2):
            starts = [near for near in graph[vertex] if colours[near] == freed]
            blockers = {near for near in graph[vertex] if colours[near] == other}
            if chain := chain_from(graph, colours, starts, (freed, other), blockers, limit):
                swap_colours(colours, chain, (freed, other))
                colours[vertex] = freed
                return True
    return False


def swap_colours(colours: list[int], chain: list[int], two: tuple[int, int]) -> None:
    for member in chain:
        colours[member] = sum(two) - colours[member]


def chain_from(
    graph: Graph,
    colours: list[int],
    starts: list[int],
    two: tuple[int, int],
    blockers: Container[int],
    limit: int,
) -> list[int]:
    """Returns all that two colours connect to `starts`, or nothing if that holds a blocker."""
    chain, seen = list(starts), set(starts)
    for member in chain:
        if member in blockers or len(chain) > limit:
            return []
        for near in graph[member]:
            if colours[near] in two and near not in seen:
                seen.add(near)
                chain.append(near)
    return chain


def _repair(graph: Graph, colours: list[int], vertex: int) -> None:
    """Recolours ever larger surroundings of `vertex`, leaving the rest as it is. It may fail."""
    for radius in _REPAIR_RADII:
        region = {
            near: 0b1111
            for near in _ball(graph, vertex, radius)
            if near == vertex or colours[near] != _UNCOLOURED
        }
        for member in region:
            for outside in (near for near in graph[member] if near not in region):
                region[member] &= ~(1 << colours[outside])
        if (found := ExactSearch(graph, region).run()) is not None:
            for member, colour in found.items():
                colours[member] = colour
            return


def _ball(graph: Graph, centre: int, radius: int) -> Sequence[int]:
    found = {centre: None}
    for _ in range(radius):
        found |= dict.fromkeys(other for member in found for other in graph[member])
    return list(found)
