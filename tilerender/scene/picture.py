"""One board with its overlays, measured in cells."""

from dataclasses import dataclass

import numpy as np

from ..model.tiles import Array, Tiles
from ..model.triomino import Cell, Window
from . import marks, overlays
from .items import Board, Group, Item, Rules
from .look import Look, stamps
from .tile_shapes import LINE_SHAPES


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
        items += overlays.supertile_lines(look, board, view.labels)
    if view.step is not None and board.partial:
        items.append(overlays.cuts(theme, board, view.step, weight=1))
    if view.quadrants:
        items.append(overlays.cuts(theme, board, steps=1, weight=1.8))
    items += marks.hole_marks(theme, window, tiling.holes, view.halo, view.labels)
    if view.labels:
        items += overlays.tile_numbers(look, board)
    else:
        items += marks.highlight_marks(theme, window, view.highlight)
    if view.faults:
        items += marks.fault_marks(window, view.faults)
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
            chosen = _among(tiles.cell(3), view.highlight)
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
        seamless=not theme.gap and theme.shape not in LINE_SHAPES,
        select=select if hiding or view.highlight else None,
        partial=hiding or 3 * tiling.tile_count + len(tiling.holes) < tiling._whole.area,
    )


def _among(cells: tuple[Array, Array], chosen: tuple[Cell, ...]) -> Array:
    """A mask of the cells that are chosen. Only those in a chosen row and column are looked up."""
    (rows, cols), wanted = cells, set(chosen)
    mask = np.isin(rows, [row for row, _ in chosen]) & np.isin(cols, [col for _, col in chosen])
    mask[mask] = [
        cell in wanted for cell in zip(rows[mask].tolist(), cols[mask].tolist(), strict=True)
    ]
    return mask
