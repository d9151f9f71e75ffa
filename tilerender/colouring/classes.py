"""The fewest classes of tiles such that neighbours are never in one. The schemes build on them."""

import numpy as np

from ..model.arrangement import Arrangement
from ..model.errors import InputError
from ..model.reuse import reusable
from ..model.tiles import Array, Tiles
from . import graph
from .indices import Rule, Table


def classes_of(arrangement: Arrangement, available: int | None = None) -> tuple[Rule, int]:
    """Returns the rule that gives a tile its class, and the number of classes.

    Each takes one of the `available` colours. By default they are shades, of which there are four.
    """
    if recursion := arrangement.recursion:
        rule: Rule = golomb_classes
        needed = 3 if recursion.depth > 1 else 1
    else:  # Colours beyond four change nothing.
        rule, needed = _find_classes(arrangement, 4 if available is None else min(available, 4))
    if available is None:
        require_few_shades(needed)
    else:
        require_colours(needed, available, "this tiling")
    return rule, needed


@reusable
def _find_classes(arrangement: Arrangement, available: int) -> tuple[Rule, int]:
    """It is reused because a region and its surround both build on the same classes."""
    adjacency = graph.graph_of(arrangement.pairs(), arrangement.count)
    colours = graph.three_colour(adjacency)
    if isinstance(colours, str):
        if available < 4:
            verdict = {
                "impossible": "colouring this tiling with three colours is impossible",
                "not found": "a colouring with three colours was not found in a bounded search",
            }[colours]
            raise InputError(
                f"{verdict}, and the palette has {available}; give it four colours, "
                "or blend them with --colouring glow"
            )
        colours = graph.colour_sparingly(adjacency)
    elif max(colours, default=0) >= available == 2:
        colours = graph.two_colour(adjacency) or colours
    return Table(arrangement, np.array(colours, np.uint8)), max(colours, default=0) + 1


def golomb_classes(tiles: Tiles) -> Array:
    """Level 1 alternates like a chessboard. Higher tiles never touch, so they share the third."""
    classes: Array = np.bitwise_xor(tiles.row, tiles.col, dtype=np.uint8, casting="unsafe")
    classes >>= 1
    classes &= 1
    np.putmask(classes, tiles.level > 1, 2)
    return classes


def classes_by_notch(arrangement: Arrangement) -> tuple[Rule, int]:
    """Returns classes that tell apart only the neighbours which face the same way."""
    if arrangement.recursion:
        return _diagonal_classes, 2
    pairs = arrangement.pairs()
    alike = pairs[np.equal(*arrangement.all().notch[pairs].T)]
    adjacency = graph.graph_of(alike, arrangement.count)
    classes = graph.two_colour(adjacency) or graph.colour_sparingly(adjacency)
    require_few_shades(max(classes, default=0) + 1)
    return Table(arrangement, np.array(classes, np.uint8)), max(classes, default=0) + 1


def _diagonal_classes(tiles: Tiles) -> Array:
    """Tiles that face the same way touch only in diagonal chains, where level 1 alternates.

    The exception is the tile beside the hole, if it lies across its box's usual diagonal.
    """
    across = (tiles.notch ^ tiles.notch >> 1) & 1
    classes: Array = (across != golomb_classes(tiles)).astype(np.uint8)
    return classes


def require_few_shades(needed: int) -> None:
    """Only a repeat can need more than four."""
    if needed > 4:
        raise InputError(
            f"this tiling needs {needed} different colours, and a hue has only four shades; "
            f"use --colouring minimal or spread, with a palette of {needed}"
        )


def require_colours(needed: int, available: int, who: str) -> None:
    if available < needed:
        raise InputError(
            f"{who} needs {needed} different colours, but the palette has {available} "
            f"(repeats count once); add {needed - available} more"
        )
