"""The names and units among which options choose. Light enough for `--help` to import."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from .registry import Names

ORDERS = ("centre-first", "centre-last")
LayoutName = Literal["one", "focus", "scatter", "fade", "detail"]
LAYOUT_NAMES = Names("layout", "tilerender.layouts", get_args(LayoutName))
TONES = ("natural", "ramp", "exact")
# Where on the board each name lies, as shares of its height and width. None is all along it.
PLACES: dict[str, tuple[float | None, float | None]] = {
    "top": (0, None),
    "bottom": (1, None),
    "left": (None, 0),
    "right": (None, 1),
    "top-left": (0, 0),
    "top-right": (0, 1),
    "bottom-left": (1, 0),
    "bottom-right": (1, 1),
    "centre": (0.5, 0.5),
}
WORD_PLACES = tuple(place for place in PLACES if place != "centre")
SchemeName = Literal[
    "minimal", "spread", "level", "orientation", "shell", "glow", "supertile", "accent", "size"
]
SCHEME_NAMES = Names("colouring", "tilerender.colourings", get_args(SchemeName))
ShapeName = Literal[
    "solid", "bevelled", "glass", "glazed", "inlaid", "arc", "contour", "hatched", "tube"
]
SHAPE_NAMES = Names("shape", "tilerender.shapes", get_args(ShapeName))
HOLE_MARKS = ("dot", "square", "cross", "ring")
TEXT_STYLES = ("letters", "numbers", "ascii", "box", "blocks", "shades", "counts")

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"  # For the colours, in text.
# No space stands just inside a sign, and no digit follows, so "$5 or $6" holds no formula.
FORMULA = re.compile(r"(?<!\\)\$(?![\s$])((?:\\.|[^$\\]){1,120}?)(?<!\s)\$(?!\d)")
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "0123456789n", strict=True))

PICTURE_SUFFIXES = tuple(
    f".{name}"
    for name in ("jpg", "jpeg", "png", "webp", "avif", "heic", "heif", "tif", "tiff", "gif", "bmp")
)

MAX_MIXED_TILES = 500_000  # In mixed sizes, in a mosaic, or in an animation of splitting.

JSON_FORMAT = "tilerender/tiling"
JSON_VERSION = 3  # The latest. A tiling is written in the earliest that can hold it.

PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.0}


def count_of(count: int, noun: str, plural: str = "s") -> str:
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def spell_in_letters(index: int) -> str:
    """Counts from 0 as a spreadsheet counts its columns: A to Z, then AA, AB and so on."""
    return (spell_in_letters(index // 26 - 1) if index >= 26 else "") + LETTERS[index % 26]


def list_some(items: Sequence[str], most: int) -> str:
    """Names the first few, and says how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def write_cells(cells: Sequence[Sequence[int]], most: int | None = None) -> str:
    more = f" and {len(cells) - most:,} more" if most and len(cells) > most else ""
    return " ".join(f"{row},{col}" for row, col in cells[:most]) + more


class Length(NamedTuple):
    amount: float
    unit: str

    def pixels(self, dpi: float) -> float:
        return self.amount if self.unit == "px" else self.amount / PER_INCH[self.unit] * dpi
