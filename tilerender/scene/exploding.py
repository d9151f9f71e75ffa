"""The induction step as textbooks draw it: the quadrants pulled apart round the centre tile."""

from dataclasses import replace
from itertools import product

from ..model.window import Window
from . import overlays
from .look import Look
from .page import Group, Item
from .picture import Piece, View, board_of, centre_tile, draw_board


def draw_exploded(look: Look, view: View) -> Group:
    side, half = view.window.rows, view.window.rows // 2
    middle = Window(half - 1, half - 1, 2, 2)
    plain = replace(view, coordinates=False, quadrants=False)
    tile = centre_tile(board_of(look, plain))
    taken = tile.cells if tile else ()
    gap = max(0.9, side / 8) + 4 * look.frame

    items: list[Item] = []
    for number, (down, across) in enumerate(product((0, 1), repeat=2)):
        part = Window(down * half, across * half, half, half)
        quadrant = draw_board(look, replace(plain, window=part, piece=Piece(number, taken, side)))
        items += quadrant.placed(1, across * (half + gap), down * (half + gap))
    if taken:
        notch = tuple({(r, c) for r in (half - 1, half) for c in (half - 1, half)} - set(taken))
        centre = replace(plain, window=middle, marked=False, piece=Piece(4, notch, side))
        items += draw_board(look, centre).placed(1, *[half - 1 + gap / 2] * 2)
    group = Group(tuple(items), side + gap, side + gap)
    return overlays.with_coordinates(look, view.window, group, gap) if view.coordinates else group
