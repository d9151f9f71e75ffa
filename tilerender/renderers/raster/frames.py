"""The pages of an animation as frames, each with the part that differs from the last."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from ...draw.board import Board
from ...draw.items import Rules
from ...draw.scene import Item, Page
from ...geometry.paths import Box
from ...tiling.tiles import Array, Tiles
from .canvas import Canvas
from .page import Raster, Task, is_resampled, list_tasks, paint_tasks
from .pixels import PixelBox, TrueColour

NOWHERE = np.s_[0:1, 0:1]  # A frame needs one pixel, even if none changes.

Part = tuple[slice, slice]  # Rows and columns.


class Frame(NamedTuple):
    page: Page
    pixels: TrueColour
    whole: Array  # The next frame may be painted over it.
    part: Part  # These rows and columns hold all that differs from the last frame.
    passing: bool = False  # Some of the page's tiles are still on their way.


def draw_frames(pages: Iterable[Page], pixels: TrueColour) -> Iterator[Frame]:
    last, laying = None, None
    for page in pages:
        width, height = page.pixels
        part = np.s_[0:height, 0:width]
        if last and adds_a_tile(page, last.page):
            laying = laying or Laying(last.page, pixels)
            whole, (part, fresh) = last.whole, laying.advance(page)
            changed = find_change(whole[part], fresh, part)
            whole[part], part = fresh, changed
        else:
            whole, laying = Raster(page, pixels).array(), None
            part = find_change(last.whole, whole, part) if last else part
        yield (last := Frame(page, pixels, whole, part))


def find_change(old: Array, new: Array, part: Part) -> Part:
    """Narrows the part that these pixels fill to those that differ."""
    changed = old != new
    rows, cols = (changed.any(axis=axis).nonzero()[0].tolist() for axis in (1, 0))
    if not rows:
        return NOWHERE
    top, left = part[0].start, part[1].start
    return np.s_[top + rows[0] : top + rows[-1] + 1, left + cols[0] : left + cols[-1] + 1]


def adds_a_tile(page: Page, last: Page) -> bool:
    """Whether the two differ by that alone, and by what lies over the board."""
    if len(page.boards) != 1 or len(last.boards) != 1:
        return False
    (under, board, _), (was_under, was, _) = split_at_board(page), split_at_board(last)
    if not board.selection or not was.selection or was.selection.first is None:
        return False
    return (
        (page.pixels, page.background, under) == (last.pixels, last.background, was_under)
        and _are_alike(board, was, selection=board.selection)
        and _are_alike(board.selection, was.selection, first=was.selection.first + 1)
        and not is_resampled(board)
    )


class Laying:
    """A board that gains a tile in each frame, which is copied from the finished board."""

    def __init__(self, page: Page, pixels: TrueColour) -> None:
        under, board, over = split_at_board(page)
        assert board.selection
        finished = replace(board, selection=replace(board.selection, first=board.arrangement.count))
        self._pixels = pixels
        self._laid, self._finished = (
            Raster(replace(page, items=(*under, each)), pixels).array()
            for each in (board, finished)
        )
        self._squares = _list_squares(finished, *page.pixels)
        self._over = over
        self._tasks = [list(list_tasks([item], pixels)) for item in over]

    def advance(self, page: Page) -> tuple[Part, Array]:
        """Takes the next page. Returns a part that holds all that has changed, and its pixels."""
        _, board, over = split_at_board(page)
        assert board.selection and board.selection.first
        squares = self._squares.get(board.selection.first - 1, [])
        for left, top, right, bottom in squares:
            self._laid[top:bottom, left:right] = self._finished[top:bottom, left:right]
        changed = [*squares, *map(_reach_of, self._replace_overlays(over))] or [(0, 0, 0, 0)]
        lefts, tops, rights, bottoms = zip(*changed, strict=True)
        left, top, right, bottom = (
            max(0, side) for side in (min(lefts), min(tops), max(rights), max(bottoms))
        )
        part = np.s_[top:bottom, left:right]
        canvas = Canvas(self._pixels, self._laid[part].copy(), left, top)
        paint_tasks(chain.from_iterable(self._tasks), canvas)
        return part, canvas.array

    def _replace_overlays(self, over: tuple[Item, ...]) -> list[Box]:
        """Returns the boxes of what has gone, and of what has come."""
        changed: list[Box] = []
        tasks: list[list[Task]] = []
        for new, old, old_tasks in zip_longest(over, self._over, self._tasks):
            if new == old:
                tasks.append(old_tasks)
                continue
            tasks.append(list(list_tasks([new], self._pixels)) if new else [])
            if isinstance(new, Rules) and isinstance(old, Rules) and new.colour == old.colour:
                changed += set(new.boxes) ^ set(old.boxes)
            else:
                changed += (task.box for task in chain(old_tasks or (), tasks[-1]))
        self._over, self._tasks = over, tasks[: len(over)]
        return changed


def split_at_board(page: Page) -> tuple[tuple[Item, ...], Board, tuple[Item, ...]]:
    """Returns what lies under the page's board, the board, and what lies over it."""
    at, board = next((at, item) for at, item in enumerate(page.items) if isinstance(item, Board))
    return page.items[:at], board, page.items[at + 1 :]


def _are_alike(record: object, other: object, **changes: object) -> bool:
    """Whether `record` is `other` with these changes. Arrays must be the very same."""
    own = vars(record)
    return all(
        own[name] is value or (not isinstance(value, np.ndarray) and own[name] == value)
        for name, value in (vars(other) | changes).items()
    )


def locate_squares(board: Board, tiles: Tiles, width: int, height: int) -> tuple[Array, ...]:
    """Returns the left, top, right and bottom, in pixels, of each of `tiles.squares()`."""
    (tops, lefts, sides), window = tiles.squares(), board.window
    (top, bottom), (left, right) = (
        np.floor(origin + np.clip([at, at + sides], 0, cells) * float(board.cell) + 0.5)
        .clip(0, limit)
        .astype(np.intp)
        for at, cells, origin, limit in (
            (tops - window.row, window.rows, board.y, height),
            (lefts - window.col, window.cols, board.x, width),
        )
    )
    return left, top, right, bottom


def _list_squares(board: Board, width: int, height: int) -> dict[int, list[PixelBox]]:
    """Returns the pixels of each tile that shows, by its place in the order of laying."""
    tiles = board.tiles()[0]
    squares = np.transpose(locate_squares(board, tiles, width, height)).tolist()
    positions = board.arrangement.positions(tiles).tolist()
    return {position: squares[number :: len(tiles)] for number, position in enumerate(positions)}


def _reach_of(box: Box) -> PixelBox:
    x, y, width, height = box.grown(1)
    return math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height)
