"""What an SVG looks like, according to resvg, and whether a copy looks the same."""

import io
import math
import re
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import pymupdf_fonts
import resvg_py
from PIL import Image, ImageFilter

from ...base.errors import InputError, warn
from ...base.running import scratch_folder
from ...tiling.tiles import Array
from .document import FALLBACK_FONT, NAMESPACE, read_svg

LONGEST_SIDE = 2400
# In pixels. Time goes by their number, and a filter takes several seconds for each million.
_PROOF_AREA, _SURVEY_AREA, _FILTER_AREA = 250_000, 1_000_000, 1_000_000
_LEAST_SPAN = 0.6  # Ink that spans less of its page is drawn again without the page.
SAMPLES = 8  # To the side of a cell, if the ink fills the page.
_PALE = 230  # Out of 255. A ground whose every channel is this light is paper.
# A file that states no size is as large as the browser's window.
_WINDOW = 4096.0
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_PIXELS |= {"em": 16, "rem": 16, "ex": 8}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# Browsers draw these attributes, and resvg does not.
_UNSUPPORTED = {
    "transform-box": "fill-box|stroke-box",
    "clip-path": r"(circle|ellipse|inset|path|polygon|rect|xywh)\(",
    "vector-effect": "non-scaling-stroke",
}

# All are out of 255. On an edge, two ways of smoothing may differ by a little, and by a share of
# the contrast across it.
_ROUNDING = 2
_EDGE_ALLOWANCE = 20
_EDGE_SHARE = 0.2


@dataclass(frozen=True)
class Drawing:
    """A part of an SVG's page."""

    content: Element
    box: tuple[float, float, float, float]  # Its left, top, width and height on the page.

    def frame(self, area: int = _PROOF_AREA) -> Element:
        """Returns an SVG of just this part, with about that many pixels."""
        left, top, width, height = self.box
        pixel = max(math.sqrt(width * height / area), max(width, height) / LONGEST_SIDE)
        pixel = max(width, height) / round(max(width, height) / pixel)
        cols, rows = (math.ceil(round(side / pixel, 6)) or 1 for side in (width, height))
        root = Element("svg", width=str(cols), height=str(rows))
        root.set("viewBox", f"{left} {top} {cols * pixel} {rows * pixel}")
        root.append(self.content)
        return root

    @cached_property
    def proof(self) -> Image.Image:
        """A small picture of `frame()`."""
        return rasterise(self.frame())

    def draw(self, area: int = LONGEST_SIDE**2) -> Image.Image:
        """Returns RGBA, cropped to the ink."""
        has_filter = self.content.find(".//*[@filter]") is not None
        image = rasterise(self.frame(min(area, _FILTER_AREA) if has_filter else area))
        return image.crop(image.getbbox())


def open_drawing(data: bytes) -> Drawing:
    """Returns the file's page, or the part with ink if that is small."""
    root = read_svg(data)
    _warn_of_differences(root)
    content, width, height = _build_page(root)
    page = Drawing(content, (0, 0, width, height))
    left, top, right, bottom = page.proof.getbbox() or (0, 0, 0, 0)
    if max(right - left, bottom - top) >= _LEAST_SPAN * max(page.proof.size):
        return page
    survey = rasterise(page.frame(_SURVEY_AREA))
    if not (ink := survey.getbbox()):
        raise InputError("the SVG draws nothing on its page")
    # Two pixels more on each side keep the tips that were too fine to show.
    left, top, right, bottom = ink[0] - 2, ink[1] - 2, ink[2] + 2, ink[3] + 2
    pixel = max(width, height) / max(survey.size)
    box = left * pixel, top * pixel, (right - left) * pixel, (bottom - top) * pixel
    return Drawing(content, box)


def draw_stencil(data: bytes, cells: int) -> Image.Image:
    """Returns the drawing, cropped to its ink, finely enough for that many cells to a side.

    Ink that is a solid rectangle has nothing clear left once it is cropped. It is a ground with
    the shape on it if it fills the page or is pale, and otherwise it is the shape itself.
    """
    drawing = open_drawing(data)
    image = drawing.draw((SAMPLES * max(cells, 64)) ** 2)
    inside = np.asarray(image)[1:-1, 1:-1]  # The outermost pixels may be partly covered.
    if not inside.size or inside[..., 3].min() < 255:
        return image
    has_margin = np.asarray(drawing.proof)[1:-1, 1:-1, 3].min(initial=255) < 255
    if has_margin and inside[0, 0].min() < _PALE:
        return Image.new("L", image.size, "black")
    return Image.fromarray(inside)


def read_numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(_NUMBER, text)]


def read_length(text: str, whole: float = 0) -> float:
    """Returns pixels, or 0 if it is no length. A percentage is a share of `whole`."""
    match = re.fullmatch(rf"({_NUMBER})(\D*)", text.strip().lower())
    return float(match[1]) * (_PIXELS | {"%": whole / 100}).get(match[2], 0) if match else 0


def _build_page(root: Element) -> tuple[Element, float, float]:
    """Returns a group that holds the drawing, and the page's width and height in pixels."""
    width, height = (read_length(root.get(side, "")) for side in ("width", "height"))
    match read_numbers(root.get("viewBox", "")):
        case [_, _, across, down] if across > 0 and down > 0:
            width = width or height * across / down or across
            height = height or width * down / across
    width, height = width or _WINDOW, height or _WINDOW
    if not (0 < width < 1e9 and 0 < height < 1e9):
        raise InputError(f"the SVG draws nothing: its size is {width:g} x {height:g}")
    size = {"x": "0", "y": "0", "width": str(width), "height": str(height)}
    page = Element("g")
    if colour := root.get("background-color"):
        SubElement(page, "rect", size, fill=colour)
    # The outermost element, unlike any other, is transformed about its centre.
    transform = root.attrib.pop("transform", "")
    there, back = (f"translate({way * width / 2} {way * height / 2})" for way in (1, -1))
    root.attrib.update(size, overflow="hidden")
    SubElement(page, "g", transform=f"{there} {transform} {back}").append(root)
    return page, width, height


def rasterise(root: Element) -> Image.Image:
    """Draws a tree from `read_svg`, or one of our own, as RGBA."""
    root.set("xmlns", NAMESPACE)
    with scratch_folder() as folder:
        fonts = [folder / name for name in ("figo", "figbo") if _has_text(root)]
        for font in fonts:  # resvg takes fonts only as files.
            font.write_bytes(pymupdf_fonts.myfont(font.name))
        try:
            png = resvg_py.svg_to_bytes(
                tostring(root, encoding="unicode"),
                dpi=96,
                font_family=FALLBACK_FONT,
                font_files=list(map(str, fonts)),
                skip_system_fonts=not fonts,
            )
        except BaseException as error:
            # A panic in Rust is no Exception, and has a class that cannot be imported.
            if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
                raise InputError(f"the SVG cannot be drawn ({error}); export it as PNG") from None
            raise
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")


def _has_text(root: Element, tag: str = "text") -> bool:
    return any("".join(element.itertext()).strip() for element in root.iter(tag))


def _warn_of_differences(root: Element) -> None:
    if _has_text(root):
        warn(
            f"the SVG's text is set in this machine's fonts, or else in {FALLBACK_FONT}; "
            "to be sure of its letters, convert them to outlines"
        )
    if _has_text(root, "flowRoot"):
        warn("the SVG's flowed text is left out, as in a browser; convert it to outlines")
    # An editor gives a `switch` something else to draw in place of its foreign object.
    parents = (each for each in root.iter() if each.tag != "switch")
    features = {"foreignObject" for each in parents if each.find("foreignObject") is not None}
    for element in root.iter():
        if element.get("stroke") == "none":  # Some programs give every shape a vector effect.
            element.attrib.pop("vector-effect", None)
        features |= {n for n, value in _UNSUPPORTED.items() if re.match(value, element.get(n, ""))}
    for feature in sorted(features):
        warn(f"the SVG's {feature} is passed over, so a browser may draw it differently")


def look_alike(first: Image.Image, second: Image.Image) -> bool:
    """Edges may be smoothed differently. A colour may not change, nor a fine line come or go."""
    ours, theirs = _soften(first), _soften(second)
    difference = abs(ours - theirs).max(axis=2)
    rows, cols = np.nonzero(difference > _ROUNDING)
    # This is the widest range of any channel, among the nine pixels about each of these.
    down, across = np.indices((3, 3)).reshape(2, 9, 1) - 1
    ranges = [np.ptp(each[rows + down, cols + across], axis=0) for each in (ours, theirs)]
    contrast = np.maximum(*ranges).max(axis=1, initial=0)
    allowance = _ROUNDING + np.minimum(contrast, _EDGE_ALLOWANCE) + _EDGE_SHARE * contrast
    return bool((difference[rows, cols] <= allowance).all())


def _soften(image: Image.Image) -> Array:
    """Returns premultiplied RGBA, in which a clear pixel has no colour, with a clear border."""
    canvas = image.convert("RGBa").crop((-3, -3, image.width + 3, image.height + 3))
    bands = [np.asarray(band.filter(ImageFilter.BoxBlur(1)), np.int16) for band in canvas.split()]
    return np.dstack(bands)
