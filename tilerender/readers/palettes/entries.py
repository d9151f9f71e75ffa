"""One entry of a palette, whatever file it is in: a colour with its name, or why it is skipped."""

import csv
import re
import unicodedata
from collections.abc import Sized
from functools import lru_cache
from typing import NamedTuple

from ...base.errors import LimitError, quote
from ...colours.values import MAX_COLOURS, Colour, annotate, channels, colour_and_opacity

HOW_TO_WRITE = "write one colour to a line, as '#1d3557', or give a table a heading 'hex'"
# The arguments must be numbers, since `rgba($ink, 0.5)` and `hsl(var(--ink))` are not colours yet.
CODE = re.compile(
    r"(?<![&/])#(?:[0-9a-f]{3,4}){1,2}(?!\w)"
    r"|\b(?:(?:(?:rgb|hsl)a?|hwb|(?:ok)?l(?:ab|ch)|device-cmyk)\(|color\(\s*+[\w-]++\s)"
    r"\s*+(?=[\d.+-]|none)[^(){}$@'\"<]*+\)",
    re.I,
)
BARE_HEX = re.compile(r"[0-9a-f]{6}(?:[0-9a-f]{2})?", re.I)
# Adobe Color leaves out the percent signs, which CSS allows only where there are no commas.
_BARE_HSL = re.compile(r"^(hsla?\([^,]*+,\s*+[\d.]++)(\s*+,\s*+[\d.]++)(?!%)", re.I)
_ROUNDING = 6  # A channel moves this far, out of 255, when HSL is written in whole numbers.
_NO_NAME = re.compile(r"untitled|unnamed|#[0-9a-f]{3,8}|R=\d+ G=\d+ B=\d+", re.I)
_MAX_ENTRIES = 5 * MAX_COLOURS  # This leaves room for repeats. Many more would take seconds.
_LONGEST_NAME = 60
_CHANNELS = re.compile(
    r"[(\[]?(?<![\w.-])\d{1,3}(\.0+)?(?:[\s,;|]++\d{1,3}(\.0+)?){2,3}(?![\w.-])[)\]]?"
)
_STOCK_CODE = re.compile(r"(?!\d+\.\d+$)(?=.*\d)[A-Z\d][A-Z\d./-]*+")  # It is no fraction.
_PUNCTUATION = " \t\"'`*:=-–—/"


class Skipped(NamedTuple):
    what: str
    why: str  # This completes the words "skipped as".


Entry = Colour | Skipped


@lru_cache(maxsize=4096)
def read_colour(css: str, written: str = "", name: str = "", code: str = "") -> tuple[Entry, ...]:
    """A wholly clear entry marks an empty slot. It is no colour, so nothing is said of it."""
    colour, opacity = colour_and_opacity(_BARE_HSL.sub(r"\1%\2%", css))
    if opacity < 1:
        return (Skipped(quote(written or css), "see-through"),) if opacity else ()
    return (name_colour(colour, name, code),)


def name_colour(colour: Colour, name: str, code: str = "") -> Colour:
    """Gives it the name and the code that the file has beside it, unless they say nothing."""
    said = {"name": _tidy(name), "code": _tidy(code)}
    said = {fact: text for fact, text in said.items() if text.lower() not in ("", colour[1:])}
    facts = {fact: text for fact, text in said.items() if not _NO_NAME.fullmatch(text)}
    return annotate(colour, **facts) if facts else colour


def _tidy(text: str) -> str:
    """Returns one short line, without control codes."""
    unprintable = ("Cc", "Cs", "Cn", "Zl", "Zp")
    letters = (" " if unicodedata.category(c) in unprintable else c for c in text[:1000])
    text = unicodedata.normalize("NFC", " ".join("".join(letters).split()))
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def find_name_on_line(line: str, colour: str) -> tuple[str, str]:
    """Of the parts beside the colour, the name is the first in words, and the code the first with
    a digit and no small letters."""
    if len(line) > 1000:
        return "", ""
    delimiter = next((mark for mark in "\t;|" if mark in line), ",")
    rest = CODE.sub(delimiter, re.sub(r"\b0x(?=\w{6}\b)", "#", line))
    if BARE_HEX.fullmatch(colour):
        rest = rest.replace(colour, delimiter)
    elif rest == line:
        rest = _CHANNELS.sub(delimiter, rest, count=1)
    cells = next(csv.reader([re.sub(r"\(\W*\)", "", rest)], delimiter=delimiter), [])
    parts = [part for cell in cells if (part := cell.strip(_PUNCTUATION).lstrip("([ "))]
    parts = [part if "(" in part else part.rstrip(")] ") for part in parts]
    codes = list(filter(_STOCK_CODE.fullmatch, parts))
    names = [p for p in parts if p not in codes and re.search(r"[^\W\d_]", p)]
    return next(iter(names), ""), next(iter(codes), "")


def move_alpha_last(digits: str) -> str:
    """Turns ARGB or AARRGGBB, as Android and Paint.NET have it, into CSS."""
    width = 0 if len(digits) % 4 else len(digits) // 4
    return f"#{digits[width:]}{digits[:width]}"


def differ_by_rounding(colour: Colour, other: Colour) -> bool:
    pairs = zip(channels(colour), channels(other), strict=True)
    return all(abs(ours - theirs) <= _ROUNDING for ours, theirs in pairs)


def require_few(entries: Sized) -> None:
    if len(entries) > _MAX_ENTRIES:
        raise LimitError(f"it has over {_MAX_ENTRIES:,} colours; the limit is {MAX_COLOURS:,}")
