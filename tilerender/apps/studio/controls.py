"""What the page offers: figures to start from, formats, and a control for each option.

Controls are derived from the options' table, so that a new option appears unaided.
"""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...base.vocabulary import PICTURE_SUFFIXES, PLACES
from ...base.writing import atomic_write
from ...draw.theme import theme_names
from ...figure.options import values
from ...figure.options.table import BOARD, GROUPS, ONLY_OF_SHEETS, REPEATING, SPECS, Spec
from ...renderers.registry import formats
from ..exploring import Written

_SIZE = Spec(BOARD, "SIZE", values.size, "A side in cells, such as 8 or 2^10, or ROWSxCOLS.")
_PICKED_BY_EYE = ("theme", "sizes", "shape", "colouring")
_WIDEST_SLIDER = 100

# All that follows is optional polish. An option that is not named here gets a plain control.
_LABELS = {
    "sizes": "Layout",
    "repeat": "Seamless repeat",
    "image": "Photograph",
    "region": "Mask",
    "toward": "Smallest tiles",
    "palette": "Colours",
    "background": "Page colour",
    "ink": "Text colour",
    "mark": "Marks",
    "tex_math": "Maths between $ signs",
    "input": "Tiling file",
    "alt": "Alternative text",
    "icc": "Press profile",
    "cmyk": "CMYK",
    "pdfx": "PDF/X-4",
    "dpi": "Resolution (dpi)",
    "frame_ms": "Step time (ms)",
}
_PAPERS = ("A0", "A1", "A2", "A3", "A4", "A5", "Letter", "Tabloid", "50x70cm", "1080x1080px")
_SUGGESTIONS = {
    "size": ("4", "8", "16", "24", "32", "48", "64", "96", "256"),
    "hole": ("random", "none"),
    "paper": _PAPERS,
    "print_on": ("A4", "A3", "Letter", "Tabloid"),
    "toward": ("hole", *PLACES),
    "keep": tuple(PLACES),
    "detail": ("even", *PLACES),
    "crop": ("1.25", "1.5", "2", "3"),
    "region": ("disc:48", "aztec:12", "ell:16"),
    "shade": ("chessboard", "lattice"),
    "dpi": ("96", "150", "300", "600"),
}
_LOG_SLIDERS = {"tiles": (30, 30_000)}
_PALETTES = ".ase .aco .gpl .hex .pal .css .scss .less .csv .xml .yaml .yml .json .toml .txt"
# The options that a dropped file may be meant for, the likeliest first, with their suffixes.
_ROLES = {
    "image": ("Make a mosaic of it.", " ".join(PICTURE_SUFFIXES)),
    "logo": ("Set it with the words.", ".png .svg .webp"),
    "region": ("Tile its shape.", ".png .svg .txt .csv .pbm"),
    "font": ("Set the words in it.", ".ttf .otf .ttc .woff .woff2"),
    "theme": ("Take the whole look from it.", ".toml"),
    "palette": ("Take the tiles' colours from it.", f"{_PALETTES} .png .svg"),
    "input": ("Draw the tiling that it holds.", ".json .txt"),
    "icc": ("Convert a PDF's colours for that press.", ".icc .icm"),
}
_FORMATS = {
    "pdf": "To print, at any size",
    "png": "For screens",
    "svg": "To edit, or for the web",
    "jpg": "Small, for photographs",
    "gif": "An animation",
    "webp": "A smaller animation",
    "apng": "An animation in full colour",
    "mp4": "A video, for phones and feeds",
    "webm": "A video, for the web",
    "html": "A page to play with",
    "dxf": "For a laser cutter",
    "tex": "TikZ, for LaTeX",
    "eps": "PostScript",
    "txt": "A grid of letters",
    "json": "The tiles as data",
}
_LANDSCAPE = "sample-evening.png"

STARTS: dict[str, Written] = {
    "Poster": {
        "paper": "A2",
        "theme": "pulse",
        "title": "Your title",
        "subtitle": "The date",
        "caption": "The place, and anything else",
    },
    "Photograph": {"image": _LANDSCAPE},
    "Word": {"word": "MAKE\nGOOD", "edge": "smooth", "theme": "ember"},
    "Repeat": {"repeat": True, "sizes": "scatter"},
    "Endless zoom": {"animate": "zoom", "theme": "ember"},
    "Teaching figure": {"size": "8", "hole": "30%,70%", "theme": "textbook", "steps": True},
}


def describe_controls() -> list[dict[str, Any]]:
    rows = sorted(({"size": _SIZE} | SPECS).items(), key=lambda row: GROUPS.index(row[1].group))
    return [_describe(name, spec) for name, spec in rows if name not in ONLY_OF_SHEETS]


def describe_roles() -> list[dict[str, Any]]:
    return [
        {"name": name, "use": use, "suffixes": suffixes.split()}
        for name, (use, suffixes) in _ROLES.items()
    ]


def describe_formats() -> list[dict[str, str]]:
    names = dict.fromkeys([*_FORMATS, *formats()])
    return [{"name": name, "use": _FORMATS.get(name, "From a plug-in")} for name in names]


def _describe(name: str, spec: Spec) -> dict[str, Any]:
    control = {
        "name": name,
        "label": _LABELS.get(name, name.replace("_", " ").capitalize()),
        "group": spec.group,
        "help": spec.help,
        "form": spec.metavar,
        "kind": _choose_kind(name, spec),
        "choices": list(theme_names() if name.endswith("theme") else spec.choices),
        "suggestions": _SUGGESTIONS.get(name, ()),
        "takesFile": spec.names_a_file is not None,
        "repeats": name in REPEATING,
    }
    if name in _LOG_SLIDERS:
        control |= {"kind": "slider", "range": _LOG_SLIDERS[name], "logarithmic": True}
    elif isinstance(spec.parse, values.between) and spec.parse.most <= _WIDEST_SLIDER:
        control |= {"kind": "slider", "range": spec.parse}
    return control


def _choose_kind(name: str, spec: Spec) -> str:
    if name in _PICKED_BY_EYE:
        return "picker"
    if spec.choices:
        return "choice"
    if not spec.metavar:
        return "flag" if spec.default is False else "switch"  # A switch may also be left to us.
    kinds = {"COLOUR": "colour", "COLOURS|FILE": "palette", "FILE": "file", "TEXT": "words"}
    kinds["MARK"] = "words"  # Each has a line.
    return kinds.get(spec.metavar, "text")


def provide_sample_picture(folder: Path) -> None:
    if not (folder / _LANDSCAPE).exists():
        with atomic_write(folder / _LANDSCAPE) as stream:
            _paint_landscape().save(stream, "PNG")


def _paint_landscape(rows: int = 600, cols: int = 800) -> Image.Image:
    """It is a sun behind hills, which stands in until the user has dropped a photograph."""
    down, across = np.mgrid[:rows, :cols] / rows
    sky = np.array([(38, 44, 102), (140, 72, 128), (238, 118, 96), (255, 206, 130)])
    from_sun = np.hypot(down - 0.47, across - 0.86)
    height = down + 0.22 * np.exp(-5 * from_sun)
    rgb = np.dstack([np.interp(height, (0, 0.27, 0.48, 0.68), channel) for channel in sky.T])
    rgb[from_sun < 0.13] = 255, 240, 196
    for n, colour in enumerate(((178, 88, 110), (112, 58, 104), (58, 42, 88), (24, 26, 56))):
        ridge = 0.59 + 0.1 * n + 0.06 * np.sin((4.4 - 0.5 * n) * across + 2.3 * n + 4.2)
        ridge += 0.015 * np.sin(13 * across + 5 * n)
        mist = 1 + 1.5 * (down - ridge)[down > ridge, None]
        rgb[down > ridge] = mist * colour
    return Image.fromarray(rgb.clip(0, 255).astype(np.uint8))
