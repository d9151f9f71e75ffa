"""Reads a logo as shapes or as pixels, and checks that it shows on the page."""

import hashlib
import io
import math
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from PIL import Image

from ..base.errors import collect_warnings, locate_errors, warn
from ..base.files import read_bytes
from ..colours.lab import as_rgb, to_lab
from ..colours.press import Plates, digest_profile
from ..colours.values import Colour
from ..draw.items import Bitmap, Copies, Shape
from ..draw.scene import Group, Page
from ..geometry.paths import Box
from ..readers.pictures.opening import open_picture
from ..readers.pictures.spaces import Picture, Profile
from ..readers.svg import is_svg
from ..readers.svg.drawing import (
    LONGEST_SIDE,
    Drawing,
    has_text,
    look_alike,
    open_drawing,
    rasterise,
)
from ..solving.regions.packing import parts_of

# In pixels an inch. Print needs more for a hard edge than for a photograph's tones.
_FOR_TONES, _FOR_EDGES = 300, 600
_FEW_COLOURS = 1024

_SIDE = 320  # In pixels.
# Outlines are seen by their lightness far more than by their hue, so a and b count for less.
_WEIGHTS = 1, 1 / 3, 1 / 3
_VISIBLE = 18
_LEAST_SHOWING = 0.01  # Of a part. Less is a speck, or noise in a JPEG.

_MUCH_LOST, _ALL_LOST = 0.15, 0.95  # Shares of a logo's ink.
_EFFECTS = {
    "image": "an image",
    "filter": "a filter",
    "linearGradient": "a gradient",
    "radialGradient": "a gradient",
    "pattern": "a pattern",
    "marker": "markers",
    "mask": "a mask",
}
_MOST_REMEMBERED = 8


def build_bitmap_logo(picture: Picture) -> Group:
    """The PNG is written anew, so that none of the file's metadata comes along."""
    shrink = min(1, LONGEST_SIDE / max(picture.image.size))
    cols, rows = (max(1, round(side * shrink)) for side in picture.image.size)
    stream = io.BytesIO()
    Image.fromarray(picture.sample(rows, cols)).save(stream, "PNG")
    plates = None
    if picture.image.mode == "CMYK":
        inks = picture.image.resize((cols, rows), Image.Resampling.HAMMING).tobytes()
        space = picture.space
        plates = Plates(inks, digest_profile(space.data) if isinstance(space, Profile) else None)
    return Group((Bitmap(stream.getvalue(), Box(0, 0, cols, rows), plates),), cols, rows)


def reduce_bitmaps(page: Page, dpi: float) -> Page:
    """Returns the page with no more pixels in its pictures than print can show."""
    items = (_reduce(item, dpi) if isinstance(item, Bitmap) else item for item in page.items)
    return replace(page, items=tuple(items))


@lru_cache(maxsize=8)  # Each page of a document has the same logos.
def _reduce(bitmap: Bitmap, dpi: float) -> Bitmap:
    image = Image.open(io.BytesIO(bitmap.png)).convert("RGBA")
    is_photograph = not image.getcolors(_FEW_COLOURS) and not image.getchannel("A").histogram()[0]
    density = max(dpi, _FOR_TONES if is_photograph else _FOR_EDGES)
    cols, rows = (max(1, math.ceil(side / dpi * density)) for side in bitmap.box[2:])
    if cols >= image.width:
        return bitmap
    stream = io.BytesIO()
    image.resize((cols, rows), Image.Resampling.HAMMING).save(stream, "PNG")
    if plates := bitmap.plates:
        inks = Image.frombytes("CMYK", image.size, plates.inks)
        plates = plates._replace(inks=inks.resize((cols, rows), Image.Resampling.HAMMING).tobytes())
    return Bitmap(stream.getvalue(), bitmap.box, plates)


def build_vector_logo(drawing: Drawing) -> Group | None:
    """Returns the drawing's shapes, cropped to their ink, or None if they do not look like it."""
    from ..draw.areas import measure
    from .svg_shapes import read_shapes

    frame = drawing.frame()
    try:
        shapes = read_shapes(frame)
    except Exception:  # resvg draws a faulty file as far as it can, where our reading gives up.
        return None
    if not shapes or not look_alike(drawing.proof, rasterise(_write_svg(shapes, frame))):
        return None
    boxes = np.array([measure(shape) for shape in shapes])
    left, top = boxes[:, :2].min(axis=0).tolist()
    right, bottom = boxes[:, 2:].max(axis=0).tolist()
    # As copies they move with no arithmetic, and a PDF can store them once.
    copies = (Copies(**vars(each.placed(1, -left, -top))) for each in shapes)
    return Group(tuple(copies), right - left, bottom - top)


def draw_logo(logo: Group, side: int) -> Image.Image:
    """Returns it as RGBA, with about that many pixels along its longer side."""
    scale = side / max(logo.width, logo.height)
    size = max(1, round(logo.width * scale)), max(1, round(logo.height * scale))
    if isinstance(first := logo.items[0], Bitmap):
        return Image.open(io.BytesIO(first.png)).convert("RGBA").resize(size, Image.Resampling.BOX)
    shapes = [item for item in logo.placed(scale, 0, 0) if isinstance(item, Shape)]
    return rasterise(_write_svg(shapes, Element("svg", width=str(size[0]), height=str(size[1]))))


def _write_svg(shapes: list[Shape], frame: Element) -> Element:
    root = Element("svg", {side: frame.attrib[side] for side in ("width", "height")})
    root.attrib |= {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
    for shape in shapes:
        paint = {"stroke" if shape.stroke else "fill": shape.colour}
        steps = " ".join(str(part) for step in shape.path for part in step)
        SubElement(root, "path", paint | {"d": steps, "stroke-width": str(shape.stroke)})
    return root


def measure_lost_share(logo: Group, page: Colour) -> float:
    """Returns the share of its ink that lies in parts of which nothing shows.

    Whole parts count, so white letters on a red badge are not lost on a white page.
    """
    rgba, behind = np.asarray(draw_logo(logo, _SIDE)), as_rgb([page])
    opacity = rgba[..., 3:] / 255
    seen = np.rint(behind + (rgba[..., :3] - behind.astype(float)) * opacity).astype(np.uint8)
    shows = np.linalg.norm((to_lab(seen) - to_lab(behind)) * _WEIGHTS, axis=-1) >= _VISIBLE
    parts = parts_of(opacity[..., 0] > opacity.max() / 4).ravel()
    areas, showing = np.bincount(parts)[1:], np.bincount(parts, shows.ravel())[1:]
    if not len(areas):  # It is all hairlines, or wholly clear.
        return float(not shows.any())
    return float(areas[showing < _LEAST_SHOWING * areas].sum() / areas.sum())


class _Opened(NamedTuple):
    logo: Group
    warnings: list[str]
    effects: str = ""  # What an SVG uses that made it pixels.


# A run of badges has the same logos, and opening one takes longer than drawing a badge.
_remembered: dict[bytes, _Opened] = {}
_remembered_lock = Lock()
_measure_lost_share = lru_cache(_MOST_REMEMBERED)(measure_lost_share)


def load_logo(source: Any) -> Group:
    """Takes a path, a file's bytes or a Pillow image."""
    if not isinstance(source, Path | bytes):
        with locate_errors("logo"):
            return build_bitmap_logo(open_picture(source))
    data = source if isinstance(source, bytes) else read_bytes(source, "logo", megabytes=200)
    digest = hashlib.sha256(data).digest()
    opened = _remembered.get(digest) or _open_logo(data, source)
    with _remembered_lock:
        _remembered.pop(digest, None)
        _remembered[digest] = opened
        if len(_remembered) > _MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
    for message in opened.warnings:
        warn(message)
    if opened.effects:
        warn(f"{_name(source)} uses {opened.effects}, so it is drawn as pixels, not shapes")
    return opened.logo


def _open_logo(data: bytes, source: Path | bytes) -> _Opened:
    if not is_svg(data):
        with locate_errors("logo"), collect_warnings() as warnings:
            return _Opened(build_bitmap_logo(open_picture(source)), warnings)
    place = f"logo {str(source)!r}" if isinstance(source, Path) else "logo"
    with locate_errors(place), collect_warnings() as warnings:
        drawing = open_drawing(data)
        if logo := build_vector_logo(drawing):
            return _Opened(logo, warnings)
        logo = build_bitmap_logo(open_picture(drawing.draw()))
        return _Opened(logo, warnings, _name_effects(drawing.content))


def warn_if_lost(logo: Group, source: Any, page: Colour) -> None:
    if (lost := _measure_lost_share(logo, page)) >= _MUCH_LOST:
        warn(
            f"{'' if lost >= _ALL_LOST else 'part of '}{_name(source)} hardly shows on the "
            f"page, which is {page}; use a version in other colours, or another --background"
        )


def _name(source: Any) -> str:
    name = getattr(source, "name", None)
    return f"the logo {Path(name).name!r}" if name else "the logo"


def _name_effects(root: Element) -> str:
    """Names what the file has that shapes cannot show. This decides nothing but the message."""
    effects = {_EFFECTS[each.tag] for each in root.iter() if each.tag in _EFFECTS}
    if has_text(root):
        effects.add("text")
    if any(_is_see_through(*item) for each in root.iter() for item in each.items()):
        effects.add("opacity")
    return " and ".join(sorted(effects)) or "more than flat fills and strokes"


def _is_see_through(name: str, value: str) -> bool:
    if name in ("fill", "stroke"):
        return value.startswith("#") and value[7:] not in ("", "00")
    return name.endswith("opacity") and value not in ("0", "1")
