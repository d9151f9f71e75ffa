"""Where tiles get their colours: from a scheme and a palette, or from the user's own fills.

A mosaic's picture is a source too.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..base.errors import ConflictError, locate_errors, needs_recursion, warn
from ..tiling.arrangement import Arrangement, Forecast, Listed
from ..tiling.window import Window
from .fills import paint_with_fills
from .lab import as_rgb
from .paint import Paint, paint_stage
from .registry import BUILT_IN, SCHEMES
from .schemes import ColouringSettings, Scheme
from .values import Colour

LARGEST_TABLE = 256  # Past this side the interactive page holds a formula, and no list of colours.
_LARGE_FROM_SIDE = 129
_LARGEST_DRAWN_WHOLE = 2**15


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

    @property
    def aspect(self) -> float | None:
        """The width over the height, if the colours make a picture."""
        return None

    @property
    def drops_tiles(self) -> bool:
        """Whether it may leave tiles out."""
        return False

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        """Paints the earlier states of a tiling whose tiles divide."""
        return [paint_stage(final, stage, as_rgb(())) for stage in stages]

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

    def choose_scheme(self, mixed: bool, side: int) -> Scheme:
        if mixed:
            return self.mixed_scheme or self.scheme
        return (self.large_scheme if side >= _LARGE_FROM_SIDE else None) or self.scheme

    def with_scheme(self, scheme: Scheme) -> SchemeColours:
        return replace(self, scheme=scheme, large_scheme=None, mixed_scheme=None)

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        scheme = self._choose_for(arrangement, window)
        if scheme.needs_recursion and not arrangement.recursion:
            warn(
                f"the theme '{self.theme}' colours by {scheme.name}, which needs the recursion of "
                "a side 2^n; this tiling gets 'spread'"
            )
            scheme = SCHEMES.find("spread")
        scheme.require_colours(len(self.palette))
        extent = _choose_extent(arrangement.whole, window, arrangement.mixed)
        settings = ColouringSettings(len(self.palette), self.seed, extent, self.palette, window)
        colouring = scheme.colour(arrangement, settings)
        return Paint.from_palette(colouring, self.palette, self.own_palette)

    def require_suits(self, board: Forecast, window: Window) -> None:
        if board.depth is None and not self.theme and self.scheme.needs_recursion:
            what = f"colouring '{self.scheme.name}'"
            raise ConflictError(needs_recursion(what, "choose another, such as 'spread'"))
        # Elsewhere a theme's choice of scheme depends on how the tiling turns out.
        if board.depth or not self.theme:
            side = _choose_extent(board.whole, window, False).longer_side
            with locate_errors("palette"):
                self.choose_scheme(False, side).require_colours(len(self.palette), board.depth)

    def is_formula_on(self, board: Forecast) -> bool:
        return bool(board.depth) and self.scheme in BUILT_IN

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        """A user's function can colour any tile. Otherwise a tile follows its centre."""
        if final.colouring.rgb is None:
            return [paint_stage(final, stage, as_rgb(self.palette)) for stage in stages]
        same = self.with_scheme(self._choose_for(final.colouring.arrangement, window))
        return [same.paint(stage, stage.whole) for stage in stages]

    def paint_for_any_hole(self, final: Paint, window: Window) -> Paint:
        arrangement = final.colouring.arrangement
        if final.colouring.formula or arrangement.whole.rows <= LARGEST_TABLE:
            return final
        paint = self.with_scheme(self.scheme).paint(arrangement, window)
        if paint.colouring.formula:
            return paint
        warn(
            f"past side {LARGEST_TABLE} the interactive page cannot work out the colouring "
            f"'{self.scheme.name}', and colours by level"
        )
        return self.with_scheme(SCHEMES.find("level")).paint(arrangement, window)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return {"colouring": self._choose_for(arrangement, window).name}

    def _choose_for(self, arrangement: Arrangement, window: Window) -> Scheme:
        extent = _choose_extent(arrangement.whole, window, arrangement.mixed)
        side = math.isqrt(arrangement.area) if arrangement.region else extent.longer_side
        return self.choose_scheme(arrangement.mixed, side)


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


def _choose_extent(whole: Window, window: Window, mixed: bool) -> Window:
    """A window is coloured as the whole board is, unless that is too large ever to be drawn."""
    return whole if mixed or whole.longer_side <= _LARGEST_DRAWN_WHOLE else window
