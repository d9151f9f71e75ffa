"""Writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..model.errors import OutputError, TilerenderError


def require_writable(path: Path) -> None:
    with _explained(path):
        if not path.parent.is_dir():
            raise OutputError(f"the folder {str(path.parent)!r} does not exist; create it first")
        if path.is_dir():
            raise OutputError(f"{str(path)!r} is a folder; give the name of a file")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file only if the block ends without an exception."""
    require_writable(path)
    with _explained(path):
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))  # Write through a link, not over it.
        temporary = target.with_name(f".tilerender-{os.urandom(6).hex()}.tmp")
        try:
            with temporary.open("xb") as stream:
                yield stream
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def write_if_changed(path: Path, data: bytes) -> None:
    """Leaves an equal file's date alone, so that tools which watch it do no needless work."""
    if not path.is_file() or path.read_bytes() != data:
        with atomic_write(path) as stream:
            stream.write(data)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (TilerenderError, BrokenPipeError):
        raise
    except OSError as error:
        raise OutputError(f"cannot write {str(path)!r}: {error.strerror or error}") from error
