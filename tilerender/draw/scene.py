"""The scene: all that a renderer is given.

A renderer may rely on this:

- It is frozen, resolved data, and can be pickled. No theme, option or font is left to look up.
- Lengths are pixels at `Scene.dpi`, from the page's top left, with y downward.
- Colours are opaque and written "#rrggbb". Items are painted in order.
- Each item has a `role`: ground, tile, mark, words, cut or engraving.
- Fills use the non-zero rule. Strokes have round caps and joins.
- A tile's drawing stays inside its cells, so the tiles of a board never overlap.
- Text is one line with no control characters, and comes with its glyphs' outlines.
- The scene is within the limits that the renderer declared.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..base.errors import InputError
from ..base.vocabulary import Length
from ..colours.values import Colour
from ..geometry.paths import Box
from ..tiling.window import Window
from .board import Board
from .captions import Caption
from .items import Bitmap, Role, Rules, Shape, Text
from .outlines import TileSet

if TYPE_CHECKING:
    from ..colours.press import Press

VIDEO_RATE = 30  # Frames a second.
ANIMATION_RATE = 25  # A GIF counts in hundredths of a second, and this divides them evenly.
LEAST_VIDEO_CELL = 4  # In pixels. In a video, the colour rule is kept for squares of this size.
_LAST_PAGE_MS = 2500

Item = Shape | Rules | Text | Bitmap | Board


class Motion(NamedTuple):
    """New tiles grow into place in "arrive", and draw apart and settle in "part". In "zoom" every
    page is a frame."""

    kind: Literal["cut", "arrive", "part", "zoom"] = "cut"
    tick_ms: float = 1000 / ANIMATION_RATE  # The time of a frame in which something moves.
    moving: int = 0  # The number of frames in which a step's tiles are on their way.

    def count_frames_a_step(self, step_ms: int) -> int:
        """In a step that is too short for them all, tiles still move while the next arrive."""
        return min(self.moving + 1, max(1, int(step_ms / self.tick_ms)))

    def list_durations(self, pages: int, step_ms: int) -> list[float]:
        """Returns the time of each frame. Those of one step add up to `step_ms`."""
        if self.kind == "zoom":
            return [self.tick_ms] * pages
        ticks = self.count_frames_a_step(step_ms) - 1
        step = [self.tick_ms] * ticks + [step_ms - ticks * self.tick_ms]
        moving = [min(self.tick_ms, step_ms)] * self.moving
        last = [*moving, max(step_ms, _LAST_PAGE_MS)]
        returning = moving if self.kind == "part" else []
        return [step_ms] * (pages > 1) + step * (pages - 2) + last + returning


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
    # By number: what a smooth edge leaves of the tiles that it cuts.
    cut: dict[int, list[Shape]] = field(default_factory=dict)


@dataclass(frozen=True)
class PlayerData:
    stages: tuple[PlayerLook, ...]  # A second is for a dark surround.
    movable: bool  # The tiling is Golomb's, and the page works it out for any hole.
    captions: tuple[Caption | None, ...]  # For each step. None at all: tiles come one by one.
    shown: int | None  # The step, or the number of tiles, to begin with. None is the last.
    marked: bool  # Whether the holes are.
    window: Window  # The part to begin with.
    text_size: float | None = None  # Of the captions, in CSS pixels, if it is asked for.


class Group(NamedTuple):
    """A box in a page's tree: items and smaller boxes, and the room that they take from (0, 0)."""

    items: tuple[Item | Child, ...]
    width: float
    height: float

    def at(self, x: float, y: float, scale: float = 1, role: Role | None = None) -> Child:
        """Sets it in a larger box. A `role` goes to all that it holds."""
        return Child(self, scale, x, y, role)

    def scaled(self, scale: float, role: Role | None = None) -> Group:
        return Group((self.at(0, 0, scale, role),), self.width * scale, self.height * scale)

    def padded(self, top: float, right: float, bottom: float, left: float) -> Group:
        return Group((self.at(left, top),), left + self.width + right, top + self.height + bottom)

    def placed(self, scale: float, x: float, y: float) -> tuple[Item, ...]:
        """Returns the items of the whole tree, as a page holds them."""
        return tuple(self.find(object, scale, x, y))

    def find(self, kind: Any, scale: float = 1, x: float = 0, y: float = 0) -> Iterator[Any]:
        """Yields the tree's items of one class, placed. Its boards tell where its cells are."""
        for item in self.items:
            if isinstance(item, Child):
                at = x + item.x * scale, y + item.y * scale
                found = item.group.find(kind, scale * item.scale, *at)
                yield from (replace(each, role=item.role) for each in found) if item.role else found
            elif isinstance(item, kind):
                yield item if (scale, x, y) == (1, 0, 0) else item.placed(scale, x, y)


class Child(NamedTuple):
    group: Group
    scale: float
    x: float
    y: float
    role: Role | None


@dataclass(frozen=True)
class Page:
    """Its items are drawn in order. Lengths are in pixels, from the top left."""

    width: float
    height: float
    background: Colour | None
    items: tuple[Item, ...]
    trim: Box | None = None  # For print: where the paper is cut, and how far the ink reaches.
    bleed: Box | None = None
    heading: str = ""  # What this page shows, among several.
    cell: Length | None = None  # Of a bare board, if it is in a real unit.

    @classmethod
    def holding(cls, box: Group, background: Colour | None) -> Page:
        return cls(box.width, box.height, background, box.placed(1, 0, 0))

    @property
    def boards(self) -> list[Board]:
        return [item for item in self.items if isinstance(item, Board)]

    @property
    def pixels(self) -> tuple[int, int]:
        return max(1, round(self.width)), max(1, round(self.height))

    def box_of(self, row: int, col: int) -> Box:
        """Returns where a cell lies, on the first board that shows it."""
        for board in self.boards:
            if board.window.holds(row, col) and (row, col) not in board.vacant:
                return board.box_of(row, col)
        raise InputError(f"this page does not show the cell {row},{col}")

    def scaled(self, scale: float) -> Page:
        items = Group(self.items, self.width, self.height).placed(scale, 0, 0)
        return Page(self.width * scale, self.height * scale, self.background, items)


class PageView(NamedTuple):
    """A page that is scaled, moved to (x, y), and then cut to the box."""

    page: int
    box: Box
    scale: float
    x: float
    y: float


class PrintedSheet(NamedTuple):
    """One of the sheets of paper over which a large page is split, or on which small ones stand."""

    views: tuple[PageView, ...]
    marks: Page  # It has the sheet's size, and lies over the views.


@dataclass(frozen=True)
class Scene:
    """All that a renderer is given, with nothing left to look up."""

    pages: Sequence[Page]  # Several only for a renderer that takes pages or frames.
    description: str  # Alternative text.
    title: str = ""
    caption: str = ""
    dpi: float = 96.0
    physical: bool = False  # The size on paper is meant, not the size in pixels.
    dark: Page | None = None  # The same picture for a dark surround.
    cmyk: bool = False
    text_style: str = "letters"
    standalone: bool = False
    frame_ms: int = 900
    matte: Colour = "#ffffff"  # The page that is left out, for a format without partial opacity.
    press: Press | None = None  # It turns colours into inks, if the renderer declares `inks`.
    pdfx: bool = False
    editable: bool = False
    play: PlayerData | None = None  # If the renderer declares `plays`.
    subtitle: str = ""
    tex_math: bool = False  # Text between two dollar signs is LaTeX.
    sheets: Sequence[PrintedSheet] = ()  # If the renderer declares `splits`.
    motion: Motion = Motion()  # What the built-in formats draw between the pages.
