"""The colouring schemes. Each gives edge neighbours different indices.

On Golomb's tiling every scheme is a local rule, so a window agrees with the whole board.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..model.errors import InputError, needs_recursion
from ..model.tiles import Array, Tiles
from ..model.tiling import Tiling
from ..model.triomino import Cell, Window
from . import graph, spread

_Rule = Callable[[Tiles], Array]

_GLOW_STEPS = 36
_GLOW_LEAD = 8  # In steps.
_GLOW_MIN_RADIUS = 30  # In cells. A steeper gradient would cancel the lead between neighbours.
_BALANCED_TILES = 1500


@dataclass(frozen=True, eq=False)
class Colouring:
    """Indices of the form `hue * shades + shade`, worked out for any window."""

    tiling: Tiling
    within: Callable[[Window], tuple[Tiles, Array]]
    hues: int
    shades: int = 1
    gradient: bool = False  # The hues sample the palette as a gradient, however many they are.
    legend: tuple[tuple[int, int, str], ...] = ()  # (index, notch, meaning)
    repeats: bool = True  # Whether equal blocks of Golomb's tiling mostly get equal colours.

    def in_order(self) -> Array:
        """One index for each tile of the tiling, in placement order."""
        self.tiling._require_listable()
        return self.within(self.tiling._whole)[1]


def minimal(tiling: Tiling, available: int, seed: int = 0) -> Colouring:
    """As few colours as can be found: three on Golomb's tiling, at most four on any."""
    rule, count = _classes(tiling, available)
    names = _level_names(3) if tiling.depth else [f"Colour {n + 1}" for n in range(count)]
    return Colouring(tiling, _local(tiling, rule), count, legend=_legend(names[:count]))


def level(tiling: Tiling, available: int, seed: int = 0) -> Colouring:
    """Two colours for level 1, then one for each level; the last serves all that remain."""
    if tiling.depth is None:
        raise needs_recursion("the colouring 'level'", "choose another, such as 'spread'")
    classes, needed = _classes(tiling, available)
    count = min(available, tiling.depth + 1) if tiling.depth > 1 else needed

    def rule(tiles: Tiles) -> Array:
        return np.where(tiles.level == 1, classes(tiles), np.minimum(tiles.level, count - 1))

    names = _level_names(count, open_ended=count <= tiling.depth)[:count]
    return Colouring(tiling, _local(tiling, rule), count, legend=_legend(names))


def spread_evenly(tiling: Tiling, available: int, seed: int = 0) -> Colouring:
    """All of the palette, evenly and at random."""
    classes, _ = _classes(tiling, available)
    roomy = available > (4 if tiling.depth else 7)  # The most neighbours drawn before a tile.

    def scatter(window: Window) -> tuple[Tiles, Array, Array]:
        tiles = tiling._tiles(window)
        neighbours = tiles.neighbours(window)
        colours = spread.scatter(tiles, neighbours, classes(tiles), available, seed, roomy)
        return tiles, neighbours, colours

    def within(window: Window) -> tuple[Tiles, Array]:
        tiles, _, colours = scatter(window.grown(spread.reach(roomy)).clipped(tiling._whole))
        inside = tiles.touching(window)
        return tiles[inside], colours[inside]

    legend = _legend([f"Colour {n + 1}" for n in range(min(available, 12))])
    if tiling.tile_count > _BALANCED_TILES:
        return Colouring(tiling, within, available, legend=legend, repeats=False)
    tiles, neighbours, colours = scatter(tiling._whole)
    rule = _lookup(tiling, tiles, spread.balance(tiles, colours, neighbours, available))
    return Colouring(tiling, _local(tiling, rule), available, legend=legend)


def orientation(tiling: Tiling, available: int, seed: int = 0) -> Colouring:
    """A hue for each notch, in shades that tell apart neighbours which face the same way."""
    _require(4, available, "the colouring 'orientation'")
    shade, shades = (_diagonal_shade, 2) if tiling.depth is not None else _graph_shade(tiling)
    sides = ("top left", "top right", "bottom left", "bottom right")
    legend = tuple((notch * shades, notch, f"Open {side}") for notch, side in enumerate(sides))
    within = _local(tiling, lambda tiles: tiles.notch * shades + shade(tiles))
    return Colouring(tiling, within, 4, shades, legend=legend)


def shell(tiling: Tiling, available: int, seed: int = 0) -> Colouring:
    """A hue for each nested L round the hole; without the recursion, for each square ring."""
    row, col = _focus(tiling)
    recursive = tiling.depth is not None
    count = max(1, tiling.depth or 0 if recursive else max(_farthest(tiling)).bit_length())
    powers = 1 << np.arange(1, count, dtype=np.int64)

    def hue(tiles: Tiles) -> Array:
        rows, cols = tiles.cell(3)
        distance: Array
        if recursive:  # The highest bit that differs names the smallest block that holds both.
            distance = (rows ^ row) | (cols ^ col)
        else:
            distance = np.maximum(abs(rows - row), abs(cols - col))
        return np.searchsorted(powers, distance, side="right")

    shade, shades = _classes(tiling, 4)
    within = _local(tiling, lambda tiles: hue(tiles) * shades + shade(tiles))
    legend = _near_and_far(tiling, (count - 1) * shades)
    return Colouring(tiling, within, count, shades, gradient=True, legend=legend)


def glow(tiling: Tiling, available: int, seed: int = 0) -> Colouring:
    """A gradient out from the hole, along which each class of tiles runs ahead of the last."""
    _require(2, available, "the colouring 'glow'")
    row, col = _focus(tiling)
    radius = max(math.hypot(*_farthest(tiling)) + 1, _GLOW_MIN_RADIUS)
    classes, count = _classes(tiling, 4)

    def rule(tiles: Tiles) -> Array:
        distance = np.hypot((tiles.row - row) + 0.5, (tiles.col - col) + 0.5)
        step = np.minimum(distance * (_GLOW_STEPS / radius), _GLOW_STEPS - 1).astype(np.int16)
        lead = (classes(tiles).astype(np.int16) + 1) % count
        # Neighbours differ in their lead, and so modulo `count`.
        indices: Array = (step + lead * _GLOW_LEAD) * count + lead
        return indices

    hues = (_GLOW_STEPS + (count - 1) * _GLOW_LEAD) * count
    last = min(int(math.hypot(*_farthest(tiling)) * _GLOW_STEPS / radius), _GLOW_STEPS - 1)
    legend = _near_and_far(tiling, hues - 1 - (_GLOW_STEPS - 1 - last) * count)
    return Colouring(
        tiling, _local(tiling, rule), hues, gradient=True, legend=legend, repeats=False
    )


SCHEMES: dict[str, Callable[[Tiling, int, int], Colouring]] = {
    "minimal": minimal,
    "spread": spread_evenly,
    "level": level,
    "orientation": orientation,
    "shell": shell,
    "glow": glow,
}


def _classes(tiling: Tiling, available: int) -> tuple[_Rule, int]:
    """A proper colouring with the fewest colours found, and their number."""
    if tiling.depth is not None:
        needed = 3 if tiling.depth > 1 else 1
        _require(needed, available, "this tiling")
        return _golomb_classes, needed
    tiles = tiling._all()
    adjacency = graph.graph_of(tiles.neighbours(tiling._whole))
    colours = graph.three_colour(adjacency)
    if isinstance(colours, str):
        if available < 4:
            verdict = {
                "impossible": "colouring this tiling with three colours is impossible",
                "not found": "a colouring with three colours was not found in a bounded search",
            }[colours]
            raise InputError(f"{verdict}, and the palette has {available}; give it four colours")
        colours = graph.four_colour(adjacency)
    elif max(colours, default=0) >= available == 2:
        colours = graph.two_colour(adjacency) or colours
    needed = max(colours, default=0) + 1
    _require(needed, available, "this tiling")
    return _lookup(tiling, tiles, np.array(colours, np.uint8)), needed


def _golomb_classes(tiles: Tiles) -> Array:
    """Level 1 alternates like a chessboard. Higher tiles never touch, so they share the third."""
    classes: Array = np.bitwise_xor(tiles.row, tiles.col, dtype=np.uint8, casting="unsafe")
    classes >>= 1
    classes &= 1
    np.putmask(classes, tiles.level > 1, 2)
    return classes


def _diagonal_shade(tiles: Tiles) -> Array:
    """Tiles that face the same way touch only in diagonal chains, where level 1 alternates.

    The exception is the tile beside the hole, if it lies across its box's usual diagonal.
    """
    across = (tiles.notch ^ tiles.notch >> 1) & 1
    shade: Array = (across != _golomb_classes(tiles)).astype(np.uint8)
    return shade


def _graph_shade(tiling: Tiling) -> tuple[_Rule, int]:
    tiles = tiling._all()
    neighbours = tiles.neighbours(tiling._whole)
    alike = np.where(tiles.notch[neighbours] == tiles.notch[:, None], neighbours, -1)
    adjacency = graph.graph_of(alike)
    shades = graph.two_colour(adjacency) or graph.four_colour(adjacency)
    return _lookup(tiling, tiles, np.array(shades, np.uint8)), max(shades, default=0) + 1


def _near_and_far(tiling: Tiling, last: int) -> tuple[tuple[int, int, str], ...]:
    return (0, 1, f"Near the {'hole' if tiling.holes else 'centre'}"), (last, 1, "Far from it")


def _local(tiling: Tiling, rule: _Rule) -> Callable[[Window], tuple[Tiles, Array]]:
    def within(window: Window) -> tuple[Tiles, Array]:
        tiles = tiling._tiles(window)
        return tiles, rule(tiles)

    return within


def _lookup(tiling: Tiling, tiles: Tiles, values: Array) -> _Rule:
    grid = tiles.spread(values, tiling._whole, 0)
    return lambda some: grid[some.cell(3)]


def _focus(tiling: Tiling) -> Cell:
    return tiling.holes[0] if tiling.holes else (tiling.rows // 2, tiling.cols // 2)


def _farthest(tiling: Tiling) -> Cell:
    row, col = _focus(tiling)
    return max(row, tiling.rows - 1 - row), max(col, tiling.cols - 1 - col)


def _level_names(count: int, open_ended: bool = True) -> list[str]:
    names = ["Level 1, even", "Level 1, odd", *(f"Level {k}" for k in range(2, count))]
    names[-1] += " and up" * (open_ended and count > 2)
    return names


def _legend(names: list[str]) -> tuple[tuple[int, int, str], ...]:
    return tuple((index, 1, name) for index, name in enumerate(names))


def _require(needed: int, available: int, who: str) -> None:
    if available < needed:
        raise InputError(
            f"{who} needs {needed} different colours, but the palette has {available} "
            f"(repeats count once); add {needed - available} more"
        )
