"""A gallery's item: one figure, and the names of its files."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from ...base.errors import InputError, quote
from ...figure.kinds import default_theme
from ...figure.options import values
from ...figure.options.table import SPECS, Options
from ..recipes import Recipe, digest

_LEADING = ("image", "word", "region", "size", "input", "hole", "theme")
_SPEAK_FOR_THEMSELVES = (*_LEADING, "colouring", "shape", "paper", "style", "title", "order")
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
RESERVED_NAME = re.compile(r"index|contact-sheet|con|prn|aux|nul|(com|lpt)\d")
_LONGEST = 80

LARGE_ENDING = ".large.png"
_LARGEST_SVG_SHOWN = 256 * 256
_VIDEOS, _ANIMATED = ("mp4", "webm"), ("gif", "webp", "apng")


@dataclass(frozen=True, slots=True)
class Item:
    number: int  # Of its table in the manifest, from 1.
    name: str
    written: dict[str, Any]  # The options as they would be typed, with paths as in the manifest.
    recipe: Recipe
    formats: tuple[str, ...]
    fingerprint: str
    given_name: str = ""
    varying: tuple[str, ...] = ()  # The options that its table has lists of.
    section: str = ""
    label: str = ""  # Names the row that it comes from.
    fault: str = ""  # Of that row.
    run: tuple[tuple[str, Recipe], ...] = ()  # A print run's rows. `written` is the first.

    @property
    def files(self) -> list[str]:
        own = (f"{self.name}.{suffix}" for suffix in self.formats)
        return list(dict.fromkeys([*own, self.thumbnail, self.still]))

    @property
    def thumbnail(self) -> str:
        """A photograph's colours are too many for PNG."""
        return f"thumbs/{self.name}.{'webp' if 'image' in self.written else 'png'}"

    @property
    def still(self) -> str:
        """A still picture among its formats, or else one that is made for the purpose."""
        written = self.written
        area = math.prod(values.size(written.get("size", 1)))
        area = values.window(written["window"]).area if "window" in written else area
        is_light = area <= _LARGEST_SVG_SHOWN or written.get("sizes", "one") != "one"
        is_cut = "clearance" in written or self._has("cut") or self._has("tray")
        stills = ["svg"] * (is_light and not is_cut) + ["png", "jpg"]  # Hairlines would vanish.
        stills += [] if self._moves else _ANIMATED
        if self._moves and set(_VIDEOS) & set(self.formats):
            stills = ["png"]  # It is the video's poster.
        made = self.thumbnail if self.is_text else f"thumbs/{self.name}{LARGE_ENDING}"
        return next((f"{self.name}.{suffix}" for suffix in stills if suffix in self.formats), made)

    @property
    def films(self) -> list[str]:
        """Its files that move. The videos come first."""
        moving = (*_VIDEOS, *_ANIMATED) if self._moves else ()
        return [f"{self.name}.{suffix}" for suffix in moving if suffix in self.formats]

    @property
    def is_text(self) -> bool:
        """Whether it is best shown as its text. A terminal's colour codes are not."""
        return {*self.formats} - {"json"} == {"txt"} and self.written.get("style") != "blocks"

    @property
    def script(self) -> str:
        """It carries a long text to the page."""
        return f"thumbs/{self.name}.js"

    def explain(self, reason: str) -> str:
        return f"{self.label}: {reason}" if self.label not in ("", self.name) else reason

    @property
    def _moves(self) -> bool:
        return "animate" in self.written or self._has("steps")

    def _has(self, flag: str) -> bool:
        return values.flag(self.written.get(flag, False))


def file_stem(name: Any, written: dict[str, Any], varying: Collection[str]) -> str:
    """Joins the given name and the values that vary. With no name, it joins all the values."""
    if name is None:
        written = {"theme": default_theme(Options(**written))} | written
        words, keys = [], list(written)
    elif _NAME.fullmatch(lower := str(name).lower()) and not RESERVED_NAME.fullmatch(lower):
        words, keys = [lower], list(varying)
    else:
        raise InputError(
            f"{quote(name)} cannot name a file; use up to 60 letters, digits, - and _, "
            "and not 'index' or 'contact-sheet'"
        )
    keys.sort(key=lambda key: (_LEADING.index(key) if key in _LEADING else len(_LEADING), key))
    parts = [_words(key, written[key]) for key in keys]
    stem = "-".join([*words, *filter(None, (text for text, _ in parts))])
    if len(stem) <= _LONGEST and all(exact for _, exact in parts):
        return stem
    checksum = digest(repr([(key, written[key]) for key in keys]).encode())[:8]
    return f"{stem[:_LONGEST].strip('-')}-{checksum}"


def shorten_path(path: PurePath) -> PurePath:
    """Keeps a path that leads down from the manifest. Any other would show the author's folders."""
    return PurePath(path.name) if path.anchor or ".." in path.parts else path


def _words(key: str, value: Any) -> tuple[str, bool]:
    """A part of a file name, and whether it tells this value from every other."""
    if key == "figures":
        return "sheet", False
    if key != "size" and not SPECS[key].metavar:
        return ("" if values.flag(value) else "no-") + key.replace("_", "-"), True
    text = str(value)
    if key == "seed" and values.seed(value) in values.TEXT_SEEDS:  # It may be private.
        return "", False
    if key == "hole":
        text = re.sub(r"^(\d+), ?(\d+)$", r"r\1c\2", text)
    is_file = key not in ("size", "palette", "surround") and SPECS[key].names_a_file
    shown = PurePath(text).stem if is_file else text
    if key in ("palette", "surround"):  # Either may be a list of colours, which stays whole.
        shown = str(shorten_path(PurePath(text)))
    slug = re.sub(r"[^a-z0-9]+", "-", shown.lower())[:30].strip("-")
    exact = key not in ("title", "word") and slug == (text.lower() if key == "paper" else text)
    if key not in _SPEAK_FOR_THEMSELVES:
        slug = f"{key.replace('_', '-')}-{slug}".strip("-")
    return slug, exact
