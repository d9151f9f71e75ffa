"""Sets the legend, which says what the colours mean."""

import math

from .look import PageLook
from .page import Group, Item
from .typeface import CAP_HEIGHT


def set_legend(look: PageLook, size: float, width: float) -> Group:
    """Each entry is a tile and its meaning, in columns and in rows of about equal length."""
    entries, swatch, pitch, gutter = look.legend(), 1.5, 2.2, 1.6
    if not entries:
        return Group((), 0, 0)
    lengths = [swatch + 0.5 + look.typeface.width(meaning) + gutter for meaning, _ in entries]
    for rows in range(1, len(entries) + 1):
        columns = math.ceil(len(entries) / rows)
        widths = [max(lengths[column::columns]) for column in range(columns)]
        stranded = len(entries) % columns == 1 and columns > 2
        if sum(widths) - gutter <= width / size and not stranded:
            break
    items: list[Item] = []
    for number, (meaning, shapes) in enumerate(entries):
        x, y = sum(widths[: number % columns]), number // columns * pitch
        items += [shape.placed(swatch / 2, x, y) for shape in shapes]
        at = x + swatch + 0.5, y + (swatch + CAP_HEIGHT) / 2
        items.append(look.typeface.line(meaning, at, 1, look.muted_ink))
    in_ems = Group(tuple(items), sum(widths) - gutter, y + swatch)
    return Group(in_ems.placed(size, 0, 0), in_ems.width * size, in_ems.height * size)
