"""Which of an item's files the page can show large."""

import math
from collections.abc import Collection
from typing import Any

from ..options import values

PREVIEW_ENDING, PREVIEW_PIXELS = ".large.png", 1800
_LARGEST_SVG_SHOWN = 256 * 256
_VIDEOS, _ANIMATED = ("mp4", "webm"), ("gif", "webp", "apng")


def still_of(name: str, written: dict[str, Any], formats: Collection[str]) -> str:
    """Names a still picture among its formats, or else a preview that is made for the purpose."""
    area = math.prod(values.size(written.get("size", 1)))
    area = values.window(written["window"]).area if "window" in written else area
    light = area <= _LARGEST_SVG_SHOWN or written.get("sizes", "one") != "one"
    is_cut = "clearance" in written or any(
        values.flag(written.get(x, False)) for x in ("cut", "tray")
    )
    stills = ["svg", "png", "jpg"] if light and not is_cut else ["png", "jpg"]  # Hairlines vanish.
    stills += [] if _moves(written) else _ANIMATED
    if _moves(written) and set(_VIDEOS) & set(formats):
        stills = ["png"]  # It is the video's poster.
    if suffix := next((suffix for suffix in stills if suffix in formats), None):
        return f"{name}.{suffix}"
    return f"thumbs/{name}" + (".png" if is_text(written, formats) else PREVIEW_ENDING)


def films_of(name: str, written: dict[str, Any], formats: Collection[str]) -> list[str]:
    """Names its files that move. The videos come first."""
    moving = (*_VIDEOS, *_ANIMATED) if _moves(written) else ()
    return [f"{name}.{suffix}" for suffix in moving if suffix in formats]


def is_text(written: dict[str, Any], formats: Collection[str]) -> bool:
    """Tells whether the item is best shown as its text. A terminal's colour codes are not."""
    return "txt" in formats and set(formats) <= {"txt", "json"} and written.get("style") != "blocks"


def script_of(name: str) -> str:
    """Names the script that carries a long text to the page."""
    return f"thumbs/{name}.js"


def _moves(written: dict[str, Any]) -> bool:
    return "animate" in written or values.flag(written.get("steps", False))
