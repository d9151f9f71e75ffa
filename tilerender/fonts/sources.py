"""Finds the faces that the user means by a file or a name, and the default font."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path

from ..model.errors import InputError, quote
from ..model.textfile import read_bytes
from .faces import BOLD, REGULAR, Face, choose_face, find_faces, list_faces, simplify_name
from .font import Font, open_font
from .installed import list_installed_faces
from .names import names_a_font_file, split_face_name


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
