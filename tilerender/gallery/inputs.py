"""The files that figures are made from, under names that are fit to publish."""

from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PurePath
from typing import Any

from ..adapters.recipe import Recipe
from ..fonts.names import split_face_name
from ..options.table import canonical
from .naming import shorten_path

_LONGEST_TEXT = 20_000  # In bytes.


class Inputs:
    """It remembers the names that it has given, so that each means one file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, Path] = {}

    def publish(self, written: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        """Returns the options with those names in them, and a list of the names."""
        needed: list[str] = []

        def visit(typed: Any, located: Any) -> Any:
            if isinstance(located, dict):
                typed = {canonical(key): value for key, value in typed.items()}
                return {key: visit(typed[key], value) for key, value in located.items()}
            if isinstance(located, list):
                return list(map(visit, typed, located))
            if not isinstance(located, Path):
                return typed
            file, face = split_face_name(located)
            needed.append(self._choose_name(PurePath(typed).with_name(file.name), file))
            return f"{needed[-1]}#{face}" if face else needed[-1]

        options = visit(written, Recipe.written_in(self._folder, written).options)
        return options, list(dict.fromkeys(needed))

    def read_texts(self) -> dict[str, str | None]:
        """A picture or a font has no text here, since it may not be the user's to publish."""
        return {name: _read_short_text(file) for name, file in self._files.items()}

    def _choose_name(self, typed: PurePath, file: Path) -> str:
        """Two files of one name are told apart by a number."""
        first = shorten_path(typed)
        numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        names = (each.as_posix() for each in chain([first], numbered))
        # With no suffix, only a slash tells a file from the name of a theme or a font.
        names = (name if first.suffix or "/" in name else f"./{name}" for name in names)
        return next(name for name in names if self._files.setdefault(name, file) == file)


def _read_short_text(path: Path) -> str | None:
    with suppress(OSError, UnicodeDecodeError):
        if path.suffix.lower() != ".svg" and path.stat().st_size <= _LONGEST_TEXT:
            return path.read_bytes().decode()
    return None
