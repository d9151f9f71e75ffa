"""Shares colours out by area among tiles of many sizes, where a few large ones make the picture."""

import numpy as np

from ..model.noise import uniform
from ..model.tiles import Array, Tiles
from .exact import Graph
from .graph import chain_from, graph_of, swap_colours

_STEERED = 200  # The largest tiles, for which a whole chain of others may change colour.
_LONGEST_CHAIN = 2000
_MOST_TRIES, _TILES_TRIED = 12, 1500  # With few tiles, the order among equals matters.


def share_by_area(tiles: Tiles, pairs: Array, classes: Array, count: int, seed: int) -> Array:
    """Turns proper `classes` into a proper colouring in which `count` colours cover alike."""
    graph, areas = graph_of(pairs, len(tiles)), tiles.scales.astype(float) ** 2
    tries = range(min(_MOST_TRIES, 1 + _TILES_TRIED // max(1, len(tiles))))
    orders = (np.lexsort((uniform(tiles, seed * _MOST_TRIES + n), -tiles.scales)) for n in tries)
    found = (
        _colour_in_turn(graph, order, classes.tolist(), areas.tolist(), count) for order in orders
    )
    return min(found, key=lambda colours: np.ptp(np.bincount(colours, areas, count)))


def _colour_in_turn(
    graph: Graph, order: Array, colours: list[int], areas: list[float], count: int
) -> Array:
    """Each tile takes the least used colour that it can."""
    covered = [0.0] * count
    settled: set[int] = set()
    for tile in order.tolist():
        taken = {colours[other] for other in graph[tile]}
        for colour in sorted(range(count), key=covered.__getitem__):
            if colour not in taken:
                colours[tile] = colour
                break
            if len(settled) < _STEERED:
                two = colours[tile], colour
                if chain := chain_from(graph, colours, [tile], two, settled, _LONGEST_CHAIN):
                    swap_colours(colours, chain, two)
                    break
        settled.add(tile)
        covered[colours[tile]] += areas[tile]
    return np.array(colours, np.int16)
