"""The regions that have names."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..model.errors import InputError, quote
from ..model.region import Region, require_small_region, round_to_bricks
from ..model.tiles import Array

_ARC_STEPS = 128  # To a quarter of a circle.

# For each: its description, its side, and whether a cell is inside. Distances are from the
# centre of the board, in half cells.
_SHAPES: dict[str, tuple[str, int, Callable[[Array, Array, int], Array]]] = {
    "disc": ("a disc {} cells across", 1, lambda down, across, d: down**2 + across**2 <= d**2),
    "aztec": (
        "an Aztec diamond of order {}",
        2,
        lambda down, across, n: abs(down) + abs(across) <= 2 * n,
    ),
    "ell": (
        "an L of three squares of side {}",
        2,
        lambda down, across, n: (down > 0) | (across < 0),
    ),
}


def build_named_shape(text: str, smooth: bool) -> Region:
    """Builds "disc:D", "aztec:N" or "ell:N". If it is to be `smooth`, a disc has its outline."""
    name, _, number = text.lower().replace("disk", "disc").partition(":")
    if name not in _SHAPES:
        raise InputError(f"{quote(text)} is for a tiling that is read, with check or --input")
    if not re.fullmatch(r"[1-9]\d{0,8}", number.strip()):
        raise InputError(f"{quote(text)} needs a size from 1, as in {name}:12")
    description, factor, inside = _SHAPES[name]
    side = factor * int(number)
    require_small_region(side, side)
    if smooth and name == "disc":
        import shapely

        disc = shapely.Point(side / 2, side / 2).buffer(side / 2, quad_segs=_ARC_STEPS)
        # The corners of a larger disc's board are free, and take up any cell that is left over.
        sides = round_to_bricks(side, side, 1) if side < 7 else (side, side)
        region = Region.within(disc, *sides)
    else:
        offsets = 2 * np.arange(side) + 1 - side
        region = Region(inside(offsets[:, None], offsets, int(number)))
    return replace(region, name=description.format(int(number)))
