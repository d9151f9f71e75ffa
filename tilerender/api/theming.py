"""Applies the options to a theme, and paints the tiling by it."""

from dataclasses import replace

from ..colouring.schemes import SCHEMES
from ..model.arrangement import Arrangement
from ..model.errors import warn
from ..model.window import Window
from ..paint.lab import difference
from ..paint.paint import Paint
from ..styling.palette import load_palette
from ..styling.theme import Theme, ThemeSource, is_built_in, load_theme
from .options import Options

_LEGIBLE = 25  # In CIE76.
_LARGE_FROM_SIDE = 129
_LARGEST_DRAWN_WHOLE = 2**15


def theme_for(source: ThemeSource, options: Options, window: Window) -> Theme:
    theme = load_theme(source)
    if options.palette is not None:
        theme = replace(theme, palette=load_palette(options.palette))
    if options.shape and options.shape != theme.shape:
        theme = replace(theme, shape=options.shape, weight=0.0)
    if options.supertiles is not None:
        # The lines cover no tile, so every gap widens to make room. Numbers need theirs too.
        widest = 0.26 if options.labels else 0.4
        width = min(options.supertiles * (window.longer_side / 64) ** 0.6, widest)
        theme = replace(theme, supertiles=width, gap=max(theme.gap, width))
    if not is_built_in(source) and difference(theme.ink, theme.background) < _LEGIBLE:
        warn(f"the ink of the theme '{theme.name}' hardly shows on its background; set ink too")
    return theme


def paint_for(
    arrangement: Arrangement, theme: Theme, own: bool, options: Options, window: Window
) -> Paint:
    """`own` says that the theme is the user's."""
    scheme = options.colouring or _scheme_of(theme, arrangement, window)
    colouring = SCHEMES[scheme](arrangement, len(theme.palette), options.seed)
    return Paint.from_palette(colouring, theme.palette, own or options.palette is not None)


def _scheme_of(theme: Theme, arrangement: Arrangement, window: Window) -> str:
    # A window matches the whole picture, wherever there can be one.
    side = arrangement.whole.longer_side
    side = side if side <= _LARGEST_DRAWN_WHOLE else window.longer_side
    if arrangement.mixed:
        scheme = theme.mixed_colouring or theme.colouring
    else:
        scheme = (theme.large_colouring if side >= _LARGE_FROM_SIDE else None) or theme.colouring
    if scheme == "level" and not arrangement.recursion:
        warn(
            f"the theme '{theme.name}' colours by level, which needs the recursion of a side "
            "2^n; this tiling gets 'spread'"
        )
        return "spread"
    return scheme
