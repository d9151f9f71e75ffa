"""Lays a document's states out on pages, as pictures."""

import math
from dataclasses import replace

from ..scene.exploding import draw_exploded
from ..scene.items import Rules
from ..scene.layout import lay_out
from ..scene.look import PageLook
from ..scene.page import Group, Page
from ..scene.paths import Box
from ..scene.picture import draw_board
from ..scene.steps import add_caption, add_caption_beside, arrange_in_grid
from .document import Document, Sheet
from .states import State, Target, list_states

_FRAME_SIDE = 640
_MIXED_FRAME_SIDE = 1024
_FILM_PIXELS = 3 * 10**8  # The boards of all frames together.
_GRID_SIDE = 1800
_GRID_ASPECT = 1.3
_CARD_SIDE = 16  # Each figure of a sheet is scaled to this many of the sheet's cells.


def picture_pages(document: Document, target: Target) -> list[Page]:
    if isinstance(document, Sheet):
        return [_lay_out_grid(document, document.look, _draw_cards(document, target))]
    states, words, setup = list_states(document.panel, target), document.words, document.setup
    if len(states) == 1:
        if (state := states[0]) not in document.stills:
            document.stills[state] = lay_out(state.look, _draw(document, state), words, setup)
        return [document.stills[state]]
    if target.steps == "sheet":
        drawings = [_draw(document, state) for state in states]
        return [_lay_out_grid(document, document.panel.looks[target.dark], drawings)]
    if target.steps == "frames":
        side = _MIXED_FRAME_SIDE if document.panel.arrangement.mixed else _FRAME_SIDE
        side = min(side, math.isqrt(_FILM_PIXELS // len(states)))
        setup = replace(setup, preferred_side=side, preferred_cell=0)
    # Every page has the finished tiling's legend.
    look, slides = states[-1].look, target.renderer.traits.slides
    return [lay_out(look, _draw(document, state, slides), words, setup) for state in states]


def _draw(document: Document, state: State, slide: bool = False) -> Group:
    drawing = (draw_exploded if state.view.exploded else draw_board)(state.look, state.view)
    if not state.caption or document.setup.fill:
        return drawing
    return (add_caption_beside if slide else add_caption)(state.look, drawing, *state.caption)


def _lay_out_grid(document: Document, look: PageLook, drawings: list[Group]) -> Page:
    setup, words = document.setup, replace(document.words, at=document.words.at or "top")
    aspect = setup.paper[0] / setup.paper[1] if setup.paper else _GRID_ASPECT
    if setup.paper and aspect > 1:  # A row across a wide page looks better than a block.
        aspect *= 1.4 if words else 1.2
    setup = replace(setup, preferred_side=_GRID_SIDE)
    return lay_out(look, _arrange(document, drawings, aspect), words, setup)


def _arrange(document: Document, drawings: list[Group], aspect: float) -> Group:
    apart = any(panel.view.exploded for panel in document.panels)  # Further than their quadrants.
    return arrange_in_grid(drawings, aspect, spacing=0.24 if apart else 0.1)


def _draw_cards(sheet: Sheet, target: Target) -> list[Group]:
    """Returns the sheet's figures at one size, each above its own title and caption."""
    drawings = []
    for member in sheet.members:
        states = list_states(member.panel, target._replace(steps="sheet"))
        steps = [_draw(member, state) for state in states]
        drawings.append(_arrange(member, steps, _GRID_ASPECT) if steps[1:] else steps[0])
    scales = [_CARD_SIDE / math.sqrt(each.width * each.height) for each in drawings]
    width = max(each.width * scale for each, scale in zip(drawings, scales, strict=True))
    height = max(each.height * scale for each, scale in zip(drawings, scales, strict=True))
    worded = any(member.words.title or member.words.caption for member in sheet.members)
    cards = []
    for member, drawing in zip(sheet.members, drawings, strict=True):
        card = _mount(sheet.look, member.look, drawing, width, height)
        words = (text.replace("\n", " ") for text in (member.words.title, member.words.caption))
        cards.append(add_caption(sheet.look, card, *words) if worded else card)
    return cards


def _mount(page: PageLook, own: PageLook, drawing: Group, width: float, height: float) -> Group:
    """Fits the drawing to the box, on its own page's colour if that is not the sheet's."""
    mounted = own.page not in (None, page.theme.background)
    pad = 0.06 * min(width, height) if mounted else 0
    scale = min((width - 2 * pad) / drawing.width, (height - 2 * pad) / drawing.height)
    across, down = drawing.width * scale + 2 * pad, drawing.height * scale + 2 * pad
    items = drawing.placed(scale, pad, height - down + pad)
    mount = Rules((Box(0, height - down, across, down),), own.theme.background)
    return Group((mount, *items) if mounted else items, width, height)
