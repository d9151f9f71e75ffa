"""Temporary folders that are removed even if a signal ends the process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Each folder has the number of its process, since a forked worker inherits its parent's list.
_owners: dict[Path, int] = {}


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="tilerender-", dir=within) as name:
        mark_as_scratch(folder := Path(name))
        try:
            yield folder
        finally:
            del _owners[folder]


def mark_as_scratch(folder: Path) -> None:
    _owners[folder] = os.getpid()


def discard_scratch() -> None:
    """Removes the folders of a process that is about to end, the newest first."""
    for folder, owner in reversed(_owners.copy().items()):
        if owner == os.getpid():
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
