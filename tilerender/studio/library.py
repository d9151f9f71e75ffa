"""The only files that the page can name: its uploads, and those of the opened manifest."""

import filecmp
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePath, PureWindowsPath
from typing import IO, Any

from ..adapters.recipe import Recipe
from ..adapters.variations import Written
from ..fonts.names import split_face_name
from ..model.errors import InputError, quote
from ..model.scratch import scratch_folder
from ..options.table import SPECS

_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)\d)(\.|$)", re.I)  # On Windows.


class Library:
    def __init__(self, uploads: Path, of_manifest: dict[str, str]) -> None:
        self.uploads, self._of_manifest = uploads, of_manifest

    def locate(self, figure: Written) -> Recipe:
        """Turns the figure's file names into paths, and refuses any name that is not ours."""
        return Recipe({option: self._locate(option, value) for option, value in figure.items()})

    @contextmanager
    def receive(self, name: str, stream: IO[bytes]) -> Iterator[Path]:
        """Yields an upload in a temporary place, so that it can be judged before it is added."""
        with scratch_folder(within=self.uploads.parent) as folder:
            with (path := folder / _make_safe(name)).open("wb") as file:
                shutil.copyfileobj(stream, file)
            yield path

    def add(self, file: Path) -> str:
        """Moves the file in, and returns the name by which the page may use it."""
        home = find_place_for(file, self.uploads, lambda name: name in self._of_manifest)
        return file.replace(home).name

    def _locate(self, option: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._locate(option, each) for each in value]
        if not (names_a_file := option in SPECS and SPECS[option].names_a_file):
            return value
        if value in self._of_manifest:
            return Path(self._of_manifest[value])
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


def find_place_for(
    file: Path, folder: Path, is_reserved: Callable[[str], bool] = lambda name: False
) -> Path:
    """Returns a path in the folder that is free, or that holds the same bytes already."""
    return next(
        path
        for path in list_numbered(folder / file.name)
        if not is_reserved(path.name)
        and (not path.exists() or filecmp.cmp(file, path, shallow=False))
    )


def list_numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def _make_safe(name: str) -> str:
    """Every upload gets a suffix, so that none can be taken for a theme's name or a colour."""
    path = PurePath(re.sub(r"[^\w .()-]", "_", PureWindowsPath(name).name).strip(" .") or "file")
    stem = path.stem[:48]
    return f"{'_' if _DEVICE.match(stem) else ''}{stem}{path.suffix[:12] or '.dat'}"
