"""The lines along which a laser or a knife cuts a board into its tiles."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..model.errors import InputError, LimitError
from ..model.tiles import Array, Tiles
from ..model.triomino import CORNERS
from . import paths
from .board import Board
from .cropping import crop_path
from .items import Shape, Text
from .page import Page
from .paths import Box, Path, Point
from .pieces import trace_apart
from .shapes.form import Form

_MOST_PATCHES = 2**25
_INK, _ENGRAVING = "#ff0000", "#0000ff"  # Most laser software cuts red, and scores blue.

_Node = tuple[int, int]
_Wall = tuple[_Node, _Node]


def cut_page(page: Page, width: float, clearance: float, engraves: bool = True) -> Page:
    """Returns a page of only the cuts. With a `clearance`, each piece has its own outline.

    Labels are engraved first, while the pieces are still held in place.
    """
    lines: list[Path] = []
    for board in page.boards:
        if not len(board.laid()[0]) and not board.contour:
            continue
        box = board.seen_on(
            Box(0, 0, page.width, page.height) if page.bleed is None else page.bleed
        )
        found = _trace_cuts(board, box, clearance / board.cell)
        lines += (paths.place_path(path, board.cell, board.x, board.y) for path in found)
    labels = (
        [Shape(path, _ENGRAVING, width, "engraving") for path in _trace_labels(page)]
        if engraves
        else []
    )
    items = *labels, *(Shape(line, _INK, width, "cut") for line in lines)
    return replace(page, background=None, items=items)


def _trace_labels(page: Page) -> Iterator[Path]:
    """Yields the outline of each text that stands on a board and within the paper."""
    paper, boxes = page.bleed or Box(0, 0, page.width, page.height), [b.box for b in page.boards]
    for item in page.items:
        if isinstance(item, Text):
            middle = item.x + item.width / 2, item.y - item.size / 3
            if paper.holds(*middle) and any(box.holds(*middle) for box in boxes):
                yield paths.join_paths(shape.path for shape in item.shapes())


def _trace_cuts(board: Board, box: Box, clearance: float) -> Iterator[Path]:
    if clearance >= 0.5 * board.arrangement.scales[0]:
        raise InputError("the clearance leaves too little of the smallest tiles; raise --cell")
    if board.contour:
        from .smooth_cuts import trace_smooth_cuts

        return trace_smooth_cuts(board, box, clearance)
    return _trace_pieces(board, box, clearance) if clearance else _trace_shared_edges(board, box)


def _trace_pieces(board: Board, box: Box, clearance: float) -> Iterator[Path]:
    if not isinstance(board.laid()[0], Tiles):
        yield from trace_apart(board, clearance)
    for row, col, index, _ in np.column_stack(board.placements()).tolist():
        if index < len(board.outlines) - 1:
            scale = board.outlines[index].scale
            form = Form(gap=clearance / scale, notch=CORNERS[index % 4])
            path = paths.place_path(form.edge(), scale, col, row)
            if not all(box.holds(*spot) for step in path for spot in paths.points(step)):
                path = crop_path(path, box.grown(-clearance / 2), stroked=False)
            yield from paths.contours(path)


def _trace_shared_edges(board: Board, box: Box) -> Iterator[Path]:
    """Each edge once. The outer ones come last, and the outermost last of all, so that nothing
    falls out before it is finished."""
    owners, xs, ys = _owners(board, box)
    for outer in (False, True):
        trails = [
            [(xs[col], ys[row]) for row, col in t] for t in _trails(list(_walls(owners, outer)))
        ]
        for trail in sorted(trails, key=_extent) if outer else trails:
            yield paths.through(
                trail[:-1] if trail[0] == trail[-1] else trail, trail[0] == trail[-1]
            )


def _extent(trail: list[Point]) -> float:
    return float(np.ptp(trail, axis=0).prod())


def _owners(board: Board, box: Box) -> tuple[Array, list[float], list[float]]:
    """Which tile covers each patch between the lines on which any has an edge, inside a border."""
    tiles, _ = board.laid()
    top, left, side = tiles.squares()
    spans = (
        np.clip([start - origin, start - origin + side], low, low + length)
        for start, origin, low, length in (
            (left, board.window.col, box.x, box.width),
            (top, board.window.row, box.y, box.height),
        )
    )
    (xs, across), (ys, down) = (np.unique(each, return_inverse=True) for each in spans)
    if len(xs) * len(ys) > _MOST_PATCHES:
        raise LimitError("these tiles are of too many sizes to cut; use fewer, or a smaller board")
    owners = np.full((len(ys) + 1, len(xs) + 1), -1, np.int32)
    edges = np.vstack([down.reshape(2, -1), across.reshape(2, -1)]).T + 1
    for number, (first, last, start, end) in zip(tiles.list_owners(), edges.tolist(), strict=True):
        owners[first:last, start:end] = number
    return owners, xs.tolist(), ys.tolist()


def _walls(owners: Array, outer: bool) -> Iterator[_Wall]:
    """Straight stretches, each from one junction or corner to the next."""

    def between(first: Array, second: Array) -> Array:
        return np.asarray((first != second) & (((first < 0) | (second < 0)) == outer))

    level, upright = between(owners[:-1], owners[1:]), between(owners[:, :-1], owners[:, 1:])
    nodes = (level[:, :-1] | level[:, 1:]) & (upright[:-1] | upright[1:])
    for turned, walls in enumerate((level, upright.T)):
        stops = (nodes.T if turned else nodes) | (walls[:, :-1] != walls[:, 1:])
        starts, ends = (
            np.argwhere(stops & side).tolist() for side in (walls[:, 1:], walls[:, :-1])
        )
        for (line, start), (_, end) in zip(starts, ends, strict=True):
            yield ((start, line), (end, line)) if turned else ((line, start), (line, end))


def _trails(walls: list[_Wall]) -> Iterator[list[_Node]]:
    """Long strokes. They start where an odd number of walls meet, and prefer to go straight on."""
    onward: dict[_Node, list[_Node]] = defaultdict(list)
    for first, second in walls:
        onward[first].append(second)
        onward[second].append(first)
    for odd in (True, False):
        for node in sorted(onward):
            while onward[node] and (len(onward[node]) % 2 or not odd):
                trail = [node]
                while options := onward[here := trail[-1]]:
                    last = trail[-2] if trail[1:] else None
                    straight = [n for n in options if last and (n[0] == last[0] or n[1] == last[1])]
                    options.remove(step := (straight or options)[0])
                    onward[step].remove(here)
                    trail[len(trail) - bool(straight) :] = [step]
                yield trail
