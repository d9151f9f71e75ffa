"""Rewrites the values of modern CSS in the older forms that resvg reads."""

import re
from functools import lru_cache
from math import pi
from typing import Any

import tinycss2

from ...model.errors import InputError, quote, warn
from ...styling.colours import read_css_colour

FALLBACK_FONT = "FiraGO"

_COLOUR_PROPERTIES = re.compile(r"fill|stroke|background|((stop|flood|lighting|background)-)?color")
_KEYWORDS = {"currentcolor": "currentColor"}
_KEYWORDS |= {word: word for word in ("none", "inherit", "context-fill", "context-stroke")}
_SEPARATORS = ("whitespace", "literal")
_DEGREES = {"rad": 180 / pi, "grad": 0.9, "turn": 360}
_ONE_AXIS = {
    "translatex": "translate({} 0)",
    "translatey": "translate(0 {})",
    "scalex": "scale({} 1)",
    "scaley": "scale(1 {})",
    "rotatez": "rotate({})",
    "skewx": "skewX({})",
    "skewy": "skewY({})",
}


def normalise_value(name: str, value: str) -> str | None:
    """Returns None for a value that is to be passed over, so that a weaker one applies."""
    if name.startswith("-") or not value:
        return None
    value = re.sub(r"""url\(\s*["']?(#.*?)["']?\s*\)""", r"url(\1)", value)
    if _COLOUR_PROPERTIES.fullmatch(name):
        return _normalise_paint(value)
    if name == "transform":
        return _normalise_transform(value)
    if name == "d":
        return value.removeprefix("path(").strip("\"') ")
    if name in ("font", "font-family") and value != "inherit":
        return f"{value}, {FALLBACK_FONT}"  # Without a font, resvg would leave the text out.
    return value


@lru_cache(maxsize=1024)
def _normalise_paint(value: str) -> str | None:
    """Colours become `#rrggbb`, or `#rrggbbaa` if they are see-through."""
    if value.startswith("url("):
        link, _, fallback = value.partition(")")
        return f"{link}) {_normalise_paint(fallback.strip()) or 'none'}"
    # An editor may follow a colour with its value in another space, which browsers do not use.
    value = re.split(r"\s+(?:icc-color|device-cmyk)\(", value.lower())[0]
    if match := re.fullmatch(r"light-dark\(\s*([^(),]+(?:\([^()]*\))?)\s*,.*\)", value):
        value = match[1].strip()
    if value in _KEYWORDS:
        return _KEYWORDS[value]
    try:
        colour, opacity = read_css_colour(value)
        return colour if opacity == 1 else f"{colour}{round(255 * opacity):02x}"
    except InputError:
        if "(" in value:
            warn(f"the SVG's colour {quote(value)} cannot be read, and is passed over")
        return None


def _normalise_transform(value: str) -> str | None:
    """As an attribute, a transform has no units."""
    steps = []
    for token in tinycss2.parse_component_value_list(value):
        if token.type == "function":
            arguments = (each for each in token.arguments if each.type not in _SEPARATORS)
            numbers = [_read_number(each) for each in arguments]
            form = _ONE_AXIS.get(token.lower_name, token.lower_name + "({})")
            is_flat = re.match(r"(matrix|translate|scale|rotate|skewX|skewY)\(", form)
            if None in numbers or not is_flat:
                warn(f"the SVG's transform {quote(value)} cannot be drawn, and is passed over")
                return None
            steps.append(form.format(" ".join(map(str, numbers))))
    return " ".join(steps)


def _read_number(token: Any) -> float | None:
    """Returns it in pixels or degrees, or None if it is a share of something else."""
    if token.type == "number":
        return float(token.value)
    if token.type == "dimension" and token.lower_unit in ("px", "deg", *_DEGREES):
        return float(token.value * _DEGREES.get(token.lower_unit, 1))
    return None
