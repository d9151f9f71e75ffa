"""Brings pixels of any depth to 8 bits, a band at a time so that no large copy is made."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION, SAMPLEFORMAT

from ...base.errors import InputError, quote, warn
from ...tiling.tiles import Array

_BAND_PIXELS = 1_000_000
_SAMPLE_SIDE = 1000
# What white may be in floats, and how far past it most of the picture may reach.
_FLOAT_WHITES = ((1, 16), (255, 512), (65535, 2 * 65535))
_RANGE = "a picture's values run from 0 to 255 or 65535, or as floats from 0 to 1"


def reduce_image(image: Image.Image, shrink: int, png_bits: int = 8) -> Image.Image:
    """Returns 8-bit grey, RGB or CMYK, with any alpha, at that fraction of the size."""
    mode = _choose_mode(image)
    if image.mode == mode and not mode.endswith("A"):
        return image.reduce(shrink) if shrink > 1 else image
    white = _find_image_white(image) if image.mode.startswith(("I", "F")) else None
    result = Image.new(mode, (-(-image.width // shrink), -(-image.height // shrink)))
    for top, band in _cut_bands(image, shrink):
        if white:
            band = _convert_deep_grey(band, image, white)
        elif image.mode in ("1", "L", "RGB") and "transparency" in band.info:
            band.info["transparency"] = _rescale_key(band.info["transparency"], png_bits)
        result.paste(band.convert(mode).reduce(shrink), (0, top // shrink))
    return result


def convert_array(source: Any) -> Image.Image:
    """Takes rows of grey, RGB or RGBA: as 8 or 16 bits, or as floats from 0 to 1."""
    values = np.asarray(source)
    values = values[..., 0] if values.shape[2:] == (1,) else values
    has_rows = values.ndim >= 2 and values.shape[2:] in ((), (3,), (4,))
    if not has_rows or values.dtype.kind not in "buif":
        raise InputError(
            f"expected a path, a Pillow image, or rows of grey, RGB or RGBA, not {quote(source)}"
        )
    if values.dtype == np.uint8:
        return Image.fromarray(values)
    least, most = values.min(initial=0), values.max(initial=0)
    if values.dtype.kind in "bf":
        sample = values[:: len(values) // _SAMPLE_SIDE + 1, :: values.shape[1] // _SAMPLE_SIDE + 1]
        white = _find_float_white(sample, float(least), float(most))
    elif least < 0 or most > 65535:
        raise InputError(_RANGE)
    else:
        white = 65535 if most > 255 or values.dtype.str[1:] == "u2" else 255
    result, rows = np.empty(values.shape, np.uint8), _BAND_PIXELS // (values.shape[1] + 1) + 1
    for top in range(0, len(values), rows):
        result[top : top + rows] = _to_bytes(values[top : top + rows], white)
    return Image.fromarray(result)


def _choose_mode(image: Image.Image) -> str:
    is_grey = image.mode in ("1", "L", "LA", "La") or image.mode.startswith(("I", "F"))
    if image.has_transparency_data:
        return "LA" if is_grey else "RGBA"
    if image.mode == "CMYK":
        return "CMYK"
    return "L" if is_grey else "RGB"


def _cut_bands(image: Image.Image, multiple: int = 1) -> Iterator[tuple[int, Image.Image]]:
    """Yields each band's first row and its pixels. `crop` would apply Pillow's limit of size."""
    rows = multiple * (_BAND_PIXELS // (multiple * image.width) + 1)
    for top in range(0, image.height, rows):
        height = min(rows, image.height - top)
        box = 0, top, image.width, top + height
        yield top, image.resize((image.width, height), Image.Resampling.NEAREST, box)


def _rescale_key(key: Any, bits: int) -> Any:
    """Pillow brings a PNG's pixels to 8 bits, but not the colour that stands for clear."""
    if isinstance(key, tuple):
        return tuple(channel >> max(bits - 8, 0) for channel in key)
    return key * 255 // (2**bits - 1) if bits < 8 and key < 2**bits else key


def _read_values(band: Image.Image, whole: Image.Image) -> Array:
    """Pillow takes all 32-bit integers as signed, where a TIFF's are unsigned by default."""
    tags, values = getattr(whole, "tag_v2", None), np.asarray(band)
    is_unsigned = band.mode == "I" and tags and tags.get(SAMPLEFORMAT, (1,)) == (1,)
    return values.view(np.uint32) if is_unsigned else values


def _convert_deep_grey(band: Image.Image, whole: Image.Image, white: float) -> Image.Image:
    values = _read_values(band, whole)
    grey = _to_bytes(values, white)
    # Pillow turns such a TIFF the right way round only if it has 8 bits or fewer.
    if getattr(whole, "tag_v2", {}).get(PHOTOMETRIC_INTERPRETATION) == 0:
        grey = 255 - grey
    if "transparency" in band.info:
        grey = np.dstack([grey, np.where(values == band.info["transparency"], 0, np.uint8(255))])
    return Image.fromarray(grey)


def _find_image_white(image: Image.Image) -> float:
    if image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM"):
        return 4095 if getattr(image, "tag_v2", {}).get(BITSPERSAMPLE) == (12,) else 65535
    bands = (_read_values(band, image) for _, band in _cut_bands(image))
    extremes = np.array([(values.min(), values.max()) for values in bands])
    if image.mode == "I":  # Programs store pictures of any depth in 32 bits.
        return next(2**bits - 1 for bits in (8, 16, 31, 32) if extremes.max() < 2.0**bits)
    size = min(image.width, _SAMPLE_SIDE), min(image.height, _SAMPLE_SIDE)
    sample = np.asarray(image.resize(size, Image.Resampling.NEAREST))
    return _find_float_white(sample, extremes.min(), extremes.max())


def _find_float_white(sample: Array, least: float, most: float) -> float:
    """Floats do not say what white is, and highlights or sharpening may pass it."""
    if not np.isfinite(most):
        raise InputError(_RANGE)
    lit = sample[sample > 0.01].astype(float)
    bright = np.percentile(lit, 99) if lit.size else most
    white = next((white for white, reach in _FLOAT_WHITES if bright <= reach), None)
    if white is None or least < -white / 4:
        raise InputError(_RANGE)
    if most > 1.01 * white:
        warn(f"the picture's values reach {most:.3g}; those from {white} up are taken as white")
    return white


def _to_bytes(values: Array, white: float) -> Array:
    return np.asarray(np.rint(values * np.float32(255 / white)).clip(0, 255), np.uint8)
