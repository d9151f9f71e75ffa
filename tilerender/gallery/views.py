"""Which of an item's files the page can show large."""

import math
from collections.abc import Collection
from typing import Any

from ..options import values

PREVIEW_ENDING, PREVIEW_PIXELS = ".large.png", 1800
_LARGEST_SVG_SHOWN = 256 * 256


def still_of(name: str, written: dict[str, Any], formats: Collection[str]) -> str:
    """Names a still picture among its formats, or else a preview that is made for the purpose."""
    area = math.prod(values.size(written.get("size", 1)))
    area = values.window(written["window"]).area if "window" in written else area
    light = area <= _LARGEST_SVG_SHOWN or written.get("sizes", "one") != "one"
    stills = ["svg", "png", "jpg"] if light else ["png", "jpg"]
    stills += [] if _moves(written) else ["gif", "webp", "apng"]
    if suffix := next((suffix for suffix in stills if suffix in formats), None):
        return f"{name}.{suffix}"
    return f"thumbs/{name}" + (".png" if is_text(written, formats) else PREVIEW_ENDING)


def animation_of(name: str, written: dict[str, Any], formats: Collection[str]) -> str | None:
    films = [suffix for suffix in ("gif", "webp", "apng") if suffix in formats and _moves(written)]
    return f"{name}.{films[0]}" if films else None


def is_text(written: dict[str, Any], formats: Collection[str]) -> bool:
    """Tells whether the item is best shown as its text. A terminal's colour codes are not."""
    return "txt" in formats and set(formats) <= {"txt", "json"} and written.get("style") != "blocks"


def _moves(written: dict[str, Any]) -> bool:
    return "animate" in written or values.flag(written.get("steps", False))
