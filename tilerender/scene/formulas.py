"""Finds LaTeX's maths in a user's text. Only TikZ sets it, and only when that is asked for."""

import re
from collections.abc import Sequence
from itertools import accumulate

# No space stands just inside a sign, and no digit follows, so "$5 or $6" holds no formula.
FORMULA = re.compile(r"(?<!\\)\$(?![\s$])((?:\\.|[^$\\]){1,120}?)(?<!\s)\$(?!\d)")


def keep_formulas_whole(pieces: Sequence[str]) -> tuple[str, ...]:
    """Joins the pieces of a paragraph that a line would otherwise break inside a formula."""
    text = "".join(pieces)
    inside = {
        at for found in FORMULA.finditer(text) for at in range(found.start() + 1, found.end())
    }
    ends = [end for end in accumulate(map(len, pieces)) if end not in inside]
    return tuple(text[start:end] for start, end in zip([0, *ends], ends, strict=False))
