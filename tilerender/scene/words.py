"""Sets a title, a caption and a legend in a block that fits the room it is given."""

import re
from dataclasses import dataclass

from .fonts import CAP_HEIGHT, Typeface
from .items import Shape
from .look import Look
from .page import Group, Item
from .tile_shapes import edge

_CAPTION_MEASURE = 38  # A comfortable line of a caption, in its own ems.
_DESCENT = 0.25


@dataclass(frozen=True)
class Words:
    title: str = ""
    caption: str = ""
    legend: bool = False
    caption_size: float = 0.31  # Of the title's size.

    def __bool__(self) -> bool:
        return bool(self.title or self.caption or self.legend)


def set_words(look: Look, words: Words, width: float, height: float, size: float) -> Group:
    """The block with a title of `size`, or as much smaller as it takes to fit."""
    longest = max((look.typeface.width(word, True) for word in words.title.split()), default=0)
    # Shrink, by up to a half, before splitting a word.
    size = min(size, max(width / (longest * 1.001 or 1), size / 2))
    smallest_for_few_lines = size / 2
    while True:
        block = _block(look, words, width, size)
        lines = len(wrap(look.typeface, words.title, width / size, bold=True))
        tall_title = lines > max(3, words.title.count("\n") + 1) and size > smallest_for_few_lines
        if block.height <= height and block.width <= width and not tall_title:
            return block
        size *= 0.93


def wrap(typeface: Typeface, text: str, ems: float, bold: bool = False) -> list[str]:
    """Lines no wider than `ems`, broken so that they come out about equally long."""
    lines: list[str] = []
    for paragraph in text.split("\n") if text else []:
        best = _greedy(typeface, paragraph, ems, bold)
        for share in (0.92, 0.84, 0.76, 0.68, 0.6) if 1 < len(best) <= 4 else ():
            narrower = _greedy(typeface, paragraph, ems * share, bold)
            if len(narrower) > len(best) or len(" ".join(narrower)) > len(" ".join(best)):
                break
            best = narrower
        lines += best
    return lines


def _greedy(typeface: Typeface, paragraph: str, ems: float, bold: bool) -> list[str]:
    lines = [""]
    # A sum such as "64 × 64" is kept on one line.
    for word in re.findall(r" *[^ ]+(?: × [^ ]+)?", paragraph):
        if typeface.width(word.lstrip(" "), bold) > ems:  # Chinese, say, or a long address.
            pieces = re.findall(r".[、。，．！？）」]*", word)
            pieces = pieces if all(typeface.width(p, bold) <= ems for p in pieces) else list(word)
        else:
            pieces = [word]
        for piece in pieces:
            if lines[-1] and typeface.width(lines[-1] + piece, bold) > ems:
                lines.append("")
            lines[-1] = (lines[-1] + piece).lstrip(" ")
    return lines


def _block(look: Look, words: Words, width: float, size: float) -> Group:
    items: list[Item] = []
    bottom = widest = 0.0
    small = size * words.caption_size
    paragraphs = (
        (words.title, size, 1.12, look.theme.ink, width / size),
        (
            words.caption,
            small,
            1.42,
            look.muted_ink,
            min(width / small, max(_CAPTION_MEASURE, 0.7 * width / small)),
        ),
    )
    for (text, em, leading, colour, ems), bold in zip(paragraphs, (True, False), strict=True):
        baseline = bottom + (0.75 * small if bottom else 0) + 0.8 * em
        for line in wrap(look.typeface, text, ems, bold):
            if line:
                items.append(look.typeface.line(line, (0, baseline), em, colour, bold=bold))
                widest = max(widest, look.typeface.width(line, bold) * em)
            bottom, baseline = baseline + _DESCENT * em, baseline + leading * em
    if words.legend:
        legend = _legend(look, width / (0.85 * small))
        top = bottom + (1.5 * small if bottom else 0)
        items += legend.placed(0.85 * small, 0, top)
        bottom, widest = (
            top + legend.height * 0.85 * small,
            max(widest, legend.width * 0.85 * small),
        )
    return Group(tuple(items), widest, bottom)


def _legend(look: Look, ems: float) -> Group:
    """Each entry is a tile and its meaning. They flow into rows; lengths are in ems."""
    theme, swatch, pitch = look.theme, 1.5, 2.2
    drawings = look.tile_set(scales=(1,))
    items: list[Item] = []
    x = y = widest = 0.0
    for index, notch, meaning in look.paint.colouring.legend:
        length = swatch + 0.5 + look.typeface.width(meaning)
        if x and x + length > ems:
            x, y = 0, y + pitch
        backing = [Shape(edge(look.form, notch, -theme.gap), theme.ground)] if theme.ground else []
        shapes = (*backing, *drawings.stamp(index, notch).shapes)
        items += [shape.placed(swatch / 2, x, y) for shape in shapes]
        at = x + swatch + 0.5, y + (swatch + CAP_HEIGHT) / 2
        items.append(look.typeface.line(meaning, at, 1, look.muted_ink))
        widest, x = max(widest, x + length), x + length + 1.6
    return Group(tuple(items), widest, y + swatch)
