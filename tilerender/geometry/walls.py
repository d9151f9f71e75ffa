"""The lines between cells of different owners: as straight walls, as trails and as loops.

A node is a corner of cells, as a row and a column. A grid of owners has a border of one cell, and
its nodes count from inside that.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..tiling.tiles import Array

Node = tuple[int, int]
Wall = tuple[Node, Node]


def find_walls(
    owners: Array,
    are_parted: Callable[[Array, Array], Array] = np.not_equal,
    stop_at_junctions: bool = False,
) -> Iterator[Wall]:
    """Yields the longest straight walls: the level ones eastward, then the upright southward."""
    level, upright = are_parted(owners[:-1], owners[1:]), are_parted(owners[:, :-1], owners[:, 1:])
    junctions = (level[:, :-1] | level[:, 1:]) & (upright[:-1] | upright[1:]) & stop_at_junctions
    for is_upright, lines, stops in ((False, level, junctions), (True, upright.T, junctions.T)):
        before, after = lines[:, :-1], lines[:, 1:]
        stops = stops | (before != after)
        (line, start), (_, end) = np.nonzero(stops & after), np.nonzero(stops & before)
        for at, first, last in zip(line.tolist(), start.tolist(), end.tolist(), strict=True):
            yield ((first, at), (last, at)) if is_upright else ((at, first), (at, last))


def join_into_trails(walls: Iterable[Wall]) -> Iterator[list[Node]]:
    """Long strokes. They start where an odd number of walls meet, and prefer to go straight on."""
    onward: dict[Node, list[Node]] = defaultdict(list)
    for first, second in walls:
        onward[first].append(second)
        onward[second].append(first)
    for odd in (True, False):
        for node in sorted(onward):
            while onward[node] and (len(onward[node]) % 2 or not odd):
                trail = [node]
                while options := onward[here := trail[-1]]:
                    last = trail[-2] if trail[1:] else None
                    straight = [n for n in options if last and (n[0] == last[0] or n[1] == last[1])]
                    options.remove(step := (straight or options)[0])
                    onward[step].remove(here)
                    trail[len(trail) - bool(straight) :] = [step]
                yield trail


def trace_loops(mask: Array) -> Iterator[list[Node]]:
    """Yields the corners of each border, the outer first, with the mask on the right hand."""
    onward: dict[Node, list[Node]] = defaultdict(list)
    for start, end in find_walls(mask, stop_at_junctions=True):
        if not mask[start[0] + 1, start[1] + (start[0] == end[0])]:  # The cell on the right.
            start, end = end, start
        onward[start].append(end)
    for first in sorted(onward):
        while onward[first]:
            loop = [first, onward[first].pop()]
            while (here := loop[-1]) != first:
                # Where two cells touch only by a corner, each is rounded by itself.
                loop.append(max(onward[here], key=lambda node: measure_turn(loop[-2], here, node)))
                onward[here].remove(loop[-1])
            yield loop[:-1]


def measure_turn(last: Node, here: Node, following: Node) -> int:
    """Returns a number that is above 0 for a turn to the right."""
    (y0, x0), (y1, x1), (y2, x2) = last, here, following
    return (x1 - x0) * (y2 - y1) - (y1 - y0) * (x2 - x1)
