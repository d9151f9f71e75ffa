"""Makes boxes of boxes: rows, columns and grids."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ..draw.scene import Group
from ..geometry.paths import Box

EMPTY = Group((), 0, 0)


def match_sizes(boxes: Sequence[Group]) -> list[Group]:
    """Gives each the room of the largest, since captions may differ in their number of lines."""
    width, height = max(box.width for box in boxes), max(box.height for box in boxes)
    return [Group(box.items, width, height) for box in boxes]


def stack(boxes: Sequence[Group], gap: float, align: float = 0) -> Group:
    """Sets those that are not empty one under another. An `align` of a half centres them."""
    width = max(box.width for box in boxes)
    filled = [box.padded(0, 0, 0, align * (width - box.width)) for box in boxes if box.items]
    return lay_grid(filled or [EMPTY], 1, gap)


def lay_grid(boxes: Sequence[Group], columns: int, gap: float) -> Group:
    """Each column is as wide as its widest box, and each row as high as its highest."""
    columns = min(columns, len(boxes))
    lefts, tops = _find_edges(boxes, columns, gap)
    children = (box.at(lefts[n % columns], tops[n // columns]) for n, box in enumerate(boxes))
    return Group(tuple(children), lefts[-1] - gap, tops[-1] - gap)


def choose_columns(boxes: Sequence[Group], aspect: float, gap: float) -> int:
    """Returns the number that best suits a page of that width over height."""

    def measure_page(columns: int) -> float:
        lefts, tops = _find_edges(boxes, columns, gap)
        empty_places = -len(boxes) % columns
        return max((lefts[-1] - gap) / aspect, tops[-1] - gap) * (1 + 0.1 * empty_places)

    return min(range(1, len(boxes) + 1), key=measure_page)


def _find_edges(
    boxes: Sequence[Group], columns: int, gap: float
) -> tuple[list[float], list[float]]:
    """Returns where each column and each row starts, and where one more would."""
    widths, heights = [box.width for box in boxes], [box.height for box in boxes]
    across = (max(widths[column::columns]) + gap for column in range(columns))
    down = (max(heights[start : start + columns]) + gap for start in range(0, len(boxes), columns))
    return [*accumulate(across, initial=0.0)], [*accumulate(down, initial=0.0)]


class Card(NamedTuple):
    """A picture above its words. Cards line up by their `core`, which marks may stand round."""

    picture: Group
    core: Box
    words: Group


def line_up(cards: Sequence[Card], signs: Sequence[Group], columns: int, gap: float) -> Group:
    """Cores are centred on their row and their column. Each sign follows its card."""
    lefts = [max(card.core.centre[0], card.words.width / 2) for card in cards]
    rights = [max(c.picture.width - c.core.centre[0], c.words.width / 2) for c in cards]
    between = gap + max((sign.width + 0.2 * gap for sign in signs), default=0)
    children, axes, edges, y = [], [], [-between], 0.0
    for column in range(min(columns, len(cards))):
        axes.append(edges[-1] + between + max(lefts[column::columns]))
        edges.append(axes[-1] + max(rights[column::columns]))
    for start in range(0, len(cards), columns):
        row = cards[start : start + columns]
        level = y + max(card.core.centre[1] for card in row)
        foot = level + max(card.picture.height - card.core.centre[1] for card in row)
        for (picture, core, words), axis in zip(row, axes, strict=False):
            children.append(picture.at(axis - core.centre[0], level - core.centre[1]))
            children.append(words.at(axis - words.width / 2, foot, role="words"))
        for sign, edge in zip(signs[start : start + columns], edges[1:], strict=False):
            at = edge + (between - sign.width) / 2, level - sign.height / 2
            children.append(sign.at(*at, role="words"))
        y = foot + max(card.words.height for card in row) + gap
    ends_in_sign = signs and len(cards) > columns
    return Group(tuple(children), edges[-1] + (between - gap / 2 if ends_in_sign else 0), y - gap)
