"""Sets a caption under a picture or beside it: for a step, a figure on a sheet, or a mark.

Lengths are in the picture's units. Without a `size`, the text suits the picture and shrinks to
fit. With one, it takes the lines that it needs.
"""

from collections.abc import Sequence

from ..colours.values import Colour
from ..draw.look import PageLook
from ..draw.scene import Group
from .fitting import Paragraph, join_rows, set_rows, shrink_to_fit, wrap

_NARROWEST = 9  # The least width of a caption whose size is given, in ems.


def set_centred(
    look: PageLook, paragraphs: Sequence[tuple[str, bool, Colour | None]], width: float, em: float
) -> Group:
    """Each paragraph is a text, whether it is bold, and its colour. The box fits the lines."""
    face, usual = look.typeface.adapt_to("".join(text for text, *_ in paragraphs)), look.theme.ink
    each = (Paragraph(text, face, em, ink or usual, width, bold) for text, bold, ink in paragraphs)
    block = join_rows(set_rows(each, 0.5), 0.5)
    return block.padded(0.05 * em, 0, 0, 0) if block.items else block


def add_caption(
    look: PageLook, picture: Group, words: Sequence[str], size: float | None = None
) -> Group:
    """`words` are a heading and a sentence."""
    width = max(picture.width, 0.7 * picture.height, _NARROWEST * (size or 0))
    em = size or min(width, 1.4 * max(picture.height, 0.3 * width)) / 21
    top = picture.height + look.frame + em
    block = _set_caption(look, words, width, em, None if size else 2 * em)
    # Without a size there is always room for the longest caption, so that frames match.
    bottom = top + max(block.height, 0 if size else 3.75 * em) + 0.25 * em
    return Group((picture.at(0, 0), block.at(0, top, role="words")), width, bottom)


def add_caption_beside(
    look: PageLook, picture: Group, words: Sequence[str], size: float | None = None
) -> Group:
    """Sets a heading and a sentence beside the picture, for a slide that is read from afar."""
    height = picture.height
    em, column = size or height / 17, max(0.6 * height, _NARROWEST * (size or 0))
    x, top = picture.width + look.frame + 1.2 * em, max(0, 0.36 * height - em)
    block = _set_caption(look, words, column, em, None if size else 0.42 * height)
    bottom = max(height, top + block.height + 0.25 * em)
    return Group((picture.at(0, 0), block.at(x, top, role="words")), x + column, bottom)


def _set_caption(
    look: PageLook, words: Sequence[str], width: float, em: float, room: float | None
) -> Group:
    """With a `room`, the heading keeps to one line, and the sizes of the sentence's lines add up
    to no more than that."""
    face, (heading, sentence), large = look.typeface.adapt_to("".join(words)), words, em

    def fits(size: float) -> bool:
        lines = wrap(face, sentence, width / size)
        is_narrow = all(face.width(line) <= width / size for line in lines)
        return is_narrow and size * len(lines) <= (room or 0)

    if room:
        large = min(1.2 * em, 0.9999 * width / (face.width(heading, bold=True) or 1))
        em = shrink_to_fit(em, 0.9, fits)
    above = Paragraph(heading, face, large, look.theme.ink, width, bold=True)
    below = Paragraph(sentence, face, em, look.muted_ink, width, space_above=0.4)
    return join_rows(set_rows([above, below]))
