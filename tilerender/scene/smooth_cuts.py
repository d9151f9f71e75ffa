"""The pieces into which a laser cuts a board that has a smooth edge. Lengths are in cells."""

from collections.abc import Iterator

import numpy as np
import shapely

from ..model.contour import Area, Contour
from ..model.tiles import SQUARES, Array, Tiles
from . import areas, paths
from .board import Board
from .paths import Box, Path

_SLIVER = (
    0.5  # In squares of the smallest tiles. A smaller piece would be lost, so it stays joined.
)
_GRID = 1e-6  # Corners are rounded to this, so that the two sides of a cut are one line.


def trace_smooth_cuts(board: Board, box: Box, clearance: float) -> Iterator[Path]:
    """With a `clearance` each piece has its own outline. Otherwise each edge is cut once, and the
    outer ones last."""
    pieces = list_pieces(board, box)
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


def list_pieces(board: Board, box: Box) -> Array:
    """Returns polygons, measured from the window's top left. `box` is the part that is seen."""
    assert board.contour
    window, region = board.window, board.arrangement.region
    x, y = window.col + box.x, window.row + box.y
    seen = shapely.box(x, y, x + box.width, y + box.height)
    sides = [seen & board.contour.area]
    if region and region.subject is not None:
        sides.append(seen - board.contour.area)
    tiles, least = _list_tiles(board, board.contour), _SLIVER * board.arrangement.scales[0] ** 2
    pieces = np.concatenate([_join_slivers(_cut(tiles, side), least) for side in sides])
    return np.asarray(shapely.transform(pieces, lambda xy: xy - (window.col, window.row)))


def _list_tiles(board: Board, contour: Contour) -> Array:
    """Returns the board's tiles as polygons, with those that it leaves out to be cut."""
    every = board.arrangement.within(board.window)
    crossed = every[contour.crosses(every)]
    if board.selection and board.selection.first is not None:
        crossed = crossed[board.arrangement.positions(crossed) < board.selection.first]
    tiles = Tiles.joined([board.tiles()[0], crossed])
    squares = [
        shapely.box(col, row, col + tiles.scales, row + tiles.scales)
        for row, col in map(tiles.square, SQUARES)
    ]
    return np.asarray(shapely.union_all(squares, axis=0))


def _cut(tiles: Array, area: Area) -> Array:
    parts = shapely.get_parts(shapely.intersection(tiles, area, grid_size=_GRID))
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
