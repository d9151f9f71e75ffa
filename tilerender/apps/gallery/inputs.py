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
from ...figure.options.table import parse_options
from ...figure.recipes import expand_recipes, map_files
from ...readers.palettes import load_palette
from ...readers.regions import read_region
from ...text.names import split_face_name
from ..recipes import Recipe
from .manifest import shorten_path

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

    def publish(self, written: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str | None]]:
        """Returns the options with those names in them, and each name with its file's text.

        A picture or a font has none, since it may not be the user's to publish.
        """
        needs: dict[str, str | None] = {}

        def offer(typed: PurePath, source: Path | str, text: str | None) -> str:
            needs[name := self._choose_name(typed, source, text)] = text
            return name

        def rename_all(own: dict[str, Any], of_sheet: dict[str, Any]) -> dict[str, Any]:
            return {option: rename(option, value, of_sheet | own) for option, value in own.items()}

        def rename(option: str, value: Any, figure: dict[str, Any]) -> Any:
            if option == "figures":
                return [rename_all(each, figure) for each in value]
            if isinstance(value, list):
                return [rename(option, each, figure) for each in value]
            if option in ("input", "region") and "\n" in str(value):  # The grid itself.
                text, is_all_shown = self._rewrite(option, value, figure)
                return value if is_all_shown else offer(PurePath(f"{option}.txt"), value, text)
            if option == "seed":  # Its text may be private, and its number draws the same.
                return values.seed(value)
            if not isinstance(value, Path):
                return value
            file, face = split_face_name(self._folder / value)
            is_offered = file.suffix.lower() not in _NOT_TEXT and file.stat().st_size <= _LARGEST
            text = self._rewrite(option, file, figure)[0] if is_offered else None
            return offer(value.with_name(file.name), file, text) + (face and f"#{face}")

        return rename_all(map_files(expand_recipes(written), self._folder, Path), {}), needs

    def _rewrite(self, option: str, source: Path | str, figure: dict[str, Any]) -> _Rewritten:
        bearing = {name: figure[name] for name in _BEARING.get(option, ()) if name in figure}
        if (key := (option, source, repr(bearing))) not in self._rewritten:
            located, text = Recipe(bearing).with_files(self._folder.joinpath).options, None
            with collect_warnings() as passed_over, suppress(TilerenderError):
                text = _write_anew(option, source, located)
            is_hidden = parse_options(located).find(_SHOW_A_PART) is not None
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
            rows = ("".join(".#"[cell] for cell in row) for row in region.mask.tolist())
            return "".join(f"{row}\n" for row in rows)
        case "input":
            figure = make_figure(bearing | {"input": source})
            if others.pieces != "any":
                return figure.to_bytes("json").decode()
    return None
