"""Cuts the tiles at a shape's edge along its true outline. Lengths are in cells.

The board leaves those tiles out. What is left of them becomes plain shapes, which every renderer
can draw.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from ..model.contour import Area, Contour
from ..model.tiles import Array
from ..paint.surround import SurroundedPaint
from . import areas, paths
from .board import Board
from .items import CutTile, Shape, Text
from .look import RULING, Look
from .outlines import Layer, Outline
from .page import Item
from .selection import Selection
from .typeface import CAP_HEIGHT

_UNITS = 50  # To a square, while curves are flattened.
_BROAD = 0.25  # In squares. A stroke this wide is cut as an area, and any other as a line.
_FINEST_BLOCK, _COARSEST_BLOCK = 4, 256  # In cells.
_UNDERLAP = 0.04  # Where tiles have no gap, a piece reaches this far under its neighbours.


@dataclass(frozen=True, eq=False)
class _Knife:
    """It compares by identity, so that the frames of an animation can share their pieces."""

    kept: Area


class SmoothEdge(NamedTuple):
    look: Look
    board: Board  # It still has all its tiles.
    contour: Contour

    def draw_tiles(self, ground: list[Item]) -> list[Item]:
        """Returns the ground, the pieces and the whole tiles. `ground` suits a rectangle."""
        look, board = self.look, self.board
        if look.theme.ground and not self._is_surrounded:
            area = _grow(self.contour.area & _box_of(board), look.frame)
            ground = [self._place(Shape(areas.outline(area), look.theme.ground))]
        selection = board.selection or Selection()
        absent = self.contour.crosses(board.arrangement.all())
        absent = absent if selection.absent is None else selection.absent | absent
        selection = replace(selection, absent=absent)
        rest = replace(board, selection=selection, ground=None, contour=self.contour)
        return [*ground, *map(self._place, self._draw_pieces()), rest]

    def draw_edging(self) -> Iterator[Item]:
        """Yields the outline of a board that is to be drawn on."""
        if self.look.ruled and not self.look.theme.ground:
            area = self.contour.area & _box_of(self.board)
            yield self._place(Shape(areas.outline(area), self.look.ruling, RULING))

    def is_uncut(self, number: Text) -> bool:
        """Tells whether a tile's number would stand wholly on its piece."""
        x, y = self.board.window.col + number.x, self.board.window.row + number.y
        box = shapely.box(x, y - CAP_HEIGHT * number.size, x + number.width, y)
        area = self.contour.area
        return bool(area.covers(box) or (self._is_surrounded and area.disjoint(box)))

    @property
    def _is_surrounded(self) -> bool:
        return isinstance(self.look.paint, SurroundedPaint)

    def _place(self, shape: Shape) -> Shape:
        return shape.placed(1, -self.board.window.col, -self.board.window.row)

    def _draw_pieces(self) -> Iterator[Shape]:
        """In a surround, a tile has a piece on each side of the outline."""
        look, board, contour = self
        tiles, rows = board.tiles()
        is_cut = contour.crosses(tiles)
        tiles, rows = tiles[is_cut], rows[is_cut]
        positions, sides = board.arrangement.positions(tiles), [(True, rows)]
        if isinstance(paint := look.paint, SurroundedPaint):
            fading = rows - paint.colouring.in_order()[positions]
            sides.append((False, paint.beyond[positions] + fading))
        for is_inside, own_rows in sides:
            knife = _sharpen(contour, is_inside, look.theme.gap * look.grain, _box_of(board))
            yield from self._draw_bare_cells(knife) if board.partial else ()
            outlines = board.tile_set.outline_of(tiles, own_rows)
            columns = tiles.row, tiles.col, outlines, own_rows, positions
            for row, col, index, own, position in np.column_stack(columns).tolist():
                outline, fill = board.outlines[index], board.fills[own]
                for layer, path, stroke in _cut_tile(outline, row, col, knife, board.seamless):
                    yield CutTile(path, layer.colour(fill), stroke, position + 1)

    def _draw_bare_cells(self, knife: _Knife) -> Iterator[Shape]:
        """Yields the cells that await a tile which will be cut."""
        board, window = self.board, self.board.window
        every = board.arrangement.within(window)
        bare = board.uncovered() & every.on_grid(self.contour.crosses(every), window, False)
        for row, col in (np.argwhere(bare) + window[:2]).tolist():
            for layer, path, stroke in _cut_tile(board.outlines[-1], row, col, knife, False):
                yield Shape(path, layer.coat, stroke)


@lru_cache(maxsize=4)
def _sharpen(contour: Contour, is_inside: bool, gap: float, box: Area) -> _Knife:
    """Tiles keep half a gap from the outline, as they do from their neighbours."""
    if is_inside:
        return _Knife(box & _grow(contour.area, -gap / 2))
    return _Knife(box - _grow(contour.area, gap / 2))


def _grow(area: Area, by: float) -> Area:
    return area.buffer(by, join_style="mitre", mitre_limit=2)


@lru_cache(maxsize=8192)
def _cut_tile(
    outline: Outline, row: int, col: int, knife: _Knife, seamless: bool
) -> list[tuple[Layer, paths.Path, float]]:
    """Returns what is left of each layer, with the width of its stroke."""
    scale, pieces = outline.scale, []
    step = max(2 * scale, _FINEST_BLOCK)
    if not (near := _take_block(knife, step, row // step, col // step)):
        return []
    for number, layer in enumerate(outline.layers):
        is_line = 0 < layer.stroke < _BROAD
        kept = near.buffer(-layer.stroke * scale / 2) if is_line else near
        drawn = shapely.transform(_trace_layer(layer), lambda xy: xy * scale + (col, row))
        if seamless and not (number or is_line):
            drawn = shapely.buffer(drawn, _UNDERLAP, join_style="mitre")
        path = paths.join_paths(map(_as_path, shapely.intersection(drawn, kept)))
        pieces += [(layer, path, layer.stroke * scale if is_line else 0.0)] if path else []
    return pieces


@lru_cache(maxsize=4096)
def _take_block(knife: _Knife, step: int, down: int, across: int) -> Area:
    """Returns what is kept of a square of two steps, and a little more. A long outline is slow to
    cut along, so each block is taken from a larger one."""
    if step > _COARSEST_BLOCK:
        return knife.kept
    left, top, side = across * step - 1, down * step - 1, 2 * step + 2
    larger = _take_block(knife, 4 * step, down // 4, across // 4)
    parts = shapely.get_parts(larger & shapely.box(left, top, left + side, top + side))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])


@lru_cache(maxsize=512)
def _trace_layer(layer: Layer) -> Array:
    """Returns its parts, in squares. A closed line is taken as the area inside it, so that it
    will run along the cut too."""
    shape = Shape(layer.path, layer.coat, layer.stroke).placed(_UNITS, 0, 0)
    if 0 < layer.stroke < _BROAD:
        lines = zip(paths.contours(shape.path), areas.flatten(shape.path), strict=True)
        parts = [_trace_line(line, contour[-1][0] == "Z") for contour, line in lines]
    else:
        parts = [areas.cover(shape)]
    return np.asarray(shapely.transform(np.array(parts, object), lambda xy: xy / _UNITS))


def _trace_line(line: Array, is_closed: bool) -> Area:
    if is_closed and len(line) > 3:
        return shapely.make_valid(shapely.polygons(line))
    return shapely.linestrings(np.vstack([line, line[-1:] + 1e-6]))


def _as_path(piece: Area) -> paths.Path:
    if shapely.get_dimensions(piece) == 2:
        return areas.outline(piece)
    lines = (part for part in shapely.get_parts(piece) if part.length)
    return paths.join_paths(paths.polyline(line.coords) for line in lines)


def _box_of(board: Board) -> Area:
    row, col, rows, cols = board.window
    return shapely.box(col, row, col + cols, row + rows)
