"""Where fonts come from: the package, the user's files, and those installed on the machine."""

import io
import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..model.errors import ContentError, InputError, quoted
from ..model.textfile import read_bytes
from .font import BOLD, REGULAR, Font, family_of

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_FOLDERS = (
    "~/.fonts",
    "~/.local/share/fonts",
    "$XDG_DATA_HOME/fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "/usr/share/texmf/fonts/opentype",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
    "$WINDIR/Fonts",
)


class _Installed(NamedTuple):
    path: Path
    number: int  # In a collection.
    family: str
    full_name: str
    weight: int
    plain: bool  # Upright, and of normal width.


def names_a_font_file(text: str, folder: Path = Path()) -> bool:
    return bool(re.search(r"[/\\]|\.\w{3,5}$", text)) or os.path.isfile(folder / text)  # noqa: PTH113


@cache
def default_font(bold: bool) -> Font:
    import pymupdf_fonts

    return Font(pymupdf_fonts.myfont("figbo" if bold else "figo"))


def font_from(source: str | Path, weight: int) -> Font:
    """A file, or the nearest to that weight in an installed family."""
    if isinstance(source, Path) or names_a_font_file(source):
        return _font(read_bytes(Path(source), "font file", megabytes=200), str(source), weight)
    if _key(source) == "firago":
        return default_font(weight == BOLD)
    named = [
        each for each in _installed() if _key(source) in (_key(each.family), _key(each.full_name))
    ]
    if not named:
        from difflib import get_close_matches

        close = get_close_matches(source[:80], {each.family for each in _installed()}, n=1)
        hint = f"did you mean '{close[0]}'?" if close else "give its file"
        raise InputError(f"no font named {quoted(source)} is installed; {hint}")
    return _opened(min(named, key=lambda each: (not each.plain, abs(each.weight - weight))), weight)


@lru_cache(maxsize=4096)
def fallback_for(char: str, weight: int) -> Font:
    def unlikeness(each: _Installed) -> tuple[bool, bool, bool, int]:
        name = each.family.lower()
        return not each.plain, "mono" in name, "serif" in name, abs(each.weight - weight)

    for each in sorted(_installed(), key=unlikeness):
        if ord(char) in _face(each.path, each.number).unicodes and _opened(each, weight).has(char):
            return _opened(each, weight)
    raise ContentError(
        f"no font here has a glyph for {char!r} (U+{ord(char):04X} "
        f"{unicodedata.name(char, 'unnamed')}); give one that has with --font FILE"
    )


@lru_cache(maxsize=8)
def _font(data: bytes, name: str, weight: int) -> Font:
    font = Font(_unpacked(data) if data[:3] == b"wOF" else data, weight)
    if not font.usable:
        raise InputError(
            f"{name!r} is not a font that can be read; use TTF, OTF, TTC, WOFF or WOFF2"
        )
    return font


def _unpacked(web_font: bytes) -> bytes:
    """HarfBuzz reads no WOFF."""
    from fontTools.ttLib import TTFont

    try:
        font, stream = TTFont(io.BytesIO(web_font), recalcTimestamp=False), io.BytesIO()
        font.flavor = None
        font.save(stream)
    except Exception:  # Each table's parser has its own ways to fail.
        return b""
    return stream.getvalue()


@lru_cache(maxsize=16)
def _opened(each: _Installed, weight: int) -> Font:
    return Font(read_bytes(each.path, "font file", megabytes=200), weight, each.number)


@cache
def _installed() -> tuple[_Installed, ...]:
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in _FOLDERS)
    paths = (
        path for folder in folders if folder.is_absolute() for path in sorted(folder.rglob("*"))
    )
    return tuple(
        each for path in paths if path.suffix.lower() in _SUFFIXES for each in _described(path)
    )


def _described(path: Path) -> Iterator[_Installed]:
    from uharfbuzz import OTNameIdPredefined

    for number in range(_face(path, 0).count if os.access(path, os.R_OK) and path.is_file() else 0):
        face = _face(path, number)
        metrics = face.reference_table("OS/2").data
        weight, width, style = (int.from_bytes(metrics[at : at + 2]) for at in (4, 6, 62))
        full_name = face.get_name(OTNameIdPredefined.FULL_NAME) or ""
        plain = width == 5 and not style & 1
        yield _Installed(path, number, family_of(face), full_name, weight or REGULAR, plain)


def _face(path: Path, number: int) -> Any:
    import uharfbuzz

    return uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path), number)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()
