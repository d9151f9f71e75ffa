"""Finds the sizes at which a page's words fit the room that they are given."""

import math
from dataclasses import replace

from ..model.errors import warn
from .logo_row import set_logos
from .look import PageLook
from .page import Group
from .text_size import shrink_to_fit
from .wording import TITLE_LEAD, TypeSizes, Words


def set_words(look: PageLook, words: Words, width: float, height: float, size: float) -> Group:
    """Sets the block with a title of about `size`, or as much smaller as it takes to fit."""
    from .word_block import set_block
    from .wrapping import wrap

    text = f"{words.title}\n{words.subtitle}\n{words.caption}"
    typeface = (words.title_typeface or look.typeface).adapt_to(text)
    look = replace(look, typeface=look.typeface.adapt_to(text))
    asked, words = words, _limit_logos(replace(words, title_typeface=typeface), width, height)
    first = words.choose_title_size(size)
    size = _suit_title_to_width(look, words, width, height, first)
    smallest_for_few_lines = max(size / 2, TITLE_LEAD * words.held_size)

    def fits(size: float) -> bool:
        if not words.title_size and size > smallest_for_few_lines:
            lines = wrap(typeface, words.title, width / size, bold=True)
            if len(lines) > max(3, words.title.count("\n") + 1):
                return False
        block = set_block(look, words, words.scale_type(size, first), width)
        return block.height <= height and block.width <= width * (1 + 1e-9)

    sizes = words.scale_type(shrink_to_fit(size, 0.93, fits), first)
    _warn_of_shrinking(asked, sizes, width)
    return set_block(look, words, sizes, width)


def _limit_logos(words: Words, width: float, height: float) -> Words:
    """Logos that are far too large give way first, or they would leave the text no room."""
    if not (words.logos and words.logo_size):
        return words
    row = set_logos(words.logos, 1, math.inf)
    share = 0.6 if words.has_text else 1
    most = 0.999 * min(share * height, width * row.height / row.width)
    return replace(words, logo_size=min(words.logo_size, most))


def _suit_title_to_width(
    look: PageLook, words: Words, width: float, height: float, size: float
) -> float:
    typeface = words.title_typeface or look.typeface
    longest = max((typeface.width(word, True) for word in words.title.split()), default=0)
    # Shrink, by up to a half, before splitting a word.
    size = min(size, max(width / (longest * 1.001 or 1), size / 2))
    one_line = 0.999 * width / (typeface.width(words.title.partition("\n")[0], True) or 1)
    least = max(0.6 * size, TITLE_LEAD * words.held_size)
    if not words.title_size and least < one_line < size and width > 1.5 * height:
        return one_line  # In a strip, a smaller title is better than two lines.
    return size


def _warn_of_shrinking(words: Words, sizes: TypeSizes, width: float) -> None:
    for what, asked, given in (
        ("title", words.title_size, sizes.title),
        ("small text", words.text_size and words.held_size, sizes.small),
        ("logo", words.logos and words.logo_size, set_logos(words.logos, sizes.logo, width).height),
    ):
        if asked and given < 0.995 * asked:
            warn(f"the {what} does not fit at that size, and gets {given / asked:.0%} of it")
