"""Shares colours out by area among tiles of many sizes, where a few large ones make the picture."""

import random

import numpy as np

from ..model.tiles import Array, Tiles
from .exact import Graph
from .graph import graph_of, swap_chain

_STEERED = 200  # The largest tiles, for which a whole chain of others may change colour.
_LONGEST_CHAIN = 2000


def shared_by_area(tiles: Tiles, pairs: Array, classes: Array, count: int, seed: int) -> Array:
    """Turns proper `classes` into a proper colouring in which `count` colours cover alike.

    From the largest tile down, each takes the least used colour that it can.
    """
    graph, colours = graph_of(pairs, len(tiles)), classes.tolist()
    areas, covered = (tiles.scales.astype(float) ** 2).tolist(), [0.0] * count
    draws = np.random.RandomState(random.Random(seed).getrandbits(32)).random_sample(len(tiles))
    settled: set[int] = set()
    for tile in np.lexsort((draws, -tiles.scales)).tolist():
        taken = {colours[other] for other in graph[tile]}
        for colour in sorted(range(count), key=covered.__getitem__):
            if colour not in taken:
                colours[tile] = colour
                break
            if len(settled) < _STEERED and _steer(graph, colours, tile, colour, settled):
                break
        settled.add(tile)
        covered[colours[tile]] += areas[tile]
    return np.array(colours, np.int16)


def _steer(graph: Graph, colours: list[int], tile: int, colour: int, settled: set[int]) -> bool:
    return swap_chain(graph, colours, [tile], (colours[tile], colour), settled, _LONGEST_CHAIN)
