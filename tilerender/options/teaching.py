"""Parsers for the options of teaching figures."""

import re
from typing import Any

from ..model.errors import InputError, choice_parser, quote
from ..model.shading import PATTERNS, Shading
from . import values


def shading(value: Any) -> Shading | None:
    """Parses a pattern's name, its rows parted by slashes as in "#./.#", or a list of cells."""
    if isinstance(value, str | bool) and (typed := str(value).strip().lower())[:1].isalpha():
        if typed in ("none", "false"):
            return None
        name = re.sub(r"^(true|(chess|checker|chequer)(s|board)?)$", "chessboard", typed)
        value = PATTERNS[choice_parser("pattern", PATTERNS)(name)]
    if isinstance(value, str) and re.fullmatch(r"[#./\s]+", value):
        rows = tuple(values.text(value).replace("/", " ").split())
        if len(set(map(len, rows))) != 1:
            raise InputError(f"the rows of {quote(value)} must be equally long, as in #./.#")
        return Shading(pattern=rows)
    if isinstance(cells := values.cells(value), str):
        raise InputError(f"expected a pattern or cells, not {quote(value)}")
    return Shading(cells=cells) if cells else None


def captions(value: Any) -> tuple[str, ...] | None:
    """Parses a list, or text parted by bars. An empty result means none, and None means ours."""
    if isinstance(value, list | tuple):
        return tuple(values.text(each).strip() for each in value)
    if (typed := values.text(value).strip()).lower() in ("", "none", "false", "no", "off"):
        return ()
    return None if typed.lower() in ("auto", "true") else captions(typed.split("|"))
