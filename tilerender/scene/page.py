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
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from ..model.errors import InputError
from ..model.measure import Measure
from ..styling.colours import Colour
from .board import Board
from .items import Bitmap, Role, Rules, Shape, Text
from .motion import Motion
from .paths import Box

if TYPE_CHECKING:
    from ..paint.press import Press
    from .player import PlayerData

Item = Shape | Rules | Text | Bitmap | Board


def unknown_item(item: NoReturn) -> NoReturn:
    """Ends each renderer's `match`. If a kind of item has no case, mypy objects to this call."""
    raise TypeError(f"a page cannot hold a {type(item).__name__}")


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

    def find(self, kind: type, scale: float = 1, x: float = 0, y: float = 0) -> Iterator[Any]:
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
    # Of a bare board: its cell, if that is in a real unit; and whether its keys are asked for.
    cell: Measure | None = None
    keyed: bool = False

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

    box: Box
    scale: float
    x: float
    y: float


class PrintedSheet(NamedTuple):
    """One of the sheets of paper over which a large page is split."""

    page: int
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
