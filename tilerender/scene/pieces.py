"""A board of polyominoes of any shape, drawn as plain shapes. Lengths are in cells.

The page still gets a `Board`, with no tiles on it. That tells the layout and the formats for text
and cuts where the cells are.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cache

import numpy as np

from ..model.pieces import PieceBoard, Pieces, Polyomino
from ..model.tiles import Array
from ..model.window import Cell, Window
from ..paint.lab import as_rgb, readable_on
from ..styling.colours import Colour
from . import cells, marks
from .board import Board
from .copies import Copies, Parts
from .cropping import crop_path
from .items import Rules, Shape
from .keylines import choose_keyline, needs_keyline
from .look import RULING, Look
from .materials import list_keys
from .page import Item
from .paths import Box, Path, contours
from .picture import Drawing, View
from .piece_outlines import PieceForm, find_label_spot, move_to_origin
from .shading import BARE, OUTSIDE
from .shapes.built_in import BUILT_IN_SHAPES
from .shapes.form import Form
from .typeface import CAP_HEIGHT, printable

PIECE_SHAPES = "solid", "glass", "glazed"  # The other shapes are built on the geometry of an L.
_MOST_APART, _BLOCK = 300, 12
_SQUARE = (0, 0), (0, 1), (1, 0), (1, 1)
_FIRM_OUTLINE = 0.05  # It tells a piece from the coloured cells beside it.

# A faulty piece has the one with its colour's index, so that two which touch still differ.
_FAULTY_FILLS = marks.FAULT, "#f47b20", "#9c0b3c", "#ff7d8c"


def trace_apart(board: Board, clearance: float) -> Iterator[Path]:
    """Yields each piece's own outlines to cut along, a hole before the piece round it."""
    pieces, _ = board.laid()
    assert isinstance(pieces, Pieces)
    for piece in pieces.each:
        shape, at = move_to_origin(piece.cells)
        edge = Shape(PieceForm(clearance, cells=shape).edge(), "").placed(1, *at)
        yield from contours(_crop(edge, board.window, piece).path)[::-1]


class PieceLook(Look):
    """Its tile shape is one that pieces can take, and its legend shows squares."""

    @classmethod
    def of(cls, look: Look) -> "PieceLook":
        shapes = [BUILT_IN_SHAPES[name] for name in PIECE_SHAPES]
        given = {field.name: getattr(look, field.name) for field in fields(look) if field.init}
        given["shape"] = look.shape if look.shape in shapes else shapes[0]
        return cls(**given)

    def draw_piece(self, form: Form, cells: tuple[Cell, ...], fill: Colour) -> list[Shape]:
        behind, palette = self.theme.behind, self.paint.rgb[: self.paint.faded or None]
        keyline = (
            choose_keyline(palette, behind) if needs_keyline(as_rgb([fill]), behind)[0] else None
        )
        layers = self.shape.layers(PieceForm(**vars(form), cells=cells), keyline)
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
        # Among many, those of one colour that lie near each other are one item, which is faster.
        groups: dict[object, list[list[tuple[Shape, float, float]]]] = {}
        window, is_crowded = self.window, len(pieces) > _MOST_APART
        for piece, fill, position in zip(pieces.each, self._fills, pieces.position, strict=True):
            shape, (x, y) = move_to_origin(piece.cells)
            layers = draw(form, shape, fill)
            if is_crowded and all(window.holds(*cell) for cell in piece.cells):
                placed = [(layer, x - window.col, y - window.row) for layer in layers]
                groups.setdefault((fill, x // _BLOCK, y // _BLOCK), []).append(placed)
                continue
            numbered = (replace(layer, tile=int(position) + 1).placed(1, x, y) for layer in layers)
            yield from (seen for each in numbered if (seen := _crop(each, window, piece)).path)
        for group in groups.values():
            for alike in zip(*group, strict=True):
                first, parts = alike[0][0], Parts((each.path, 1, x, y) for each, x, y in alike)
                yield Copies(parts, first.colour, first.stroke, "tile")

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
        yield from marks.mark_contested(flaws.contested)
        for number, piece in enumerate(flaws.overlapping):  # One outline shows through another.
            inset, colour = 0.05 + 0.08 * (number % 3), _FAULTY_FILLS[number % 3]
            yield Shape(
                PieceForm(look.theme.gap, 0.25, cells=piece.cells).edge(inset), colour, 0.06
            )
        yield from marks.ring_cells(flaws.ringed)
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


def _crop(shape: Shape, window: Window, piece: Polyomino) -> Shape:
    """Takes a shape on the whole board, and returns what the window shows of it."""
    if window.row or window.col:
        shape = shape.placed(1, -window.col, -window.row)
    if all(window.holds(*cell) for cell in piece.cells):
        return shape
    box = Box(0, 0, window.cols, window.rows)
    return replace(shape, path=crop_path(shape.path, box, bool(shape.stroke)))
