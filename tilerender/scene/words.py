"""Sets a title, a caption, a legend and logos in a block that fits the room it is given."""

import math
from dataclasses import dataclass, replace

from ..fonts.directions import is_backward
from ..model.errors import warn
from .look import PageLook
from .page import Group, Item
from .typeface import CAP_HEIGHT, Typeface
from .wrapping import shrink_to_fit, wrap

_CAPTION_MEASURE = 38  # A comfortable line of a caption, in its own ems.
_DESCENT = 0.25


@dataclass(frozen=True, repr=False)
class Words:
    title: str = ""
    caption: str = ""
    legend: bool = False
    logos: tuple[Group, ...] = ()
    at: str | None = None  # A side or a corner. None leaves it to the layout.
    title_size: float | None = None
    title_typeface: Typeface | None = None
    caption_size: float = 0.31  # Of the title's size.
    tight: bool = False  # Logos keep close to the text, not to the far end of the room.

    def __bool__(self) -> bool:
        return bool(self.title or self.caption or self.legend or self.logos)

    @property
    def side(self) -> str | None:
        return self.at and self.at.partition("-")[0]

    @property
    def to_the_right(self) -> bool:
        return bool(self.at and self.at.endswith("right"))


def set_words(look: PageLook, words: Words, width: float, height: float, size: float) -> Group:
    """Sets the block with a title of `size`, or as much smaller as it takes to fit."""
    text = f"{words.title}\n{words.caption}"
    typeface = (words.title_typeface or look.typeface).adapt_to(text)
    look = replace(look, typeface=look.typeface.adapt_to(text))
    words = replace(words, title_typeface=typeface)
    longest = max((typeface.width(word, True) for word in words.title.split()), default=0)
    # Shrink, by up to a half, before splitting a word.
    size = min(size, max(width / (longest * 1.001 or 1), size / 2))
    one_line = 0.999 * width / (typeface.width(words.title.partition("\n")[0], True) or 1)
    if not words.title_size and 0.6 * size < one_line < size and width > 1.5 * height:
        size = one_line  # In a strip, a smaller title is better than two lines.
    smallest_for_few_lines = size / 2

    def fits(size: float) -> bool:
        if not words.title_size and size > smallest_for_few_lines:
            lines = wrap(typeface, words.title, width / size, bold=True)
            if len(lines) > max(3, words.title.count("\n") + 1):
                return False
        block = _block(look, words, width, size)
        return block.height <= height and block.width <= width * (1 + 1e-9)

    size = shrink_to_fit(size, 0.93, fits)
    if words.title_size and size < words.title_size:
        warn(f"the title does not fit at that size, and gets {size / words.title_size:.0%} of it")
    return _block(look, words, width, size)


def _block(look: PageLook, words: Words, width: float, size: float) -> Group:
    """Logos stand beside the text if there is room, and otherwise under it."""
    logos, text = _logos(words.logos, size, width), _text(look, words, width, size)
    spare = width - logos.width - 0.6 * size
    if not logos.items:
        return text
    title = words.title_typeface or look.typeface
    longest = max(title.width(line, True) for line in words.title.split("\n")) * size
    if spare < max(longest, 0.55 * width if text.items else 0):
        top = text.height + (0.55 * size if text.items else 0)
        x = max(text.width, logos.width) - logos.width if _is_flush_right(words) else 0
        return Group(
            text.items + logos.placed(1, x, top), max(text.width, logos.width), top + logos.height
        )
    text = _text(look, words, spare, size)
    width = text.width + 0.6 * size + logos.width if words.tight else width
    text_x, logos_x = (
        (width - text.width, 0) if _is_flush_right(words) else (0, width - logos.width)
    )
    height = max(text.height, logos.height)
    items = text.placed(1, text_x, 0) + logos.placed(1, logos_x, (height - logos.height) / 2)
    return Group(items, width, height)


def _is_flush_right(words: Words) -> bool:
    return is_backward(words.title or words.caption) or (
        words.to_the_right and words.side != "right"
    )


def _text(look: PageLook, words: Words, width: float, size: float) -> Group:
    rows: list[tuple[Group, float]] = []
    bottom, small = 0.0, size * words.caption_size
    measure = min(width / small, max(_CAPTION_MEASURE, 0.7 * width / small))
    for typeface, text, em, leading, colour, ems, bold in (
        (
            words.title_typeface or look.typeface,
            words.title,
            size,
            1.12,
            look.theme.ink,
            width / size,
            True,
        ),
        (look.typeface, words.caption, small, 1.42, look.muted_ink, measure, False),
    ):
        baseline = bottom + (0.75 * small if bottom else 0) + 0.8 * em
        for paragraph in text.split("\n") if text else ():
            backward = is_backward(paragraph)
            for line in wrap(typeface, paragraph, ems, bold) or [""]:
                set_line = typeface.line(line, (0, 0), em, colour, bold=bold, backward=backward)
                if line:
                    rows.append((Group((set_line,), set_line.width, 0), baseline))
                bottom, baseline = baseline + _DESCENT * em, baseline + leading * em
    if words.legend:
        legend, top = _legend(look, width / (0.85 * small)), bottom + (1.5 * small if bottom else 0)
        rows.append((Group(legend.placed(0.85 * small, 0, 0), legend.width * 0.85 * small, 0), top))
        bottom = top + legend.height * 0.85 * small
    widest, flush = max((row.width for row, _ in rows), default=0), _is_flush_right(words)
    widest = width if flush and not words.tight else widest
    items = (
        item for row, y in rows for item in row.placed(1, widest - row.width if flush else 0, y)
    )
    return Group(tuple(items), widest, bottom)


def _logos(logos: tuple[Group, ...], size: float, width: float) -> Group:
    """In a row. A wide logo is lower than a square one, so that they weigh alike."""
    heights = [1.35 * size * min(1, (logo.height / logo.width) ** 0.45) for logo in logos]
    items: list[Item] = []
    x = 0.0
    for logo, height in zip(logos, heights, strict=True):
        items += logo.placed(height / logo.height, x, (max(heights) - height) / 2)
        x += logo.width * height / logo.height + 0.45 * size
    row = Group(tuple(items), max(0, x - 0.45 * size), max(heights, default=0))
    shrink = min(1, width / (row.width or 1))
    return Group(row.placed(shrink, 0, 0), row.width * shrink, row.height * shrink)


def _legend(look: PageLook, ems: float) -> Group:
    """Each entry is a tile and its meaning, in columns and in rows of about equal length.

    Lengths are in ems.
    """
    entries, swatch, pitch, gutter = look.legend(), 1.5, 2.2, 1.6
    if not entries:
        return Group((), 0, 0)
    lengths = [swatch + 0.5 + look.typeface.width(meaning) + gutter for meaning, _ in entries]
    for rows in range(1, len(entries) + 1):
        columns = math.ceil(len(entries) / rows)
        widths = [max(lengths[column::columns]) for column in range(columns)]
        stranded = len(entries) % columns == 1 and columns > 2
        if sum(widths) - gutter <= ems and not stranded:
            break
    items: list[Item] = []
    for number, (meaning, shapes) in enumerate(entries):
        x, y = sum(widths[: number % columns]), number // columns * pitch
        items += [shape.placed(swatch / 2, x, y) for shape in shapes]
        at = x + swatch + 0.5, y + (swatch + CAP_HEIGHT) / 2
        items.append(look.typeface.line(meaning, at, 1, look.muted_ink))
    return Group(tuple(items), sum(widths) - gutter, y + swatch)
