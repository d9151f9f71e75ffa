"""Finds the name and the stock code that a file gives a colour. Either may be empty."""

import csv
import re
from collections.abc import Sequence
from typing import Any

from .notations import BARE_HEX, CODE, NUMBER, split_key

_NAME_KEYS = ("name", "label", "title", "colour", "color", "description")  # The likeliest first.
_CODE_KEYS = "code sku dmc floss article item part stock ref reference number no id".split()  # noqa: SIM905
# These keys say that there is a colour, but not which.
_PLAIN_KEYS = re.compile(
    r"(colou?rs?|palette|swatch(es)?|value|code|default|item|entry|fill|stroke|style|rect|stop"
    r"|(background|stop|border) color|background|dict|)"
)
_CHANNELS = re.compile(
    r"[(\[]?(?<![\w.-])\d{1,3}(\.0+)?(?:[\s,;|]++\d{1,3}(\.0+)?){2,3}(?![\w.-])[)\]]?"
)
_STOCK_CODE = re.compile(r"(?=.*\d)[A-Z\d][A-Z\d./-]*+")
_PUNCTUATION = " \t\"'`*:=-–—/"


def name_by_key(key: str) -> str:
    """Turns `--sea-green` into sea-green, and a key such as `hex` or `colour` into nothing."""
    if _PLAIN_KEYS.fullmatch(split_key(key)[0]) or CODE.fullmatch(key):
        return ""
    return re.sub(r"(?i)[-_ ](hex|rgba?|hsla?|cmyk)$", "", key).lstrip("-$@*.")


def find_name_in_record(fields: Sequence[tuple[str, Any]], colour: str) -> tuple[str, str]:
    """The `colour` is as it was written. A pair without keys holds it and its name."""
    texts = [
        (split_key(key)[0].rpartition(" ")[2] or key, text)
        for key, value in fields
        if isinstance(value, str | int) and not isinstance(value, bool)
        if (text := str(value).strip()) and text != colour and not CODE.search(text)
    ]
    names = (*_NAME_KEYS, "") if len(fields) == 2 else _NAME_KEYS
    name, code = (
        next((text for wanted in keys for key, text in texts if key == wanted), "")
        for keys in (names, _CODE_KEYS)
    )
    return name, code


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
    codes = [
        p for p in parts if _STOCK_CODE.fullmatch(p) and not (NUMBER.fullmatch(p) and "." in p)
    ]
    names = [p for p in parts if p not in codes and re.search(r"[^\W\d_]", p)]
    return next(iter(names), ""), next(iter(codes), "")
