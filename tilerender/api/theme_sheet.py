"""A sheet that shows every built-in theme on one board."""

from dataclasses import replace
from pathlib import Path

from ..model.errors import InputError
from ..renderers.registry import find_renderer
from ..scene.items import Rules
from ..scene.layout import PageSetup, lay_out
from ..scene.page import Group, Scene
from ..scene.paths import Box
from ..scene.picture import picture
from ..scene.steps import arranged
from ..scene.words import Words
from ..solvers.golomb import golomb
from ..styling.theme import theme_names
from .files import atomic_write
from .options import Options
from .panel import Panel

_SIDE, _HOLE = 16, (10, 5)
_BORDER = 1.5


def save_theme_sheet(path: Path) -> None:
    renderer = find_renderer(path.suffix[1:])
    if not renderer.traits.picture:
        raise InputError(f"the sheet of themes is a picture; write it as png, not {renderer.name}")
    tiling = golomb(_SIDE, _HOLE)
    panels = []
    for name in theme_names():
        panel = Panel.of(tiling, Options(theme=name))
        look, card = panel.look, Box(0, 0, _SIDE + 2 * _BORDER, _SIDE + 2 * _BORDER + 2)
        label = look.typeface.line(
            name, (_BORDER, card.height - 1.25), 1.1, look.theme.ink, bold=True
        )
        items = picture(look, panel.view).placed(1, _BORDER, _BORDER)
        panels.append(Group((Rules((card,), look.theme.background), *items, label), *card[2:]))
    wall = replace(look, theme=replace(look.theme, background="#d9d7d2"))
    cards = arranged(panels, aspect=1, spacing=1 / panels[0].width)
    page = lay_out(wall, cards, Words(), PageSetup(cell=24, margin=24))
    with atomic_write(path) as stream:
        renderer.write(Scene([page], f"The themes {', '.join(theme_names())}."), stream)
