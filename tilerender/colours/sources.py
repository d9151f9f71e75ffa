"""Where tiles get their colours: from a scheme and a palette, or from the user's own fills.

A mosaic's picture is a source too, and any of them may have a surround.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.errors import ConflictError, InputError, locate_errors, warn
from ..base.registry import Registry
from ..base.vocabulary import SCHEME_NAMES
from ..tiling.adjacency import distinct_pairs
from ..tiling.arrangement import Arrangement, Forecast, Listed
from ..tiling.tiles import ELBOW, Array
from ..tiling.window import Window
from .indices import Table, every_pair, require_colours
from .lab import as_rgb
from .own import make_scheme, paint_with_fills
from .paint import Paint, paint_stage
from .rule import CLEAR, LEAST, keep_apart, measure_gaps, near_shades, warn_of_close_colours
from .schemes import BUILT_IN, ColouringSettings, Scheme, spread_evenly
from .values import Colour

SCHEMES = Registry(SCHEME_NAMES, {scheme.name: scheme for scheme in BUILT_IN}, make_scheme)

LARGEST_TABLE = 256  # Past this side the interactive page holds a formula, and no list of colours.
_LARGE_FROM_SIDE = 129
_LARGEST_DRAWN_WHOLE = 2**15
_NEEDS_RECURSION = "needs the recursion of a side 2^n in tiles of one size"
_ENOUGH_WITHOUT_SHADES = 4


class ColourSource(ABC):
    """It compares by value where it can, so that a changed figure may reuse its paint."""

    @abstractmethod
    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        """Returns the colours of at least the tiles in the window."""

    def require_suits(self, board: Forecast, window: Window) -> None:
        """Raises if it cannot paint such a board."""
        return None

    def is_formula_on(self, board: Forecast) -> bool:
        """Tells whether painting that board costs nothing, however large it is."""
        return False

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        """Paints the earlier states of a tiling whose tiles divide."""
        return [paint_stage(final, stage) for stage in stages]

    def paint_for_any_hole(self, final: Paint, window: Window) -> Paint | None:
        """Returns a paint of Golomb's board that the interactive page can keep as the hole moves,
        or None if the hole must stay."""
        return None

    def find_in_picture(self, point: tuple[float, float], board: Window) -> tuple[float, float]:
        """Turns shares of the board's height and width into shares of the picture's."""
        return point

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        """Returns what the options of colour came to, for the studio to show."""
        return {}


@dataclass(frozen=True)
class SchemeColours(ColourSource):
    palette: tuple[Colour, ...]
    own_palette: bool  # The user's colours are moved less than a built-in theme's.
    seed: int
    scheme: Scheme
    large_scheme: Scheme | None = None
    mixed_scheme: Scheme | None = None
    theme: str | None = None  # The name of the theme that chose the schemes, unless the user did.
    is_usual: bool = False  # The user gave only a palette, so our choices get no warnings.

    def with_scheme(self, scheme: Scheme) -> SchemeColours:
        return replace(self, scheme=scheme, large_scheme=None, mixed_scheme=None)

    def give_way(self, scheme: Scheme, reason: str) -> Scheme:
        """Returns what replaces a theme's scheme that does not suit. The user's is refused."""
        if not self.theme:
            raise ConflictError(f"{scheme.title} {reason}; choose another, such as 'spread'")
        warn(f"the theme '{self.theme}' has {scheme.title}, which {reason}; this gets 'spread'")
        return SCHEMES.find("spread")

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        scheme, palette = self._choose_for(arrangement, window), self.palette
        if scheme.needs_recursion and not arrangement.recursion:
            scheme = self.give_way(scheme, _NEEDS_RECURSION)
        extent = _choose_extent(arrangement, window)
        settings = ColouringSettings(len(palette), self.seed, extent, palette, window)
        colouring = scheme.colour(arrangement, settings)
        if self.own_palette and not self.theme:  # Whoever names both may count on exact colours.
            with locate_errors("palette"):
                require_colours(colouring.colours_needed, len(palette), scheme.title)
        clear = LEAST if self.is_usual else CLEAR
        return Paint.from_palette(colouring, palette, self.own_palette, clear)

    def require_suits(self, board: Forecast, window: Window) -> None:
        if board.depth is None and not self.theme and self.scheme.needs_recursion:
            self.give_way(self.scheme, _NEEDS_RECURSION)

    def is_formula_on(self, board: Forecast) -> bool:
        return bool(board.depth) and self.scheme in BUILT_IN

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        """A user's function can colour any tile. Otherwise a tile follows its centre."""
        if final.colouring.rgb is None:
            return [paint_stage(final, stage, self.palette) for stage in stages]
        same = self.with_scheme(self._choose_for(final.colouring.arrangement, window))
        return [same.paint(stage, stage.whole) for stage in stages]

    def paint_for_any_hole(self, final: Paint, window: Window) -> Paint:
        arrangement = final.colouring.arrangement
        if final.colouring.formula or arrangement.whole.rows <= LARGEST_TABLE:
            return final
        paint = self.with_scheme(self.scheme).paint(arrangement, window)
        if paint.colouring.formula:
            return paint
        if not self.is_usual:
            warn(
                f"past side {LARGEST_TABLE} the interactive page cannot work out "
                f"{self.scheme.title}, and colours by level"
            )
        return self.with_scheme(SCHEMES.find("level")).paint(arrangement, window)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return {"colouring": self._choose_for(arrangement, window).name}

    def _choose_for(self, arrangement: Arrangement, window: Window) -> Scheme:
        if arrangement.mixed:
            return self.mixed_scheme or self.scheme
        extent = _choose_extent(arrangement, window)
        side = math.isqrt(arrangement.area) if arrangement.region else extent.longer_side
        return (self.large_scheme if side >= _LARGE_FROM_SIDE else None) or self.scheme


class OwnFills(ColourSource):
    """A sequence, a mapping or a function. It compares by identity, whatever it holds."""

    def __init__(self, fills: Any) -> None:
        self._fills = fills

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        return paint_with_fills(arrangement, window, self._fills)

    def paint_for_any_hole(self, final: Paint, window: Window) -> Paint | None:
        whole = final.colouring.arrangement.whole
        return final if window == whole and whole.rows <= LARGEST_TABLE else None

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnFills, (None,)  # A figure is painted by then, and a lambda would not pickle.


def _choose_extent(board: Arrangement, window: Window) -> Window:
    """A window is coloured as the whole board is, unless that is too large ever to be drawn."""
    return board.whole if board.mixed or board.whole.longer_side <= _LARGEST_DRAWN_WHOLE else window


@dataclass(frozen=True)
class Surrounded(ColourSource):
    """The `inner` colours stay on the tiles of the region's subject, and the others take the
    palette or shades of it."""

    inner: ColourSource
    palette: tuple[Colour, ...]
    seed: int
    least_difference: float  # In CIE76.
    swapped: bool  # It is the subject that takes the palette.

    def require_suits(self, board: Forecast, window: Window) -> None:
        self.inner.require_suits(board, window)

    def find_in_picture(self, point: tuple[float, float], board: Window) -> tuple[float, float]:
        return self.inner.find_in_picture(point, board)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return self.inner.list_choices(arrangement, window) | {"surround": self.palette}

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        if not (region := arrangement.region) or region.subject is None:
            raise InputError("surround is tiled with its region; give it beside region or word")
        first = self.inner.paint(arrangement, window)
        count, tiles, least = len(first.rgb), arrangement.all(), self.least_difference
        colours = _shade_palette(self.palette)
        second = spread_evenly(arrangement, ColouringSettings(len(colours), self.seed)).in_order()
        inner, outer = first.colouring.in_order(), second.astype(int) + count
        inner, outer = (outer, inner) if self.swapped else (inner, outer)
        inside = region.subject[tiles.square(ELBOW)]
        rows = np.where(inside, inner, outer)
        beyond = np.where(region.contour.crosses(tiles), outer, rows) if region.contour else rows
        # The two pieces of a cut tile touch, and either may touch either piece of a neighbour.
        sides, (one, other) = (rows, beyond) if region.contour else (rows,), arrangement.pairs().T
        found = [(near[one], far[other]) for near in sides for far in sides]
        pairs = distinct_pairs(np.hstack([(rows, beyond), *found]).T)
        rgb = np.concatenate([first.rgb, colours])
        across = pairs[(pairs[:, 0] < count) & (pairs[:, 1] >= count)]
        # The user's own colours may be as close as they like, unless an option says otherwise.
        bound = pairs[pairs[:, 1] >= count] if least > LEAST else across
        too_close = np.isin(np.arange(len(rgb)), bound[measure_gaps(rgb, bound) < least])
        rgb = keep_apart(rgb, pairs, least, free=too_close & (np.arange(len(rgb)) >= count))
        if not first.pictorial:
            advice = "; the region will not stand out from its surround"
            warn_of_close_colours(rgb, across, CLEAR, advice)
        colouring = replace(first.colouring, rule=Table(arrangement, rows), repeats=False)
        absent = None if first.absent is None else first.absent & (rows < count)
        both = replace(first, colouring=colouring, rgb=rgb, pairs=pairs, absent=absent)
        return replace(both, beyond=beyond).recognise(self.palette, first_row=count)


def _shade_palette(palette: tuple[Colour, ...]) -> Array:
    colours = as_rgb(palette)
    if len(colours) < _ENOUGH_WITHOUT_SHADES:
        numbers = np.arange(4 * len(colours))
        shades = near_shades(colours[numbers // 4], numbers % 4)
        return keep_apart(shades, every_pair(len(shades)), LEAST)
    warn_of_close_colours(colours, every_pair(min(len(colours), 32)), LEAST)
    return colours
