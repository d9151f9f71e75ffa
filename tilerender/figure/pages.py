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
from ..draw.board import Board
from ..draw.items import Rules, Shape, Text
from ..draw.look import PageLook
from ..draw.scene import Group, Page
from ..draw.typeface import printable
from ..geometry.paths import Box, enclose, rectangle
from ..page.annotating import annotate
from ..page.boxes import Card, choose_columns, lay_grid, line_up, match_sizes, stack
from ..page.fitting import LEAST_POINTS, fit_text
from ..page.layout import DoesNotFitError, lay_out, leave_room_for_frame, measure_cell
from ..page.setup import PageSetup
from ..page.words import Words, add_caption, add_caption_beside, set_centred, set_legend
from .document import Document, Panel, State, Target, list_states

_FRAME_SIDE = 640
_MIXED_FRAME_SIDE = 1024
_FILM_PIXELS = 3 * 10**8  # The boards of all frames together.
_GRID_SIDE = 1800
_GRID_ASPECT = 1.3
_TEX_LINE = 340  # In points. It fits the standard classes at any size of type.
_TEX_SLACK = 1.22  # Small bold Computer Modern is about this much wider than our font.
_INNER_SHEET_ASPECT = 5  # A sheet within a sheet is a row, unless it is long.
_ROW_HEIGHT = 3.3  # In inches. A grid of a given width tends to be about this high.
_MOST_RAISED = 500  # Among more lines and numbers, there is no room for larger ones.
_CARD_SIDE = 16  # The largest figure of a sheet has this many of the sheet's units.
_CAPTION_SIZE = 1.05  # Likewise.
_NARROWEST_CAPTION = 7  # In ems.

# It draws a picture for each page, with small text of a size in cells. None suits the picture.
_Draw = Callable[[float | None], list[Group]]


class _Grid(NamedTuple):
    """Boxes that are yet to be told how many stand in a row."""

    boxes: list[Group]
    gap: float
    lay: Callable[[int], Group]

    def arrange(self, aspect: float, columns: int | None) -> Group:
        return self.lay(columns or choose_columns(self.boxes, aspect, self.gap))


_DrawGrid = Callable[[float | None], _Grid]


def picture_pages(document: Document, target: Target) -> list[Page]:
    setup, traits = document.setup, target.renderer.traits
    is_tex = traits.media_type == "application/x-tex"
    if is_tex and (document.words.text_size or setup.physical):
        document = document.with_typefaces(slack=_TEX_SLACK)
    pages, is_fragment = (
        _lay_out_pages(document, target),
        is_tex and not document.options.standalone,
    )
    is_sized = setup.cell or setup.paper or setup.width or setup.physical or setup.fill
    line = _TEX_LINE * setup.dpi / 72
    if not is_fragment or traits.slides or is_sized or pages[0].width <= line:
        return pages
    # TeX would shrink it to the line, and its text with it.
    fitting = replace(setup, width=line, physical=True)
    return _lay_out_pages(replace(document, setup=fitting), target)


def _lay_out_pages(document: Document, target: Target) -> list[Page]:
    if document.is_sheet:
        return _lay_out_sheet(document, target)
    states, words, setup = list_states(document, target), document.words, document.setup
    if len(states) > 1 and target.steps == "sheet":
        grid = partial(_draw_steps, document, states)
        return _lay_out_grid(document, document.panel.looks[target.dark], grid)
    if len(states) > 1 and target.steps == "frames":
        side = _MIXED_FRAME_SIDE if document.panel.arrangement.mixed else _FRAME_SIDE
        side = min(side, math.isqrt(_FILM_PIXELS // len(states)))
        setup = replace(setup, preferred_side=side, preferred_cell=0)
    slides = len(states) > 1 and target.renderer.traits.slides
    # Every page has the finished tiling's legend.
    draw = partial(_draw_states, document, states, slides)
    return _lay_out_each(states[-1].look, draw, _has_text(document, states), words, setup)


def _lay_out_each(
    look: PageLook, draw: _Draw, has_text: bool, words: Words, setup: PageSetup
) -> list[Page]:
    """Gives the pictures' own text its size in pixels, which settles the cell too."""

    def draw_framed(em: float | None) -> list[Group]:
        return leave_room_for_frame(draw(em), setup)

    def measure(em: float | None) -> float:
        return measure_cell(look, draw_framed(em)[0], words, setup)

    if has_text and (size := words.text_size):
        may_shrink = (setup.paper or setup.width) and not setup.cell
        cell, size = fit_text(measure, size) if may_shrink else (setup.cell or measure(None), size)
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
    return has_captions or _has_numbers(document) or any(m.text for m in document.panel.marks)


def _has_numbers(document: Document) -> bool:
    view, setup = document.panel.view, document.setup
    on_cells = view.labels or bool(view.shade and view.shade.labels)
    return view.coordinates or (on_cells and not setup.fill)


def _draw_states(
    document: Document,
    states: list[State],
    slides: bool,
    text_size: float | None,
    note_size: float | None = None,
) -> list[Group]:
    """Marks have the `note_size` where no `text_size` is asked for."""
    looks = {state.look: state.look for state in states}  # States that share one share its tiles.
    if text_size and _has_numbers(document):
        looks = {look: replace(look, text_size=text_size) for look in looks}
    drawings = []
    for look, view, words in states:
        drawing = document.panel.kind.drawing.draw(looks[look], view)
        if marks := document.panel.marks:
            em, has_margin = text_size or note_size, not document.setup.fill
            drawing = annotate(states[-1].look, drawing, marks, em, has_margin)
        if words and not document.setup.fill:
            caption = add_caption_beside if slides else add_caption
            drawing = caption(look, drawing, words, text_size)
        drawings.append(drawing)
    return match_sizes(drawings)


def _lay_out_grid(document: Document, look: PageLook, draw: _DrawGrid) -> list[Page]:
    setup, words = document.setup, replace(document.words, at=document.words.at or "top")
    paper = None if setup.width else setup.paper
    aspect = paper[0] / paper[1] if paper else _GRID_ASPECT
    if paper and aspect > 1:  # A row across a wide page looks better than a block.
        aspect *= 1.4 if words else 1.2
    if setup.width and setup.physical:
        aspect = max(aspect, setup.width / setup.dpi / _ROW_HEIGHT)
    columns = document.options.columns
    if setup.width and not columns:  # Or larger text would make it choose more, and leave no room.
        with collect_warnings():
            boxes, gap, _ = draw(None)
        columns = choose_columns(boxes, aspect, gap)
    setup = replace(setup, preferred_side=_GRID_SIDE)
    return _lay_out_each(
        look, lambda size: [draw(size).arrange(aspect, columns)], True, words, setup
    )


def _draw_steps(
    document: Document, states: list[State], text_size: float | None, note_size: float | None = None
) -> _Grid:
    boxes = _draw_states(document, states, False, text_size, note_size)
    gap = _choose_gap(document, min(boxes[0].width, 2 * boxes[0].height))
    return _Grid(boxes, gap, lambda columns: lay_grid(boxes, columns, gap))


def _choose_gap(document: Document, side: float) -> float:
    apart = any(panel.view.exploded for panel in document.panels)  # Further than their quadrants.
    return (0.24 if apart else 0.1) * side


class _Member(NamedTuple):
    """A figure or a sheet that is to stand on a sheet."""

    document: Document
    # It takes the size of small text in its own units, and the size that notes have without one.
    draw: Callable[[float | None, float | None], Group]
    side: float  # Of a square as large as its boards, or its page.
    true_unit: float | None  # In the outermost sheet's pixels, if its size must be kept.
    legend: PageLook | None = None


class _Sizing(NamedTuple):
    """How a sheet sizes its figures: they keep their true size, or share a cell, or else are of
    one size."""

    target: Target
    shared_cell: float | None
    outermost: PageSetup | None  # That sheet's. With None, no size is kept.
    inherited: float | None = None  # The true cell that a sheet gives to figures that have none.

    def find_true_cell(self, document: Document) -> float | None:
        """A cell in a real unit is kept on real paper, and any cell is kept in a cut file."""
        if not (self.outermost and (cell := document.setup.cell)):
            return None
        is_kept = self.target.cutting or (document.options.true_cell and self.outermost.physical)
        return cell / document.setup.dpi * self.outermost.dpi if is_kept else None


def _lay_out_sheet(sheet: Document, target: Target) -> list[Page]:
    sheet = sheet.with_panels(partial(_match_lines, sheet.panels))
    if sheet.options.tex_math:
        sheet = sheet.with_typefaces(maths=True)
    asked = [member.options for member in sheet.members]
    if not target.cutting and any(each.cuts for each in asked):
        warn("a figure's cut does not count on a sheet; give it to sheet()")
    if target.cutting and any(each.tray for each in asked):
        warn("a sheet has no trays; to cut one, save its figure by itself")
    if target.cutting and not sheet.options.clearance and any(each.clearance for each in asked):
        warn("a figure's clearance does not count on a sheet; give it to sheet()")
    sizing = _Sizing(target._replace(steps="sheet"), _choose_shared_cell(sheet), sheet.setup)
    unit, draw = _prepare_cards(sheet, sizing)
    if not unit:
        return _lay_out_grid(sheet, sheet.look, draw)
    at_true_size = replace(sheet, setup=replace(sheet.setup, cell=unit))
    try:
        return _lay_out_grid(at_true_size, sheet.look, draw)
    except DoesNotFitError:  # A picture may shrink. What is to be cut or built from may not.
        misfit = "at the size of their cells, the figures do not fit this paper"
        if target.cutting or sheet.setup.cell or sheet.options.print_on:
            raise InputError(f"{misfit}; lower the cell, or leave the paper out") from None
        warn(f"{misfit}, so they are scaled to it")
    _, draw = _prepare_cards(sheet, sizing._replace(outermost=None))
    return _lay_out_grid(sheet, sheet.look, draw)


def _match_lines(panels: tuple[Panel, ...], panel: Panel) -> Panel:
    """Figures of one theme get one weight of line, though quadrants widen the gaps of some."""
    theme, look = panel.styles[0].look.theme, panel.look
    gap = max(each.look.theme.gap for each in panels if each.styles[0].look.theme == theme)
    if gap == look.theme.gap:
        return panel
    return replace(panel, looks=(replace(look, theme=replace(look.theme, gap=gap)),))


def _choose_shared_cell(sheet: Document) -> float | None:
    """Boards share a cell, unless their tiles differ in size or one would be too small to read."""
    sides = [math.sqrt(panel.view.window.area) for panel in sheet.panels]
    is_tiny = max(sides) > min(sides) * (8 if max(sides) <= 32 else 4)
    if is_tiny or any(panel.arrangement.mixed for panel in sheet.panels):
        return None
    return _CARD_SIDE / max(sides)


def _prepare_cards(sheet: Document, sizing: _Sizing) -> tuple[float | None, _DrawGrid]:
    """Returns the unit in pixels if any member keeps its true size, and what draws the members,
    each above its own words."""
    sizing = sizing._replace(inherited=sizing.find_true_cell(sheet) or sizing.inherited)
    members = [_prepare_member(each, sizing) for each in sheet.members]
    unit = max((m.true_unit * m.side / _CARD_SIDE for m in members if m.true_unit), default=None)

    def choose_scale(member: _Member) -> float:
        if member.true_unit and unit:
            return member.true_unit / unit
        is_board = not member.document.is_sheet and not _is_page(member.document)
        return (is_board and sizing.shared_cell) or _CARD_SIDE / member.side

    def draw_cards(text_size: float | None) -> _Grid:
        em = text_size or _CAPTION_SIZE
        cards = [
            _draw_card(sheet, number, member, choose_scale(member), text_size)
            for number, member in enumerate(members)
        ]
        between = sheet.options.between or ()
        typed = [*between, *between[-1:] * len(cards)][: len(cards) - 1]
        signs = [
            set_centred(sheet.look, [(printable(sign), False, None)], 4 * em, 1.6 * em)
            for sign in typed
        ]
        boxes = [stack([card.picture, card.words], 0) for card in cards]
        gap = min(_choose_gap(sheet, _CARD_SIDE), 2 * min(box.height for box in boxes))
        return _Grid(boxes, gap, lambda columns: line_up(cards, signs, columns, gap))

    return unit, draw_cards


def _prepare_member(document: Document, sizing: _Sizing) -> _Member:
    target, outermost, columns = sizing.target, sizing.outermost, document.options.columns
    if _is_page(document):
        page = _lay_out_pages(document, target)[0]
        drawing = Group(page.items, page.width, page.height)
        is_true = target.cutting or sizing.find_true_cell(document)
        unit = outermost.dpi / document.setup.dpi if outermost and is_true else None
        return _Member(document, lambda *_: drawing, math.sqrt(page.width * page.height), unit)
    if document.is_sheet:
        unit, draw_cards = _prepare_cards(document, sizing)

        def draw_grid(size: float | None, _: float | None) -> Group:
            return draw_cards(size).arrange(_INNER_SHEET_ASPECT, columns)

        return _Member(document, draw_grid, _CARD_SIDE, unit)
    states = list_states(document, target)

    def draw(size: float | None, note_size: float | None) -> Group:
        return _draw_steps(document, states, size, note_size).arrange(_GRID_ASPECT, columns)

    unit = sizing.find_true_cell(document) or sizing.inherited
    side = document.panel.view.window.area**0.5
    return _Member(document, draw, side, unit, states[-1].look if document.words.legend else None)


def _is_page(document: Document) -> bool:
    """A member with its own paper or logo stands on the sheet as the whole page that it is."""
    return bool(document.setup.paper or document.words.logos)


def _draw_card(
    sheet: Document, number: int, member: _Member, scale: float, text_size: float | None
) -> Card:
    look, em = sheet.look, text_size or _CAPTION_SIZE
    drawing = member.draw(text_size and text_size / scale, em / scale).scaled(scale)
    picture = _mount(look, member.document, drawing)
    boards = [] if _is_page(member.document) else [board.box for board in picture.find(Board)]
    core = enclose(boards or [Box(0, 0, picture.width, picture.height)])
    own = Words() if _is_page(member.document) else member.document.words
    texts = [text.replace("\n", " ") for text in (own.title, own.subtitle, own.caption)]
    if sheet.options.letters:
        first = next((place for place, text in enumerate(texts) if text), -1)
        texts[first] = f"{sheet.name_member(number)} {texts[first]}".strip()
    inks = None, None, look.muted_ink if own.title or own.subtitle else None
    width = max(1.1 * core.width, _NARROWEST_CAPTION * em)
    parts = [set_centred(look, [*zip(texts, (True, False, False), inks, strict=True)], width, em)]
    if member.legend:
        theme = replace(member.legend.theme, ink=look.theme.ink, background=look.theme.background)
        parts.append(set_legend(replace(member.legend, theme=theme), 0.85 * em, width))
    words = stack(parts, 0.5 * em, align=0.5)
    return Card(picture, core, words.padded(0.8 * em, 0, 0, 0) if words.width else words)


def _mount(sheet: PageLook, member: Document, drawing: Group) -> Group:
    """Stands it on its own page's colour, if that is not the sheet's."""
    own, is_page = member.look, _is_page(member)
    has_colour = own.page not in (None, sheet.theme.background)
    pad = 0.06 * _CARD_SIDE if has_colour and not is_page else 0
    card = drawing.padded(pad, pad, pad, pad)
    paper = Box(0, 0, card.width, card.height)
    under = (Rules((paper,), own.theme.background, "ground"),) if has_colour else ()
    over: tuple[Shape, ...] = ()
    if is_page and difference(own.page or sheet.theme.background, sheet.theme.background) < 6:
        edge = mix(sheet.theme.background, sheet.theme.ink, 0.3)  # Or it would not show as a page.
        over = (Shape(rectangle(paper), edge, card.width / 300),)
    return card._replace(items=(*under, *card.items, *over))
