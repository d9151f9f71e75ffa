"""Formulas between dollar signs. ziamath typesets each, and it then stands in a line as a glyph."""

import re
import warnings
from functools import lru_cache
from itertools import accumulate

from ..base.errors import InputError, quote
from ..base.vocabulary import FORMULA
from .font import Glyph, Pen

_UNITS = 1000
_ENLARGED = 1.1  # The letters of the maths font are smaller than those of most text.


def split_at_formulas(line: str) -> list[str]:
    """Returns plain text and formulas in turn, with plain text at both ends."""
    parts = FORMULA.split(line)
    parts[::2] = (plain.replace(r"\$", "$") for plain in parts[::2])
    return parts


def require_closed(formula: str) -> str:
    """In LaTeX, an open brace or a comment would swallow the rest of the picture."""
    bare = re.sub(r"\\.", "", formula)
    depths = list(accumulate((char == "{") - (char == "}") for char in f" {bare}"))
    if "%" in bare or min(depths) < 0 or depths[-1]:
        raise _explain(formula, "has a % or an unmatched brace")
    return formula


@lru_cache(maxsize=512)
def typeset(formula: str) -> Glyph:
    from fontTools.svgLib import SVGPath

    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        import ziamath  # It loads its font in a way that Python 3.11 complains of.

    require_closed(formula)
    # Its setting is global. With this one, it writes plain paths and no references to symbols.
    usual, ziamath.config.svg2 = ziamath.config.svg2, False
    try:
        maths = ziamath.Latex(formula, size=_UNITS * _ENLARGED, inline=True)
        svg = maths.svg()
    except Exception:  # Its parsers fail in many ways, and few with a message.
        raise _explain(formula, "is incomplete, or has a sign that needs a backslash") from None
    finally:
        ziamath.config.svg2 = usual
    written = "".join(maths.mathml.itertext())
    if unknown := re.search(r"\\[A-Za-z]+", written):
        raise _explain(formula, f"has the unknown command {unknown[0]}")
    if lacking := [char for char in written if not maths.font.glyphindex(char) and char.strip()]:
        raise _explain(formula, f"has {lacking[0]!r}, which the maths font lacks")
    if "stroke=" in svg:
        raise _explain(formula, "has a box or a stroke, which only TikZ can hold")
    pen = Pen(_UNITS)
    SVGPath.fromstring(svg, transform=(1, 0, 0, -1, 0, 0)).draw(pen)
    return Glyph(tuple(pen.steps), maths.getsize()[0] / _UNITS, f"${formula}$", font="STIXTwoMath")


def _explain(formula: str, fault: str) -> InputError:
    return InputError(f"tex-math: the formula {quote(formula)} {fault}")
