"""Sets a page's title, subtitle, caption, legend and logos in a block that fits its room."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..base.errors import warn
from ..colours.values import Colour
from ..draw.items import Text
from ..draw.look import PageLook
from ..draw.scene import Child, Group, Item
from ..draw.typeface import CAP_HEIGHT, Typeface
from ..text.directions import is_backward
from .boxes import stack
from .fitting import shrink_to_fit, wrap

_SPACING = 1 / 3  # Of the height that a square logo has.

TITLE_LEAD = 1.5  # A title stays this many times as large as the small text.
_SMALL_SHARE = 0.31  # Of the title's size.
_LOGO_SHARE = 0.9  # A square logo's height, likewise.

_CAPTION_MEASURE = 38  # A comfortable line of a caption, in its own ems.
_LEAST_BESIDE_LOGOS = 0.55  # The share of the width that logos must leave to the text.
_ASCENT, _DESCENT = 0.8, 0.25


def set_logos(logos: tuple[Group, ...], square: float, width: float) -> Group:
    """`square` is the height of a square logo. The row shrinks if it is wider than `width`."""
    heights = [square * weigh_logo(logo) for logo in logos]
    items: list[Child] = []
    x = 0.0
    for logo, height in zip(logos, heights, strict=True):
        items.append(logo.at(x, (max(heights) - height) / 2, height / logo.height))
        x += logo.width * height / logo.height + _SPACING * square
    row = Group(tuple(items), max(0, x - _SPACING * square), max(heights, default=0))
    return row.scaled(min(1, width / (row.width or 1))) if logos else row


def weigh_logo(logo: Group) -> float:
    """Returns its height beside a square logo's. A wide one is lower, so that they weigh alike."""
    return float(min(1, (logo.height / logo.width) ** 0.45))


def set_legend(look: PageLook, size: float, width: float) -> Group:
    """Each entry is a tile, any key and its meaning, in columns and in about equal rows."""
    entries, swatch, pitch, gutter = look.legend, 1.5, 2.2, 1.6
    if not entries:
        return Group((), 0, 0)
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
        return bool(self.title or self.subtitle) or self.has_small_text

    @property
    def has_small_text(self) -> bool:
        return bool(self.caption or self.legend)

    @property
    def side(self) -> str | None:
        return self.at and self.at.partition("-")[0]

    @property
    def to_the_right(self) -> bool:
        return bool(self.at and self.at.endswith("right"))

    @property
    def is_centred(self) -> bool:
        return self.align == "centre"

    @property
    def held_size(self) -> float:
        """The size that the small text keeps while the title shrinks, or 0."""
        if not (self.has_small_text or self.subtitle):  # A subtitle follows the small text.
            return 0.0
        least = min(self.least_text_size, (self.title_size or math.inf) / TITLE_LEAD)
        return self.text_size or least

    @property
    def title_rise(self) -> float:
        """A title grows by this factor to leave a subtitle a step of its own."""
        return 1.38 if self.subtitle else 1

    @property
    def is_sized(self) -> bool:
        """Whether a size is asked for, so that the picture should give way to the words."""
        of_text = self.title_size or self.preferred_title or (self.text_size and self.held_size)
        return bool(of_text or (self.logos and self.logo_size))

    def choose_title_size(self, usual: float) -> float:
        """Returns the size to try first. Large small text needs a larger title."""
        lead = 2.2 if self.text_size else 2.2 * self.title_rise
        usual = max(usual * self.title_rise, lead * self.held_size)
        return self.title_size or self.preferred_title or usual

    def scale_type(self, title: float, first: float) -> TypeSizes:
        """Returns the sizes that go with a title which has shrunk to this from its `first` size.

        Sizes that were asked for hold out, and shrink only once the title has shrunk far.
        """
        held = min(self.held_size, title * max(1 / TITLE_LEAD, self.held_size / first))
        small = (
            held if held and self.text_size else max(held, _SMALL_SHARE * title / self.title_rise)
        )
        logo = _LOGO_SHARE * title / self.title_rise
        if self.logos and self.logo_size:
            logo = self.logo_size / max(map(weigh_logo, self.logos)) * min(1, 2 * title / first)
        subtitle = title**0.44 * small**0.56  # A little nearer to the small text, by ratio.
        return TypeSizes(title, subtitle, small, max(held, 0.85 * small), logo)


class _Style(NamedTuple):
    typeface: Typeface
    size: float
    leading: float
    colour: Colour
    space_above: float = 0.0
    bold: bool = False


class _Row(NamedTuple):
    """A line of text or the legend, and how far down the block it stands."""

    group: Group
    y: float
    bottom: float


def set_block(look: PageLook, words: Words, sizes: TypeSizes, width: float) -> Group:
    """Logos stand at the end of the last lines if there is room, and otherwise under them."""
    logos, gap = set_logos(words.logos, sizes.logo, width), 0.6 * sizes.title / words.title_rise
    if not logos.items:
        return _align(_set_rows(look, words, sizes, width, width), words, width)
    if words.is_centred:  # They stand above, as on a certificate.
        parts = logos, _align(_set_rows(look, words, sizes, width, width), words, width)
        width = max(part.width for part in parts)
        return stack([x.padded(0, 0, 0, (width - x.width) / 2) for x in parts if x.items], gap)
    spare = width - logos.width - gap
    # A caption alone looks lost between a long title and logos, so there they go underneath.
    title = 0 if words.subtitle else _measure_title(look, words) * sizes.title
    beside = spare >= max(title, _LEAST_BESIDE_LOGOS * width if words.has_text else 0)
    rows = _set_rows(look, words, sizes, width, spare if beside else width)
    in_the_way = [row.bottom for row in rows if not beside or row.group.width > spare]
    clearance = 0.5 * sizes.small if beside else 0.55 * sizes.title / words.title_rise
    highest = max(in_the_way) + clearance if in_the_way else 0
    if words.tight:
        last = (row.group.width + gap for row in rows if row.bottom > highest)
        width = max([logos.width + max(last, default=0), *(row.group.width for row in rows)])
    text = _align(rows, words, width)
    # The logos stand on the last baseline. Text that is lower than they are is centred on them.
    top = max(highest, (rows[-1].bottom - _DESCENT * sizes.small if rows else 0) - logos.height)
    drop = 0 if in_the_way else max(0, logos.height - text.height) / 2
    at_left = _is_flush_right(words) == beside
    items = (
        text.at(width - text.width if _is_flush_right(words) else 0, drop),
        logos.at(0 if at_left else width - logos.width, top),
    )
    used = width if beside or not at_left else max(text.width, logos.width)
    return Group(items, used, max(text.height, top + logos.height))


def _measure_title(look: PageLook, words: Words) -> float:
    typeface = words.title_typeface or look.typeface
    return max(typeface.width(line, bold=True) for line in words.title.split("\n"))


def _set_rows(
    look: PageLook, words: Words, sizes: TypeSizes, width: float, small_width: float
) -> list[_Row]:
    """The caption and the legend keep within `small_width`."""
    face, ink, small = look.typeface, look.theme.ink, sizes.small
    measure = min(small_width, max(_CAPTION_MEASURE * small, 0.7 * small_width))
    title = _Style(words.title_typeface or face, sizes.title, 1.12, ink, bold=True)
    medium = face._replace(medium=face.has_bold)
    subtitle = _Style(medium, sizes.subtitle, 1.22, ink, 0.3 * sizes.subtitle)
    caption = _Style(face, small, 1.42, look.muted_ink, (1.1 if words.subtitle else 0.75) * small)
    rows: list[_Row] = []
    for text, style, room in (
        (words.title, title, width),
        (words.subtitle, subtitle, width),
        (words.caption, caption, measure),
    ):
        top = rows[-1].bottom + style.space_above if rows else 0
        rows += _set_lines(text, style, room, top)
    if words.legend:
        top = rows[-1].bottom + 1.5 * small if rows else 0
        legend = set_legend(look, sizes.legend, small_width)
        rows.append(_Row(legend, top, top + legend.height))
    return rows


def _set_lines(text: str, style: _Style, width: float, top: float) -> Iterator[_Row]:
    typeface, size, bold = style.typeface, style.size, style.bold
    baseline = top + _ASCENT * size
    for paragraph in text.split("\n") if text else ():
        backward = is_backward(paragraph)
        for content in wrap(typeface, paragraph, width / size, bold) or [""]:
            line = typeface.line(content, (0, 0), size, style.colour, bold=bold, backward=backward)
            items = (line,) if content else ()
            yield _Row(Group(items, line.width, 0), baseline, baseline + _DESCENT * size)
            baseline += style.leading * size


def _align(rows: list[_Row], words: Words, width: float) -> Group:
    widest, flush = max((row.group.width for row in rows), default=0), _is_flush_right(words)
    widest = max(width, widest) if flush and not words.tight else widest
    share = 0.5 if words.is_centred else float(flush)
    items = (group.at(share * (widest - group.width), y) for group, y, _ in rows)
    return Group(tuple(items), widest, rows[-1].bottom if rows else 0)


def _is_flush_right(words: Words) -> bool:
    if words.align:
        return words.align == "right"
    return is_backward(words.title or words.subtitle or words.caption) or (
        words.to_the_right and words.side != "right"
    )


def set_words(look: PageLook, words: Words, width: float, height: float, size: float) -> Group:
    """Sets the block with a title of about `size`, or as much smaller as it takes to fit."""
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


def set_words_to_read(
    look: PageLook, words: Words, width: float, heights: tuple[float, float], size: float
) -> Group:
    """They take the second height, from the picture, where the first would cramp small text."""
    usual, most = heights
    if not words.is_sized:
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
