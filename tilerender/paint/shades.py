"""Shades of one hue, for neighbours that share it."""

import numpy as np

from ..model.tiles import Array
from .lab import fitted, to_lab

_DARKEST, _LIGHTEST = 10, 95
_GREYISH = 14  # Below this chroma a colour has no hue to turn, and its shades stay neutral.

# By their number: each shade's step in lightness, and round the hue circle, in CIE76.
_STEPS = {
    2: [(0, 0), (-17, 0)],
    3: [(0, 0), (-16, 0), (16, 0)],
    4: [(2, -9), (-2, 9), (-16, -3), (16, 3)],
}
_GREY_STEPS = [(0, 0), (-16, 0), (16, 0), (-32, 0)]


def shades_of(rgb: Array, number: int) -> Array:
    """Up to four of each colour, one after another. The first is the nearest to it."""
    if number == 1:
        return rgb
    lightness, a, b = to_lab(rgb).T[..., None]
    chroma, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a))
    steps = np.where(chroma[..., None] < _GREYISH, _GREY_STEPS[:number], _STEPS[number])
    rise, turn = steps[..., 0], steps[..., 1]
    if number == 2:
        rise = np.where(lightness < 45, -rise, rise)
    lowest, highest = _DARKEST - rise.min(1, keepdims=True), _LIGHTEST - rise.max(1, keepdims=True)
    shaded = np.clip(lightness, lowest, highest) + rise
    # Darkened yellow turns olive, so it leans towards orange as a painter's shadow would.
    yellowness = np.maximum(0, 1 - abs(hue - 88) / 40)
    lean = 1.1 * np.minimum(0, shaded - lightness) * yellowness
    angle = np.radians(hue + lean) + turn / np.maximum(chroma, _GREYISH)
    lab = np.stack([shaded, chroma * np.cos(angle), chroma * np.sin(angle)], axis=-1)
    return fitted(lab).reshape(-1, 3)
