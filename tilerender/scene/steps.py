"""The induction, step by step: as captioned panels, and as a sheet of them."""

import math
from collections.abc import Callable, Sequence

from ..fonts.directions import is_backward
from ..model.window import Window
from .items import Text
from .look import PageLook
from .page import Group, Item
from .typeface import Typeface
from .wrapping import shrink_to_fit, wrap

_CAPTION_LINES = 2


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


def add_caption(look: PageLook, picture: Group, heading: str, sentence: str) -> Group:
    """Returns the picture above its caption. The size does not depend on the words, so frames
    match."""
    width = max(picture.width, 0.7 * picture.height)
    size = min(width, 1.4 * max(picture.height, 0.3 * width)) / 21
    baseline = picture.height + look.frame + 1.9 * size
    typeface = look.typeface.adapt_to(heading + sentence)
    items = list(picture.items)
    if heading:
        items.append(_set_heading(look, typeface, heading, (0, baseline), 1.2 * size, width))
    em, lines = _fit_sentence(typeface, sentence, size, width, lambda _: _CAPTION_LINES)
    for number, line in enumerate(lines):
        at = 0, baseline + ((1.5 if heading else 0) + 1.3 * number) * size
        items.append(typeface.line(line, at, em, look.muted_ink, backward=is_backward(sentence)))
    return Group(tuple(items), width, baseline + (0.5 + 1.3 * _CAPTION_LINES) * size)


def add_caption_beside(look: PageLook, picture: Group, heading: str, sentence: str) -> Group:
    """Sets the caption beside the picture, for a slide that is wide and is read from afar."""
    size, column = picture.height / 17, 0.6 * picture.height
    x, y = picture.width + look.frame + 1.2 * size, 0.36 * picture.height
    typeface = look.typeface.adapt_to(heading + sentence)
    items = list(picture.items)
    if heading:
        items.append(_set_heading(look, typeface, heading, (x, y), 1.3 * size, column))
    em, lines = _fit_sentence(
        typeface, sentence, size, column, lambda em: 0.42 * picture.height / em
    )
    for number, line in enumerate(lines):
        at = x, y + ((1.7 if heading else 0) + 1.3 * number) * em
        items.append(typeface.line(line, at, em, look.muted_ink, backward=is_backward(sentence)))
    return Group(tuple(items), x + column, picture.height)


def _set_heading(
    look: PageLook,
    typeface: Typeface,
    heading: str,
    at: tuple[float, float],
    size: float,
    width: float,
) -> Text:
    ems = typeface.width(heading, bold=True)  # It is 0 if no character of the heading is drawn.
    em = width / ems if ems * size > width else size
    return typeface.line(heading, at, em, look.theme.ink, bold=True)


def _fit_sentence(
    typeface: Typeface,
    sentence: str,
    size: float,
    width: float,
    count_room: Callable[[float], float],
) -> tuple[float, list[str]]:
    """Returns a size and the lines. `count_room` says how many lines there may be at a size."""

    def fits(em: float) -> bool:
        lines = wrap(typeface, sentence, width / em)
        is_narrow = all(typeface.width(line) <= width / em for line in lines)
        return is_narrow and len(lines) <= count_room(em)

    em = shrink_to_fit(size, 0.9, fits)
    return em, wrap(typeface, sentence, width / em)


def arrange_in_grid(panels: Sequence[Group], aspect: float, spacing: float = 0.1) -> Group:
    """Puts panels of one size in the grid that best fills a page of that width over height."""
    width, height = panels[0].width, panels[0].height
    gap = spacing * width

    def extent(columns: int) -> tuple[float, float]:
        rows = math.ceil(len(panels) / columns)
        return columns * (width + gap) - gap, rows * (height + gap) - gap

    def page_needed(columns: int) -> float:
        across, down = extent(columns)
        return max(across / aspect, down) * (1 + 0.1 * (-len(panels) % columns))

    columns = min(range(1, len(panels) + 1), key=page_needed)
    items: list[Item] = []
    for number, panel in enumerate(panels):
        row, col = divmod(number, columns)
        items += panel.placed(1, col * (width + gap), row * (height + gap))
    return Group(tuple(items), *extent(columns))
