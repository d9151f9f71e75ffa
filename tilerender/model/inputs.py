"""Knows which files a piece of work reads, so that none of its outputs replaces one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from .errors import LimitError

_MOST_MEGABYTES = 200
_collectors: ContextVar[tuple["Inputs", ...]] = ContextVar("inputs", default=())


class Inputs(set[Path]):
    """Absolute paths. Files are compared when asked, since an editor may have replaced one."""

    def find_among(self, paths: Iterable[Path]) -> Iterator[Path]:
        """Yields the paths that lead to one of these files, by whatever spelling or link."""
        known = set(filter(None, map(_identify, self)))
        return (path for path in paths if known and _identify(path) in known)


class FileBytes(bytes):
    """What an open file held, with its name."""

    name: object = None


def read_open_file(file: IO[Any]) -> FileBytes:
    """Reads from where it stands. A file that was opened as text is taken as UTF-8."""
    data = file.read(_MOST_MEGABYTES * 10**6 + 1)
    if len(data) > _MOST_MEGABYTES * 10**6:
        raise LimitError(f"the file is larger than the limit of {_MOST_MEGABYTES} MB")
    content = FileBytes(data.encode(errors="replace") if isinstance(data, str) else data)
    if isinstance(name := getattr(file, "name", None), str):
        content.name = name if name.startswith("<") else str(Path(name).absolute())
    return content


@contextmanager
def collect_inputs() -> Iterator[Inputs]:
    """Yields a set that gains each file which is noted inside the block."""
    token = _collectors.set((*_collectors.get(), inputs := Inputs()))
    try:
        yield inputs
    finally:
        _collectors.reset(token)


def note_input(source: object) -> None:
    """Takes a path, an open file or a Pillow image. Whatever has no file is passed over."""
    if not isinstance(source, str | os.PathLike):
        source = getattr(source, "filename", None) or getattr(source, "name", None)
    if isinstance(source, str | os.PathLike):
        path = Path("/dev/stdin" if source in ("-", "<stdin>") else source)
        for inputs in _collectors.get():
            inputs.add(path.absolute())


def _identify(path: Path) -> tuple[int, int] | None:
    """Only an ordinary file counts. A terminal is often both the input and the output."""
    with suppress(OSError, ValueError):
        if path.is_file():
            status = path.stat()
            return status.st_dev, status.st_ino
    return None
