"""Measures how much of a logo would be lost on a page of some colour."""

import numpy as np

from ..paint.lab import as_rgb, to_lab
from ..regions.parts import parts_of
from ..styling.colours import Colour
from .logos import draw_logo
from .page import Group

_SIDE = 320  # In pixels.
# Outlines are seen by their lightness far more than by their hue, so a and b count for less.
_WEIGHTS = 1, 1 / 3, 1 / 3
_VISIBLE = 18
_LEAST_SHOWING = 0.01  # Of a part. Less is a speck, or noise in a JPEG.


def measure_lost_share(logo: Group, page: Colour) -> float:
    """Returns the share of its ink that lies in parts of which nothing shows.

    Whole parts count, so white letters on a red badge are not lost on a white page.
    """
    rgba, behind = np.asarray(draw_logo(logo, _SIDE)), as_rgb([page])
    opacity = rgba[..., 3:] / 255
    seen = np.rint(behind + (rgba[..., :3] - behind.astype(float)) * opacity).astype(np.uint8)
    shows = np.linalg.norm((to_lab(seen) - to_lab(behind)) * _WEIGHTS, axis=-1) >= _VISIBLE
    parts = parts_of(opacity[..., 0] > opacity.max() / 4).ravel()
    areas, showing = np.bincount(parts)[1:], np.bincount(parts, shows.ravel())[1:]
    if not len(areas):  # It is all hairlines, or wholly clear.
        return float(not shows.any())
    return float(areas[showing < _LEAST_SHOWING * areas].sum() / areas.sum())
