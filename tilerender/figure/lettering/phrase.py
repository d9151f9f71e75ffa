"""Sets a phrase in type. Lengths are in ems, and y runs down from the baseline."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import shapely
from shapely.affinity import translate

from ...base.errors import InputError
from ...draw import areas
from ...draw.typeface import Typeface, printable
from ...geometry.paths import Path, place_path
from ...tiling.region import Area

_UNITS = 1000  # To an em, while curves are flattened.
_TOUCHING = 0.004
_BETWEEN_LINES = 0.15  # By default this much is clear between the closest two lines.
_CAP_HEIGHT = 0.7


@dataclass(frozen=True)
class Word:
    text: str
    typeface: Typeface
    border: float  # The room for tiles round the letters, in ems. It is 0 if there are to be none.
    place: tuple[float, float]  # Down and across a larger board, from 0 to 1. Lines align likewise.
    line_spacing: float | None  # In ems. None sets the lines close.
    letter_spacing: float

    @property
    def name(self) -> str:
        return f'the text "{" ".join(printable(self.text).split())}"'


class Letter(NamedTuple):
    """One glyph, or several that are joined, as in Arabic or a script."""

    shape: Area  # Its ink starts at x = 0, so equal letters have equal shapes.
    left: float

    @property
    def right(self) -> float:
        return float(self.left + self.shape.bounds[2])


class Phrase(NamedTuple):
    lines: list[list[Letter]]  # Each starts at 0.
    pitch: float  # From one baseline to the next.
    align: float  # 0 is left and 1 is right.

    def outline(self) -> Area:
        """Returns all the ink, with its top left at (0, 0)."""
        ink = shapely.union_all(
            [
                translate(each.shape, each.left - self.align * _measure(line), number * self.pitch)
                for number, line in enumerate(self.lines)
                for each in line
            ]
        )
        return translate(ink, -ink.bounds[0], -ink.bounds[1])


def set_phrase(word: Word) -> Phrase:
    lines = [_set_line(word, line) for line in printable(word.text).strip().split("\n")]
    if not any(lines):
        raise InputError("there is nothing to draw; give some letters")
    return Phrase(lines, word.line_spacing or _find_close_pitch(lines), word.place[1])


def _set_line(word: Word, content: str) -> list[Letter]:
    letters: list[Letter] = []
    spacing = 0.0
    for glyph, x, _ in word.typeface.line(content, (0, 0), 1, "#000000", bold=True).glyphs:
        shape = _fill_glyph(glyph.outline)
        if shape.is_empty:
            spacing += word.letter_spacing
            continue
        letter = _start_at_zero(shape, x + spacing)
        if letters and (joined := _join(letters[-1], letter)):
            letters[-1] = joined
        else:
            spacing += word.letter_spacing
            letters.append(letter._replace(left=letter.left + word.letter_spacing))
    start = min((each.left for each in letters), default=0)
    return [each._replace(left=each.left - start) for each in letters]


@lru_cache(maxsize=512)
def _fill_glyph(outline: Path) -> Area:
    if not outline:
        return shapely.Polygon()
    return shapely.transform(areas.fill(place_path(outline, _UNITS, 0, 0)), lambda xy: xy / _UNITS)


def _start_at_zero(shape: Area, x: float) -> Letter:
    return Letter(translate(shape, -shape.bounds[0]), x + shape.bounds[0])


def _join(first: Letter, second: Letter) -> Letter | None:
    """Returns the two as one letter, if they touch."""
    beside = translate(second.shape, round(second.left - first.left, 6))
    if not shapely.dwithin(first.shape, beside, _TOUCHING):
        return None
    # Strokes that only abut are welded, or a crack would show between them.
    both = shapely.buffer([first.shape, beside], _TOUCHING, join_style="mitre")
    return _start_at_zero(shapely.union(*both).buffer(-_TOUCHING, join_style="mitre"), first.left)


def _measure(line: list[Letter]) -> float:
    return max(each.right for each in line)


def _find_close_pitch(lines: list[list[Letter]]) -> float:
    """Lines of capitals can stand closer than lines with descenders."""
    needed = (
        max((each.shape.bounds[3] for each in upper), default=0)
        - min((each.shape.bounds[1] for each in lower), default=-_CAP_HEIGHT)
        for upper, lower in pairwise(lines)
    )
    return float(max(needed, default=0) + _BETWEEN_LINES)
