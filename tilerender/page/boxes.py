"""Makes boxes of boxes: rows, columns and grids."""

from collections.abc import Sequence
from typing import NamedTuple

from ..draw.scene import Group
from ..geometry.paths import Box

EMPTY = Group((), 0, 0)


def match_sizes(boxes: Sequence[Group]) -> list[Group]:
    """Gives each the room of the largest, since captions may differ in their number of lines."""
    width, height = max(box.width for box in boxes), max(box.height for box in boxes)
    return [Group(box.items, width, height) for box in boxes]


def stack(boxes: Sequence[Group], gap: float, align: float = 0) -> Group:
    """Sets those that are not empty one under another."""
    return lay_grid([box for box in boxes if box.items] or [EMPTY], 1, gap, align)


def lay_grid(boxes: Sequence[Group], columns: int, gap: float, align: float = 0) -> Group:
    """They line up by their top left corners, or with an `align` of a half by their centres."""
    cards = [Card(box, Box(align * box.width, align * box.height, 0, 0), EMPTY) for box in boxes]
    return line_up(cards, [], columns, gap)


def choose_columns(boxes: Sequence[Group], aspect: float, gap: float) -> int:
    """Returns the number that best suits a page of that width over height."""
    widths, heights = [box.width for box in boxes], [box.height for box in boxes]

    def measure_page(columns: int) -> float:
        across = sum(max(widths[column::columns]) + gap for column in range(columns))
        down = sum(max(heights[at : at + columns]) + gap for at in range(0, len(boxes), columns))
        empty_places = -len(boxes) % columns
        return max((across - gap) / aspect, down - gap) * (1 + 0.1 * empty_places)

    return min(range(1, len(boxes) + 1), key=measure_page)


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
