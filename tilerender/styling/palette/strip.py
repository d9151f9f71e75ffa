"""A PNG of flat swatches in a row, a column or a grid, at any scale."""

from io import BytesIO

from ...model.errors import InputError, LimitError
from ..colours import MAX_COLOURS
from .entries import Entry, read_colour

_MAX_PIXELS = 16_000_000


def read_strip(data: bytes) -> list[Entry]:
    import numpy as np

    width, height, rgba = _decode(data)
    pixels = np.frombuffer(rgba, ">u4").reshape(height, width)
    room = 1  # This many swatches as small as the smallest would fit.
    for _ in range(2):  # Keep one of each run of equal rows, then of columns.
        starts = np.flatnonzero(np.r_[True, (pixels[1:] != pixels[:-1]).any(axis=1)])
        room *= len(pixels) // int(np.diff(np.r_[starts, len(pixels)]).min())
        pixels = pixels[starts].T
    if room > MAX_COLOURS:  # Lettering, soft edges and photographs would give colours not meant.
        raise InputError(
            f"the picture is not a strip or grid of up to {MAX_COLOURS:,} flat swatches, without "
            "labels or borders; to tile a picture, use --image"
        )
    return [entry for pixel in pixels.flat for entry in read_colour(f"#{pixel:08x}")]


def _decode(data: bytes) -> tuple[int, int, bytes]:
    from PIL import Image, PngImagePlugin

    try:
        image: Image.Image = PngImagePlugin.PngImageFile(BytesIO(data))
        if image.width * image.height <= _MAX_PIXELS:
            if image.mode == "I;16":  # Pillow would clip 16-bit grey, not scale it.
                image = Image.frombytes("L", image.size, image.tobytes()[1::2])
            return image.width, image.height, image.convert("RGBA").tobytes()
    except Exception as error:  # The decoder has many ways to fail.
        raise InputError(f"the PNG is cut short or damaged ({error})") from None
    raise LimitError(f"the picture is past the limit of {_MAX_PIXELS // 10**6} megapixels")
