"""One font at one weight."""

import unicodedata
from dataclasses import dataclass
from itertools import groupby
from typing import Any

REGULAR, BOLD = 400, 700

Outline = tuple[tuple[Any, ...], ...]  # Steps, as in a scene's paths.


@dataclass(frozen=True, eq=False)
class Glyph:
    """An outline and an advance, in ems, and the characters that it stands for.

    A letter with its marks is one glyph, so that a PDF's text copies out whole and in order.
    """

    outline: Outline
    advance: float
    text: str
    family: str = ""
    font: str = ""  # The PostScript name.


class Font:
    def __init__(self, data: bytes, weight: int = REGULAR, index: int = 0) -> None:
        import uharfbuzz

        self._recipe = data, weight, index
        face = uharfbuzz.Face(data, index)
        self._font, self._em = uharfbuzz.Font(face), face.upem
        self._glyphs: dict[object, Glyph] = {}
        self.usable = bool(face.glyph_count)
        self._family = family_of(face)
        self._name = face.get_name(uharfbuzz.OTNameIdPredefined.POSTSCRIPT_NAME) or self._family
        if any(axis.tag == "wght" for axis in face.axis_infos):  # Its default is often a hairline.
            self._font.set_variations({"wght": weight})
            self._name += f"-{weight}"

    def __reduce__(self) -> tuple[type, tuple[bytes, int, int]]:
        return Font, self._recipe

    def has(self, char: str) -> bool:
        """Whether the character has an outline here: colour emoji fonts hold only bitmaps."""
        glyph = self._font.get_nominal_glyph(ord(char))
        return bool(glyph) and (is_inkless(char) or bool(self._drawn([(glyph, 0, 0)])))

    def shaped(self, text: str, backward: bool) -> list[tuple[Glyph, float]]:
        """Text in one script and direction. From the left: each glyph and the step to the next."""
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints([ord(char) for char in text])
        buffer.direction = "rtl" if backward else "ltr"
        buffer.language = "und"  # Not the machine's locale, which would change the outlines.
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._font, buffer, {"liga": False})
        starts = sorted({info.cluster for info in buffer.glyph_infos})
        texts = {a: text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)}
        both, shaped = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True), []
        for start, members in groupby(both, lambda member: member[0].cluster):
            parts, pen = [], 0
            for info, position in members:
                parts.append((info.codepoint, pen + position.x_offset, position.y_offset))
                pen += position.x_advance
            if (key := (texts[start], *parts)) not in self._glyphs:
                width = sum(self._font.get_glyph_h_advance(number) for number, *_ in parts)
                names = self._family, self._name
                self._glyphs[key] = Glyph(
                    self._drawn(parts), width / self._em, texts[start], *names
                )
            shaped.append((self._glyphs[key], pen / self._em))
        return shaped

    def _drawn(self, parts: list[tuple[int, int, int]]) -> Outline:
        pen = _Pen(self._em)
        for number, *pen.origin in parts:
            self._font.draw_glyph_with_pen(number, pen)
        return tuple(pen.steps)


def is_inkless(char: str) -> bool:
    return unicodedata.category(char) in ("Zs", "Cf", "Mn")


def family_of(face: Any) -> str:
    from uharfbuzz import OTNameIdPredefined as Names

    return str(face.get_name(Names.TYPOGRAPHIC_FAMILY) or face.get_name(Names.FONT_FAMILY) or "")


class _Pen:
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
