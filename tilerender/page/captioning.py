"""Sets a caption under a picture or beside it: for a step, a figure on a sheet, or a mark.

Lengths are in the picture's units. Without a `size`, the text suits the picture and shrinks to
fit. With one, it takes the lines that it needs.
"""

from collections.abc import Callable, Sequence

from ..colours.values import Colour
from ..draw.items import Text
from ..draw.look import PageLook
from ..draw.scene import Group
from ..draw.typeface import Typeface
from ..text.directions import is_backward
from .fitting import shrink_to_fit, wrap

_CAPTION_LINES = 2
_LEADING = 1.3
_NARROWEST = 9  # The least width of a caption whose size is given, in ems.


def set_centred(
    look: PageLook, paragraphs: Sequence[tuple[str, bool, Colour | None]], width: float, em: float
) -> Group:
    """Each paragraph is a text, whether it is bold, and its colour. The box fits the lines."""
    typeface = look.typeface.adapt_to("".join(text for text, *_ in paragraphs))
    lines, y = list[Text](), 0.0
    for text, bold, colour in paragraphs:
        ink, backward = colour or look.theme.ink, is_backward(text)
        for content in wrap(typeface, text, width / em, bold):
            line = typeface.line(content, (0, 0), em, ink, bold=bold, align=0.5, backward=backward)
            is_tall = typeface.maths and r"\frac" in content
            y += 0.2 * em * (is_tall and bool(lines))  # First lines keep a common baseline.
            lines.append(line.placed(1, 0, y + 0.85 * em))
            y += (_LEADING + 0.2 * is_tall) * em
    widest = max((line.width for line in lines), default=0)
    placed = tuple(line.placed(1, widest / 2, 0) for line in lines)
    return Group(placed, widest, max(0, y - 0.2 * em))


def add_caption(
    look: PageLook, picture: Group, words: Sequence[str], size: float | None = None
) -> Group:
    """`words` are a heading and a sentence."""
    width = max(picture.width, 0.7 * picture.height, _NARROWEST * (size or 0))
    em = size or min(width, 1.4 * max(picture.height, 0.3 * width)) / 21
    top = picture.height + look.frame + 0.6 * em
    sizes = em if size else 1.2 * em, em
    most = None if size else lambda _: _CAPTION_LINES
    lines = _set_lines(look, words, (0, top), width, sizes, most)
    # Without a size there is always room for the longest caption, so that frames match.
    usual = 0 if size else top + (1.3 + _LEADING * _CAPTION_LINES) * em
    bottom = max(usual, lines[-1].y if lines else top) + 0.5 * em
    return Group(
        (picture.at(0, 0), Group(tuple(lines), 0, 0).at(0, 0, role="words")), width, bottom
    )


def add_caption_beside(
    look: PageLook, picture: Group, words: Sequence[str], size: float | None = None
) -> Group:
    """Sets a heading and a sentence beside the picture, for a slide that is read from afar."""
    height = picture.height
    em, column = size or height / 17, max(0.6 * height, _NARROWEST * (size or 0))
    x, top = picture.width + look.frame + 1.2 * em, max(0, 0.36 * height - _LEADING * em)
    sizes = em if size else 1.3 * em, em
    most = None if size else lambda em: 0.42 * height / em
    lines = _set_lines(look, words, (x, top), column, sizes, most)
    bottom = max(height, lines[-1].y + 0.5 * em if lines else 0)
    words_box = Group(tuple(lines), 0, 0).at(0, 0, role="words")
    return Group((picture.at(0, 0), words_box), x + column, bottom)


def _set_lines(
    look: PageLook,
    words: Sequence[str],
    at: tuple[float, float],
    width: float,
    sizes: tuple[float, float],
    count_room: Callable[[float], float] | None,
) -> list[Text]:
    """Sets a heading and a sentence. `count_room` says how many lines the sentence may have at a
    size, and the heading then has one. If it is None, nothing shrinks."""
    typeface, (x, y), lines = look.typeface.adapt_to("".join(words)), at, []
    for role, text, size in zip(("heading", "sentence"), words, sizes, strict=True):
        bold, em = role == "heading", size
        if count_room and role == "sentence":
            em = _fit_sentence(typeface, text, size, width, count_room)
        elif count_room and (ems := typeface.width(text, bold)) * size > width:
            em = 0.9999 * width / ems
        colour = look.muted_ink if role == "sentence" else look.theme.ink
        for content in wrap(typeface, text, width / em, bold):
            y += _LEADING * (em if role == "sentence" else sizes[-1])
            line = typeface.line(content, (x, y), em, colour, bold=bold, backward=is_backward(text))
            lines.append(line)
        y += 0.17 * size if text else 0
    return lines


def _fit_sentence(
    typeface: Typeface,
    sentence: str,
    size: float,
    width: float,
    count_room: Callable[[float], float],
) -> float:
    def fits(em: float) -> bool:
        lines = wrap(typeface, sentence, width / em)
        is_narrow = all(typeface.width(line) <= width / em for line in lines)
        return is_narrow and len(lines) <= count_room(em)

    return shrink_to_fit(size, 0.9, fits)
