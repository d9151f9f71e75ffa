"""A figure as the page holds it, and the only files that it can name.

A figure is its options as they would be typed. Flags are true or false, and logos are a list. All
else is text, since a browser would round 2^62. An upload goes by its bare name, and a manifest's
file by a path, such as ./photo.png, so that neither can be taken for the other.
"""

import filecmp
import re
import shutil
from collections.abc import Callable, Collection, Mapping
from itertools import chain, count
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from ...base.errors import InputError, LimitError, quote, unknown_name_error
from ...base.files import parse_toml, read_text
from ...base.writing import atomic_write
from ...figure.options.table import SPECS, canonical
from ...figure.options.values import flag
from ...figure.recipes import map_files
from ...text.names import split_face_name
from ..commands import list_values
from ..exploring import Written
from ..gallery.rows import DEVICE
from ..recipes import BOARD_OPTIONS, Recipe, digest, take_in_recipes

_BEYOND_ONE = "recipe", "figures", "data"  # The keys by which a recipe draws on others.
AWAITED = "awaited/"  # It leads the name of a file that has yet to be dropped.
_LONGEST_VALUE = 100_000
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")  # No command line or UTF-8 file can hold these.
_UNSAFE = re.compile('[\0-\x1f<>:"|?*#]')  # In a file's name.


def parse_changes(given: object) -> Written:
    """Checks the form of the values, and leaves their sense to `resolve`. None clears an option."""
    if not isinstance(given, Mapping):
        raise InputError(f"expected a table of options, not {quote(given)}")
    for name in given.keys() - {"size", *SPECS}:
        raise unknown_name_error("option", name, ["size", *SPECS])
    return {name: _parse_value(name, value) for name, value in given.items()}


def parse_figure(given: object) -> Written:
    return {name: value for name, value in parse_changes(given).items() if value is not None}


def map_values(change: Callable[[str, Any], Any], figure: Written) -> Written:
    """`change` takes an option and a value. It is called for each of several logos."""
    return {
        name: [change(name, x) for x in value] if isinstance(value, list) else change(name, value)
        for name, value in figure.items()
    }


def spell_as_path(name: str) -> str:
    return f"./{name}" if PurePath(name).name == name else name


def with_board(figure: Written) -> Written:
    """A figure that has lost its paper or its subject is still drawn, on a board of usual size."""
    if figure.keys() & BOARD_OPTIONS or figure.get("animate") == "zoom":
        return figure
    return {"size": "64" if "sizes" in figure else "16"} | figure


def fingerprint(name: str, file: Path) -> str:
    """A saved recipe lists these, so that the studio knows its files from their namesakes."""
    return digest(name.encode() + file.read_bytes()) if file.is_file() else ""


def read_recipe(file: Path, uploads: Path) -> Written:
    """It takes an upload only if the recipe has its fingerprint. Any other file is awaited."""
    table = parse_toml(text := read_text(file, "recipe"), file.name)
    if key := next((key for key in table if canonical(key) in _BEYOND_ONE), None):
        raise InputError(f"the studio opens a recipe of one figure, by itself; this one has {key}")

    def find(name: str) -> str:
        bare, written = PureWindowsPath(name).name, PurePath(name).as_posix().partition("#")[0]
        for each in uploads.rglob("*"):
            if each.name == bare.partition("#")[0] and fingerprint(written, each) in text.split():
                return each.with_name(bare).relative_to(uploads).as_posix()
        return AWAITED + bare

    options = take_in_recipes({"recipe": file.name}, file.parent)
    return parse_figure(map_files(options, file.parent, find))


def _parse_value(name: str, value: object) -> Any:
    if value in (None, "", []):
        return None
    if name in ("logo", "format_option"):
        return [_parse_text(name, each) for each in list_values(value)]
    if name == "mark" and isinstance(value, list):
        return "\n".join(_parse_text(name, each) for each in value)
    if name in SPECS and not SPECS[name].metavar:
        return None if (state := flag(value)) == SPECS[name].default else state
    return _parse_text(name, value)


def _parse_text(name: str, value: object) -> str:
    if not isinstance(value, str | int | float) or _UNWRITABLE.search(text := str(value)):
        raise InputError(f"{name}: expected text, not {quote(value)}")
    if len(text) > _LONGEST_VALUE:
        raise LimitError(f"{name}: it is longer than the limit of {_LONGEST_VALUE:,} characters")
    return text.lower() if isinstance(value, bool) else text


class Library:
    def __init__(self, uploads: Path, manifest: Path) -> None:
        self.uploads, self._manifest = uploads, manifest
        self.of_manifest: Collection[str] = ()

    def locate(self, figure: Written) -> Recipe:
        """Turns the figure's file names into paths, and refuses any name that is not ours."""
        return Recipe(map_values(self._locate, with_board(figure)))

    def add(self, file: Path) -> str:
        """Moves the file in, and returns the name by which the page may use it."""
        path = file.replace(_make_place_for(file, self.uploads))
        return path.relative_to(self.uploads).as_posix()

    def export(self, figure: Written) -> Written:
        """Copies the figure's uploads to the manifest's side, and names them from there."""
        folder = self._manifest.with_name(f"{self._manifest.stem}-files")

        def copy(upload: Path) -> Path:
            if not (path := _make_place_for(upload, folder)).exists():
                with upload.open("rb") as source, atomic_write(path) as stream:
                    shutil.copyfileobj(source, stream)
            return path.relative_to(folder.parent)

        def export_file(name: str) -> Any:
            if name in self.of_manifest:
                return name
            return Recipe({"file": self.uploads / name}).with_files(copy).as_typed()["file"]

        self.locate(figure)  # It refuses a file that is not ours.
        return map_files(with_board(figure), self.uploads, export_file)

    def _locate(self, option: str, value: Any) -> Any:
        if not (names_a_file := option in SPECS and SPECS[option].names_a_file):
            return value
        if value in self.of_manifest:
            return self._manifest.parent / value
        # The disk is asked only about a name that stays among the uploads.
        path = PureWindowsPath(value)  # It knows both kinds of separator, and drives.
        if not path.anchor and ".." not in path.parts:
            if not names_a_file(value, self.uploads):
                return value
            if split_face_name(upload := self.uploads / value)[0] in self.uploads.rglob("*"):
                return upload
        name = quote(value.removeprefix(AWAITED))
        raise InputError(f"{option}: {name} is not among the studio's files; drop it on the page")


def _make_place_for(file: Path, folder: Path) -> Path:
    """Returns a path under the folder that is free, or that holds the same bytes already.

    A file keeps its name, so that the command runs beside the original.
    """
    paths = chain([folder / file.name], (folder / f"copy-{n}" / file.name for n in count(2)))
    path = next(x for x in paths if not x.exists() or filecmp.cmp(file, x, shallow=False))
    path.parent.mkdir(exist_ok=True)
    return path


def make_safe(name: str) -> str:
    """Every upload gets a suffix, so that none can be taken for a theme's name or a colour."""
    path = PurePath(_UNSAFE.sub("_", PureWindowsPath(name).name).strip(" .") or "file")
    stem = path.stem.encode()[:200].decode(errors="ignore")
    return (
        f"{'_' if DEVICE.fullmatch(stem.split('.')[0]) else ''}{stem}{path.suffix[:12] or '.dat'}"
    )
