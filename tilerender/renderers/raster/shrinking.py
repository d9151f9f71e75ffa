"""What tiles that move are drawn from.

A tile that is shrunk about its centre stays inside its own cells. So a page is drawn with every
tile shrunk, and the cells of those that move are copied from it.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ...model.tiles import Array, Tiles
from ...scene.board import Board
from ...scene.items import Text
from ...scene.outlines import Layer, Outline
from ...scene.page import Page
from ...scene.paths import join_paths, place_path
from ...scene.shapes.form import square_centre
from .frames import NOWHERE
from .laying import Part, locate_squares

Numbering = Callable[[Board, Tiles], Array]


def shrink_tiles(
    page: Page, size: float, fully_from: float = 1e-9, on_blanks: bool = False
) -> Page:
    """A tile whose squares have fewer pixels than `fully_from` shrinks less. Text is left out, so
    that a number waits until its tile is at rest."""

    def shrink(board: Board) -> Board:
        *outlines, blank = board.outlines
        under = blank.layers if on_blanks and not board.arrangement.mixed else ()
        shrunk = (
            _shrink(each, 1 - (1 - size) * min(1, each.scale * board.cell / fully_from), under)
            for each in outlines
        )
        return replace(board, tile_set=replace(board.tile_set, outlines=(*shrunk, blank)))

    kept = (item for item in page.items if not isinstance(item, Text))
    return replace(page, items=tuple(shrink(x) if isinstance(x, Board) else x for x in kept))


def _shrink(outline: Outline, size: float, blank: tuple[Layer, ...]) -> Outline:
    """The layers of a `blank` cell are laid beneath each of its squares."""
    centres = [square_centre(corner) for corner in outline.corners]
    under = []
    for layer in blank:
        cells = (place_path(layer.path, 1, x - 0.5, y - 0.5) for x, y in centres)
        under.append(layer._replace(path=join_paths(cells)))
    x, y = (sum(each) / 3 * (1 - size) for each in zip(*centres, strict=True))
    layers = (
        Layer(place_path(layer.path, size, x, y), layer.stroke * size, layer.coat, layer.amount)
        for layer in outline.layers
    )
    return Outline((*under, *layers), outline.corners, outline.scale)


def map_tiles(page: Page, numbering: Numbering, count: int) -> tuple[Array, list[Part]]:
    """Gives each pixel its tile's number, below `count`, or 0. Returns each number's box too."""
    width, height = page.pixels
    steps = np.zeros((height + 1, width + 1), np.int16)
    starts, ends = np.full((2, count), max(width, height)), np.zeros((2, count), int)
    for board in page.boards:
        tiles = board.tiles()[0]
        numbers = np.tile(numbering(board, tiles).astype(np.int16), 3)
        left, top, right, bottom = locate_squares(board, tiles, width, height)
        for y, signed in ((top, numbers), (bottom, -numbers)):
            np.add.at(steps, (y, left), signed)  # Summed down and across, these fill the square.
            np.subtract.at(steps, (y, right), signed)
        for axis, (low, high) in enumerate(((top, bottom), (left, right))):
            np.minimum.at(starts[axis], numbers, low)
            np.maximum.at(ends[axis], numbers, high)
    boxes = [
        np.s_[top:bottom, left:right] if top < bottom and left < right else NOWHERE
        for top, left, bottom, right in np.vstack([starts, ends]).T.tolist()
    ]
    return steps.cumsum(0, np.int16).cumsum(1, np.int16)[:height, :width], boxes


def join_parts(parts: Iterable[Part]) -> Part:
    rows, cols = zip(*parts, strict=True)
    top, left = (min(each.start for each in axis) for axis in (rows, cols))
    bottom, right = (max(each.stop for each in axis) for axis in (rows, cols))
    return np.s_[top:bottom, left:right]
