"""Which steps of the induction show in a window."""

from ..model.window import Window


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
