"""Parses CSV, TSV and Markdown tables whose headings say where the colours are."""

import csv
import re

from ...model.errors import InputError
from .channels import CHANNEL_KEYS
from .notations import BARE_HEX, split_key

_HEADINGS = re.compile(r"(?![#;/] )[\w\"#%*()/. -]*+([,;\t|])[\w\"#%*()/. ,;\t|-]*+\n")
_LATEST_HEADINGS = 10  # A title and notes may come first.


def parse_table(text: str) -> list[tuple[tuple[str, str], ...]] | None:
    lines = text.splitlines(keepends=True)
    for start, line in enumerate(lines[:_LATEST_HEADINGS]):
        if not (match := _HEADINGS.fullmatch(line)):
            continue
        headings, *rows = csv.reader(lines[start:], delimiter=match[1], skipinitialspace=True)
        if _are_headings(keys := [*map(_simplify, headings)], "".join(lines[start + 1 :][:2])):
            for number, row in enumerate(rows, start + 2):
                if any(cell.strip() for cell in row[len(keys) :]):
                    raise InputError(f"line {number} has more cells than there are headings")
            rows = [[cell.strip(" `*") for cell in row] for row in rows if row != headings]
            return [tuple(zip(keys, row, strict=False)) for row in rows]
    return None


def _simplify(heading: str) -> str:
    """Turns `Hex code` into hex, and both `rgb_r` and `R (0-255)` into r."""
    name, notation = split_key(re.sub(r"\(\d[^()]*\)", "", heading))
    return name if not notation or (notation == "rgb" and len(name) == 1) else notation


def _are_headings(keys: list[str], below: str) -> bool:
    if sum(map(bool, keys)) < 2 or any(key.isdigit() or BARE_HEX.search(key) for key in keys):
        return False
    if keys == ["red", "green", "blue"]:  # These could also be three colours.
        return bool(re.match(r"\W*\d{1,3}\b", below)) and "#" not in below
    has_channels = any(set(names) <= set(keys) for names in CHANNEL_KEYS)
    return has_channels or any(split_key(key)[1] or key in ("color", "colour") for key in keys)
