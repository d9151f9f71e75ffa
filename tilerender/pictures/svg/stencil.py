"""An SVG as a picture from which to trace a region."""

import numpy as np
from PIL import Image

from .drawing import open_drawing

SAMPLES = 8  # To the side of a cell, if the ink fills the page.
_PALE = 230  # Out of 255. A ground whose every channel is this light is paper.


def draw_stencil(data: bytes, cells: int) -> Image.Image:
    """Returns the drawing, cropped to its ink, finely enough for that many cells to a side.

    Ink that is a solid rectangle has nothing clear left once it is cropped. It is a ground with
    the shape on it if it fills the page or is pale, and otherwise it is the shape itself.
    """
    drawing = open_drawing(data)
    image = drawing.draw((SAMPLES * max(cells, 64)) ** 2)
    inside = np.asarray(image)[1:-1, 1:-1]  # The outermost pixels may be partly covered.
    if not inside.size or inside[..., 3].min() < 255:
        return image
    has_margin = np.asarray(drawing.proof)[1:-1, 1:-1, 3].min(initial=255) < 255
    if has_margin and inside[0, 0].min() < _PALE:
        return Image.new("L", image.size, "black")
    return Image.fromarray(inside)
