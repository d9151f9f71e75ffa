"""A proper colouring in which each tile is as near to the colour that it wants as is found."""

import math

import numpy as np

from ..model.progress import track
from ..model.tiles import Array
from .graph import chain_from, graph_of, swap_colours

_SWEEPS = 4
_CHOICES = 6
_LONGEST_CHAIN = 16


def colour_by_cost(
    wanted: Array, palette: Array, weights: Array, pairs: Array, classes: Array
) -> Array:
    """Starts from proper `classes`, and swaps colours along short chains while that lowers the
    weighted squared distance between the points `wanted` and those of the `palette`."""
    # Processors differ in a float's last bits, which must not decide between equal choices.
    wanted, palette = wanted.round(3), palette.round(3)
    graph, colours = graph_of(pairs, len(wanted)), classes.tolist()
    parts = np.array_split(wanted, 1 + len(wanted) // 4096)
    ranked = [
        ((part[:, None] - palette) ** 2).sum(axis=-1).argsort(kind="stable")[:, :_CHOICES].copy()
        for part in parts
    ]
    choices, order = np.concatenate(ranked).tolist(), np.argsort(-weights, kind="stable").tolist()
    points, stops, weight = wanted.tolist(), palette.tolist(), weights.tolist()

    def cost(tile: int, colour: int) -> float:
        return float(weight[tile] * math.dist(points[tile], stops[colour]) ** 2)

    for _ in track(range(_SWEEPS), _SWEEPS):
        for tile in order:
            for choice in choices[tile]:
                if choice == colours[tile]:
                    break
                two = choice, colours[tile]
                chain = chain_from(graph, colours, [tile], two, (), _LONGEST_CHAIN)
                if sum(cost(n, sum(two) - colours[n]) - cost(n, colours[n]) for n in chain) < 0:
                    swap_colours(colours, chain, two)
                    break
    return np.array(colours, np.int16)
