"""Brings a picture down to GIF's 256 colours and one level of opacity, with its tiles' intact."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from ...model.tiles import Array
from ...styling.colours import Colour, channels
from .pixels import nearest

_COLOURS = 255  # After index 0, which is transparent.


def reduced(pixels: Array, fills: Sequence[Array], matte: Colour) -> Image.Image:
    """The colours in `fills` stay exact, and then the commonest. The rest take the nearest."""
    codes, counts = np.unique(pixels, return_counts=True)
    rgba = codes[:, None].view(np.uint8)
    # A gap too thin to be cleared still shows, as a tint of the page that is left out.
    rgb = np.rint(channels(matte) + (rgba[:, :3] - np.array(channels(matte))) * (rgba[:, 3:] / 255))
    shown = rgba[:, 3] >= 128
    opaque = np.pad(
        np.vstack([np.empty((0, 3), np.uint8), *fills]), ((0, 0), (0, 1)), constant_values=255
    )
    exact = np.isin(codes, opaque.view(np.uint32))
    palette = rgb[np.lexsort((-counts, ~exact, ~shown))[: min(_COLOURS, max(1, shown.sum()))]]
    indices = np.where(shown, 1 + nearest(rgb, palette), 0).astype(np.uint8)
    image = Image.fromarray(indices.take(codes.searchsorted(pixels)))
    image.putpalette(bytes(channels(matte)) + palette.astype(np.uint8).tobytes())
    return image
