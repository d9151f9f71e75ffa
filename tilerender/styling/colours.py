"""Colour values, as "#rrggbb". ColorAide does the science, and is imported only when needed."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING

from ..model.errors import InputError, quoted

if TYPE_CHECKING:
    from coloraide import Color

Colour = str

_HEX = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")
_SHADE_STEP = 18  # In CIELAB lightness: enough to keep shades 15 apart along a gradient.
_DARKEST, _LIGHTEST = 12, 93


def parse_colour(value: object) -> Colour:
    """Any opaque CSS colour, or hex digits without the #."""
    text = value.strip().lower() if isinstance(value, str) else ""
    if match := _HEX.fullmatch(text):
        digits = match[1]
        return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
    try:
        colour = _load("#" + text if re.fullmatch(r"[0-9a-f]{8}", text) else text)
    except (ValueError, OverflowError):
        raise InputError(
            f"{quoted(value)} is not a colour; write one as CSS does, such as '#1d3557' or 'tomato'"
        ) from None
    if colour.alpha() < 1:
        raise InputError(f"{quoted(value)} is see-through; give an opaque colour")
    return _hex(colour)


def channels(colour: Colour) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def from_channels(values: Sequence[float]) -> Colour:
    return "#" + bytes(round(value) for value in values).hex()


def swatch(colour: Colour) -> str:
    """Two spaces on that colour, for a terminal. The caller resets the colour."""
    return "\x1b[48;2;{};{};{}m  ".format(*channels(colour))


def mix(colour: Colour, other: Colour, amount: float) -> Colour:
    """`colour` under a coat of `other` with that opacity."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return from_channels([ours + (theirs - ours) * amount for ours, theirs in pairs])


@lru_cache(maxsize=1024)
def readable_on(fill: Colour) -> Colour:
    """Black or white, whichever has more contrast (WCAG) with the fill."""
    return max("#000000", "#ffffff", key=_load(fill).contrast)


def blends(colour: Colour, other: Colour) -> bool:
    """Whether one all but vanishes on the other. Rough, so that it needs no colour library."""
    return max(abs(a - b) for a, b in zip(channels(colour), channels(other), strict=True)) < 20


@lru_cache(maxsize=4096)
def difference(colour: Colour, other: Colour) -> float:
    """The CIE76 colour difference."""
    return float(_load(colour).delta_e(other, method="76"))


@lru_cache(maxsize=64)
def gradient(stops: tuple[Colour, ...], steps: int) -> tuple[Colour, ...]:
    """Evenly spaced colours from first to last: the stops themselves, if there are enough."""
    if steps <= len(stops) or len(stops) == 1:
        return tuple(stops[round(i * (len(stops) - 1) / max(1, steps - 1))] for i in range(steps))
    return tuple(map(_hex, _load(stops[0]).steps(list(stops), steps=steps, space="oklch")))


@lru_cache(maxsize=1024)
def shades(colour: Colour, number: int) -> tuple[Colour, ...]:
    """Up to four shades a fixed lightness apart: the colour, darker, lighter, darkest."""
    if number == 1:
        return (colour,)
    base = _load(colour).convert("lch-d65")
    lightness = base["lightness"]
    offsets = [step * _SHADE_STEP for step in (0, -1, 1, -2)[:number]]
    if number == 2 and lightness < 45:
        offsets[1] *= -1
    lightness = min(max(lightness, _DARKEST - min(offsets)), _LIGHTEST - max(offsets))
    # Darkened yellow turns olive, so it leans towards orange as a painter's shadow would.
    yellowness = max(0.0, 1 - abs(base.get("hue", nans=False) - 88) / 40)

    def shade(offset: float) -> Colour:
        lean = min(0.0, lightness + offset - base["lightness"]) * yellowness
        hue = base.get("hue", nans=False) + 1.1 * lean
        return _hex(base.clone().set("lightness", lightness + offset).set("hue", hue))

    return tuple(map(shade, offsets))


def made_distinct(colours: Sequence[Colour]) -> tuple[Colour, ...]:
    """The colours, with any that rounding has made equal moved apart by the least amount."""
    result: dict[Colour, None] = {}
    for colour in colours:
        red, green, blue = channels(colour)
        nudged = (
            from_channels([red ^ (n >> 2 & 3), green ^ (n >> 4), blue ^ (n & 3)]) for n in count()
        )
        result[next(candidate for candidate in nudged if candidate not in result)] = None
    return tuple(result)


def _load(text: str) -> "Color":
    from coloraide import Color

    return Color(text)


def _hex(colour: "Color") -> Colour:
    fitted = colour.clone().fit("srgb", method="raytrace", pspace="lch-d65")
    return fitted.convert("srgb").to_string(hex=True, alpha=False)
