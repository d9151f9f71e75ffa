"""What every reader of files gives: colours, and notes of what it left out."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sized
from functools import lru_cache
from typing import NamedTuple

from ...model.errors import LimitError, quote
from ..colours import MAX_COLOURS, Colour, annotate, colour_and_opacity, facts_of

_MAX_ENTRIES = 5 * MAX_COLOURS  # This leaves room for repeats. Many more would take seconds.
_LONGEST_NAME = 60
_NO_NAME = re.compile(r"untitled|unnamed|#[0-9a-f]{3,8}|R=\d+ G=\d+ B=\d+", re.I)
HOW_TO_WRITE = "write one colour to a line, as '#1d3557', or give a table a heading 'hex'"
# Adobe Color leaves out the percent signs, which CSS allows only where there are no commas.
_BARE_HSL = re.compile(r"^(hsla?\([^,]*+,\s*+[\d.]++)(\s*+,\s*+[\d.]++)(?!%)", re.I)


class Skipped(NamedTuple):
    what: str
    why: str  # This completes the words "skipped as".


Entry = Colour | Skipped


@lru_cache(maxsize=4096)
def read_colour(css: str, written: str = "") -> tuple[Entry, ...]:
    """A wholly clear entry marks an empty slot. It is no colour, so nothing is said of it."""
    colour, opacity = colour_and_opacity(_BARE_HSL.sub(r"\1%\2%", css))
    if opacity < 1:
        return (Skipped(quote(written or css), "see-through"),) if opacity else ()
    return (colour,)


def name_entries(entries: Iterable[Entry], name: str, code: str = "") -> list[Entry]:
    """Gives the colours among them the name and the code that the file has beside them."""
    texts = {"name": _tidy(name), "code": _tidy(code)}

    def name_colour(colour: Colour) -> Colour:
        said = {k: t for k, t in texts.items() if t and t.lower() != colour[1:]}
        facts = {key: text for key, text in said.items() if not _NO_NAME.fullmatch(text)}
        return annotate(colour, **facts) if facts else colour

    return [name_colour(each) if isinstance(each, str) else each for each in entries]


def drop_shared_names(colours: list[Colour]) -> list[Colour]:
    """A name that several colours have, with no code to tell them apart, is only a heading."""
    labels = [(facts_of(each).name, facts_of(each).code) for each in colours]
    uses = Counter(label for label, _ in set(zip(labels, colours, strict=True)))
    return [
        annotate(colour, name="") if name and not code and uses[name, code] > 1 else colour
        for colour, (name, code) in zip(colours, labels, strict=True)
    ]


def _tidy(text: str) -> str:
    """Returns one short line, without control codes."""
    unprintable = ("Cc", "Cs", "Cn", "Zl", "Zp")
    letters = (" " if unicodedata.category(c) in unprintable else c for c in text[:1000])
    text = unicodedata.normalize("NFC", " ".join("".join(letters).split()))
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def require_few(entries: Sized) -> None:
    if len(entries) > _MAX_ENTRIES:
        raise LimitError(f"it has over {_MAX_ENTRIES:,} colours; the limit is {MAX_COLOURS:,}")
