"""Whether two drawings of one size show the same thing."""

import numpy as np
from PIL import Image, ImageFilter

from ..model.tiles import Array

# All are out of 255. On an edge, two ways of smoothing may differ by a little, and by a share of
# the contrast across it.
_ROUNDING = 2
_EDGE_ALLOWANCE = 20
_EDGE_SHARE = 0.2


def look_alike(first: Image.Image, second: Image.Image) -> bool:
    """Edges may be smoothed differently. A colour may not change, nor a fine line come or go."""
    ours, theirs = _soften(first), _soften(second)
    difference = abs(ours - theirs).max(axis=2)
    rows, cols = np.nonzero(difference > _ROUNDING)
    contrast = np.maximum(*(_measure_contrast(each, rows, cols) for each in (ours, theirs)))
    allowance = _ROUNDING + np.minimum(contrast, _EDGE_ALLOWANCE) + _EDGE_SHARE * contrast
    return bool((difference[rows, cols] <= allowance).all())


def _soften(image: Image.Image) -> Array:
    """Returns premultiplied RGBA, in which a clear pixel has no colour, with a clear border."""
    canvas = image.convert("RGBa").crop((-3, -3, image.width + 3, image.height + 3))
    bands = [np.asarray(band.filter(ImageFilter.BoxBlur(1)), np.int16) for band in canvas.split()]
    return np.dstack(bands)


def _measure_contrast(pixels: Array, rows: Array, cols: Array) -> Array:
    """Returns the widest range of any channel among the nine pixels about each of these."""
    around = [pixels[rows + down - 1, cols + across - 1] for down, across in np.ndindex(3, 3)]
    return np.asarray(np.ptp(around, axis=0).max(axis=1, initial=0))
