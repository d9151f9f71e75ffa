"""Sets words in a block that fits its room: a page's title, subtitle, caption, legend and logos,
or the caption of a step, a figure on a sheet or a mark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..base.errors import warn
from ..colours.values import Colour
from ..draw.items import Text
from ..draw.look import PageLook
from ..draw.scene import Group, Item
from ..draw.typeface import CAP_HEIGHT, Typeface
from ..text.directions import is_backward
from .boxes import EMPTY, lay_grid, stack
from .fitting import DESCENT, Paragraph, Row, join_rows, set_rows, shrink_to_fit, wrap

_SPACING = 1 / 3  # Of the height that a square logo has.

_TITLE_LEAD = 1.5  # A title stays this many times as large as the small text.
_SMALL_SHARE = 0.31  # Of the title's size.
_LOGO_SHARE = 0.9  # A square logo's height, likewise.

_CAPTION_MEASURE = 38  # A comfortable line of a caption, in its own ems.
_LEAST_BESIDE_LOGOS = 0.55  # The share of the width that logos must leave to the text.
_NARROWEST = 9  # The least width of a step's caption whose size is given, in ems.


def set_logos(logos: tuple[Group, ...], square: float, width: float) -> Group:
    """`square` is the height of a square logo. The row shrinks if it is wider than `width`."""
    sized = [logo.scaled(square * _weigh_logo(logo) / logo.height) for logo in logos]
    row = lay_grid(sized, len(sized), _SPACING * square, align=0.5) if logos else EMPTY
    return row.scaled(width / row.width) if row.width > width else row


def _weigh_logo(logo: Group) -> float:
    """Returns its height beside a square logo's. A wide one is lower, so that they weigh alike."""
    return float(min(1, (logo.height / logo.width) ** 0.45))


def set_legend(look: PageLook, size: float, width: float) -> Group:
    """Each entry is a tile, any key and its meaning, in columns and in about equal rows."""
    entries, swatch, pitch, gutter = look.legend, 1.5, 2.2, 1.6
    if not entries:
        return EMPTY
    face, indent = look.typeface, swatch + 0.5
    start = indent + max(face.width(key, bold=True) + 0.5 if key else 0 for _, _, key, _ in entries)
    lengths = [start + face.width(entry.meaning) + gutter for entry in entries]
    for rows in range(1, len(entries) + 1):
        columns = math.ceil(len(entries) / rows)
        widths = [max(lengths[column::columns]) for column in range(columns)]
        stranded = len(entries) % columns == 1 and columns > 2
        if sum(widths) - gutter <= width / size and not stranded:
            break
    items: list[Item] = []
    for number, (meaning, shapes, key, _) in enumerate(entries):
        x, y = sum(widths[: number % columns]), number // columns * pitch
        items += [shape.placed(swatch / 2, x, y) for shape in shapes]
        baseline = y + (swatch + CAP_HEIGHT) / 2
        if key:
            items.append(face.line(key, (x + indent, baseline), 1, look.theme.ink, bold=True))
        items.append(face.line(meaning, (x + start, baseline), 1, look.muted_ink, backward=False))
    return Group(tuple(items), sum(widths) - gutter, y + swatch).scaled(size)


class TypeSizes(NamedTuple):
    title: float
    subtitle: float
    small: float
    legend: float
    logo: float  # The height of a square one.


@dataclass(frozen=True, repr=False)
class Words:
    """The layout chooses whatever is None."""

    title: str = ""
    caption: str = ""
    legend: bool = False
    logos: tuple[Group, ...] = ()
    at: str | None = None  # A side or a corner.
    title_size: float | None = None
    title_typeface: Typeface | None = None
    subtitle: str = ""
    text_size: float | None = None  # Of all small text, the picture's too.
    logo_size: float | None = None  # The height of the tallest.
    least_text_size: float = 0.0  # What the caption needs to be legible on this page.
    tight: bool = False  # Logos keep close to the text, not to the far end of the room.
    align: str | None = None  # Left, centre or right.
    preferred_title: float | None = None  # Unlike `title_size`, it gives way in silence.

    def __bool__(self) -> bool:
        return self.has_text or bool(self.logos)

    @property
    def has_text(self) -> bool:
        return bool(self.title or self.subtitle or self.caption or self.legend)

    @property
    def side(self) -> str | None:
        return self.at and self.at.partition("-")[0]

    @property
    def is_centred(self) -> bool:
        return self.align == "centre"

    @property
    def held_size(self) -> float:
        """The size that the small text keeps while the title shrinks, or 0."""
        if not (self.caption or self.legend or self.subtitle):  # A subtitle follows small text.
            return 0.0
        least = min(self.least_text_size, (self.title_size or math.inf) / _TITLE_LEAD)
        return self.text_size or least

    @property
    def title_rise(self) -> float:
        """A title grows by this factor to leave a subtitle a step of its own."""
        return 1.38 if self.subtitle else 1

    def choose_title_size(self, usual: float) -> float:
        """Returns the size to try first. Large small text needs a larger title."""
        lead = 2.2 if self.text_size else 2.2 * self.title_rise
        usual = max(usual * self.title_rise, lead * self.held_size)
        return self.title_size or self.preferred_title or usual

    def scale_type(self, title: float, first: float) -> TypeSizes:
        """Returns the sizes that go with a title which has shrunk to this from its `first` size.

        Sizes that were asked for hold out, and shrink only once the title has shrunk far.
        """
        held = min(self.held_size, title * max(1 / _TITLE_LEAD, self.held_size / first))
        usual = _SMALL_SHARE * title / self.title_rise
        small = held if held and self.text_size else max(held, usual)
        logo = _LOGO_SHARE * title / self.title_rise
        if self.logos and self.logo_size:
            logo = self.logo_size / max(map(_weigh_logo, self.logos)) * min(1, 2 * title / first)
        subtitle = title**0.44 * small**0.56  # A little nearer to the small text, by ratio.
        return TypeSizes(title, subtitle, small, max(held, 0.85 * small), logo)


def _set_block(look: PageLook, words: Words, sizes: TypeSizes, width: float) -> Group:
    """Logos stand at the end of the last lines if there is room, and otherwise under them."""
    logos, gap = set_logos(words.logos, sizes.logo, width), 0.6 * sizes.title / words.title_rise
    align = _choose_alignment(words)
    if not logos.items or words.is_centred:  # Logos then stand above, as on a certificate.
        least = width if align == 1 and not words.tight else 0
        text = join_rows(_set_rows(look, words, sizes, width, width), align, least)
        return stack([logos, text], gap, align)
    spare = width - logos.width - gap
    # A caption alone looks lost between a long title and logos, so there they go underneath.
    face, lines = words.title_typeface or look.typeface, words.title.split("\n")
    title = 0 if words.subtitle else max(face.width(x, bold=True) for x in lines) * sizes.title
    beside = spare >= max(title, _LEAST_BESIDE_LOGOS * width if words.has_text else 0)
    rows = _set_rows(look, words, sizes, width, spare if beside else width)
    in_the_way = [row.bottom for row in rows if not beside or row.group.width > spare]
    clearance = 0.5 * sizes.small if beside else 0.55 * sizes.title / words.title_rise
    highest = max(in_the_way) + clearance if in_the_way else 0
    if words.tight:
        last = (row.group.width + gap for row in rows if row.bottom > highest)
        width = max([logos.width + max(last, default=0), *(row.group.width for row in rows)])
    text = join_rows(rows, align)
    # The logos stand on the last baseline. Text that is lower than they are is centred on them.
    top = max(highest, (rows[-1].bottom - DESCENT * sizes.small if rows else 0) - logos.height)
    drop = 0 if in_the_way else max(0, logos.height - text.height) / 2
    at_left = align == beside
    x = 0 if at_left else width - logos.width
    items = text.at(align * (width - text.width), drop), logos.at(x, top)
    used = width if beside or align else max(text.width, logos.width)
    return Group(items, used, max(text.height, top + logos.height))


def _set_rows(
    look: PageLook, words: Words, sizes: TypeSizes, width: float, small_width: float
) -> list[Row]:
    """The caption and the legend keep within `small_width`."""
    face, ink, small = look.typeface, look.theme.ink, sizes.small
    measure = min(small_width, max(_CAPTION_MEASURE * small, 0.7 * small_width))
    title_face, medium = words.title_typeface or face, face._replace(medium=face.has_bold)
    title = Paragraph(words.title, title_face, sizes.title, ink, width, True, 1.12)
    subtitle = Paragraph(words.subtitle, medium, sizes.subtitle, ink, width, False, 1.22, 0.3)
    space = 1.1 if words.subtitle else 0.75
    caption = Paragraph(words.caption, face, small, look.muted_ink, measure, False, 1.42, space)
    rows = set_rows([title, subtitle, caption])
    if words.legend:
        top = rows[-1].bottom + 1.5 * small if rows else 0
        legend = set_legend(look, sizes.legend, small_width)
        rows.append(Row(legend, top, top + legend.height))
    return rows


def _choose_alignment(words: Words) -> float:
    """Returns 0 for the left, a half for the centre and 1 for the right."""
    if words.align:
        return {"left": 0, "centre": 0.5, "right": 1}[words.align]
    is_in_right_corner = words.at in ("top-right", "bottom-right")
    return is_in_right_corner or is_backward(words.title or words.subtitle or words.caption)


def set_words(look: PageLook, words: Words, width: float, height: float, size: float) -> Group:
    """Sets the block with a title of about `size`, or as much smaller as it takes to fit."""
    text = f"{words.title}\n{words.subtitle}\n{words.caption}"
    typeface = (words.title_typeface or look.typeface).adapt_to(text)
    look = replace(look, typeface=look.typeface.adapt_to(text))
    asked, words = words, _limit_logos(replace(words, title_typeface=typeface), width, height)
    first = words.choose_title_size(size)
    size = _suit_title_to_width(look, words, width, height, first)
    smallest_for_few_lines = max(size / 2, _TITLE_LEAD * words.held_size)

    def fits(size: float) -> bool:
        if not words.title_size and size > smallest_for_few_lines:
            lines = wrap(typeface, words.title, width / size, bold=True)
            if len(lines) > max(3, words.title.count("\n") + 1):
                return False
        block = _set_block(look, words, words.scale_type(size, first), width)
        return block.height <= height and block.width <= width * (1 + 1e-9)

    sizes = words.scale_type(shrink_to_fit(size, 0.93, fits), first)
    _warn_of_shrinking(asked, sizes, width)
    return _set_block(look, words, sizes, width)


def set_words_to_read(
    look: PageLook, words: Words, width: float, heights: tuple[float, float], size: float
) -> Group:
    """They take the second height, from the picture, where the first would cramp small text."""
    usual, most = heights
    is_sized = words.title_size or words.preferred_title or (words.text_size and words.held_size)
    if not (is_sized or (words.logos and words.logo_size)):  # Else the picture gives way at once.
        block = set_words(look, words, width, usual, size)
        if min(list_sizes(block), default=math.inf) > 1.001 * words.held_size:
            return block
    return set_words(look, words, width, most, size)


def list_sizes(block: Group) -> set[float]:
    return {text.size for text in block.find(Text)}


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
    least = max(0.6 * size, _TITLE_LEAD * words.held_size)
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
    """`words` are a heading and a sentence. Without a `size` they suit the picture, and shrink."""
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
