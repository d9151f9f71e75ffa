"""One unit of a seamless pattern. It is shown with no margin, or as copies that fill the paper.

A coarse rectangle is tiled, and shuffled with its edges moved several times. For `scatter`, tiles
that lie apart stay whole, and the others are split and shuffled, and so on down. A small unit is
laid again if it needs a fifth colour, or if a straight joint runs right through it.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from ...base.errors import ConflictError, LimitError, collect_warnings, warn
from ...base.reuse import reusable
from ...colours.graph import colour_sparingly, graph_of
from ...draw.drawing import View
from ...draw.look import Look
from ...page.setup import PageSetup
from ...solving.rectangles import choose_largest_scale, require_repeatable, start_repeat
from ...solving.regions.shuffle import shuffle_repeat
from ...solving.sizes import LAYOUTS, Layout, warn_of_missed_count
from ...tiling.arrangement import BoardFacts, FocalPoint, Forecast, Repeat, require_small_unit
from ...tiling.region import MAX_REGION_CELLS
from ...tiling.splitting import split
from ...tiling.tiles import Array, Tiles, uniform
from ...tiling.window import Window
from ..options import values
from ..options.table import Options
from ..rules import Rule
from .base import Kind, Request
from .rectangle import MixedSizes, Rectangle, find_layout

_USUAL_SHARE = 0.7  # Of the largest tiles, this share is split. The rest can all lie apart.
_FALL = 2.3  # With each smaller size, the power to which the share is raised grows by so much.
_USUAL_SPLITS = 3
_MOST_SHARE = 0.8  # Past this, a further size is better than fewer large tiles.

MAX_TILES_SHOWN = 4_000_000
_ONE_SIZE_SIDE, _MIXED_SIDE = 24, 48
_CELLS_TO_A_TILE = 6  # At least, where the number of tiles chooses the side.
_TRIES = 24
_TILES_TRIED = 2000  # In all tries together. A large unit seldom has a flaw.
_UNIT_PIXELS = 1152  # Most sides that can repeat go into it a whole number of times.
_LARGEST_CELL, _SMALLEST_CELL, _MOST_PIXELS = 96, 8, 4096
_COPIES_ACROSS = 2  # Along the paper's shorter side.


def strew(coarse: Repeat, count: int | None, seed: int) -> Tiles:
    """Splits tiles of one scale into about `count` tiles, or as near as there can be."""
    unit, tiles, scale = coarse.whole, coarse.given, coarse.scales[0]
    possible = (scale & -scale).bit_length() - 1
    splits = min(possible, _USUAL_SPLITS)
    count = count or round(len(tiles) * _measure_growth(_USUAL_SHARE, range(splits)))
    while splits < possible and len(tiles) * _measure_growth(_MOST_SHARE, range(splits)) < count:
        splits += 1
    done: list[Tiles] = []
    for level in range(splits):
        growth = (count - sum(map(len, done))) / len(tiles)
        share = _find_share(growth, range(level, splits)) ** (1 + _FALL * level)
        order = _spread_out(Repeat(unit, (), tiles), seed)
        kept, parted = np.split(order, [len(tiles) - round(share * len(tiles))])
        done.append(tiles[kept])
        tiles, scale = split(tiles[parted]).wrapped(unit), scale // 2
        if not len(tiles):
            break
        tiles = _shuffle_at(scale, tiles, unit, seed + level + 1)
    return Tiles.joined([*done, tiles]).sorted()


def _measure_growth(share: float, levels: range) -> float:
    """Returns how many tiles one becomes, on average."""
    growth = 1.0
    for level in reversed(levels):
        growth = 1 + share ** (1 + _FALL * level) * (4 * growth - 1)
    return growth


def _find_share(growth: float, levels: range) -> float:
    steps = range(2**40)
    found = bisect_left(steps, growth, 1, key=lambda n: _measure_growth(n / len(steps), levels))
    return found / len(steps)


def _spread_out(some: Repeat, seed: int) -> Array:
    """Returns an order in which the first tiles, however many are taken, lie well apart."""
    neighbours = graph_of(some.pairs(), some.count)
    waiting, order = np.argsort(uniform(some.given, seed), kind="stable").tolist(), []
    crowding, allowed = [0] * some.count, 0
    while waiting:
        passed = []
        for tile in waiting:
            if crowding[tile] > allowed:
                passed.append(tile)
                continue
            order.append(tile)
            for near in neighbours[tile]:
                crowding[near] += 1
        waiting, allowed = passed, allowed + 1
    return np.array(order)


def _shuffle_at(scale: int, tiles: Tiles, unit: Window, seed: int) -> Tiles:
    squares = Window(0, 0, unit.rows // scale, unit.cols // scale)
    small = Tiles.of(tiles.row // scale, tiles.col // scale, tiles.notch)
    small = shuffle_repeat(small, squares, seed)
    return Tiles.of(small.row * scale, small.col * scale, small.notch, scale)


@dataclass(frozen=True, repr=False)
class RepeatUnit(Rectangle):
    rules = (
        Rule(
            "hole!=none region word image toward trim blank",
            "a repeat covers a whole rectangle evenly; leave {} out",
        ),
        Rule(
            "sizes=focus sizes=fade sizes=detail",
            "{} does not join at a repeat's edges; use scatter or one",
        ),
        Rule(
            "steps animate placed shade cell_labels",
            "a repeat is drawn whole and still, so that it joins; leave {} out",
        ),
    )

    def __post_init__(self) -> None:
        rows, cols = self.whole.rows, self.whole.cols
        require_small_unit(rows, cols)
        require_repeatable(rows, cols, bool(self.sizes))
        if self.whole.area > MAX_REGION_CELLS * self._choose_scale() ** 2:
            raise LimitError(
                f"{rows} x {cols} is past the limit of {MAX_REGION_CELLS:,} cells for a repeat; "
                "with --sizes scatter it may be larger, if its sides can be halved many times"
            )

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        """With no size, tiles of many sizes are scattered, unless the options say otherwise."""
        size = options.size
        name = options.sizes or ("one" if size is not None or options.shuffle else "scatter")
        layout = find_layout(name)
        if options.tiles is not None and not layout:
            raise ConflictError("tiles sets the density of mixed sizes; add --sizes scatter")
        side = _MIXED_SIDE if layout else _ONE_SIZE_SIDE
        while side**2 < _CELLS_TO_A_TILE * (options.tiles or 0):
            side *= 2
        whole = Window(0, 0, *values.size(side if size is None else size))
        middle = FocalPoint(*whole.middle)
        sizes = MixedSizes(layout, options.tiles, middle, name == "scatter") if layout else None
        return cls(whole, (), options.seed, options.order, sizes, blank=False)

    @classmethod
    def frame(cls, request: Request, board: Forecast) -> tuple[Window, PageSetup]:
        """With a window, coordinates or a tray, it is laid out as any board is. The window
        may reach past the unit."""
        if (options := request.options).window or options.coordinates or options.tray:
            reach = board._replace(whole=options.window or board.whole)
            window, setup = super().frame(request, reach)
        else:
            window, setup = _cover_page(request.page, board)
        tiles = board.fewest_tiles * window.area // board.whole.area
        if tiles > MAX_TILES_SHOWN:
            raise LimitError(
                f"this takes {tiles:,} tiles, and the limit is {MAX_TILES_SHOWN:,}; use a larger "
                "--cell, or draw a part with --window 0,0,64x64"
            )
        return window, setup

    @classmethod
    def describe(cls, look: Look, view: View) -> str:
        unit = replace(view, window=look.arrangement.whole)
        return f"A seamless pattern that repeats a {super().describe(look, unit)}"

    @reusable
    def solve(self) -> Repeat:
        with collect_warnings():  # Each try would give its own.
            unit = self._lay_best()
        warn_of_missed_count(unit.given, self.sizes.tiles if self.sizes else None)
        return unit

    def _lay_best(self) -> Repeat:
        """A small unit is laid anew if it has a flaw. If every try has one, the best is kept."""
        tried = []
        for attempt in range(_TRIES):
            seed = self.seed * _TRIES + attempt
            unit = self._split(self._lay_largest(seed), seed)
            if 2 * unit.count > _TILES_TRIED:
                return unit
            tried.append((flaws := _count_flaws(unit), unit))
            if not any(flaws) or len(tried) * unit.count > _TILES_TRIED:
                break
        return min(tried, key=lambda each: each[0])[1]

    def _choose_scale(self) -> int:
        rows, cols = self.whole.rows, self.whole.cols
        return choose_largest_scale(rows, cols, self.sizes.tiles) if self.sizes else 1

    def _lay_largest(self, seed: int) -> Repeat:
        whole, scale = self.whole, self._choose_scale()
        coarse = Window(0, 0, whole.rows // scale, whole.cols // scale)
        tiles = shuffle_repeat(start_repeat(coarse.rows, coarse.cols, seed), coarse, seed)
        # The edges go where the most tiles cross them.
        row, col = (starts - np.bincount(starts).argmax() - 1 for starts in (tiles.row, tiles.col))
        laid = Tiles.of(row * scale, col * scale, tiles.notch, scale)
        return Repeat(whole, (), laid.wrapped(whole).sorted())

    def _split(self, coarse: Repeat, seed: int) -> Repeat:
        if not self.sizes:
            return coarse
        layout, count, whole = self.sizes.layout, self.sizes.tiles, self.whole
        assert isinstance(layout, Layout)
        if layout is LAYOUTS.find("scatter"):
            return replace(coarse, given=strew(coarse, count, seed))
        urgency = layout.urgency
        # The parts of a tile that crosses an edge are shown to the layout where they come in again.
        layout = replace(layout, urgency=lambda tiles, board: urgency(tiles.wrapped(whole), board))
        facts = BoardFacts(whole.rows, whole.cols, (), self.sizes.toward, self.seed)
        tiles = layout.split(coarse, facts, count).given
        return replace(coarse, given=tiles.wrapped(whole).sorted())


def _count_flaws(unit: Repeat) -> tuple[int, int]:
    """Returns the number of colours that it needs beyond four, and of straight joints that run
    right through it and would look like seams."""
    colours = colour_sparingly(graph_of(unit.pairs(), unit.count))
    tiles, joints = unit.given, 0
    for starts, side in ((tiles.row, unit.whole.rows), (tiles.col, unit.whole.cols)):
        order = np.argsort(starts)
        ends = (starts + 2 * tiles.scales)[order]
        reached = np.maximum.accumulate(np.append(ends.max() - side, ends[:-1]))
        joints += int((starts[order] >= reached).sum())
    return max(max(colours) - 3, 0), joints


def _cover_page(setup: PageSetup, board: Forecast) -> tuple[Window, PageSetup]:
    """Settles the cell, and the window that covers the page."""
    unit = board.whole
    asked = setup.width / unit.cols if setup.width else setup.cell
    setup = replace(setup, cell=asked, width=None, fill=True)
    cell = _choose_cell(unit, setup, board.least_scale)
    if asked and abs(cell / asked - 1) > 0.01:
        warn(f"a repeat is a whole number of pixels, so its cell is {cell:.4g} and not {asked:.4g}")
    if any(setup.margin or ()):
        if not setup.paper:
            raise ConflictError("margin: a repeat has none, so that its copies join; leave it out")
        setup = replace(setup, bordered=True)
        across = setup.inside_margins(0).width
        cell = asked or across / math.ceil(across / cell)  # Whole cells reach from side to side.
    return _find_covering_window(unit, setup, cell), replace(setup, cell=cell, anchored=True)


def _choose_cell(unit: Window, setup: PageSetup, least_scale: int) -> float:
    if setup.paper and setup.cell:
        return setup.cell
    side, scale = unit.longer_side, setup.dpi / 96
    if setup.paper:
        cell = min(setup.paper) / _COPIES_ACROSS / math.sqrt(unit.area)
        return round(cell) if cell >= _SMALLEST_CELL else cell
    roomy = min(_LARGEST_CELL, _UNIT_PIXELS / side) * scale
    usual = max(roomy, min(_SMALLEST_CELL / least_scale, _MOST_PIXELS / side))
    # Both sides come to whole pixels if this many cells do.
    step = math.gcd(unit.rows, unit.cols)
    return max(1, round((setup.cell or math.floor(usual) or usual) * step)) / step


def _find_covering_window(unit: Window, setup: PageSetup, cell: float) -> Window:
    """The unit's top left lies at that of the page, and the bleed is before it."""
    if setup.bordered:
        return Window(0, 0, *setup.count_cells_inside(cell))
    before = math.ceil(setup.bleed / cell)
    width, height = setup.paper or (unit.cols * cell, unit.rows * cell)
    # A picture's size is rounded, and may come to half a pixel more.
    reach = 0.5 if setup.bleed else 0
    rows, cols = (
        before + math.ceil((max(side, round(side)) + setup.bleed + reach) / cell - 1e-9)
        for side in (height, width)
    )
    return Window(-before, -before, rows, cols)
