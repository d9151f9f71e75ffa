"""What every reader of files gives: colours, and notes of what it left out."""

import re
from collections.abc import Sized
from functools import lru_cache
from typing import NamedTuple

from ...model.errors import LimitError, quote
from ..colours import MAX_COLOURS, Colour, colour_and_opacity

_MAX_ENTRIES = 5 * MAX_COLOURS  # This leaves room for repeats. Many more would take seconds.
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


def require_few(entries: Sized) -> None:
    if len(entries) > _MAX_ENTRIES:
        raise LimitError(f"it has over {_MAX_ENTRIES:,} colours; the limit is {MAX_COLOURS:,}")
