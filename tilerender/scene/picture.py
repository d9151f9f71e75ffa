"""One board with its overlays, measured in cells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..model.shading import Shading
from ..model.triomino import Triomino
from ..model.window import Cell, Window
from . import cells, marks, overlays
from .board import Board, largest_drawn_scale
from .items import Rules
from .keys import tile_keys
from .look import Look, Markings
from .page import Group, Item
from .selection import Selection

if TYPE_CHECKING:
    from ..model.contour import Contour


class Piece(NamedTuple):
    """A window that is one of several into which a board is pulled apart."""

    number: int
    vacant: tuple[Cell, ...]  # The cells that belong to other pieces.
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
    piece: Piece | None = None
    contour: Contour | None = None  # Tiles are cut along it.

    @property
    def fades(self) -> bool:
        """Whether its paint needs faded colours."""
        return bool(self.highlight) or self.halo


def draw_board(look: Look, view: View) -> Group:
    """Returns the board with its ground beneath it, and its lines, marks and numbers above."""
    theme, window, board = look.theme, view.window, board_of(look, view)
    holes = [hole for hole in look.arrangement.holes if view.marked and window.holds(*hole)]
    items: list[Item] = [*_draw_ground(look, board), board]
    edging = cells.edging(look, board)
    numbers = (tile_keys if view.keyed else overlays.tile_numbers)(look, board)
    if view.contour:
        from .smooth_edge import SmoothEdge

        edge = SmoothEdge(look, board, view.contour)
        items, edging = edge.draw_tiles(items[:-1]), edge.draw_edging()
        numbers = filter(edge.is_uncut, numbers)
    if look.ruled and look.arrangement.mixed:
        items += cells.ruling(look, board)
    if view.shade:
        items += cells.shade(look, board, view.shade, view.labels)
    if board.partial:
        items += edging
    elif not view.highlight and not view.piece:
        items += overlays.supertile_lines(theme, board)
    if view.step is not None and board.partial:
        # The first cut is where the pieces part.
        steps, side = range(bool(view.piece), view.step), (view.piece or window).longer_side
        items.append(overlays.cuts(theme, board, steps, side))
    if view.quadrants and centre_tile(board):
        items.append(overlays.cuts(theme, board, range(1), window.longer_side, theme.gap))
    elif view.quadrants and look.arrangement.whole.area > 1:
        items.append(overlays.cross(theme, board))
    if view.removed:
        items += cells.mark_removed(look, window, board.inside(window), view.removed)
    items += marks.hole_marks(look, window, () if view.removed else holes)
    if view.ticks:
        items += marks.ticks(look, window, _specks(look, view) or holes, view.coordinates)
    if view.labels:
        items += numbers
    if view.faults:
        items += marks.fault_marks(window, view.faults)
    group = Group(tuple(items), window.cols, window.rows)
    return overlays.with_coordinates(look, window, group) if view.coordinates else group


def _draw_ground(look: Look, board: Board) -> Iterator[Rules]:
    if look.theme.ground and not board.ground:
        boxes = cells.covering(board.inside(board.window))
        yield Rules(tuple(box.grown(look.frame) for box in boxes), look.theme.ground)
    elif look.frame and board.ground:
        yield Rules((board.box.grown(look.frame),), board.ground)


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
        haloed=arrangement.holes[: marks.MOST_TICKED] if view.halo else (),
        absent=look.paint.absent,
        radius=marks.halo_radius((view.piece or window).longer_side),
    )
    scales = sorted({min(scale, largest_drawn_scale(window)) for scale in arrangement.scales})
    markings = Markings(bool(view.highlight), view.labels, bool(selection.above_level))
    markings = markings._replace(roomy=view.labels and (look.text_size or 0) > 0.45)
    piece = view.piece or Piece(0, (), window.longer_side)
    vacant = tuple(cell for cell in (*piece.vacant, *view.removed) if window.holds(*cell))
    # What is not a rectangle has its ground as a shape beneath it, and may overlap another's box.
    cut_out = selection.absent is not None
    shaped = vacant or (theme.ground and (arrangement.region or cut_out))
    return Board(
        look.paint.colouring,
        window,
        look.tile_set(tuple(scales), markings),
        ground=None if shaped else theme.ground or look.page,
        seamless=not theme.gap and look.shape.covers,
        selection=selection if selection.hides or selection.faded or cut_out else None,
        partial=selection.hides or not arrangement.complete,
        piece=piece.number,
        vacant=vacant,
    )


def _specks(look: Look, view: View) -> tuple[Cell, ...]:
    """The highlighted tiles that are too small to find unaided."""
    few = view.highlight if len(view.highlight) <= marks.MOST_TICKED else ()
    tiles = (look.arrangement.tile_at(*elbow) for elbow in few if view.window.holds(*elbow))
    return tuple(t.elbow for t in tiles if t and 64 * t.scale < view.window.longer_side)
