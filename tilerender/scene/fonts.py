"""Shapes text into glyph outlines with HarfBuzz, so that every format shows the same letters."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path as FilePath

from ..model.errors import InputError
from ..model.textfile import read_bytes
from ..styling.colours import Colour
from .items import Glyph, Text
from .paths import Step

CAP_HEIGHT = 0.69  # Of the default font, in ems: what a line is centred on.

_Run = tuple[tuple[tuple[Glyph, float, float], ...], float]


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
    """FiraGO, or the user's font with FiraGO for the characters that it lacks."""

    own: "_Font | None" = None

    @classmethod
    def load(cls, path: FilePath | None) -> "Typeface":
        if path is None:
            return cls()
        return cls(_own_font(read_bytes(path, "font file", megabytes=200), str(path)))

    def width(self, content: str, bold: bool = False) -> float:
        """In ems."""
        return _shaped(self, content, bold)[1]

    def line(
        self,
        content: str,
        at: tuple[float, float],
        size: float,
        colour: Colour,
        *,
        bold: bool = False,
        align: float = 0.0,
    ) -> Text:
        glyphs, ems = _shaped(self, content, bold)
        x, y = at
        return Text(
            content, glyphs, x - align * ems * size, y, size, ems * size, colour, bold, align
        )


@lru_cache(maxsize=4096)
def _shaped(typeface: Typeface, content: str, bold: bool) -> _Run:
    def font_for(char: str) -> _Font:
        return typeface.own if typeface.own and typeface.own.has(char) else _default_font(bold)

    glyphs: list[tuple[Glyph, float, float]] = []
    width = 0.0
    for font, chars in groupby(content, font_for):
        run, advance = font.shape("".join(chars))
        glyphs += [(glyph, width + x, y) for glyph, x, y in run]
        width += advance
    return tuple(glyphs), width


@cache
def _default_font(bold: bool) -> "_Font":
    import pymupdf_fonts

    return _Font(pymupdf_fonts.myfont("figbo" if bold else "figo"))


@lru_cache(maxsize=4)
def _own_font(data: bytes, name: str) -> "_Font":
    font = _Font(data)
    if not font.usable:
        raise InputError(f"{name!r} is not a font that can be read; use a .ttf, .otf or .ttc file")
    return font


class _Font:
    def __init__(self, data: bytes) -> None:
        import uharfbuzz

        self._data = data
        self._font = uharfbuzz.Font(uharfbuzz.Face(data))
        self._em: int = self._font.face.upem
        self._glyphs: dict[tuple[int, str], Glyph] = {}
        self.usable = bool(self._font.face.glyph_count)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Font, (self._data,)

    def has(self, char: str) -> bool:
        """Whether the character has an outline here: colour emoji fonts hold only bitmaps."""
        glyph = self._font.get_nominal_glyph(ord(char))
        inkless = unicodedata.category(char) in ("Zs", "Cf", "Mn")
        return bool(glyph) and (inkless or bool(self._glyph(glyph, char).outline))

    def shape(self, content: str) -> _Run:
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints([ord(char) for char in content])
        buffer.guess_segment_properties()
        buffer.language = "und"  # Not the machine's locale, which would change the outlines.
        uharfbuzz.shape(self._font, buffer, {"liga": False})
        starts = sorted({info.cluster for info in buffer.glyph_infos})
        clusters = {a: content[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)}
        glyphs, pen = [], 0
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if not info.codepoint:
                raise _missing(next((c for c in content[info.cluster :] if not self.has(c)), "?"))
            glyph = self._glyph(info.codepoint, clusters.pop(info.cluster, ""))
            glyphs.append(
                (glyph, (pen + position.x_offset) / self._em, -position.y_offset / self._em)
            )
            pen += position.x_advance
        return tuple(glyphs), pen / self._em

    def _glyph(self, number: int, text: str) -> Glyph:
        if (number, text) not in self._glyphs:
            pen = _Pen(self._em)
            self._font.draw_glyph_with_pen(number, pen)
            advance = self._font.get_glyph_h_advance(number) / self._em
            self._glyphs[number, text] = Glyph(tuple(pen.steps), advance, text)
        return self._glyphs[number, text]


def _missing(char: str) -> InputError:
    name = unicodedata.name(char, "unnamed")
    return InputError(
        f"the font has no glyph for {char!r} (U+{ord(char):04X} {name}); "
        "give a font that has one with --font FILE"
    )


class _Pen:
    """Collects an outline in ems, with y downward. HarfBuzz calls the methods by these names."""

    def __init__(self, em: int) -> None:
        self.steps: list[Step] = []
        self._em = em
        self._last = (0.0, 0.0)

    def _add(self, command: str, *points: tuple[float, float]) -> None:
        self.steps.append((command, *(v / self._em for x, y in points for v in (x, -y))))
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
