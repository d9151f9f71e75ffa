"""Picks a file's reader by its content, and reports what the reader left out."""

import csv
import json
import re
from typing import Any

from ...model.errors import InputError, LimitError, warn
from ...model.textfile import decode
from ..colours import Colour
from .adobe import ACO_START, read_aco, read_ase
from .data import parse_json_or_toml, parse_script, parse_yaml
from .entries import HOW_TO_WRITE, Entry, Skipped, drop_shared_names
from .lists import read_channel_table, read_list
from .markup import parse_markup
from .selection import select_colours
from .settings import parse_settings
from .strip import read_strip
from .stylesheet import parse_stylesheet
from .table import parse_table
from .typed import COOLORS, parse_typed_colours

_READABLE = "a palette is text, Adobe's ASE or ACO, or a PNG strip"
_CONTROL_CODE = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")
# The first group matches strings and addresses, in which nothing is a comment.
_COMMENT = re.compile(
    r"""(?s:\"\"\".*?\"\"\")|(url\([^)\n]*+|(?<!\w)(["'])(?:(?!\2).)*+\2?)"""
    r"|(?s:/\*.*?(?:\*/|\Z))|(?<![^\s,;{}])(?://|--[ \t]|#+(?!\S)).*|^[ \t]*+[;!].*",
    re.M,
)
# A plain list has no keys, no nesting and no escapes.
_STRUCTURE = re.compile(r"[={]|<-|\\u|:(?!//)|\[\s*+[\[(]")
_SCRIPT = re.compile(r"^[ \t]*+(export|const|let|var|module\.exports)\b(?!-)", re.M)
_VARIABLE = re.compile(
    r"(^|[{;])[ \t]*+((--|@|\$(?!value|schema))[\w-]++\s*+:|@define-color)", re.M
)
_RULE = re.compile(r"[\w\])*]\s*+\{\s*+[\w-]++\s*+:")


def read_file(data: bytes, name: str) -> list[Colour]:
    colours: list[Colour] = []
    skipped: dict[str, list[str]] = {}
    for entry in _read_entries(data):
        if isinstance(entry, Skipped):
            skipped.setdefault(entry.why, []).append(entry.what)
        else:
            colours.append(entry)
    notes = [
        f"{first}{f' and {len(others):,} more' if others else ''} skipped as {why}"
        for why, (first, *others) in skipped.items()
    ]
    if not colours:
        raise InputError("; ".join(["no colours were found in it", *notes, HOW_TO_WRITE]))
    for note in notes:
        warn(f"{name}: {note}")
    return drop_shared_names(colours)


def _read_entries(data: bytes) -> list[Entry]:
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
    try:
        return _read_text(re.sub(r"(?m)^```\w*$", "", text))  # Markdown may fence the text in.
    except RecursionError:
        raise LimitError("it is nested too deeply") from None
    except InputError:
        raise
    except (ValueError, csv.Error) as error:
        raise InputError(f"it is damaged or cut short: {error}") from None


def _read_text(text: str) -> list[Entry]:
    start = text.lstrip().lower()
    if start.startswith(("gimp palette", "jasc-pal")):
        return read_channel_table(text, jasc=start.startswith("jasc"))
    bare = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    link = re.search(COOLORS, bare)
    linked: list[Entry] = [*parse_typed_colours(link[0])] if link else []
    if data := parse_markup(text) if start.startswith("<") else _parse(text, bare):
        return select_colours(data, text.lower()) or linked
    return linked or read_list(bare)


def _parse(text: str, bare: str) -> Any:
    """Tries the strictest syntaxes first. `bare` is the text without its comments."""
    if re.match(r"\s*+[01]\.\d++[ \t,]++[01]\.", bare):  # These are lines of fractions.
        return bare.split("\n")
    if (data := parse_table(text)) or not _STRUCTURE.search(bare):
        return data
    if data := parse_json_or_toml(text):
        return data
    is_script = _SCRIPT.search(bare)
    if is_script or not _VARIABLE.search(bare):
        if data := parse_script(text) or parse_yaml(text):
            return data
        if re.match(r'\s*+[\[{][\s\[{]*+"', text):
            json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))  # It says why not.
        if is_script or not _RULE.search(bare):
            return parse_script(bare) or parse_settings(bare)
    if bare.count("{") > bare.count("}"):
        warn("the palette may be cut short: a bracket never closes")
    return parse_stylesheet(bare)
