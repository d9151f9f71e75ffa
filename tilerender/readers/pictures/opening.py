"""From a file, a Pillow image or an array to an upright image of moderate size."""

import io
import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from PIL import Image, TiffImagePlugin
from PIL.TiffImagePlugin import TiffImageFile

from ...base.errors import ContentError, InputError, LimitError, TilerenderError
from ..svg import is_svg
from .depths import convert_array, reduce_image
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


def open_image(file: IO[bytes], name: str) -> Image.Image:
    """Reads only the header. `Image.open` would refuse some phones' photographs as too large,
    and its limit is shared by all threads, so the format's own reader is called."""
    head = file.read(8192)
    file.seek(0)
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS and b"avif" not in head[:64]:
        format = _register_heif(name)
    else:
        format = _identify(head, name)
    try:
        return Image.OPEN[format][0](file, "")
    except (SyntaxError, IndexError, TypeError, struct.error) as error:
        if "unknown pixel mode" in str(error):
            raise InputError(
                f"{name} is a kind of TIFF that cannot be read, such as colour in floats; "
                "save it with 8 or 16 bits to a channel"
            ) from None
        raise ContentError(f"{name} is cut short or damaged ({error})") from None


def allocate_tiff(image: TiffImagePlugin.TiffImageFile) -> None:
    """A TIFF applies Pillow's limit again as it loads, unless it has its memory already."""
    size = image.tag_v2[TiffImagePlugin.IMAGEWIDTH], image.tag_v2[TiffImagePlugin.IMAGELENGTH]
    image.im = Image.new(image.mode, size, None).im


def _identify(head: bytes, name: str) -> str:
    Image.init()
    for format in _FORMATS:
        _, accepts = Image.OPEN[format]
        if accepts and accepts(head[:16]):
            return format
    if is_svg(head):
        raise InputError(
            f"{name} is an SVG, which has no pixels; export it as PNG, "
            "or tile its shape with --region"
        )
    raise ContentError(
        f"{name} is cut short, or is not JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF or BMP"
    )


def _register_heif(name: str) -> str:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise InputError(
            f"{name} is HEIC; to read it, install tilerender with its [heic] extra"
        ) from None
    register_heif_opener()
    return "HEIF"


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
            if isinstance(image, TiffImageFile):
                allocate_tiff(image)
        # This comes first, as a TIFF turns itself upright here and a PNG's EXIF may come last.
        image.load()
        bits = head[_PNG_BITS_AT] if head and image.format == "PNG" else 8
        small = reduce_image(image, _choose_shrink(image), bits)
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
                image = open_image(files.enter_context(source.open("rb")), name)
            elif isinstance(source, bytes):
                image = open_image(io.BytesIO(source), name)
            else:
                image = source if isinstance(source, Image.Image) else convert_array(source)
            _require_size(image, name)
            yield image
    except TilerenderError:
        raise
    except MemoryError:
        raise LimitError(f"{name} does not fit in memory; save a smaller copy") from None
    except Image.DecompressionBombError:
        raise LimitError(f"{name} is too large for its format; save it as PNG or JPEG") from None
    except Exception as error:  # Each decoder has its own ways to fail.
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


def _require_size(image: Image.Image, name: str) -> None:
    if not image.width * image.height:
        raise InputError(f"{name} has no pixels")
    if image.width * image.height > MAX_PIXELS:
        raise LimitError(
            f"{name} has {image.width:,} x {image.height:,} pixels, past the limit of "
            f"{MAX_PIXELS // 10**6} megapixels; save a smaller copy"
        )


def _choose_shrink(image: Image.Image) -> int:
    return math.ceil(math.sqrt(image.width * image.height / _KEPT_PIXELS))
