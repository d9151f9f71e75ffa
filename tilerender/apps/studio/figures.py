"""A figure as the page holds it, and the only files that it can name.

A figure is its options as they would be typed. Flags are true or false, and logos are a list. All
else is text, since a browser would round 2^62. An upload goes by its bare name, and a manifest's
file by a path, such as ./photo.png, so that neither can be taken for the other.
"""

import filecmp
import re
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePath, PureWindowsPath
from typing import IO, Any

from ...base.errors import InputError, LimitError, quote, unknown_name_error
from ...base.running import scratch_folder
from ...base.writing import atomic_write
from ...figure.options.table import SPECS, canonical
from ...figure.options.values import flag
from ...text.names import split_face_name
from ..commands import list_settings
from ..exploring import Written
from ..recipes import Recipe

NAMES = ("size", *SPECS)
_LONGEST_VALUE = 100_000
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")  # No command line or UTF-8 file can hold these.
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)\d)(\.|$)", re.I)  # On Windows.


def parse_changes(given: object) -> Written:
    """Checks the form of the values, and leaves their sense to `resolve`. None clears an option."""
    if not isinstance(given, Mapping):
        raise InputError(f"expected a table of options, not {quote(given)}")
    for name in given.keys() - NAMES:
        raise unknown_name_error("option", name, NAMES)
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


def name_culprits(message: str, figure: Written) -> list[str]:
    """Returns the options that an error or a warning speaks of, in the order that it does."""
    if (subject := canonical(message.partition(":")[0])) in NAMES:
        return [subject]
    words = map(canonical, re.findall(r"[a-z]+(?:-[a-z]+)*", message))
    return [name for name in dict.fromkeys(words) if name in figure]


def _parse_value(name: str, value: object) -> Any:
    if value in (None, "", []):
        return None
    if name in ("logo", "format_option"):
        several = list_settings(value) if isinstance(value, list | dict) else [value]
        return [_parse_text(name, each) for each in several]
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
        return Recipe(map_values(self._locate, figure))

    @contextmanager
    def receive(self, name: str, stream: IO[bytes]) -> Iterator[Path]:
        """Yields an upload in a temporary place, so that it can be judged before it is added."""
        with scratch_folder(within=self.uploads.parent) as folder:
            with (path := folder / _make_safe(name)).open("wb") as file:
                shutil.copyfileobj(stream, file)
            yield path

    def add(self, file: Path) -> str:
        """Moves the file in, and returns the name by which the page may use it."""
        return file.replace(_find_place_for(file, self.uploads)).name

    def export(self, figure: Written) -> Written:
        """Copies the figure's uploads to the manifest's side, and names them from there."""
        folder = self._manifest.with_name(f"{self._manifest.stem}-files")

        def copy(upload: Path) -> Path:
            folder.mkdir(exist_ok=True)
            if not (path := _find_place_for(upload, folder)).exists():
                with upload.open("rb") as source, atomic_write(path) as stream:
                    shutil.copyfileobj(source, stream)
            return path.relative_to(folder.parent)

        def export_value(option: str, value: Any) -> Any:
            recipe = Recipe({option: self._locate(option, value)})
            is_upload = recipe.files and value not in self.of_manifest
            return recipe.with_files(copy).as_typed()[option] if is_upload else value

        return map_values(export_value, figure)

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
            if split_face_name(upload := self.uploads / value)[0] in self.uploads.iterdir():
                return upload
        raise InputError(
            f"{option}: {quote(value)} is not among the studio's files; drop the file on the page"
        )


def _find_place_for(file: Path, folder: Path) -> Path:
    """Returns a path in the folder that is free, or that holds the same bytes already."""
    paths = list_numbered(folder / file.name)
    return next(x for x in paths if not x.exists() or filecmp.cmp(file, x, shallow=False))


def list_numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def _make_safe(name: str) -> str:
    """Every upload gets a suffix, so that none can be taken for a theme's name or a colour."""
    path = PurePath(re.sub(r"[^\w .()-]", "_", PureWindowsPath(name).name).strip(" .") or "file")
    stem = path.stem[:48]
    return f"{'_' if _DEVICE.match(stem) else ''}{stem}{path.suffix[:12] or '.dat'}"
