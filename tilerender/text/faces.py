"""What the faces of a file or of the machine say of themselves, and which one suits."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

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


def find_font_languages(family: str, code_pages: int) -> tuple[Language, ...]:
    """The name comes first, because each face of a family such as Noto claims most code pages."""
    words = re.split(r"[\s_-]", family)
    by_name = tuple(each for each in _LANGUAGES if set(each.tags).intersection(words))
    return by_name or tuple(each for each in _LANGUAGES if code_pages >> each.code_page & 1)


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
        languages=find_font_languages(family, code_pages),
        # Bit 1 of fsType forbids it unless bit 2 or 3 allows it. Bits 8 and 9 rule out what a
        # PDF of ours holds: a part of the font, and outlines.
        forbids_embedding=rights & 0xE == 0x2 or bool(rights & 0x300),
    )


def _add_instances(face: Face, tables: Any) -> list[Face]:
    """Returns the face and, for a variable font, a face for each style that it names."""
    instances = []
    for instance in tables.named_instances:
        full_name = f"{face.family} {tables.get_name(instance.subfamily_name_id)}"
        postscript_name = tables.get_name(instance.postscript_name_id) or full_name
        instances.append(
            replace(
                face,
                postscript_name=postscript_name,
                family_names=frozenset(),
                own_names=frozenset(map(simplify_name, (full_name, postscript_name))),
                coordinates=tuple(instance.design_coords),
            )
        )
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
