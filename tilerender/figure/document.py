"""A document: all that a Figure holds. Each of its panels is one painted tiling, which has a state
for each frame, page or step."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..base.errors import locate_errors
from ..base.files import Inputs
from ..base.reuse import reusable
from ..base.vocabulary import spell_in_letters
from ..colours.paint import Paint, drop_slight_stages, stages_of
from ..colours.sources import ColourSource
from ..colours.values import facts_of
from ..draw.captions import Caption, placing_caption, stage_caption, step_caption, steps_seen
from ..draw.cells import list_removed
from ..draw.drawing import View, board_of
from ..draw.look import Look, PageLook, grain_of
from ..draw.overlays import POINTED_FROM_SIDE, number_size
from ..draw.typeface import printable
from ..page.annotating import Annotation
from ..page.setup import PageSetup
from ..page.words import Words
from ..renderers.registry import Renderer, Steps
from ..tiling.arrangement import Arrangement
from ..tiling.window import Window
from . import limits
from .kinds.base import Kind, Request, Style
from .limits import Workload
from .options.table import Options
from .places import locate_mark

if TYPE_CHECKING:
    from ..colours.press import Press

_Look = TypeVar("_Look", bound=PageLook)

LABEL_PIXELS = 10
_MIXED_SIDE = 2048  # In pixels.


@dataclass(frozen=True, eq=False, repr=False)
class Panel:
    """A painted tiling, with what is shown of it."""

    kind: type[Kind]
    styles: tuple[Style, ...]
    looks: tuple[Look, ...]  # There is one for each style.
    view: View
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


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A figure or a sheet that is solved and painted, and not yet laid out for any format."""

    panels: tuple[Panel, ...]  # Those of a sheet are its members'.
    setup: PageSetup
    words: Words
    options: Options
    profile: bytes | None  # The press's.
    inputs: Inputs  # The files that it was made from.
    members: tuple[Document, ...] = ()  # The figures or sheets that stand on a sheet.
    sheet_look: PageLook | None = None

    @property
    def is_sheet(self) -> bool:
        return bool(self.members)

    @property
    def panel(self) -> Panel:
        return self.panels[0]

    @property
    def look(self) -> PageLook:
        return self.sheet_look or self.panel.look

    @property
    def description(self) -> str:
        """The alternative text."""
        texts = self.options.alt, self.words.title, self.words.subtitle
        alt, *headings = (printable(text).replace("\n", " ") for text in texts)
        heading = ", ".join(filter(None, map(str.strip, headings)))
        text = alt or (f"{heading}: {self._describe()}" if heading else self._describe())
        return text.replace(r"\$", "$") if self.options.tex_math else text

    @property
    def press(self) -> Press | None:
        """It is None unless CMYK is asked for, or one of the colours is given as inks."""
        looks = [panel.look for panel in self.panels]
        colours = [colour for look in (self.look, *looks) for colour in look.theme.colours]
        colours += (colour for look in looks for colour in look.paint.given.values())
        has_inks = any(facts_of(colour).inks for colour in colours)
        if not (self.options.cmyk or self.profile or has_inks):
            return None
        from ..colours.press import Press

        return Press(self.profile)

    def with_panels(self, change: Callable[[Panel], Panel]) -> Document:
        members = tuple(member.with_panels(change) for member in self.members)
        theirs = tuple(panel for member in members for panel in member.panels)
        return replace(self, panels=theirs or tuple(map(change, self.panels)), members=members)

    def with_options(self, **changes: Any) -> Document:
        """It is only for those that no stage before `compose_scene` reads."""
        return replace(self, options=replace(self.options, **changes))

    def with_typefaces(self, **changes: Any) -> Document:
        def retype(look: _Look) -> _Look:
            return replace(look, typeface=look.typeface._replace(**changes))

        title, own = self.words.title_typeface, self.sheet_look
        words = replace(self.words, title_typeface=title and title._replace(**changes))
        changed = self.with_panels(lambda each: replace(each, looks=(*map(retype, each.looks),)))
        return replace(changed, words=words, sheet_look=own and retype(own))

    def with_view(self, **changes: Any) -> Document:
        return self.with_panels(lambda panel: replace(panel, view=replace(panel.view, **changes)))

    def name_member(self, index: int) -> str:
        return f"({spell_in_letters(index).lower()})" if self.options.letters else f"{index + 1}."

    def _describe(self) -> str:
        if self.is_sheet:
            each = (f"{self.name_member(n)} {x.description}" for n, x in enumerate(self.members))
            return f"A sheet of {len(self.members)} figures. {' '.join(each)}"
        panel, ending = self.panel, ", step by step." if self.options.steps else "."
        board = panel.kind.describe(panel.look, panel.view) + ending
        return " ".join([board, *(mark.description for mark in panel.marks)])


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
    return Panel(kind, styles, tuple(looks), view, options.blank, marks)


@reusable
def _paint(colours: ColourSource, arrangement: Arrangement, window: Window) -> Paint:
    return colours.paint(arrangement, window)


def _choose_view(kind: type[Kind], request: Request, arrangement: Arrangement) -> View:
    options, view = request.options, request.view
    with locate_errors("highlight"):
        chosen = [kind.find_tile(arrangement, x) for x in options.highlight if not options.blank]
    # Among mixed sizes the small tiles round the hole show where it is.
    pointing = (chosen or not arrangement.mixed) and not request.page.anchored
    ticks = bool(pointing) if options.halo is None else options.halo
    halo = bool(options.halo) and view.window.longer_side >= POINTED_FROM_SIDE
    highlight, removed = (*chosen, *view.highlight), list_removed(arrangement, view.shade)
    return replace(view, ticks=ticks, halo=halo, highlight=highlight, removed=removed)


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


def list_states(document: Document, target: Target) -> list[State]:
    """Returns them in the colours that the format can show, unless they are past its limits."""
    panel, traits = document.panel, target.renderer.traits
    states = _states_in_order(panel, document.options, target)
    limits.require_drawable(target.renderer, panel.measure_work(len(states)))
    fitted = {}
    for look in {state.look for state in states}:
        paint = look.paint.limit_colours(traits.max_fills) if traits.max_fills else look.paint
        paint = target.press.fit_paint(paint) if target.press else paint
        repainted = look if paint is look.paint else replace(look, paint=paint)
        fitted[look] = panel.kind.adapt_look(repainted, panel.view, target.renderer)
    return [state._replace(look=fitted[state.look]) for state in states]


def _states_in_order(panel: Panel, options: Options, target: Target) -> list[State]:
    look, view, own = panel.looks[target.dark], panel.view, options.step_captions
    count, recursion = panel.arrangement.count, panel.arrangement.recursion
    on_pages = ("split" if options.animate == "split" else "level") if options.steps else None
    match (options.animate or on_pages) if target.steps == "frames" else on_pages:
        case "tile":
            limits.require_few_frames(count + 1, panel.kind, bool(recursion))
            return [
                State(look, replace(view, placed=placed), placing_caption(placed, count, own))
                for placed in range(count + 1)
            ]
        case "split":
            return _states_of_splitting(panel, options, target)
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


def _states_of_splitting(panel: Panel, options: Options, target: Target) -> list[State]:
    style, look = panel.styles[target.dark], panel.looks[target.dark]
    stages, own = stages_of(panel.arrangement), options.step_captions
    has_captions = own or options.steps
    if not (has_captions or options.motion == "cuts" or target.renderer.traits.slides):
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
