"""Colour science on arrays of 8-bit sRGB, whose last axis is the channel.

ColorAide does the same for one colour at a time, and takes longer to import than a board to draw.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ..tiling.tiles import Array
from .values import Colour, channels

_TO_XYZ = np.array(
    [
        [0.41239080, 0.35758434, 0.18048079],
        [0.21263901, 0.71516868, 0.07219232],
        [0.01933082, 0.11919478, 0.95053215],
    ]
)
_TO_XYZ /= _TO_XYZ.sum(axis=1, keepdims=True)  # Relative to the white.
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], float)
_KNEE = 6 / 29
_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)

# The most chroma that passes for grey, by lightness. A dark colour hides much more than a pale one.
_LIGHTNESS, _CHROMA = (15, 21, 26, 45, 80, 95), (33, 21, 15, 14, 10.5, 7)
_NEAR_BLACK, _NEAR_WHITE = 22, 88


def as_rgb(colours: Iterable[Colour]) -> Array:
    return np.array([channels(colour) for colour in colours], np.uint8).reshape(-1, 3)


def as_colours(rgb: Array) -> tuple[Colour, ...]:
    digits = rgb.astype(np.uint8).tobytes().hex()
    return tuple("#" + digits[start : start + 6] for start in range(0, len(digits), 6))


def to_lab(rgb: Array) -> Array:
    xyz = _LINEAR.take(rgb) @ _TO_XYZ.T
    bent = np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)
    return np.asarray(bent @ _TO_LAB.T - (16, 0, 0))


def clip_to_rgb(lab: Array) -> Array:
    """Converts Lab to sRGB, cutting each channel off at its ends."""
    linear = np.clip(_linear(lab), 0, 1)
    levels = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * levels).astype(np.uint8))


def fit_to_rgb(lab: Array) -> Array:
    """Converts Lab to sRGB, keeping the lightness, the hue, and as much chroma as fits."""
    dulled = lab[..., None, :] * np.linspace((1, 1, 1), (1, 0, 0), 41)
    fits: Array = np.asarray((abs(_linear(dulled) - 0.5) <= 0.503).all(axis=-1))
    fits[..., -1] = True
    first = fits.argmax(axis=-1)[..., None, None]
    return clip_to_rgb(np.take_along_axis(dulled, first, -2)[..., 0, :])


def distance(lab: Array, other: Array) -> Array:
    """Returns the CIE76 colour difference. NumPy is slow along so short an axis, hence the loop."""
    apart: Array = np.sqrt(sum((lab[..., n] - other[..., n]) ** 2 for n in range(lab.shape[-1])))
    return apart


def difference(colour: Colour, other: Colour) -> float:
    return float(distance(*to_lab(as_rgb([colour, other]))))


def is_light(rgb: Array) -> Array:
    """Tells for each colour whether black has more contrast (WCAG) with it than white has."""
    return np.asarray((_LINEAR[rgb] @ _TO_XYZ[1] + 0.05) ** 2 >= 1.05 * 0.05)


def readable_on(fill: Colour) -> Colour:
    return "#000000" if is_light(as_rgb([fill]))[0] else "#ffffff"


def _linear(lab: Array) -> Array:
    bent = (lab + np.array([16, 0, 0])) @ np.linalg.inv(_TO_LAB).T
    # Powers of negative numbers are ten times slower, and go unused.
    xyz = np.where(bent > _KNEE, abs(bent) ** 3, 3 * _KNEE**2 * (bent - 4 / 29))
    return np.asarray(xyz @ np.linalg.inv(_TO_XYZ).T)


def is_grey(colour: Colour, however_pale: bool = False) -> bool:
    """An off-white is a paper's colour and no grey, unless it is to count `however_pale`."""
    lightness, *hue = to_lab(as_rgb([colour]))[0]
    is_dull = np.hypot(*hue) <= np.interp(lightness, _LIGHTNESS, _CHROMA)
    return bool(is_dull and (however_pale or lightness < _NEAR_WHITE))


@lru_cache(maxsize=256)
def is_near_black(colour: Colour) -> bool:
    return bool(to_lab(as_rgb([colour]))[0, 0] < _NEAR_BLACK)
