"""Turns the items of a page into tasks, each of which paints its own part of any canvas."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...scene.board import Board
from ...scene.items import Bitmap, Rules, Shape, Text
from ...scene.page import Item, unknown_item
from ...scene.paths import Box
from . import atlas, squares
from .canvas import Canvas, bound_edges
from .coverage import edges_of
from .pixels import TrueColour


class Task(NamedTuple):
    box: Box  # Nothing is painted more than a pixel beyond it.
    paint: Callable[[Canvas], None]


def list_tasks(item: Item, pixels: TrueColour) -> Iterator[Task]:
    match item:
        case Board():
            painter = atlas.AtlasPainter if atlas.suits(item) else squares.SquarePainter
            paint = painter(item, pixels).paint
            if is_overlaid(item):
                paint = partial(Canvas.overlay, paint=paint)
            yield Task(item.box, paint)
        case Text():
            line = Box(item.x, item.y - item.size, item.width, item.size)
            yield Task(line.grown(item.size), partial(Canvas.write, text=item))
        case Shape():
            if len(edges := edges_of(item.path, item.stroke, 1)):
                fill = partial(Canvas.fill, edges=edges, colour=item.colour)
                yield Task(Box(*bound_edges(edges)), fill)
        case Rules(boxes, colour):
            yield from (Task(box, partial(Canvas.rule, box=box, colour=colour)) for box in boxes)
        case Bitmap():
            yield Task(item.box, partial(Canvas.paste, bitmap=item))
        case _:
            unknown_item(item)


def is_overlaid(board: Board) -> bool:
    """Whether something may lie beneath it. Any other board simply replaces the pixels."""
    return board.ground is None and board.shaped


def is_resampled(board: Board) -> bool:
    """Whether it is drawn at another size first, so that a pixel may mix several tiles."""
    return atlas.resamples(board) if atlas.suits(board) else squares.zoom_for(board) > 1
