"""Shapes a line of text, with each character in a font that has it."""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from ..base.errors import ContentError, InputError, warn
from .directions import is_backward, split_into_runs
from .font import (
    BOLD,
    REGULAR,
    Face,
    Font,
    Glyph,
    Language,
    choose_face,
    detect_languages,
    is_inkless,
    list_installed_faces,
    load_tables,
    open_default_font,
    open_font,
)
from .maths import split_at_formulas, typeset

Faces = tuple[Face, ...]
# Variation selectors and the grapheme joiner are marks by category, but are never drawn.
_SELECTOR = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


@lru_cache(maxsize=8192)
def find_fallback(char: str, weight: int, language: Language | None) -> Font:
    for face in _rank_faces(list_installed_faces(), weight, language):
        if ord(char) in _list_characters(face) and (font := open_font(face, weight)).has(char):
            return font
    raise ContentError(
        f"no font here has a glyph for {char!r} (U+{ord(char):04X} "
        f"{unicodedata.name(char, 'unnamed')}); give one that has with --font FILE"
    )


@cache
def _rank_faces(faces: Faces, weight: int, language: Language | None) -> list[Face]:
    """Puts first the faces that suit the language, and then those most like the default font."""

    def measure_unlikeness(face: Face) -> tuple[float, ...]:
        name = face.family.lower()
        return (
            language is not None and language not in face.languages,
            face.is_slanted or face.width != 100,
            "mono" in name,
            len(face.languages) if language else 0,  # A face for one language has its forms.
            "serif" in name or "mincho" in name,
            face.distance_from(weight),
        )

    # The Last Resort font of macOS claims every character, and draws a box for it.
    real = (face for face in faces if "lastresort" not in face.postscript_name.lower())
    return sorted((face for face in real if not face.coordinates), key=measure_unlikeness)


@cache
def _list_characters(face: Face) -> Any:
    return load_tables(face.source, face.number).unicodes


class Line(NamedTuple):
    glyphs: tuple[tuple[Glyph, float, float], ...]
    width: float
    faces: Faces


def measure_line(faces: Faces, content: str, bold: bool, context: str) -> float:
    """Returns the width in ems. The `context` is a text that shows the line's language."""
    return _shape(faces, content, bold, None, _list_languages(content, context)[0]).width


def set_line(
    faces: Faces, content: str, bold: bool, backward: bool | None, context: str, medium: bool
) -> Line:
    languages = _list_languages(content, context)
    line, *others = (_shape(faces, content, bold, backward, each, medium) for each in languages)
    for face in line.faces:
        if face.forbids_embedding:
            warn(
                f"the font {face.family!r} forbids embedding (by its fsType), and a PDF or any "
                "other vector file holds its outlines; check its licence, or use another font"
            )
    outlines = [[glyph.outline for glyph, *_ in each.glyphs] for each in (line, *others)]
    if languages[0] and any(each != outlines[0] for each in outlines[1:]):
        warn(
            f"the text does not show its language, and is set as {languages[0].name}; for other "
            "forms of its characters, name a family with --font NAME or --font FILE#NAME"
        )
    return line


def set_line_with_maths(
    faces: Faces, content: str, bold: bool, backward: bool | None, context: str, medium: bool
) -> Line:
    """A formula that cannot be typeset stands as it was typed, since LaTeX may yet know it."""
    backward = is_backward(content) if backward is None else backward
    glyphs: list[tuple[Glyph, float, float]] = []
    width, parts = 0.0, list(enumerate(split_at_formulas(content)))
    for number, text in reversed(parts) if backward else parts:
        part = None
        if number % 2:
            with suppress(InputError):
                part = Line(((formula := typeset(text), 0, 0),), formula.advance, ())
        part = part or set_line(faces, text, bold, backward, context, medium)
        glyphs += ((glyph, width + x, y) for glyph, x, y in part.glyphs)
        width += part.width
    return Line(tuple(glyphs), width, faces)


def _list_languages(content: str, context: str) -> tuple[Language | None, ...]:
    return detect_languages(context) or detect_languages(content) or (None,)


@lru_cache(maxsize=4096)
def _shape(
    faces: Faces,
    content: str,
    bold: bool,
    backward: bool | None,
    language: Language | None,
    medium: bool = False,
) -> Line:
    weight = BOLD if bold else REGULAR
    own = open_font(choose_face(faces, weight, language), weight) if faces else None
    glyphs, width, used = [], 0.0, []
    for text, is_reversed in split_into_runs(content, backward):
        fonts = _assign_fonts(own, text, weight, language)
        groups = groupby(zip(fonts, text, strict=True), lambda pair: pair[0])
        pieces = [(font, "".join(char for _, char in group)) for font, group in groups]
        for font, piece in pieces[:: -1 if is_reversed else 1]:
            used.append(font.face)
            for glyph, step in (font.thickened if medium else font).shape(piece, is_reversed):
                glyphs.append((glyph, width, 0.0))
                width += step
    return Line(tuple(glyphs), width, tuple(dict.fromkeys(used)))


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
