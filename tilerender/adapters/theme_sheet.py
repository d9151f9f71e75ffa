"""A sheet that shows every built-in theme on two boards: in tiles of one size, and of many."""

from dataclasses import replace

from ..api.pipeline import build_document
from ..api.tilings import solve
from ..options.table import Options
from ..scene.items import Rules
from ..scene.layout import lay_out
from ..scene.page import Group, Item, Scene
from ..scene.page_setup import PageSetup, Sides
from ..scene.paths import Box
from ..scene.picture import draw_board
from ..scene.steps import arrange_in_grid
from ..scene.words import Words
from ..styling.theme import theme_names

_SIDE, _HOLE = 16, (10, 5)
_BORDER = 2


def draw_theme_sheet() -> Scene:
    boards = solve(_SIDE, hole=_HOLE), solve(4 * _SIDE, sizes="focus")
    card = Box(0, 0, 2 * _SIDE + 3 * _BORDER, _SIDE + 2 * _BORDER + 2)
    panels = []
    for name in theme_names():
        items: list[Item] = []
        for number, board in enumerate(boards):
            panel = build_document(board, Options(theme=name)).panel
            look, left = panel.look, _BORDER + number * (_SIDE + _BORDER)
            items += draw_board(look, panel.view).placed(_SIDE / board.cols, left, _BORDER)
        at = _BORDER, card.height - 1.2
        label = look.typeface.line(name, at, 1.4, look.theme.ink, bold=True)
        panels.append(Group((Rules((card,), look.theme.background), *items, label), *card[2:]))
    wall = replace(look, theme=replace(look.theme, background="#d9d7d2"))
    cards = arrange_in_grid(panels, aspect=1.4, spacing=1 / panels[0].width)
    page = lay_out(wall, cards, Words(), PageSetup(cell=12, margin=Sides(12, 12, 12, 12)))
    return Scene([page], f"The themes {', '.join(theme_names())}.")
