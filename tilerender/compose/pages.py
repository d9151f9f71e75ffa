"""Lays a document's states out on pages, as pictures."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ..model.errors import collect_warnings
from ..scene.frames import leave_room_for_frame
from ..scene.items import Rules, Text
from ..scene.layout import DoesNotFitError, lay_out, measure_cell
from ..scene.look import Look, PageLook
from ..scene.page import Group, Page
from ..scene.page_setup import PageSetup
from ..scene.paths import Box
from ..scene.picture import View, draw_board
from ..scene.steps import arrange_in_grid, choose_columns, match_sizes
from ..scene.text_size import LEAST_POINTS, fit_text
from ..scene.wording import Words
from .document import Document, Sheet
from .states import State, Target, list_states

_FRAME_SIDE = 640
_MIXED_FRAME_SIDE = 1024
_FILM_PIXELS = 3 * 10**8  # The boards of all frames together.
_GRID_SIDE = 1800
_GRID_ASPECT = 1.3
_TEX_LINE = 340  # In points. It fits the standard classes at any size of type.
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
    states, words, setup = _list_states(document, target), document.words, document.setup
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
    if len(states) == 1:
        document.stills[states[0]] = pages[0]
    return pages


def _list_states(document: Document, target: Target) -> list[State]:
    states = list_states(document.panel, target)
    if document.has_other_pieces:
        from .pieces import allow_for_loss

        return [
            state._replace(look=allow_for_loss(state.look, target.renderer)) for state in states
        ]
    return states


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
    sizes = [item.size for item in picture.items if isinstance(item, Text)]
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
        drawing = _draw_view(looks[look], view)
        if words and not document.setup.fill:
            from ..scene.captioning import add_caption, add_caption_beside

            caption = add_caption_beside if slides else add_caption
            drawing = caption(look, drawing, words, text_size)
        drawings.append(drawing)
    return match_sizes(drawings)


def _draw_view(look: Look, view: View) -> Group:
    if look.arrangement.has_other_pieces:
        from ..scene.pieces import draw_pieces

        return draw_pieces(look, view)
    if view.exploded:
        from ..scene.exploding import draw_exploded

        return draw_exploded(look, view)
    return draw_board(look, view)


def _lay_out_grid(document: Document, look: PageLook, draw: _Draw) -> list[Page]:
    setup, words = document.setup, replace(document.words, at=document.words.at or "top")
    aspect = setup.paper[0] / setup.paper[1] if setup.paper else _GRID_ASPECT
    if setup.paper and aspect > 1:  # A row across a wide page looks better than a block.
        aspect *= 1.4 if words else 1.2
    if setup.width and setup.physical:
        aspect = max(aspect, setup.width / setup.dpi / _ROW_HEIGHT)
    columns = setup.columns
    if setup.width and not columns:  # Or larger text would make it choose more, and leave no room.
        with collect_warnings():
            columns = choose_columns(draw(None), aspect)
    setup = replace(setup, preferred_side=_GRID_SIDE)
    return _lay_out_each(
        look, lambda size: [_arrange(document, draw(size), aspect, columns)], True, words, setup
    )


def _arrange(
    document: Document, drawings: list[Group], aspect: float, columns: int | None
) -> Group:
    apart = any(panel.view.exploded for panel in document.panels)  # Further than their quadrants.
    return arrange_in_grid(drawings, aspect, 0.24 if apart else 0.1, columns)


def _lay_out_sheet(sheet: Sheet, target: Target) -> list[Page]:
    from .true_size import excuse_misfit, find_true_size

    if true_size := find_true_size(sheet, target.cutting, _CARD_SIDE):
        cell, scales = true_size
        exact = replace(sheet, setup=replace(sheet.setup, cell=cell))
        try:
            return _lay_out_grid(exact, sheet.look, _prepare_cards(exact, target, scales))
        except DoesNotFitError:
            excuse_misfit(sheet, target.cutting)
    free = [None] * len(sheet.members)
    return _lay_out_grid(sheet, sheet.look, _prepare_cards(sheet, target, free))


def _prepare_cards(sheet: Sheet, target: Target, fixed: Sequence[float | None]) -> _Draw:
    """Returns what draws the sheet's figures, each above its own words. They are of one size,
    except those whose scale is `fixed`."""
    from ..scene.captioning import add_caption

    states = [_list_states(member, target._replace(steps="sheet")) for member in sheet.members]
    figures = list(zip(sheet.members, states, strict=True))
    drawings = [_draw_figure(*figure, None) for figure in figures]
    usual = (_CARD_SIDE / math.sqrt(each.width * each.height) for each in drawings)
    scales = [own or scale for own, scale in zip(fixed, usual, strict=True)]
    width = max(each.width * scale for each, scale in zip(drawings, scales, strict=True))
    height = max(each.height * scale for each, scale in zip(drawings, scales, strict=True))
    worded = any(any(_list_words(member)) for member in sheet.members)

    def draw_cards(text_size: float | None) -> list[Group]:
        cards = []
        for (member, states), drawing, own in zip(figures, drawings, fixed, strict=True):
            fit = partial(_fit_to_card, sheet.look, member.look, width, height, own)
            scale = fit(drawing)
            if text_size and _has_text(member, states):
                drawing, scale = _draw_to_fit(member, states, fit, text_size)
            card = _mount(sheet.look, member.look, drawing, scale, width, height)
            words = _list_words(member)
            cards.append(add_caption(sheet.look, card, words, text_size) if worded else card)
        return match_sizes(cards)

    return draw_cards


def _list_words(member: Document) -> list[str]:
    words = member.words
    return [text.replace("\n", " ") for text in (words.title, words.caption, words.subtitle)]


def _draw_figure(member: Document, states: list[State], text_size: float | None) -> Group:
    steps = _draw_states(member, states, False, text_size)
    return _arrange(member, steps, _GRID_ASPECT, member.setup.columns) if steps[1:] else steps[0]


def _draw_to_fit(
    member: Document, states: list[State], fit: Callable[[Group], float], text_size: float
) -> tuple[Group, float]:
    """Returns a figure of a sheet and its scale, at which its text has the sheet's size."""
    scale, size = fit_text(lambda em: fit(_draw_figure(member, states, em)), text_size)
    return _draw_figure(member, states, size / scale), scale


def _measure_mount(page: PageLook, own: PageLook, width: float, height: float) -> float:
    """A figure stands on its own page's colour, with this border, if that is not the sheet's."""
    return 0 if own.page in (None, page.theme.background) else 0.06 * min(width, height)


def _fit_to_card(
    page: PageLook, own: PageLook, width: float, height: float, fixed: float | None, drawing: Group
) -> float:
    pad = _measure_mount(page, own, width, height)
    return fixed or min((width - 2 * pad) / drawing.width, (height - 2 * pad) / drawing.height)


def _mount(
    page: PageLook, own: PageLook, drawing: Group, scale: float, width: float, height: float
) -> Group:
    pad = _measure_mount(page, own, width, height)
    across, down = drawing.width * scale + 2 * pad, drawing.height * scale + 2 * pad
    width, height = max(width, across), max(height, down)  # A figure at true size cannot shrink.
    items = drawing.placed(scale, pad, height - down + pad)
    mount = Rules((Box(0, height - down, across, down),), own.theme.background)
    return Group((mount, *items) if pad else items, width, height)
