"""Marks as users give them: typed as in "note 3,3: one tile", or as records."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ...base.errors import InputError, LimitError, quote
from ...colours.values import parse_colour
from ...tiling.window import Cell, Window
from . import values

if TYPE_CHECKING:
    from ...tiling.tiles import Triomino

MAX_MARKS = 100
QUADRANTS = {"nw": (0, 0), "ne": (0, 1), "sw": (1, 0), "se": (1, 1)}
_FORMS = {
    "outline": "outline PLACE [COLOUR][: TEXT]",
    "note": "note PLACE [COLOUR]: TEXT",
    "arrow": "arrow PLACE PLACE [COLOUR][: TEXT]",
    "brace": "brace top|bottom|left|right [PLACE] [COLOUR][: TEXT]",
}
_PLACES = "A place is ROW,COL, ROW,COL,ROWSxCOLS, nw, ne, sw, se, board, hole, tile 7 or piece F"
_PLACE = rf"(?:tile|piece) \S+|\d\S*,\S+|{'|'.join(QUADRANTS)}|hole|board"
_TYPED = re.compile(
    rf"(?P<kind>\w+)(?: (?P<side>top|bottom|left|right))?(?: (?P<place>{_PLACE}))?"
    rf"(?: (?P<to>{_PLACE}))?(?: (?P<colour>.+))?",
    re.I,
)


class TileName(NamedTuple):
    chosen: int | Cell | str  # Its number, one of its cells, or a piece's label.


Place = Window | TileName | str


@dataclass(frozen=True)
class Mark:
    """An outline, a note, an arrow or a brace, for `render(mark=...)`.

    A place is a cell (row, col), a block (row, col, rows, cols), a Triomino, or a name such as
    "ne", "hole" or "tile 7". An arrow leads `to` a second place, and a brace runs along a `side`.
    """

    kind: Literal["outline", "note", "arrow", "brace"]
    place: str | Sequence[Any] | Triomino | None = None
    text: str = ""
    to: str | Sequence[Any] | Triomino | None = None
    side: Literal["top", "bottom", "left", "right"] | None = None
    colour: str | None = None


class ParsedMark(NamedTuple):
    kind: str
    places: tuple[Place, ...]
    text: str
    side: str
    colour: str | None


def parse_marks(value: Any) -> tuple[ParsedMark, ...]:
    """Parses one or several. In text, each has a line."""
    given: list[Any] = []
    for each in value if isinstance(value, list | tuple) else [value]:
        given += filter(str.strip, each.split("\n")) if isinstance(each, str) else [each]
    if len(given) > MAX_MARKS:
        raise LimitError(f"the limit is {MAX_MARKS} marks")
    return tuple(map(_parse_mark, given))


def _parse_mark(given: Any) -> ParsedMark:
    mark = given if isinstance(given, Mark) else _read_mark(values.text(given))
    if mark.kind not in list(_FORMS):
        raise InputError(f"{quote(given)} is no mark; write one of: {'; '.join(_FORMS.values())}")
    try:
        is_brace = mark.kind == "brace"
        if is_brace != (mark.side in ("top", "bottom", "left", "right")):
            raise InputError("a brace needs a side" if is_brace else "only a brace has a side")
        if mark.place is None and not is_brace:
            raise InputError("it names no place")
        if (mark.kind == "arrow") == (mark.to is None):
            raise InputError("an arrow has two places, and other marks have one")
        if mark.kind == "note" and not mark.text:
            raise InputError("a note needs its text, after a colon")
        ends = "board" if mark.place is None else mark.place, mark.to
        places = tuple(_parse_place(each) for each in ends if each is not None)
        colour = None if mark.colour is None else parse_colour(mark.colour)
        return ParsedMark(mark.kind, places, values.text(mark.text), mark.side or "", colour)
    except InputError as error:
        form = _FORMS[mark.kind]
        raise InputError(f"{quote(given)}: {error}. Write '{form}'. {_PLACES}") from None


def _read_mark(typed: str) -> Mark:
    head, _, text = typed.partition(":")
    found = _TYPED.fullmatch(re.sub(r" ?, ?", ",", " ".join(head.split())))
    parts: dict[str, Any] = found.groupdict() if found else {"kind": "", "side": None}
    parts |= {"kind": parts["kind"].lower(), "side": parts["side"] and parts["side"].lower()}
    return Mark(**parts, text=text.strip())


def _parse_place(place: Any) -> Place:
    if hasattr(place, "elbow"):  # Importing Triomino would make --help wait for NumPy.
        return TileName(place.elbow)
    if not isinstance(place, str):
        is_block = isinstance(place, Sequence) and len(place) > 2
        return values.window(place) if is_block else Window(*values.cell(place), 1, 1)
    name, _, which = place.strip().partition(" ")
    if name.lower() in ("tile", "piece"):
        is_label = name.lower() == "piece" and not re.fullmatch(r"\d+,\d+", which)
        if not is_label and len(values.tiles(which)) != 1:
            raise InputError("name one tile, by its number or by a cell")
        return TileName(which if is_label else values.tiles(which)[0])
    is_named = name.lower() in (*QUADRANTS, "hole", "board")
    return name.lower() if is_named else _parse_place(place.split(","))
