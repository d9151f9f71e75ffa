"""One board with its overlays, measured in cells."""

from dataclasses import dataclass

import numpy as np

from ..model.tiles import Array, Tiles
from ..model.triomino import Cell, Window
from . import overlays
from .items import Board, Group, Item, Rules
from .look import Look, stamps


@dataclass(frozen=True)
class View:
    """Which part of the tiling is shown, in which state, and what is marked on it."""

    window: Window
    halo: bool = True
    labels: bool = False
    coordinates: bool = False
    quadrants: bool = False
    highlight: tuple[Cell, ...] = ()  # The elbows of the chosen tiles.
    faults: tuple[tuple[Cell, ...], ...] = ()
    step: int | None = None  # Only the tiles of this many levels of the recursion.
    placed: int | None = None  # Only this many tiles, in placement order.


def picture(look: Look, view: View) -> Group:
    theme, tiling, window = look.theme, look.colouring.tiling, view.window
    board = _board(look, view)
    items: list[Item] = [board]
    if theme.frame and board.ground:
        items.insert(0, Rules((board.box.grown(theme.frame),), board.ground))
    if not board.partial and not view.highlight:
        items += overlays.supertile_lines(look, board)
    if view.step is not None and board.partial:
        items.append(overlays.cuts(theme, board, view.step, weight=1))
    if view.quadrants:
        items.append(overlays.cuts(theme, board, steps=1, weight=1.8))
    items += overlays.hole_marks(theme, window, tiling.holes, view.halo and not view.labels)
    if view.labels:
        items += overlays.tile_numbers(look, board)
    if view.faults:
        items += overlays.fault_marks(window, view.faults)
    group = Group(tuple(items), window.cols, window.rows)
    return overlays.with_coordinates(look, window, group) if view.coordinates else group


def _board(look: Look, view: View) -> Board:
    theme, tiling = look.theme, look.colouring.tiling
    fills = look.fills(with_faded=bool(view.highlight))
    levels_hidden = 0 if view.step is None else (tiling.depth or 0) - view.step
    placed = tiling.tile_count if view.placed is None else view.placed
    hiding = bool(levels_hidden) or placed < tiling.tile_count

    def select(tiles: Tiles, indices: Array) -> tuple[Tiles, Array]:
        if hiding:
            shown = (
                tiles.level > levels_hidden if levels_hidden else tiling._positions(tiles) < placed
            )
            tiles, indices = tiles[shown], indices[shown]
        if view.highlight:
            rows, cols = tiles.cell(3)
            chosen = np.zeros(len(tiles), bool)
            for row, col in view.highlight:
                chosen |= (rows == row) & (cols == col)
            indices = indices + np.where(chosen, 0, len(fills) // 2)
        return tiles, indices

    return Board(
        look.colouring,
        view.window,
        fills,
        stamps(
            theme,
            fills,
            highlighting=bool(view.highlight),
            numbered=view.labels,
            marked=bool(levels_hidden),
        ),
        ground=theme.ground or look.page,
        seamless=not theme.gap and theme.shape not in ("arc", "contour"),
        select=select if hiding or view.highlight else None,
        partial=hiding or 3 * tiling.tile_count + len(tiling.holes) < tiling._whole.area,
    )
