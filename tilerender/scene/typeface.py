"""A typeface, which sets lines of text. The fonts' code is imported only once there is some."""

from __future__ import annotations

import unicodedata
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from ..model.errors import ContentError
from ..styling.colours import Colour
from .items import Text

if TYPE_CHECKING:
    from ..fonts.faces import Face

CAP_HEIGHT = 0.69  # A line is centred on this height of the default font's capitals, in ems.


def printable(text: str) -> str:
    """Returns the text with its control characters spelled out, as in `\x07`. Line breaks are
    kept."""
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\t", " "))
    return "".join(
        ascii(char)[1:-1]
        if char != "\n"
        and (unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in "\ufffe\uffff")
        else char
        for char in text
    )


def make_settable(text: str) -> str:
    """For names and labels, which must not fail for want of a glyph: they are then put in ASCII."""
    text = printable(text)
    try:
        if not text.isascii():
            Typeface().width(text.replace("\n", " "), bold=True)
    except ContentError:
        return text.encode("ascii", "backslashreplace").decode()
    return text


class Typeface(NamedTuple):
    """The user's font, if any; then FiraGO; then whichever installed font has the character."""

    faces: tuple[Face, ...] = ()
    context: str = ""  # The whole text, since a line by itself may not show its language.

    @classmethod
    def load(cls, source: str | PathLike[str] | None) -> Typeface:
        if not source:
            return cls()
        from ..fonts.sources import load_faces

        return cls(load_faces(source))

    @property
    def has_bold(self) -> bool:
        """Whether its bold is heavier than its regular. A single font file has but one weight."""
        weights = [weight for face in self.faces for weight in face.weights]
        return not weights or min(weights) < 500 < max(weights)

    def adapt_to(self, text: str) -> Typeface:
        return self._replace(context=text)

    def width(self, content: str, bold: bool = False) -> float:
        """Returns the width in ems."""
        from ..fonts.lines import measure_line

        return measure_line(self.faces, content, bold, self.context)

    def line(
        self,
        content: str,
        at: tuple[float, float],
        size: float,
        colour: Colour,
        *,
        bold: bool = False,
        align: float = 0.0,
        backward: bool | None = None,
    ) -> Text:
        """`backward` is the direction of the line's paragraph; by default, of its first letter."""
        from ..fonts.lines import set_line

        line = set_line(self.faces, content, bold, backward, self.context)
        (x, y), width = at, line.width * size
        return Text(
            content, line.glyphs, x - align * line.width * size, y, size, width, colour, bold, align
        )
