"""The stages, in order. Every front end makes its figures here."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..base.errors import InputError, LimitError, collect_warnings, locate_errors
from ..base.files import collect_inputs
from ..base.reuse import reusing_own
from ..base.vocabulary import MAX_MIXED_TILES
from ..renderers.registry import find_renderer, require_options_taken
from ..tiling.arrangement import Forecast
from . import limits
from .document import Document, fit_page_to, paint_panel
from .kinds.base import Kind, Request
from .options.table import Options, note_inputs, parse_options
from .recipes import split_sheet
from .resolve import choose_theme, load_icc, resolve, resolve_look, resolve_page, resolve_words
from .rules import RULES, WITHOUT_RECURSION, refuse_conflicts

MAX_FIGURES = 400
_DEEPEST_SHEET = 6
_LONGEST_ROW = 3  # So many lettered figures stand in one row by default.


def make_document(given: Mapping[str, Any], formats: Iterable[str] = ()) -> Document:
    """Takes options that are not yet parsed, and whose recipes are read. With `figures` among
    them, it makes a sheet."""
    if "figures" not in given:
        return build_document(parse_options(given), formats)
    _require_few_figures(_count_figures(given))
    own, figures = split_sheet(given)
    options, members = parse_options(own), []
    for number, figure in enumerate(figures, 1):
        with locate_errors(f"figures: figure {number}"):
            members.append(make_document(figure))
    return build_sheet(options, tuple(members))


def _count_figures(given: Mapping[str, Any]) -> int:
    return sum(map(_count_figures, given["figures"])) if "figures" in given else 1


def _require_few_figures(count: int) -> None:
    if count > MAX_FIGURES:
        raise LimitError(f"a sheet holds up to {MAX_FIGURES} figures; a gallery holds more")


def build_document(options: Options, formats: Iterable[str] = ()) -> Document:
    """Runs the stages that all formats share. `saving` runs the last two for each format: it
    composes a scene from the document, and has the renderer write it."""
    with reusing_own(), collect_inputs() as inputs:
        note_inputs(options)
        board, request = foresee(options, formats)
        arrangement = board.solve()
        if not isinstance(board, kind := board.shown_as(arrangement)):
            refuse_conflicts(options, kind.rules)
        request = _fit_to_board(kind, request, Forecast.of(arrangement))
        panel = paint_panel(kind, arrangement, request)
    setup = fit_page_to(panel, request.page)
    # These have done their work, and a lambda or a generator among them could not be pickled.
    options = replace(options, size=None, region=None, sizes=None, fills=None)
    return Document((panel,), setup, request.words, options, request.profile, inputs)


def foresee(options: Options, formats: Iterable[str] = ()) -> tuple[Kind, Request]:
    """Resolves the options, and raises for whatever is wrong that shows without solving."""
    board, request = resolve(options)
    if forecast := board.forecast():
        with collect_warnings():  # The solved board gives those that still hold.
            framed = _fit_to_board(type(board), request, forecast)
    renderers = [find_renderer(format, options.engine) for format in formats]
    for renderer in renderers:
        limits.require_format_suits(renderer, options, request.words, options.blank)
        board.require_format(renderer, limits.output_of(renderer, options))
        renderer.with_options(options.format_option)
        if forecast:
            limits.require_within_limits(type(board), framed, forecast, renderer)
    require_options_taken(options.format_option, renderers)
    return board, request


def build_sheet(options: Options, members: tuple[Document, ...]) -> Document:
    """By default the page takes its colours from the first figure."""
    _require_few_figures(sum(len(member.panels) for member in members))
    if any(_measure_depth(member) >= _DEEPEST_SHEET for member in members):
        raise LimitError(f"sheets nest up to {_DEEPEST_SHEET} deep")
    refuse_conflicts(options, RULES)
    first = members[0].options if members else Options()
    if any(member.options.tex_math for member in members):
        options = replace(options, tex_math=True)
    if (options.letters or options.between) and len(members) <= _LONGEST_ROW:
        options = replace(options, columns=options.columns or len(members))
    if options.theme is None:
        background = options.background or first.background
        ink = options.ink or (None if options.background else first.ink)
        options = replace(options, theme=choose_theme(first), background=background, ink=ink)
    if not (options.dpi or options.paper or options.cell):  # Figures at true size are for paper.
        options = replace(options, dpi=next((m.setup.dpi for m in members if _is_true(m)), None))
    with reusing_own(), collect_inputs() as inputs:
        note_inputs(options)
        page, look = resolve_page(options), resolve_look(choose_theme(options), options)
        words, profile = resolve_words(options, page, [look]), load_icc(options)
    inputs.update(*(member.inputs for member in members))
    panels = tuple(panel for member in members for panel in member.panels)
    return Document(panels, page, words, options, profile, inputs, members, look)


def _measure_depth(document: Document) -> int:
    return 1 + max(map(_measure_depth, document.members), default=-1)


def _is_true(document: Document) -> bool:
    return bool(document.options.true_cell) or any(map(_is_true, document.members))


def _fit_to_board(kind: type[Kind], request: Request, board: Forecast) -> Request:
    """Returns the request with its window and page settled, unless it does not suit the board."""
    options, whole = request.options, board.whole
    if board.depth is None:
        refuse_conflicts(options, WITHOUT_RECURSION)
    elif (options.step or 0) > board.depth:
        raise InputError(f"step: this board has the steps 0 to {board.depth}")
    if options.blank and options.quadrants and (whole.rows % 2 or whole.cols % 2):
        raise InputError("quadrants: the board's sides must be even")
    if options.explode and not board.depth:
        raise InputError("explode: a board of one cell has no quadrants")
    window, page = kind.frame(request, board)
    _require_on_board(request, board)
    if options.animate == "split" and board.fewest_tiles > MAX_MIXED_TILES + 2:
        raise LimitError(f"animate 'split': the limit is {MAX_MIXED_TILES:,} tiles, or side 1024")
    if options.image is not None and board.fewest_tiles > MAX_MIXED_TILES + 2:
        raise LimitError(
            f"a mosaic has at most {MAX_MIXED_TILES:,} tiles; use a smaller board, or "
            "--sizes detail"
        )
    return request._replace(view=replace(request.view, window=window), page=page)


def _require_on_board(request: Request, board: Forecast) -> None:
    options, whole, count = request.options, board.whole, board.most_tiles
    outside = f"outside the {whole.rows} x {whole.cols} board"
    if (options.placed or 0) > count:
        raise InputError(f"placed: there are only {count:,} tiles")
    for cell in request.view.shade.cells if request.view.shade else ():
        if not whole.holds(*cell):
            raise InputError(f"shade: cell {cell[0]},{cell[1]} is {outside}")
    for chosen in () if options.blank else options.highlight:
        if isinstance(chosen, int):
            if chosen > count:
                raise InputError(f"highlight: no tile {chosen} among {count}")
        elif chosen in board.holes or not whole.holds(*chosen):
            where = "the hole, not a tile" if chosen in board.holes else outside
            raise InputError(f"highlight: cell {chosen[0]},{chosen[1]} is {where}")
