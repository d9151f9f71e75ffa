"""A logo as scene items: shapes from an SVG, or else a bitmap."""

import io
import math
from dataclasses import replace
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from PIL import Image

from ..paint.press import Plates, digest_profile
from ..pictures.likeness import look_alike
from ..pictures.picture import Picture
from ..pictures.spaces import Profile
from ..pictures.svg.drawing import LONGEST_SIDE, Drawing, rasterise
from .items import Bitmap, Shape
from .page import Group, Page
from .paths import Box

# In pixels an inch. Print needs more for a hard edge than for a photograph's tones.
_FOR_TONES, _FOR_EDGES = 300, 600
_FEW_COLOURS = 1024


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
    from .areas import measure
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
    return Group(tuple(each.placed(1, -left, -top) for each in shapes), right - left, bottom - top)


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
