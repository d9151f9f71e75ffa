"""A figure as a manifest or a document describes it, with the files that it depends on."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tilerender

from ..api.figure import Figure, document_of, make_figure, sheet
from ..api.pipeline import build_sheet, foresee
from ..compose.document import Document
from ..figure.kinds import default_theme
from ..fonts.names import split_face_name
from ..model.errors import InputError, locate_errors
from ..model.registry import find_entry_points, read_source
from ..model.textfile import read_bytes
from ..model.vocabulary import LAYOUT_NAMES, SCHEME_NAMES, SHAPE_NAMES
from ..options.table import SHEET_OPTIONS, SPECS, Options, canonical, parse_options
from ..renderers.registry import GROUP
from ..scene.typeface import Typeface
from ..styling.theme import load_theme

_CODE = (".py", ".js", ".css", ".html")
_PLUGGABLE = {"sizes": LAYOUT_NAMES, "shape": SHAPE_NAMES, "colouring": SCHEME_NAMES}


@dataclass(frozen=True, slots=True)
class Recipe:
    """The size and the options, not yet parsed. Every file among them is a Path.

    With `figures`, a list of such options, it is a sheet.
    """

    options: dict[str, Any]

    @classmethod
    def written_in(cls, folder: Path, given: Mapping[str, Any]) -> "Recipe":
        options = {canonical(name): value for name, value in given.items()}
        return cls({name: _locate_files(folder, name, value) for name, value in options.items()})

    @property
    def files(self) -> list[Path]:
        found: list[Path] = []
        self.with_files(found.append)
        return found

    def with_files(self, change: Callable[[Path], Any]) -> "Recipe":
        def keep_face(path: Path) -> Any:
            file, face = split_face_name(path)
            return Path(f"{change(file)}#{face}") if face else change(file)

        return Recipe(_map_paths(keep_face, self.options))

    def as_typed(self) -> dict[str, Any]:
        """Returns the options with their paths as text."""
        return dict(_map_paths(Path.as_posix, self.options))

    def members(self) -> list["Recipe"]:
        """Returns a sheet's figures. They share its theme, and whatever options a sheet has no use
        for."""
        own = SHEET_OPTIONS - {"theme", "font", "transparent"} | {"figures"}
        shared = {name: value for name, value in self.options.items() if name not in own}
        return [Recipe(shared | each) for each in self.options["figures"]]

    def document(self, formats: Iterable[str] = ()) -> Document:
        return document_of(self._make_figure(formats))

    def foresee(self, formats: Iterable[str] = ()) -> None:
        """Raises for whatever is wrong that shows without solving."""
        if "figures" not in self.options:
            foresee(parse_options(self.options), formats)
            return
        with locate_errors("figures"):
            for member in self.members():
                member.foresee()
        build_sheet(parse_options(self._of_the_sheet()), Options(), ())

    def _make_figure(self, formats: Iterable[str] = ()) -> Figure:
        if "figures" not in self.options:
            return make_figure(self.options, formats)
        return sheet([member._make_figure() for member in self.members()], **self._of_the_sheet())

    def _of_the_sheet(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name in SHEET_OPTIONS}

    def fingerprint(self, digests: dict[object, str]) -> str:
        """Changes when the picture may: with an option, a file's content, or this program.

        `digests` remembers the files and themes that earlier calls have read.
        """

        def content(name: str, value: Any) -> Any:
            if name in _PLUGGABLE and (source := _PLUGGABLE[name].source_of(value)):
                return value, digest(source)
            if name == "figures":
                return [Recipe(each).fingerprint(digests) for each in value]
            if name.endswith(("theme", "font")) and not isinstance(value, str | Path):
                raise InputError(f"{name}: expected a name or a path")
            if not isinstance(value, Path) and not name.endswith(("theme", "font")):
                return [content(name, each) for each in value] if isinstance(value, list) else value
            if (name, value) not in digests:
                digests[name, value] = _content_digest(name, value)
            return digests[name, value]

        usual = default_theme(Options(**self.options))
        options = sorted(({"theme": usual} | self.options).items())
        parts = (f"{name}={content(name, value)!r}" for name, value in options)
        return digest("\n".join([tilerender.__version__, source_digest(), *parts]).encode())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _map_paths(change: Callable[[Path], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _map_paths(change, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_map_paths(change, each) for each in value]
    return change(value) if isinstance(value, Path) else value


def _locate_files(folder: Path, name: str, value: Any) -> Any:
    if name == "figures":
        tables = isinstance(value, list) and all(isinstance(each, dict) for each in value)
        if not (tables and value):
            raise InputError("figures: expected a list of tables, as in [{size = 8}, {size = 16}]")
        return [Recipe.written_in(folder, each).options for each in value]
    if name == "logo" and isinstance(value, list):
        return [_locate_files(folder, name, each) for each in value]
    is_file = (spec := SPECS.get(name)) and spec.names_a_file
    return (
        folder / value if is_file and isinstance(value, str) and is_file(value, folder) else value
    )


def _content_digest(name: str, value: Any) -> str:
    if isinstance(value, Path) and not name.endswith("theme"):
        file, face = split_face_name(value)
        return digest(read_bytes(file, f"{name} file", megabytes=200)) + face
    if name.endswith("font"):  # It is installed, and may since have been replaced.
        with locate_errors(name.replace("_", "-")):
            files = sorted({Path(str(face.source)) for face in Typeface.load(value).faces})
        return " ".join([value, *(_content_digest(name, file) for file in files)])
    theme = load_theme(value)  # This includes what it extends.
    schemes = theme.colouring, theme.large_colouring, theme.mixed_colouring
    plugins = SHAPE_NAMES.source_of(theme.shape), *map(SCHEME_NAMES.source_of, schemes)
    return digest(repr((theme, plugins)).encode())


@cache
def source_digest() -> str:
    """Covers this package and the plug-ins for formats. Code can change under one version."""
    sources = sorted(
        path for path in Path(__file__).parent.parent.rglob("*") if path.suffix in _CODE
    )
    plugins = (
        read_source(each) for targets in find_entry_points(GROUP).values() for each in targets
    )
    return digest(b"".join([*(source.read_bytes() for source in sources), *plugins]))
