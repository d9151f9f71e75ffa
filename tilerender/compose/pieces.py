"""Pieces of any shape: their paint, their view and description, and the formats that hold them."""

import random
from dataclasses import replace

import numpy as np

from ..colouring.classes import classes_of
from ..colouring.graph import graph_of
from ..colouring.indices import Colouring, Table
from ..model.arrangement import Arrangement
from ..model.errors import InputError
from ..model.pieces import PieceBoard
from ..model.vocabulary import LETTERS, count_of
from ..model.window import Cell
from ..paint.paint import Paint
from ..paint.rule import LEAST, keep_apart
from ..renderers.registry import Renderer
from ..scene.look import Look
from ..scene.picture import View
from .colours import Colours, SchemeColours
from .request import ViewSettings

PIECE_COLOURINGS = "spread", "minimal"
_SWEEPS = 3
_POLYOMINOES = {2: "domino", 3: "triomino", 4: "tetromino", 5: "pentomino", 6: "hexomino"}


def paint_pieces(board: Arrangement, colours: Colours) -> Paint:
    """Uses the whole palette evenly, unless the user asked for the fewest colours."""
    assert isinstance(colours, SchemeColours)
    palette = colours.palette[: len(LETTERS)]  # Then text and GIF can tell them all apart.
    classes, count = classes_of(board, len(palette))
    assert isinstance(classes, Table)
    if colours.theme or colours.scheme.name != "minimal":
        count = len(palette)
        classes = Table(board, np.array(_spread(board, classes, count, colours.seed), int))
    return Paint.from_palette(Colouring(board, classes, count), palette, colours.own_palette)


def _spread(board: Arrangement, classes: Table, count: int, seed: int) -> list[int]:
    """Each piece in turn takes the rarest colour that its neighbours leave free."""
    graph, draw = graph_of(board.pairs(), board.count), random.Random(seed)
    colours: list[int] = classes.values.tolist()
    uses = np.bincount(classes.values, minlength=count).tolist()
    for _ in range(_SWEEPS):
        for piece in sorted(range(board.count), key=lambda _: draw.random()):
            uses[colours[piece]] -= 1
            free = sorted(set(range(count)).difference(colours[near] for near in graph[piece]))
            colours[piece] = min(free, key=uses.__getitem__)
            uses[colours[piece]] += 1
    return colours


def choose_piece_view(asked: ViewSettings, board: Arrangement) -> View:
    assert isinstance(board, PieceBoard)
    flaws = board.flaws
    # Beside a fault the sound pieces fade, as they do beside a chosen one.
    picked = [*flaws.wrong, *flaws.uncovered, *flaws.contested]
    picked += [_find_cell(board, chosen) for chosen in asked.highlight]
    view = View(board.whole, labels=asked.labels, coordinates=asked.coordinates)
    return replace(view, highlight=tuple(picked), placed=asked.placed, shade=asked.shade)


def _find_cell(board: PieceBoard, chosen: int | Cell) -> Cell:
    """A number is a piece's label if some piece bears it, and otherwise its place in the order."""
    if isinstance(chosen, int):
        named = (piece for piece in board.pieces.each if piece.label == str(chosen))
        return next(named, board.pieces.each[chosen - 1]).cells[0]
    if board.owners[chosen] < 0:
        raise InputError(f"highlight: no piece covers the cell {chosen[0]},{chosen[1]}")
    return chosen


def require_format_holds_pieces(renderer: Renderer) -> None:
    """A plug-in for text or data would list the board's Ls, and find none."""
    if renderer.traits.kind not in ("picture", "cuts") and renderer.name != "txt":
        raise InputError(
            f"{renderer.name} holds only L-shaped triominoes; write other pieces as a picture, "
            "as text or as a cut file"
        )


def allow_for_loss(look: Look, renderer: Renderer) -> Look:
    """JPEG checks the colour rule only on Ls, so here colours that it could merge move apart."""
    if renderer.traits.media_type != "image/jpeg":
        return look
    rgb = keep_apart(look.paint.rgb, look.paint.pairs, 2 * LEAST)
    return replace(look, paint=replace(look.paint, rgb=rgb))


def describe_pieces(board: Arrangement) -> str:
    assert isinstance(board, PieceBoard)
    sizes = set(board.pieces.scales.tolist())
    name = _POLYOMINOES.get(min(sizes), "polyomino") if len(sizes) == 1 else "polyomino"
    bare = board.area - len(board.holes) - int(board.pieces.scales.sum())
    left = f" and {count_of(bare, 'cell')} uncovered" if bare > 0 else ""
    return count_of(board.count, name, plural="es") + left
