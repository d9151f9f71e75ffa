"""Opens a picture's file under our limit of size, and leaves Pillow's own limit as it is."""

import struct
from typing import IO

from PIL import Image, TiffImagePlugin

from ..model.errors import ContentError, InputError
from .svg import is_svg

# Only these are tried, since Pillow would hand some others to outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM", "JPEG2000")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")

# Pillow knows 16-bit grey in which white is zero, but only in the other order of bytes.
TiffImagePlugin.OPEN_INFO.setdefault((b"MM", 0, (1,), 1, (16,), ()), ("I;16B", "I;16B"))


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
