"""The paint stage. Tiles get their colours from a scheme, the user's fills or a picture."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..colouring.schemes import ColouringSettings, Scheme
from ..model.arrangement import Arrangement
from ..model.errors import InputError, locate_errors, warn
from ..model.reuse import reusable
from ..model.window import Window
from ..paint.paint import Paint
from ..paint.schemes import SCHEMES
from ..styling.colours import Colour
from ..styling.theme import Theme

if TYPE_CHECKING:
    from ..mosaic.tones import Mosaic

_LARGE_FROM_SIDE = 129
_LARGEST_DRAWN_WHOLE = 2**15


class SchemeColours(NamedTuple):
    palette: tuple[Colour, ...]
    own_palette: bool  # The user's colours are moved less than a built-in theme's.
    seed: int
    scheme: Scheme
    large_scheme: Scheme | None = None
    mixed_scheme: Scheme | None = None
    theme: str | None = None  # The name of the theme that chose the schemes, unless the user did.

    def choose_scheme(self, mixed: bool, side: int) -> Scheme:
        if mixed:
            return self.mixed_scheme or self.scheme
        return (self.large_scheme if side >= _LARGE_FROM_SIDE else None) or self.scheme


class OwnFills:
    """A sequence, a mapping or a function. It compares by identity, whatever it holds."""

    def __init__(self, fills: Any) -> None:
        self.fills = fills

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnFills, (None,)  # A figure is painted by then, and a lambda would not pickle.


class Surround(NamedTuple):
    palette: tuple[Colour, ...]
    seed: int
    least_difference: float  # In CIE76.
    swapped: bool  # The palette is for the region, and the picture for the rest.


Colours: TypeAlias = "SchemeColours | OwnFills | Mosaic"


@reusable
def paint_tiles(
    arrangement: Arrangement, window: Window, colours: Colours, surround: Surround | None
) -> Paint:
    if isinstance(colours, SchemeColours):
        paint = _paint_by_scheme(arrangement, window, colours)
    elif isinstance(colours, OwnFills):
        from ..paint.fills import paint_with_fills

        paint = paint_with_fills(arrangement, window, colours.fills)
    else:
        paint = colours.paint(arrangement)
    if not surround:
        return paint
    if not arrangement.region or arrangement.region.subject is None:
        raise InputError("surround is tiled with its region; give it beside region or word")
    from ..paint.surround import paint_surround

    with locate_errors("surround"):
        return paint_surround(paint, arrangement.region, *surround)


def list_beside(theme: Theme, surround: Surround | None) -> tuple[Colour, ...]:
    """Returns the colours on the other side of a region's edge."""
    return surround.palette if surround else (theme.background,)


def part_to_suit(whole: Window, window: Window, mixed: bool) -> Window:
    """A window is coloured as the whole board is, unless that is too large ever to be drawn."""
    return whole if mixed or whole.longer_side <= _LARGEST_DRAWN_WHOLE else window


def scheme_for(arrangement: Arrangement, window: Window, colours: SchemeColours) -> Scheme:
    seen = part_to_suit(arrangement.whole, window, arrangement.mixed)
    side = math.isqrt(arrangement.area) if arrangement.region else seen.longer_side
    return colours.choose_scheme(arrangement.mixed, side)


def _paint_by_scheme(arrangement: Arrangement, window: Window, colours: SchemeColours) -> Paint:
    seen = part_to_suit(arrangement.whole, window, arrangement.mixed)
    scheme = scheme_for(arrangement, window, colours)
    if scheme.needs_recursion and not arrangement.recursion:
        warn(
            f"the theme '{colours.theme}' colours by {scheme.name}, which needs the recursion of "
            "a side 2^n; this tiling gets 'spread'"
        )
        scheme = SCHEMES.find("spread")
    scheme.require_colours(len(colours.palette))
    settings = ColouringSettings(len(colours.palette), colours.seed, seen, colours.palette, window)
    colouring = scheme.colour(arrangement, settings)
    return Paint.from_palette(colouring, colours.palette, colours.own_palette)
