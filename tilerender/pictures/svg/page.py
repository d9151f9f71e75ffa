"""Sets an SVG on its page, as a browser that opens the file does."""

import re
from xml.etree.ElementTree import Element, SubElement

from ...model.errors import InputError

# A file that states no size is as large as the browser's window.
_WINDOW = 4096.0
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_PIXELS |= {"em": 16, "rem": 16, "ex": 8}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def read_numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(_NUMBER, text)]


def read_length(text: str, whole: float = 0) -> float:
    """Returns pixels, or 0 if it is no length. A percentage is a share of `whole`."""
    match = re.fullmatch(rf"({_NUMBER})(\D*)", text.strip().lower())
    return float(match[1]) * (_PIXELS | {"%": whole / 100}).get(match[2], 0) if match else 0


def build_page(root: Element) -> tuple[Element, float, float]:
    """Returns a group that holds the drawing, and the page's width and height in pixels."""
    width, height = _measure_page(root)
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


def _measure_page(root: Element) -> tuple[float, float]:
    width, height = (read_length(root.get(side, "")) for side in ("width", "height"))
    match read_numbers(root.get("viewBox", "")):
        case [_, _, across, down] if across > 0 and down > 0:
            width = width or height * across / down or across
            return width, height or width * down / across
    return width or _WINDOW, height or _WINDOW
