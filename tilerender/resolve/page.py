"""From the options to a page, its words, and how it is written."""

from pathlib import Path

from ..compose.request import OutputSettings
from ..model.errors import collect_warnings, locate_errors, unknown_name_error, warn
from ..model.measure import Measure
from ..model.reuse import reusable
from ..options import values
from ..options.table import Options
from ..options.values import BareLength, Length
from ..renderers.registry import engines
from ..scene.page import Group
from ..scene.page_setup import PageSetup, Sides
from ..scene.typeface import Typeface, printable
from ..scene.wording import Words

_WIDEST_COLUMN = 200  # A bare width below this was probably meant in mm, for a printed column.


def resolve_page(options: Options, picture_aspect: float | None = None) -> PageSetup:
    lengths = options.cell, options.width, options.paper and options.paper[0]
    on_paper = any(length and length.unit != "px" for length in lengths)
    dpi, paper, landscape = options.dpi or (300 if on_paper else 96), None, options.landscape
    if not options.dpi:  # Whoever gives it knows how large a pixel is.
        _warn_of_missing_units(options, on_paper, dpi)
    if landscape is None and picture_aspect:
        landscape = values.is_named(options.paper) and picture_aspect > 1.05
    if options.paper:
        width, height = (side.pixels(dpi) for side in options.paper)
        paper = (max(width, height), min(width, height)) if landscape else (width, height)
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


def resolve_words(options: Options, dpi: float) -> Words:
    typeface = load_typeface("title-font", options.title_font) if options.title_font else None
    return Words(
        title=printable(options.title),
        subtitle=printable(options.subtitle),
        caption=printable(options.caption),
        legend=options.legend,
        logos=load_logos(options),
        at=options.title_at,
        title_typeface=typeface,
        title_size=options.title_size.pixels(dpi) if options.title_size else None,
        text_size=options.text_size.pixels(dpi) if options.text_size else None,
        logo_size=options.logo_size.pixels(dpi) if options.logo_size else None,
    )


def load_logos(options: Options) -> tuple[Group, ...]:
    if not options.logo:
        return ()
    from ..compose.logos import load_logo

    return tuple(map(reusable(load_logo), options.logo))


def warn_of_lost_logos(options: Options, page: str) -> None:
    with collect_warnings():  # Those of reading the files are given once, with the words.
        logos = load_logos(options)
    for path, logo in zip(options.logo, logos, strict=True):
        from ..compose.logos import warn_if_lost

        reusable(warn_if_lost)(logo, path.name, page)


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
        cell=Measure(*options.cell) if options.cell and options.cell.unit != "px" else None,
    )


def _load_profile(path: Path) -> bytes:
    from ..paint.press import load_profile

    with locate_errors("icc"):
        return load_profile(path)


def load_typeface(option: str, source: str | Path | None) -> Typeface:
    with locate_errors(option):
        return Typeface.load(source)
