"""Lays a panel's states out on pages, as the scene that one renderer has asked for."""

import math
from dataclasses import replace

from ..colouring.schemes import Brief, minimal
from ..model.errors import warn
from ..model.vocabulary import LETTERS
from ..renderers.registry import Renderer, Steps, Traits, find_renderer
from ..scene.fonts import printable
from ..scene.layout import lay_out
from ..scene.look import Look
from ..scene.overlays import number_size
from ..scene.page import Group, Page, Scene
from ..scene.picture import View, picture
from ..scene.steps import arranged, captioned
from ..scene.words import Words
from . import limits
from .description import describe
from .panel import LABEL_PIXELS, Panel, State

_FRAME_SIDE = 640
_MIXED_FRAME_SIDE = 1024
_FILM_PIXELS = 3 * 10**8  # The boards of all frames together.
_SHEET_SIDE = 1800
_SHEET_ASPECT = 1.3
_LEVEL_MS = 1100
_SPLIT_MS = 700
_TILE_BY_TILE_MS = 8000  # For the whole animation, as far as the frame rate allows.


class Document:
    def __init__(self, panel: Panel) -> None:
        self.panel, options = panel, panel.options
        self.description = describe(panel.arrangement, panel.view.window, options)
        self._words = Words(printable(options.title), printable(options.caption), options.legend)
        self._stills: dict[State, Page] = {}

    def scene(self, renderer: Renderer, steps: Steps | None = None) -> Scene:
        """`steps` asks for them in another way than the renderer's own."""
        panel, options, traits = self.panel, self.panel.options, renderer.traits
        pages = self._pages(panel.look, renderer, steps or traits.steps)
        limits.require_small_enough(renderer, pages[0], len(pages))
        if options.labels and traits.max_pixels:  # A vector format can be enlarged.
            self._warn_of_small_labels(pages[0].boards[0].cell)
        dark = panel.dark_look if traits.dark else None
        by_tile = min(400, max(20, _TILE_BY_TILE_MS // len(pages) // 10 * 10))
        paces: dict[str | None, int] = {"tile": by_tile, "split": _SPLIT_MS}
        return Scene(
            pages,
            self.description,
            self._words.title,
            self._words.caption,
            dpi=panel.setup.dpi,
            physical=bool(options.dpi or (options.paper and options.paper[0].unit != "px")),
            dark=self._pages(dark, renderer, steps or traits.steps)[0] if dark else None,
            cmyk=options.cmyk,
            text_style=options.style or "letters",
            standalone=options.standalone,
            frame_ms=options.frame_ms or paces.get(options.animate, _LEVEL_MS),
            matte=panel.look.theme.background,
        )

    def still(self) -> Page:
        """The page of the PNG, at any size in pixels."""
        return self._pages(self.panel.look, find_renderer("png"), "sheet")[0]

    def _pages(self, look: Look, renderer: Renderer, steps: Steps) -> list[Page]:
        traits, setup = renderer.traits, self.panel.setup
        states = _within_fills(self.panel.states(look, animated=steps == "frames"), traits)
        limits.require_drawable(renderer, look.paint.colouring, self.panel.view, len(states))
        if not traits.picture:
            return [self._bare(state, traits) for state in states]
        if len(states) == 1:  # The usual case, and the same page in every format.
            if (state := states[0]) not in self._stills:
                self._stills[state] = lay_out(state.look, self._drawn(state), self._words, setup)
            return [self._stills[state]]
        if steps == "sheet":
            aspect = setup.paper[0] / setup.paper[1] if setup.paper else _SHEET_ASPECT
            if setup.paper and aspect > 1:  # A row across a wide page looks better than a block.
                aspect *= 1.2
            sheet = arranged(list(map(self._drawn, states)), aspect)
            return [lay_out(look, sheet, self._words, replace(setup, preferred_side=_SHEET_SIDE))]
        if steps == "frames":
            side = _MIXED_FRAME_SIDE if look.arrangement.mixed else _FRAME_SIDE
            side = min(side, math.isqrt(_FILM_PIXELS // len(states)))
            setup = replace(setup, preferred_side=side, preferred_cell=0)
        # The legend is the finished tiling's on every page.
        return [lay_out(states[-1].look, self._drawn(each), self._words, setup) for each in states]

    def _drawn(self, state: State) -> Group:
        drawn = picture(state.look, state.view)
        if not state.caption or self.panel.setup.fill:
            return drawn
        return captioned(state.look, drawn, *state.caption)

    def _bare(self, state: State, traits: Traits) -> Page:
        """For a format that shows only cells."""
        look, view, caption = state
        drawn = picture(look, View(view.window, ticks=False, step=view.step))
        page = Page(*drawn[1:], None, drawn.items, heading=": ".join(caption or ()))
        lettered = traits.text and self.panel.options.style in (None, "letters")
        if not lettered or (look.paint.faded or len(look.paint.rgb)) <= len(LETTERS):
            return page
        board = replace(page.boards[0], lettering=minimal(look.arrangement, Brief(4)))
        return replace(page, items=(board,))

    def _warn_of_small_labels(self, cell: float) -> None:
        panel = self.panel
        if cell * panel.arrangement.scales[0] * number_size(panel.look) < LABEL_PIXELS / 2:
            warn(
                f"the tile numbers are too small to read at {cell:.3g} pixels a cell; they need "
                f"{panel.setup.preferred_cell:g}, so raise --cell or --dpi, or draw a --window"
            )


def _within_fills(states: list[State], traits: Traits) -> list[State]:
    if not (most := traits.max_fills):
        return states
    looks = {state.look for state in states}
    limited = {look: replace(look, paint=look.paint.limited_to(most)) for look in looks}
    return [state._replace(look=limited[state.look]) for state in states]
