"""`--animate zoom`: a window that narrows on an endless tiling.

That tiling has no size. So a size gives only the picture's shape, and a hole its place in it.
One period is coloured, as a tiling whose outer edge touches its inner one.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...base.errors import InputError, LimitError, locate_errors
from ...colours.paint import Colouring, Table
from ...colours.patterns import Period
from ...colours.schemes import BUILT_IN, ColouringSettings, Scheme, colour_in_shades
from ...colours.sources import SchemeColours
from ...colours.values import Colour
from ...draw.board import Board
from ...draw.drawing import View
from ...draw.look import Look
from ...draw.scene import Motion, Page
from ...page.layout import room_for_picture
from ...page.setup import PageSetup, Sides
from ...renderers.registry import Output, Renderer
from ...solving import endless
from ...solving.endless import DOUBLINGS, FEWEST_TILES, MOST_TILES, find_point
from ...tiling.arrangement import Arrangement, FocalPoint
from ...tiling.splitting import find
from ...tiling.tiles import Array, Tiles, distinct_pairs, scramble
from ...tiling.window import Window
from ..options import values
from ..options.table import BOARD, FIGURE, MOSAIC, REGION, SPECS, Options
from ..options.values import Shares
from ..pacing import Film, choose_step_ms, choose_tick_ms, resize_frames
from ..rules import Rule
from .base import Kind, Request
from .rectangle import MixedSizes, Rectangle, find_cell

_TAKEN = {"hole", "toward", "seed", "tiles", "sizes", "animate", "frame_ms", "motion"}
_OF_A_BOARD = [
    name for name, spec in SPECS.items() if spec.group in (BOARD, REGION, MOSAIC, FIGURE)
]
_WINDOW_BITS = 20  # With so many cells to a side, whole ones place it well within a pixel.
_ANIMATION_SIDES = 540, 960  # The shorter side, and the most that the longer may be.
_FEWEST_FRAMES = 4  # With two, nothing would tell falling from rising.

_BY_NEIGHBOURS = ("minimal", "spread", "orientation", "accent")
_BY_DISTANCE = ("glow", "shell", "size")
_PERIOD_FROM = 4  # The log2 of the least scale in the period that is coloured.
_SPIRAL_STEPS = 12


@dataclass(frozen=True, eq=False, repr=False)
class Zoom(Kind):
    rules = (
        Rule("tiling", "animate 'zoom' lays its own endless tiling; leave the tiling out"),
        Rule(
            " ".join(name for name in _OF_A_BOARD if name not in _TAKEN) + " halo supertiles",
            "animate 'zoom' lays its own endless tiling; leave {} out",
        ),
        Rule("fills", "animate 'zoom' has tiles without end; leave fills out"),
        Rule("sizes!=focus", "animate 'zoom' has the layout 'focus'; leave sizes out"),
        Rule("motion=cuts", "animate 'zoom' has no steps to cut between; leave motion out"),
        Rule(
            "toward!=hole",
            "animate 'zoom' falls toward the hole; give either hole or toward",
            beside="hole",
        ),
        Rule(
            "cell",
            "a zoom's cells have no end; give a size beside cell, or a paper instead",
            unless="size",
        ),
    )
    chooses_tiles = True

    board: Rectangle
    window: Window
    setup: PageSetup

    @classmethod
    def adapt_colours(cls, colours: SchemeColours, beside: tuple[Colour, ...]) -> SchemeColours:
        scheme = colours.mixed_scheme or colours.scheme
        if scheme not in BUILT_IN or scheme.name not in _BY_NEIGHBOURS + _BY_DISTANCE:
            scheme = colours.give_way(scheme, "does not repeat, as animate 'zoom' needs")
        if scheme.name in _BY_DISTANCE:
            scheme = scheme._replace(colour=_colour_spiral)
        return colours.with_scheme(scheme._replace(colour=partial(_colour_each_period, scheme)))

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        if options.tiles and not FEWEST_TILES <= options.tiles <= MOST_TILES:
            raise LimitError(f"tiles: a zoom shows {FEWEST_TILES} to {MOST_TILES:,}")
        size, setup = None if options.size is None else values.size(options.size), request.page
        is_on_paper = setup.paper is not None and not setup.cell
        if not (request.words or setup.margin):  # With nothing to frame, tiles run off every edge.
            setup = replace(setup, margin=Sides(0, 0, 0, 0), fill=is_on_paper and not setup.width)
        height, width = size or (1.0, 1.0)
        if is_on_paper:
            room = room_for_picture(request.styles[0].look, request.words, setup)
            height, width = room.height, room.width
        unit = 2.0 ** (_WINDOW_BITS - int(max(height, width)).bit_length())
        rows, cols = max(1, round(height * unit)), max(1, round(width * unit))
        (row, col), (down, across) = endless.choose_hole(options.seed), _place_hole(options, size)
        layout = endless.make_layout(options.tiles or endless.USUAL_TILES)
        sizes = MixedSizes(layout, None, FocalPoint(row, col), reaches_count=False)
        in_pixels = options.cell or options.dpi or (options.paper and not setup.physical)
        setup = replace(setup, resizable=not in_pixels, sized_by=setup.sized_by or ("paper", 0))
        return cls(
            Rectangle(endless.WHOLE, ((row, col),), options.seed, None, sizes, blank=False),
            Window(row - int(down * (rows - 1)), col - int(across * (cols - 1)), rows, cols),
            replace(setup, cell=setup.cell and setup.cell / unit),
        )

    def adapt_request(self, request: Request) -> Request:
        options = replace(request.options, window=self.window)
        view = replace(request.view, marked=False)
        return request._replace(options=options, view=view, page=self.setup)

    def solve(self) -> Arrangement:
        return self.board.solve()

    @classmethod
    def require_format(cls, renderer: Renderer, output: Output) -> None:
        if output in ("text", "cuts", "player"):
            what = "cannot be cut" if output == "cuts" else f"{renderer.name} cannot show"
            raise InputError(
                f"a zoom has tiles without end, which {what}; "
                "write mp4, webm, gif, webp or apng, or a picture of its first frame"
            )

    @classmethod
    def adapt_look(cls, look: Look, view: View, renderer: Renderer) -> Look:
        """Each tile grows into the place of a larger one, so its gap must grow with it."""
        grain = look.arrangement.scales[-1]
        frame = look.theme.frame * view.window.longer_side / 32 / grain
        return replace(look, grain=grain, theme=replace(look.theme, frame=frame))

    @classmethod
    def animate(
        cls, pages: list[Page], options: Options, setup: PageSetup, renderer: Renderer
    ) -> Film:
        """Returns the frames of one loop. The next would be the first again."""
        if renderer.traits.slides:
            return super().animate(pages, options, setup, renderer)
        if setup.resizable and not renderer.traits.video:
            pages = resize_frames(pages, *_ANIMATION_SIDES)
        first, tick_ms = pages[0], choose_tick_ms(renderer)
        (board,), doubling_ms = first.boards, choose_step_ms(options, 1)
        count = max(_FEWEST_FRAMES, round(DOUBLINGS * doubling_ms / tick_ms))
        boards = (_magnify(board, 2 ** (DOUBLINGS * n / count)) for n in range(count))
        frames = [
            replace(first, items=tuple(each if item is board else item for item in first.items))
            for each in boards
        ]
        return Film(frames, round(tick_ms), Motion("zoom", tick_ms))

    @classmethod
    def describe(cls, look: Look, view: View) -> str:
        return "L-shaped triominoes that grow smaller without end toward one point"


def _place_hole(options: Options, size: tuple[int, int] | None) -> tuple[float, float]:
    """Returns where in the picture it lies, as shares of the height and the width."""
    place = options.hole or options.toward or "hole"
    if isinstance(place, Shares):
        return place.down, place.across
    if place == "random":
        draws = scramble(np.arange(2, dtype=np.uint64) + np.uint64(options.seed % 2**62 * 2))
        down, across = (0.2 + 0.6 * draws / 2.0**64).tolist()
        return down, across
    if place == "none" or (options.hole and len(place) > 1):
        raise InputError("hole: a zoom falls toward just one")
    if isinstance(place, str):
        return values.point("centre" if place == "hole" else place)
    cell: Any = place[0] if options.hole else place
    with locate_errors("hole" if options.hole else "toward"):
        if not size:
            raise InputError("a cell needs a size; give one, or write DOWN%,ACROSS%")
        find_cell(Window(0, 0, *size), cell, "")
    return (cell[0] + 0.5) / size[0], (cell[1] + 0.5) / size[1]


def _magnify(board: Board, times: float) -> Board:
    (row, col), window = find_point(board.arrangement.holes[0]), board.window
    top, left = row + (window.row - row) / times, col + (window.col - col) / times
    rows, cols = (max(1, round(side / times)) for side in (window.rows, window.cols))
    narrowed = Window(round(top), round(left), rows, cols)
    return replace(board, window=narrowed, cell=board.cell * window.longer_side / max(rows, cols))


def _colour_each_period(
    scheme: Scheme, arrangement: Arrangement, settings: ColouringSettings
) -> Colouring:
    period, places = _fold(arrangement)
    colouring = scheme.colour(period, settings)
    rule = Table(arrangement, colouring.in_order()[places])
    return replace(colouring, arrangement=arrangement, rule=rule, repeats=False, formula=None)


def _fold(arrangement: Arrangement) -> tuple[Period, Array]:
    """Returns one period, and for each tile of the whole the position of its like there."""
    tiles, (row, col) = arrangement.all(), find_point(arrangement.holes[0])
    periods = (np.log2(tiles.scales).astype(int) - _PERIOD_FROM) // DOUBLINGS
    times = 2.0 ** (-DOUBLINGS * periods)
    moved = row + (tiles.row - row) * times, col + (tiles.col - col) * times, tiles.scales * times
    top, left, scale = np.rint(moved).astype(np.int64)
    likes = find(Tiles.of(top, left, tiles.notch, scale), among=tiles)
    # Beside the hole, tiles are too small to split. They are like no other.
    kept, places = np.unique(np.where(likes < 0, np.arange(len(tiles)), likes), return_inverse=True)
    pairs = distinct_pairs(places[arrangement.pairs()])
    return Period(arrangement.whole, arrangement.holes, tiles[kept], touching=pairs), places


def _colour_spiral(period: Arrangement, settings: ColouringSettings) -> Colouring:
    """A gradient from the hole outward would run out, so it goes there and back along a spiral."""
    tiles, (row, col) = period.all(), find_point(period.holes[0])
    down, across = tiles.row + tiles.scales - row, tiles.col + tiles.scales - col
    turns = np.arctan2(down, across) / (2 * np.pi) + np.log2(np.hypot(down, across)) / DOUBLINGS
    hue = (abs(2 * (turns % 1) - 1) * _SPIRAL_STEPS).astype(int).clip(0, _SPIRAL_STEPS - 1)
    ends = "One end of the palette", "The other"
    return colour_in_shades(period, Table(period, hue), _SPIRAL_STEPS, ends)
