"""The user's work: the figure with its history, and the favourites. It lives on disk alone, so
every tab and every later run sees the same."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ..adapters.variations import Written
from ..model.errors import InputError, LimitError, locate_errors
from ..model.stored import require_version
from ..model.textfile import read_text
from ..output.files import atomic_write

MAX_FAVOURITES = 1000
_FORMAT, _VERSION = "tilerender/studio-work", 1
_MOST_UNDONE = 200


@dataclass
class Favourite:
    figure: Written
    name: str = ""  # These two are set if it came from a manifest that sets them.
    formats: list[str] = field(default_factory=list)
    saved: bool = False  # The manifest holds it.


@dataclass
class Work:
    history: list[Written]
    position: int = 0  # Of the present figure in the history.
    favourites: list[Favourite] = field(default_factory=list)
    dropped: list[Favourite] = field(default_factory=list)  # The last, to be put back whole.
    formats: list[str] = field(default_factory=lambda: ["pdf", "png"])  # For a saved manifest.
    manifest_seen: str = ""  # The digest of the opened manifest, as it was last read or written.
    own_manifests: dict[str, str] = field(default_factory=dict)  # Digests of what we wrote.
    # Every file that the manifest has named, since the history may still use it.
    manifest_files: dict[str, str] = field(default_factory=dict)
    revision: int = 0

    @property
    def figure(self) -> Written:
        return self.history[self.position]

    def show(self, figure: Written, amend: bool = False) -> None:
        """To `amend` is to join the last step, so that a typed word is undone as a whole."""
        if figure != self.figure:
            kept = self.position if amend and self.position else self.position + 1
            self.history = [*self.history[:kept], figure][-_MOST_UNDONE - 1 :]
            self.position = len(self.history) - 1

    def step(self, steps: int) -> None:
        self.position = min(max(self.position + steps, 0), len(self.history) - 1)

    def keep(self, figure: Written) -> None:
        if all(each.figure != figure for each in self.favourites):
            if len(self.favourites) >= MAX_FAVOURITES:
                raise LimitError(f"the limit is {MAX_FAVOURITES:,} favourites; remove some")
            put_back = [each for each in self.dropped if each.figure == figure]
            self.favourites += put_back or [Favourite(figure)]

    def drop(self, figure: Written) -> None:
        self.dropped = [replace(x, saved=False) for x in self.favourites if x.figure == figure]
        self.favourites = [each for each in self.favourites if each.figure != figure]


class WorkFile:
    def __init__(self, path: Path, first: Written) -> None:
        self._path, self._first, self._lock = path, first, threading.RLock()

    def read(self) -> Work:
        with self._lock:  # Windows replaces no file that is being read.
            if not self._path.exists():
                return Work([self._first])
            text = read_text(self._path, "studio's work", megabytes=200)
        try:
            stored = json.loads(text)
            with locate_errors(str(self._path)):
                require_version(stored.pop("version"), _VERSION)
            del stored["format"]
            for key in ("favourites", "dropped"):
                stored[key] = [Favourite(**each) for each in stored[key]]
            work = Work(**stored)
            dict(work.figure)
        except InputError:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise InputError(
                f"{str(self._path)!r} is damaged; move it away to start afresh"
            ) from None
        return work

    @contextmanager
    def edit(self) -> Iterator[Work]:
        with self._lock:
            yield (work := self.read())
            work.revision += 1
            stored = {"format": _FORMAT, "version": _VERSION, **asdict(work)}
            with atomic_write(self._path) as stream:
                stream.write(json.dumps(stored).encode())
