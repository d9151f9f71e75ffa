"""Colours the adjacency graph of any tiling.

It is planar, so four colours always suffice. That of a repeat is not, and may need more.
"""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count, pairwise, takewhile

import numpy as np

from ..base.running import track
from ..tiling.tiles import Array

Graph = Sequence[Sequence[int]]

_MAX_UNDONE = 60_000

_UNCOLOURED = 4
_FARTHEST_REPAIR = 9

_SWEEPS, _CHOICES, _SHORT_CHAIN = 4, 8, 16  # In colouring by cost.


def _search(graph: Graph, domains: dict[int, int]) -> dict[int, int] | None:
    """Colours the vertices in `domains`, each from its own bit set, and ignores the others.

    It returns None if there is no such colouring, or if it has tried for too long.
    """
    trail: list[tuple[int, int]] = []  # (vertex, its domain before), for undoing.

    def assign(vertex: int, colour: int) -> bool:
        """Gives a vertex its colour, and every vertex that is then left with one."""
        trail.append((vertex, domains[vertex]))
        domains[vertex] = colour
        forced = [vertex]
        for member in forced:
            if not (taken := domains[member]):
                return False
            for other in graph[member]:
                if (before := domains.get(other, 0)) & taken:
                    trail.append((other, before))
                    domains[other] = left = before ^ taken
                    if left.bit_count() <= 1:
                        forced.append(other)
        return True

    vertices = list(domains)
    settled = [vertex for vertex in vertices if domains[vertex].bit_count() <= 1]
    consistent = all(assign(vertex, domains[vertex]) for vertex in settled)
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
            return None
        colour = untried & -untried
        if untried != colour:
            choices.append((vertex, untried ^ colour, mark, near, far))
        consistent = assign(vertex, colour)


def graph_of(pairs: Array, vertices: int) -> Graph:
    """Turns sorted pairs into sorted lists of each vertex's neighbours."""
    own, others = np.concatenate([pairs[:, ::-1], pairs]).T
    flat = tuple(others[np.argsort(own, kind="stable")].tolist())
    ends = np.bincount(own, minlength=vertices).cumsum().tolist()
    return [flat[start:end] for start, end in pairwise([0, *ends])]


def colour_fewest(graph: Graph) -> list[int]:
    """It tries three colours first. That search takes the lowest, so it uses two if they do."""
    found = _search(graph, dict.fromkeys(range(len(graph)), 0b111))
    return colour_sparingly(graph) if found is None else list(found.values())


def colour_sparingly(graph: Graph) -> list[int]:
    """Colours greedily with four colours, the most crowded first. Where stuck, it searches nearby.
    The vertices on which that fails get further colours."""
    colours = [_UNCOLOURED] * len(graph)
    lowest_free = [(~used & (used + 1)).bit_length() - 1 for used in range(16)] * 2
    for vertex in sorted(range(len(graph)), key=lambda each: -len(graph[each])):
        used = 0
        for other in graph[vertex]:
            used |= 1 << colours[other]
        colours[vertex] = lowest_free[used]
        if colours[vertex] == _UNCOLOURED:
            _repair(graph, colours, vertex)
    stuck = [vertex for vertex, colour in enumerate(colours) if colour == _UNCOLOURED]
    return take_lowest(graph, colours, stuck)


def take_lowest(graph: Graph, colours: list[int], vertices: Iterable[int]) -> list[int]:
    """Gives each of these in turn the lowest colour that its neighbours leave free."""
    for vertex in vertices:
        taken = {colours[other] for other in graph[vertex]}
        colours[vertex] = next(colour for colour in count() if colour not in taken)
    return colours


def swap_along_chain(
    graph: Graph, colours: list[int], start: int, colour: int, fixed: Container[int], limit: int
) -> dict[int, int]:
    """Returns the changes that give `start` a colour, by swapping it with its own in all that the
    two connect. There are none if that chain is too long, or holds a vertex that is `fixed`."""
    other = {colours[start]: colour, colour: colours[start]}
    chain, changes = [start], {start: colour}
    for member in chain:
        if member in fixed or len(chain) > limit:
            return {}
        for near in graph[member]:
            if colours[near] in other and near not in changes:
                changes[near] = other[colours[near]]
                chain.append(near)
    return changes


def _repair(graph: Graph, colours: list[int], vertex: int) -> None:
    """Recolours ever larger surroundings of `vertex`, leaving the rest as it is. It may fail."""
    ball = {vertex: None}
    for _ in range(_FARTHEST_REPAIR):
        ball |= dict.fromkeys(other for member in ball for other in graph[member])
        region = {near: 0b1111 for near in ball if near == vertex or colours[near] != _UNCOLOURED}
        for member in region:
            for outside in (near for near in graph[member] if near not in region):
                region[member] &= ~(1 << colours[outside])
        if (found := _search(graph, region)) is not None:
            recolour(colours, found)
            return


def colour_by_cost(
    graph: Graph, colours: list[int], wanted: Array, palette: Array, weights: Array
) -> list[int]:
    """Changes proper `colours` while that lowers the weighted squared distance between the points
    `wanted` and those of the `palette`."""
    # Processors differ in a float's last bits, which must not decide between equal choices.
    wanted, palette = wanted.round(3), palette.round(3)
    choices: list[list[int]] = []
    for part in np.array_split(wanted, 1 + len(wanted) // 4096):
        distances = ((part[:, None] - palette) ** 2).sum(axis=-1)
        choices += distances.argsort(kind="stable")[:, :_CHOICES].tolist()
    points, stops, weight = wanted.tolist(), palette.tolist(), weights.tolist()

    def cost(vertex: int, colour: int) -> float:
        return float(weight[vertex] * math.dist(points[vertex], stops[colour]) ** 2)

    def displace(vertex: int, colour: int) -> dict[int, int]:
        """Lets a large tile take its colour from the small ones that hem it in."""
        changes = {vertex: colour}
        for near in (near for near in graph[vertex] if colours[near] == colour):
            taken = {changes.get(other, colours[other]) for other in graph[near]}
            if not (free := [each for each in choices[near] if each not in taken]):
                return {}
            changes[near] = free[0]
        return changes

    def list_moves(vertex: int) -> Iterator[dict[int, int]]:
        for colour in takewhile(colours[vertex].__ne__, choices[vertex]):
            yield displace(vertex, colour)
            yield swap_along_chain(graph, colours, vertex, colour, (), _SHORT_CHAIN)

    for _ in track(range(_SWEEPS), _SWEEPS):
        for vertex in np.argsort(-weights, kind="stable").tolist():
            for move in list_moves(vertex):
                if sum(cost(n, colour) - cost(n, colours[n]) for n, colour in move.items()) < 0:
                    recolour(colours, move)
                    break
    return colours


def recolour(colours: list[int], changes: dict[int, int]) -> None:
    for vertex, colour in changes.items():
        colours[vertex] = colour
