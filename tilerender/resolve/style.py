"""From the options to a theme, and to where the tiles' colours come from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..compose.colours import Colours, OwnFills, SchemeColours, Surround
from ..compose.request import Style
from ..model.errors import locate_errors, warn
from ..model.reuse import reusable
from ..mosaic.detail import DetailLayout
from ..mosaic.foil import Foil, lighten_lost_colours
from ..mosaic.photograph import Framing, Part, Photograph
from ..mosaic.tones import Mosaic
from ..options.table import Options, default_theme
from ..paint.lab import difference, readable_on
from ..paint.rule import LEAST
from ..paint.schemes import SCHEMES
from ..scene.look import PageLook
from ..scene.shapes import SHAPES
from ..styling.colours import Colour, StrictPalette
from ..styling.palette import load_palette
from ..styling.theme import Theme, ThemeSource, is_built_in, load_theme
from .conflicts import is_surrounded_by_image, needs_nesting
from .page import load_typeface, warn_of_lost_logos

_LEGIBLE = 25  # In CIE76.
_DEFAULT_CONTRAST = 3.0
_ON_A_PICTURE = ("#fff8ec",)  # Letters are of this colour, unless a palette is given.

_open_photograph = reusable(Photograph)


def choose_theme(options: Options) -> ThemeSource:
    usual = default_theme(options.image is not None, options.repeat)
    return usual if options.theme is None else options.theme


def resolve_picture(options: Options) -> DetailLayout | None:
    """Returns a mosaic's picture, in the form of the layout that follows it."""
    if options.image is None:
        return None
    photograph = _open_photograph(options.image)
    # No theme shows through an opaque picture, so a new theme need not solve it again.
    behind = load_theme(choose_theme(options)).background if photograph.may_be_clear else "#ffffff"
    cut_out = options.transparent and photograph.may_be_clear
    emphasis = options.detail
    if emphasis is not None and not isinstance(emphasis, str | tuple):
        emphasis = _open_photograph(emphasis, "detail")
    framing, turns = _resolve_framing(options), not needs_nesting(options)
    return DetailLayout(photograph, framing, behind, cut_out, emphasis, turns)


def _resolve_framing(options: Options) -> Framing:
    keep = options.keep or (options.detail if isinstance(options.detail, tuple) else None)
    if isinstance(options.crop, tuple):
        return Framing(Part(*options.crop), keep)
    share = 1 / (options.crop or 1)
    return Framing(Part().narrow(share, share, keep), keep)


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
    return PageLook(theme, load_typeface("font", options.font), options.transparent)


def resolve_style(
    source: ThemeSource, options: Options, fills: OwnFills | None, picture: DetailLayout | None
) -> Style:
    look = resolve_look(source, options)
    surround = None if options.surround is None else _resolve_surround(options.surround, options)
    colours: Colours
    if picture:
        colours = _resolve_mosaic(look.theme, options, picture, surround)
    else:
        own_theme, theme = not is_built_in(source), look.theme
        if options.word is not None and not (own_theme or options.palette):
            theme = _adapt_to_letters(theme, surround, options.transparent)
        colours = fills or _resolve_scheme(theme, options, own_theme)
    return Style(look, SHAPES.find(look.theme.shape), colours, surround, options.supertiles)


def _adapt_to_letters(theme: Theme, surround: Surround | None, transparent: bool) -> Theme:
    if not surround and (theme.ground or transparent):  # No page shows beside the tiles.
        return theme
    return replace(
        theme, palette=lighten_lost_colours(theme.palette, _list_beside(theme, surround))
    )


def _list_beside(theme: Theme, surround: Surround | None) -> tuple[Colour, ...]:
    """Returns the colours on the other side of a region's edge."""
    return surround.palette if surround else (theme.background,)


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


def _resolve_mosaic(
    theme: Theme, options: Options, picture: DetailLayout, surround: Surround | None
) -> Mosaic:
    usual = "natural" if options.theme is None else theme.tones
    has_palette = options.palette is not None and not is_surrounded_by_image(options)
    tones = options.tones or ("ramp" if has_palette else usual)
    contrast = _DEFAULT_CONTRAST if options.contrast is None else options.contrast
    colours = tones, contrast, StrictPalette(theme.palette), theme.background
    foil = None
    if tones != "exact" and (options.word is not None or is_surrounded_by_image(options)):
        is_round_letters = bool(surround and surround.swapped) != options.invert
        foil = Foil(_list_beside(theme, surround), is_round_letters)
    return Mosaic(
        picture.photograph, picture.framing, picture.cut_out, *colours, options.seed, foil
    )
