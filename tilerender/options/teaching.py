"""Parsers for the options of teaching figures."""

import re
from typing import Any

from ..model.errors import InputError, choice_parser, quote
from ..model.shading import PATTERNS, Pattern, Shading
from ..styling.colours import Colour, parse_colour, parse_typed_colours
from . import values


def shading(value: Any) -> Shading | None:
    """Parses a pattern's name, its rows parted by slashes as in "#./.#", or a list of cells."""
    if isinstance(value, str | bool):
        typed = values.text(value).strip()
        if typed.lower() in ("none", "false"):
            return None
        if re.match(r"[a-z#][^/]*,", typed, re.I):  # Colours alone take turns along the diagonals.
            return _shade_diagonals(colours(typed))
        if re.fullmatch(r"[#./\s]+|\d+|[^\W\d][^,]*|[^,]*[/\n][^,]*", typed):
            return Shading(_parse_pattern(re.sub("(?i)^true$", "chessboard", typed)))
    if isinstance(listed := values.cells(value), str):
        raise InputError(f"expected a pattern or cells, not {quote(value)}")
    return Shading(cells=listed) if listed else None


def _shade_diagonals(shades: tuple[Colour, ...]) -> Shading:
    symbols = tuple(str(number + 1) for number in range(len(shades)))
    return Shading(tuple(symbols[n:] + symbols[:n] for n in range(len(shades))), colours=shades)


def cell_labels(value: Any) -> Pattern | None:
    """Parses a pattern. An empty result stands for the shading's own symbols."""
    if isinstance(value, list | tuple) or hasattr(value, "ndim"):
        rows = (row if isinstance(row, str) else _write_row(row) for row in value)
        return _require_rectangle(tuple(map(_split_row, rows)), value)
    if (typed := values.text(value).strip()).lower() in ("none", "false"):
        return None
    return () if typed.lower() == "true" else _parse_pattern(typed)


def _write_row(row: Any) -> str:
    if not isinstance(row, list | tuple) and not getattr(row, "ndim", 0):
        raise InputError(f"expected rows of labels, as in [[1, 2], [2, 1]], not {quote(row)}")
    return "".join(f"{values.text(str(label)) or '.'} " for label in row)


def _parse_pattern(typed: str) -> Pattern:
    if typed[:1].isalpha() and not re.search(r"[/\n]", typed):
        name = re.sub(r"^(chess|checker|chequer)(s|board)?$", "chessboard", typed.lower())
        typed = PATTERNS[choice_parser("pattern", PATTERNS)(name)]
    plain = re.fullmatch(r"[#./\s]+", typed)  # Spaces too may part the rows of such a pattern.
    rows = (row.strip() for row in re.split(r"[/\s]" if plain else r"[/\n]", typed))
    return _require_rectangle(tuple(map(_split_row, filter(None, rows))), typed)


def _split_row(row: str) -> tuple[str, ...]:
    return tuple(row.split() if " " in row else row)


def _require_rectangle(rows: Pattern, typed: Any) -> Pattern:
    if len(set(map(len, rows))) != 1 or not rows[0]:
        raise InputError(f"the rows of {quote(typed)} must be equally long, as in #./.#")
    return rows


def colours(value: Any) -> tuple[Colour, ...]:
    """Parses colours in order. Unlike in a palette, one may come twice."""
    if isinstance(value, list | tuple):
        found = tuple(map(parse_colour, value))
    else:
        found = tuple(parse_typed_colours(values.text(value)))
    if not found:
        raise InputError("give some colours, such as 'tomato, white, skyblue'")
    return found


def captions(value: Any) -> tuple[str, ...] | None:
    """Parses a list, or text parted by bars. An empty result means none, and None means ours."""
    if isinstance(value, list | tuple):
        return tuple(values.text(each).strip() for each in value)
    if (typed := values.text(value).strip()).lower() in ("", "none", "false", "no", "off"):
        return ()
    return None if typed.lower() in ("auto", "true") else captions(typed.split("|"))
