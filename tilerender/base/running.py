"""What a long run needs: a way to report progress, and to clean up after a signal."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

_Item = TypeVar("_Item")

listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("listener", default=None)

CleanUp = Callable[[], object]

# Each has the number of its process, since a forked worker inherits its parent's table.
_pending: dict[CleanUp, int] = {}


def track(items: Iterable[_Item], total: int) -> Iterator[_Item]:
    """Yields the items and reports (done, total). Loops nested inside this one stay silent."""
    report = listener.get()
    listener.set(None)
    try:
        for done, item in enumerate(items, 1):
            yield item
            if report:
                report(done, total)
    finally:
        listener.set(report)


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
