"""A panel: one painted tiling, with what is shown of it. A figure has one, and a sheet several."""

import math
from dataclasses import dataclass, replace
from typing import Any

from ..model.arrangement import Arrangement
from ..model.errors import InputError, warn
from ..model.window import Cell, Window
from ..paint.paint import Paint
from ..scene.look import Look, grain_of
from ..scene.marks import POINTED_FROM_SIDE
from ..scene.overlays import number_size
from ..scene.page_setup import PageSetup
from ..scene.picture import View, board_of
from .request import Request, Sequence, Style

LABEL_PIXELS = 10
_MIXED_SIDE = 2048  # In pixels.


@dataclass(frozen=True, eq=False, repr=False)
class Panel:
    """A painted tiling, with its view and the states in which it is drawn."""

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

    @property
    def is_mosaic(self) -> bool:
        return self.styles[0].mosaic is not None


def choose_view(request: Request, arrangement: Arrangement) -> View:
    asked, window = request.view, request.view.window or arrangement.whole
    if request.page.fill and not arrangement.repeats:
        window = _crop_to_page(arrangement, window, request.page)
    # Among mixed sizes the small tiles round the hole show where it is.
    pointing = bool(asked.highlight) or not arrangement.mixed
    settled: dict[str, Any] = {
        "window": window,
        "ticks": pointing if asked.halo is None else asked.halo,
        "halo": bool(asked.halo) and window.longer_side >= POINTED_FROM_SIDE,
        "highlight": tuple(_find_elbow(arrangement, each) for each in asked.highlight),
        "contour": arrangement.region.contour if arrangement.region else None,
    }
    return View(**asked._asdict() | settled)


def build_panel(request: Request, view: View, paints: list[Paint]) -> Panel:
    blank, styles = request.board.blank, request.styles
    looks = tuple(_apply_style(*pair, view, blank) for pair in zip(styles, paints, strict=True))
    for look in looks:  # A user's shape is called now, as their layout and colouring were.
        board_of(look, view)
    return Panel(styles, looks, view, request.sequence, blank)


def fit_page_to(panel: Panel, setup: PageSetup) -> PageSetup:
    """Sets how large a picture should be where neither paper nor cell is given."""
    smallest = panel.arrangement.scales[0]
    if panel.arrangement.mixed:  # A mosaic has many of the smallest tiles, and they should show.
        least = 4 if panel.is_mosaic and smallest == 1 else 0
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


def _crop_to_page(arrangement: Arrangement, window: Window, setup: PageSetup) -> Window:
    from ..scene.filling import window_to_fill

    row, col = arrangement.focal_point
    point = window.middle[0] if row is None else row, window.middle[1] if col is None else col
    focus = next(
        (cell for cell in (point, *arrangement.holes) if window.holds(*cell)), window.middle
    )
    filling = window_to_fill(setup, window, focus)
    if setup.bleed and focus in arrangement.holes and not filling.grown(-1).holds(*focus):
        warn("the hole is at the edge, where the bleed is cut off; move it inward with --hole")
    return filling


def _find_elbow(arrangement: Arrangement, chosen: int | Cell) -> Cell:
    tile = arrangement.tile(chosen - 1) if isinstance(chosen, int) else arrangement.tile_at(*chosen)
    if not tile:
        raise InputError(f"highlight: no tile covers the cell {chosen}")
    return tile.elbow
