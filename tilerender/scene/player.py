"""A board that the reader may change: all that a page needs to draw it in any state.

Lengths are in cells, from the top left of the board's window.
"""

from dataclasses import dataclass

from ..model.window import Window
from ..styling.colours import Colour
from .board import Board
from .captions import Caption
from .items import Rules, Shape
from .outlines import TileSet


@dataclass(frozen=True)
class PlayerLook:
    """The board in one theme."""

    board: Board  # Finished. If the hole may move, its colours are proper for every hole.
    stepping: TileSet  # How its tiles look before the last step.
    paper: Colour
    transparent: bool
    ink: Colour
    accent: Colour  # For the outlines of tiles that turned. It is unlike the board's colours.
    hole: Shape  # Centred on (0, 0).
    ground: Colour | None
    frame: float
    line: float  # The width of the finest cut between blocks.
    supertiles: tuple[float, ...]  # The widths of their outlines, from the largest.
    supertile_colour: Colour
    number_size: float  # 0 if tiles are not numbered.
    grain: float
    # For a board whose hole stays: a region's ground, and what is drawn over the tiles.
    under: tuple[Shape | Rules, ...] = ()
    over: tuple[Shape | Rules, ...] = ()


@dataclass(frozen=True)
class PlayerData:
    stages: tuple[PlayerLook, ...]  # A second is for a dark surround.
    movable: bool  # The tiling is Golomb's, and the page works it out for any hole.
    captions: tuple[Caption | None, ...]  # For each step. None at all: tiles come one by one.
    shown: int | None  # The step, or the number of tiles, to begin with. None is the last.
    marked: bool  # Whether the holes are.
    window: Window  # The part to begin with.
    text_size: float | None = None  # Of the captions, in CSS pixels, if it is asked for.
