"""Shares colours out by area among tiles of many sizes, where a few large ones make the picture."""

import numpy as np

from ..model.noise import uniform
from ..model.tiles import Array, Tiles
from ..model.window import Window
from .exact import Graph
from .graph import chain_from, graph_of, swap_colours

_STEERED = 200  # The largest tiles, for which a whole chain of others may change colour.
_LONGEST_CHAIN = 2000
_REACH, _PULL = 4.0, 8  # How many scales away a tile counts as near, and how many times more.
_MOST_TRIES, _TILES_TRIED = 12, 1500  # With few tiles, the order among equals matters.


def share_by_area(
    tiles: Tiles, pairs: Array, classes: Array, count: int, seed: int, unit: Window | None = None
) -> Array:
    """Turns proper `classes` into a proper colouring in which `count` colours cover alike.

    In the `unit` of a repeat each is also spread about, since a patch would recur in every copy.
    """
    graph, areas = graph_of(pairs, len(tiles)), tiles.scales.astype(float) ** 2
    tries = range(min(_MOST_TRIES, 1 + _TILES_TRIED // max(1, len(tiles))))
    orders = (np.lexsort((uniform(tiles, seed * _MOST_TRIES + n), -tiles.scales)) for n in tries)
    found = (
        _colour_in_turn(
            graph,
            order,
            classes.tolist(),
            areas.tolist(),
            count,
            _measure_nearness(tiles[order[:_STEERED]], unit) if unit else np.empty((0, 0)),
        )
        for order in orders
    )
    return min(found, key=lambda colours: np.ptp(np.bincount(colours, areas, count)))


def _measure_nearness(tiles: Tiles, unit: Window) -> Array:
    """Returns how much each of these tiles weighs on the choice of each other's colour."""
    squared = np.zeros((len(tiles), len(tiles)))
    for start, side in ((tiles.row, unit.rows), (tiles.col, unit.cols)):
        apart = abs((start + tiles.scales)[:, None] - (start + tiles.scales)) % side
        squared += np.minimum(apart, side - apart) ** 2.0
    # It uses only operations that every processor rounds alike.
    fading = 1 + squared / (_REACH * tiles.scales[:, None]) ** 2
    return np.asarray(_PULL * tiles.scales[:, None] ** 2.0 / (fading * fading))


def _colour_in_turn(
    graph: Graph, order: Array, colours: list[int], areas: list[float], count: int, nearness: Array
) -> Array:
    """Each tile takes the least used colour that it can. For the first few, a tile that is near
    counts for more."""
    covered = [0.0] * count
    settled: set[int] = set()
    nearby = np.zeros((count, len(nearness)))
    for turn, tile in enumerate(order.tolist()):
        taken = {colours[other] for other in graph[tile]}
        used = (nearby[:, turn] + covered).tolist() if turn < len(nearness) else covered
        for colour in sorted(range(count), key=used.__getitem__):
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
        if turn < len(nearness):
            nearby[colours[tile]] += nearness[turn]
    return np.array(colours, np.int16)
