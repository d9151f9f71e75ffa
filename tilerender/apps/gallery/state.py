"""The record of which files the gallery made, and from what.

It is a journal: a line is added before its file is written, so that after an interruption
at any moment the file on disk, old or new, is still known to be the gallery's own.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import InputError, OutputError
from ...base.files import read_bytes
from ...base.writing import Staging, explain_errors, find_destination, write_if_changed
from ...draw.typeface import printable
from ...figure.document import Document
from ..recipes import digest

_MOST_HOLES = 64

STATE_FILE = ".tilerender-gallery.jsonl"

# Version 1 has no facts. Its fingerprints are an older program's, so its files are made anew.
_OLD_HEADER, _HEADER = ({"format": "tilerender/gallery-state", "version": n} for n in (1, 2))
# Nothing else is ever deleted.
OWN_STEM = re.compile(r'(?![. ])[^\0-\x1f/\\:*?"<>|]{1,200}')
_OWN_NAME = re.compile(rf"(thumbs/)?{OWN_STEM.pattern}(\.large)?\.[\w-]{{1,30}}")


class Facts(NamedTuple):
    """All are text, and any may be empty."""

    size: str = ""  # As in "8 × 12"; or else "sheet" or "endless".
    holes: str = ""  # As in "0,0 7,7".
    themes: str = ""  # One to a line.
    # For a transparent figure: the page that its ink was chosen for, by day and by night.
    backing: str = ""
    night: str = ""


def gather_facts(document: Document) -> Facts:
    panel, looks = document.panel, [document.look, *(each.look for each in document.panels)]
    names = (printable(look.theme.name).replace("\n", " ") for look in looks)
    size, holes, backing, night = "sheet", "", "", ""
    if document.look.transparent and not document.options.cuts:
        by_night = document.look if document.is_sheet else panel.looks[-1]
        backing, night = document.look.theme.background, by_night.theme.background
    if not document.is_sheet:
        is_endless = document.options.animate == "zoom"
        size = "endless" if is_endless else write_size(*panel.arrangement.whole.shape)
        if panel.view.marked and len(panel.arrangement.holes) <= _MOST_HOLES:
            holes = " ".join(f"{row},{col}" for row, col in panel.arrangement.holes)
    return Facts(size, holes, "\n".join(dict.fromkeys(names)), backing, night)


def write_size(rows: int, cols: int) -> str:
    def write_side(cells: int) -> str:
        is_power = cells > 2**16 and cells.bit_count() == 1
        return f"2^{cells.bit_length() - 1}" if is_power else str(cells)

    return f"{write_side(rows)} × {write_side(cols)}"


class Record(NamedTuple):
    file: str
    source: str  # The fingerprint of what it was made from.
    content: str  # The digest of its bytes.
    # These two are kept with a thumbnail, and describe its figure.
    alt: str = ""
    facts: Facts = Facts()


class State:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / STATE_FILE
        self._records: dict[str, Record] = {}  # Only of files that are still as they were made.
        if "\0" in str(folder):
            raise OutputError(f"{str(folder)!r} cannot name a folder")
        with explain_errors(folder):
            if (folder / "thumbs").is_symlink() or self._path.is_symlink():
                raise OutputError(f"{str(folder)!r} holds a link that leads out of it; remove it")
            if self._path.exists():
                self._load()

    def current(self, file: str, source: str) -> Record | None:
        record = self._records.get(file)
        return record if record and record.source == source else None

    def list_files(self) -> list[str]:
        return sorted(self._records)

    def require_free(self, file: str, data: bytes | None = None) -> None:
        path = self._folder / file
        if file in self._records or not (path.exists() or path.is_symlink()):
            return
        if data is None or self._content(file) != digest(data):
            raise OutputError(f"{file} was not made by this gallery, or was edited; move it away")

    def write(self, files: Mapping[str, bytes], source: str, about: Any = ()) -> None:
        """Writes all the files, or none. `about` has the alt text and the facts for a thumbnail."""
        records = {
            file: Record(file, source, digest(data), *(about if file.startswith("thumbs/") else ()))
            for file, data in files.items()
        }
        changed = [record for file, record in records.items() if record != self._records.get(file)]
        with Staging() as staging:
            for file, _, content, *_ in changed:
                self.require_free(file, files[file])
                if file not in self._records or self._records[file].content != content:
                    with staging.open(self._folder / file) as stream:
                        stream.write(files[file])
            if changed:
                find_destination(self._path)
                with explain_errors(self._path), self._path.open("a", encoding="utf-8") as journal:
                    journal.writelines(map(_write_line, changed))
        self._records |= records

    def delete(self, file: str) -> None:
        with explain_errors(self._folder / file):
            (self._folder / file).unlink(missing_ok=True)
        del self._records[file]

    def save(self) -> None:
        """Rewrites the journal with one line to a file."""
        lines = map(_write_line, sorted(self._records.values()))
        write_if_changed(self._path, "".join([json.dumps(_HEADER), "\n", *lines]).encode())

    def _load(self) -> None:
        header, _, rest = read_bytes(self._path, "gallery state", megabytes=500).partition(b"\n")
        if _parse_line(header) not in (_OLD_HEADER, _HEADER):
            raise InputError(
                f"{str(self._path)!r} is not a gallery state that this version knows; "
                "upgrade tilerender or use another folder"
            )
        content_of = cache(self._content)
        records = filter(None, map(_read_record, rest.splitlines()))
        self._records = {
            each.file: each for each in records if each.content == content_of(each.file)
        }

    def _content(self, file: str) -> str | None:
        path = self._folder / file
        return digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def _write_line(record: Record) -> str:
    facts = {key: text for key, text in record.facts._asdict().items() if text}
    return json.dumps(record._asdict() | {"facts": facts}) + "\n"


def _read_record(line: bytes) -> Record | None:
    """Returns None for a line that the gallery cannot have written."""
    row = _parse_line(line)
    try:
        record = Record(facts=Facts(**row.pop("facts", {})), **row)
        "".join([*record[:-1], *record.facts]).encode()  # It takes only text that UTF-8 can hold.
    except (TypeError, UnicodeError):
        return None
    return record if "alt" in row and _OWN_NAME.fullmatch(record.file) else None


def _parse_line(line: bytes) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):  # The last line of an interrupted run may be cut short.
        return {}
    return row if isinstance(row, dict) else {}
