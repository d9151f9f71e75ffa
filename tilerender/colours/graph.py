"""Colours the adjacency graph of any tiling.

It is planar, so four colours always suffice. That of a repeat is not, and may need more.
"""

from collections.abc import Container, Sequence
from itertools import count, pairwise, permutations

import numpy as np

from ..tiling.tiles import Array

Graph = Sequence[Sequence[int]]

_MAX_UNDONE = 60_000

_UNCOLOURED = 4
_CHAIN_LIMITS = (32, 512, 8192)  # Short Kempe chains first: they keep the work near linear.
_REPAIR_RADII = (2, 3, 4, 6, 9)


class ExactSearch:
    """Colours the vertices in `domains`, each from its own bit set; others are ignored."""

    def __init__(self, graph: Graph, domains: dict[int, int]) -> None:
        self.exhausted = False  # True once it is proved that no colouring exists.
        self.conflict = 0  # The last vertex that was left without a colour.
        self._graph = graph
        self._domains = dict(domains)
        self._trail: list[tuple[int, int]] = []  # (vertex, its domain before), for undoing.

    def run(self) -> dict[int, int] | None:
        domains, trail = self._domains, self._trail
        vertices = list(domains)
        settled = [vertex for vertex in vertices if domains[vertex].bit_count() <= 1]
        consistent = all(self._assign(vertex, domains[vertex]) for vertex in settled)
        choices: list[tuple[int, int, int, int, int]] = []
        near = far = undone = 0
        while True:
            if consistent:
                # Go on next to what is already coloured, so that conflicts show early.
                while near < len(trail) and domains[trail[near][0]].bit_count() == 1:
                    near += 1
                while far < len(vertices) and domains[vertices[far]].bit_count() == 1:
                    far += 1
                if far == len(vertices):
                    return {vertex: bits.bit_length() - 1 for vertex, bits in domains.items()}
                vertex = trail[near][0] if near < len(trail) else vertices[far]
                untried, mark = domains[vertex], len(trail)
            elif choices and undone < _MAX_UNDONE:
                vertex, untried, mark, near, far = choices.pop()
                undone += len(trail) - mark
                domains.update(reversed(trail[mark:]))
                del trail[mark:]
            else:
                self.exhausted = not choices
                return None
            colour = untried & -untried
            if untried != colour:
                choices.append((vertex, untried ^ colour, mark, near, far))
            consistent = self._assign(vertex, colour)

    def _assign(self, vertex: int, colour: int) -> bool:
        """Gives a vertex its colour, and every vertex that is then left with one."""
        domains, trail = self._domains, self._trail
        trail.append((vertex, domains[vertex]))
        domains[vertex] = colour
        forced = [vertex]
        for member in forced:
            if not (taken := domains[member]):
                self.conflict = member
                return False
            for other in self._graph[member]:
                if (before := domains.get(other, 0)) & taken:
                    trail.append((other, before))
                    domains[other] = left = before ^ taken
                    if left.bit_count() <= 1:
                        forced.append(other)
        return True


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


def colour_sparingly(graph: Graph) -> list[int]:
    """Colours greedily in smallest-last order, with four colours. Where stuck, it tries Kempe
    chains, then a search. The vertices on which those fail get further colours."""
    colours = [_UNCOLOURED] * len(graph)
    lowest_free = [(~used & (used + 1)).bit_length() - 1 for used in range(16)] * 2
    for vertex in _smallest_last(graph):
        used = 0
        for other in graph[vertex]:
            used |= 1 << colours[other]
        colours[vertex] = lowest_free[used]
        if colours[vertex] == _UNCOLOURED and not _free_a_colour(graph, colours, vertex):
            _repair(graph, colours, vertex)
    for vertex in [each for each, colour in enumerate(colours) if colour == _UNCOLOURED]:
        taken = {colours[other] for other in graph[vertex]}
        colours[vertex] = next(colour for colour in count() if colour not in taken)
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
