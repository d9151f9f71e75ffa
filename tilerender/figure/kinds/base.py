"""What the stages ask of a kind of board, with the usual answers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from ...base.errors import InputError, quote, warn
from ...base.vocabulary import count_of
from ...colours.sources import ColourSource, SchemeColours
from ...colours.values import Colour
from ...draw.drawing import Drawing, View
from ...draw.look import Look, PageLook
from ...draw.outlines import TileShape
from ...draw.scene import Page
from ...page.layout import window_to_fill
from ...page.setup import PageSetup
from ...page.words import Words
from ...renderers.registry import Output, Renderer
from ...tiling.arrangement import Arrangement, Forecast
from ...tiling.window import Cell, Window
from ..options.table import Options
from ..options.values import at_least
from ..pacing import Film, set_in_motion
from ..rules import Rule


class Style(NamedTuple):
    look: PageLook  # Its theme has the options' palette, background and shape.
    shape: TileShape
    colours: ColourSource


class Request(NamedTuple):
    """All of a figure but its board: the options, with their defaults, units and files settled."""

    options: Options
    styles: tuple[Style, ...]  # A second one is for a dark page.
    page: PageSetup
    words: Words
    profile: bytes | None  # The press's.
    view: View  # As far as it is known without the tiles. Its window is empty until it is framed.


class Kind(ABC):
    """An instance is a board that is ready to be solved. The class says how it is shown.

    If instances compare by value, a changed figure can reuse their solution.
    """

    rules: ClassVar[tuple[Rule, ...]] = ()  # The options that it refuses.
    drawing: ClassVar[type[Drawing]] = Drawing
    chooses_tiles: ClassVar[bool] = False  # So a refusal may advise fewer.

    @classmethod
    def fit_to_paper(cls, options: Options) -> Options:
        """Settles what follows from the paper's shape, such as which way up it is."""
        return options

    @classmethod
    def adapt_colours(cls, colours: SchemeColours, beside: tuple[Colour, ...]) -> SchemeColours:
        """Takes the tiles' colours, and those of the page or the surround if that touches them."""
        return colours

    @classmethod
    @abstractmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        """The request has the page, to which the board's size may be chosen."""

    def adapt_request(self, request: Request) -> Request:
        return request

    def forecast(self) -> Forecast | None:
        """It is None if nothing is known before the board is solved."""
        return None

    @abstractmethod
    def solve(self) -> Arrangement: ...

    def shown_as(self, arrangement: Arrangement) -> type[Kind]:
        """Returns the kind that the solution turns out to be."""
        return type(self)

    @classmethod
    def frame(cls, request: Request, board: Forecast) -> tuple[Window, PageSetup]:
        """Settles the window and the page. It is asked of the forecast, and of the solution."""
        whole, window = board.whole, request.options.window or board.whole
        if window.clipped(whole) != window:
            raise InputError(
                f"window: {window.row},{window.col},{window.rows}x{window.cols} reaches outside "
                f"the {whole.rows} x {whole.cols} board; move it or make it smaller"
            )
        if request.page.fill:
            window = _crop_to_page(board, window, request.page)
        return window, request.page

    @classmethod
    def find_tile(cls, arrangement: Arrangement, chosen: int | Cell | str) -> Cell:
        """Returns the cell that stands for a tile which is chosen by its number or by any cell."""
        return arrangement.whole.wrap(*cls.find_squares(arrangement, chosen)[0].corner)

    @classmethod
    def find_squares(cls, arrangement: Arrangement, chosen: int | Cell | str) -> list[Window]:
        """Returns the equal squares that make up a tile, the elbow first. A piece may also be
        chosen by its label."""
        if isinstance(chosen, str) and not chosen.isdecimal():
            raise InputError(f"tiles have numbers, and no label {quote(chosen)}")
        if isinstance(chosen, tuple):
            # On a repeat it is the copy that holds the cell, which `tile_at` may not be.
            cell = arrangement.clip(Window(*chosen, 1, 1))
            if not (tile := cell.area and next(iter(arrangement.within(cell)), None)):
                raise InputError(f"no tile covers the cell {chosen[0]},{chosen[1]}")
        elif (number := at_least(1)(chosen)) <= arrangement.count:
            tile = arrangement.tile(number - 1)
        else:
            raise InputError(f"no tile {number} among {arrangement.count}")
        (row, col), side = tile.elbow, tile.scale
        other_row, other_col = 2 * tile.row + side - row, 2 * tile.col + side - col
        return [Window(*at, side, side) for at in ((row, col), (other_row, col), (row, other_col))]

    @classmethod
    def require_format(cls, renderer: Renderer, output: Output) -> None:
        """Raises if the format cannot hold such a board. `output` is what it is to make."""
        return None

    @classmethod
    def adapt_look(cls, look: Look, view: View, renderer: Renderer) -> Look:
        return look

    @classmethod
    def animate(
        cls, pages: list[Page], options: Options, setup: PageSetup, renderer: Renderer
    ) -> Film:
        """Takes a page for each step, for a format that has frames."""
        return set_in_motion(pages, options, renderer)

    @classmethod
    def describe(cls, look: Look, view: View) -> str:
        """Returns the board's part of the alternative text."""
        arrangement = look.arrangement
        laid = "mosaic of a picture, in" if look.paint.pictorial else "board tiled with"
        text = f"{laid} {count_of(arrangement.count, 'L-shaped triomino', plural='es')}"
        text += f" of {len(arrangement.scales)} sizes" if arrangement.scales[1:] else ""
        is_empty = view.step == 0 or view.placed == 0 or (look.ruled and not arrangement.count)
        if is_empty:
            text = "board, empty"
        elif view.step is not None and arrangement.recursion:
            text = f"board with {(4**view.step - 1) // 3:,} of its {text.partition('with ')[2]}"
        return f"{name_shape(arrangement)} {text}{describe_view(arrangement, view)}"


def _crop_to_page(board: Forecast, window: Window, setup: PageSetup) -> Window:
    row, col = board.focal_point or (None, None)
    point = window.middle[0] if row is None else row, window.middle[1] if col is None else col
    focus = next((cell for cell in (point, *board.holes) if window.holds(*cell)), window.middle)
    filling = window_to_fill(setup, window, focus)
    if setup.bleed and focus in board.holes and not filling.grown(-1).holds(*focus):
        warn("the hole is at the edge, where the bleed is cut off; move it inward with --hole")
    return filling


def name_shape(arrangement: Arrangement) -> str:
    """Returns the words that come before "board"."""
    shape = f"{arrangement.whole.rows} by {arrangement.whole.cols}"
    if not (region := arrangement.region):
        return shape
    cells = int((region.mask if region.subject is None else region.subject).sum())
    name = region.name or f"a region of {cells:,} cells"
    return f"{name[0].upper()}{name[1:]}, on a {shape}"


def describe_view(arrangement: Arrangement, view: View) -> str:
    holes, window, parts = arrangement.holes, view.window, []
    if len(holes) == 1 and view.marked:
        parts.append(", with one cell missing at row {}, column {}".format(*holes[0]))
    elif len(holes) > 1:
        parts.append(f", with {len(holes):,} cells missing")
    if window != arrangement.whole:
        start = f"row {window.row}, column {window.col}"
        parts.append(f"; a part of {window.rows} by {window.cols} cells from {start}")
    if view.step is not None and arrangement.recursion:
        parts.append(f", after step {view.step} of {arrangement.recursion.depth}")
    if view.placed is not None:
        parts.append(f", with the first {view.placed:,} placed")
    if count := len(view.highlight):
        tiles = " and ".join("row {}, column {}".format(*cell) for cell in view.highlight[:3])
        where = f" on {tiles}" if count <= 3 else ""
        parts.append(f", {count_of(count, 'tile')}{where} highlighted")
    if view.quadrants:
        parts.append(", divided into quadrants")
    if view.exploded:
        parts.append(", its quadrants pulled apart")
    if view.shade and (shades := len(view.shade.symbols)):
        parts.append(
            f", its cells shaded in {shades} colours" if shades > 1 else ", some cells shaded"
        )
    if view.shade and view.shade.labels:
        parts.append(", its cells labelled")
    return "".join(parts)
