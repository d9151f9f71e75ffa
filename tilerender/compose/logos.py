"""Reads a logo's file, and checks that the logo shows on the page."""

from typing import Any
from xml.etree.ElementTree import Element

from ..model.errors import locate_errors, warn
from ..model.textfile import read_bytes
from ..pictures.opening import open_picture
from ..pictures.svg import is_svg
from ..pictures.svg.drawing import has_text, open_drawing
from ..scene.logo_contrast import measure_lost_share
from ..scene.logos import build_bitmap_logo, build_vector_logo
from ..scene.page import Group
from ..styling.colours import Colour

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


def load_logo(path: Any) -> Group:
    if not is_svg(data := read_bytes(path, "logo", megabytes=200)):
        with locate_errors("logo"):
            return build_bitmap_logo(open_picture(path))
    with locate_errors(f"logo {str(path)!r}"):
        drawing = open_drawing(data)
        if logo := build_vector_logo(drawing):
            return logo
        effects = _name_effects(drawing.content)
        warn(f"the logo {path.name!r} uses {effects}, so it is drawn as pixels, not shapes")
        return build_bitmap_logo(open_picture(drawing.draw()))


def warn_if_lost(logo: Group, name: str, page: Colour) -> None:
    if (lost := measure_lost_share(logo, page)) >= _MUCH_LOST:
        warn(
            f"{'the' if lost >= _ALL_LOST else 'part of the'} logo {name!r} hardly shows on the "
            f"page, which is {page}; use a version in other colours, or another --background"
        )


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
