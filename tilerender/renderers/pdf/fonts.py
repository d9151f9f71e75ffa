"""Embeds the glyphs that are used, as subsets in Compact Font Format.

They are built from the scene's outlines, so that any kind of font works, at the weight it was set.
"""

from __future__ import annotations

import hashlib
import io
import re
from typing import TYPE_CHECKING, Any

import pydyf

from ...scene.items import Text
from ...scene.paths import points
from ..decimals import number
from .objects import Objects

if TYPE_CHECKING:
    from ...fonts.font import Glyph

_EM = 1000
_FIRST_CODE, _CODES = 33, 222  # Code 32 would take word spacing.


class Fonts:
    def __init__(self) -> None:
        self._subsets: list[list[Glyph]] = []
        self._latest: dict[str, int] = {}  # For each font, the subset that is being filled.
        self._codes: dict[Glyph, tuple[int, int]] = {}

    def shown(self, text: Text) -> str:
        """Returns the operators for a line."""
        parts = [f"1 0 0 -1 {number(text.x)} {number(text.y)} Tm"]
        current, pen = None, 0.0
        for glyph, right, _ in text.glyphs:
            subset, code = self._encode(glyph)
            if subset != current:
                if current is not None:
                    parts.append("] TJ")
                parts.append(f"/F{subset} {number(text.size, 5)} Tf [")
            kern = number((pen - right) * _EM, 1)
            parts.append(f"{kern if kern != '0' else ''}<{code:02x}>")
            current, pen = subset, right + round(glyph.advance * _EM) / _EM
        return " ".join(parts) + ("] TJ" if text.glyphs else "")

    def embedded(self, objects: Objects) -> dict[str, Any]:
        return {f"F{n}": _embed_subset(objects, glyphs) for n, glyphs in enumerate(self._subsets)}

    def _encode(self, glyph: Glyph) -> tuple[int, int]:
        if glyph not in self._codes:
            subset = self._latest.get(glyph.font)
            if subset is None or len(self._subsets[subset]) == _CODES:
                subset = self._latest[glyph.font] = len(self._subsets)
                self._subsets.append([])
            self._codes[glyph] = subset, _FIRST_CODE + len(self._subsets[subset])
            self._subsets[subset].append(glyph)
        return self._codes[glyph]


def _embed_subset(objects: Objects, glyphs: list[Glyph]) -> Any:
    digest = hashlib.sha256(repr([glyph.outline for glyph in glyphs]).encode()).digest()
    tag = "".join(chr(ord("A") + byte % 26) for byte in digest[:6])
    name = f"{tag}+{re.sub(r'[^A-Za-z0-9-]', '', glyphs[0].font)[:56] or 'Font'}"
    names = [f"g{code}" for code in range(len(glyphs))]
    program, bounds = _compile(name, dict(zip(names, glyphs, strict=True)))
    descriptor = {"Type": "/FontDescriptor", "FontName": f"/{name}", "Flags": 4, "ItalicAngle": 0}
    descriptor |= {"FontBBox": pydyf.Array(bounds), "Ascent": 935, "Descent": -265}
    descriptor |= {"CapHeight": 690, "StemV": 90}
    descriptor |= {"FontFile3": objects.stream(program, {"Subtype": "/Type1C"})}
    to_unicode = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<00> <ff>\nendcodespacerange",
        *(
            f"1 beginbfchar\n<{code:02x}> <{glyph.text.encode('utf-16-be').hex()}>\nendbfchar"
            for code, glyph in enumerate(glyphs, _FIRST_CODE)
        ),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
    differences = pydyf.Array([_FIRST_CODE, *(f"/{each}" for each in names)])
    return objects.add(
        {
            "Type": "/Font",
            "Subtype": "/Type1",
            "BaseFont": f"/{name}",
            "FontDescriptor": objects.add(descriptor),
            "Encoding": pydyf.Dictionary({"Type": "/Encoding", "Differences": differences}),
            "FirstChar": _FIRST_CODE,
            "LastChar": _FIRST_CODE + len(glyphs) - 1,
            "Widths": pydyf.Array(round(glyph.advance * _EM) for glyph in glyphs),
            "ToUnicode": objects.stream("\n".join(to_unicode)),
        }
    )


def _compile(name: str, glyphs: dict[str, Glyph]) -> tuple[bytes, list[int]]:
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.t2CharStringPen import T2CharStringPen

    drawings = {".notdef": T2CharStringPen(0, None).getCharString()}
    for key, glyph in glyphs.items():
        pen = T2CharStringPen(round(glyph.advance * _EM), None, roundTolerance=0.05)
        draw = {"M": pen.moveTo, "L": pen.lineTo, "C": pen.curveTo, "Z": pen.closePath}
        for step in glyph.outline:
            draw[step[0]](*((x * _EM, -y * _EM) for x, y in points(step)))
        drawings[key] = pen.getCharString()
    builder = FontBuilder(_EM, isTTF=False)
    builder.setupGlyphOrder(list(drawings))
    builder.setupCFF(name, {}, drawings, {})
    fonts, stream = builder.font["CFF "].cff, io.BytesIO()
    fonts.compile(stream, builder.font)
    return stream.getvalue(), list(fonts.topDictIndex[0].FontBBox)
