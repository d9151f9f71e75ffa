"""A panel: one painted tiling, with what is shown of it in each frame, page or step."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from ..base.errors import locate_errors
from ..base.reuse import reusable
from ..colours.paint import Paint, drop_slight_stages, stages_of
from ..colours.sources import ColourSource
from ..draw.captions import Caption, placing_caption, stage_caption, step_caption, steps_seen
from ..draw.cells import list_removed
from ..draw.drawing import View, board_of
from ..draw.look import Look, grain_of
from ..draw.overlays import number_size
from ..page.annotating import Annotation
from ..page.setup import PageSetup
from ..renderers.registry import Renderer, Steps
from ..tiling.arrangement import Arrangement
from ..tiling.window import Window
from . import limits
from .kinds.base import Kind
from .limits import Workload
from .options.table import Options
from .places import locate_mark
from .request import Request, Sequence, Style

if TYPE_CHECKING:
    from ..colours.press import Press

LABEL_PIXELS = 10
_MIXED_SIDE = 2048  # In pixels.


@dataclass(frozen=True, eq=False, repr=False)
class Panel:
    """A painted tiling, with its view and the states in which it is drawn."""

    kind: type[Kind]
    styles: tuple[Style, ...]
    looks: tuple[Look, ...]  # There is one for each style.
    view: View
    sequence: Sequence
    blank: bool
    marks: tuple[Annotation, ...]

    @property
    def look(self) -> Look:
        return self.looks[0]

    @property
    def arrangement(self) -> Arrangement:
        return self.look.arrangement

    def measure_work(self, boards: int = 1) -> Workload:
        board, window = self.arrangement, self.view.window
        mixed_tiles = len(board.within(window)) if board.mixed else None
        labels = bool(self.view.labels and board.count)
        repeats = bool(board.recursion and self.look.paint.colouring.repeats)
        return Workload(self.kind, self.view, board.whole, mixed_tiles, labels, boards, repeats)


def paint_panel(kind: type[Kind], arrangement: Arrangement, request: Request) -> Panel:
    """The paint stage: what is in view is painted, once for each theme."""
    view, styles = _choose_view(kind, request, arrangement), request.styles
    options, fill = request.options, request.page.fill
    looks = [
        _apply_style(style, _paint(style.colours, arrangement, view.window), view, options)
        for style in styles
    ]
    for look in looks:  # A user's shape is called now, as their layout and colouring were.
        board_of(look, view)
    marks = tuple(locate_mark(each, kind, arrangement, view.window, fill) for each in options.mark)
    return Panel(kind, styles, tuple(looks), view, request.sequence, options.blank, marks)


@reusable
def _paint(colours: ColourSource, arrangement: Arrangement, window: Window) -> Paint:
    return colours.paint(arrangement, window)


def _choose_view(kind: type[Kind], request: Request, arrangement: Arrangement) -> View:
    options = request.options
    with locate_errors("highlight"):
        chosen = [kind.find_tile(arrangement, x) for x in options.highlight if not options.blank]
    # Among mixed sizes the small tiles round the hole show where it is.
    pointing = (chosen or not arrangement.mixed) and not request.page.anchored
    ticks = bool(pointing) if options.halo is None else options.halo
    removed = list_removed(arrangement, request.shade)
    return replace(
        request.view, ticks=ticks, highlight=(*chosen, *request.spotlit), removed=removed
    )


def fit_page_to(panel: Panel, setup: PageSetup) -> PageSetup:
    """Sets how large a picture should be where neither paper nor cell is given."""
    smallest = panel.arrangement.scales[0]
    if panel.arrangement.mixed:  # A mosaic has many of the smallest tiles, and they should show.
        least = 4 if panel.look.paint.pictorial and smallest == 1 else 0
        setup = replace(setup, preferred_side=_MIXED_SIDE, smallest_cell=least)
    if panel.view.labels:
        legible = math.ceil(LABEL_PIXELS / number_size(panel.look)) / smallest
        setup = replace(setup, preferred_cell=legible)
    return setup


def _apply_style(style: Style, paint: Paint, view: View, options: Options) -> Look:
    page, theme, side = style.look, style.look.theme, view.window.longer_side
    # Lines cover no tile, so every gap widens to make room. Numbers need theirs too.
    widest = 0.26 if view.labels else 0.4
    if view.quadrants:
        theme = replace(theme, gap=max(theme.gap, 0.125, min(side / 160, widest)))
    if options.supertiles is not None:  # That is the width at side 64.
        width = min(options.supertiles * (side / 64) ** 0.6, widest)
        theme = replace(theme, supertiles=width, gap=max(theme.gap, width))
    grain = grain_of(paint.colouring.arrangement, view.window)
    paint = paint.with_faded(theme.background) if view.fades else paint
    common = vars(replace(page, theme=theme, grain=grain))
    return Look(
        **common,
        shape=style.shape,
        paint=paint,
        ruled=options.find("blank placed step steps") is not None,
        window=view.window,
        keyed=view.keyed,
        picked=view.highlight,
    )


class State(NamedTuple):
    look: Look
    view: View
    caption: Caption | None = None


class Target(NamedTuple):
    """What the pages are made for."""

    renderer: Renderer
    steps: Steps
    press: Press | None = None
    dark: bool = False
    cutting: bool = False


def list_states(panel: Panel, target: Target) -> list[State]:
    """Returns them in the colours that the format can show, unless they are past its limits."""
    states, traits = _states_in_order(panel, target), target.renderer.traits
    limits.require_drawable(target.renderer, panel.measure_work(len(states)))
    fitted = {}
    for look in {state.look for state in states}:
        paint = look.paint.limit_colours(traits.max_fills) if traits.max_fills else look.paint
        paint = target.press.fit_paint(paint) if target.press else paint
        repainted = look if paint is look.paint else replace(look, paint=paint)
        fitted[look] = panel.kind.adapt_look(repainted, panel.view, target.renderer)
    return [state._replace(look=fitted[state.look]) for state in states]


def _states_in_order(panel: Panel, target: Target) -> list[State]:
    look, view, sequence = panel.looks[target.dark], panel.view, panel.sequence
    own, count, recursion = sequence.captions, panel.arrangement.count, panel.arrangement.recursion
    match sequence.in_frames if target.steps == "frames" else sequence.on_pages:
        case "tile":
            limits.require_few_frames(count + 1, panel.kind, bool(recursion))
            return [
                State(look, replace(view, placed=placed), placing_caption(placed, count, own))
                for placed in range(count + 1)
            ]
        case "split":
            is_smooth = (
                sequence.smooth and target.steps == "frames" and not target.renderer.traits.slides
            )
            return _states_of_splitting(panel, panel.styles[target.dark], look, is_smooth)
        case "level" if recursion:
            steps = steps_seen(recursion.depth, view.window)
            own = own if steps[1:] else own or ()
            return [
                State(look, replace(view, step=step), step_caption(recursion.depth, step, own))
                for step in steps
            ]
    if own and recursion and view.step is not None:
        return [State(look, view, step_caption(recursion.depth, view.step, own))]
    return [State(look, view)]


def _states_of_splitting(panel: Panel, style: Style, look: Look, is_smooth: bool) -> list[State]:
    stages = stages_of(panel.arrangement)
    has_captions = bool((own := panel.sequence.captions) or panel.sequence.on_pages)
    if is_smooth and not has_captions:
        stages = drop_slight_stages(stages, panel.arrangement, panel.view.window)
    earlier = style.colours.paint_stages(stages, look.paint, panel.view.window)
    plain = replace(panel.view, halo=False, highlight=(), labels=False, quadrants=False)
    states = [*(State(replace(look, paint=p), plain) for p in earlier), State(look, panel.view)]
    if not has_captions:
        return states
    return [
        state._replace(caption=stage_caption(number, state.look.arrangement.count, own))
        for number, state in enumerate(states)
    ]
