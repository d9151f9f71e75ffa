"""Finds the font that the user means, by what its faces say of themselves, and shapes text."""

import io
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache, partialmethod
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import InputError, quote
from ..base.files import read_bytes
from .names import names_a_font_file, split_face_name

REGULAR, BOLD = 400, 700

# These are numbers in OpenType's name table.
_FAMILY, _FULL_NAME, _POSTSCRIPT_NAME, _TYPOGRAPHIC_FAMILY, _WWS_FAMILY = 1, 4, 6, 16, 21

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".otb")
FOLDERS = (
    "~/.fonts",
    "~/.local/share/fonts",
    "$XDG_DATA_HOME/fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "/usr/share/texmf/fonts/opentype",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "/System/Library/AssetsV2/com_apple_MobileAsset_Font*",  # Its number changes with macOS.
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
    "$WINDIR/Fonts",
)

Outline = tuple[tuple[Any, ...], ...]  # Its steps are those of a scene's paths.
_GROWTH = 0.024, 0.016  # In ems. Level strokes grow less than upright ones, as in a true medium.


class Language(NamedTuple):
    name: str
    codec: str  # Its national character set holds the characters in everyday use.
    tags: tuple[str, ...]  # A family that is drawn for it has one of these in its name.
    code_page: int  # This bit of the OS/2 table says that a font covers it.


SIMPLIFIED = Language("Simplified Chinese", "gb2312", ("SC", "CN", "GB"), 18)
TRADITIONAL = Language("Traditional Chinese", "big5", ("TC", "TW", "HK", "HC", "MO"), 20)
JAPANESE = Language("Japanese", "shift_jis", ("JP",), 17)
KOREAN = Language("Korean", "euc_kr", ("KR",), 19)
_LANGUAGES = SIMPLIFIED, TRADITIONAL, JAPANESE, KOREAN


@lru_cache(maxsize=64)
def detect_languages(text: str) -> tuple[Language, ...]:
    """Returns the languages that the text may be in, the likeliest first, or none of the four."""
    if max(text, default="") < "\u1100":
        return ()
    # These are the kana, and the selectors by which Japanese names pick a form of a character.
    if re.search("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d\U000e0100-\U000e01ef]", text):
        return (JAPANESE,)
    if re.search("[\u1100-\u11ff\uac00-\ud7a3]", text):  # These are Hangul.
        return (KOREAN,)
    if not (han := "".join(re.findall("[\u3400-\u9fff\U00020000-\U0003ffff]", text))):
        return ()
    counts = {
        language: len(han.encode(language.codec, "ignore"))
        for language in (SIMPLIFIED, TRADITIONAL, JAPANESE)
    }
    return tuple(language for language in counts if counts[language] == max(counts.values()))


@dataclass(frozen=True, eq=False, repr=False)
class Face:
    source: Path | bytes
    number: int  # A collection holds several faces, from 0.
    family: str
    postscript_name: str
    family_names: frozenset[str]  # These and its own names are in every language, and simplified.
    own_names: frozenset[str]
    weights: tuple[float, float]  # The lightest and the boldest differ only in a variable font.
    width: float  # It is 100 for the normal width.
    is_slanted: bool
    languages: tuple[Language, ...]
    forbids_embedding: bool
    coordinates: tuple[float, ...] = ()  # They pick a named instance of a variable font.

    def distance_from(self, weight: int) -> float:
        return max(self.weights[0] - weight, weight - self.weights[1], 0)


def load_tables(source: Path | bytes, number: int) -> Any:
    """Returns HarfBuzz's face, which is empty if the file is no font."""
    import uharfbuzz

    blob = uharfbuzz.Blob.from_file_path(source) if isinstance(source, Path) else source
    return uharfbuzz.Face(blob, number)


def list_faces(source: Path | bytes) -> Iterator[Face]:
    for number in range(load_tables(source, 0).count):
        if (tables := load_tables(source, number)).glyph_count:
            yield from _add_instances(_describe(source, number, tables), tables)


def find_faces(faces: Sequence[Face], name: str) -> tuple[Face, ...]:
    """Returns a family's faces, or else the one that has this full name or PostScript name."""
    key = simplify_name(name)
    family = tuple(face for face in faces if key in face.family_names)
    return family or tuple(face for face in faces if key in face.own_names)


def choose_face(faces: Sequence[Face], weight: int, language: Language | None) -> Face:
    """Of a collection with several families, this takes the first that suits the language."""
    families = [face.family for face in faces]
    return min(
        faces,
        key=lambda face: (
            language not in face.languages,
            face.is_slanted,
            abs(face.width - 100),
            families.index(face.family),
            face.distance_from(weight),
        ),
    )


def simplify_name(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _describe(source: Path | bytes, number: int, tables: Any) -> Face:
    from uharfbuzz import Font, StyleTag

    def collect_names(*numbers: int) -> frozenset[str]:
        names = (tables.get_name(*entry) for entry in entries if entry.name_id in numbers)
        return frozenset(map(simplify_name, filter(None, names)))

    entries, style = tables.list_names(), Font(tables).get_style_value
    family = tables.get_name(_TYPOGRAPHIC_FAMILY) or tables.get_name(_FAMILY) or ""
    weight = style(StyleTag.WEIGHT) or REGULAR
    ranges = {axis.tag: (axis.min_value, axis.max_value) for axis in tables.axis_infos}
    metrics = tables.reference_table("OS/2").data
    rights, code_pages = int.from_bytes(metrics[8:10]), int.from_bytes(metrics[78:82])
    # The name comes first, because each face of a family such as Noto claims most code pages.
    named = tuple(each for each in _LANGUAGES if set(each.tags) & set(re.split(r"[\s_-]", family)))
    return Face(
        source,
        number,
        family,
        postscript_name=tables.get_name(_POSTSCRIPT_NAME) or family,
        family_names=collect_names(_FAMILY, _TYPOGRAPHIC_FAMILY, _WWS_FAMILY),
        own_names=collect_names(_FULL_NAME, _POSTSCRIPT_NAME),
        weights=ranges.get("wght", (weight, weight)),
        width=style(StyleTag.WIDTH),
        is_slanted=bool(style(StyleTag.ITALIC) or style(StyleTag.SLANT_ANGLE)),
        languages=named or tuple(each for each in _LANGUAGES if code_pages >> each.code_page & 1),
        # Bit 1 of fsType forbids it unless bit 2 or 3 allows it. Bits 8 and 9 rule out what a
        # PDF of ours holds: a part of the font, and outlines.
        forbids_embedding=rights & 0xE == 0x2 or bool(rights & 0x300),
    )


def _add_instances(face: Face, tables: Any) -> list[Face]:
    """Returns the face and, for a variable font, a face for each style that it names."""
    instances, nameless = [], replace(face, family_names=frozenset())
    for instance in tables.named_instances:
        full_name = f"{face.family} {tables.get_name(instance.subfamily_name_id)}"
        name = tables.get_name(instance.postscript_name_id) or full_name
        names = frozenset(map(simplify_name, (full_name, name)))
        style = replace(nameless, postscript_name=name, own_names=names)
        instances.append(replace(style, coordinates=tuple(instance.design_coords)))
    # The file also bears the names of its default style, which must lead to that style alone.
    taken = {name for each in instances for name in each.own_names} - {simplify_name(face.family)}
    whole = replace(face, family_names=face.family_names - taken, own_names=face.own_names - taken)
    return [whole, *instances]


@cache
def list_installed_faces() -> tuple[Face, ...]:
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in FOLDERS)
    return tuple(
        face
        for folder in folders
        if folder.is_absolute()
        for path in sorted(folder.parent.glob(f"{folder.name}/**/*"))
        if path.suffix.lower() in _SUFFIXES and os.access(path, os.R_OK) and path.is_file()
        for face in list_faces(path)
    )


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


open_font = lru_cache(maxsize=32)(Font)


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
        numbers = (value / self._em for x, y in points for value in (x + left, -y - up))
        self.steps.append((command, *numbers))
        self._last = points[-1]

    moveTo = partialmethod(_add, "M")
    lineTo = partialmethod(_add, "L")
    curveTo = partialmethod(_add, "C")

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
        close = get_close_matches(source[:80], {face.family for face in list_installed_faces()}, 1)
        hint = f"did you mean '{close[0]}'?" if close else "give its file"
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
    if data[:3] != b"wOF":
        return tuple(list_faces(data))
    from fontTools.ttLib import TTFont  # HarfBuzz reads no WOFF.

    try:
        font, stream = TTFont(io.BytesIO(data), recalcTimestamp=False), io.BytesIO()
        font.flavor = None
        font.save(stream)
    except Exception:  # Each table's parser has its own ways to fail.
        return ()
    return tuple(list_faces(stream.getvalue()))
