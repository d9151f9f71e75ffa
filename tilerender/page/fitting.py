"""Breaks text into lines, sets them, and finds the size at which it fits.

A picture is drawn in cells and then scaled to fit. Larger text leaves the board less room, so the
scale and the drawing depend on each other, and the scale is found by trial.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..base.errors import collect_warnings, warn
from ..base.vocabulary import FORMULA
from ..colours.values import Colour
from ..draw.scene import Group
from ..draw.typeface import Typeface
from ..text.directions import is_backward

_ASCENT, DESCENT = 0.8, 0.25  # In ems.
_SOFT_HYPHEN = "\xad"

_Measure = Callable[[str], float]

LEAST_POINTS = 7  # In a paper, smaller text is hard to read.
_SPECK = 1e-3  # Text of this size, in cells, takes next to no room.
_LEAST_SHARE = 0.4  # Of its size with no text, a board keeps this much.


class Paragraph(NamedTuple):
    text: str
    typeface: Typeface
    size: float
    colour: Colour
    width: float  # It wraps at this.
    bold: bool = False
    leading: float = 1.3  # In ems, like the next.
    space_above: float = 0.25


class Row(NamedTuple):
    """A line of text or a legend, and how far down the block it stands."""

    group: Group
    y: float
    bottom: float


def set_rows(paragraphs: Iterable[Paragraph], align: float = 0) -> list[Row]:
    """Sets their lines one under another. Each starts at the left, and keeps `align` as a hint."""
    rows: list[Row] = []
    for text, face, size, colour, width, bold, leading, space_above in paragraphs:
        y = (rows[-1].bottom + space_above * size if rows else 0) + _ASCENT * size
        for part in text.split("\n") if text else ():
            set_line = partial(face.line, bold=bold, align=align, backward=is_backward(part))
            for words in wrap(face, part, width / size, bold) or [""]:
                line = set_line(words, (0, 0), size, colour)
                extra = 0.2 * size * (face.maths and r"\frac" in words)
                y += extra * bool(rows)  # First lines keep a common baseline.
                items = (line.placed(1, -line.x, 0),) if words else ()
                rows.append(Row(Group(items, line.width, 0), y, y + DESCENT * size + extra))
                y += leading * size + extra
    return rows


def join_rows(rows: list[Row], align: float = 0, width: float = 0) -> Group:
    """Returns a box of at least this width. `align` is 0 for the left, and 1 for the right."""
    width = max([width, *(row.group.width for row in rows)])
    items = (group.at(align * (width - group.width), y) for group, y, _ in rows)
    return Group(tuple(items), width, rows[-1].bottom if rows else 0)


def _keep_formulas_whole(pieces: Sequence[str]) -> tuple[str, ...]:
    """Joins the pieces of a paragraph that a line would otherwise break inside a formula."""
    text = "".join(pieces)
    inside = {at for found in FORMULA.finditer(text) for at in range(*found.span())[1:]}
    ends = [end for end in accumulate(map(len, pieces)) if end not in inside]
    return tuple(text[start:end] for start, end in pairwise([0, *ends]))


def wrap(typeface: Typeface, text: str, ems: float, bold: bool = False) -> list[str]:
    """Returns lines of about equal length. One is wider than `ems` only if it cannot be broken."""
    measure = cache(partial(typeface.width, bold=bold))
    paragraphs = text.split("\n") if text else []
    return [line for each in paragraphs for line in _balance(each.strip(" "), ems, measure)]


def _balance(paragraph: str, ems: float, measure: _Measure) -> list[str]:
    if measure(paragraph) <= ems:
        return [paragraph]
    from ..text.breaks import split_into_letters, split_into_parts, split_into_words

    pieces = _keep_formulas_whole(split_into_words(paragraph))
    for split in (split_into_parts, split_into_letters):
        parted = (split(each) if measure(_finish(each)) > ems else [each] for each in pieces)
        pieces = tuple(part for parts in parted for part in _keep_formulas_whole(parts))
    best = _fill(pieces, ems, measure)
    for share in (0.92, 0.84, 0.76, 0.68, 0.6) if 1 < len(best) <= 4 else ():
        narrower = _fill(pieces, ems * share, measure)
        if len(narrower) > len(best) or max(map(measure, narrower)) > ems * share:
            break
        best = narrower
    return best


def _fill(pieces: Sequence[str], ems: float, measure: _Measure) -> list[str]:
    """Puts on each line as many pieces as fit, and at least one."""

    def join(start: int, end: int) -> str:
        return _finish("".join(pieces[start:end]))

    # The pieces' own widths show about where a line ends. Kerning and joining may move that.
    offsets = [0, *accumulate(map(measure, pieces))]
    lines, start = [], 0
    while start < len(pieces):
        end = max(start + 1, bisect_right(offsets, offsets[start] + ems) - 1)
        while end < len(pieces) and measure(join(start, end + 1)) <= ems:
            end += 1
        while end > start + 1 and measure(join(start, end)) > ems:
            end -= 1
        lines.append(join(start, end))
        start = end
    return lines


def _finish(line: str) -> str:
    """Drops the spaces at the end of a line, and shows a soft hyphen there."""
    return line[:-1] + "-" if line.endswith(_SOFT_HYPHEN) else line.rstrip(" \u3000")


def fit_text(measure_scale: Callable[[float], float], size: float) -> tuple[float, float]:
    """Returns the largest scale at which text can have this size, and the size that it gets.

    `measure_scale` takes the text's size in cells, and returns the largest scale that then fits.
    """

    def fits(scale: float, size: float) -> bool:
        return measure_scale(size / scale) >= scale

    with collect_warnings():  # The drawing that is kept gives them again.
        largest = measure_scale(_SPECK)
        least = _LEAST_SHARE * largest
        given = shrink_to_fit(size, 0.95, lambda size: size < _SPECK * least or fits(least, size))
        scale = shrink_to_fit(largest, 0.99, lambda scale: scale < least or fits(scale, given))
    if given < size:
        warn(f"the small text does not fit at that size, and gets {given / size:.0%} of it")
    return max(scale, least), given


def shrink_to_fit(size: float, factor: float, fits: Callable[[float], bool]) -> float:
    """Returns the size times the lowest power of `factor` that fits.

    Each trial sets the whole text, so the power is doubled until it fits, and then bisected.
    """
    low = high = 0
    while not fits(size * factor**high):
        low, high = high + 1, 2 * high + 1
    power = bisect_left(range(high), True, low, key=lambda n: fits(size * factor**n))
    return size * factor**power
