"""Finds the font that the user means, and shapes text in it."""

import io
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from ..base.errors import InputError, quote
from ..base.files import read_bytes
from .faces import (
    BOLD,
    REGULAR,
    Face,
    choose_face,
    find_faces,
    list_faces,
    list_installed_faces,
    load_tables,
    simplify_name,
)
from .names import names_a_font_file, split_face_name

Outline = tuple[tuple[Any, ...], ...]  # Its steps are those of a scene's paths.
_GROWTH = 0.024, 0.016  # In ems. Level strokes grow less than upright ones, as in a true medium.


@dataclass(frozen=True, eq=False)
class Glyph:
    """An outline and an advance, in ems, and the characters that it stands for.

    A letter with its marks is one glyph, so that a PDF's text copies out whole and in order.
    """

    outline: Outline
    advance: float
    text: str
    family: str = ""
    font: str = ""  # This is the PostScript name.


class Font:
    def __init__(self, face: Face, weight: int) -> None:
        import uharfbuzz

        self.face, self._weight = face, weight
        tables = load_tables(face.source, face.number)
        self._font, self._em = uharfbuzz.Font(tables), tables.upem
        self._name = face.postscript_name
        self._glyphs: dict[object, Glyph] = {}
        self._coverage: dict[str, bool] = {}
        if face.coordinates:
            self._font.set_var_coords_design(list(face.coordinates))
        elif face.weights[0] < face.weights[1]:  # A variable font's default is often a hairline.
            self._font.set_variations({"wght": weight})
            self._name += f"-{weight}"

    @cached_property
    def thickened(self) -> "Font":
        """The same letters in the same places, at a weight between regular and bold."""
        font = Font(self.face, self._weight)
        font._font.synthetic_bold, font._name = (*_GROWTH, True), f"{self._name}-500"
        return font

    def has(self, char: str) -> bool:
        """Whether the character has an outline here: colour emoji fonts hold only bitmaps."""
        if char not in self._coverage:
            glyph = self._font.get_nominal_glyph(ord(char))
            self._coverage[char] = bool(glyph and (is_inkless(char) or self._draw([(glyph, 0, 0)])))
        return self._coverage[char]

    def has_outlines(self) -> bool:
        glyphs = map(self._font.get_nominal_glyph, self._font.face.unicodes)
        return any(self._draw([(glyph, 0, 0)]) for glyph in glyphs if glyph)

    def shape(self, text: str, backward: bool) -> list[tuple[Glyph, float]]:
        """Returns each glyph from the left, and the step to the next, for one run of text."""
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints([ord(char) for char in text])
        buffer.direction = "rtl" if backward else "ltr"
        buffer.language = "und"  # The machine's locale would change the outlines.
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._font, buffer, {"liga": False})
        starts = sorted({info.cluster for info in buffer.glyph_infos})
        texts = {a: text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)}
        both, glyphs = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True), []
        for start, members in groupby(both, lambda member: member[0].cluster):
            parts, pen = [], 0
            for info, position in members:
                parts.append((info.codepoint, pen + position.x_offset, position.y_offset))
                pen += position.x_advance
            if (key := (texts[start], *parts)) not in self._glyphs:
                width = sum(self._font.get_glyph_h_advance(number) for number, *_ in parts)
                names = self.face.family, self._name
                self._glyphs[key] = Glyph(self._draw(parts), width / self._em, texts[start], *names)
            glyphs.append((self._glyphs[key], pen / self._em))
        return glyphs

    def _draw(self, parts: list[tuple[int, int, int]]) -> Outline:
        pen = Pen(self._em)
        for number, *pen.origin in parts:
            self._font.draw_glyph_with_pen(number, pen)
        return tuple(pen.steps)


@lru_cache(maxsize=32)
def open_font(face: Face, weight: int) -> Font:
    return Font(face, weight)


def is_inkless(char: str) -> bool:
    return unicodedata.category(char) in ("Zs", "Cf", "Mn")


class Pen:
    """Collects an outline in ems, with y downward. HarfBuzz calls the methods by these names."""

    def __init__(self, em: int) -> None:
        self.steps: list[tuple[Any, ...]] = []
        self.origin = [0, 0]
        self._em = em
        self._last = (0.0, 0.0)

    def _add(self, command: str, *points: tuple[float, float]) -> None:
        left, up = self.origin
        self.steps.append(
            (command, *(v / self._em for x, y in points for v in (x + left, -y - up)))
        )
        self._last = points[-1]

    def moveTo(self, point: tuple[float, float]) -> None:
        self._add("M", point)

    def lineTo(self, point: tuple[float, float]) -> None:
        self._add("L", point)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self._add("C", *points)

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:
        x, y = control
        self._add("C", *(((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in (self._last, end)), end)

    def closePath(self) -> None:
        self.steps.append(("Z",))

    endPath = closePath


@cache
def open_default_font(weight: int) -> Font:
    import pymupdf_fonts

    (face,) = list_faces(pymupdf_fonts.myfont("figbo" if weight == BOLD else "figo"))
    return Font(face, weight)


def load_faces(source: str | PathLike[str]) -> tuple[Face, ...]:
    """Returns the faces of a file or an installed family, or none for the default font's name."""
    if not isinstance(source, str) or names_a_font_file(source):
        faces = _load_file(*split_face_name(Path(source)))
    elif simplify_name(source) == "firago":
        return ()
    elif not (faces := find_faces(list_installed_faces(), source)):
        hint = _suggest(source, list_installed_faces()) or "give its file"
        raise InputError(f"no font named {quote(source)} is installed; {hint}")
    if not open_font(choose_face(faces, REGULAR, None), REGULAR).has_outlines():
        raise InputError(
            f"the font {str(source)!r} has no outlines that can be drawn, as with a bitmap or "
            "colour font; use a font with TrueType or PostScript outlines"
        )
    return faces


def _load_file(path: Path, name: str) -> tuple[Face, ...]:
    if not (faces := _parse(read_bytes(path, "font file", megabytes=200))):
        raise InputError(
            f"{str(path)!r} is not a font that can be read; use TTF, OTF, TTC, WOFF or WOFF2"
        )
    if not name:
        return tuple(face for face in faces if not face.coordinates)
    if not (matches := find_faces(faces, name)):
        families = ", ".join(dict.fromkeys(face.family for face in faces))
        raise InputError(f"{str(path)!r} has no font named {quote(name)}; it holds {families}")
    return matches


@lru_cache(maxsize=8)
def _parse(data: bytes) -> tuple[Face, ...]:
    return tuple(list_faces(_unpack(data) if data[:3] == b"wOF" else data))


def _unpack(web_font: bytes) -> bytes:
    """HarfBuzz reads no WOFF."""
    from fontTools.ttLib import TTFont

    try:
        font, stream = TTFont(io.BytesIO(web_font), recalcTimestamp=False), io.BytesIO()
        font.flavor = None
        font.save(stream)
    except Exception:  # Each table's parser has its own ways to fail.
        return b""
    return stream.getvalue()


def _suggest(name: str, faces: Sequence[Face]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name[:80], {face.family for face in faces}, n=1)
    return f"did you mean '{close[0]}'?" if close else ""
