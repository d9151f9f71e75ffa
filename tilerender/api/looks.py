"""Applies the options to a theme, and colours the tiling by it."""

from dataclasses import replace
from pathlib import Path

from ..colouring.schemes import SCHEMES
from ..model.errors import warn
from ..model.tiling import Tiling
from ..scene.fonts import Typeface
from ..scene.look import Look
from ..styling.colours import difference
from ..styling.palette import load_palette, warn_of_close_colours
from ..styling.theme import load_theme, names_a_file
from .options import Options

_LEGIBLE = 25  # In CIE76.


def look_for(tiling: Tiling, name: str | Path, options: Options) -> Look:
    theme = load_theme(name)
    if options.palette is not None:
        theme = replace(theme, palette=load_palette(options.palette))
    if options.shape and options.shape != theme.shape:
        theme = replace(theme, shape=options.shape, weight=0.0)
    if options.supertiles is not None:
        colour = theme.supertile_colour or theme.ground or theme.ink
        theme = replace(theme, supertiles=options.supertiles, supertile_colour=colour)
    scheme = options.colouring or theme.colouring
    if scheme == "level" and tiling.depth is None and not options.colouring:
        warn(
            f"the theme '{theme.name}' colours by level, which needs the recursion of a side "
            "2^n; this tiling gets 'spread'"
        )
        scheme = "spread"
    colouring = SCHEMES[scheme](tiling, len(theme.palette), options.seed)
    if (options.palette is not None or names_a_file(name)) and not colouring.gradient:
        warn_of_close_colours(theme.palette[: colouring.hues])
    if names_a_file(name) and difference(theme.ink, theme.background) < _LEGIBLE:
        warn(f"the ink of the theme '{theme.name}' hardly shows on its background; set ink too")
    return Look(theme, colouring, Typeface.load(options.font), options.transparent)
