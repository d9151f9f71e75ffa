"""A figure as the stages see it: its options, with their defaults, units and files settled."""

from typing import NamedTuple

from ..colours.sources import ColourSource
from ..draw.drawing import View
from ..draw.form import TileShape
from ..draw.look import PageLook
from ..draw.overlays import POINTED_FROM_SIDE
from ..page.setup import PageSetup
from ..page.words import Words
from ..tiling.window import Cell, Shading, Window
from .options.table import Options


class Style(NamedTuple):
    look: PageLook  # Its theme has the options' palette, background and shape.
    shape: TileShape
    colours: ColourSource


class Sequence(NamedTuple):
    """Each of the first two is "level", "tile", "split" or "zoom", or None for a single picture."""

    in_frames: str | None = None  # For the formats that move.
    on_pages: str | None = None  # For the others.
    captions: tuple[str, ...] | None = None  # The user's own. None is ours.
    frame_ms: int | None = None
    smooth: bool = True  # Tiles move between the steps.


class Request(NamedTuple):
    """All but the board. A kind of board may change it, and frames it by giving it a window."""

    options: Options
    styles: tuple[Style, ...]  # A second one is for a dark page.
    page: PageSetup
    words: Words
    profile: bytes | None  # The press's.
    shade: Shading | None
    window: Window | None
    marked: bool  # Whether holes are marked at all.
    spotlit: tuple[Cell, ...] = ()  # Like `highlight`, but these cells need have no tile.

    @property
    def view(self) -> View:
        """What is shown of the framed board, as far as that is known without its tiles."""
        assert self.window
        return View(
            self.window,
            marked=self.marked,
            halo=bool(self.options.halo) and self.window.longer_side >= POINTED_FROM_SIDE,
            labels=self.options.labels or self.options.keys,
            keyed=self.options.keys,
            coordinates=self.options.coordinates,
            quadrants=self.options.quadrants,
            step=self.options.step,
            placed=self.options.placed,
            shade=self.shade,
            exploded=self.options.explode,
        )

    @property
    def sequence(self) -> Sequence:
        options, is_smooth = self.options, self.options.motion != "cuts"
        on_pages = ("split" if options.animate == "split" else "level") if options.steps else None
        in_frames = options.animate or on_pages
        return Sequence(in_frames, on_pages, options.step_captions, options.frame_ms, is_smooth)
