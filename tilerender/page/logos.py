"""Reads a logo as shapes or as pixels, and checks that it shows on the page."""

import io
import math
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any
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
from ..readers.pictures.opening import Picture, Profile, open_picture
from ..readers.svg import is_svg
from ..readers.svg.drawing import LONGEST_SIDE, Drawing, look_alike, open_drawing, rasterise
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
# A run of badges has the same logos, and opening one takes longer than drawing a badge.
_MOST_REMEMBERED = 8


def _build_bitmap_logo(picture: Picture) -> Group:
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


@lru_cache(_MOST_REMEMBERED)
def _reduce(bitmap: Bitmap, dpi: float) -> Bitmap:
    image = bitmap.image()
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


def _build_vector_logo(drawing: Drawing) -> Group | None:
    """Returns the drawing's shapes, cropped to their ink, or None if they do not look like it."""
    from .svg_shapes import read_shapes

    try:
        shapes, ink = read_shapes(drawing.frame())
    except Exception:  # resvg draws a faulty file as far as it can, where our reading gives up.
        return None
    if not look_alike(drawing.proof, _rasterise(shapes, *drawing.proof.size)):
        return None
    # As copies they move with no arithmetic, and a PDF can store them once.
    copies = (Copies(**vars(each.placed(1, -ink.x, -ink.y))) for each in shapes)
    return Group(tuple(copies), ink.width, ink.height)


def draw_logo(logo: Group, side: int) -> Image.Image:
    """Returns it as RGBA, with about that many pixels along its longer side."""
    scale = side / max(logo.width, logo.height)
    size = max(1, round(logo.width * scale)), max(1, round(logo.height * scale))
    if isinstance(first := logo.items[0], Bitmap):
        return first.image().resize(size, Image.Resampling.BOX)
    return _rasterise([item for item in logo.placed(scale, 0, 0) if isinstance(item, Shape)], *size)


def _rasterise(shapes: list[Shape], width: int, height: int) -> Image.Image:
    root = Element("svg", width=str(width), height=str(height))
    root.attrib |= {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
    for shape in shapes:
        paint = {"stroke" if shape.stroke else "fill": shape.colour}
        steps = " ".join(str(part) for step in shape.path for part in step)
        SubElement(root, "path", paint | {"d": steps, "stroke-width": str(shape.stroke)})
    return rasterise(root)


@lru_cache(_MOST_REMEMBERED)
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


def load_logo(source: Any) -> Group:
    """Takes a path, a file's bytes or a Pillow image."""
    if not isinstance(source, Path | bytes):
        with locate_errors("logo"):
            return _build_bitmap_logo(open_picture(source))
    data = source if isinstance(source, bytes) else read_bytes(source, "logo", megabytes=200)
    with locate_errors(f"logo {str(source)!r}" if isinstance(source, Path) else "logo"):
        logo, warnings = _open_logo(data, _name(source))
    for message in warnings:
        warn(message)
    return logo


@lru_cache(_MOST_REMEMBERED)
def _open_logo(data: bytes, name: str) -> tuple[Group, list[str]]:
    with collect_warnings() as warnings:
        if not is_svg(data):
            return _build_bitmap_logo(open_picture(data)), warnings
        if logo := _build_vector_logo(drawing := open_drawing(data)):
            return logo, warnings
        warn(
            f"{name} uses more than flat fills and strokes, such as text, opacity or a gradient, "
            "so it is drawn as pixels, not shapes"
        )
        return _build_bitmap_logo(Picture(drawing.draw())), warnings


def warn_if_lost(logo: Group, source: Any, page: Colour) -> None:
    if (lost := measure_lost_share(logo, page)) >= _MUCH_LOST:
        warn(
            f"{'' if lost >= _ALL_LOST else 'part of '}{_name(source)} hardly shows on the "
            f"page, which is {page}; use a version in other colours, or another --background"
        )


def _name(source: Any) -> str:
    name = getattr(source, "name", None)
    return f"the logo {Path(name).name!r}" if name else "the logo"
