"""From the options to a theme, and to where the tiles' colours come from."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..compose.colours import Colours, OwnFills, SchemeColours, Surround, list_beside
from ..compose.request import Style
from ..model.errors import locate_errors, warn
from ..options.table import Options, default_theme
from ..paint.lab import difference, readable_on
from ..paint.rule import LEAST
from ..paint.schemes import SCHEMES
from ..scene.look import PageLook
from ..scene.shapes import SHAPES
from ..styling.colours import StrictPalette
from ..styling.palette import load_palette
from ..styling.theme import Theme, ThemeSource, is_built_in, load_theme
from .conflicts import is_surrounded_by_image
from .page import load_typeface, warn_of_lost_logos

if TYPE_CHECKING:
    from ..mosaic.detail import DetailLayout

_LEGIBLE = 25  # In CIE76.
_ON_A_PICTURE = ("#fff8ec",)  # Letters are of this colour, unless a palette is given.


def choose_theme(options: Options) -> ThemeSource:
    usual = default_theme(options.image is not None, options.repeat)
    return usual if options.theme is None else options.theme


def resolve_look(source: ThemeSource, options: Options) -> PageLook:
    theme = load_theme(source)
    if options.palette is not None:
        with locate_errors("palette"):
            theme = replace(theme, palette=load_palette(options.palette), large_colouring=None)
    if page := options.background:
        ink = theme.ink if difference(theme.ink, page) >= 2 * _LEGIBLE else readable_on(page)
        theme = replace(theme, background=page, ink=ink)
    if options.shape and options.shape != theme.shape:
        theme = replace(theme, shape=options.shape, weight=0.0)
    keys = {
        "gap": options.gap,
        "radius": options.radius,
        "weight": options.weight,
        "ink": options.ink,
    }
    given: dict[str, Any] = {key: value for key, value in keys.items() if value is not None}
    theme = replace(theme, **given)
    if (options.ink or not is_built_in(source)) and difference(
        theme.ink, theme.background
    ) < _LEGIBLE:
        warn(
            f"the ink {options.ink} hardly shows on the page, which is {theme.background}"
            if options.ink
            else f"the ink of the theme '{theme.name}' hardly shows on its background; set ink too"
        )
    if not options.transparent:  # What a clear page will lie on is not known.
        warn_of_lost_logos(options, theme.background)
    typeface = load_typeface("font", options.font)
    return PageLook(theme, typeface, options.transparent, exact_ink=options.ink is not None)


def resolve_style(
    source: ThemeSource, options: Options, fills: OwnFills | None, picture: DetailLayout | None
) -> Style:
    look = resolve_look(source, options)
    surround = None if options.surround is None else _resolve_surround(options.surround, options)
    colours: Colours
    if picture:
        from .mosaics import resolve_mosaic

        colours = resolve_mosaic(look.theme, options, picture, surround)
    else:
        own_theme, theme = not is_built_in(source), look.theme
        if options.word is not None and not (own_theme or options.palette):
            theme = _adapt_to_letters(theme, surround, options.transparent)
        colours = fills or _resolve_scheme(theme, options, own_theme)
    return Style(look, SHAPES.find(look.theme.shape), colours, surround, options.supertiles)


def _adapt_to_letters(theme: Theme, surround: Surround | None, transparent: bool) -> Theme:
    from ..mosaic.foil import lighten_lost_colours

    if not surround and (theme.ground or transparent):  # No page shows beside the tiles.
        return theme
    return replace(theme, palette=lighten_lost_colours(theme.palette, list_beside(theme, surround)))


def _resolve_surround(given: str | Path | tuple[str, ...], options: Options) -> Surround:
    least, swapped = max(LEAST, 1.01 * (options.contrast or 0)), is_surrounded_by_image(options)
    with locate_errors("surround"):
        palette = load_palette((options.palette or _ON_A_PICTURE) if swapped else given)
    return Surround(StrictPalette(palette), options.seed, least, swapped)


def _resolve_scheme(theme: Theme, options: Options, own_theme: bool) -> SchemeColours:
    common = StrictPalette(theme.palette), own_theme or options.palette is not None, options.seed
    if asked := ("minimal" if options.blank else options.colouring):
        return SchemeColours(*common, SCHEMES.find(asked))
    large, mixed = (x and SCHEMES.find(x) for x in (theme.large_colouring, theme.mixed_colouring))
    return SchemeColours(*common, SCHEMES.find(theme.colouring), large, mixed, theme.name)
