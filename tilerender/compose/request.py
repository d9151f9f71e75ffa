"""A figure as the stages see it: every default applied, in one small part for each stage."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..boards.plans import Plan
from ..model.measure import Measure
from ..model.shading import Shading
from ..model.window import Cell, Window
from ..scene.look import PageLook
from ..scene.page_setup import PageSetup
from ..scene.shapes.form import TileShape
from ..scene.wording import Words
from .colours import OwnFills, SchemeColours, Surround

if TYPE_CHECKING:
    from ..boards.chosen import ChosenTiling
    from ..boards.given import GivenTiling
    from ..boards.pieces import GivenPieces
    from ..mosaic.tones import Mosaic
    from .colours import Colours


class Style(NamedTuple):
    look: PageLook  # Its theme has the options' palette, background and shape.
    shape: TileShape
    colours: Colours
    surround: Surround | None
    supertiles: float | None  # The width that their outlines would have at side 64.

    @property
    def mosaic(self) -> Mosaic | None:
        return None if isinstance(self.colours, SchemeColours | OwnFills) else self.colours


class ViewSettings(NamedTuple):
    """What is shown of the board, and what is marked on it."""

    window: Window | None
    highlight: tuple[int | Cell, ...]
    halo: bool | None  # None leaves it to the board whether ticks point to the hole.
    marked: bool
    labels: bool
    keyed: bool  # The labels are the keys of the tiles' colours.
    coordinates: bool
    quadrants: bool
    step: int | None
    placed: int | None
    shade: Shading | None
    exploded: bool


class Sequence(NamedTuple):
    """Each of the first two is "level", "tile", "split" or "zoom", or None for a single picture."""

    in_frames: str | None = None  # For the formats that move.
    on_pages: str | None = None  # For the others.
    captions: tuple[str, ...] | None = None  # The user's own. None is ours.
    frame_ms: int | None = None
    smooth: bool = True  # Tiles move between the steps.
    resizable: bool = False  # No size in pixels is asked for, so a zoom's format chooses one.


class OutputSettings(NamedTuple):
    engine: str | None
    alt: str
    text_style: str
    standalone: bool
    tex_math: bool
    editable: bool
    cmyk: bool
    profile: bytes | None
    pdfx: bool
    cut: bool
    clearance: float | None  # In pixels.
    tray: bool = False
    print_on: tuple[float, float] | None = None  # In millimetres.
    cell: Measure | None = None  # If it was given in a real unit.


class Request(NamedTuple):
    """A stage whose part equals that of an earlier request can reuse its result."""

    board: Plan | GivenTiling | GivenPieces | ChosenTiling
    styles: tuple[Style, ...]  # A second one is for a dark page.
    view: ViewSettings
    sequence: Sequence
    page: PageSetup
    words: Words
    output: OutputSettings
