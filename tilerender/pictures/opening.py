"""From a file, a Pillow image or an array to an upright image of moderate size."""

import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, UnidentifiedImageError

from ..model.errors import ContentError, InputError, LimitError, TilerenderError, quoted
from .picture import Picture
from .svg import is_svg

MAX_PIXELS = 250_000_000
_KEPT_PIXELS = 16_000_000  # Several to each cell of the largest mosaic.

# Named, since Pillow would hand some others to outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM", "JPEG2000")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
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
_limit_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class LazyPicture:
    """A path, a Pillow image or an array, which is decoded only when its pixels are needed."""

    source: Any

    @cached_property
    def decoded(self) -> Picture:
        return open_picture(self.source)

    @cached_property
    def aspect(self) -> float:
        """Its width over its height, once it is upright."""
        if isinstance(self.source, Path):
            with _decoding(self.source) as image:
                if image.format in _ORIENTED_IN_HEADER:
                    on_its_side = image.getexif().get(_ORIENTATION) in (5, 6, 7, 8)
                    return image.height / image.width if on_its_side else image.width / image.height
        return self.decoded.aspect


def open_picture(source: Any) -> Picture:
    with _decoding(source) as image:
        if isinstance(source, Path):  # A JPEG can be decoded at a fraction of its size.
            shrink = _shrink(image)
            image.draft(None, (image.width // shrink or 1, image.height // shrink or 1))
        return _prepared(image)


@contextmanager
def _decoding(source: Any) -> Iterator[Image.Image]:
    """Yields the image with its pixels unread, and turns a decoder's failure into our error."""
    name = f"the picture {str(source)!r}" if isinstance(source, Path) else "the picture"
    try:
        with _our_own_limit(), ExitStack() as files:
            if isinstance(source, Path):
                image = files.enter_context(_opened(source, name))
            else:
                image = source if isinstance(source, Image.Image) else _from_array(source)
            _require_size(image, name)
            yield image
    except TilerenderError:
        raise
    except MemoryError:
        raise LimitError(f"{name} does not fit in memory; save a smaller copy") from None
    except Exception as error:  # Each decoder has its own ways to fail.
        if reason := getattr(error, "strerror", None):
            raise InputError(f"cannot read {name}: {reason}") from None
        raise ContentError(f"{name} is cut short or damaged ({str(error).strip()})") from None


def _opened(path: Path, name: str) -> Image.Image:
    with path.open("rb") as file:
        head = file.read(8192)
    formats = _FORMATS
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS and b"avif" not in head[:64]:
        try:
            from pi_heif import register_heif_opener
        except ImportError:
            raise InputError(
                f"{name} is HEIC; to read it, install tilerender with its [heic] extra"
            ) from None
        register_heif_opener()
        formats = ("HEIF",)  # type: ignore[assignment]
    try:
        return Image.open(path, formats=formats)
    except UnidentifiedImageError:
        if is_svg(head):
            raise InputError(
                f"{name} is an SVG, which has no pixels; export it as PNG, "
                "or tile its shape with --region"
            ) from None
        raise ContentError(
            f"{name} is cut short, or is not JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF or BMP"
        ) from None


@contextmanager
def _our_own_limit() -> Iterator[None]:
    """Pillow's is a global, and below some phones' photographs. Its warnings are of metadata."""
    with _limit_lock, warnings.catch_warnings(action="ignore"):
        theirs, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = theirs


def _require_size(image: Image.Image, name: str) -> None:
    if not image.width * image.height:
        raise InputError(f"{name} has no pixels")
    if image.width * image.height > MAX_PIXELS:
        raise LimitError(
            f"{name} has {image.width:,} x {image.height:,} pixels, past the limit of "
            f"{MAX_PIXELS // 10**6} megapixels; save a smaller copy"
        )


def _shrink(image: Image.Image) -> int:
    return math.ceil(math.sqrt(image.width * image.height / _KEPT_PIXELS))


def _prepared(image: Image.Image) -> Picture:
    image.load()  # First: a TIFF turns itself upright here, and a PNG's EXIF may follow its pixels.
    turn, info = _TURNS.get(image.getexif().get(_ORIENTATION, 1)), image.info
    profile = info.get("icc_profile") or None
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        image = _from_array(values if image.mode == "F" else values.clip(0, 65535))
    grey = image.mode in ("1", "L", "LA", "La")
    if image.has_transparency_data:
        image = image.convert("LA" if grey else "RGBA")
    elif image.mode != "RGB" and not (image.mode == "CMYK" and profile):
        image = image.convert("L" if grey else "RGB")
    image = image.reduce(shrink) if (shrink := _shrink(image)) > 1 else image
    image = image if turn is None else image.transpose(turn)
    return Picture(image, profile, None if "srgb" in info else info.get("gamma"))


def _from_array(source: Any) -> Image.Image:
    """Rows of grey, RGB or RGBA: as 8 or 16 bits, or as floats from 0 to 1."""
    values = np.asarray(source)
    values = values[..., 0] if values.shape[2:] == (1,) else values
    if (
        values.ndim < 2
        or values.shape[2:] not in ((), (3,), (4,))
        or values.dtype.kind not in "buif"
    ):
        raise InputError(
            f"expected a path, a Pillow image, or rows of grey, RGB or RGBA, not {quoted(source)}"
        )
    if values.dtype == np.uint8:
        return Image.fromarray(values)
    most = values.max(initial=0)
    if not (values.min(initial=0) >= -0.01 and most <= 65535):
        raise InputError("a picture's values run from 0 to 255 or 65535, or as floats from 0 to 1")
    deep = most > 255 or (values.dtype.kind == "u" and values.itemsize == 2)
    full = 65535 if deep else 1 if values.dtype.kind in "bf" and most <= 1.01 else 255
    return Image.fromarray(np.rint(values * np.float32(255 / full)).clip(0, 255).astype(np.uint8))
