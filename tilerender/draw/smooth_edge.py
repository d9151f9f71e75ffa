"""Cuts the tiles at a shape's edge along its true outline, for a picture or for a laser.

The board leaves those tiles out. In a picture, what is left of them becomes plain shapes, which
every renderer can draw. Lengths are in cells.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely

from ..colours.lab import readable_on
from ..colours.values import Colour
from ..geometry import paths
from ..geometry.paths import Box, Path
from ..tiling.region import Area, Contour
from ..tiling.tiles import Array, Tiles
from ..tiling.window import Shading
from . import areas
from .board import Board, Selection
from .drawing import Drawing, View
from .items import Rules, Shape, Text
from .look import RULING, Look
from .outlines import Layer, Outline
from .overlays import list_labels, number_size, tile_labels
from .scene import Item
from .typeface import CAP_HEIGHT

_UNITS = 50  # To a square, while curves are flattened.
_BROAD = 0.25  # In squares. A stroke this wide is cut as an area, and any other as a line.
_LEAST_LABELLED = 0.004  # In cells. A smaller piece is a speck that nobody could lay.
_UNDERLAP = 0.04  # Where tiles have no gap, a piece reaches this far under its neighbours.

_SLIVER = 0.5  # In squares of the smallest tiles. A smaller piece would be lost, so stays joined.
_GRID = 1e-6  # Corners are rounded to this, so that the two sides of a cut are one line.


@dataclass(frozen=True, eq=False)
class _Side:
    """One side of the outline. It compares by identity, so that frames can share their pieces."""

    kept: Area


class SmoothDrawing(Drawing):
    """Its `board` still has all its tiles."""

    def __init__(self, look: Look, view: View) -> None:
        super().__init__(look, view)
        region, selection = look.arrangement.region, self.board.selection
        assert region and region.contour
        self.contour = region.contour
        absent = self.contour.crosses(look.arrangement.all())
        absent = absent if selection.absent is None else selection.absent | absent
        selection = replace(selection, absent=absent)
        self._uncut = replace(self.board, selection=selection, ground=None, contour=self.contour)
        self._is_surrounded = look.paint.beyond is not None

    def draw_ground(self) -> Iterable[Item]:
        if not self.look.theme.ground or self._is_surrounded:
            return super().draw_ground()
        area = _grow(self.contour.area & _box_of(self.board), self.look.frame)
        return [self._place(Shape(areas.outline(area), self.look.theme.ground, role="ground"))]

    def draw_tiles(self) -> Iterable[Item]:
        _, *ruling = super().draw_tiles()
        return [*map(self._place, self._draw_pieces()), self._uncut, *map(self._clip, ruling)]

    def draw_shading(self, shading: Shading) -> Iterable[Item]:
        """A cell that the outline crosses keeps what is inside, and loses a label that is not."""
        for item in super().draw_shading(shading):
            if isinstance(item, Text) and not self._is_surrounded:
                top = item.y - CAP_HEIGHT * item.size
                if not self._inside.covers(shapely.box(item.x, top, item.x + item.width, item.y)):
                    continue
            yield self._clip(item)

    def draw_edging(self) -> Iterable[Item]:
        """Yields the outline of a board that is to be drawn on."""
        if self.look.ruled and not self.look.theme.ground:
            area = self.contour.area & _box_of(self.board)
            yield self._place(Shape(areas.outline(area), self.look.ruling, RULING))

    def draw_labels(self) -> Iterable[Item]:
        """What is left of a cut tile has its label where there is most room, as large as fits."""
        look, usual = self.look, number_size(self.look)
        yield from tile_labels(look, self._uncut)
        for side, tiles, rows in self._list_sides():
            for tile, row, label in zip(tiles, rows, list_labels(look, tiles, rows), strict=True):
                left = shapely.geometry.shape(tile) & side.kept
                if left.area > _LEAST_LABELLED:
                    size = usual * min(tile.scale, 2 * look.grain)
                    yield self._fit_label(label, left, size, readable_on(self.board.fills[row]))

    @cached_property
    def _inside(self) -> Area:
        """The shape, from the top left of the window."""
        area = _choose_side(self.contour, True, 0, _box_of(self.board)).kept
        return shapely.transform(area, lambda xy: xy - (self.window.col, self.window.row))

    def _clip(self, item: Item) -> Item:
        if self._is_surrounded or not isinstance(item, Rules) or not item.boxes:
            return item
        x, y, width, height = np.array(item.boxes).T
        boxes = shapely.box(x, y, x + width, y + height)
        shapely.prepare(self._inside)
        crossed = ~shapely.covers(self._inside, boxes)
        boxes[crossed] = shapely.intersection(boxes[crossed], self._inside)
        return Shape(paths.join_paths(areas.outline(box) for box in boxes if box.area), item.colour)

    def _fit_label(self, label: str, room: Area, size: float, ink: Colour) -> Text:
        parts = shapely.get_parts(room)
        radius = shapely.maximum_inscribed_circle(parts[shapely.area(parts).argmax()], 0.02)
        (x, y), ems = radius.coords[0], self.look.typeface.width(label, bold=True)
        size = min(size, 1.9 * radius.length / math.hypot(ems, CAP_HEIGHT))
        centre = x - self.window.col, y - self.window.row
        return self.look.typeface.label(label, centre, size, ink)

    def _place(self, shape: Shape) -> Shape:
        return shape.placed(1, -self.window.col, -self.window.row)

    def _list_sides(self) -> Iterator[tuple[_Side, Tiles, Array]]:
        """Yields the cut tiles and their colours. In a surround, they have a piece on each side."""
        tiles, rows = self.board.tiles()
        is_cut, gap = self.contour.crosses(tiles), self.look.theme.gap * self.look.grain
        tiles, rows = tiles[is_cut], rows[is_cut]
        yield _choose_side(self.contour, True, gap, _box_of(self.board)), tiles, rows
        if (paint := self.look.paint).beyond is not None:
            positions = self.board.arrangement.positions(tiles)
            fading = rows - paint.colouring.in_order()[positions]
            side = _choose_side(self.contour, False, gap, _box_of(self.board))
            yield side, tiles, paint.beyond[positions] + fading

    def _draw_pieces(self) -> Iterator[Shape]:
        board = self.board
        for side, tiles, rows in self._list_sides():
            yield from self._draw_bare_cells(side) if board.partial else ()
            outlines = board.tile_set.outline_of(tiles, rows)
            columns = tiles.row, tiles.col, outlines, rows, board.arrangement.positions(tiles)
            for row, col, index, own, position in np.column_stack(columns).tolist():
                outline, fill = board.outlines[index], board.fills[own]
                for layer, path, stroke in _cut_tile(outline, row, col, side, board.seamless):
                    yield Shape(path, layer.colour(fill), stroke, "tile", position + 1)

    def _draw_bare_cells(self, side: _Side) -> Iterator[Shape]:
        """Yields the cells that await a tile which will be cut."""
        board, window = self.board, self.board.window
        every = board.arrangement.within(window)
        bare = board.uncovered() & every.on_grid(self.contour.crosses(every), window, False)
        for row, col in (np.argwhere(bare) + window.corner).tolist():
            for layer, path, stroke in _cut_tile(board.outlines[-1], row, col, side, False):
                yield Shape(path, layer.coat, stroke, "tile")


@lru_cache(maxsize=4)
def _choose_side(contour: Contour, is_inside: bool, gap: float, box: Area) -> _Side:
    """Tiles keep half a gap from the outline, as they do from their neighbours."""
    if is_inside:
        return _Side(box & _grow(contour.area, -gap / 2))
    return _Side(box - _grow(contour.area, gap / 2))


def _grow(area: Area, by: float) -> Area:
    return area.buffer(by, join_style="mitre", mitre_limit=2)


@lru_cache(maxsize=8192)
def _cut_tile(
    outline: Outline, row: int, col: int, side: _Side, seamless: bool
) -> list[tuple[Layer, paths.Path, float]]:
    """Returns what is left of each layer, with the width of its stroke."""
    scale, far, pieces = outline.scale, 3 * outline.scale, []
    # A long outline is slow to cut along, so the part near the tile is taken first.
    near = shapely.clip_by_rect(side.kept, col - scale, row - scale, col + far, row + far)
    if not (near := shapely.make_valid(near, method="structure", keep_collapsed=False)):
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


@lru_cache(maxsize=512)
def _trace_layer(layer: Layer) -> Array:
    """Returns its parts, in squares. A closed line is taken as the area inside it, so that it
    will run along the cut too."""
    shape = Shape(layer.path, layer.coat, layer.stroke).placed(_UNITS, 0, 0)
    if 0 < layer.stroke < _BROAD:
        lines = zip(paths.contours(shape.path), paths.flatten(shape.path), strict=True)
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


def trace_smooth_cuts(board: Board, box: Box, clearance: float) -> Iterator[Path]:
    """With a `clearance` each piece has its own outline. Otherwise each edge is cut once, and the
    outer ones last."""
    pieces = _list_pieces(board, box)
    if clearance:
        for piece in shapely.buffer(pieces, -clearance / 2, join_style="mitre"):
            yield from paths.contours(areas.outline(piece))
        return
    whole = shapely.union_all(pieces, grid_size=_GRID)
    walls = shapely.union_all(shapely.boundary(pieces), grid_size=_GRID)
    inner = shapely.difference(walls, whole.boundary, grid_size=_GRID)
    for line in shapely.get_parts(shapely.line_merge(inner)):
        yield paths.polyline(line.simplify(0).coords)
    rings = shapely.get_rings(shapely.get_parts(whole))
    for ring in sorted(rings, key=lambda ring: shapely.polygons(ring).area):
        yield paths.polygon(ring.simplify(0).coords[:-1])


def _list_pieces(board: Board, box: Box) -> Array:
    """Returns polygons, measured from the window's top left. `box` is the part that is seen."""
    assert board.contour
    window, region = board.window, board.arrangement.region
    x, y = window.col + box.x, window.row + box.y
    seen = shapely.box(x, y, x + box.width, y + box.height)
    sides = [seen & board.contour.area]
    if region and region.subject is not None:
        sides.append(seen - board.contour.area)
    # The board leaves out the tiles that are to be cut.
    crossed = board.arrangement.within(window)
    crossed = crossed[board.contour.crosses(crossed)]
    crossed, _ = Selection(first=board.selection.first).apply(board.colouring, crossed)
    tiles = np.array([*map(shapely.geometry.shape, (*board.tiles()[0], *crossed))], object)
    least = _SLIVER * board.arrangement.scales[0] ** 2
    pieces = np.concatenate([_join_slivers(_cut(tiles, side), least) for side in sides])
    return np.asarray(shapely.transform(pieces, lambda xy: xy - (window.col, window.row)))


def _cut(tiles: Array, area: Area) -> Array:
    shapely.prepare(area)
    is_cut, kept = ~shapely.covers(area, tiles), tiles.copy()  # Cutting is slow.
    kept[is_cut] = shapely.intersection(tiles[is_cut], area, grid_size=_GRID)
    parts = shapely.get_parts(kept)
    return np.asarray(parts[shapely.area(parts) > 0])


def _join_slivers(pieces: Array, least: float) -> Array:
    """Leaves each sliver on the neighbour with which it shares the longest edge."""
    tree, owners = shapely.STRtree(pieces.copy()), np.arange(len(pieces))
    for number in np.argsort(shapely.area(pieces), kind="stable"):
        if pieces[number].area >= least:
            continue
        near = np.setdiff1d(owners[tree.query(pieces[number])], number)
        shared = shapely.length(shapely.intersection(pieces[near], pieces[number], grid_size=_GRID))
        if shared.any():
            host = near[shared.argmax()]
            pieces[host] = shapely.union(pieces[host], pieces[number], grid_size=_GRID)
            owners[owners == number] = host
    return np.asarray(pieces[owners == np.arange(len(pieces))])
