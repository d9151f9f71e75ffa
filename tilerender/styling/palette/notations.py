"""The ways in which files write one colour, and the keys by which they say so."""

import re
from functools import lru_cache

from ..colours import Colour, channels

# The arguments must be numbers, since `rgba($ink, 0.5)` and `hsl(var(--ink))` are not colours yet.
CODE = re.compile(
    r"(?<![&/])#(?:[0-9a-f]{3,4}){1,2}(?!\w)"
    r"|\b(?:(?:(?:rgb|hsl)a?|hwb|(?:ok)?l(?:ab|ch)|device-cmyk)\(|color\(\s*+[\w-]++\s)"
    r"\s*+(?=[\d.+-]|none)[^(){}$@'\"<]*+\)",
    re.I,
)
BARE_HEX = re.compile(r"[0-9a-f]{6}(?:[0-9a-f]{2})?", re.I)
NUMBER = re.compile(r"[+-]?(?:\d*+\.)?\d++(?:e[+-]\d++)?(?:%|deg)?", re.I)
FORMULA = re.compile(
    r"(\w+[.-])?(darken|lighten|(de)?saturate|mix|tint|shade|fade(in|out)?|alpha|transparentize"
    r"|opacify|adjust|scale|change|invert|complement|spin|contrast|rgba?|hsla?|(ok)?l(ab|ch))"
    r"(-color|-hue)?\((?![\d\s.,%-]*+\)|\s*+var\()",
    re.I,
)
COLOUR_KEY = re.compile(
    r"(colou?rs?|palette|(back|fore)ground|fill|stroke|\b[bf]g|\bbase[0-9a-f]{2})[\W\d_]*+$", re.I
)
# These run from the most exact to the least.
NOTATIONS = ("hex", "rgb", "hsl", "hsv", "hwb", "oklch", "oklab", "lab", "lch", "p3", "cmyk")
_SPELLINGS = {"rgba": "rgb", "srgb": "rgb", "hsla": "hsl", "hsb": "hsv"} | {n: n for n in NOTATIONS}
_ROUNDING = 6  # A channel moves this far, out of 255, when HSL is written in whole numbers.


@lru_cache
def split_key(key: str) -> tuple[str, str]:
    """Returns the name and the notation: `--brand-hex` and `brandHex` both give brand and hex."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower())
    notations = ["", *(_SPELLINGS[word] for word in words if word in _SPELLINGS)]
    return " ".join(word for word in words if word not in _SPELLINGS), notations[-1]


def move_alpha_last(digits: str) -> str:
    """Turns ARGB or AARRGGBB, as Android and Paint.NET have it, into CSS."""
    width = 0 if len(digits) % 4 else len(digits) // 4
    return f"#{digits[width:]}{digits[:width]}"


def differ_by_rounding(colour: Colour, other: Colour) -> bool:
    pairs = zip(channels(colour), channels(other), strict=True)
    return all(abs(ours - theirs) <= _ROUNDING for ours, theirs in pairs)
