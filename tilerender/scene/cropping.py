"""Cuts paths to a box, for plotters and editors, which ignore a clip or are hindered by it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from . import paths
from .outlines import Outline
from .paths import Box, Path, Point

_BROAD = 0.25  # In squares. No pen is.
_FINENESS = 32  # Curves are flattened as if a square were this many pixels.


def crop_outline(outline: Outline, x: float, y: float, box: Box) -> Outline:
    """What is inside the box of a tile at (x, y). All three are in cells."""
    starts = ((edge - at) / outline.scale for edge, at in ((box.x, x), (box.y, y)))
    ends = (
        (edge - at) / outline.scale
        for edge, at in ((box.x + box.width, x), (box.y + box.height, y))
    )
    limits = tuple(min(max(value, 0), 2) for value in (*starts, *ends))
    return outline if limits == (0, 0, 2, 2) else _crop(outline, limits)


@lru_cache(maxsize=512)
def _crop(outline: Outline, limits: tuple[float, ...]) -> Outline:
    left, top, right, bottom = limits
    # The window may cut a large tile anywhere, and a broad stroke can reach in from outside it.
    broadest = max(layer.stroke for layer in outline.layers)
    reach = broadest / 2 if outline.scale > 1 and broadest > _BROAD else 0
    box = Box(left, top, right - left, bottom - top).grown(reach)
    layers = (
        layer._replace(path=crop_path(layer.path, box, bool(layer.stroke)), core=None)
        for layer in outline.layers
    )
    return Outline(tuple(layer for layer in layers if layer.path), outline.corners, outline.scale)


def crop_path(path: Path, box: Box, stroked: bool) -> Path:
    """A fill is closed along the box's sides. A stroke breaks off there."""
    lines = [
        [(x, y) for x, y in (line / _FINENESS).tolist()] for line in paths.flatten(path, _FINENESS)
    ]
    sides = (0, box.x, 1), (1, box.y, 1), (0, box.x + box.width, -1), (1, box.y + box.height, -1)
    for side in sides:
        pieces = [list(_within(line if stroked else [*line, line[0]], *side)) for line in lines]
        lines = [
            line
            for each in pieces
            for line in (each if stroked else [[spot for piece in each for spot in piece]])
            if len(line) > 2 - stroked
        ]
    return paths.join_paths(paths.through(line, closed=not stroked) for line in lines)


def _within(line: list[Point], axis: int, limit: float, sign: int) -> Iterator[list[Point]]:
    """The stretches of a line that lie on one side of a limit."""
    piece: list[Point] = line[:1] if sign * (line[0][axis] - limit) > 0 else []
    for start, end in pairwise(line):
        before, after = sign * (start[axis] - limit), sign * (end[axis] - limit)
        if (before > 0) != (after > 0):
            along = before / (before - after)
            piece.append(
                (start[0] + along * (end[0] - start[0]), start[1] + along * (end[1] - start[1]))
            )
        if after > 0:
            piece.append(end)
        elif piece:
            yield piece
            piece = []
    if piece:
        yield piece
