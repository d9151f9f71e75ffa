"""Breaks text into lines."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate

from .formulas import keep_formulas_whole
from .typeface import Typeface

_SOFT_HYPHEN = "\xad"

_Measure = Callable[[str], float]


def wrap(typeface: Typeface, text: str, ems: float, bold: bool = False) -> list[str]:
    """Returns lines of about equal length. One is wider than `ems` only if it cannot be broken."""

    @cache
    def measure(content: str) -> float:
        return typeface.width(content, bold)

    paragraphs = text.split("\n") if text else []
    return [line for each in paragraphs for line in _balance(each.strip(" "), ems, measure)]


def _balance(paragraph: str, ems: float, measure: _Measure) -> list[str]:
    if measure(paragraph) <= ems:
        return [paragraph]
    from ..fonts.breaks import split_into_letters, split_into_parts, split_into_words

    pieces = keep_formulas_whole(split_into_words(paragraph))
    for split in (split_into_parts, split_into_letters):
        pieces = tuple(
            part
            for piece in pieces
            for part in (
                keep_formulas_whole(split(piece)) if measure(_finish(piece)) > ems else [piece]
            )
        )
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
