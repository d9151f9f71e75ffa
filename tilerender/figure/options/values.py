"""Parsers for option values. Each takes what a user types, and the natural Python form."""

import hashlib
import math
import operator
import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import (
    InputError,
    LimitError,
    choice_parser,
    parse_flag,
    quote,
    unknown_name_error,
)
from ...base.files import read_open_file
from ...base.vocabulary import LAYOUT_NAMES, PLACES, Length
from ...colours.values import Colour, parse_colour, parse_typed_colours
from ...renderers.registry import engines
from ...tiling.window import PATTERNS, Cell, Pattern, Shading, Window

MAX_SIDE = 2**62  # Coordinates must fit a signed 64-bit integer, with room to add.
MAX_TEXT = 2000
MAX_HIGHLIGHTS = 100_000
_MAX_COUNT = MAX_SIDE**2  # No board has more of anything.
_MAX_BITS = 14_284  # The 4,300 digits that Python will print.
_MAX_DEPTH = 32
# Text has numbers of its own, since it may move a hole that other seeds must leave in place.
TEXT_SEEDS = range(7 * 10**18, 7 * 10**18 + 10**12)

flag = parse_flag

_LENGTH = r"(\d+(?:\.\d*)?|\.\d+)\s*+(mm|cm|in|pt|px|)"
_BY = r"\s*[x×*]\s*"
_PAPERS = {
    "a0": "841x1189mm",
    "a1": "594x841mm",
    "a2": "420x594mm",
    "a3": "297x420mm",
    "a4": "210x297mm",
    "a5": "148x210mm",
    "a6": "105x148mm",
    "letter": "8.5x11in",
    "legal": "8.5x14in",
    "tabloid": "11x17in",
}


class BareLength(Length):
    """It was typed without a unit, and so is in pixels."""


class Preferred(Length):
    """We chose it for a title, so the title may shrink from it without a warning."""


class Shares:
    """A place that is given in percentages, and so suits a board of any size."""

    def __init__(self, typed: str) -> None:
        self.down, self.across = point(typed)


def require_printable(value: Any, depth: int = 0) -> Any:
    """Returns the value, unless it is too long a number or too deep a list for Python to write
    out."""
    if isinstance(value, int) and value.bit_length() > _MAX_BITS:
        raise LimitError("the number is too large")
    if isinstance(value, range) and value[10**7 :]:
        raise LimitError("the range is too long")
    if isinstance(value, list | tuple | set | frozenset | dict):
        if depth > _MAX_DEPTH:
            raise LimitError("the value is nested too deeply")
        for part in value.items() if isinstance(value, dict) else value:
            require_printable(part, depth + 1)
    return value


@contextmanager
def _expecting(value: Any, what: str) -> Iterator[None]:
    """Gives one message for all that may go wrong in taking the value apart, except a limit."""
    try:
        yield
    except LimitError:
        raise
    except (ValueError, TypeError):
        raise InputError(f"{quote(value)} is not {what}") from None


def integer(value: Any) -> int:
    """Parses a whole number, which may be written as a sum of powers: `2^61-8`."""
    if not isinstance(require_printable(value), bool):
        with suppress(TypeError):
            return operator.index(value)
    text = str(value).replace("**", "^").strip()
    term = r"(\d{1,30})(?:\s*\^\s*(\d{1,3}))?"
    if not re.fullmatch(rf"-?{term}(?:\s*[+-]\s*{term}){{0,8}}", text):
        raise InputError(f"expected a whole number, not {quote(value)}")
    terms = re.findall(rf"([+-]?)\s*{term}", text)
    number = sum(int(f"{sign}1") * int(base) ** int(power or 1) for sign, base, power in terms)
    return int(require_printable(number))


def seed(value: Any) -> int:
    """Any text stands for a number, which is the same on every machine."""
    if not isinstance(value, str):
        return integer(value)
    with suppress(InputError):
        return integer(value)
    words = " ".join(unicodedata.normalize("NFC", text(value)).split())
    digest = hashlib.sha256(words.encode(errors="replace")).digest()
    return TEXT_SEEDS[int.from_bytes(digest) % len(TEXT_SEEDS)]


def _countable(value: Any) -> int:
    if abs(number := integer(value)) > _MAX_COUNT:
        raise LimitError(f"{quote(value)} is too large for any board")
    return number


def at_least(least: int, most: float = math.inf) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        if not least <= (number := _countable(value)) <= most:
            span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
            error = LimitError if number > most else InputError
            raise error(f"expected a number {span}, not {quote(value)}")
        return number

    return parse


class between(NamedTuple):
    """Parses a number in this range. The studio reads the range to make a slider."""

    least: float
    most: float

    def __call__(self, value: Any) -> float:
        try:
            top, _, bottom = str(value).removesuffix("px").partition("/")
            number = float(top) / float(bottom or 1)
        except (ValueError, ZeroDivisionError):
            number = math.nan
        if not self.least <= number <= self.most:
            span = f"from {self.least:g} to {self.most:g}"
            raise InputError(f"expected a number {span}, not {quote(value)}")
        return number


def size(value: Any) -> tuple[int, int]:
    parts = re.split(r"[x×]", value.lower()) if isinstance(value, str) else require_printable(value)
    parts = parts if isinstance(parts, list | tuple) else [parts]
    with _expecting(value, "a size; give a side such as 8 or 2^10, or ROWSxCOLS"):
        rows, cols = map(integer, parts * 2 if len(parts) == 1 else parts)
        if min(rows, cols) < 1:
            raise ValueError(value)
    if max(rows, cols) > MAX_SIDE:
        raise LimitError("the size is past the limit of 2^62 cells a side")
    return rows, cols


def cell(value: Any) -> Cell:
    parts = re.split(r"\s*[,;]\s*|\s+", value.strip("()[] ")) if isinstance(value, str) else value
    with _expecting(value, "a cell; give ROW,COL from 0, as in 2,5"):
        row, col = map(_countable, parts)
    return row, col


def holes(value: Any) -> tuple[Cell, ...] | str | Shares | None:
    """Parses cells, or one place in percentages."""
    typed = " ".join(map(str, value)) if isinstance(value, list | tuple) else value
    return Shares(typed) if isinstance(typed, str) and "%" in typed else cells(value)


def cells(value: Any) -> tuple[Cell, ...] | str | None:
    """Parses "random", "none", one cell or several. In text, spaces part them: "0,0 7,7"."""
    parts = list(value) if _is_collection(value) else [value]
    if len(parts) == 2 and not any(_is_collection(p) or re.search("[,; ]", str(p)) for p in parts):
        return (cell(parts),)
    if len(parts) == 1 and isinstance(parts[0], str) and parts[0].lower() in ("random", "none"):
        return parts[0].lower()
    found: list[Cell] = []
    for part in parts:
        several = isinstance(part, str) and part.count(",") > 1
        found += map(cell, _words(part) if several else [part])
    return tuple(dict.fromkeys(found)) or None


def region(value: Any) -> Any:
    """Makes a Path of a file's name. Any other value is judged when the region is built."""
    if hasattr(value, "read"):
        return read_open_file(value)
    is_path = isinstance(value, os.PathLike) or (
        isinstance(value, str) and names_a_mask_file(value)
    )
    return Path(value) if is_path else value


def names_a_mask_file(value: str, folder: Path = Path()) -> bool:
    return "\n" not in value and not re.match(r"(dis[ck]|aztec|ell)(:|$)|auto$", value, re.I)


def place(value: Any) -> Cell | str | Shares:
    """Parses a cell, percentages, "hole", or the name of a side, a corner or the centre."""
    if isinstance(value, str) and "%" in value:
        return Shares(value)
    if isinstance(value, str) and value.strip()[:1].isalpha():
        return choice_parser("place", [*PLACES, "hole"])(re.sub(r"[\s_]+", "-", value.strip()))
    return cell(value)


def point(value: Any) -> tuple[float, float]:
    """Turns a place's name or two percentages into shares of the height and the width."""
    if isinstance(value, str) and value.strip()[:1].isalpha():
        down, across = PLACES[choice_parser("place", PLACES)(re.sub(r"[\s_]+", "-", value.strip()))]
        return 0.5 if down is None else down, 0.5 if across is None else across
    parts = value.replace("%", "").split(",") if isinstance(value, str) else value
    advice = "give one such as top or bottom-left, or percentages down and across, as in 30%,60%"
    with _expecting(value, f"a place; {advice}"):
        down, across = (between(0, 100)(part) for part in parts)
    return down / 100, across / 100


def emphasis(value: Any) -> Any:
    """Parses "even", a point, or a grey mask, which is judged when it is opened."""
    if isinstance(value, str) and not names_a_picture_file(value):
        return "even" if value.strip().lower() == "even" else point(value)
    return point(value) if isinstance(value, list | tuple) else picture(value)


def names_a_picture_file(value: str, folder: Path = Path()) -> bool:
    return bool(re.search(r"[/\\]|\.[a-z]\w*$", value, re.I))


def crop(value: Any) -> float | tuple[float, ...]:
    """Parses a zoom, or a top, left, height and width in percent, which it turns into shares."""
    typed = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    parts = re.split(r"[,x×]", typed.lower().replace("%", "").removesuffix("x"))
    with suppress(InputError):
        if len(parts) == 1 and "%" not in typed:
            return between(1, 100)(parts[0])
        if len(parts) == 4:
            top, left, height, width = (between(0, 100)(part) / 100 for part in parts)
            if min(height, width) >= 0.001 and max(top + height, left + width) < 1.0001:
                return top, left, height, width
    raise InputError(
        f"{quote(value)} is not a part of the picture; give a zoom from 1 to 100, or "
        "TOP%,LEFT%,HEIGHT%xWIDTH% within it, as in 10%,25%,60%x50%"
    )


def picture(value: Any) -> Any:
    """Makes a Path of a file's name. Any other value is judged when it is opened."""
    return Path(value) if isinstance(value, str | os.PathLike) else value


def window(value: Any) -> Window:
    with _expecting(value, "a window; give ROW,COL,ROWSxCOLS, as in 100,200,30x40"):
        row, col, *extent = value.split(",") if isinstance(value, str) else value
        return Window(*cell((row, col)), *size(extent[0] if len(extent) == 1 else extent))


def tiles(value: Any) -> tuple[int | Cell, ...]:
    """Tile numbers and cells. A cell is a tuple, a pair inside a list, or a string: "2,5"."""
    if isinstance(value, tuple) and len(value) == 2 and all(isinstance(n, Integral) for n in value):
        return (cell(value),)
    if isinstance(value, str):
        words = _words(value)
        if any(word.count(",") > 1 for word in words):
            raise InputError(
                f"{quote(value)} has too many commas; part tile numbers by spaces, as in '2 5 9', "
                "and write a cell as ROW,COL"
            )
        return tuple(cell(word) if "," in word else at_least(1)(word) for word in words)
    if _is_collection(value):
        if len(value) > MAX_HIGHLIGHTS:
            raise LimitError(f"the limit is {MAX_HIGHLIGHTS:,} tiles")
        parts = ([cell(part)] if _is_collection(part) else tiles(part) for part in value)
        return tuple(tile for part in parts for tile in part)
    return (value.elbow if hasattr(value, "elbow") else at_least(1)(value),)


def _words(text: str) -> list[str]:
    """Splits at spaces and semicolons, but not at the spaces beside a comma."""
    return ",".join(part.strip() for part in text.split(",")).replace(";", " ").split()


def _is_collection(value: Any) -> bool:
    scalar = isinstance(value, str) or getattr(value, "ndim", None) == 0
    return isinstance(value, Collection) and not scalar


def layout(value: Any) -> Any:
    try:
        return LAYOUT_NAMES.parse(value)
    except InputError as error:
        if isinstance(value, int | str) and re.match(r"'?\d", quote(value)):
            raise InputError(f"{error}. For the board, give its size, not sizes") from None
        raise


def length(value: Any) -> Length:
    if isinstance(value, Preferred):
        return value
    match = re.fullmatch(_LENGTH, str(value).strip().lower())
    if not match or float(match[1]) > 1e7:
        raise InputError(f"{quote(value)} is not a length; write it as 20, 12mm, 1cm, 0.5in or 9pt")
    amount, unit = float(match[1]), match[2]
    return Length(amount, unit) if unit else BareLength(amount, "px")


def cell_size(value: Any) -> Length:
    """Pixels, which may be a fraction, or a length on paper."""
    if not re.search(r"(mm|cm|in|pt)$", str(value).strip().lower()):
        return Length(between(1e-18, 1e5)(value), "px")
    return positive_length(value)


def positive_length(value: Any) -> Length:
    if not (parsed := length(value)).amount:
        raise InputError(f"expected a length above 0, not {quote(value)}")
    return parsed


def margins(value: Any) -> tuple[Length, ...]:
    """Top, right, bottom and left, from one to four lengths as in CSS."""
    typed = re.sub(r"(?<=\d)\s+(?=[a-z])", "", value) if isinstance(value, str) else value
    parts = re.split(r"[\s,]+", typed.strip()) if isinstance(typed, str) else typed
    given = list(map(length, parts if _is_collection(parts) else [parts]))
    if not 1 <= len(given) <= 4:
        raise InputError(
            f"expected one to four lengths (top, right, bottom, left), not {quote(value)}"
        )
    return (*given, given[1]) if len(given) == 3 else tuple(given * 4)[:4]


def pictures(value: Any) -> tuple[Any, ...]:
    """Parses one or several, each a path, a file's bytes or a Pillow image."""
    several = _is_collection(value) and not isinstance(value, bytes)
    return tuple(
        each if isinstance(each, bytes) or hasattr(each, "getbands") else path(each)
        for each in (value if several else [value])
    )


def settings(value: Any) -> tuple[tuple[str, Any], ...]:
    """Parses a table, or one NAME=VALUE or several."""
    pairs = dict(value) if isinstance(value, Mapping) else {}
    for typed in () if isinstance(value, Mapping) else value if _is_collection(value) else [value]:
        name, has_value, setting = text(typed).partition("=")
        if not (has_value and name.strip()):
            raise InputError(f"expected NAME=VALUE, as in height=3, not {quote(typed)}")
        pairs[name.strip()] = setting.strip()
    return tuple((text(name).replace("-", "_"), setting) for name, setting in pairs.items())


def length_with_unit(value: Any) -> Length:
    parsed = length(value)
    if parsed.amount and isinstance(parsed, BareLength):
        raise InputError(f"give a unit, as in {value}mm")
    return parsed


def paper(value: Any) -> tuple[Length, Length]:
    text = str(value).strip().lower()
    match = re.fullmatch(_LENGTH + _BY + _LENGTH, _PAPERS.get(text, text))
    if not match and text[:1].isalpha():
        raise unknown_name_error("paper", value, [*_PAPERS, "WxHmm"])
    if not match or not match[4] or not float(match[1]) * float(match[3]):
        raise InputError(
            f"{quote(value)} is not a paper size; give A4, or WxH with a unit: 50x70cm"
        )
    return length(match[1] + (match[2] or match[4])), length(match[3] + match[4])


def is_named(size: tuple[Length, Length] | None) -> bool:
    """Tells whether it is a standard paper, whose name does not say which way up it is."""
    return any(size == paper(name) for name in _PAPERS)


def text(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise InputError(f"expected text, not {quote(value)}")
    if len(str(value)) > MAX_TEXT:
        raise LimitError(f"the text is longer than the limit of {MAX_TEXT} characters")
    return str(value)


def engine(value: Any) -> str:
    if (name := text(value)) and name not in engines():
        raise unknown_name_error("engine", name, engines())
    return name


def name_or_path(value: Any) -> str | Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"expected a name or a path, not {quote(value)}")
    return value if isinstance(value, str) else Path(value)


def theme(value: Any) -> str | Path | Mapping[str, Any]:
    return dict(value) if isinstance(value, Mapping) else name_or_path(value)


def path(value: Any) -> Path:
    return Path(name_or_path(value))


def palette(value: Any) -> str | Path | tuple[str, ...]:
    return tuple(value) if isinstance(value, list | tuple) else name_or_path(value)


def shading(value: Any) -> Shading | None:
    """Parses a pattern's name, its rows parted by slashes as in "#./.#", or a list of cells."""
    if isinstance(value, str | bool):
        typed = text(value).strip()
        if typed.lower() in ("none", "false"):
            return None
        if re.match(r"[a-z#][^/]*,", typed, re.I):  # Colours alone take turns along the diagonals.
            return _shade_diagonals(colours(typed))
        if re.fullmatch(r"[#./\s]+|\d+|[^\W\d][^,]*|[^,]*[/\n][^,]*", typed):
            return Shading(_parse_pattern(re.sub("(?i)^true$", "chessboard", typed)))
    if isinstance(listed := cells(value), str):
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
    if (typed := text(value).strip()).lower() in ("none", "false"):
        return None
    return () if typed.lower() == "true" else _parse_pattern(typed)


def _write_row(row: Any) -> str:
    if not isinstance(row, list | tuple) and not getattr(row, "ndim", 0):
        raise InputError(f"expected rows of labels, as in [[1, 2], [2, 1]], not {quote(row)}")
    return "".join(f"{text(str(label)) or '.'} " for label in row)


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
        found = tuple(parse_typed_colours(text(value)))
    if not found:
        raise InputError("give some colours, such as 'tomato, white, skyblue'")
    return found


def captions(value: Any) -> tuple[str, ...] | None:
    """Parses a list, or text parted by bars. An empty result means none, and None means ours."""
    if isinstance(value, list | tuple):
        return tuple(text(each).strip() for each in value)
    if (typed := text(value).strip()).lower() in ("", "none", "false", "no", "off"):
        return ()
    return None if typed.lower() in ("auto", "true") else captions(typed.split("|"))
