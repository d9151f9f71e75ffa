"""Sets a line of text in the fonts that have its characters."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ..fonts.faces import BOLD, REGULAR, Face, choose_face
from ..fonts.fallback import find_fallback
from ..fonts.font import Font, Glyph, is_inkless, open_font
from ..fonts.languages import Language, detect_languages
from ..fonts.runs import split_into_runs
from ..fonts.sources import load_faces, open_default_font
from ..model.errors import warn
from ..styling.colours import Colour
from .items import Text

CAP_HEIGHT = 0.69  # A line is centred on this height of the default font's capitals, in ems.

# Variation selectors and the grapheme joiner are marks by category, but are never drawn.
_SELECTOR = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


class _Line(NamedTuple):
    glyphs: tuple[tuple[Glyph, float, float], ...]
    width: float
    faces: tuple[Face, ...]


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


@dataclass(frozen=True)
class Typeface:
    """The user's font, if any; then FiraGO; then whichever installed font has the character."""

    faces: tuple[Face, ...] = ()
    languages: tuple[Language, ...] = ()  # If there are none, each line speaks for itself.

    @classmethod
    def load(cls, source: str | Path | None) -> "Typeface":
        return cls(load_faces(source)) if source else cls()

    def adapt_to(self, text: str) -> "Typeface":
        """Returns the typeface for all lines of a text, of which some may not show its language."""
        return replace(self, languages=detect_languages(text))

    def width(self, content: str, bold: bool = False) -> float:
        """Returns the width in ems."""
        return _shape(self.faces, content, bold, None, self._list_languages(content)[0]).width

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
        languages = self._list_languages(content)
        line, *others = (_shape(self.faces, content, bold, backward, each) for each in languages)
        _warn_of_licences(line)
        if languages[0] and any(_list_outlines(each) != _list_outlines(line) for each in others):
            _warn_of_language(languages[0])
        (x, y), width = at, line.width * size
        return Text(
            content, line.glyphs, x - align * line.width * size, y, size, width, colour, bold, align
        )

    def _list_languages(self, content: str) -> tuple[Language | None, ...]:
        return self.languages or detect_languages(content) or (None,)


@lru_cache(maxsize=4096)
def _shape(
    faces: tuple[Face, ...],
    content: str,
    bold: bool,
    backward: bool | None,
    language: Language | None,
) -> _Line:
    weight = BOLD if bold else REGULAR
    own = open_font(choose_face(faces, weight, language), weight) if faces else None
    glyphs, width, used = [], 0.0, []
    for text, is_reversed in split_into_runs(content, backward):
        fonts = _assign_fonts(own, text, weight, language)
        pieces = [
            (font, "".join(char for _, char in group))
            for font, group in groupby(zip(fonts, text, strict=True), lambda pair: pair[0])
        ]
        for font, piece in pieces[:: -1 if is_reversed else 1]:
            used.append(font.face)
            for glyph, step in font.shape(piece, is_reversed):
                glyphs.append((glyph, width, 0.0))
                width += step
    return _Line(tuple(glyphs), width, tuple(dict.fromkeys(used)))


def _assign_fonts(
    own: Font | None, text: str, weight: int, language: Language | None
) -> list[Font]:
    fonts: list[Font] = []
    for char in text:
        # A mark or a joiner belongs with its letter. HarfBuzz hides the joiners that a font lacks.
        kind = unicodedata.category(char)
        is_hidden = kind == "Cf" or (kind == "Mn" and _SELECTOR.match(char))
        if fonts and (is_hidden or ((is_inkless(char) or kind == "Mc") and fonts[-1].has(char))):
            fonts.append(fonts[-1])
        elif own and own.has(char):
            fonts.append(own)
        elif is_hidden or kind == "Zs" or open_default_font(weight).has(char):
            fonts.append(open_default_font(weight))
        else:
            fonts.append(find_fallback(char, weight, language))
    return fonts


def _list_outlines(line: _Line) -> list[object]:
    return [glyph.outline for glyph, *_ in line.glyphs]


def _warn_of_licences(line: _Line) -> None:
    for face in line.faces:
        if face.forbids_embedding:
            warn(
                f"the font {face.family!r} forbids embedding (by its fsType), and a PDF or any "
                "other vector file holds its outlines; check its licence, or use another font"
            )


def _warn_of_language(language: Language) -> None:
    warn(
        f"the text does not show its language, and is set as {language.name}; for other forms "
        "of its characters, name a family with --font NAME or --font FILE#NAME"
    )
