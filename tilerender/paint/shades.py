"""Shades of one hue, for neighbours that share it."""

import math

import numpy as np

from ..model.tiles import Array
from .lab import clip_to_rgb, distance, fit_to_rgb, to_lab

NEAR_STEP = 6  # In lightness.
_DARKEST, _LIGHTEST = 10, 95
_GREYISH = 14  # Below this chroma a colour has no hue to turn.

# Each shade's steps in CIE76: in lightness, in chroma, and round the hue circle.
_Steps = list[tuple[float, float, float]]
_STEPS: dict[int, _Steps] = {
    2: [(0, 0, 0), (-17, 0, 0)],
    3: [(0, 0, 0), (-16, 0, 0), (16, 0, 0)],
    4: [(0, 0, 0), (-16, 0, 0), (16, 0, 0), (-6, 0, -16)],
}
_GREY: _Steps = [(0, 0, 0), (-16, 0, 0), (16, 0, 0), (-32, 0, 0)]
# A light yellow turns to mud if it is much darkened, so its shades differ more in chroma.
_CREAM: _Steps = [(0, 0, 0), (-4, 18, 0), (-10, 34, 0), (2, -17, 0)]
_YELLOW: _Steps = [(0, 0, 0), (-9, 6, -4), (6, -20, 0), (9, -38, 0)]
# The shades of a warm colour, in steps from thinner coats to thicker.
_GLAZES = {2: (0, 1), 3: (0, 1, -1), 4: (0, 1, -1, -2)}
_GLAZE_STEP = 17  # In CIE76.
_COATS = np.geomspace(1 / 20, 20, 241)
_PALEST_CHROMA = 24
_QUIET = 0, 5.5, -5.5, 11
_OFF_WHITE = [(0, 0, 0), (-4, -2, 15), (-11, -1, -11), (-19, 0, 2)]  # In Lab: warm, cool and grey.


def shades_of(rgb: Array, number: int) -> Array:
    """Returns up to four shades of each colour in turn. The first is the nearest to it."""
    if number == 1:
        return rgb
    shades = fit_to_rgb(np.array([_shades(lab, number) for lab in to_lab(rgb)]))
    for row in np.flatnonzero(is_warm(rgb)):
        shades[row] = _glaze(rgb[row], number)
    return shades.reshape(-1, 3)


def quiet_shades(rgb: Array) -> Array:
    """Returns four shades of each colour, which differ so little that they suit a background."""
    lab = to_lab(rgb).repeat(len(_QUIET), axis=0)
    lab[:, 0] = lab[:, 0].clip(-min(_QUIET) + 2, 98 - max(_QUIET)) + np.tile(_QUIET, len(rgb))
    return fit_to_rgb(lab)


def near_shades(rgb: Array, numbers: Array) -> Array:
    """Returns shade 0 to 3 of each colour. Shade 0 is the colour, and the others stay near it."""
    lab = to_lab(rgb)
    # Near white all are darker, and near black all are lighter.
    steps = np.array([(0, 1, 2, 3), (0, -1, 1, -2), (0, -1, -2, -3)])
    lab[:, 0] += NEAR_STEP * steps[np.digitize(lab[:, 0], (25, 88)), numbers]
    return np.where(numbers[:, None] == 0, rgb, clip_to_rgb(lab))


def is_warm(rgb: Array) -> Array:
    """Tells which are creams, yellows, oranges and peaches. Darkened, those turn khaki or brown."""
    lab = to_lab(rgb)
    (red, green, blue), chroma = rgb.T, np.hypot(lab[:, 1], lab[:, 2])
    warm: Array = (red >= green) & (green > blue) & (red >= 215) & (lab[:, 0] > 60)
    return np.asarray(warm & (chroma >= _GREYISH))


def is_muddied(rgb: Array, moved: Array) -> Array:
    """Tells for each warm colour which of its `moved` forms are duller, greener or washed out."""
    red, green, blue = np.moveaxis(moved.astype(int), -1, 0)
    spoilt = (red < rgb[:, :1].astype(int) - 8) | (green > red - 6) | (blue > green - 25)
    return np.asarray(spoilt & is_warm(rgb)[:, None])


def _glaze(rgb: Array, number: int) -> Array:
    """Shades a warm colour as thinner and thicker coats of it would: from cream towards red."""
    coats = np.rint(rgb[0] * (rgb / rgb[0]).clip(0.04, (1, 0.96, 0.96)) ** _COATS[:, None])
    coats = coats.astype(np.uint8)
    lab = to_lab(coats)
    way = np.append(0, distance(lab[1:], lab[:-1]).cumsum())
    own, steps = way[len(way) // 2], _GLAZE_STEP * np.array(_GLAZES[number])
    # A coat that is too thin would be lost on a light page, so the palest take thicker ones.
    thinnest = way[np.argmax(np.hypot(lab[:, 1], lab[:, 2]) >= _PALEST_CHROMA)]
    while own + steps.min() < min(thinnest, own):
        steps[steps.argmin()] = steps.max() + _GLAZE_STEP
    shades = coats[way.searchsorted(own + steps).clip(0, len(way) - 1)]
    return np.where(steps[:, None] == 0, rgb, shades)


def _shades(lab: Array, number: int) -> Array:
    lightness, chroma, hue = lab[0], math.hypot(*lab[1:]), math.degrees(math.atan2(lab[2], lab[1]))
    if lightness > 88 and 1 < chroma < _GREYISH:
        return np.asarray(lab + _OFF_WHITE[:number])
    if lightness > 80 and 70 < hue < 125 and chroma >= _GREYISH:
        rise, richer, turn = np.transpose((_CREAM if chroma < 50 else _YELLOW)[:number])
        shaded = np.minimum(lightness + rise, 98)
    else:
        rise, richer, turn = np.transpose(_GREY[:number] if chroma < _GREYISH else _STEPS[number])
        rise = -rise if number == 2 and lightness < 45 else rise
        shaded = np.clip(lightness, _DARKEST - rise.min(), _LIGHTEST - rise.max()) + rise
    # Darkened yellow turns olive, so it leans towards orange as a painter's shadow would.
    lean = 1.1 * np.minimum(0, shaded - lightness) * max(0, 1 - abs(hue - 88) / 40)
    # Lightened blue turns lavender in Lab, so it leans towards the sky's.
    lean -= 0.85 * np.maximum(0, shaded - lightness) * max(0, 1 - abs(hue + 70) / 30)
    angle = np.radians(hue + lean) + turn / max(chroma, _GREYISH)
    return np.column_stack([shaded, *(chroma + richer) * np.array([np.cos(angle), np.sin(angle)])])
