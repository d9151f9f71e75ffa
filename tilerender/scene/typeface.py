"""Sets a line of text in the fonts that have its characters."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from ..fonts.font import BOLD, REGULAR, Font, Glyph, is_inkless
from ..fonts.runs import runs_of
from ..fonts.sources import default_font, fallback_for, font_from
from ..styling.colours import Colour
from .items import Text

CAP_HEIGHT = 0.69  # Of the default font, in ems: what a line is centred on.

_Line = tuple[tuple[tuple[Glyph, float, float], ...], float]


def printable(text: str) -> str:
    """The text with its control characters spelled out, as in `\\x07`. Line breaks are kept."""
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\t", " "))
    return "".join(
        ascii(char)[1:-1]
        if char != "\n"
        and (unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in "\ufffe\uffff")
        else char
        for char in text
    )


@dataclass(frozen=True)
class Typeface:
    """The user's font, if any; then FiraGO; then whichever installed font has the character."""

    regular: Font | None = None
    bold: Font | None = None

    @classmethod
    def load(cls, source: str | Path | None) -> "Typeface":
        return cls(font_from(source, REGULAR), font_from(source, BOLD)) if source else cls()

    def width(self, content: str, bold: bool = False) -> float:
        """In ems."""
        return _shaped(self, content, bold, None)[1]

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
        glyphs, ems = _shaped(self, content, bold, backward)
        x, y = at
        return Text(
            content, glyphs, x - align * ems * size, y, size, ems * size, colour, bold, align
        )


@lru_cache(maxsize=4096)
def _shaped(typeface: Typeface, content: str, bold: bool, backward: bool | None) -> _Line:
    glyphs, width = [], 0.0
    for text, reversed_run in runs_of(content, backward):
        fonts = _fonts_for(typeface.bold if bold else typeface.regular, text, bold)
        pieces = [
            (font, "".join(char for _, char in group))
            for font, group in groupby(zip(fonts, text, strict=True), lambda pair: pair[0])
        ]
        for font, piece in pieces[:: -1 if reversed_run else 1]:
            for glyph, step in font.shaped(piece, reversed_run):
                glyphs.append((glyph, width, 0.0))
                width += step
    return tuple(glyphs), width


def _fonts_for(own: Font | None, text: str, bold: bool) -> list[Font]:
    fonts: list[Font] = []
    for char in text:
        # A mark or a joiner belongs with its letter. HarfBuzz hides the joiners that a font lacks.
        kind = unicodedata.category(char)
        unseen = kind == "Cf" or "\ufe00" <= char <= "\ufe0f"
        if fonts and (unseen or ((is_inkless(char) or kind == "Mc") and fonts[-1].has(char))):
            fonts.append(fonts[-1])
        elif own and own.has(char):
            fonts.append(own)
        elif unseen or kind == "Zs" or default_font(bold).has(char):
            fonts.append(default_font(bold))
        else:
            fonts.append(fallback_for(char, BOLD if bold else REGULAR))
    return fonts
