"""Which colours are near enough to black or grey to print in black ink alone."""

from functools import lru_cache

import numpy as np

from ..model.tiles import Array
from ..styling.colours import Colour
from .lab import as_rgb, to_lab

# The most chroma that passes for grey, by lightness. A dark colour hides much more than a pale one.
_LIGHTNESS, _CHROMA = (15, 21, 26, 45, 80, 95), (33, 21, 15, 14, 10.5, 7)
_NEAR_BLACK, _NEAR_WHITE = 22, 88
_TINTED_PIXEL = 4, 14  # Between these chromas a picture passes from black ink to all four.


def is_grey(colour: Colour, however_pale: bool = False) -> bool:
    """An off-white is a paper's colour and no grey, unless it is to count `however_pale`."""
    lightness, *hue = to_lab(as_rgb([colour]))[0]
    is_dull = np.hypot(*hue) <= np.interp(lightness, _LIGHTNESS, _CHROMA)
    return bool(is_dull and (however_pale or lightness < _NEAR_WHITE))


@lru_cache(maxsize=256)
def is_near_black(colour: Colour) -> bool:
    return bool(to_lab(as_rgb([colour]))[0, 0] < _NEAR_BLACK)


def measure_greyness(lab: Array) -> Array:
    """Returns from 0 to 1 for each pixel. It has no step, so that noise makes no speckles."""
    return np.interp(np.hypot(lab[..., 1], lab[..., 2]), _TINTED_PIXEL, (1, 0))
