"""Reads a logo's file, and checks that the logo shows on the page."""

import hashlib
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from ..model.errors import collect_warnings, locate_errors, warn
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
_MOST_REMEMBERED = 8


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
