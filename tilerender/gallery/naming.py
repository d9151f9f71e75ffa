"""File names for items. They depend on the item alone, never on its position."""

import re
from collections.abc import Collection
from pathlib import PurePath
from typing import Any

from ..adapters.recipe import digest
from ..figure.kinds import default_theme
from ..model.errors import InputError, quote
from ..options.table import SPECS, Options
from ..options.values import flag

_LEADING = ("image", "word", "region", "size", "input", "hole", "theme")
_SPEAK_FOR_THEMSELVES = (*_LEADING, "colouring", "shape", "paper", "style", "title", "order")
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
RESERVED_NAME = re.compile(r"index|contact-sheet|con|prn|aux|nul|(com|lpt)\d")
_LONGEST = 80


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
        return ("" if flag(value) else "no-") + key.replace("_", "-"), True
    text = str(value)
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
