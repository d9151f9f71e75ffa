"""Writes files so that they are all whole, or all untouched."""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, cast

from .errors import OutputError, TilerenderError
from .files import Inputs, collect_inputs
from .running import CleanUp, run_afterwards

_MOST_LINKS = 40  # As in Linux.
_DESCRIPTOR = re.compile(r"(?:/dev|(/proc/\d+)(?:/task/\d+)?)/fd/(\d{1,9})")
_PLAINER = {
    errno.EBADF: "it is closed, or open only for reading",
    errno.ELOOP: "it is a loop of links",
}

_HELD_IN_MEMORY = 32 * 2**20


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


class Staging(AbstractContextManager["Staging"]):
    """Holds outputs back, and delivers them only if its block ends without an exception.

    No output may be a file that is read inside the block. If a pipe's reader has left, the rest
    are still delivered, and then BrokenPipeError is raised.
    """

    def __init__(self) -> None:
        self._for_channels: list[tuple[Path, Channel, IO[bytes]]] = []
        self._for_files: list[tuple[Path, File, Path]] = []
        self._planned: list[Path] = []
        self._unwanted: list[Path] = []
        self._clean_up = ExitStack()

    def __enter__(self) -> "Staging":
        self._inputs = self._clean_up.enter_context(collect_inputs())
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._clean_up:
            if failure is None:
                self._deliver()

    def plan(self, *paths: Path) -> None:
        """Refuses now what shows now, so that no work is wasted on these outputs."""
        for path in paths:
            find_destination(path)
        self._planned += paths
        require_unread(self._planned, self._inputs)

    def remove(self, path: Path) -> None:
        """Deletes an output that is out of date, with the delivery."""
        self._unwanted.append(path)

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        target = find_destination(path)
        self._planned.append(path)
        with explain_errors(path):
            if isinstance(target, Channel):
                self._for_channels.append((path, target, spool := self._spool()))
                yield cast(BinaryIO, spool)
                return
            temporary = target.path.with_name(f".tilerender-{os.urandom(6).hex()}.tmp")
            self._do_at_end(temporary.unlink)  # A signal may come as soon as it exists.
            with temporary.open("xb") as stream:
                self._do_at_end(stream.raw.close)  # Windows deletes no open file.
                yield stream
            if target.mode:
                temporary.chmod(target.mode)
            self._for_files.append((path, target, temporary))

    def _do_at_end(self, clean_up: CleanUp) -> None:
        self._clean_up.enter_context(run_afterwards(partial(_quietly, clean_up)))

    def _spool(self) -> IO[bytes]:
        from tempfile import SpooledTemporaryFile

        spool = SpooledTemporaryFile(_HELD_IN_MEMORY)  # noqa: SIM115
        self._clean_up.callback(_quietly, spool.close)  # On a full disk, it fails again.
        return spool

    def _deliver(self) -> None:
        """Channels come first: they can still fail, and cannot be taken back in any case."""
        require_unread(self._planned, self._inputs)
        reader_left = None
        for path, channel, spool in self._for_channels:
            try:
                with explain_errors(path), detect_closed_pipe(), channel.open() as stream:
                    spool.seek(0)
                    while block := spool.read(2**20):
                        stream.write(block)
            except BrokenPipeError as error:
                reader_left = error
        for path, file, temporary in self._for_files:
            with explain_errors(path):
                temporary.replace(file.path)
        for path in self._unwanted:
            with explain_errors(path):
                path.unlink(missing_ok=True)
        if reader_left:
            raise reader_left


def require_unread(outputs: Iterable[Path], inputs: Inputs) -> None:
    for path in inputs.find_among(outputs):
        raise OutputError(f"{str(path)!r} is both an input and an output; write to another name")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yields a stream, whose content reaches the path only if the block raises nothing."""
    with Staging() as staging, staging.open(path) as stream:
        yield stream


def write_if_changed(path: Path, data: bytes) -> None:
    """Leaves an equal file's date alone, so that tools which watch it do no needless work."""
    if not path.is_file() or path.read_bytes() != data:
        with atomic_write(path) as stream:
            stream.write(data)


def save_files(files: dict[str, bytes], folder: Path = Path()) -> None:
    """Takes their names from the folder, and makes whatever folders they need."""
    for name, data in files.items():
        with explain_errors(path := folder / name):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_if_changed(path, data)


def _quietly(action: CleanUp) -> None:
    with suppress(OSError):
        action()
