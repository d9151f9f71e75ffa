"""Lays a document out on pages: a figure, its steps, or a sheet of figures."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..base.errors import InputError, collect_warnings, warn
from ..colours.lab import difference
from ..colours.values import mix
from ..draw.items import Rules, Shape, Text
from ..draw.look import PageLook
from ..draw.scene import Group, Page
from ..geometry.paths import Box, rectangle
from ..page.boxes import choose_columns, lay_grid, match_sizes, stack
from ..page.captioning import add_caption, add_caption_beside
from ..page.fitting import LEAST_POINTS, fit_text
from ..page.layout import DoesNotFitError, lay_out, leave_room_for_frame, measure_cell
from ..page.setup import PageSetup
from ..page.words import Words, set_legend
from .document import Document, Sheet
from .panel import State, Target, list_states

_FRAME_SIDE = 640
_MIXED_FRAME_SIDE = 1024
_FILM_PIXELS = 3 * 10**8  # The boards of all frames together.
_GRID_SIDE = 1800
_GRID_ASPECT = 1.3
_TEX_LINE = 340  # In points. It fits the standard classes at any size of type.
_INNER_SHEET_ASPECT = 5  # A sheet within a sheet is a row, unless it is long.
_ROW_HEIGHT = 3.3  # In inches. A grid of a given width tends to be about this high.
_MOST_RAISED = 500  # Among more lines and numbers, there is no room for larger ones.
_CARD_SIDE = 16  # Each figure of a sheet is scaled to this many of the sheet's cells.

# It draws a picture for each page, with small text of a size in cells. None suits the picture.
_Draw = Callable[[float | None], list[Group]]


def picture_pages(document: Document, target: Target) -> list[Page]:
    pages, setup, traits = _lay_out_pages(document, target), document.setup, target.renderer.traits
    is_fragment = traits.media_type == "application/x-tex" and not document.output.standalone
    is_sized = setup.cell or setup.paper or setup.width or setup.physical or setup.fill
    line = _TEX_LINE * setup.dpi / 72
    if not is_fragment or traits.slides or is_sized or pages[0].width <= line:
        return pages
    # TeX would shrink it to the line, and its text with it.
    fitting = replace(setup, width=line, physical=True)
    return _lay_out_pages(replace(document, setup=fitting), target)


def _lay_out_pages(document: Document, target: Target) -> list[Page]:
    if isinstance(document, Sheet):
        return _lay_out_sheet(document, target)
    states, words, setup = list_states(document.panel, target), document.words, document.setup
    if len(states) > 1 and target.steps == "sheet":
        draw = partial(_draw_states, document, states, False)
        return _lay_out_grid(document, document.panel.looks[target.dark], draw)
    if len(states) == 1 and states[0] in document.stills:
        return [document.stills[states[0]]]
    if len(states) > 1 and target.steps == "frames":
        side = _MIXED_FRAME_SIDE if document.panel.arrangement.mixed else _FRAME_SIDE
        side = min(side, math.isqrt(_FILM_PIXELS // len(states)))
        setup = replace(setup, preferred_side=side, preferred_cell=0)
    slides = len(states) > 1 and target.renderer.traits.slides
    # Every page has the finished tiling's legend.
    draw = partial(_draw_states, document, states, slides)
    pages = _lay_out_each(states[-1].look, draw, _has_text(document, states), words, setup)
    pages = [document.panel.kind.finish_page(page, states[-1].look) for page in pages]
    if len(states) == 1:
        document.stills[states[0]] = pages[0]
    return pages


def _lay_out_each(
    look: PageLook, draw: _Draw, has_text: bool, words: Words, setup: PageSetup
) -> list[Page]:
    """Gives the pictures' own text its size in pixels, which settles the cell too."""

    def draw_framed(em: float | None) -> list[Group]:
        return leave_room_for_frame(draw(em), setup)

    def measure(em: float | None) -> float:
        return measure_cell(look, draw_framed(em)[0], words, setup)

    size = words.text_size if has_text else None
    if size and (setup.paper or setup.width) and not setup.cell:
        cell, size = fit_text(measure, size)
        pictures, setup = draw_framed(size / cell), replace(setup, cell=cell)
    elif size:
        cell = setup.cell or measure(None)
        pictures, setup = draw_framed(size / cell), replace(setup, cell=cell)
    else:
        pictures = draw_framed(None)
        if has_text and (raised := _raise_small_text(pictures[-1], measure, setup)):
            cell, size = raised
            with collect_warnings():  # Nobody asked for that size, so a number may fall short.
                pictures, setup = draw_framed(size / cell), replace(setup, cell=cell)
    return [lay_out(look, picture, words, setup) for picture in pictures]


def _raise_small_text(
    picture: Group, measure: Callable[[float | None], float], setup: PageSetup
) -> tuple[float, float] | None:
    """Returns the cell and the size that make a printed picture's text legible, if it is not, and
    if the boards can spare the room."""
    if not (setup.physical and (setup.width or setup.paper)) or setup.cell or setup.fill:
        return None
    sizes = [text.size for text in islice(picture.find(Text), _MOST_RAISED + 1)]
    least = LEAST_POINTS * setup.dpi / 72
    if not 0 < len(sizes) <= _MOST_RAISED or min(sizes) * (usual := measure(None)) >= least:
        return None
    with collect_warnings() as complaints:
        cell, size = fit_text(measure, least)
    return None if complaints or cell < 0.7 * usual else (cell, size)


def _has_text(document: Document, states: list[State]) -> bool:
    has_captions = any(state.caption for state in states) and not document.setup.fill
    return has_captions or _has_numbers(document)


def _has_numbers(document: Document) -> bool:
    view, setup = document.panel.view, document.setup
    on_cells = view.labels or bool(view.shade and view.shade.labels)
    return view.coordinates or (on_cells and not setup.fill)


def _draw_states(
    document: Document, states: list[State], slides: bool, text_size: float | None
) -> list[Group]:
    looks = {state.look: state.look for state in states}  # States that share one share its tiles.
    if text_size and _has_numbers(document):
        looks = {look: replace(look, text_size=text_size) for look in looks}
    drawings = []
    for look, view, words in states:
        drawing = document.panel.kind.drawing.draw(looks[look], view)
        if words and not document.setup.fill:
            caption = add_caption_beside if slides else add_caption
            drawing = caption(look, drawing, words, text_size)
        drawings.append(drawing)
    return match_sizes(drawings)


def _lay_out_grid(document: Document, look: PageLook, draw: _Draw) -> list[Page]:
    setup, words = document.setup, replace(document.words, at=document.words.at or "top")
    paper = None if setup.width else setup.paper
    aspect = paper[0] / paper[1] if paper else _GRID_ASPECT
    if paper and aspect > 1:  # A row across a wide page looks better than a block.
        aspect *= 1.4 if words else 1.2
    if setup.width and setup.physical:
        aspect = max(aspect, setup.width / setup.dpi / _ROW_HEIGHT)
    columns = setup.columns
    if setup.width and not columns:  # Or larger text would make it choose more, and leave no room.
        with collect_warnings():
            columns = choose_columns(boxes := draw(None), aspect, _choose_gap(document, boxes))
    setup = replace(setup, preferred_side=_GRID_SIDE)
    return _lay_out_each(
        look, lambda size: [_arrange(document, draw(size), aspect, columns)], True, words, setup
    )


def _arrange(document: Document, boxes: list[Group], aspect: float, columns: int | None) -> Group:
    gap = _choose_gap(document, boxes)
    return lay_grid(boxes, columns or choose_columns(boxes, aspect, gap), gap)


def _choose_gap(document: Document, boxes: list[Group]) -> float:
    apart = any(panel.view.exploded for panel in document.panels)  # Further than their quadrants.
    return (0.24 if apart else 0.1) * min(min(box.width, 2 * box.height) for box in boxes)


class _Member(NamedTuple):
    """A figure or a sheet that is to stand on a sheet."""

    document: Document
    draw: Callable[[float | None], Group]  # With small text of a size in its own units.
    drawing: Group  # With the text that suits it.
    has_text: bool
    true_unit: float | None  # In the outermost sheet's pixels, if its size must be kept.
    legend: PageLook | None = None

    @property
    def side(self) -> float:
        """The side that it would have as a square."""
        return math.sqrt(self.drawing.width * self.drawing.height)


class _TrueSize(NamedTuple):
    """Which lengths of its figures a sheet keeps."""

    setup: PageSetup  # That of the outermost sheet.
    cutting: bool
    inherited: float | None = None  # The cell that a sheet gives to figures that have none.

    def find_cell(self, document: Document) -> float | None:
        """A cell in a real unit is kept on real paper, and any cell is kept in a cut file."""
        cell, is_real = document.setup.cell, document.output.cell and self.setup.physical
        if cell and (self.cutting or is_real):
            return cell / document.setup.dpi * self.setup.dpi
        return self.inherited


def _lay_out_sheet(sheet: Sheet, target: Target) -> list[Page]:
    if not target.cutting and any(member.output.cut for member in sheet.members):
        warn("a figure's cut does not count on a sheet; give it to sheet()")
    unit, draw = _prepare_cards(sheet, target, _TrueSize(sheet.setup, target.cutting))
    if not unit:
        return _lay_out_grid(sheet, sheet.look, draw)
    try:
        return _lay_out_grid(
            replace(sheet, setup=replace(sheet.setup, cell=unit)), sheet.look, draw
        )
    except DoesNotFitError:  # A picture may shrink. What is to be cut or built from may not.
        misfit = "at the size of their cells, the figures do not fit this paper"
        if target.cutting or sheet.setup.cell or sheet.output.print_on:
            raise InputError(f"{misfit}; lower the cell, or leave the paper out") from None
        warn(f"{misfit}, so they are scaled to it")
    return _lay_out_grid(sheet, sheet.look, _prepare_cards(sheet, target, None)[1])


def _prepare_cards(
    sheet: Sheet, target: Target, true_size: _TrueSize | None
) -> tuple[float | None, _Draw]:
    """Returns what draws the members, each above its own words. They are of one size, except those
    that keep their true size. If any does, it returns the sheet's unit in pixels too."""
    true_size = true_size and true_size._replace(inherited=true_size.find_cell(sheet))
    members = [_prepare_member(each, target, true_size) for each in sheet.members]
    figures = [each for each in members if not _is_grid(each.document)]
    units = [
        each.true_unit * (1 if _is_grid(each.document) else each.side / _CARD_SIDE)
        for each in members
        if each.true_unit
    ]
    unit = max(units, default=None)

    def choose_scale(member: _Member) -> float:
        if member.true_unit and unit:
            return member.true_unit / unit
        return 1 if _is_grid(member.document) else _CARD_SIDE / member.side

    width = max((each.drawing.width * choose_scale(each) for each in figures), default=0)
    height = max((each.drawing.height * choose_scale(each) for each in figures), default=0)
    has_captions = any(any(_list_caption(each.document)) for each in figures)

    def draw_card(member: _Member, text_size: float | None) -> Group:
        is_grid, caption = _is_grid(member.document), _list_caption(member.document)
        fixed = choose_scale(member) if is_grid or member.true_unit else None
        room = Box(0, 0, width, height)
        card = _mount(sheet.look, member, room, fixed, text_size)
        em = text_size or _CARD_SIDE / 21
        if any(caption) or (has_captions and not is_grid):
            size = text_size or (1.4 * em if is_grid else em if member.legend else None)
            card = add_caption(sheet.look, card, caption, size)
        if member.legend:
            ink, page = sheet.look.theme.ink, sheet.look.theme.background
            look = replace(
                member.legend, theme=replace(member.legend.theme, ink=ink, background=page)
            )
            legend = set_legend(look, 0.85 * em, card.width)
            card = stack([card, legend.scaled(1, "words")], 0.5 * em)
        return card

    return unit, lambda text_size: [draw_card(member, text_size) for member in members]


def _prepare_member(document: Document, target: Target, true_size: _TrueSize | None) -> _Member:
    target = target._replace(steps="sheet")
    if _is_page(document):
        page = _lay_out_pages(document, target)[0]
        drawing = Group(page.items, page.width, page.height)
        is_true = true_size and (
            true_size.cutting or true_size._replace(inherited=None).find_cell(document)
        )
        unit = true_size.setup.dpi / document.setup.dpi if true_size and is_true else None
        return _Member(document, lambda _: drawing, drawing, False, unit)
    if isinstance(document, Sheet):
        unit, draw_cards = _prepare_cards(document, target, true_size)

        def draw_grid(size: float | None) -> Group:
            return _arrange(document, draw_cards(size), _INNER_SHEET_ASPECT, document.setup.columns)

        return _Member(document, draw_grid, draw_grid(None), True, unit)
    states = list_states(document.panel, target)

    def draw(size: float | None) -> Group:
        steps = _draw_states(document, states, False, size)
        return _arrange(document, steps, _GRID_ASPECT, document.setup.columns)

    unit, legend = true_size and true_size.find_cell(document), document.words.legend
    has_text = _has_text(document, states)
    return _Member(document, draw, draw(None), has_text, unit, states[-1].look if legend else None)


def _is_page(document: Document) -> bool:
    """A member with its own paper or logo stands on the sheet as the whole page that it is."""
    return bool(document.setup.paper or document.words.logos)


def _is_grid(document: Document) -> bool:
    return isinstance(document, Sheet) and not _is_page(document)


def _list_caption(member: Document) -> list[str]:
    words = Words() if _is_page(member) else member.words
    return [text.replace("\n", " ") for text in (words.title, words.caption, words.subtitle)]


def _mount(
    sheet: PageLook, member: _Member, room: Box, fixed: float | None, text_size: float | None
) -> Group:
    """Stands it at the foot of the room, on its own page's colour if that is not the sheet's."""
    own, is_page, drawing = member.document.look, _is_page(member.document), member.drawing
    room = Box(0, 0, 0, 0) if _is_grid(member.document) else room
    has_colour = own.page not in (None, sheet.theme.background)
    pad = 0.06 * (min(room.width, room.height) or _CARD_SIDE) if has_colour and not is_page else 0

    def fit(drawing: Group) -> float:
        width, height = room.width - 2 * pad, room.height - 2 * pad
        return fixed or min(width / drawing.width, height / drawing.height)

    scale = fit(drawing)
    if text_size and member.has_text:
        if not fixed:
            scale, text_size = fit_text(lambda em: fit(member.draw(em)), text_size)
        drawing = member.draw(text_size / scale)
    card = drawing.scaled(scale).padded(pad, pad, pad, pad)
    paper = Box(0, 0, card.width, card.height)
    under = (Rules((paper,), own.theme.background, "ground"),) if has_colour else ()
    over: tuple[Shape, ...] = ()
    if is_page and difference(own.page or sheet.theme.background, sheet.theme.background) < 6:
        edge = mix(sheet.theme.background, sheet.theme.ink, 0.3)  # Or it would not show as a page.
        over = (Shape(rectangle(paper), edge, card.width / 300),)
    card = card._replace(items=(*under, *card.items, *over))
    # A figure at its true size cannot shrink.
    return card.padded(max(0, room.height - card.height), max(0, room.width - card.width), 0, 0)
