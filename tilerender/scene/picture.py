"""One board with its overlays, measured in cells."""

from dataclasses import dataclass

from ..model.window import Cell, Window
from . import marks, overlays
from .board import Board, largest_drawn_scale
from .items import Rules
from .look import Look, Markings
from .page import Group, Item
from .selection import Selection
from .tile_shapes import LINE_SHAPES


@dataclass(frozen=True)
class View:
    """Which part of the tiling is shown, in which state, and what is marked on it."""

    window: Window
    marked: bool = True  # Whether holes are marked at all.
    ticks: bool = True
    halo: bool = False
    labels: bool = False
    coordinates: bool = False
    quadrants: bool = False
    highlight: tuple[Cell, ...] = ()  # The elbows of the chosen tiles.
    faults: tuple[tuple[Cell, ...], ...] = ()
    step: int | None = None  # Only the tiles of this many levels of the recursion.
    placed: int | None = None  # Only this many tiles, in placement order.

    @property
    def fades(self) -> bool:
        """Whether its paint needs faded colours."""
        return bool(self.highlight) or self.halo


def picture(look: Look, view: View) -> Group:
    theme, window, board = look.theme, view.window, board_of(look, view)
    holes = [hole for hole in look.arrangement.holes if view.marked and window.holds(*hole)]
    items: list[Item] = [board]
    if theme.ground and not board.ground:
        boxes = overlays.covering(board.inside(window))
        items.insert(0, Rules(tuple(box.grown(look.frame) for box in boxes), theme.ground))
    elif look.frame and board.ground:
        items.insert(0, Rules((board.box.grown(look.frame),), board.ground))
    if not board.partial and not view.highlight:
        items += overlays.supertile_lines(theme, board)
    if view.step is not None and board.partial:
        items.append(overlays.cuts(theme, board, view.step))
    if view.quadrants:
        items.append(overlays.cuts(theme, board, steps=1, width=theme.gap))
    items += marks.hole_marks(theme, window, holes)
    if view.ticks:
        items += marks.ticks(look, window, _specks(look, view) or holes, view.coordinates)
    if view.labels:
        items += overlays.tile_numbers(look, board)
    if view.faults:
        items += marks.fault_marks(window, view.faults)
    group = Group(tuple(items), window.cols, window.rows)
    return overlays.with_coordinates(look, window, group) if view.coordinates else group


def board_of(look: Look, view: View) -> Board:
    theme, arrangement, window = look.theme, look.arrangement, view.window
    depth = arrangement.recursion.depth if arrangement.recursion else 0
    selection = Selection(
        above_level=0 if view.step is None else depth - view.step,
        first=None if view.placed == arrangement.count else view.placed,
        faded=look.paint.faded if view.fades else 0,
        picked=view.highlight,
        haloed=arrangement.holes[: marks.MOST_TICKED] if view.halo else (),
        radius=marks.halo_radius(window.longer_side),
    )
    scales = sorted({min(scale, largest_drawn_scale(window)) for scale in arrangement.scales})
    markings = Markings(bool(view.highlight), view.labels, bool(selection.above_level))
    return Board(
        look.paint.colouring,
        window,
        look.tile_set(tuple(scales), markings),
        # A region's own ground is a shape beneath the board.
        ground=None if theme.ground and arrangement.region else theme.ground or look.page,
        seamless=not theme.gap and theme.shape not in LINE_SHAPES,
        selection=selection if selection.hides or selection.faded else None,
        partial=selection.hides or not arrangement.complete,
    )


def _specks(look: Look, view: View) -> tuple[Cell, ...]:
    """The highlighted tiles that are too small to find unaided."""
    few = view.highlight if len(view.highlight) <= marks.MOST_TICKED else ()
    tiles = (look.arrangement.tile_at(*elbow) for elbow in few if view.window.holds(*elbow))
    return tuple(t.elbow for t in tiles if t and 64 * t.scale < view.window.longer_side)
