"""The record of which files the gallery made, and from what.

It is a journal: a line is added before its file is written, so that after an interruption
at any moment the file on disk, old or new, is still known to be the gallery's own.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import InputError, LimitError, OutputError
from ...base.files import read_bytes
from ...base.writing import Staging, explain_errors, find_destination, write_if_changed
from ...draw.typeface import printable
from ...figure.document import Document
from ..recipes import digest

_MOST_HOLES = 64

STATE_FILE = ".tilerender-gallery.jsonl"

# Version 1 has no facts.
_OLD_HEADER, _HEADER = ({"format": "tilerender/gallery-state", "version": n} for n in (1, 2))
# Nothing else is ever deleted.
OWN_STEM = re.compile(r'(?![. ])[^\0-\x1f/\\:*?"<>|]{1,200}')
_OWN_NAME = re.compile(rf"(thumbs/)?{OWN_STEM.pattern}(\.large)?\.[\w-]{{1,30}}")
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell one, and UTF-8 cannot.


class Facts(NamedTuple):
    """All are text, and any may be empty."""

    size: str = ""  # As in "8 × 12"; or else "sheet" or "endless".
    holes: str = ""  # As in "0,0 7,7".
    themes: str = ""  # One to a line.
    # For a transparent figure: the page that its ink was chosen for, by day and by night.
    backing: str = ""
    night: str = ""


def gather_facts(document: Document) -> Facts:
    looks = [document.look, *(panel.look for panel in document.panels)]
    names = (printable(look.theme.name).replace("\n", " ") for look in looks)
    facts, panel = Facts(themes="\n".join(dict.fromkeys(names))), document.panel
    is_sheet = document.is_sheet
    if document.look.transparent and not document.options.cuts:
        by_night = document.look if is_sheet else panel.looks[-1]
        facts = facts._replace(
            backing=document.look.theme.background, night=by_night.theme.background
        )
    if is_sheet:
        return facts._replace(size="sheet")
    whole, holes = panel.arrangement.whole, panel.arrangement.holes
    shown = holes if panel.view.marked and len(holes) <= _MOST_HOLES else ()
    return facts._replace(
        size="endless" if document.options.animate == "zoom" else write_size(*whole.shape),
        holes=" ".join(f"{row},{col}" for row, col in shown),
    )


def write_size(rows: int, cols: int) -> str:
    def write_side(cells: int) -> str:
        is_power = cells > 2**16 and cells.bit_count() == 1
        return f"2^{cells.bit_length() - 1}" if is_power else str(cells)

    return f"{write_side(rows)} × {write_side(cols)}"


class Entry(NamedTuple):
    file: str
    source: str  # The fingerprint of what it was made from.
    content: str  # The digest of its bytes.
    # These two are kept with a thumbnail, and describe its figure.
    alt: str = ""
    facts: Facts = Facts()


class State:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / STATE_FILE
        self._entries: dict[str, Entry] = {}  # Only of files that are still as they were made.
        with explain_errors(folder):
            if (folder / "thumbs").is_symlink() or self._path.is_symlink():
                raise OutputError(f"{str(folder)!r} holds a link that leads out of it; remove it")
            if self._path.exists():
                self._load()

    def current(self, file: str, source: str) -> Entry | None:
        entry = self._entries.get(file)
        return entry if entry and entry.source == source else None

    @property
    def paths(self) -> list[Path]:
        return [self._folder / file for file in self._entries]

    def stale(self, wanted: Collection[str]) -> list[str]:
        return sorted(file for file in self._entries if file not in wanted)

    def require_free(self, file: str, data: bytes | None = None) -> None:
        path = self._folder / file
        if file in self._entries or not (path.exists() or path.is_symlink()):
            return
        if data is None or self._content(file) != digest(data):
            raise OutputError(f"{file} was not made by this gallery, or was edited; move it away")

    def write(
        self, files: Mapping[str, bytes], source: str, about: Mapping[str, tuple[str, Facts]] = {}
    ) -> None:
        """Writes all the files, or none. `about` has the alt text and the facts of any."""
        entries = {
            file: Entry(file, source, digest(data), *about.get(file, ("", Facts())))
            for file, data in files.items()
        }
        changed = [entry for file, entry in entries.items() if entry != self._entries.get(file)]
        with Staging() as staging:
            for file, _, content, *_ in changed:
                self.require_free(file, files[file])
                if file not in self._entries or self._entries[file].content != content:
                    with staging.open(self._folder / file) as stream:
                        stream.write(files[file])
            if changed:
                find_destination(self._path)
                with explain_errors(self._path), self._path.open("a", encoding="utf-8") as journal:
                    journal.writelines(json.dumps(_as_row(entry)) + "\n" for entry in changed)
        self._entries |= entries

    def delete(self, file: str) -> None:
        with explain_errors(self._folder / file):
            (self._folder / file).unlink(missing_ok=True)
        del self._entries[file]

    def save(self) -> None:
        """Rewrites the journal with one line to a file."""
        rows = [_HEADER, *(_as_row(entry) for _, entry in sorted(self._entries.items()))]
        write_if_changed(self._path, "".join(json.dumps(row) + "\n" for row in rows).encode())

    def _load(self) -> None:
        header, _, rest = read_bytes(self._path, "gallery state", megabytes=500).partition(b"\n")
        if (version := _parse_row(header)) not in (_OLD_HEADER, _HEADER):
            raise InputError(
                f"{str(self._path)!r} is not a gallery state that this version knows; "
                "upgrade tilerender or use another folder"
            )
        recorded = defaultdict(list)
        for row in map(_parse_row, rest.splitlines()):
            if entry := _as_entry(row):
                # An old file is still the gallery's own. It is made again, which gives its facts.
                recorded[entry.file].append(
                    entry if version == _HEADER else entry._replace(source="")
                )
        for file, entries in recorded.items():
            content = self._content(file)
            if matching := [entry for entry in entries if entry.content == content]:
                self._entries[file] = matching[-1]

    def _content(self, file: str) -> str | None:
        path = self._folder / file
        return digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def _as_row(entry: Entry) -> dict[str, Any]:
    row = entry._asdict()
    facts = {key: text for key, text in row.pop("facts")._asdict().items() if text}
    return row | ({"facts": facts} if facts else {})


def _as_entry(row: dict[str, Any]) -> Entry | None:
    """Returns None for a line that the gallery cannot have written."""
    facts = row.pop("facts", {})
    if not isinstance(facts, dict) or facts.keys() - Facts._fields:
        return None
    texts = [*row.values(), *facts.values()]
    if not all(isinstance(text, str) and not _SURROGATE.search(text) for text in texts):
        return None
    if {*row, "facts"} != set(Entry._fields) or not _OWN_NAME.fullmatch(row["file"]):
        return None
    return Entry(**row, facts=Facts(**facts))


def _parse_row(line: bytes) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except ValueError:  # The last line of an interrupted run may be cut short.
        return {}
    except RecursionError:
        raise LimitError(
            f"{STATE_FILE} has a line that is nested too deeply; delete that line"
        ) from None
    return row if isinstance(row, dict) else {}
