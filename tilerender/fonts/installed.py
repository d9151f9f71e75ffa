"""Lists the fonts that are installed on the machine."""

import os
from functools import cache
from pathlib import Path

from .faces import Face, list_faces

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
