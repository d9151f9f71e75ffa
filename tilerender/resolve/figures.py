"""Resolves a whole figure, or a sheet of them. No tile is laid or painted here."""

from dataclasses import replace
from typing import Any

from ..compose.colours import OwnFills
from ..compose.document import Document, Sheet
from ..compose.request import Request, Sequence, ViewSettings
from ..compose.suitability import require_suitable
from ..model.reuse import reusable
from ..options.table import Options
from .board import resolve_board
from .conflicts import refuse_beside_fills, refuse_conflicts
from .page import resolve_output, resolve_page, resolve_words
from .style import choose_theme, resolve_look, resolve_style
from .teaching import resolve_shading


def resolve(source: Any, options: Options, fills: Any = None) -> Request:
    """Raises for every mistake that shows without solving. `source` is a size or a tiling."""
    refuse_conflicts(options)
    if fills is not None:
        refuse_beside_fills(options)
    themes = [choose_theme(options), *filter(None, [options.dark_theme])]
    picture = None
    if options.image is not None:
        from .mosaics import resolve_picture

        picture = resolve_picture(options, themes[0])
    own_fills = None if fills is None else reusable(OwnFills)(fills)
    styles = tuple(resolve_style(theme, options, own_fills, picture) for theme in themes)
    page = resolve_page(options, picture.aspect if picture else None)
    words, output = resolve_words(options, page.dpi), resolve_output(options, page.dpi)
    if options.animate == "zoom":
        from .zoom import resolve_zoom

        return resolve_zoom(source, options, styles, _resolve_view(options), page, words, output)
    board = resolve_board(source, options, picture, styles[0].look, words, page)
    view, sequence = _resolve_view(options), _resolve_sequence(options)
    request = Request(board, styles, view, sequence, page, words, output)
    if forecast := board.forecast():
        require_suitable(request, forecast)
    return request


def page_options_of(figure: Options) -> Options:
    """Returns what a sheet takes from the options of its first figure."""
    return Options(theme=choose_theme(figure), background=figure.background, ink=figure.ink)


def resolve_sheet(options: Options, first: Options, members: tuple[Document, ...]) -> Sheet:
    """By default the page takes its colours from the options of the `first` figure."""
    refuse_conflicts(options)
    if options.theme is None:
        background = options.background or first.background
        ink = options.ink or (None if options.background else first.ink)
        options = replace(options, theme=first.theme, background=background, ink=ink)
    if not (options.dpi or options.paper or options.cell):  # Figures at true size are for paper.
        options = replace(options, dpi=next((m.setup.dpi for m in members if m.output.cell), None))
    page, look = resolve_page(options), resolve_look(choose_theme(options), options)
    words, output = resolve_words(options, page.dpi), resolve_output(options, page.dpi)
    return Sheet(tuple(member.panel for member in members), page, words, output, look, members)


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
        shade=resolve_shading(options),
        exploded=options.explode,
    )


def _resolve_sequence(options: Options) -> Sequence:
    on_pages = ("split" if options.animate == "split" else "level") if options.steps else None
    pace = options.frame_ms, options.motion != "cuts"
    return Sequence(options.animate or on_pages, on_pages, options.step_captions, *pace)
