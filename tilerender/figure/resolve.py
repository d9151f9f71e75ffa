"""The first stage: from the flat options to a kind of board and a request, with every default.

No tile is laid or painted here.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.errors import (
    ConflictError,
    InputError,
    collect_warnings,
    locate_errors,
    unknown_name_error,
    warn,
)
from ..base.reuse import reusable
from ..base.vocabulary import Length, count_of
from ..colours.lab import difference, readable_on
from ..colours.rule import LEAST
from ..colours.sources import SCHEMES, ColourSource, OwnFills, SchemeColours, Surrounded
from ..colours.values import StrictPalette
from ..draw.look import PageLook
from ..draw.scene import Group
from ..draw.shapes import SHAPES
from ..draw.theme import Theme, ThemeSource, is_built_in, load_theme
from ..draw.typeface import Typeface, printable
from ..page.layout import keep_legible
from ..page.setup import PageSetup, Sides
from ..page.words import Words
from ..readers.palettes import load_palette
from ..renderers.registry import engines
from ..tiling.window import PLAIN, Shading
from .kinds import default_theme, find_any_conflict, find_kind
from .kinds.base import Kind
from .options.table import ONLY_OF_SHEETS, Options
from .options.values import BareLength, Preferred
from .request import OutputSettings, Request, Sequence, Style, ViewSettings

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
    words, output = resolve_words(options, page), resolve_output(options, page.dpi)
    view, sequence = _resolve_view(options), _resolve_sequence(options)
    request = Request(styles, view, sequence, page, words, output, options.blank, options.mark)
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
        _warn_of_lost_logos(options, theme.background)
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
    return Style(look, SHAPES.find(look.theme.shape), colours, options.supertiles)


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


def _resolve_view(options: Options) -> ViewSettings:
    return ViewSettings(
        window=options.window,
        highlight=() if options.blank else options.highlight,
        halo=options.halo,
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


def _resolve_sequence(options: Options) -> Sequence:
    on_pages = ("split" if options.animate == "split" else "level") if options.steps else None
    return Sequence(
        in_frames=options.animate or on_pages,
        on_pages=on_pages,
        captions=options.step_captions,
        frame_ms=options.frame_ms,
        smooth=options.motion != "cuts",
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
    return (
        shading._replace(colours=colours, labels=labels or ()) if options.shade or labels else None
    )


def resolve_page(options: Options) -> PageSetup:
    lengths = options.cell, options.width, options.paper and options.paper[0]
    on_paper = any(length and length.unit != "px" for length in lengths)
    dpi, paper, landscape = options.dpi or (300 if on_paper else 96), None, options.landscape
    if not options.dpi:  # Whoever gives it knows how large a pixel is.
        _warn_of_missing_units(options, on_paper, dpi)
    if options.paper:
        width, height = (side.pixels(dpi) for side in options.paper)
        paper = (max(width, height), min(width, height)) if landscape else (width, height)
    sized_by = _find_what_sizes(options, dpi)
    has_margin = any(side.amount for side in options.margin or ())
    return PageSetup(
        paper,
        options.cell.pixels(dpi) if options.cell else None,
        Sides(*(side.pixels(dpi) for side in options.margin)) if options.margin else None,
        options.bleed.pixels(dpi) if options.bleed else 0.0,
        options.crop_marks,
        options.fill_page,
        dpi,
        physical=on_paper or bool(options.dpi or options.cut or options.clearance or options.tray),
        width=options.width.pixels(dpi) if options.width else None,
        columns=options.columns,
        bordered=options.fill_page and has_margin and not _has_words(options),
        resizable=sized_by == ("dpi", dpi) and not options.dpi and bool(paper),
        sized_by=sized_by,
    )


def _has_words(options: Options) -> bool:
    return options.find("title subtitle caption legend logo") is not None


def _find_what_sizes(options: Options, dpi: float) -> tuple[str, float] | None:
    """Returns the option that settles the page's pixels, with its value."""
    paper = options.paper and options.paper[0]
    for name, length in (("paper", paper), ("width", options.width), ("cell", options.cell)):
        if length:
            return (name, length.amount) if length.unit == "px" else ("dpi", dpi)
    return None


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


def resolve_words(options: Options, page: PageSetup) -> Words:
    typeface = _load_typeface("title_font", options) if options.title_font else None
    dpi, across = page.dpi, (options.align or "").rpartition("-")[2]
    title_size = options.title_size.pixels(dpi) if options.title_size else None
    words = Words(
        title=printable(options.title),
        subtitle=printable(options.subtitle),
        caption=printable(options.caption),
        legend=options.legend,
        logos=_load_logos(options),
        at=options.title_at,
        title_typeface=typeface,
        title_size=title_size,
        text_size=options.text_size.pixels(dpi) if options.text_size else None,
        logo_size=options.logo_size.pixels(dpi) if options.logo_size else None,
        align=across if across in ("left", "centre", "right") else None,
    )
    if title_size and isinstance(options.title_size, Preferred):
        words = replace(words, title_size=None, preferred_title=title_size)
    return keep_legible(words, page)


def _load_logos(options: Options) -> tuple[Group, ...]:
    if not options.logo:
        return ()
    from ..page.logos import load_logo

    return tuple(map(reusable(load_logo), options.logo))


def _warn_of_lost_logos(options: Options, page: str) -> None:
    with collect_warnings():  # Those of reading the files are given once, with the words.
        logos = _load_logos(options)
    for path, logo in zip(options.logo, logos, strict=True):
        from ..page.logos import warn_if_lost

        reusable(warn_if_lost)(logo, path, page)


def resolve_output(options: Options, dpi: float) -> OutputSettings:
    if options.engine and options.engine not in engines():
        raise unknown_name_error("engine", options.engine, engines())
    profile = _load_profile(options.icc) if options.icc else None
    sheet = [side.pixels(dpi) / dpi * 25.4 for side in options.print_on or ()]
    return OutputSettings(
        engine=options.engine,
        alt=options.alt,
        text_style=options.style or "letters",
        standalone=options.standalone,
        tex_math=options.tex_math,
        editable=options.editable,
        cmyk=options.cmyk or profile is not None,
        profile=profile,
        pdfx=options.pdfx,
        cut=options.cut or options.clearance is not None or options.tray,
        clearance=options.clearance.pixels(dpi) if options.clearance else None,
        tray=options.tray,
        print_on=(sheet[0], sheet[1]) if sheet else None,
        cell=options.cell if options.cell and options.cell.unit != "px" else None,
        format_options=options.format_option,
    )


def _load_profile(path: Path) -> bytes:
    from ..colours.press import load_profile

    with locate_errors("icc"):
        return load_profile(path)


def _load_typeface(option: str, options: Options) -> Typeface:
    with locate_errors(option.replace("_", "-")):
        return Typeface.load(getattr(options, option))._replace(maths=options.tex_math)
