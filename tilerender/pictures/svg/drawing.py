"""What an SVG looks like, according to resvg."""

import io
import math
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import resvg_py
from PIL import Image

from ...model.errors import InputError, warn
from ...model.scratch import scratch_folder
from .css_values import FALLBACK_FONT
from .document import NAMESPACE, read_svg
from .page import build_page

LONGEST_SIDE = 2400
# In pixels. Time goes by their number, and a filter takes several seconds for each million.
_PROOF_AREA, _SURVEY_AREA, _FILTER_AREA = 250_000, 1_000_000, 1_000_000
_LEAST_SPAN = 0.6  # Ink that spans less of its page is drawn again without the page.
# Browsers draw these attributes, and resvg does not.
_UNSUPPORTED = {
    "transform-box": "fill-box|stroke-box",
    "clip-path": r"(circle|ellipse|inset|path|polygon|rect|xywh)\(",
    "vector-effect": "non-scaling-stroke",
}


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
    content, width, height = build_page(root)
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


def rasterise(root: Element) -> Image.Image:
    """Draws a tree from `read_svg`, or one of our own, as RGBA."""
    root.set("xmlns", NAMESPACE)
    with scratch_folder() as folder:
        fonts = _write_fallback_fonts(folder) if has_text(root) else []
        try:
            png = resvg_py.svg_to_bytes(
                tostring(root, encoding="unicode"),
                dpi=96,
                font_family=FALLBACK_FONT,
                font_files=fonts,
                skip_system_fonts=not fonts,
            )
        except BaseException as error:
            # A panic in Rust is no Exception, and has a class that cannot be imported.
            if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
                raise InputError(f"the SVG cannot be drawn ({error}); export it as PNG") from None
            raise
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")


def has_text(root: Element, tag: str = "text") -> bool:
    return any("".join(element.itertext()).strip() for element in root.iter(tag))


def _write_fallback_fonts(folder: Path) -> list[str]:
    """resvg takes fonts only as files."""
    import pymupdf_fonts

    files = [folder / name for name in ("figo", "figbo")]
    for file in files:
        file.write_bytes(pymupdf_fonts.myfont(file.name))
    return [str(file) for file in files]


def _warn_of_differences(root: Element) -> None:
    if has_text(root):
        warn(
            f"the SVG's text is set in this machine's fonts, or else in {FALLBACK_FONT}; "
            "to be sure of its letters, convert them to outlines"
        )
    if has_text(root, "flowRoot"):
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
