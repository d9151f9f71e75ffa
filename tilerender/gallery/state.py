"""The record of which files the gallery made, and from what.

It is a journal: a line is added before its file is written, so that after an interruption
at any moment the file on disk, old or new, is still known to be the gallery's own.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..api.files import atomic_write, write_if_changed
from ..api.recipe import digest
from ..model.errors import InputError, OutputError
from ..model.textfile import read_bytes

STATE_FILE = ".tilerender-gallery.jsonl"

_HEADER = {"format": "tilerender/gallery-state", "version": 1}
_OWN_NAME = re.compile(r"(thumbs/)?[a-z0-9][\w-]*\.[\w-]+")  # Nothing else is ever deleted.


class Entry(NamedTuple):
    file: str
    source: str  # The fingerprint of what it was made from.
    content: str  # The digest of its bytes.
    alt: str = ""


class State:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / STATE_FILE
        self._entries: dict[str, Entry] = {}  # Only of files that are still as they were made.
        if (folder / "thumbs").is_symlink() or self._path.is_symlink():
            raise OutputError(f"{str(folder)!r} holds a link that leads out of it; remove it")
        if self._path.exists():
            self._load()

    def current(self, file: str, source: str) -> Entry | None:
        entry = self._entries.get(file)
        return entry if entry and entry.source == source else None

    def stale(self, wanted: Collection[str]) -> list[str]:
        return sorted(file for file in self._entries if file not in wanted)

    def require_free(self, file: str, data: bytes | None = None) -> None:
        path = self._folder / file
        if file in self._entries or not (path.exists() or path.is_symlink()):
            return
        if data is None or self._content(file) != digest(data):
            raise OutputError(f"{file} was not made by this gallery, or was edited; move it away")

    def write(self, file: str, source: str, data: bytes, alt: str = "") -> None:
        self.require_free(file, data)
        before, entry = self._entries.get(file), Entry(file, source, digest(data), alt)
        if entry != before:
            with self._path.open("a", encoding="utf-8") as journal:
                journal.write(json.dumps(entry._asdict()) + "\n")
        if not before or before.content != entry.content:
            with atomic_write(self._folder / file) as stream:
                stream.write(data)
        self._entries[file] = entry

    def delete(self, file: str) -> None:
        (self._folder / file).unlink(missing_ok=True)
        del self._entries[file]

    def save(self) -> None:
        """Rewrites the journal with one line to a file."""
        rows = [_HEADER, *(entry._asdict() for _, entry in sorted(self._entries.items()))]
        write_if_changed(self._path, "".join(json.dumps(row) + "\n" for row in rows).encode())

    def _load(self) -> None:
        header, _, rest = read_bytes(self._path, "gallery state", megabytes=500).partition(b"\n")
        if _parsed(header) != _HEADER:
            raise InputError(
                f"{str(self._path)!r} is not a gallery state that this version knows; "
                "upgrade tilerender or use another folder"
            )
        recorded = defaultdict(list)
        for row in map(_parsed, rest.splitlines()):
            if set(row) == set(Entry._fields) and _OWN_NAME.fullmatch(str(row["file"])):
                recorded[row["file"]].append(Entry(**row))
        for file, entries in recorded.items():
            content = self._content(file)
            if matching := [entry for entry in entries if entry.content == content]:
                self._entries[file] = matching[-1]

    def _content(self, file: str) -> str | None:
        path = self._folder / file
        return digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def _parsed(line: bytes) -> dict[str, str]:
    try:
        row = json.loads(line)
    except ValueError:  # The last line of an interrupted run may be cut short.
        return {}
    return row if isinstance(row, dict) else {}
