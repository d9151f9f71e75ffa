"""A board of polyominoes of any shape, drawn as plain shapes. Lengths are in cells.

The page still gets a `Board`, with no tiles on it. That tells the layout and the formats for text
and cuts where the cells are.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product

import numpy as np

from ..colours.lab import as_rgb, readable_on
from ..colours.values import Colour
from ..geometry.paths import Box, Path, Point, circle, place_path
from ..geometry.walls import trace_loops
from ..tiling.pieces import PieceBoard, Pieces, Polyomino
from ..tiling.window import Cell
from . import cells, overlays
from .drawing import Drawing, View
from .items import Copies, Parts, Rules, Shape
from .look import RULING, Look
from .outlines import Border, Form, Layer, crop_path
from .scene import Item
from .typeface import printable

_SIDES = (1, 0), (0, 1), (-1, 0), (0, -1)
_FIRM_OUTLINE = 0.05  # It tells a piece from the coloured cells beside it.

# A faulty piece has the one with its colour's index, so that two which touch still differ.
_FAULTY_FILLS = overlays.FAULT, "#f47b20", "#9c0b3c", "#ff7d8c"


@lru_cache(maxsize=256)
def trace_borders(cells: tuple[Cell, ...]) -> tuple[Border, ...]:
    rows, cols = np.transpose(cells)
    mask = np.zeros((rows.max() + 3, cols.max() + 3), bool)
    mask[rows + 1, cols + 1] = True
    return tuple(tuple((x, y) for y, x in loop) for loop in trace_loops(mask))


def move_to_origin(cells: tuple[Cell, ...]) -> tuple[tuple[Cell, ...], Point]:
    """Returns the piece at the top left, where equal pieces are equal, and where it was."""
    top, left = map(min, zip(*cells, strict=True))
    return tuple((row - top, col - left) for row, col in cells), (left, top)


def find_label_spot(cells: tuple[Cell, ...]) -> Point:
    """Returns the piece's centre of gravity if it is well inside, and otherwise a central cell."""
    inside = set(cells)
    down, across = (sum(each) / len(cells) for each in zip(*cells, strict=True))
    around = set(product(*({math.floor(at), math.ceil(at)} for at in (down, across))))
    if around <= inside and (2 * down).is_integer() and (2 * across).is_integer():
        return across + 0.5, down + 0.5

    def rate(cell: Cell) -> float:
        joins = sum((cell[0] + y, cell[1] + x) in inside for x, y in _SIDES)
        return math.dist(cell, (down, across)) - 0.3 * joins

    row, col = min(cells, key=rate)
    return col + 0.5, row + 0.5


class PieceDrawing(Drawing):
    def __init__(self, look: Look, view: View) -> None:
        super().__init__(look, replace(view, ticks=False))
        ground = None if self.board.shaped else look.page
        self.board = replace(self.board, ground=ground, partial=False)
        pieces, self._rows = self.board.laid()
        assert isinstance(look.arrangement, PieceBoard) and isinstance(pieces, Pieces)
        self._pieces, self._flaws = pieces, look.arrangement.flaws
        unfaded = self._rows % (look.paint.faded or len(self.board.fills))
        self._fills = [
            _FAULTY_FILLS[index] if self._flaws.wrong.intersection(cells) else self.board.fills[row]
            for (cells, _), row, index in zip(pieces.each, self._rows, unfaded, strict=True)
        ]
        self._bare = self.board.uncovered(self.window, pieces)

    def draw_ground(self) -> Iterable[Item]:
        look, theme = self.look, self.look.theme
        yield self.board
        if theme.ground:  # In a faulty answer a piece may lie outside the region.
            covered = self._pieces.on_grid(np.ones(len(self._pieces), bool), self.window, False)
            boxes = cells.covering(self.board.inside(self.window) | covered)
            yield Rules(tuple(box.grown(look.frame) for box in boxes), theme.ground, "ground")
        yield from cells.rule_cells(look, self._bare)
        if theme.ground and self._bare.any():  # Or a piece's line would be half as heavy there.
            yield cells.trace_border(self._bare, max(theme.gap, RULING), theme.ground)

    def draw_tiles(self) -> Iterable[Item]:
        look, pieces, form, shading = self.look, self._pieces, self.look.form, self.view.shade
        if shading and shading.is_coloured and self._bare.any():
            form = replace(form, outline=max(form.outline, _FIRM_OUTLINE))

        @cache
        def draw(shape: tuple[Cell, ...], fill: Colour) -> tuple[Layer, ...]:
            keyline = look.keyline if look.needs_keyline(as_rgb([fill]))[0] else None
            return look.shape.layers(replace(form, borders=trace_borders(shape)), keyline)

        assert pieces.position is not None
        window, box = self.window, Box(0, 0, self.window.cols, self.window.rows)
        for piece, fill, position in zip(pieces.each, self._fills, pieces.position, strict=True):
            shape, (x, y) = move_to_origin(piece.cells)
            is_whole = all(window.holds(*cell) for cell in piece.cells)
            for layer in draw(shape, fill):
                part = layer.path, 1, x - window.col, y - window.row
                path: Path = Parts([part])
                if not is_whole:
                    path = crop_path(place_path(*part), box, bool(layer.stroke))
                if path:
                    yield Copies(path, layer.colour(fill), layer.stroke, "tile", int(position) + 1)

    def draw_lines(self) -> Iterable[Item]:
        return ()

    def draw_marks(self) -> Iterable[Item]:
        look, flaws, window = self.look, self._flaws, self.window
        yield from super().draw_marks()
        yield from overlays.cross_out(window, flaws.uncovered)
        yield from overlays.tint_cells(window, flaws.contested, 0.5)
        for number, piece in enumerate(flaws.overlapping):  # One outline shows through another.
            inset, colour = 0.05 + 0.08 * (number % 3), _FAULTY_FILLS[number % 3]
            form = Form(look.theme.gap, 0.25, borders=trace_borders(piece.cells))
            yield Shape(form.edge(inset), colour, 0.06)
        for ring in (circle(*overlays.centre_of(window, cell), 0.4) for cell in flaws.ringed):
            yield from (Shape(ring, "#ffffff", 0.16), Shape(ring, overlays.FAULT, 0.1))
        specks = *sorted(flaws.wrong), *flaws.uncovered, *flaws.contested, *flaws.ringed
        yield from overlays.lead_eye_to(window, specks)

    def draw_labels(self) -> Iterable[Item]:
        """Labels share a size, but a long one shrinks by itself."""
        look, window, pieces = self.look, self.window, self._pieces.each
        if look.keyed:
            keys = overlays.list_labels(look, self._pieces, self._rows)
            pieces = tuple(map(Polyomino, (piece.cells for piece in pieces), keys))
        named = [*zip(pieces, map(cache(readable_on), self._fills), strict=True)]
        named += [(piece, look.theme.ink) for piece in self._flaws.overlapping]
        usual = min(look.text_size or 0.42, 0.8)
        for (piece, label), ink in named:
            if label := printable(label):
                size = min(usual, 0.76 / (look.typeface.width(label, bold=True) or 1))
                x, y = find_label_spot(tuple(cell for cell in piece if window.holds(*cell)))
                yield look.typeface.label(label, (x - window.col, y - window.row), size, ink)
