"""The files that figures are made from, as far as they may be published.

A file may hold far more than a picture shows, such as a supplier or a student's name. So no file
is copied: what we read from it is written anew.
"""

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
from ...figure.options import values
from ...figure.options.table import canonical, parse_options
from ...readers.palettes import load_palette
from ...readers.regions import read_region
from ...text.names import split_face_name
from ..recipes import Recipe
from .items import shorten_path

_LARGEST = 20_000  # In bytes, of a file that is offered.
_NOT_TEXT = (*PICTURE_SUFFIXES, ".svg", ".ase", ".aco")
_SHOW_A_PART = "blank placed step window fill_page board"  # A worksheet must not hold its answer.
# The other options that settle what is read from a file, or how much of it shows.
_BEARING = {
    "input": ("pieces", "empty", "region", "paper", *_SHOW_A_PART.split()),
    "palette": ("legend", "style"),
    "surround": ("legend", "style"),
}
_Rewritten = tuple[str | None, bool]  # What may be published, and whether that is all it holds.


class PublishedInputs:
    """It remembers the names that it has given, so that each means one file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._named: dict[str, tuple[Path | str, str | None]] = {}
        self._rewritten: dict[tuple[str, Path | str, str], _Rewritten] = {}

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
            if option in ("input", "region") and "\n" in str(located):  # The grid itself.
                text, is_all_shown = self._rewrite(option, located, figure)
                if is_all_shown:
                    return typed
                needed.append(self._choose_name(PurePath(f"{option}.txt"), located, text))
                return needed[-1]
            if option == "seed":  # Its text may be private, and its number draws the same.
                return values.seed(typed)
            if not isinstance(located, Path):
                return typed
            file, face = split_face_name(located)
            is_offered = file.suffix.lower() not in _NOT_TEXT and file.stat().st_size <= _LARGEST
            text = self._rewrite(option, file, figure)[0] if is_offered else None
            needed.append(self._choose_name(PurePath(typed).with_name(file.name), file, text))
            return f"{needed[-1]}#{face}" if face else needed[-1]

        options = rename(written, Recipe.written_in(self._folder, written).options, "", {})
        return options, list(dict.fromkeys(needed))

    def _rewrite(self, option: str, source: Path | str, figure: dict[str, Any]) -> _Rewritten:
        bearing = {name: figure[name] for name in _BEARING.get(option, ()) if name in figure}
        if (key := (option, source, repr(bearing))) not in self._rewritten:
            others, text = parse_options(bearing), None
            with collect_warnings() as passed_over, suppress(TilerenderError):
                text = _write_anew(option, source, bearing)
            is_hidden = others.find(_SHOW_A_PART) is not None
            self._rewritten[key] = None if is_hidden else text, not (is_hidden or passed_over)
        return self._rewritten[key]

    def _choose_name(self, typed: PurePath, file: Path | str, text: str | None) -> str:
        """Two files of one name are told apart by a number."""
        first = shorten_path(typed)
        numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        names = (each.as_posix() for each in chain([first], numbered))
        # With no suffix, only a slash tells a file from the name of a theme or a font.
        names = (name if first.suffix or "/" in name else f"./{name}" for name in names)
        return next(n for n in names if self._named.setdefault(n, (file, text)) == (file, text))


def _write_anew(option: str, source: Any, bearing: dict[str, Any]) -> str | None:
    others = parse_options(bearing)
    match option:
        case "theme" | "dark_theme":
            return starting_file(replace(load_theme(source), description=""))
        case "palette" | "surround":
            colours = [facts_of(colour) for colour in load_palette(source)]
            # Without their names, which may not all be shown, it would give another legend.
            if not (others.find("legend style=counts") and any(c.name or c.code for c in colours)):
                return "".join(f"{write_colour(colour)}\n" for colour in colours)
        case "region" if not (region := read_region(source, None)).traced:
            return "".join(
                "".join(".#"[cell] for cell in row) + "\n" for row in region.mask.tolist()
            )
        case "input":
            figure = make_figure(bearing | {"input": source})
            if others.pieces != "any":
                return figure.to_bytes("json").decode()
    return None
