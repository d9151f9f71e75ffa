"""Removes temporary files and folders, even if a signal ends the process."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CleanUp = Callable[[], object]

# Each has the number of its process, since a forked worker inherits its parent's table.
_pending: dict[CleanUp, int] = {}


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory(prefix="tilerender-", dir=within)
    with run_afterwards(folder.cleanup):
        yield Path(folder.name)


@contextmanager
def run_afterwards(clean_up: CleanUp) -> Iterator[None]:
    """Runs it when the block ends, or when a signal ends the process first."""
    run_on_signal(clean_up)
    try:
        yield
    finally:
        clean_up()
        del _pending[clean_up]


def run_on_signal(clean_up: CleanUp) -> None:
    _pending[clean_up] = os.getpid()


def discard_scratch() -> None:
    """Runs the clean-ups of a process that is about to end, the newest first."""
    for clean_up, owner in reversed(_pending.copy().items()):
        if owner == os.getpid():
            with suppress(OSError):
                clean_up()
