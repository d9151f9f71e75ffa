"""Picks a file's reader by its content, and reports what the reader left out."""

import re

from ...model.errors import InputError, warn
from ...model.textfile import decode
from ..colours import Colour
from .adobe import ACO_START, read_aco, read_ase
from .entries import Entry, Skipped
from .harvest import harvest
from .lists import read_channel_table, read_list, without_comments
from .markup import parse_xml
from .source import parse_source
from .spreadsheet import parse_spreadsheet
from .strip import read_strip
from .typed import COOLORS, typed_colours

_READABLE = "a palette is text, Adobe's ASE or ACO, or a PNG strip"
_CONTROL_CODE = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")  # Not white space or escapes.
# Keys, nesting, or channels as fractions: more than a plain list holds.
_STRUCTURE = re.compile(r"[={]|<-|:(?!//)|\[\s*+[\[(]|\A\s*+[01]\.\d++[ \t,]++[01]\.")


def colours_in(data: bytes, name: str) -> list[Colour]:
    colours: list[Colour] = []
    skipped: dict[str, list[str]] = {}
    for entry in _entries(data):
        if isinstance(entry, Skipped):
            skipped.setdefault(entry.why, []).append(entry.what)
        else:
            colours.append(entry)
    notes = [
        f"{first}{f' and {len(others):,} more' * bool(others)} skipped as {why}"
        for why, (first, *others) in skipped.items()
    ]
    if not colours:
        raise InputError("; ".join(["no colours were found in it", *notes]))
    for note in notes:
        warn(f"{name}: {note}")
    return colours


def _entries(data: bytes) -> list[Entry]:
    if data.startswith(b"ASEF"):
        return read_ase(data)
    if ACO_START.match(data):
        return read_aco(data)
    if data.startswith(b"\x89PNG"):
        return read_strip(data)
    try:
        text = decode(data, "it")
    except InputError as error:
        raise InputError(f"{error}; {_READABLE}") from None
    if _CONTROL_CODE.search(text):
        raise InputError(f"it is a binary file, not text; {_READABLE}")
    return _text_entries(text)


def _text_entries(text: str) -> list[Entry]:
    start = text.lstrip().lower()
    if start.startswith(("gimp palette", "jasc-pal")):
        return read_channel_table(text, jasc=start.startswith("jasc"))
    if rows := parse_spreadsheet(text):
        return harvest(rows)
    bare = without_comments(text)
    link = COOLORS.search(bare)
    linked: list[Entry] = [*typed_colours(link[0])] if link else []
    if start.startswith("<"):
        return harvest(parse_xml(text)) or linked
    if _STRUCTURE.search(bare):
        return harvest(parse_source(text)) or linked
    return linked or read_list(bare)
