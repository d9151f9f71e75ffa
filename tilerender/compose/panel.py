"""A panel: one painted tiling, with what is shown of it. A figure has one, and a sheet several."""

import math
from dataclasses import dataclass, replace
from typing import Any

from ..figure.kinds.base import Kind
from ..model.arrangement import Arrangement
from ..model.reuse import reusable
from ..model.window import Window
from ..paint.paint import Paint
from ..paint.sources import ColourSource
from ..scene.cells import list_removed
from ..scene.look import Look, grain_of
from ..scene.marks import POINTED_FROM_SIDE
from ..scene.overlays import number_size
from ..scene.page_setup import PageSetup
from ..scene.picture import View, board_of
from .limits import Workload
from .request import Request, Sequence, Style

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

    @property
    def look(self) -> Look:
        return self.looks[0]

    @property
    def arrangement(self) -> Arrangement:
        return self.look.arrangement

    def measure_work(self, boards: int = 1) -> Workload:
        return Workload.of(self.look.paint.colouring, self.view, self.kind, boards)


def paint_panel(kind: type[Kind], arrangement: Arrangement, request: Request) -> Panel:
    """The paint stage: what is in view is painted, once for each theme."""
    view, styles = _choose_view(kind, request, arrangement), request.styles
    paints = (_paint(style.colours, arrangement, view.window) for style in styles)
    looks = [_apply_style(*pair, view, request.blank) for pair in zip(styles, paints, strict=True)]
    for look in looks:  # A user's shape is called now, as their layout and colouring were.
        board_of(look, view)
    return Panel(kind, styles, tuple(looks), view, request.sequence, request.blank)


@reusable
def _paint(colours: ColourSource, arrangement: Arrangement, window: Window) -> Paint:
    return colours.paint(arrangement, window)


def _choose_view(kind: type[Kind], request: Request, arrangement: Arrangement) -> View:
    asked, window = request.view._asdict(), request.view.window or arrangement.whole
    chosen = [kind.find_tile(arrangement, each) for each in request.view.highlight]
    # Among mixed sizes the small tiles round the hole show where it is.
    pointing = (chosen or not arrangement.mixed) and not request.page.anchored
    settled: dict[str, Any] = {
        "window": window,
        "ticks": bool(pointing) if asked["halo"] is None else asked["halo"],
        "halo": bool(asked["halo"]) and window.longer_side >= POINTED_FROM_SIDE,
        "highlight": (*chosen, *asked.pop("spotlit")),
        "removed": list_removed(arrangement, request.view.shade),
    }
    return View(**asked | settled)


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


def _apply_style(style: Style, paint: Paint, view: View, blank: bool) -> Look:
    page, theme, side = style.look, style.look.theme, view.window.longer_side
    # Lines cover no tile, so every gap widens to make room. Numbers need theirs too.
    widest = 0.26 if view.labels else 0.4
    if view.quadrants:
        theme = replace(theme, gap=max(theme.gap, 0.125, min(side / 160, widest)))
    if style.supertiles is not None:
        width = min(style.supertiles * (side / 64) ** 0.6, widest)
        theme = replace(theme, supertiles=width, gap=max(theme.gap, width))
    grain = grain_of(paint.colouring.arrangement, view.window)
    paint = paint.with_faded(theme.background) if view.fades else paint
    ruled = blank or view.placed is not None
    common = vars(replace(page, theme=theme, grain=grain))
    return Look(
        **common, shape=style.shape, paint=paint, ruled=ruled, window=view.window, keyed=view.keyed
    )
