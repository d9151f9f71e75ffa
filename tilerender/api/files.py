"""Writing a file so that it is either whole or untouched."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..model.errors import OutputError, TilerenderError

# The temporary files being written, each with what closes it.
_unfinished: dict[Path, Callable[[], object]] = {}


def require_writable(path: Path) -> None:
    with _explained(path):
        if "\0" in str(path):
            raise OutputError(f"{str(path)!r} cannot name a file")
        if not path.parent.is_dir():
            raise OutputError(f"the folder {str(path.parent)!r} does not exist; create it first")
        if path.is_dir():
            raise OutputError(f"{str(path)!r} is a folder; give the name of a file")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file only if the block ends without an exception."""
    with _explained(path):
        mode = path.stat().st_mode if path.exists() else None
        if mode and not stat.S_ISREG(mode):
            with path.open("wb") as stream:  # A device or a pipe must not be replaced.
                yield stream
            return
        target = path.resolve() if path.is_symlink() else path  # Write through a link.
        temporary = target.with_name(f".tilerender-{os.urandom(6).hex()}.tmp")
        try:
            _unfinished[temporary] = lambda: None  # A signal may come as soon as it exists.
            with temporary.open("xb") as stream:
                _unfinished[temporary] = stream.raw.close
                yield stream
            if mode:
                temporary.chmod(mode)
            temporary.replace(target)
        except BaseException:
            temporary.unlink(missing_ok=True)
            raise
        finally:
            _unfinished.pop(temporary, None)


def discard_unfinished() -> None:
    """For a process that is about to end in the middle of an `atomic_write`."""
    for temporary, close in list(_unfinished.items()):
        with suppress(OSError):
            close()  # Windows deletes no open file.
            temporary.unlink()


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
