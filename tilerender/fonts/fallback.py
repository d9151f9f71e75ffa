"""Finds an installed font for a character that the chosen fonts lack."""

import unicodedata
from functools import cache, lru_cache
from typing import Any

from ..model.errors import ContentError
from .faces import Face, load_tables
from .font import Font, open_font
from .installed import list_installed_faces
from .languages import Language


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
def _rank_faces(faces: tuple[Face, ...], weight: int, language: Language | None) -> list[Face]:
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
