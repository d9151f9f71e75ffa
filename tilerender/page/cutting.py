"""The lines along which a laser or a knife cuts a board into its tiles."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..base.errors import InputError, LimitError
from ..draw.board import Board
from ..draw.items import Copies, Parts, Shape, Text
from ..draw.outlines import Form, crop_path
from ..draw.pieces import move_to_origin, trace_borders
from ..draw.scene import Page
from ..geometry import paths
from ..geometry.paths import Box, Path
from ..geometry.walls import find_walls, join_into_trails
from ..tiling.pieces import Pieces
from ..tiling.tiles import CORNERS, Array

_MOST_PATCHES = 2**25
_INK, _ENGRAVING = "#ff0000", "#0000ff"  # Most laser software cuts red, and scores blue.


def cut_page(page: Page, width: float, clearance: float, engraves: bool = True) -> Page:
    """Returns a page of only the cuts. With a `clearance`, each piece has its own outline.

    Labels are engraved first, while the pieces are still held in place.
    """
    lines: list[Path] = []
    for board in page.boards:
        if not len(board.laid()[0]) and not board.contour:
            continue
        box = board.seen_on(page.bleed or page.box)
        found = _trace_cuts(board, box, clearance / board.cell)
        lines += (paths.place_path(path, board.cell, board.x, board.y) for path in found)
    labels = _trace_labels(page) if engraves else ()
    engraved = (Copies(label, _ENGRAVING, width, "engraving") for label in labels)
    cuts = (Shape(line, _INK, width, "cut") for line in lines)
    return replace(page, background=None, items=(*engraved, *cuts))


def _trace_labels(page: Page) -> Iterator[Parts]:
    """Yields the outline of each text that stands on a board and within the paper."""
    paper, boxes = page.bleed or page.box, [b.box for b in page.boards]
    for item in page.items:
        if isinstance(item, Text):
            middle = item.x + item.width / 2, item.y - item.size / 3
            if paper.holds(*middle) and any(box.holds(*middle) for box in boxes):
                yield Parts(item.parts)


def _trace_cuts(board: Board, box: Box, clearance: float) -> Iterator[Path]:
    if clearance >= 0.5 * board.arrangement.scales[0]:
        raise InputError("the clearance leaves too little of the smallest tiles; raise --cell")
    if board.contour:
        from ..draw.smooth_edge import trace_smooth_cuts

        return trace_smooth_cuts(board, box, clearance)
    return _trace_pieces(board, box, clearance) if clearance else _trace_shared_edges(board, box)


def _trace_pieces(board: Board, box: Box, clearance: float) -> Iterator[Path]:
    """Yields each piece's own outlines, a hole before the piece round it."""
    for path in _list_outlines(board, clearance):
        if not all(box.holds(*step[-2:]) for step in path if step[1:]):
            path = crop_path(path, box.grown(-clearance / 2), stroked=False)
        yield from paths.contours(path)[::-1]


def _list_outlines(board: Board, clearance: float) -> Iterator[Path]:
    if isinstance(pieces := board.laid()[0], Pieces):
        for cells, (x, y) in (move_to_origin(piece.cells) for piece in pieces.each):
            edge = Form(clearance, borders=trace_borders(cells)).edge()
            yield paths.place_path(edge, 1, x - board.window.col, y - board.window.row)
    scales = [outline.scale for outline in board.outlines[:-1]]
    edges = [Form(clearance / s, notch=CORNERS[n % 4]).edge() for n, s in enumerate(scales)]
    for row, col, index, _ in np.column_stack(board.placements()).tolist():
        if index < len(edges):
            yield paths.place_path(edges[index], scales[index], col, row)


def _trace_shared_edges(board: Board, box: Box) -> Iterator[Path]:
    """Each edge once. The outer ones come last, and the outermost last of all, so that nothing
    falls out before it is finished."""
    owners, xs, ys = _owners(board, box)
    for outer in (False, True):
        walls = find_walls(owners, partial(_are_parted, outer=outer), stop_at_junctions=True)
        trails = [[(xs[col], ys[row]) for row, col in nodes] for nodes in join_into_trails(walls)]
        for trail in sorted(trails, key=lambda x: np.ptp(x, axis=0).prod()) if outer else trails:
            yield paths.polygon(trail[:-1]) if trail[0] == trail[-1] else paths.polyline(trail)


def _are_parted(first: Array, second: Array, outer: bool) -> Array:
    return np.asarray((first != second) & (((first < 0) | (second < 0)) == outer))


def _owners(board: Board, box: Box) -> tuple[Array, list[float], list[float]]:
    """Which tile covers each patch between the lines on which any has an edge, inside a border."""
    tiles, _ = board.laid()
    spans = replace(board, x=0, y=0, cell=1).locate(tiles, box).swapaxes(0, 1)
    (xs, across), (ys, down) = (np.unique(each, return_inverse=True) for each in spans)
    if len(xs) * len(ys) > _MOST_PATCHES:
        raise LimitError("these tiles are of too many sizes to cut; use fewer, or a smaller board")
    owners = np.full((len(ys) + 1, len(xs) + 1), -1, np.int32)
    edges = np.vstack([down.reshape(2, -1), across.reshape(2, -1)]).T + 1
    for number, (first, last, start, end) in zip(tiles.list_owners(), edges.tolist(), strict=True):
        owners[first:last, start:end] = number
    return owners, xs.tolist(), ys.tolist()
