"""From a file, a Pillow image or an array to an upright image of 8 bits and moderate size, and
from the colour space that it declares to sRGB."""

import io
import math
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from PIL import Image, ImageOps, TiffImagePlugin
from PIL.ExifTags import Base as Tag

from ...base.errors import ContentError, InputError, LimitError, TilerenderError, quote, warn
from ...tiling.tiles import Array
from ..svg import is_svg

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

_ORIENTED_IN_HEADER = ("JPEG", "MPO", "WEBP", "AVIF", "HEIF")
_warnings_lock = threading.Lock()

# Each has the x and y of its white, red, green and blue.
_D65 = (0.3127, 0.329)
_SRGB = (*_D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
_P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
_NTSC = (*_D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07)
# These are numbered by ITU-T H.273, in which 2 means that nothing is stated.
_PRIMARIES: dict[int, tuple[float, ...]] = {
    1: _SRGB,
    2: _SRGB,
    5: (*_D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06),
    6: _NTSC,
    7: _NTSC,
    9: (*_D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),
    11: (0.314, 0.351, *_P3),
    12: (*_D65, *_P3),
}
# None is sRGB's curve, with which browsers also show the curves of ordinary video.
_EXPONENTS = {4: 2.2, 5: 2.8, 8: 1.0} | dict.fromkeys((1, 2, 6, 13, 14, 15))
_PNG_CODES = re.compile(rb"\0\0\0\x04cICP(.)(.)", re.S)
_AVIF_CODES = re.compile(rb"colrnclx\0(.)\0(.)", re.S)
_USUAL_GAMMA = 1 / 2.2


@dataclass(frozen=True)
class Profile:
    """An embedded ICC profile."""

    data: bytes

    def convert(self, image: Image.Image) -> Array:
        """Returns the image's RGB in sRGB."""
        from PIL import ImageCms

        original = np.asarray(image.convert("RGB"))
        try:
            profile = ImageCms.ImageCmsProfile(io.BytesIO(self.data))
            # Pillow reads 16-bit grey with alpha as colour, though its profile is of grey.
            is_grey = profile.profile.xcolor_space == "GRAY" and not np.ptp(original, axis=2).any()
            opaque = image.convert("L" if is_grey else image.mode.removesuffix("A"))
            srgb = ImageCms.createProfile("sRGB")
            rgb = np.asarray(ImageCms.profileToProfile(opaque, profile, srgb, outputMode="RGB"))
        except (ImageCms.PyCMSError, OSError):
            warn("the picture's colour profile cannot be used, so its colours are taken as sRGB")
            return original
        # An sRGB profile changes nothing but the rounding.
        return original if abs(rgb.astype(np.int16) - original).max() <= 1 else rgb


@dataclass(frozen=True)
class Primaries:
    """A space that is given by its primaries and its curve."""

    points: tuple[float, ...]
    exponent: float | None

    def convert(self, image: Image.Image) -> Array:
        """Returns the image's RGB in sRGB. Colours beyond sRGB are clipped, as in a browser."""
        levels = np.linspace(0, 1, 256, dtype=np.float32)
        curve = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        curve = levels**self.exponent if self.exponent else curve
        matrix = np.linalg.solve(_build_cone_matrix(_SRGB), _build_cone_matrix(self.points))
        light = (curve[np.asarray(image.convert("RGB"))] @ matrix.T.astype(np.float32)).clip(0, 1)
        rgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        return np.asarray(np.rint(255 * rgb), np.uint8)


Space = Profile | Primaries


def _read_space(image: Image.Image, head: bytes) -> Space | None:
    """Returns None for sRGB. `head` is the start of the file, for what Pillow does not read."""
    info = image.info
    if image.format == "PNG" and (match := _PNG_CODES.search(head)):  # This outranks a profile.
        return _look_up(ord(match[1]), ord(match[2]))
    if profile := info.get("icc_profile"):
        return Profile(profile)
    if codes := info.get("nclx_profile"):
        return _look_up(codes["color_primaries"], codes["transfer_characteristics"])
    if image.format == "AVIF" and (match := _AVIF_CODES.search(head)):
        return _look_up(ord(match[1]), ord(match[2]))
    # These are a PNG's gAMA and cHRM.
    gamma, points = info.get("gamma"), info.get("chromaticity", _SRGB)
    is_usable = len(points) == 8 and min(points[1::2]) > 0 and len({*points[2::2]}) == 3
    exponent = 1 / gamma if gamma and abs(gamma - _USUAL_GAMMA) > 0.02 else None
    return None if "srgb" in info else _choose_space(points if is_usable else _SRGB, exponent)


def _look_up(primaries: int, curve: int) -> Primaries | None:
    if primaries not in _PRIMARIES or curve not in _EXPONENTS:
        kind = "HDR" if curve in (16, 18) else f"in the colour space {primaries}/{curve} of H.273"
        warn(f"the picture is {kind}, so its colours will be off; save a copy in sRGB")
    return _choose_space(_PRIMARIES.get(primaries, _SRGB), _EXPONENTS.get(curve))


def _choose_space(points: tuple[float, ...], exponent: float | None) -> Primaries | None:
    is_srgb = not exponent and np.allclose(points, _SRGB, atol=0.002)
    return None if is_srgb else Primaries(points, exponent)


def _build_cone_matrix(points: tuple[float, ...]) -> Array:
    """Returns the matrix from linear RGB to Bradford's cone responses, with white at 1."""
    bradford = [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
    x, y = np.reshape(points, (4, 2)).T
    cones = bradford @ np.array([x, y, 1 - x - y])
    primaries = cones[:, 1:] / cones[:, :1]
    return np.asarray(primaries * np.linalg.solve(primaries, np.ones(3)))


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image.Image  # In its own colour space: converting is quicker once it is small.
    space: Space | None = None  # None is sRGB.

    @property
    def aspect(self) -> float:
        return self.image.width / self.image.height

    def sample(
        self, rows: int, cols: int, part: tuple[float, float, float, float] = (0, 0, 1, 1)
    ) -> Array:
        """Returns RGBA. The `part` is a top, left, height and width, in shares of the picture's."""
        (top, left, height, width), (across, down) = part, self.image.size
        box = left * across, top * down, min(left + width, 1) * across, min(top + height, 1) * down
        method = Image.Resampling.BOX if width * across >= 2 * cols else Image.Resampling.HAMMING
        small = self.image.resize((cols, rows), method, box)
        rgba = np.array(small.convert("RGBA"))
        if self.space:
            rgba[..., :3] = self.space.convert(small)
        return rgba


def _open_file(file: IO[bytes], name: str) -> Image.Image:
    """Reads only the header. `Image.open` would refuse some phones' photographs as too large,
    and its limit is shared by all threads, so the format's own reader is called."""
    head = file.read(8192)
    file.seek(0)
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS and b"avif" not in head[:64]:
        try:
            from pillow_heif import HeifImageFile
        except ImportError:
            raise InputError(f"{name} is HEIC; install tilerender with its [heic] extra") from None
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
                    on_its_side = image.getexif().get(Tag.Orientation) in (5, 6, 7, 8)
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
                size = image.tag_v2[Tag.ImageWidth], image.tag_v2[Tag.ImageLength]
                image.im = Image.new(image.mode, size, None).im
        # This comes first, as a TIFF turns itself upright here and a PNG's EXIF may come last.
        image.load()
        bits = head[_PNG_BITS_AT] if head and image.format == "PNG" else 8
        small, space = _reduce(image, _choose_shrink(image), bits), _read_space(image, head)
        if (orientation := image.getexif().get(Tag.Orientation, 1)) != 1:
            small = small.copy() if small is source else small
            small.info = {}  # Pillow would write the EXIF anew, which fails if that is faulty.
            small.getexif()[Tag.Orientation] = orientation
            ImageOps.exif_transpose(small, in_place=True)
        return Picture(small, space)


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
        white = 4095 if tags.get(Tag.BitsPerSample) == (12,) else 65535
    else:  # Programs store pictures of any depth in 32 bits, which Pillow always takes as signed.
        if tags and tags.get(Tag.SampleFormat, (1,)) == (1,):
            values = values.view(np.uint32)
        white = next(2**bits - 1 for bits in (8, 16, 31, 32) if values.max() < 2.0**bits)
    grey = _to_bytes(values, white)
    # Pillow turns such a TIFF the right way round only if it has 8 bits or fewer.
    if tags.get(Tag.PhotometricInterpretation) == 0:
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
