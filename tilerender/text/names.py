"""Tells a font's file from the name of an installed family."""

import os
import re
from pathlib import Path


def names_a_font_file(text: str, folder: Path = Path()) -> bool:
    return bool(re.search(r"[/\\]|\.\w{3,5}(#.+)?$", text)) or os.path.isfile(folder / text)  # noqa: PTH113


def split_face_name(path: Path) -> tuple[Path, str]:
    """Splits `fonts.ttc#Name` into the file and the name of a face in it, which may be absent."""
    found = re.fullmatch(r"(.+\.\w{3,5})#(.+)", path.name)
    if not found or os.path.isfile(path):  # noqa: PTH113
        return path, ""
    return path.with_name(found[1]), found[2]
