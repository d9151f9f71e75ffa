"""The induction, step by step: which steps show, and a sheet of their panels."""

import math
from collections.abc import Sequence

from ..model.window import Window
from .page import Group, Item


def steps_seen(depth: int, window: Window) -> list[int]:
    """Returns the start, and the steps that lay a tile at the window: most of a huge board's do
    not."""

    def holds_a_centre(start: int, length: int, level: int) -> bool:
        return ((1 << (level - 1)) - start) % (1 << level) <= length

    return [0] + [
        depth + 1 - level
        for level in range(depth, 0, -1)
        if holds_a_centre(window.row, window.rows, level)
        and holds_a_centre(window.col, window.cols, level)
    ]


def match_sizes(pictures: Sequence[Group]) -> list[Group]:
    """Gives each the room of the largest, since captions may differ in their number of lines."""
    width, height = max(p.width for p in pictures), max(p.height for p in pictures)
    return [Group(picture.items, width, height) for picture in pictures]


def arrange_in_grid(
    panels: Sequence[Group], aspect: float, spacing: float = 0.1, columns: int | None = None
) -> Group:
    """Puts panels of one size in a grid, by default the one that suits that width over height."""
    width, height = panels[0].width, panels[0].height
    columns = min(columns or choose_columns(panels, aspect, spacing), len(panels))
    gap = spacing * width
    items: list[Item] = []
    for number, panel in enumerate(panels):
        row, col = divmod(number, columns)
        items += panel.placed(1, col * (width + gap), row * (height + gap))
    return Group(tuple(items), *_measure_grid(panels, columns, spacing))


def choose_columns(panels: Sequence[Group], aspect: float, spacing: float = 0.1) -> int:
    def page_needed(columns: int) -> float:
        across, down = _measure_grid(panels, columns, spacing)
        return max(across / aspect, down) * (1 + 0.1 * (-len(panels) % columns))

    return min(range(1, len(panels) + 1), key=page_needed)


def _measure_grid(panels: Sequence[Group], columns: int, spacing: float) -> tuple[float, float]:
    rows, gap = math.ceil(len(panels) / columns), spacing * panels[0].width
    return columns * (panels[0].width + gap) - gap, rows * (panels[0].height + gap) - gap
