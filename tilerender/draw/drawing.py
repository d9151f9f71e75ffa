"""One board with its overlays, measured in cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from ..tiling.tiles import Triomino
from ..tiling.window import Cell, Shading, Window
from . import cells, overlays
from .board import Board, Selection, largest_drawn_scale
from .items import Rules
from .look import RULING, Look, Markings
from .scene import Group, Item

_LARGEST_RULED = 128**2
_LARGEST_EDGED = 32**2  # Among more cells half a line is too fine to miss, and slows an animation.


class Part(NamedTuple):
    """A window that is one of several into which a board is pulled apart."""

    number: int
    vacant: tuple[Cell, ...]  # The cells that belong to other parts.
    longer_side: int  # Of the whole.


@dataclass(frozen=True, repr=False)
class View:
    """Which part of the tiling is shown, in which state, and what is marked on it."""

    window: Window
    marked: bool = True  # Whether holes are marked at all.
    ticks: bool = True
    halo: bool = False
    labels: bool = False
    keyed: bool = False  # The labels are the keys of the tiles' colours.
    coordinates: bool = False
    quadrants: bool = False
    highlight: tuple[Cell, ...] = ()  # The elbows of the chosen tiles.
    faults: tuple[Sequence[Cell], ...] = field(default=(), hash=False)
    step: int | None = None  # Only the tiles of this many levels of the recursion.
    placed: int | None = None  # Only this many tiles, in placement order.
    shade: Shading | None = None
    removed: tuple[Cell, ...] = ()  # The holes, if they are drawn as cut away.
    exploded: bool = False
    part: Part | None = None

    @property
    def fades(self) -> bool:
        """Whether its paint needs faded colours."""
        return bool(self.highlight) or self.halo


class Drawing:
    """A board of Ls with its ground beneath it, and its lines, marks and labels above.

    A kind of board that looks otherwise changes some of these steps.
    """

    def __init__(self, look: Look, view: View) -> None:
        self.look, self.view, self.window = look, view, view.window
        self.board = board_of(look, view)

    @classmethod
    def draw(cls, look: Look, view: View) -> Group:
        picture, gap = _draw_exploded(look, view) if view.exploded else (cls(look, view).join(), 0)
        if view.coordinates:
            return overlays.with_coordinates(look, view.window, picture, gap)
        return picture

    def join(self) -> Group:
        items = [*self.draw_ground(), *self.draw_tiles()]
        items += self.draw_shading(self.view.shade) if self.view.shade else ()
        items += [*self.draw_lines(), *self.draw_marks()]
        items += self.draw_labels() if self.view.labels else ()
        items += overlays.fault_marks(self.window, self.view.faults) if self.view.faults else ()
        return Group(tuple(items), self.window.cols, self.window.rows)

    def draw_ground(self) -> Iterable[Item]:
        look, board = self.look, self.board
        if look.theme.ground and not board.ground:
            boxes = cells.covering(board.inside(board.window))
            yield Rules(tuple(box.grown(look.frame) for box in boxes), look.theme.ground, "ground")
        elif look.frame and board.ground:
            yield Rules((board.box.grown(look.frame),), board.ground, "ground")

    def draw_tiles(self) -> Iterable[Item]:
        yield self.board
        if self.look.ruled and self.look.arrangement.mixed and self.window.area <= _LARGEST_RULED:
            # Among tiles of many sizes, the board itself leaves out the uncovered cells.
            yield from cells.rule_cells(self.look, self.board.uncovered())

    def draw_shading(self, shading: Shading) -> Iterable[Item]:
        return cells.shade_cells(self.look, self.board, shading, self.view.labels)

    def draw_edging(self) -> Iterable[Item]:
        """Yields a line round the uncovered cells. Each cell draws only its own half of a line, so
        without it the lines beside them would be half as heavy as those between tiles."""
        look, ground = self.look, self.look.theme.ground
        most = _LARGEST_RULED if look.ruled else _LARGEST_EDGED
        if self.window.area > most or not (ground or look.ruled):
            return
        edged = self.board.uncovered() if ground else self.board.inside(self.window)
        width = look.grain * (look.theme.gap if ground else RULING)
        if width and edged.any():
            yield cells.trace_border(edged, width, ground or look.ruling)

    def draw_lines(self) -> Iterable[Item]:
        theme, view, board = self.look.theme, self.view, self.board
        if board.partial:
            yield from self.draw_edging()
        elif not view.highlight and not view.part:
            yield from overlays.supertile_lines(theme, board)
        if view.step is not None and board.partial:
            steps = range(bool(view.part), view.step)  # The first cut is where the parts separate.
            yield from overlays.cuts(theme, board, steps, (view.part or self.window).longer_side)
        if view.quadrants and centre_tile(board):
            yield from overlays.cuts(theme, board, range(1), self.window.longer_side, theme.gap)
        elif view.quadrants and board.arrangement.whole.area > 1:
            yield overlays.quadrant_lines(theme, board)

    def draw_marks(self) -> Iterable[Item]:
        look, view, window = self.look, self.view, self.window
        holes = [hole for hole in look.arrangement.holes if view.marked and window.holds(*hole)]
        if view.removed:
            yield from cells.mark_removed(look, window, self.board.inside(window), view.removed)
        else:
            mark = overlays.hole_mark(look)
            yield from (mark.placed(1, *overlays.centre_of(window, hole)) for hole in holes)
        if view.ticks:
            yield from overlays.ticks(look, window, _specks(look, view) or holes, view.coordinates)

    def draw_labels(self) -> Iterable[Item]:
        return overlays.tile_labels(self.look, self.board)


def _draw_exploded(look: Look, view: View) -> tuple[Group, float]:
    """The induction step as textbooks draw it: the quadrants pulled apart round the centre tile.

    It returns the gap between them too.
    """
    side, half = view.window.rows, view.window.rows // 2
    plain = replace(view, quadrants=False)
    tile = centre_tile(board_of(look, plain))
    taken = tile.cells if tile else ()
    gap, children = max(0.9, side / 8) + 4 * look.frame, []
    for number, (down, across) in enumerate(product((0, 1), repeat=2)):
        window = Window(down * half, across * half, half, half)
        quadrant = Drawing(look, replace(plain, window=window, part=Part(number, taken, side)))
        children.append(quadrant.join().at(across * (half + gap), down * (half + gap)))
    if taken:
        notch = tuple(set(product((half - 1, half), (half - 1, half))) - set(taken))
        middle, start = Window(half - 1, half - 1, 2, 2), half - 1 + gap / 2
        centre = replace(plain, window=middle, marked=False, part=Part(4, notch, side))
        children.append(Drawing(look, centre).join().at(start, start))
    return Group(tuple(children), side + gap, side + gap), gap


def centre_tile(board: Board) -> Triomino | None:
    """Returns the first tile of Golomb's recursion, if it is laid."""
    recursion = board.arrangement.recursion
    if not recursion or not recursion.depth:
        return None
    row, col = recursion.whole.middle
    near, _ = board.tiles(Window(row - 1, col - 1, 2, 2))
    return next((tile for tile in near if tile.level == recursion.depth), None)


def board_of(look: Look, view: View) -> Board:
    theme, arrangement, window = look.theme, look.arrangement, view.window
    depth = arrangement.recursion.depth if arrangement.recursion else 0
    selection = Selection(
        above_level=0 if view.step is None else depth - view.step,
        first=None if view.placed == arrangement.count else view.placed,
        faded=look.paint.faded if view.fades else 0,
        picked=view.highlight,
        haloed=arrangement.holes[: overlays.MOST_TICKED] if view.halo else (),
        absent=look.paint.absent,
        radius=max(2.5, (view.part or window).longer_side / 24),
    )
    hides = selection.above_level > 0 or selection.first is not None
    scales = sorted({min(scale, largest_drawn_scale(window)) for scale in arrangement.scales})
    markings = Markings(bool(view.highlight), view.labels, bool(selection.above_level))
    part = view.part or Part(0, (), window.longer_side)
    vacant = tuple(cell for cell in (*part.vacant, *view.removed) if window.holds(*cell))
    # What is not a rectangle has its ground as a shape beneath it, and may overlap another's box.
    shaped = vacant or (theme.ground and (arrangement.region or selection.absent is not None))
    return Board(
        look.paint.colouring,
        window,
        look.tile_set(tuple(scales), markings),
        ground=None if shaped else theme.ground or look.page,
        seamless=not theme.gap and look.shape.covers,
        selection=selection,
        partial=hides or not arrangement.complete,
        part=part.number,
        vacant=vacant,
    )


def _specks(look: Look, view: View) -> tuple[Cell, ...]:
    """The highlighted tiles that are too small to find unaided."""
    few = view.highlight if len(view.highlight) <= overlays.MOST_TICKED else ()
    tiles = (look.arrangement.tile_at(*elbow) for elbow in few if view.window.holds(*elbow))
    return tuple(t.elbow for t in tiles if t and 64 * t.scale < view.window.longer_side)
