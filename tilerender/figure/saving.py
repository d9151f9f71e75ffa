"""The last two stages: a scene is composed to suit a renderer, which writes it out."""

import base64
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ..base.errors import InputError, quote, warn
from ..base.vocabulary import FORMULA, LETTERS
from ..base.writing import Staging
from ..colours.schemes import ColouringSettings, minimal
from ..draw.drawing import View, board_of
from ..draw.items import Bitmap, Text
from ..draw.overlays import number_size
from ..draw.scene import Motion, Page, PrintedSheet, Scene
from ..page.setup import PageSetup
from ..page.words import Words
from ..renderers.registry import (
    Renderer,
    Steps,
    Write,
    find_built_in,
    find_renderer,
    formats,
    require_options_taken,
)
from ..renderers.text.styles import MARKED_STYLES, BarePage
from ..tiling.window import Window
from . import limits
from .document import LABEL_PIXELS, Document, State, Target, list_states
from .pacing import STEP_MS, Film, choose_step_ms, choose_tick_ms, resize_for_video
from .pages import picture_pages

Format = str | Write  # A name, or a user's renderer.
_Format = TypeVar("_Format", str, Format)

_HAIRLINE = 0.001  # In inches: what laser drivers take for a cut.
_LEGIBLE_POINTS = 5


def format_for(path: Path | None, format: _Format | None) -> _Format | str:
    if not (chosen := format or (path.suffix[1:] if path else "")):
        raise InputError(
            f"nothing tells the format of {str(path or 'a stream')!r}; "
            f"give a suffix or a format, one of {', '.join(formats())}"
        )
    return chosen


def prepare(
    document: Document, format: Format, steps: Steps | None = None
) -> tuple[Renderer, Scene]:
    renderer = find_renderer(format, document.options.engine)
    given = document.options.format_option
    if callable(format):
        require_options_taken(given, [renderer])
    return renderer.with_options(given), compose_scene(document, renderer, steps)


def save_all(document: Document, files: Sequence[tuple[Path, Format]], staging: Staging) -> None:
    """Takes paths with their formats. If any is refused, that is before the first is drawn."""
    for path, renderer, scene in [(path, *prepare(document, format)) for path, format in files]:
        with staging.open(path) as stream:
            renderer.write(scene, stream)


def to_bytes(document: Document, format: Format) -> bytes:
    renderer, scene = prepare(document, format)
    return renderer.to_bytes(scene)


def make_data_uri(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def save_picture(
    path: Path, what: str, draw: Callable[[], Scene], staging: Staging, has_pixels: bool = False
) -> None:
    """Saves a picture that is no figure, such as swatches, and so suits no other kind of format."""
    renderer = find_renderer(format_for(path, None))
    if renderer.traits.kind != "picture" or (has_pixels and not renderer.traits.bitmaps):
        raise InputError(f"{what} is a picture; write it as png, not {renderer.name}")
    staging.plan(path)
    with staging.open(path) as stream:
        renderer.write(draw(), stream)


def compose_scene(document: Document, renderer: Renderer, steps: Steps | None = None) -> Scene:
    """`steps` asks for them in another way than the renderer's own."""
    traits, options = renderer.traits, document.options
    made, is_blank = limits.output_of(renderer, options), all(p.blank for p in document.panels)
    limits.require_format_suits(renderer, options, document.words, is_blank)
    for panel in document.panels:
        panel.kind.require_format(renderer, made)
    if made in ("data", "player") and document.is_sheet:
        raise InputError(f"{renderer.name} holds one tiling; save each figure by itself")
    if made == "player":
        return _player_scene(document, renderer)
    make_pages = {"picture": _picture_pages, "cuts": _cut_pages}.get(made, _bare_pages)
    steps = steps or _choose_steps(document, renderer)
    target = Target(renderer, steps, document.press if traits.inks else None)
    pages = make_pages(document, target)
    if options.tex_math:
        _check_formulas(pages, renderer)
    pages, frame_ms, motion = _set_in_motion(document, target, pages)
    single = not document.is_sheet
    if single and traits.draws and pages[0].boards:
        if options.print_on or document.setup.physical:
            _warn_of_small_keys(document, pages[0].boards[0].cell)
        if traits.max_pixels:  # Vectors can be enlarged.
            _warn_of_small_labels(document, pages[0].boards[0].cell)
    has_dark = single and traits.dark and len(document.panel.looks) > 1
    return Scene(
        pages,
        document.description,
        document.words.title,
        document.words.caption,
        dpi=document.setup.dpi,
        physical=document.setup.physical,
        dark=make_pages(document, target._replace(dark=True))[0] if has_dark else None,
        cmyk=options.cmyk or options.icc is not None,
        text_style=options.style or "letters",
        standalone=options.standalone,
        tex_math=options.tex_math,
        frame_ms=frame_ms,
        matte=document.look.theme.background,
        press=target.press,
        pdfx=options.pdfx,
        editable=options.editable or any(item.role == "engraving" for item in pages[0].items),
        subtitle=document.words.subtitle,
        sheets=impose(document, renderer, pages, document.words.title),
        motion=motion,
    )


def compose_still(document: Document) -> Page:
    """Returns the page that a PNG would show, however many pixels that would take."""
    make_pages = _cut_pages if document.options.cuts else picture_pages
    return make_pages(document, Target(find_built_in("png"), "sheet"))[0]


def _check_formulas(pages: list[Page], renderer: Renderer) -> None:
    """LaTeX judges its own, which may use the document's commands."""
    from ..text.maths import typeset

    for line in {item.content for page in pages for item in page.items if isinstance(item, Text)}:
        if re.search(r"(?<!\\)\$", FORMULA.sub("", line)):
            warn(
                f"tex-math: a $ in {quote(line)} stays text; no space may stand just inside a "
                "formula"
            )
        for formula in FORMULA.findall(line):
            if renderer.traits.media_type != "application/x-tex":
                typeset(formula)


def _choose_steps(document: Document, renderer: Renderer) -> Steps:
    """A width or a number of columns asks for one figure, where a PDF would have pages."""
    options = document.options
    is_picture = limits.output_of(renderer, options) == "picture"
    if (
        is_picture
        and renderer.traits.steps == "pages"
        and (document.setup.width or options.columns)
    ):
        return "sheet"
    return renderer.traits.steps


def _set_in_motion(document: Document, target: Target, pages: list[Page]) -> Film:
    panel, options, renderer = document.panel, document.options, target.renderer
    if renderer.traits.video and document.setup.resizable:
        pages = resize_for_video(pages)
    step_ms = choose_step_ms(options, len(pages))
    film = Film(pages, step_ms, Motion("cut", choose_tick_ms(renderer)))
    if target.steps == "frames" and renderer.traits.kind == "picture" and not document.is_sheet:
        film = panel.kind.animate(pages, options, document.setup, renderer)
    if len(film.pages) > len(pages):
        limits.require_drawable(renderer, panel.measure_work(len(film.pages)))
    if renderer.traits.max_pixels or renderer.traits.max_side:
        cell = film.pages[0].boards[0].cell if film.pages[0].boards else 0
        limits.require_few_pixels(renderer, film.pages, document.setup, cell, panel.measure_work())
    length = sum(film.motion.list_durations(len(film.pages), film.step_ms))
    limits.require_short_enough(renderer, length, step_ms)
    return film


def _picture_pages(document: Document, target: Target) -> list[Page]:
    pages = picture_pages(document, target)
    has_bitmaps = any(isinstance(item, Bitmap) for item in pages[0].items)
    if has_bitmaps and not target.renderer.traits.max_pixels:  # Vectors embed every pixel.
        from ..page.logos import reduce_bitmaps

        return [reduce_bitmaps(page, document.setup.dpi) for page in pages]
    return pages


def _cut_pages(document: Document, target: Target) -> list[Page]:
    from ..page.cutting import cut_page

    traits, options, setup = target.renderer.traits, document.options, document.setup
    width = 1 if traits.max_pixels else _HAIRLINE * setup.dpi  # Pixels cannot show a hairline.
    clearance = options.clearance.pixels(setup.dpi) if options.clearance else 0
    steps_in_grid = target.steps == "sheet" and options.steps
    if not (document.is_sheet or steps_in_grid):  # A grid keeps its place on the page.
        document = replace(document, words=Words())
    document = document.with_panels(lambda panel: replace(panel, marks=()))
    engraves = traits.kind == "picture" or traits.engraves
    if not engraves and any(panel.view.labels for panel in document.panels):
        warn(f"the renderer for {target.renderer.name} cannot engrave, so labels are left out")
    if options.tray:
        from ..page.tray import add_tray, fit_cell  # It loads Shapely.

        cell, window = setup.cell, document.panel.view.window
        if (setup.paper or setup.width) and not cell:
            cell = fit_cell(window.rows, window.cols, clearance, setup)
        document = replace(document, setup=replace(setup, paper=None, width=None, cell=cell))
    pictures = picture_pages(document, target._replace(cutting=True))
    for board in (board for page in pictures for board in page.boards):
        limits.require_few_pieces(len(board.laid()[0]), document.panel.measure_work())
    pages = [cut_page(page, width, clearance, engraves) for page in pictures]
    pages = [add_tray(page, clearance, setup) for page in pages] if options.tray else pages
    return [replace(page, background="#ffffff") for page in pages] if traits.max_pixels else pages


def _player_scene(document: Document, renderer: Renderer) -> Scene:
    from .player import build_player

    play, words = build_player(document, renderer), document.words
    board, pace = play.stages[0].board, document.options.frame_ms or STEP_MS["level"]
    page = Page(board.box.width, board.box.height, document.look.page, (board,))
    texts = document.description, words.title, words.caption
    return Scene([page], *texts, frame_ms=pace, play=play, subtitle=words.subtitle)


def impose(
    document: Document, renderer: Renderer, pages: list[Page], title: str
) -> tuple[PrintedSheet, ...]:
    """Returns the sheets of paper that `print_on` asks for."""
    if not (paper := document.options.print_on) or not renderer.traits.draws:
        return ()
    if not renderer.traits.splits:
        warn(f"print-on splits only a plain PDF, so the {renderer.name} has the whole page")
        return ()
    from ..page.print_on import lay_on_sheets

    typeface, dpi = document.look.typeface.adapt_to(title), document.setup.dpi
    return lay_on_sheets(pages, limits.in_millimetres(paper, dpi), dpi, typeface, title)


def _bare_pages(document: Document, target: Target) -> list[Page]:
    """Returns pages that hold a board and nothing else, for a format that shows only cells."""
    if not document.is_sheet:
        states = list_states(document, target)
        return [_bare_page(document, state, target) for state in states]
    pages = []
    for member in document.members:
        words = member.words
        heading = ": ".join(filter(None, (words.title, words.subtitle, words.caption)))
        styled = member.with_options(style=document.options.style)
        own = _bare_pages(styled, target._replace(steps="pages"))
        for page in own if member.is_sheet else [replace(own[-1], heading="")]:
            headings = ": ".join(filter(None, (heading, page.heading)))
            cell = page.cell or document.options.true_cell
            pages.append(replace(page, heading=headings, cell=cell))
    return pages


def _bare_page(document: Document, state: State, target: Target) -> Page:
    (look, view, caption), is_text = state, target.renderer.traits.kind == "text"
    style = document.options.style or "letters"
    is_marked = is_text and target.renderer.is_built_in and style in MARKED_STYLES
    plain = View(view.window, keyed=view.keyed, step=view.step, placed=view.placed)
    board = board_of(look, shown := view if is_marked else plain)
    lettered = is_text and style == "letters" and not view.keyed
    if lettered and (look.paint.faded or len(look.paint.rgb)) > len(LETTERS):
        board = replace(board, lettering=minimal(look.arrangement, ColouringSettings(4)))
    board = board.placed(_choose_true_cell(document.setup, view.window), 0, 0)
    return BarePage(
        board.box.width,
        board.box.height,
        None,
        (board,),
        heading=": ".join(filter(None, caption or ())),
        cell=document.options.true_cell,
        view=shown,
        legend=look.legend if is_marked and document.words.legend else (),
        paper=look.theme.background,
    )


def _choose_true_cell(setup: PageSetup, window: Window) -> float:
    """A bare board has the size that the options ask for, and otherwise a pixel to a cell."""
    if setup.cell or setup.width:
        return setup.cell or (setup.width or 0) / window.cols
    if not setup.paper:
        return 1.0
    room = setup.inside_margins(0)
    return min(room.width / window.cols, room.height / window.rows)


def _warn_of_small_keys(document: Document, cell: float) -> None:
    panel, inches = document.panel, cell / document.setup.dpi
    if not panel.view.keyed:
        return
    points = 72 * inches * panel.arrangement.scales[0] * number_size(panel.look)
    if points < _LEGIBLE_POINTS:
        needed = math.ceil(254 * inches * (_LEGIBLE_POINTS + 1) / points) / 10
        warn(
            f"the smallest keys are {points:.2g} pt, too small to read; leave any --paper out, "
            f"and use --cell {needed:g}mm --print-on A4"
        )


def _warn_of_small_labels(document: Document, cell: float) -> None:
    panel, needed = document.panel, document.setup.preferred_cell
    unit = cell * panel.arrangement.scales[0]
    if panel.view.labels and unit * number_size(panel.look) < LABEL_PIXELS / 2:
        warn(
            f"the labels are too small to read at {cell:.3g} pixels a cell; they need "
            f"{needed:g}, so raise --cell or --dpi, or draw a --window"
        )
