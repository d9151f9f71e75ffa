"""The files that figures are made from, as far as they may be published.

A file may hold far more than a picture shows, such as a supplier or a student's name. So no file
is copied: what we read from it is written anew.
"""

import csv
import io
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PurePath
from typing import Any

from ...base.errors import TilerenderError, collect_warnings
from ...base.vocabulary import PICTURE_SUFFIXES
from ...colours.values import facts_of, write_colour
from ...draw.theme import load_theme, starting_file
from ...figure.figure import make_figure
from ...figure.options.table import canonical, parse_options
from ...readers.palettes import load_palette
from ...readers.regions import read_region
from ...text.names import split_face_name
from ..recipes import Recipe
from .manifest import shorten_path

_LARGEST = 20_000  # In bytes, of a file that is offered.
_NOT_TEXT = (*PICTURE_SUFFIXES, ".svg", ".ase", ".aco")


class PublishedInputs:
    """It remembers the names that it has given, so that each means one file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._named: dict[str, tuple[Path, str | None]] = {}
        self._rewritten: dict[tuple[str, Path, str], str | None] = {}

    @property
    def texts(self) -> dict[str, str | None]:
        """A picture or a font has no text here, since it may not be the user's to publish."""
        return {name: text for name, (_, text) in self._named.items()}

    def publish(self, written: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        """Returns the options with those names in them, and a list of the names."""
        needed: list[str] = []

        def rename(typed: Any, located: Any, option: str, figure: dict[str, Any]) -> Any:
            if isinstance(located, dict):
                typed = {canonical(key): value for key, value in typed.items()}
                figure = figure | located
                return {key: rename(typed[key], each, key, figure) for key, each in located.items()}
            if isinstance(located, list):
                return [rename(*pair, option, figure) for pair in zip(typed, located, strict=True)]
            if not isinstance(located, Path):
                return typed
            file, face = split_face_name(located)
            text = self._rewrite(option, file, figure)
            needed.append(self._choose_name(PurePath(typed).with_name(file.name), file, text))
            return f"{needed[-1]}#{face}" if face else needed[-1]

        options = rename(written, Recipe.written_in(self._folder, written).options, "", {})
        return options, list(dict.fromkeys(needed))

    def _rewrite(self, option: str, file: Path, figure: dict[str, Any]) -> str | None:
        bearing = {name: figure[name] for name in _BEARING.get(option, ()) if name in figure}
        if (key := (option, file, repr(bearing))) not in self._rewritten:
            self._rewritten[key] = None
            with suppress(OSError, TilerenderError), collect_warnings():
                if file.suffix.lower() not in _NOT_TEXT and file.stat().st_size <= _LARGEST:
                    self._rewritten[key] = _write_anew(option, file, bearing)
        return self._rewritten[key]

    def _choose_name(self, typed: PurePath, file: Path, text: str | None) -> str:
        """Two files of one name are told apart by a number."""
        first = shorten_path(typed)
        numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        names = (each.as_posix() for each in chain([first], numbered))
        # With no suffix, only a slash tells a file from the name of a theme or a font.
        names = (name if first.suffix or "/" in name else f"./{name}" for name in names)
        return next(n for n in names if self._named.setdefault(n, (file, text)) == (file, text))


# The other options that settle what is read from a file, or how much of it shows.
_BEARING = {
    "input": ("board", "pieces", "region"),
    "palette": ("legend", "style"),
    "surround": ("legend", "style"),
}


def _write_anew(option: str, file: Path, bearing: dict[str, Any]) -> str | None:
    others = parse_options(bearing)
    match option:
        case "theme" | "dark_theme":
            return starting_file(replace(load_theme(file), description=""))
        case "palette" | "surround":
            return _write_palette(file, with_names=others.legend or others.style == "counts")
        case "region" if not (region := read_region(file, None)).traced:
            return "".join(
                "".join(".#"[cell] for cell in row) + "\n" for row in region.mask.tolist()
            )
        case "input" if others.pieces != "any" and (others.board or 1) == 1:
            return make_figure(bearing | {"input": file}).to_bytes("json").decode()
    return None


def _write_palette(file: Path, with_names: bool) -> str:
    colours = [facts_of(colour) for colour in load_palette(file)]
    if not (with_names and any(colour.name or colour.code for colour in colours)):
        return "".join(f"{write_colour(colour)}\n" for colour in colours)
    rows = [(colour.name, colour.code, write_colour(colour)) for colour in colours]
    csv.writer(table := io.StringIO()).writerows([("name", "code", "colour"), *rows])
    return table.getvalue()
