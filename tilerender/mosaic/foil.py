"""Keeps a word's colours apart in lightness from those beside it, so that it is read at once."""

from typing import NamedTuple

import numpy as np

from ..colouring.indices import every_pair
from ..model.arrangement import Arrangement
from ..model.tiles import ELBOW, Array
from ..paint.lab import as_colours, as_rgb, distance, fit_to_rgb, to_lab
from ..paint.rule import CLEAR, measure_gaps
from ..styling.colours import Colour

_APART = 35  # In L*.
_KNEE = 25  # Tones further off than that by this much stay as they are.
_DISTINCT = 38  # In CIE76. A palette's colour that is further off is left alone.
_REACH = 0.05  # Of a shadow round letters, in the board's longer sides.


class Foil(NamedTuple):
    colours: tuple[Colour, ...]
    is_local: bool  # The picture lies round the letters, and gives way only near them.

    def set_off(self, lab: Array, arrangement: Arrangement) -> Array:
        """Returns the tiles' colours. Those that come too near are pressed back, in order."""
        own = to_lab(as_rgb(self.colours))[:, 0].mean()
        sign = -1 if own > 50 else 1  # Beside a light colour the picture gets darker.
        short = np.maximum(0, _APART + _KNEE - sign * (lab[:, 0] - own))
        push = short - _KNEE * np.tanh(short / _KNEE)
        weights = _measure_nearness(arrangement) if self.is_local else 1
        return np.column_stack([lab[:, 0] + sign * push * weights, lab[:, 1:]])


def lighten_lost_colours(
    palette: tuple[Colour, ...], beside: tuple[Colour, ...]
) -> tuple[Colour, ...]:
    """On a dark ground a dark tile is a gap in its letter. On a light one, pale tiles are seen."""
    lab, ground = to_lab(rgb := as_rgb(palette)), to_lab(as_rgb(beside)).mean(axis=0)
    is_lost = (distance(lab, ground) < _DISTINCT) & (ground[0] < 40)
    hue_gaps = distance(lab[:, 1:], ground[1:]).clip(max=_DISTINCT)
    lab[:, 0] = ground[0] + np.sqrt(_DISTINCT**2 - hue_gaps**2)
    lighter = np.where(is_lost[:, None], fit_to_rgb(lab), rgb)
    stay_apart = measure_gaps(lighter, every_pair(len(rgb))).min(initial=CLEAR) >= CLEAR
    return as_colours(lighter) if stay_apart else palette


def _measure_nearness(arrangement: Arrangement) -> Array | int:
    """Returns 1 for the tiles beside the letters, which falls to 0 further off."""
    from PIL import Image, ImageFilter

    if not (region := arrangement.region):
        return 1
    inside = region.mask if region.subject is None else region.subject
    letters = inside != inside[0, 0]
    blur = ImageFilter.GaussianBlur(_REACH * arrangement.whole.longer_side)
    near = np.asarray(Image.fromarray(255 * letters.astype(np.uint8)).filter(blur))
    return np.asarray(np.minimum(1, near[arrangement.all().square(ELBOW)] / 50))
