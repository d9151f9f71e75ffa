"""The regions that have names."""

import re
from collections.abc import Callable

import numpy as np

from ..model.errors import InputError, quote
from ..model.region import Region, require_small_region
from ..model.tiles import Array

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


def build_named_shape(text: str) -> Region:
    """Builds "disc:D", "aztec:N" or "ell:N"."""
    name, _, number = text.lower().replace("disk", "disc").partition(":")
    if name not in _SHAPES:
        raise InputError(f"{quote(text)} is for a tiling that is read, with check or --input")
    if not re.fullmatch(r"[1-9]\d{0,8}", number.strip()):
        raise InputError(f"{quote(text)} needs a size from 1, as in {name}:12")
    description, factor, inside = _SHAPES[name]
    side = factor * int(number)
    require_small_region(side, side)
    offsets = 2 * np.arange(side) + 1 - side
    return Region(
        inside(offsets[:, None], offsets, int(number)), name=description.format(int(number))
    )
