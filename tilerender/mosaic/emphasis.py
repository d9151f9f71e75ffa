"""Where in a picture the detail matters most."""

import numpy as np

from ..model.window import Window
from ..paint.lab import to_lab
from .photograph import Framing, Photograph, Point
from .sums import AreaTable

# It is a point of the picture, a grey mask that lies over it, "even", or None for the middle.
Emphasis = Point | Photograph | str | None

_SAMPLES = 128
_MIDDLE = 0.42, 0.5  # A subject tends to stand a little above the centre.
# The radius of the favoured part in the board's mean sides, and the weight far from it.
_FOR_THE_MIDDLE, _FOR_A_POINT = (0.36, 0.06), (0.22, 0.015)
_INSET = 0.12  # Round a point on the border, too little of the board would be favoured.
_UNDER_BLACK = 0.005


def weigh_board(
    emphasis: Emphasis, photograph: Photograph, framing: Framing, board: Window
) -> AreaTable:
    """Returns the weight of an error at each place, which is at most 1."""
    aspect = board.cols / board.rows
    shown = framing.find_part(photograph.aspect, aspect)
    if isinstance(emphasis, str):
        return AreaTable([np.ones((1, 1))], board)
    if isinstance(emphasis, Photograph):
        rgba = emphasis.sample(_SAMPLES, _SAMPLES, shown)
        lightness = to_lab(rgba[..., :3])[..., 0] / 100 * rgba[..., 3] / 255
        return AreaTable([_UNDER_BLACK ** (1 - lightness)], board)
    down, across = np.clip(shown.locate(emphasis), _INSET, 1 - _INSET) if emphasis else _MIDDLE
    radius, far = _FOR_A_POINT if emphasis else _FOR_THE_MIDDLE
    steps = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    squared = (steps[:, None] - down) ** 2 / aspect + (steps - across) ** 2 * aspect
    return AreaTable([far ** (1 - np.exp(-squared / radius**2))], board)
