"""The first stage: from the flat options to a kind of board and a request, with every default.

No tile is laid or painted here.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from ..base.errors import ConflictError, InputError, locate_errors, warn
from ..base.reuse import reusable
from ..base.vocabulary import Length, count_of
from ..colours.lab import difference, readable_on
from ..colours.rule import LEAST
from ..colours.sources import SCHEMES, ColourSource, OwnFills, SchemeColours, Surrounded
from ..colours.values import StrictPalette
from ..draw.drawing import View
from ..draw.look import PageLook
from ..draw.scene import Group
from ..draw.shapes import SHAPES
from ..draw.theme import Theme, ThemeSource, is_built_in, load_theme
from ..draw.typeface import Typeface, printable
from ..page.layout import keep_legible
from ..page.setup import PageSetup, Sides
from ..page.words import Words
from ..readers.palettes import load_palette
from ..tiling.window import PLAIN, Shading, Window
from .kinds import default_theme, find_any_conflict, find_kind
from .kinds.base import Kind, Request, Style
from .options.table import ONLY_OF_SHEETS, Options
from .options.values import BareLength, Preferred

_LEGIBLE = 25  # In CIE76.
_ON_A_PICTURE = ("#fff8ec",)  # Letters are of this colour, unless a palette is given.
_WIDEST_COLUMN = 200  # A bare width below this was probably meant in mm, for a printed column.


def resolve(options: Options) -> tuple[Kind, Request]:
    require_no_conflict(options)
    kind = find_kind(options)
    if options.paper:  # A picture has its say on any kind of board.
        shaping = kind if options.image is None else find_kind(Options(image=options.image))
        options = shaping.fit_to_paper(options)
    themes = [choose_theme(options), *filter(None, [options.dark_theme])]
    styles = tuple(_resolve_style(kind, theme, options) for theme in themes)
    page = resolve_page(options)
    words = resolve_words(options, page, [style.look for style in styles])
    request = Request(options, styles, page, words, load_icc(options), _resolve_view(options))
    board = kind.from_options(options, request)
    return board, board.adapt_request(request)


def require_no_conflict(options: Options) -> None:
    if conflict := find_any_conflict(options):
        raise ConflictError(conflict.message)
    if name := options.find(" ".join(ONLY_OF_SHEETS)):
        raise ConflictError(f"{name} is for a sheet; list its figures in a recipe, or use sheet()")


def choose_theme(options: Options) -> ThemeSource:
    return default_theme(options) if options.theme is None else options.theme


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
    given = {key: getattr(options, key) for key in ("gap", "radius", "weight", "ink")}
    theme = replace(theme, **{key: value for key, value in given.items() if value is not None})
    is_faint = difference(theme.ink, theme.background) < _LEGIBLE
    if is_faint and (options.ink or not is_built_in(source)):
        warn(
            f"the ink {options.ink} hardly shows on the page, which is {theme.background}"
            if options.ink
            else f"the ink of the theme '{theme.name}' hardly shows on its background; set ink too"
        )
    typeface = _load_typeface("font", options)
    return PageLook(theme, typeface, options.transparent, exact_ink=options.ink is not None)


def _resolve_style(kind: type[Kind], source: ThemeSource, options: Options) -> Style:
    look, surround = resolve_look(source, options), _load_surround(options)
    colours: ColourSource
    if options.fills is not None:
        colours = reusable(OwnFills)(options.fills)
    elif options.image is not None:
        from .kinds.mosaic import take_colours

        colours = take_colours(look.theme, surround, options)
    else:
        scheme = _resolve_scheme(look.theme, options, own_theme=not is_built_in(source))
        page = () if look.theme.ground else (look.theme.background,)
        colours = kind.adapt_colours(scheme, surround or page)
    if surround:
        least = max(LEAST, 1.01 * (options.contrast or 0))
        colours = Surrounded(colours, surround, options.seed, least, options.surround == "image")
    return Style(look, SHAPES.find(look.theme.shape), colours)


def _load_surround(options: Options) -> StrictPalette:
    """Where the picture is the surround, the palette is for the shape."""
    given = (options.palette or _ON_A_PICTURE) if options.surround == "image" else options.surround
    with locate_errors("surround"):
        return StrictPalette(() if given is None else load_palette(given))


def _resolve_scheme(theme: Theme, options: Options, own_theme: bool) -> SchemeColours:
    common = StrictPalette(theme.palette), own_theme or options.palette is not None, options.seed
    if asked := ("minimal" if options.blank else options.colouring):
        return SchemeColours(*common, SCHEMES.find(asked))
    if options.palette is not None and not options.find("theme dark_theme"):  # It is used whole.
        return SchemeColours(*common, SCHEMES.find("spread"), theme=theme.name, is_usual=True)
    large, mixed = (x and SCHEMES.find(x) for x in (theme.large_colouring, theme.mixed_colouring))
    return SchemeColours(*common, SCHEMES.find(theme.colouring), large, mixed, theme.name)


def _resolve_view(options: Options) -> View:
    return View(
        Window(0, 0, 0, 0),
        marked=options.image is None or options.hole is not None,
        labels=options.labels or options.keys,
        keyed=options.keys,
        coordinates=options.coordinates,
        quadrants=options.quadrants,
        step=options.step,
        placed=options.placed,
        shade=_resolve_shading(options),
        exploded=options.explode,
    )


def _resolve_shading(options: Options) -> Shading | None:
    shading, labels = options.shade or Shading(), options.cell_labels
    colours, needed = options.shade_colours or shading.colours, len(shading.symbols)
    if 0 < len(colours) < needed:
        raise InputError(
            f"shade-colours: the pattern has {needed} symbols, but there "
            f"{'are' if colours[1:] else 'is'} only {count_of(len(colours), 'colour')}"
        )
    if labels == ():
        if shading.symbols in ([], [PLAIN]):
            raise InputError("cell-labels: give a pattern such as 12/21, or add --shade three")
        labels = shading.pattern
    is_asked = options.shade or labels
    return shading._replace(colours=colours, labels=labels or ()) if is_asked else None


def resolve_page(options: Options) -> PageSetup:
    # The first of these that is given settles the page's pixels.
    across = options.paper and options.paper[0]
    sizes = {"paper": across, "width": options.width, "cell": options.cell}
    given = [(name, length) for name, length in sizes.items() if length]
    on_paper = any(length.unit != "px" for _, length in given)
    dpi, paper, landscape = options.dpi or (300 if on_paper else 96), None, options.landscape
    if not options.dpi:  # Whoever gives it knows how large a pixel is.
        _warn_of_missing_units(options, on_paper, dpi)
    if options.paper:
        width, height = (side.pixels(dpi) for side in options.paper)
        paper = (max(width, height), min(width, height)) if landscape else (width, height)
    sized_by = next(
        ((name, x.amount) if x.unit == "px" else ("dpi", dpi) for name, x in given), None
    )
    has_words = options.find("title subtitle caption legend logo")
    has_margin = any(side.amount for side in options.margin or ())
    return PageSetup(
        paper,
        options.cell.pixels(dpi) if options.cell else None,
        Sides(*(side.pixels(dpi) for side in options.margin)) if options.margin else None,
        options.bleed.pixels(dpi) if options.bleed else 0.0,
        options.crop_marks,
        options.fill_page,
        dpi,
        physical=on_paper or bool(options.dpi or options.cuts),
        width=options.width.pixels(dpi) if options.width else None,
        bordered=options.fill_page and has_margin and not has_words,
        resizable=sized_by == ("dpi", dpi) and not options.dpi and bool(paper),
        sized_by=sized_by,
    )


def _warn_of_missing_units(options: Options, on_paper: bool, dpi: float) -> None:
    """A bare number is in pixels, which are tiny in print."""
    doubtful: list[tuple[str, Length | None, str]] = []
    if options.width and options.width.amount < _WIDEST_COLUMN:
        doubtful += [("width", options.width, "mm")]
    if on_paper:
        doubtful += [
            ("title-size", options.title_size, "pt"),
            ("text-size", options.text_size, "pt"),
            ("logo-size", options.logo_size, "mm"),
            *(("margin", side, "mm") for side in dict.fromkeys(options.margin or ())),
        ]
    for name, length, unit in doubtful:
        if isinstance(length, BareLength) and length.amount:
            printed = length.amount / Length(1, unit).pixels(dpi)
            warn(
                f"{name} {length.amount:g} is in pixels, and prints as {printed:.3g} {unit}; "
                f"write {length.amount:g}{unit} or {length.amount:g}px"
            )


def resolve_words(options: Options, page: PageSetup, looks: Iterable[PageLook] = ()) -> Words:
    """It warns of a logo that would be lost on the page of one of the `looks`."""
    dpi, across = page.dpi, (options.align or "").rpartition("-")[2]
    title_size = options.title_size.pixels(dpi) if options.title_size else None
    is_preferred = isinstance(options.title_size, Preferred)
    words = Words(
        title=printable(options.title),
        subtitle=printable(options.subtitle),
        caption=printable(options.caption),
        legend=options.legend,
        logos=_load_logos(options, looks),
        at=options.title_at,
        title_typeface=_load_typeface("title_font", options) if options.title_font else None,
        title_size=None if is_preferred else title_size,
        preferred_title=title_size if is_preferred else None,
        text_size=options.text_size.pixels(dpi) if options.text_size else None,
        logo_size=options.logo_size.pixels(dpi) if options.logo_size else None,
        align=across if across in ("left", "centre", "right") else None,
    )
    return keep_legible(words, page)


def _load_logos(options: Options, looks: Iterable[PageLook]) -> tuple[Group, ...]:
    if not options.logo:
        return ()
    from ..page.logos import load_logo, warn_if_lost

    logos = tuple(map(reusable(load_logo), options.logo))
    pages = filter(None, (look.page for look in looks))  # What a clear one will lie on is unknown.
    for page, (logo, path) in product(pages, zip(logos, options.logo, strict=True)):
        reusable(warn_if_lost)(logo, path, page)
    return logos


def load_icc(options: Options) -> bytes | None:
    if not options.icc:
        return None
    from ..colours.press import load_profile

    with locate_errors("icc"):
        return load_profile(options.icc)


def _load_typeface(option: str, options: Options) -> Typeface:
    with locate_errors(option.replace("_", "-")):
        return Typeface.load(getattr(options, option))._replace(maths=options.tex_math)
