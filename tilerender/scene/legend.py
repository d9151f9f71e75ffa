"""Sets the legend, which says what the colours mean."""

import math

from .look import PageLook
from .page import Group, Item
from .typeface import CAP_HEIGHT


def set_legend(look: PageLook, size: float, width: float) -> Group:
    """Each entry is a tile, any key and its meaning, in columns and in about equal rows."""
    entries, swatch, pitch, gutter = look.legend(), 1.5, 2.2, 1.6
    if not entries:
        return Group((), 0, 0)
    face, indent = look.typeface, swatch + 0.5
    start = indent + max(face.width(key, bold=True) + 0.5 if key else 0 for *_, key in entries)
    lengths = [start + face.width(entry.meaning) + gutter for entry in entries]
    for rows in range(1, len(entries) + 1):
        columns = math.ceil(len(entries) / rows)
        widths = [max(lengths[column::columns]) for column in range(columns)]
        stranded = len(entries) % columns == 1 and columns > 2
        if sum(widths) - gutter <= width / size and not stranded:
            break
    items: list[Item] = []
    for number, (meaning, shapes, key) in enumerate(entries):
        x, y = sum(widths[: number % columns]), number // columns * pitch
        items += [shape.placed(swatch / 2, x, y) for shape in shapes]
        baseline = y + (swatch + CAP_HEIGHT) / 2
        if key:
            items.append(face.line(key, (x + indent, baseline), 1, look.theme.ink, bold=True))
        items.append(face.line(meaning, (x + start, baseline), 1, look.muted_ink, backward=False))
    return Group(tuple(items), sum(widths) - gutter, y + swatch).scaled(size)
