"""Finds where a line may break, by Unicode's rules (UAX #14).

Each function cuts text into pieces, and a piece keeps the spaces after it.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

# These are the zero-width space and the scripts from Thai onward, but for Hangul, which has spaces.
_SPACELESS = re.compile("[\u0e00-\u10ff\u1200-\u1cff\u200b\u2e80-\uabff\uf900-\U0010ffff]")
# No line ends at the spaces in "64 × 64", or at those that French sets beside its punctuation.
_GLUE = re.compile(r" × +|(?<!\S)[(\[{«‹] +| (?=[!?:;,.)\]}»›]+(?!\S))")

# These are classes of UAX #14. SA holds Thai, Lao, Khmer and Burmese, which need a dictionary.
_NEVER_FIRST = ("SA", "CJ", "NS", "CL", "CP", "EX", "IS", "SP", "GL", "WJ")
_NEVER_LAST = ("SA", "OP", "GL", "WJ")
_VIRAMA = 9  # The combining class of the signs that join consonants.


@lru_cache(maxsize=2048)
def split_into_words(paragraph: str) -> tuple[str, ...]:
    """Cuts at the best places: at spaces, and inside text that is written without them."""
    places = [found.end() for found in re.finditer(" +", paragraph)]
    if _SPACELESS.search(paragraph):
        from uniseg.linebreak import line_break_boundaries

        places = [
            place
            for place in line_break_boundaries(paragraph)
            if paragraph[place - 1] == " " or _SPACELESS.search(paragraph, place - 1, place + 1)
        ]
    glue = (range(found.start() + 1, found.end() + 1) for found in _GLUE.finditer(paragraph))
    return _cut(paragraph, set(places).difference(*glue))


@lru_cache(maxsize=256)
def split_into_parts(word: str) -> tuple[str, ...]:
    """Cuts wherever the rules allow, as after a hyphen or a slash."""
    from uniseg.linebreak import line_break_boundaries

    return _cut(word, line_break_boundaries(word))


@lru_cache(maxsize=256)
def split_into_letters(part: str) -> tuple[str, ...]:
    """Cuts as a last resort. A letter keeps its marks, its conjunct and its punctuation."""
    from uniseg.graphemecluster import grapheme_cluster_boundaries
    from uniseg.linebreak import line_break

    def may_break(before: str, after: str) -> bool:
        return (
            line_break(before).value not in _NEVER_LAST
            and line_break(after).value not in _NEVER_FIRST
            and unicodedata.combining(before) != _VIRAMA
            and before != "\u200d"
        )

    inside = (place for place in grapheme_cluster_boundaries(part) if 0 < place < len(part))
    return _cut(part, (place for place in inside if may_break(part[place - 1], part[place])))


def _cut(text: str, places: Iterable[int]) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in pairwise(sorted({0, *places, len(text)})))
