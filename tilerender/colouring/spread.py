"""Spreads a proper colouring over a whole palette, by local moves that keep it proper."""

import numpy as np

from ..model.tiles import Array, Tiles

_SWEEPS = 4

# How far, in cells, one tile can influence another: two cells for each class in each sweep.
REACH = 2 * 4 * _SWEEPS + 2


def scatter(tiles: Tiles, neighbours: Array, classes: Array, count: int, seed: int) -> Array:
    """Redraws each tile's colour among those that its neighbours leave free.

    Tiles of one class never touch, so a class is redrawn at once. A draw depends only on the
    tile's place and the seed, so a window with a margin of REACH agrees with the whole board.
    """
    colours = np.append(classes.astype(np.int16), np.int16(-1))  # Index -1 is "no neighbour".
    place = _mix(
        _mix(tiles.row.astype(np.uint64) + np.uint64(seed % 2**64)) + tiles.col.astype("u8")
    )
    groups = [np.flatnonzero(classes == number) for number in range(4)]
    tables = [np.ascontiguousarray(neighbours[group].T) for group in groups]
    for sweep in range(_SWEEPS):
        for group, table in zip(groups, tables, strict=True):
            draw = (_mix(place[group] + np.uint64(sweep)) % np.uint64(count)).astype(np.int16)
            around = colours.take(table)
            while len(group):  # Ends within eight rounds: a tile has at most seven neighbours.
                colours[group] = draw
                clash = np.flatnonzero((around == draw).any(axis=0))
                group, around, draw = group[clash], around[:, clash], (draw[clash] + 1) % count
    return colours[:-1]


def balance(colours: Array, neighbours: Array, count: int) -> Array:
    """Evens out the use of colours, which chance alone does not do on a small board."""
    result: list[int] = [*colours.tolist(), -1]
    uses = np.bincount(colours, minlength=count).tolist()
    moved = True
    while moved:  # Each move lowers the sum of the squares of the uses.
        moved = False
        for tile, around in enumerate(neighbours.tolist()):
            free = set(range(count)) - {result[other] for other in around}
            rarest = min(sorted(free), key=uses.__getitem__)
            if uses[rarest] + 1 < uses[result[tile]]:
                uses[result[tile]] -= 1
                uses[rarest] += 1
                result[tile], moved = rarest, True
    return np.array(result[:-1], np.int16)


def _mix(values: Array) -> Array:
    """SplitMix64: unlike a random generator, it gives a cell the same draw in any window."""
    mixed: Array = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed
