"""A typeface, which sets lines of text. The fonts' code is imported only once there is some."""

from __future__ import annotations

import unicodedata
from functools import lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from ..base.errors import ContentError
from ..colours.values import Colour
from .items import Text

if TYPE_CHECKING:
    from ..text.font import Face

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
    maths: bool = False  # What stands between two dollar signs is a formula.
    slack: float = 1  # A line is given this many times its width, for a wider font to set it in.
    medium: bool = False  # Its regular letters are thickened, and keep their places.

    @classmethod
    def load(cls, source: str | PathLike[str] | None) -> Typeface:
        if not source:
            return cls()
        from ..text.font import load_faces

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
        from ..text.lines import measure_line

        if self.maths and "$" in content:
            return self.line(content, (0, 0), 1, "", bold=bold).width
        return self.slack * measure_line(self.faces, content, bold, self.context)

    def label(self, content: str, centre: tuple[float, float], size: float, colour: Colour) -> Text:
        """Returns a bold line round a point. Numbers are quick, since each digit is shaped once."""
        at = centre[0], centre[1] + size * CAP_HEIGHT / 2
        if not (content.isascii() and content.isdecimal()):
            return self.line(content, at, size, colour, bold=True, align=0.5)
        glyphs, pen = list[Any](), 0.0
        for start in range(len(content)):
            own, step = _shape_digit(self, content[start : start + 2])
            glyphs += ((glyph, pen + x, y) for glyph, x, y in own)
            pen += step
        x, width = at[0] - pen * size / 2, pen * size
        return Text(content, tuple(glyphs), x, at[1], size, width, colour, bold=True, align=0.5)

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
        from ..text.lines import set_line, set_line_with_maths

        set_words = set_line_with_maths if self.maths and "$" in content else set_line
        line = set_words(self.faces, content, bold, backward, self.context, self.medium)
        (x, y), width, glyphs = at, self.slack * line.width * size, line.glyphs
        if indent := align * (self.slack - 1) * line.width:
            glyphs = tuple((glyph, right + indent, down) for glyph, right, down in glyphs)
        x -= align * width
        return Text(content, glyphs, x, y, size, width, colour, bold, align, self.medium)


@lru_cache(maxsize=512)
def _shape_digit(typeface: Typeface, pair: str) -> tuple[tuple[Any, ...], float]:
    """Returns the glyphs of the first digit, and the step to the next, with their kerning."""
    step = typeface.width(pair, bold=True) - (typeface.width(pair[1], bold=True) if pair[1:] else 0)
    return typeface.line(pair[0], (0, 0), 1, "", bold=True).glyphs, step
