"""Makes a picture bold enough to show in a few exact colours.

Neighbours differ, so even a plain area takes three or four colours, and gentle shading drowns
among them. What survives is the pattern of light and dark.
"""

import numpy as np

from ..model.tiles import Array, Tiles
from ..model.window import Window
from ..paint.lab import to_lab
from .sums import AreaTable

_SAMPLES = 128  # About this many along the longer side.
_SURROUNDINGS = 0.06  # Of the longer side.
_LOCAL_CONTRAST = 0.45
_SPREAD = 0.8  # The light and the dark parts end up this far apart in tone.
_TO_THE_MEAN = 0.35
_FLAT = 6  # In lightness. A picture whose light and dark parts differ less has no subject.
# The more colours there are, the more shading they can show, and the less help is needed.
_COLOURS, _BOLDNESS = (8, 16, 40), (1, 0.6, 0)


def choose_boldness(colours: int) -> float:
    return float(np.interp(colours, _COLOURS, _BOLDNESS))


def find_bold_tone(lightness: Array, tiles: Tiles, rgba: Array, board: Window) -> Array | None:
    """Returns each tile's tone, from about 0 to 1, or None if the picture is flat."""
    step = 1 + max(rgba.shape) // _SAMPLES
    small = rgba[::step, ::step]
    shows = small[..., 3] / 255
    layers = [_blur(to_lab(small[..., :3])[..., 0] * shows), _blur(shows), shows]
    around, coverage, weights = AreaTable(layers, board).average_tiles(tiles).T
    # A feature is seen against its surroundings, so it is moved further from them.
    values = lightness + _LOCAL_CONTRAST * (lightness - around / np.maximum(coverage, 1e-6))
    # Small tiles are where the subject is, so they count for more than their area.
    dark, light = _find_two_tones(values, weights := weights * tiles.scales)
    if light - dark < _FLAT:
        return None
    # The larger part is given a little more of the palette, so that it keeps some shading.
    middle = (dark + light) / 2
    middle += _TO_THE_MEAN * (np.average(values, weights=weights) - middle)
    return np.asarray(np.clip(0.5 + _SPREAD * (values - middle) / (light - dark), -0.1, 1.1))


def _find_two_tones(values: Array, weights: Array) -> tuple[float, float]:
    """Returns the means of the dark and the light part, by Otsu's method."""
    order = np.argsort(values, kind="stable")
    order = order[weights[order] > 0]
    if len(order) < 2:
        return 0, 0
    mass, moment = weights[order].cumsum(), (weights * values)[order].cumsum()
    rest = np.maximum(mass[-1] - mass[:-1], 1e-9)
    dark, light = moment[:-1] / mass[:-1], (moment[-1] - moment[:-1]) / rest
    best = (mass[:-1] * rest * (light - dark) ** 2).argmax()
    return dark[best], light[best]


def _blur(samples: Array) -> Array:
    """It is Gaussian, and takes all beyond the edges as zero."""
    reach = _SURROUNDINGS * max(samples.shape)
    places = (np.arange(side) for side in samples.shape)
    down, across = (np.exp(-0.5 * ((at[:, None] - at) / reach) ** 2) for at in places)
    return np.asarray(down @ samples @ across)
