"""A board of polyominoes of any shape, drawn as plain shapes. Lengths are in cells.

The page still gets a `Board`, with no tiles on it. That tells the layout and the formats for text
and cuts where the cells are.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from ..colouring.indices import Table
from ..model.pieces import PieceBoard, Pieces, Polyomino
from ..model.tiles import Array
from ..paint.lab import as_rgb, readable_on
from ..styling.colours import Colour
from . import cells, marks, overlays
from .board import Board
from .items import Rules, Shape, Text
from .keylines import choose_keyline, needs_keyline
from .look import RULING, Look
from .page import Group, Item
from .paths import Path, contours, join_paths, place_path
from .picture import View, board_of
from .piece_outlines import PieceForm, find_label_spot, move_to_origin
from .shading import BARE, OUTSIDE, shade_cells
from .shapes.built_in import BUILT_IN_SHAPES
from .shapes.form import Form
from .typeface import CAP_HEIGHT, printable

PIECE_SHAPES = "solid", "glass", "glazed"  # The other shapes are built on the geometry of an L.
_MOST_APART, _BLOCK = 300, 12
_FIRM_OUTLINE = 0.05  # It tells a piece from the coloured cells beside it.

# A faulty piece has the one with its colour's index, so that two which touch still differ.
_FAULTY_FILLS = marks.FAULT, "#f47b20", "#9c0b3c", "#ff7d8c"


def list_laid(board: Board) -> tuple[Pieces, Array]:
    """Returns the pieces that the board shows, and their indices in its `fills`."""
    arrangement, rule = board.arrangement, (board.lettering or board.colouring).rule
    assert isinstance(arrangement, PieceBoard) and isinstance(rule, Table)
    first = board.selection.first if board.selection else None
    return Pieces(arrangement.pieces.each[:first]), rule.values[:first]


def trace_apart(board: Board, clearance: float) -> Iterator[Path]:
    """Yields each piece's own outlines to cut along, a hole before the piece round it."""
    for piece in list_laid(board)[0].each:
        shape, at = move_to_origin(piece.cells)
        yield from contours(place_path(PieceForm(clearance, cells=shape).edge(), 1, *at))[::-1]


def draw_pieces(look: Look, view: View) -> Group:
    arrangement, window = look.arrangement, view.window
    assert isinstance(arrangement, PieceBoard)
    shape = next(
        (BUILT_IN_SHAPES[n] for n in PIECE_SHAPES if BUILT_IN_SHAPES[n] is look.shape), None
    )
    look = replace(look, shape=shape or BUILT_IN_SHAPES["solid"])
    board = board_of(look, view)
    board = replace(board, ground=None if board.shaped else look.page, partial=False)
    pieces, indices = list_laid(board)
    fills = _choose_fills(arrangement, view, board, indices, look.paint.faded)
    cover = pieces.on_grid(np.arange(len(pieces)), window, BARE)
    inside = board.inside(window) | (cover >= 0)
    holes = [hole for hole in arrangement.holes if cover[hole] < 0]
    removed = view.removed
    for hole in removed:
        inside[hole] = False
    cover[~inside] = OUTSIDE
    for hole in holes:
        cover[hole] = OUTSIDE

    items: list[Item] = [board, *_draw_ground(look, inside, cover == BARE)]
    form = look.form
    if view.shade and view.shade.is_coloured and (cover == BARE).any():
        form = replace(form, outline=max(form.outline, _FIRM_OUTLINE))
    items += _draw_faces(look, form, pieces, fills)
    if view.shade:
        colours, rows = np.unique(fills, return_inverse=True)
        cover[cover >= 0] = rows[cover[cover >= 0]]
        items += shade_cells(look, window, view.shade, cover, colours.tolist(), view.labels)
    items += cells.mark_removed(look, window, inside, removed)
    items += marks.hole_marks(look, window, () if removed else holes)
    items += _draw_flaws(look, arrangement)
    if view.labels:
        named = [*zip(pieces.each, map(cache(readable_on), fills), strict=True)]
        named += [(piece, look.theme.ink) for piece in arrangement.flaws.overlapping]
        items += _write_labels(look, named)
    group = Group(tuple(items), window.cols, window.rows)
    return overlays.with_coordinates(look, window, group) if view.coordinates else group


def _choose_fills(
    arrangement: PieceBoard, view: View, board: Board, indices: Array, faded: int
) -> list[Colour]:
    picked = {arrangement.owners[cell] for cell in view.highlight}
    wrong = {arrangement.owners[cell] for cell in arrangement.flaws.wrong}
    return [
        _FAULTY_FILLS[index] if n in wrong else board.fills[index + (0 if n in picked else faded)]
        for n, index in enumerate(indices.tolist())
    ]


def _draw_ground(look: Look, inside: Array, bare: Array) -> Iterator[Item]:
    theme = look.theme
    if theme.ground:
        yield Rules(tuple(box.grown(look.frame) for box in cells.covering(inside)), theme.ground)
    if bare.any():
        yield from cells.rule_cells(look, bare)
        if theme.ground:  # A piece's line would otherwise be half as heavy beside a bare cell.
            yield cells.trace_border(bare, max(theme.gap, RULING), theme.ground)


def _draw_faces(look: Look, usual: Form, pieces: Pieces, fills: list[Colour]) -> Iterator[Shape]:
    behind, palette = look.theme.behind, look.paint.rgb[: look.paint.faded or None]

    @cache
    def draw(shape: tuple[tuple[int, int], ...], fill: Colour) -> list[Shape]:
        is_lost = needs_keyline(as_rgb([fill]), behind)[0]
        form = PieceForm(**vars(usual), cells=shape)
        layers = look.shape.layers(form, choose_keyline(palette, behind) if is_lost else None)
        return [Shape(layer.path, layer.colour(fill), layer.stroke) for layer in layers]

    # Among many, those of one colour that lie near each other share a path, which is faster.
    groups: dict[object, list[list[Shape]]] = {}
    for number, (piece, fill) in enumerate(zip(pieces.each, fills, strict=True)):
        shape, (x, y) = move_to_origin(piece.cells)
        key = (fill, x // _BLOCK, y // _BLOCK) if len(pieces) > _MOST_APART else number
        groups.setdefault(key, []).append([each.placed(1, x, y) for each in draw(shape, fill)])
    for group in groups.values():
        for alike in zip(*group, strict=True):
            yield replace(alike[0], path=join_paths(each.path for each in alike))


def _draw_flaws(look: Look, arrangement: PieceBoard) -> Iterator[Item]:
    flaws, window = arrangement.flaws, arrangement.whole
    yield from marks.cross_out(window, flaws.uncovered)
    yield from marks.mark_contested(flaws.contested)
    for number, piece in enumerate(flaws.overlapping):  # As outlines, one shows through another.
        inset, colour = 0.05 + 0.08 * (number % 3), _FAULTY_FILLS[number % 3]
        yield Shape(PieceForm(look.theme.gap, 0.25, cells=piece.cells).edge(inset), colour, 0.06)
    yield from marks.ring_cells(flaws.ringed)
    specks = *sorted(flaws.wrong), *flaws.uncovered, *flaws.contested, *flaws.ringed
    yield from marks.lead_eye_to(window, specks)


def _write_labels(look: Look, pieces: list[tuple[Polyomino, Colour]]) -> Iterator[Text]:
    """Labels share a size, but a long one shrinks by itself."""
    usual = min(look.text_size or 0.42, 0.8)
    for (piece, label), ink in pieces:
        if label := printable(label):
            size = min(usual, 0.76 / (look.typeface.width(label, bold=True) or 1))
            x, y = find_label_spot(piece)
            at = x, y + size * CAP_HEIGHT / 2
            yield look.typeface.line(label, at, size, ink, bold=True, align=0.5)
