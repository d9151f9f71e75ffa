"""Where an output's path leads, and whether it may be written."""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..model.errors import OutputError, TilerenderError

_MOST_LINKS = 40  # As in Linux.
_DESCRIPTOR = re.compile(r"(?:/dev|(/proc/\d+)(?:/task/\d+)?)/fd/(\d{1,9})")
_PLAINER = {
    errno.EBADF: "it is closed, or open only for reading",
    errno.ELOOP: "it is a loop of links",
}


class File(NamedTuple):
    """An ordinary file, to be replaced."""

    path: Path  # With no link in it.
    mode: int | None  # None if it is new.


class Channel(NamedTuple):
    """A device, a pipe or a descriptor: to be written to, never replaced or truncated."""

    where: Path | int

    def open(self) -> BinaryIO:
        if isinstance(self.where, int):  # Opened anew, it would lose its place in the file.
            return os.fdopen(self.where, "wb", closefd=False)
        return self.where.open("ab" if self.where.is_file() else "wb")


def find_destination(path: Path) -> File | Channel:
    """Raises OutputError for whatever shows without writing."""
    with explain_errors(path):
        try:
            end = _follow_links(path)
        except ValueError:  # A null character, or half of a surrogate pair.
            raise OutputError(f"{str(path)!r} cannot name a file") from None
        descriptor = _DESCRIPTOR.fullmatch(str(end))
        if descriptor and descriptor[1] in (None, os.path.realpath("/proc/self")):
            os.write(int(descriptor[2]), b"")  # Fails unless it is open for writing.
            return Channel(int(descriptor[2]))
        try:
            mode = end.stat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            if end.parent.is_dir():
                return File(end, None)
            folder = end.parent if path.is_symlink() else path.parent
            raise OutputError(
                f"the folder {str(folder)!r} does not exist; create it first"
            ) from None
        if stat.S_ISDIR(mode):
            raise OutputError(f"{str(path)!r} is a folder; give the name of a file")
        if is_read_only(end):
            raise OutputError(f"{str(path)!r} is read-only; make it writable, or use another name")
        return File(end, mode) if stat.S_ISREG(mode) and not descriptor else Channel(end)


def is_read_only(path: Path) -> bool:
    """By its mode too, since root has access to everything."""
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


@contextmanager
def explain_errors(what: Path | str) -> Iterator[None]:
    """Says which output the system's complaint is about. A reader that left is no such fault."""
    try:
        yield
    except (TilerenderError, BrokenPipeError):
        raise
    except OSError as error:
        name = repr(str(what)) if isinstance(what, Path) else what
        reason = _PLAINER.get(error.errno or 0) or error.strerror or error
        raise OutputError(f"cannot write {name}: {reason}") from error


@contextmanager
def detect_closed_pipe() -> Iterator[None]:
    """Raises BrokenPipeError on Windows too, where a write to a closed pipe fails with EINVAL.

    It is for writes to a stream alone, since EINVAL is also Windows' answer to a bad file name.
    """
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
        raise


def _follow_links(path: Path) -> Path:
    """Follows links one at a time, so as to stop at a descriptor and not at the file behind it."""
    if b"\0" in os.fsencode(path):
        raise ValueError(path)
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if _DESCRIPTOR.fullmatch(str(path)) or not path.is_symlink():
            return path
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
