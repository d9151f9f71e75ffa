"""Sets a title, a subtitle, a caption, a legend and logos in a block, at given sizes."""

from collections.abc import Iterator
from typing import NamedTuple

from ..fonts.directions import is_backward
from ..styling.colours import Colour
from .legend import set_legend
from .logo_row import set_logos
from .look import PageLook
from .page import Group
from .thickening import thicken
from .typeface import Typeface
from .wording import TypeSizes, Words
from .wrapping import wrap

_CAPTION_MEASURE = 38  # A comfortable line of a caption, in its own ems.
_LEAST_BESIDE_LOGOS = 0.55  # The share of the width that logos must leave to the text.
_ASCENT, _DESCENT = 0.8, 0.25


class _Style(NamedTuple):
    typeface: Typeface
    size: float
    leading: float
    colour: Colour
    space_above: float = 0.0
    bold: bool = False
    medium: bool = False


class _Row(NamedTuple):
    """A line of text or the legend, and how far down the block it stands."""

    group: Group
    y: float
    bottom: float


def set_block(look: PageLook, words: Words, sizes: TypeSizes, width: float) -> Group:
    """Logos stand at the end of the last lines if there is room, and otherwise under them."""
    logos, gap = set_logos(words.logos, sizes.logo, width), 0.6 * sizes.title / words.title_rise
    if not logos.items:
        return _align(_set_rows(look, words, sizes, width, width), words, width)
    spare = width - logos.width - gap
    # A caption alone looks lost between a long title and logos, so there they go underneath.
    title = 0 if words.subtitle else _measure_title(look, words) * sizes.title
    beside = spare >= max(title, _LEAST_BESIDE_LOGOS * width if words.has_text else 0)
    rows = _set_rows(look, words, sizes, width, spare if beside else width)
    in_the_way = [row.bottom for row in rows if not beside or row.group.width > spare]
    clearance = 0.5 * sizes.small if beside else 0.55 * sizes.title / words.title_rise
    highest = max(in_the_way) + clearance if in_the_way else 0
    if words.tight:
        last = (row.group.width + gap for row in rows if row.bottom > highest)
        width = max([logos.width + max(last, default=0), *(row.group.width for row in rows)])
    text = _align(rows, words, width)
    # The logos stand on the last baseline. Text that is lower than they are is centred on them.
    top = max(highest, (rows[-1].bottom - _DESCENT * sizes.small if rows else 0) - logos.height)
    drop = 0 if in_the_way else max(0, logos.height - text.height) / 2
    at_left = _is_flush_right(words) == beside
    items = (
        text.at(width - text.width if _is_flush_right(words) else 0, drop),
        logos.at(0 if at_left else width - logos.width, top),
    )
    used = width if beside or not at_left else max(text.width, logos.width)
    return Group(items, used, max(text.height, top + logos.height))


def _measure_title(look: PageLook, words: Words) -> float:
    typeface = words.title_typeface or look.typeface
    return max(typeface.width(line, bold=True) for line in words.title.split("\n"))


def _set_rows(
    look: PageLook, words: Words, sizes: TypeSizes, width: float, small_width: float
) -> list[_Row]:
    """The caption and the legend keep within `small_width`."""
    face, ink, small = look.typeface, look.theme.ink, sizes.small
    measure = min(small_width, max(_CAPTION_MEASURE * small, 0.7 * small_width))
    title = _Style(words.title_typeface or face, sizes.title, 1.12, ink, bold=True)
    subtitle = _Style(face, sizes.subtitle, 1.22, ink, 0.3 * sizes.subtitle, medium=face.has_bold)
    caption = _Style(face, small, 1.42, look.muted_ink, (1.1 if words.subtitle else 0.75) * small)
    rows: list[_Row] = []
    for text, style, room in (
        (words.title, title, width),
        (words.subtitle, subtitle, width),
        (words.caption, caption, measure),
    ):
        top = rows[-1].bottom + style.space_above if rows else 0
        rows += _set_lines(text, style, room, top)
    if words.legend:
        top = rows[-1].bottom + 1.5 * small if rows else 0
        legend = set_legend(look, sizes.legend, small_width)
        rows.append(_Row(legend, top, top + legend.height))
    return rows


def _set_lines(text: str, style: _Style, width: float, top: float) -> Iterator[_Row]:
    typeface, size, bold = style.typeface, style.size, style.bold
    baseline = top + _ASCENT * size
    for paragraph in text.split("\n") if text else ():
        backward = is_backward(paragraph)
        for content in wrap(typeface, paragraph, width / size, bold) or [""]:
            line = typeface.line(content, (0, 0), size, style.colour, bold=bold, backward=backward)
            items = (thicken(line) if style.medium else line,) if content else ()
            yield _Row(Group(items, line.width, 0), baseline, baseline + _DESCENT * size)
            baseline += style.leading * size


def _align(rows: list[_Row], words: Words, width: float) -> Group:
    widest, flush = max((row.group.width for row in rows), default=0), _is_flush_right(words)
    widest = max(width, widest) if flush and not words.tight else widest
    items = (group.at(widest - group.width if flush else 0, y) for group, y, _ in rows)
    return Group(tuple(items), widest, rows[-1].bottom if rows else 0)


def _is_flush_right(words: Words) -> bool:
    return is_backward(words.title or words.subtitle or words.caption) or (
        words.to_the_right and words.side != "right"
    )
