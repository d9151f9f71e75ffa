"""Writing files so that they are all whole, or all untouched."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO, cast

from ..model.errors import OutputError
from ..model.inputs import Inputs, collect_inputs
from ..model.scratch import CleanUp, run_afterwards
from .destinations import Channel, File, detect_closed_pipe, explain_errors, find_destination

_HELD_IN_MEMORY = 32 * 2**20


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

    def remove(self, path: Path) -> bool:
        """Deletes an output that is out of date, with the delivery. Tells whether there is one."""
        self.plan(path)
        if exists := isinstance(target := find_destination(path), File) and target.mode:
            self._unwanted.append(target.path)
        return bool(exists)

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


def _quietly(action: CleanUp) -> None:
    with suppress(OSError):
        action()
