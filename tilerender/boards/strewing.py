"""The layout `scatter` on a repeat, where a clump would recur as a stripe across the copies.

From the largest scale down, the tiles that stay whole are chosen to lie apart. The others are
split, and their parts are shuffled among themselves.
"""

import numpy as np

from ..colouring.graph import graph_of
from ..model.noise import uniform
from ..model.repeat import Repeat
from ..model.splitting import split
from ..model.tiles import Array, Tiles
from ..model.window import Window
from ..regions.shuffle import shuffle_repeat

_USUAL_SHARE = 0.7  # Of the largest tiles, this share is split. The rest can all lie apart.
_FALL = 2.3  # With each smaller size, the power to which the share is raised grows by so much.
_USUAL_SPLITS = 3
_MOST_SHARE = 0.8  # Past this, a further size is better than fewer large tiles.


def strew(coarse: Repeat, count: int | None, seed: int) -> Tiles:
    """Splits tiles of one scale into about `count` tiles, or as near as there can be."""
    unit, tiles, scale = coarse.whole, coarse.given, coarse.scales[0]
    possible = (scale & -scale).bit_length() - 1
    splits = min(possible, _USUAL_SPLITS)
    count = count or round(len(tiles) * _measure_growth(_USUAL_SHARE, range(splits)))
    while splits < possible and len(tiles) * _measure_growth(_MOST_SHARE, range(splits)) < count:
        splits += 1
    done: list[Tiles] = []
    for level in range(splits):
        growth = (count - sum(map(len, done))) / len(tiles)
        share = _find_share(growth, range(level, splits)) ** (1 + _FALL * level)
        order = _spread_out(Repeat(unit, (), tiles), seed)
        kept, parted = np.split(order, [len(tiles) - round(share * len(tiles))])
        done.append(tiles[kept])
        tiles, scale = split(tiles[parted]).wrapped(unit), scale // 2
        if not len(tiles):
            break
        tiles = _shuffle_at(scale, tiles, unit, seed + level + 1)
    return Tiles.joined([*done, tiles]).sorted()


def _measure_growth(share: float, levels: range) -> float:
    """Returns how many tiles one becomes, on average."""
    growth = 1.0
    for level in reversed(levels):
        growth = 1 + share ** (1 + _FALL * level) * (4 * growth - 1)
    return growth


def _find_share(growth: float, levels: range) -> float:
    low, high = 0.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _measure_growth(middle, levels) < growth else (low, middle)
    return high


def _spread_out(some: Repeat, seed: int) -> Array:
    """Returns an order in which the first tiles, however many are taken, lie well apart."""
    neighbours = graph_of(some.pairs(), some.count)
    waiting, order = np.argsort(uniform(some.given, seed), kind="stable").tolist(), []
    crowding, allowed = [0] * some.count, 0
    while waiting:
        passed = []
        for tile in waiting:
            if crowding[tile] > allowed:
                passed.append(tile)
                continue
            order.append(tile)
            for near in neighbours[tile]:
                crowding[near] += 1
        waiting, allowed = passed, allowed + 1
    return np.array(order)


def _shuffle_at(scale: int, tiles: Tiles, unit: Window, seed: int) -> Tiles:
    squares = Window(0, 0, unit.rows // scale, unit.cols // scale)
    small = Tiles.of(tiles.row // scale, tiles.col // scale, tiles.notch)
    small = shuffle_repeat(small, squares, seed)
    return Tiles.of(small.row * scale, small.col * scale, small.notch, scale)
