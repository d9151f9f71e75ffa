"""Users' SVG files. Nothing here runs a script, opens another file or fetches anything."""

import io
import re
import zlib
from functools import cache
from typing import Any
from xml.etree import ElementTree

from ..model.errors import InputError, LimitError
from ..model.libcairo import load_cairosvg

_START = re.compile(rb"\x1f\x8b|.{0,4000}<(\w+:)?svg", re.S)
_MOST_BYTES = 20 * 10**6
_MOST_ELEMENTS = 50_000
_PIXELS = 2400
_BEYOND_SHAPES = {"text": "text", "image": "an image"}
_EFFECTS = re.compile(
    r"\b(clip-path|mask|filter|fill|stroke|marker[-\w]*)\s*[:=]\s*url\(|\b(stroke-dasharray)\s*[:=]\s*\d"
    r"|\b((?:fill-|stroke-)?opacity)\s*[:=]\s*0?\.\d*[1-9]|\b(opacity)\s*[:=]\s*0\b"
)


def is_svg(data: bytes) -> bool:
    return bool(_START.match(data.replace(b"\0", b"", 8000)))


def plain_svg(data: bytes) -> tuple[bytes, str]:
    """The file unpacked and checked, and what it uses beyond flat shapes, if anything."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = zlib.decompressobj(31).decompress(data, _MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise LimitError(f"the SVG is larger than the limit of {_MOST_BYTES // 10**6} MB")
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, zlib.error, LookupError, UnicodeError) as error:
        raise InputError(f"the SVG cannot be read ({error})") from None
    by_id = {f"#{each.get('id')}": each for each in root.iter()}

    @cache
    def size(element: ElementTree.Element) -> int:
        links = (by_id.get(value) for key, value in element.items() if key.endswith("href"))
        return 1 + sum(size(each) for each in (*element, *links) if each is not None)

    try:
        too_many = size(root) > _MOST_ELEMENTS
    except RecursionError:
        too_many = True
    if too_many:
        raise LimitError(f"the SVG is too deep, or draws more than {_MOST_ELEMENTS:,} elements")
    return ElementTree.tostring(root), next(filter(None, map(_beyond_shapes, root.iter())), "")


def drawn(svg: bytes) -> Any:
    """As a Pillow image, cropped to its ink."""
    from PIL import Image

    convert = load_cairosvg().svg2png
    try:
        square = {"output_width": _PIXELS, "output_height": _PIXELS}
        image = Image.open(io.BytesIO(convert(bytestring=svg, unsafe=False, **square)))
    except Exception as error:  # It passes on whatever its parsers raise.
        raise InputError(f"the SVG cannot be drawn ({error})") from None
    return image.crop(image.getbbox())


def _beyond_shapes(element: ElementTree.Element) -> str:
    tag = element.tag.rpartition("}")[2]
    style = ";".join(f"{key}={value}" for key, value in element.items())
    effect = _EFFECTS.search(style + (element.text or "") * (tag == "style"))
    name = next(filter(None, effect.groups())) if effect else ""
    return _BEYOND_SHAPES.get(tag) or (
        "a gradient or pattern" if name in ("fill", "stroke") else name
    )
