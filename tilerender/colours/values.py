"""Colour values, as "#rrggbb". ColorAide reads CSS, and is imported only when needed."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import floor, inf
from typing import TYPE_CHECKING

from ..base.errors import InputError, quote

if TYPE_CHECKING:
    from coloraide import Color

Colour = str
MAX_COLOURS = 1024  # In a palette.

_HEX = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")
# Every command imports this module, so these are compiled only when they are first used.
COOLORS = r"(?i)coolors\.co/(?:[\w-]+/)*?([0-9a-f]{6}(?:-[0-9a-f]{6})+)(?![\w-])"
_WORD = r"[\w-]+\([^()]*\)|#?[^\s,;|#\"'\[\]]+"
_LARGEST = 100_000  # Converting a colour far beyond this overflows.
_HALF = 0.5 + 1e-9  # Browsers round a half up, and a conversion may leave it just short.
# The ranges into which a browser forces each space's first channels, in ColorAide's units.
_ANY, _UNIT, _POSITIVE = (-inf, inf), (0, 1), (0, inf)
_RANGES: dict[str, tuple[tuple[float, float], ...]] = {
    "srgb": (_UNIT, _UNIT, _UNIT),
    "hsl": (_ANY, _UNIT, _UNIT),
    "hwb": (_ANY, _POSITIVE, _POSITIVE),
    "lab": ((0, 100),),
    "lch": ((0, 100), _POSITIVE),
    "oklab": (_UNIT,),
    "oklch": (_UNIT, _POSITIVE),
}


class Swatch(str):
    """A colour with what else is known of it. It compares as its "#rrggbb" alone."""

    name: str = ""  # These two are the palette's own.
    code: str = ""
    inks: tuple[float, ...] = ()  # Cyan, magenta, yellow and black, if it was given as those.
    muted_from: Colour | None = None  # It is a quieter form of this ink, and prints like it.
    of_a_tile: bool = False  # Even if it is grey, it prints as a tile does, and not as a line.

    def __repr__(self) -> str:
        """It shows every fact, so that a digest or a key made of it misses none."""
        facts = "".join(f", {name}={fact!r}" for name, fact in sorted(vars(self).items()))
        return f"Swatch({str(self)!r}{facts})" if facts else repr(str(self))


def annotate(colour: Colour, **facts: object) -> Swatch:
    """Returns a copy that knows these facts too."""
    copy = Swatch(colour)
    vars(copy).update(getattr(colour, "__dict__", {}), **facts)
    return copy


def facts_of(colour: Colour | None) -> Swatch:
    """Returns any colour as a swatch, whose facts may all be empty."""
    return colour if isinstance(colour, Swatch) else Swatch(colour or "")


class StrictPalette(tuple[Colour, ...]):
    """Two of these also differ by their names and inks, so that no cache takes one for another."""

    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def write_colour(colour: Colour) -> str:
    """Returns text that `parse_colour` reads as the same colour, with the same inks."""
    inks = " ".join(f"{ink:g}" for ink in facts_of(colour).inks)
    return f"device-cmyk({inks})" if inks else str(colour)


def parse_colour(value: object) -> Colour:
    """Parses any opaque CSS colour, hex digits without the #, or channels from 0 to 255."""
    colour, opacity = colour_and_opacity(value)
    if opacity < 1:
        raise InputError(f"{quote(value)} is see-through; give an opaque colour")
    return colour


def colour_and_opacity(value: object) -> tuple[Colour, float]:
    if isinstance(value, Swatch):
        return value, 1
    if isinstance(value, tuple) and len(value) == 3 and all(v in range(256) for v in value):
        return from_channels(value), 1
    text = " ".join(value.lower().split()) if isinstance(value, str) else ""
    if match := re.fullmatch(r"device-cmyk\((.*)\)", text):
        return _parse_inks(value, re.split(r"[\s,]+", match[1].strip())), 1
    if match := _HEX.fullmatch(text):
        digits = match[1]
        return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits)), 1
    return read_css_colour("#" + text if re.fullmatch(r"[0-9a-f]{8}", text) else text, value)


def read_css_colour(text: str, written: object = None) -> tuple[Colour, float]:
    """Returns the colour and its opacity. As in a browser, what lies outside sRGB is clipped."""
    from tinycss2.color3 import parse_color

    shown = quote(text if written is None else written)
    numbers = re.findall(r"(?:\d*+\.)?\d++(?:e[+-]?\d++)?", text.partition("(")[2])
    if any(abs(float(number)) > _LARGEST for number in numbers):
        raise InputError(f"{shown} has a number far too large for a colour")
    try:
        # ColorAide takes half a second to import, so names, hex and plain RGB do without it.
        if text.startswith("hsl") or not isinstance(rgba := parse_color(text), tuple):
            colour = _clamp(_load(text)).convert("srgb")
            rgba = *colour.coords(nans=False), colour.alpha()
        *shares, opacity = (min(max(share, 0), 1) for share in rgba)
        return from_channels([floor(255 * share + _HALF) for share in shares]), opacity
    except (ValueError, ArithmeticError):
        raise InputError(
            f"{shown} is not a colour; write one as CSS does, in hex such as '#1d3557', "
            "or in one word such as 'darkgreen'"
        ) from None


def parse_typed_colours(text: str) -> list[Colour]:
    if link := re.search(COOLORS, text):
        text = link[1]
    elif "://" in text:
        raise InputError(f"{quote(text.strip())} is not a Coolors link with the colours in it")
    return list(map(parse_colour, split_words(text)))


def split_words(text: str) -> list[str]:
    tokens = re.findall(_WORD, text)
    parts = (part for token in tokens for part in ([token] if "(" in token else token.split("-")))
    return [part for part in parts if part]


def is_colour_name(word: str) -> bool:
    from coloraide.css.color_names import from_name

    return from_name(word.lower()) is not None


def channels(colour: Colour) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def from_channels(values: Sequence[float]) -> Colour:
    return "#" + bytes(round(value) for value in values).hex()


def mix(colour: Colour, other: Colour, amount: float) -> Colour:
    """`colour` under a coat of `other` with that opacity."""
    if amount in (0, 1):  # The colour that is left keeps its inks.
        return other if amount else colour
    pairs = zip(channels(colour), channels(other), strict=True)
    return from_channels([ours + (theirs - ours) * amount for ours, theirs in pairs])


@lru_cache(maxsize=64)
def gradient(stops: tuple[Colour, ...], steps: int) -> tuple[Colour, ...]:
    """Returns evenly spaced colours from first to last. With enough stops, it picks from those."""
    if steps <= len(stops) or len(stops) == 1:
        return tuple(stops[round(i * (len(stops) - 1) / max(1, steps - 1))] for i in range(steps))
    blend = _load(stops[0]).steps(list(stops), steps=steps, space="oklch")
    # Unlike clipping, this keeps the lightness, so that the steps stay even.
    fitted = (colour.fit("srgb", method="raytrace", pspace="lch-d65") for colour in blend)
    return tuple(colour.convert("srgb").to_string(hex=True, alpha=False) for colour in fitted)


def _parse_inks(value: object, parts: list[str]) -> Swatch:
    try:
        inks = tuple(float(part.rstrip("%")) / (100 if "%" in part else 1) for part in parts)
    except ValueError:
        inks = ()
    if len(inks) != 4 or not all(0 <= ink <= 1 for ink in inks):
        raise InputError(f"{quote(value)} is not four inks from 0 to 1, or from 0% to 100%")
    return annotate(from_channels([255 * (1 - ink) * (1 - inks[3]) for ink in inks[:3]]), inks=inks)


def _load(text: str) -> "Color":
    from coloraide import Color

    return Color(text)


def _clamp(colour: "Color") -> "Color":
    for index, (least, most) in enumerate(_RANGES.get(colour.space(), ())):
        colour[index] = min(max(colour[index], least), most)  # `none` is NaN, and stays so.
    return colour
