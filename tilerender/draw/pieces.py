"""A board of polyominoes of any shape, drawn as plain shapes. Lengths are in cells.

The page still gets a `Board`, with no tiles on it. That tells the layout and the formats for text
and cuts where the cells are.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import cache, lru_cache

import numpy as np

from ..colours.lab import as_rgb, readable_on
from ..colours.values import Colour
from ..geometry.paths import Box, Path, Point, place_path
from ..geometry.walls import trace_loops
from ..tiling.pieces import PieceBoard, Pieces
from ..tiling.tiles import Array
from ..tiling.window import Cell
from . import cells, marks
from .cells import BARE, OUTSIDE
from .drawing import Drawing, View
from .items import Copies, Parts, Rules, Shape
from .look import RULING, Look, choose_keyline, list_keys, needs_keyline
from .outlines import crop_path
from .scene import Item
from .shapes.built_in import BUILT_IN_SHAPES
from .shapes.form import Border, Form
from .typeface import CAP_HEIGHT, printable

PIECE_SHAPES = "solid", "glass", "glazed"  # The other shapes are built on the geometry of an L.
_SIDES = (1, 0), (0, 1), (-1, 0), (0, -1)
_SQUARE = (0, 0), (0, 1), (1, 0), (1, 1)
_FIRM_OUTLINE = 0.05  # It tells a piece from the coloured cells beside it.

# A faulty piece has the one with its colour's index, so that two which touch still differ.
_FAULTY_FILLS = marks.FAULT, "#f47b20", "#9c0b3c", "#ff7d8c"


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
    around = {
        (r(down), c(across)) for r in (math.floor, math.ceil) for c in (math.floor, math.ceil)
    }
    if around <= inside and (2 * down).is_integer() and (2 * across).is_integer():
        return across + 0.5, down + 0.5

    def rate(cell: Cell) -> float:
        joins = sum((cell[0] + y, cell[1] + x) in inside for x, y in _SIDES)
        return math.dist(cell, (down, across)) - 0.3 * joins

    row, col = min(cells, key=rate)
    return col + 0.5, row + 0.5


class PieceLook(Look):
    """Its tile shape is one that pieces can take, and its legend shows squares."""

    @classmethod
    def of(cls, look: Look) -> "PieceLook":
        given = {field.name: getattr(look, field.name) for field in fields(look) if field.init}
        given["shape"] = (
            look.shape if look.theme.shape in PIECE_SHAPES else BUILT_IN_SHAPES["solid"]
        )
        return cls(**given)

    def draw_piece(self, form: Form, cells: tuple[Cell, ...], fill: Colour) -> list[Shape]:
        behind, palette = self.theme.behind, self.paint.rgb[: self.paint.faded or None]
        keyline = (
            choose_keyline(palette, behind) if needs_keyline(as_rgb([fill]), behind)[0] else None
        )
        layers = self.shape.layers(replace(form, borders=trace_borders(cells)), keyline)
        return [Shape(layer.path, layer.colour(fill), layer.stroke, "tile") for layer in layers]

    def draw_swatch(self, row: int, notch: int) -> tuple[Shape, ...]:
        return tuple(self.draw_piece(self.form, _SQUARE, self.paint.fills[row]))


class PieceDrawing(Drawing):
    look: PieceLook

    def __init__(self, look: Look, view: View) -> None:
        assert isinstance(look.arrangement, PieceBoard)
        self._flaws = flaws = look.arrangement.flaws
        super().__init__(look, view)
        board = self.board
        self.board = replace(board, ground=None if board.shaped else look.page, partial=False)
        pieces, rows = self.board.laid()
        assert isinstance(pieces, Pieces)
        self._pieces, self._rows = pieces, rows % (look.paint.faded or len(board.fills))
        self._fills = [
            _FAULTY_FILLS[index] if flaws.wrong.intersection(piece.cells) else board.fills[row]
            for piece, row, index in zip(pieces.each, rows, self._rows, strict=True)
        ]
        self._owners = pieces.on_grid(np.arange(len(pieces)), self.window, BARE)
        self._inside = board.inside(self.window) | (self._owners >= 0)
        self._bare = self.board.uncovered(self.window, pieces)

    def draw_ground(self) -> Iterable[Item]:
        look, theme = self.look, self.look.theme
        yield self.board
        if theme.ground:
            boxes = tuple(box.grown(look.frame) for box in cells.covering(self._inside))
            yield Rules(boxes, theme.ground, "ground")
        if self._bare.any():
            yield from cells.rule_cells(look, self._bare)
            if theme.ground:  # A piece's line would otherwise be half as heavy beside a bare cell.
                yield cells.trace_border(self._bare, max(theme.gap, RULING), theme.ground)

    def draw_tiles(self) -> Iterable[Item]:
        form, shading = self.look.form, self.view.shade
        if shading and shading.is_coloured and self._bare.any():
            form = replace(form, outline=max(form.outline, _FIRM_OUTLINE))
        draw, pieces = cache(self.look.draw_piece), self._pieces
        assert pieces.position is not None
        window, box = self.window, Box(0, 0, self.window.cols, self.window.rows)
        for piece, fill, position in zip(pieces.each, self._fills, pieces.position, strict=True):
            shape, (x, y) = move_to_origin(piece.cells)
            is_whole = all(window.holds(*cell) for cell in piece.cells)
            for layer in draw(form, shape, fill):
                part = layer.path, 1, x - window.col, y - window.row
                path: Path = Parts([part])
                if not is_whole:
                    path = crop_path(place_path(*part), box, bool(layer.stroke))
                if path:
                    yield Copies(path, layer.colour, layer.stroke, "tile", int(position) + 1)

    def find_cover(self) -> tuple[Array, Sequence[Colour]]:
        colours, rows = np.unique(self._fills, return_inverse=True)
        cover = self._pieces.on_grid(rows, self.window, BARE)
        cover[(cover == BARE) & ~self._bare] = OUTSIDE
        return cover, colours.tolist()

    def draw_lines(self) -> Iterable[Item]:
        return ()

    def draw_marks(self) -> Iterable[Item]:
        look, flaws, window = self.look, self._flaws, self.window
        holes = [hole for hole in look.arrangement.holes if window.holds(*hole)]
        if self.view.removed:
            yield from cells.mark_removed(look, window, self._inside, self.view.removed)
        else:  # In a faulty answer a piece may lie on the hole.
            bare = [(r, c) for r, c in holes if self._owners[r - window.row, c - window.col] < 0]
            yield from marks.hole_marks(look, window, bare)
        yield from marks.cross_out(window, flaws.uncovered)
        yield from marks.tint_cells(window, flaws.contested, 0.5)
        for number, piece in enumerate(flaws.overlapping):  # One outline shows through another.
            inset, colour = 0.05 + 0.08 * (number % 3), _FAULTY_FILLS[number % 3]
            form = Form(look.theme.gap, 0.25, borders=trace_borders(piece.cells))
            yield Shape(form.edge(inset), colour, 0.06)
        yield from marks.ring_cells(window, flaws.ringed)
        specks = *sorted(flaws.wrong), *flaws.uncovered, *flaws.contested, *flaws.ringed
        yield from marks.lead_eye_to(window, specks)

    def draw_labels(self) -> Iterable[Item]:
        """Labels share a size, but a long one shrinks by itself."""
        look, window, pieces = self.look, self.window, self._pieces.each
        if self.view.keyed:
            keys = list_keys(self.board.fills)
            pieces = tuple(
                p._replace(label=keys[n]) for p, n in zip(pieces, self._rows, strict=True)
            )
        named = [*zip(pieces, map(cache(readable_on), self._fills), strict=True)]
        named += [(piece, look.theme.ink) for piece in self._flaws.overlapping]
        usual = min(look.text_size or 0.42, 0.8)
        for (piece, label), ink in named:
            if label := printable(label):
                size = min(usual, 0.76 / (look.typeface.width(label, bold=True) or 1))
                x, y = find_label_spot(tuple(cell for cell in piece if window.holds(*cell)))
                at = x - window.col, y - window.row + size * CAP_HEIGHT / 2
                yield look.typeface.line(label, at, size, ink, bold=True, align=0.5)
