"""From a file, a Pillow image or an array to an upright image of 8 bits and moderate size."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from PIL import Image, TiffImagePlugin
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION, SAMPLEFORMAT

from ...base.errors import ContentError, InputError, LimitError, TilerenderError, quote, warn
from ...tiling.tiles import Array
from ..svg import is_svg
from .spaces import Picture, read_space

# Only these are tried, since Pillow would hand some others to outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM", "JPEG2000")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")

# Pillow knows 16-bit grey in which white is zero, but only in the other order of bytes.
TiffImagePlugin.OPEN_INFO.setdefault((b"MM", 0, (1,), 1, (16,), ()), ("I;16B", "I;16B"))

MAX_PIXELS = 250_000_000
_KEPT_PIXELS = 16_000_000  # Several to each cell of the largest mosaic.
_HEAD_BYTES = 2**20  # What a file says of its colours comes this early.
_PNG_BITS_AT = 24
_BAND_VALUES = 1_000_000
_SAMPLE_SIDE = 1000
# What white may be in floats, and how far past it most of the picture may reach.
_FLOAT_WHITES = ((1, 16), (255, 512), (65535, 2 * 65535))
_RANGE = "a picture's values run from 0 to 255 or 65535, or as floats from 0 to 1"

_ORIENTATION = 0x0112
_ORIENTED_IN_HEADER = ("JPEG", "MPO", "WEBP", "AVIF", "HEIF")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_warnings_lock = threading.Lock()


def _open_file(file: IO[bytes], name: str) -> Image.Image:
    """Reads only the header. `Image.open` would refuse some phones' photographs as too large,
    and its limit is shared by all threads, so the format's own reader is called."""
    head = file.read(8192)
    file.seek(0)
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS and b"avif" not in head[:64]:
        try:
            from pillow_heif import HeifImageFile
        except ImportError:
            raise InputError(
                f"{name} is HEIC; to read it, install tilerender with its [heic] extra"
            ) from None
        return cast(Image.Image, HeifImageFile(file))
    Image.preinit()  # This is enough for JPEG and PNG, and quicker than loading every reader.
    for format in _FORMATS:
        if format not in Image.OPEN:
            Image.init()
        reader, accepts = Image.OPEN[format]
        if accepts and accepts(head[:16]):
            return reader(file, "")
    if is_svg(head):
        raise InputError(
            f"{name} is an SVG, which has no pixels; export it as PNG, "
            "or tile its shape with --region"
        )
    raise ContentError(
        f"{name} is cut short, or is not JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF or BMP"
    )


@dataclass(frozen=True, eq=False)
class LazyPicture:
    """A path, bytes, a Pillow image or an array. It is decoded only when its pixels are needed."""

    source: Any

    @cached_property
    def decoded(self) -> Picture:
        return open_picture(self.source)

    def measure(self) -> tuple[float, bool]:
        """Returns its width over its height once it is upright, and whether parts may be clear."""
        if isinstance(self.source, Path | bytes):
            with _open_source(self.source) as image:
                if image.format in _ORIENTED_IN_HEADER:
                    on_its_side = image.getexif().get(_ORIENTATION) in (5, 6, 7, 8)
                    width, height = image.size[::-1] if on_its_side else image.size
                    return width / height, image.has_transparency_data
        return self.decoded.aspect, self.decoded.image.has_transparency_data


def open_picture(source: Any) -> Picture:
    with _open_source(source) as image:
        is_file = isinstance(source, Path | bytes)
        head = _read_head(source if is_file else getattr(image, "filename", ""))
        if is_file:  # A JPEG can be decoded at a fraction of its size.
            shrink = _choose_shrink(image)
            image.draft(None, (image.width // shrink or 1, image.height // shrink or 1))
            if isinstance(image, TiffImagePlugin.TiffImageFile):
                # It would apply Pillow's limit as it loads, unless it has its memory already.
                size = (
                    image.tag_v2[TiffImagePlugin.IMAGEWIDTH],
                    image.tag_v2[TiffImagePlugin.IMAGELENGTH],
                )
                image.im = Image.new(image.mode, size, None).im
        # This comes first, as a TIFF turns itself upright here and a PNG's EXIF may come last.
        image.load()
        bits = head[_PNG_BITS_AT] if head and image.format == "PNG" else 8
        small = _reduce(image, _choose_shrink(image), bits)
        turn = _TURNS.get(image.getexif().get(_ORIENTATION, 1))
        return Picture(small if turn is None else small.transpose(turn), read_space(image, head))


@contextmanager
def _open_source(source: Any) -> Iterator[Image.Image]:
    """Yields the image with its pixels unread, and turns a decoder's failure into our error."""
    name = f"the picture {str(source)!r}" if isinstance(source, Path) else "the picture"
    try:
        with _warnings_lock, warnings.catch_warnings(), ExitStack() as files:
            # Pillow warns of faults in metadata, which we do not use.
            warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
            if isinstance(source, Path):
                image = _open_file(files.enter_context(source.open("rb")), name)
            elif isinstance(source, bytes):
                image = _open_file(io.BytesIO(source), name)
            else:
                image = source if isinstance(source, Image.Image) else _convert_array(source)
            if not image.width * image.height:
                raise InputError(f"{name} has no pixels")
            if image.width * image.height > MAX_PIXELS:
                raise LimitError(
                    f"{name} has {image.width:,} x {image.height:,} pixels, past the limit of "
                    f"{MAX_PIXELS // 10**6} megapixels; save a smaller copy"
                )
            yield image
    except TilerenderError:
        raise
    except MemoryError:
        raise LimitError(f"{name} does not fit in memory; save a smaller copy") from None
    except Image.DecompressionBombError:
        raise LimitError(f"{name} is too large for its format; save it as PNG or JPEG") from None
    except Exception as error:  # Each decoder has its own ways to fail.
        if "unknown pixel mode" in str(error):
            raise InputError(
                f"{name} is a kind of TIFF that cannot be read, such as colour in floats; "
                "save it with 8 or 16 bits to a channel"
            ) from None
        if reason := getattr(error, "strerror", None):
            raise InputError(f"cannot read {name}: {reason}") from None
        raise ContentError(f"{name} is cut short or damaged ({str(error).strip()})") from None


def _read_head(source: str | Path | bytes) -> bytes:
    """A Pillow image may have had no file, or have outlived it."""
    if isinstance(source, bytes):
        return source[:_HEAD_BYTES]
    if not Path(source).is_file():
        return b""
    with Path(source).open("rb") as file:
        return file.read(_HEAD_BYTES)


def _choose_shrink(image: Image.Image) -> int:
    return math.ceil(math.sqrt(image.width * image.height / _KEPT_PIXELS))


def _reduce(image: Image.Image, shrink: int, png_bits: int) -> Image.Image:
    """Returns 8-bit grey, RGB or CMYK, with any alpha, at that fraction of the size."""
    if image.mode.startswith(("I", "F")):
        image = _convert_deep_grey(image)
    elif image.mode in ("1", "L", "RGB") and "transparency" in image.info:
        image = image.copy()  # It may be the user's own.
        image.info["transparency"] = _rescale_key(image.info["transparency"], png_bits)
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
    mode = f"{mode}A" if image.has_transparency_data else "CMYK" if image.mode == "CMYK" else mode
    image = image if image.mode == mode else image.convert(mode)
    return image.reduce(shrink) if shrink > 1 else image


def _convert_array(source: Any) -> Image.Image:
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
    if values.dtype.kind in "bf":
        white = _find_float_white(values)
    elif values.min(initial=0) < 0 or (most := values.max(initial=0)) > 65535:
        raise InputError(_RANGE)
    else:
        white = 65535 if most > 255 or values.dtype.str[1:] == "u2" else 255
    return Image.fromarray(_to_bytes(values, white))


def _rescale_key(key: Any, bits: int) -> Any:
    """Pillow brings a PNG's pixels to 8 bits, but not the colour that stands for clear."""
    if isinstance(key, tuple):
        return tuple(channel >> max(bits - 8, 0) for channel in key)
    return key * 255 // (2**bits - 1) if bits < 8 and key < 2**bits else key


def _convert_deep_grey(image: Image.Image) -> Image.Image:
    tags, values = getattr(image, "tag_v2", {}), np.asarray(image)
    if image.mode == "F":
        white = _find_float_white(values)
    elif image.mode != "I" or image.format == "PPM":
        white = 4095 if tags.get(BITSPERSAMPLE) == (12,) else 65535
    else:  # Programs store pictures of any depth in 32 bits, which Pillow always takes as signed.
        values = values.view(np.uint32) if tags and tags.get(SAMPLEFORMAT, (1,)) == (1,) else values
        white = next(2**bits - 1 for bits in (8, 16, 31, 32) if values.max() < 2.0**bits)
    grey = _to_bytes(values, white)
    # Pillow turns such a TIFF the right way round only if it has 8 bits or fewer.
    if tags.get(PHOTOMETRIC_INTERPRETATION) == 0:
        grey = 255 - grey
    if "transparency" in image.info:
        grey = np.dstack([grey, np.where(values == image.info["transparency"], 0, np.uint8(255))])
    return Image.fromarray(grey)


def _find_float_white(values: Array) -> int:
    """Floats do not say what white is, and highlights or sharpening may pass it."""
    least, most = float(values.min(initial=0)), float(values.max(initial=0))
    sample = values[:: len(values) // _SAMPLE_SIDE + 1, :: values.shape[1] // _SAMPLE_SIDE + 1]
    lit = sample[(sample > 0.01) & np.isfinite(sample)].astype(float)
    bright = np.percentile(lit, 99) if lit.size else most
    white = next((white for white, reach in _FLOAT_WHITES if bright <= reach), None)
    if white is None or least < -white / 4 or not math.isfinite(most):
        raise InputError(_RANGE)
    if most > 1.01 * white:
        warn(f"the picture's values reach {most:.3g}; those from {white} up are taken as white")
    return white


def _to_bytes(values: Array, white: float) -> Array:
    """It goes a band at a time, so that no large copy in floats is made."""
    bands = np.array_split(values, values.size // _BAND_VALUES + 1)
    scaled = (np.rint(band * np.float32(255 / white)).clip(0, 255) for band in bands)
    return np.concatenate([band.astype(np.uint8) for band in scaled])
