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


def arrange_in_grid(
    panels: Sequence[Group], aspect: float, spacing: float = 0.1, columns: int | None = None
) -> Group:
    """Puts panels of one size in the grid that best fills a page of that width over height,
    unless `columns` is given."""
    width, height = panels[0].width, panels[0].height
    gap = spacing * width

    def extent(columns: int) -> tuple[float, float]:
        rows = math.ceil(len(panels) / columns)
        return columns * (width + gap) - gap, rows * (height + gap) - gap

    def page_needed(columns: int) -> float:
        across, down = extent(columns)
        return max(across / aspect, down) * (1 + 0.1 * (-len(panels) % columns))

    columns = min(columns or min(range(1, len(panels) + 1), key=page_needed), len(panels))
    items: list[Item] = []
    for number, panel in enumerate(panels):
        row, col = divmod(number, columns)
        items += panel.placed(1, col * (width + gap), row * (height + gap))
    return Group(tuple(items), *extent(columns))
