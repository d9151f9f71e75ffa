"""What the page offers: figures to start from, formats, and a control for each option.

Controls are derived from the options' table, so that a new option appears unaided.
"""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...base.vocabulary import PICTURE_SUFFIXES
from ...base.writing import atomic_write
from ...draw.theme import theme_names
from ...figure.options import values
from ...figure.options.table import BOARD, GROUPS, ONLY_OF_SHEETS, REPEATING, SPECS, Options, Spec
from ...figure.previews import VIDEO_FORMATS
from ...renderers.registry import formats
from ..exploring import USUAL_VALUES, Written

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
_SUGGESTIONS = {name: USUAL_VALUES[name] for name in ("toward", "keep", "detail", "crop")} | {
    "size": ("4", "8", "16", "24", "32", "48", "64", "96", "256"),
    "hole": ("random", "none"),
    "paper": ("A0", "A1", "A2", "A3", "A4", "A5", "Letter", "Tabloid", "50x70cm", "1080x1080px"),
    "print_on": ("A4", "A3", "Letter", "Tabloid"),
    "region": ("disc:48", "aztec:12", "ell:16"),
    "width": ("84mm", "120mm", "174mm"),
    "shade": ("chessboard", "lattice"),
    "dpi": ("96", "150", "300", "600"),
}
_PALETTES = ".ase .aco .gpl .hex .pal .css .scss .less .csv .xml .yaml .yml .json .toml .txt"
_PICTURES = " ".join(PICTURE_SUFFIXES)
# The options that a dropped file may be meant for, the likeliest first, with their suffixes.
_ROLES = {
    "recipe": ("Open the figure that it describes.", ".toml"),
    "image": ("Make a mosaic of it.", _PICTURES),
    "logo": ("Set it with the words.", f"{_PICTURES} .svg"),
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
# In this table and the next, each row is for the figures of which one of its terms holds.
_LEADING_FORMATS = (
    ("cut tray clearance", "svg dxf pdf"),
    ("animate", "mp4 gif webp"),
    ("paper", "pdf png svg"),
    ("image", "jpg png pdf"),
    ("steps labels mark width", "pdf svg tex"),
    ("", "png svg pdf"),
)
# The options that matter most, in the one order that the page keeps. "looks" are the pickers.
_ESSENTIALS = (
    ("repeat", "repeat"),
    ("image", "image"),
    ("word", "word"),
    ("region", "region invert"),
    ("", "title"),
    ("paper", "subtitle caption logo"),
    ("word paper", "font"),
    ("word region", "edge"),
    ("word", "align letter_spacing"),
    ("", "paper"),
    ("paper", "landscape"),
    ("size", "width"),
    ("size repeat", "size"),
    ("size", "hole steps labels mark"),
    ("repeat", "cell"),
    ("animate", "animate frame_ms"),
    ("", "palette background ink"),
    ("word region", "surround"),
    ("", "looks"),
    ("sizes!=one image", "tiles"),
    ("sizes!=one word region repeat", "seed"),
    ("image", "tones detail crop"),
)
LANDSCAPE = "sample-evening.png"

STARTS: dict[str, Written] = {
    "Poster": {
        "paper": "A2",
        "theme": "pulse",
        "title": "Your title",
        "subtitle": "The date",
        "caption": "The place, and anything else",
    },
    "Photograph": {"image": LANDSCAPE},
    "Word": {"word": "MAKE\nGOOD", "edge": "smooth", "theme": "ember"},
    "Repeat": {"repeat": True, "sizes": "scatter"},
    "Endless zoom": {"animate": "zoom", "theme": "ember"},
    "Teaching figure": {"size": "8", "hole": "30%,70%", "theme": "textbook", "steps": True},
}


def describe_setup() -> dict[str, Any]:
    rows = sorted(({"size": _SIZE} | SPECS).items(), key=lambda row: GROUPS.index(row[1].group))
    suffixes = dict.fromkeys([*_FORMATS, *formats()])
    return {
        "controls": [_describe(name, spec) for name, spec in rows if name not in ONLY_OF_SHEETS],
        "order": [name for _, names in _ESSENTIALS for name in names.split()],
        "formats": [(x, _FORMATS.get(x, "From a plug-in")) for x in suffixes],
        "lacking": () if find_spec("av") else VIDEO_FORMATS,
        "roles": [(name, use, suffixes.split()) for name, (use, suffixes) in _ROLES.items()],
        "starts": list(STARTS.items()),
    }


def describe_figure(options: Options) -> dict[str, Any]:
    """Says which options and formats to put first."""

    def choose(table: tuple[tuple[str, str], ...]) -> list[str]:
        return [names for terms, names in table if not terms or options.find(terms)]

    essentials = " ".join(choose(_ESSENTIALS)).split()
    return {"essentials": essentials, "formats": choose(_LEADING_FORMATS)[0].split()}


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
    if name == "tiles":
        control |= {"kind": "slider", "range": (30, 30_000), "logarithmic": True}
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
    return "text" if name == "seed" else kinds.get(spec.metavar, "text")


def provide_sample_picture(folder: Path, rows: int = 600, cols: int = 800) -> None:
    """It is a sun behind hills, which stands in until the user has dropped a photograph."""
    if (folder / LANDSCAPE).exists():
        return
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
    with atomic_write(folder / LANDSCAPE) as stream:
        Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).save(stream, "PNG")
