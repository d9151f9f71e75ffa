"""From the options to a mosaic's picture, and to the tones that its tiles take from it."""

from ..compose.colours import Surround, list_beside
from ..model.reuse import reusable
from ..mosaic.detail import DetailLayout
from ..mosaic.foil import Foil
from ..mosaic.photograph import Framing, Part, Photograph
from ..mosaic.tones import Mosaic
from ..options.table import Options
from ..styling.colours import StrictPalette
from ..styling.theme import Theme, ThemeSource, load_theme
from .conflicts import is_surrounded_by_image, needs_nesting

_DEFAULT_CONTRAST = 3.0

_open_photograph = reusable(Photograph)


def resolve_picture(options: Options, theme: ThemeSource) -> DetailLayout:
    """Returns a mosaic's picture, in the form of the layout that follows it."""
    photograph = _open_photograph(options.image)
    # No theme shows through an opaque picture, so a new theme need not solve it again.
    behind = load_theme(theme).background if photograph.may_be_clear else "#ffffff"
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


def resolve_mosaic(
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
        foil = Foil(list_beside(theme, surround), is_round_letters)
    return Mosaic(
        picture.photograph, picture.framing, picture.cut_out, *colours, options.seed, foil
    )
