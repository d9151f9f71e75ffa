"""A sheet of samples: every built-in theme on two boards, and then every shape of tile."""

from dataclasses import replace

from ..api.pipeline import build_document
from ..api.tilings import solve
from ..model.tiling import Tiling
from ..model.vocabulary import SHAPE_NAMES
from ..options.table import Options
from ..scene.boxes import choose_columns, lay_grid
from ..scene.items import Rules
from ..scene.layout import lay_out
from ..scene.look import PageLook
from ..scene.page import Child, Group, Item, Scene
from ..scene.page_setup import PageSetup, Sides
from ..scene.paths import Box
from ..scene.typeface import Typeface
from ..scene.wording import Words
from ..styling.theme import load_theme, theme_names

_SIDE, _HOLE = 16, (10, 5)
_BORDER = 2
_CARD = Box(0, 0, 2 * _SIDE + 3 * _BORDER, _SIDE + 2 * _BORDER + 2)
_SHAPES_TO_A_CARD, _SHAPE_SIDE = 3, 7
_THEMES_WALL = "#d9d7d2"


def draw_theme_sheet() -> Scene:
    boards = solve(_SIDE, hole=_HOLE), solve(4 * _SIDE, sizes="focus")
    cards = [_draw_theme(name, boards) for name in theme_names()]
    shapes = SHAPE_NAMES.built_in
    starts = range(0, len(shapes), _SHAPES_TO_A_CARD)
    cards += [_draw_shapes(shapes[start : start + _SHAPES_TO_A_CARD]) for start in starts]
    wall = PageLook(replace(load_theme("bauhaus"), background=_THEMES_WALL), Typeface())
    grid = lay_grid(cards, choose_columns(cards, aspect=1.4, gap=1), gap=1)
    page = lay_out(wall, grid, Words(), PageSetup(cell=10, margin=Sides(10, 10, 10, 10)))
    return Scene([page], f"The themes {', '.join(theme_names())}. The shapes {', '.join(shapes)}.")


def _draw_theme(name: str, boards: tuple[Tiling, ...]) -> Group:
    theme = load_theme(name)
    items: list[Item | Child] = [Rules((_CARD,), theme.background)]
    for number, board in enumerate(boards):
        left = _BORDER + number * (_SIDE + _BORDER)
        items.append(_draw_sample(board, left, _SIDE, theme=name))
    items.append(Typeface().line(name, (_BORDER, _CARD.height - 1.2), 1.4, theme.ink, bold=True))
    return Group(tuple(items), *_CARD[2:])


def _draw_shapes(names: tuple[str, ...]) -> Group:
    """Each is in the default theme, so that only the shape differs."""
    theme, board = load_theme("bauhaus"), solve("7x4", hole=(0, 0))
    items: list[Item | Child] = [Rules((_CARD,), theme.background)]
    for number, name in enumerate(names):
        left = _BORDER + number * (_CARD.width - _BORDER) / _SHAPES_TO_A_CARD
        items.append(_draw_sample(board, left, _SHAPE_SIDE, shape=name, colouring="spread"))
        items.append(Typeface().line(name, (left, _SIDE + 0.4), 1.3, theme.ink))
    at = _BORDER, _CARD.height - 1.2
    items.append(Typeface().line("--shape", at, 1.4, theme.ink, bold=True))
    return Group(tuple(items), *_CARD[2:])


def _draw_sample(board: Tiling, left: float, width: float, **options: str) -> Child:
    panel = build_document(Options(size=board, **options)).panel
    return panel.kind.drawing.draw(panel.look, panel.view).at(left, _BORDER, width / board.cols)
