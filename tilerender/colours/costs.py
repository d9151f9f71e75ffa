"""A proper colouring in which each tile is as near as can be to the colour that it wants.

While it is hot, neighbours may share a colour at a price. So a large tile can take its colour
from small ones that hem it in, where the rule would leave it a stray of quite another tone.
"""

import math

import numpy as np

from ..base.running import track
from ..tiling.tiles import Array, scramble
from .graph import chain_from, graph_of, swap_colours

_SWEEPS = 4
_CHOICES = 6
_LONGEST_CHAIN = 16

_NEAREST_TRIED = 10
_MOST_SWEEPS, _FEWEST_SWEEPS, _WORK = 200, 12, 1_500_000  # The last is in tiles times sweeps.
# From the first sweep to the last, in squared steps between the colours that a tile can take.
_HEATS, _PRICES = (0.6, 0.04), (0.7, 12)
_FORBIDDEN = 1e9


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
                chain = chain_from(graph, colours, tile, two, (), _LONGEST_CHAIN)
                if sum(cost(n, sum(two) - colours[n]) - cost(n, colours[n]) for n in chain) < 0:
                    swap_colours(colours, chain, two)
                    break
    return np.array(colours, np.int16)


def anneal_colours(
    wanted: Array, palette: Array, areas: Array, pairs: Array, classes: Array
) -> Array:
    """Returns an index into the `palette` for each point `wanted`, such that neighbours differ.

    The `classes` are such a colouring too. They are returned if it finds no other, as with a
    palette of three or four.
    """
    # Processors differ in a float's last bits, which must not decide between equal choices.
    wanted, palette, count = wanted.round(3), palette.round(3), len(wanted)
    choices = np.vstack(
        [_rank(part, palette) for part in np.array_split(wanted, 1 + count // 4096)]
    )
    costs = ((palette[choices] - wanted[:, None]) ** 2).sum(axis=-1)
    step = np.median(((palette[choices[:, :3]] - palette[choices[:, :1]]) ** 2).sum(-1).max(1))
    draws = scramble(np.arange(costs.size)).reshape(costs.shape) / 2.0**64
    noise = np.log(-np.log(draws.clip(1e-9, 1 - 1e-9))).round(3)

    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    sway = np.sqrt(areas[other] / areas[own])  # A small tile gives way to a large one.
    groups = []
    for each in np.unique(
        classes
    ):  # No two tiles of a class touch, so they can all choose at once.
        tiles, edges = np.flatnonzero(classes == each), classes[own] == each
        groups.append((tiles, tiles.searchsorted(own[edges]), other[edges], sway[edges]))

    colours = choices[:, 0].copy()
    sweeps = min(max(_WORK // count, _FEWEST_SWEEPS), _MOST_SWEEPS)
    cooling = zip(np.geomspace(*_HEATS, sweeps), np.geomspace(*_PRICES, sweeps), strict=True)
    for sweep, (heat, price) in enumerate(track([*cooling, (0, _FORBIDDEN)], sweeps + 1)):
        for tiles, whose, near, weights in groups:
            edges, taken = np.nonzero(choices[tiles[whose]] == colours[near, None])
            shape = len(tiles), choices.shape[1]
            clashes = np.bincount(whose[edges] * shape[1] + taken, weights[edges], np.prod(shape))
            extra = price * clashes.reshape(shape) + heat * noise[(tiles + 7919 * sweep) % count]
            colours[tiles] = choices[tiles, (costs[tiles] + step * extra).round(3).argmin(axis=1)]
    return classes if np.equal(*colours[pairs].T).any() else np.asarray(colours)


def _rank(points: Array, palette: Array) -> Array:
    distances = ((points[:, None] - palette) ** 2).sum(axis=-1)
    return np.asarray(distances.argsort(kind="stable")[:, :_NEAREST_TRIED].copy())
