"""A figure as the stages see it: every default applied, in one small part for each stage."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..base.vocabulary import Length
from ..colours.sources import ColourSource
from ..draw.form import TileShape
from ..draw.look import PageLook
from ..page.setup import PageSetup
from ..page.words import Words
from ..tiling.window import Cell, Shading, Window
from .options.marks import ParsedMark


class Style(NamedTuple):
    look: PageLook  # Its theme has the options' palette, background and shape.
    shape: TileShape
    colours: ColourSource
    supertiles: float | None  # The width that their outlines would have at side 64.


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
    spotlit: tuple[Cell, ...] = ()  # Like `highlight`, but these cells need have no tile.


class Sequence(NamedTuple):
    """Each of the first two is "level", "tile", "split" or "zoom", or None for a single picture."""

    in_frames: str | None = None  # For the formats that move.
    on_pages: str | None = None  # For the others.
    captions: tuple[str, ...] | None = None  # The user's own. None is ours.
    frame_ms: int | None = None
    smooth: bool = True  # Tiles move between the steps.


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
    cell: Length | None = None  # If it was given in a real unit.
    format_options: tuple[tuple[str, Any], ...] = ()


class Request(NamedTuple):
    """All but the board. A stage whose part equals an earlier request's can reuse its result."""

    styles: tuple[Style, ...]  # A second one is for a dark page.
    view: ViewSettings
    sequence: Sequence
    page: PageSetup
    words: Words
    output: OutputSettings
    blank: bool
    marks: tuple[ParsedMark, ...]
