"""Backtracking graph colouring that gives up after a fixed amount of wasted work."""

from collections.abc import Sequence

Graph = Sequence[Sequence[int]]

_MAX_UNDONE = 60_000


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
