"""Spreads a proper colouring over a whole palette, by local moves that keep it proper."""

import numpy as np

from ..model.adjacency import neighbour_table
from ..model.noise import by_place, scramble
from ..model.tiles import Array, Tiles
from .indices import Rule

_SWEEPS = 12


def reach(roomy: bool) -> int:
    """Returns how many cells away one tile can influence another: two for each class and sweep."""
    return 2 * 4 * (1 if roomy else _SWEEPS) + 2


def draw_colours(tiles: Tiles, classes: Rule, count: int, seed: int, roomy: bool) -> Array:
    """Draws each tile's colour among those that its neighbours leave free.

    Tiles of one class never touch, so a class is drawn at once. In a `roomy` palette a colour
    is always free, and one sweep over a blank board does it. Otherwise the sweeps start from
    the classes themselves, and it takes several to wear their pattern away.

    A draw depends only on the tile's place and the seed, so a window with a margin of
    `reach` agrees with the whole board.
    """
    neighbours, kinds, place = neighbour_table(tiles), classes(tiles), by_place(tiles, seed)
    colours = np.full(len(tiles) + 1, -1, np.int16)  # Index -1 is "no neighbour".
    if not roomy:
        colours[:-1] = kinds
    groups = [np.flatnonzero(kinds == number) for number in range(4)]
    tables = [np.ascontiguousarray(neighbours[group].T) for group in groups]
    for sweep in range(1 if roomy else _SWEEPS):
        for group, table in zip(groups, tables, strict=True):
            draw = (scramble(place[group] + np.uint64(sweep)) % np.uint64(count)).astype(np.int16)
            around = colours.take(table)
            for _ in range(8):  # A tile has at most seven neighbours.
                colours[group] = draw
                clash = np.flatnonzero((around == draw).any(axis=0))
                group, around, draw = group[clash], around[:, clash], (draw[clash] + 1) % count
    return colours[:-1]


def balance(tiles: Tiles, colours: Array, neighbours: Array, count: int) -> Array:
    """Evens out the use of colours, which chance alone does not do on a small board."""
    result: list[int] = [*colours.tolist(), -1]
    uses = np.bincount(colours, minlength=count).tolist()
    # Visited by place, so that the placement order changes no colour.
    visits = np.lexsort((tiles.col, tiles.row, ~tiles.level))
    tour = list(zip(visits.tolist(), neighbours[visits].tolist(), strict=True))
    moved = True
    while moved:  # Each move lowers the sum of the squares of the uses.
        moved = False
        for tile, around in tour:
            free = set(range(count)) - {result[other] for other in around}
            rarest = min(sorted(free), key=uses.__getitem__)
            if uses[rarest] + 1 < uses[result[tile]]:
                uses[result[tile]] -= 1
                uses[rarest] += 1
                result[tile], moved = rarest, True
    return np.array(result[:-1], np.int16)
