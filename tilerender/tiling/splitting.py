"""An L of scale 2s is four of scale s: splitting tiles, and merging them again.

One of the four lies at the centre of the box, with the same notch. Each of the three squares
holds another, whose notch points at that centre.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .tiles import SQUARES, Array, Tiles
from .window import Cell, Window


def nest_round(cell: Cell, depth: int) -> Tiles:
    """Returns the `depth` Ls, each half the last, that with the cell fill a square of side
    2^depth."""
    shift = np.arange(depth, dtype=np.int64)[::-1]
    row, col = (np.int64(value) >> shift for value in cell)
    return Tiles.of(row >> 1 << shift + 1, col >> 1 << shift + 1, row % 2 * 2 + col % 2, 1 << shift)


def split(tiles: Tiles) -> Tiles:
    """Returns all the centre tiles, and then those of each square. The scales must be even."""
    half = tiles.scales // 2
    parts = [Tiles.of(tiles.row + half, tiles.col + half, tiles.notch, half)]
    parts += [Tiles.of(*tiles.square(which), tiles.notch ^ which ^ 3, half) for which in SQUARES]
    return Tiles.joined(parts)


def split_fully(tiles: Tiles) -> Tiles:
    done = []
    while (even := tiles.scales % 2 == 0).any():
        done.append(tiles[~even])
        tiles = split(tiles[even])
    return Tiles.joined([*done, tiles])


def split_by_urgency(
    tiles: Tiles, urgency: Callable[[Tiles], Array], most: int, least: float = -math.inf
) -> Tiles:
    """Splits the most urgent tile, again and again, until there are about `most` tiles or none
    is more urgent than `least`. No tile counts as more urgent than the one it came from."""
    splits = max(0, round((most - len(tiles)) / 3))
    chosen, scores = tiles[:0], np.empty(0)
    fresh, ceiling = tiles, np.full(len(tiles), math.inf)
    while len(fresh):  # A generation at a time: the best so far, of which the new ones split.
        even = fresh.scales % 2 == 0
        fresh = fresh[even]
        score = np.minimum(urgency(fresh), ceiling[even])
        able = score > least
        known, scores = len(chosen), np.concatenate([scores, score[able]])
        best = np.argsort(-scores, kind="stable")[:splits]  # Of equals, the parent stays.
        chosen, scores = Tiles.joined([chosen, fresh[able]])[best], scores[best]
        fresh, ceiling = split(chosen[best >= known]), np.tile(scores[best >= known], 4)
    made = Tiles.joined([tiles, split(chosen)])
    return Tiles.joined([made[find(made, among=chosen) < 0]]).sorted()


def merge_scale(tiles: Tiles, scale: int, unit: Window | None = None) -> Tiles:
    """Replaces every four tiles of this scale that make an L by that L.

    The L takes the position of its centre tile. In the `unit` of a repeat, it may cross an edge.
    """
    small = np.flatnonzero(tiles.scales == scale)
    centres = tiles[small]
    parents = Tiles.of(centres.row - scale, centres.col - scale, centres.notch, 2 * scale)
    children = split(parents)
    if unit:
        parents, children = parents.wrapped(unit), children.wrapped(unit)
    family = find(children, among=centres).reshape(4, -1)
    # Complete Ls never share a tile: the others that it would need in each would overlap.
    taken = family.min(axis=0) >= 0
    kept = np.ones(len(tiles), bool)
    kept[small[family[:, taken]]] = False
    result = Tiles.joined([parents[taken], tiles[kept]])
    if tiles.position is None:
        return result
    return replace(result, position=np.append(tiles.position[small[taken]], tiles.position[kept]))


def merge_stepwise(tiles: Tiles, unit: Window | None = None) -> list[Tiles]:
    """Returns the tiles, and what they become as each scale in turn is merged."""
    found, scale = [tiles], 0
    while len(larger := found[-1].scales[found[-1].scales > scale]):
        scale = int(larger.min())
        if len(coarser := merge_scale(found[-1], scale, unit)) < len(found[-1]):
            found.append(coarser)
    return found


def find(tiles: Tiles, among: Tiles) -> Array:
    """Returns the index of each tile `among` the others, or -1."""
    both = Tiles.joined([among, tiles])
    columns = both.notch, both.scales, both.col, both.row
    order = np.lexsort(columns)  # Stable, so that one of `among` leads each run of equals.
    leads = np.ones(len(order), bool)
    leads[1:] = np.any([np.diff(column[order]) != 0 for column in columns], axis=0)
    first = np.empty_like(order)
    first[order] = order[leads][leads.cumsum() - 1]
    return np.where(first < len(among), first, -1)[len(among) :]
