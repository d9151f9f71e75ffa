"""Many figures as captioned thumbnails: on one page, or on the A4 pages of a PDF."""

import io
import math
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from PIL import Image

from ..model.vocabulary import count_of
from ..scene.boxes import lay_grid, stack
from ..scene.items import Bitmap, Rules, Text
from ..scene.page import Group, Item, Page, Scene
from ..scene.paths import Box
from ..scene.typeface import Typeface, make_settable
from ..scene.wrapping import wrap

_A4 = 595.276, 841.89  # In points.
_COLUMNS, _ROWS = 5, 6  # On a page of A4.
_WIDEST = 6000  # In pixels.
_LONGEST_VALUE = 30
_WALL, _INK = "#e9e7e2", "#222222"  # White and cream pages both show on this wall.


class Card(NamedTuple):
    png: bytes
    caption: str
    backing: str | None = None  # The colour to put behind a transparent figure.


def draw_contact_sheet(
    title: str, cards: Sequence[Card], on_a4: bool = False, columns: int | None = None
) -> Scene:
    title = make_settable(title)
    if on_a4:
        starts = range(0, len(cards), _COLUMNS * _ROWS)
        pages = [_draw_page(title, cards[at : at + _COLUMNS * _ROWS], _COLUMNS) for at in starts]
        pages = [_fit_to_a4(page) for page in pages]
    else:
        pages = [_draw_page(title, cards, min(columns or _choose_columns(len(cards)), len(cards)))]
    return Scene(pages, f"A contact sheet of {count_of(len(cards), 'figure')}.", title, dpi=72)


def describe_differences(figures: Sequence[dict[str, Any]]) -> list[str]:
    """Returns, for the options of each figure, those in which the figures differ."""
    parts: list[list[str]] = [[] for _ in figures]
    for key in dict.fromkeys(key for options in figures for key in options):
        texts = [_write_value(options.get(key)) for options in figures]
        if len(set(texts)) > 1:
            for own, options, text in zip(parts, figures, _shorten(texts), strict=True):
                if key in options:
                    own.append(f"{key.replace('_', '-')} {text}")
    return [
        "\n".join(own) if len(", ".join(own)) > _LONGEST_VALUE else ", ".join(own) for own in parts
    ]


def _write_value(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


def _shorten(texts: list[str]) -> list[str]:
    """Cuts long values to the part in which they begin to differ."""
    if max(map(len, texts)) <= _LONGEST_VALUE:
        return texts
    start = max(0, len(os.path.commonprefix(texts)) - 8)  # noqa: RUF071
    texts = [f"…{text[start:]}" if start else text for text in texts]
    return [text[:_LONGEST_VALUE] + "…" if text[_LONGEST_VALUE:] else text for text in texts]


def _choose_columns(count: int) -> int:
    """Prefers a grid a little wider than tall, and then one with a full last row."""
    least = count if count <= 3 else math.ceil(math.sqrt(count))
    return min(range(least, math.floor(1.4 * least) + 1), key=lambda columns: -count % columns)


def _fit_to_a4(page: Page) -> Page:
    page = page.scaled(min(_A4[0] / page.width, _A4[1] / page.height))
    return replace(page, width=_A4[0], height=_A4[1], background="#ffffff")


def _draw_page(title: str, cards: Sequence[Card], columns: int) -> Page:
    sizes = [Image.open(io.BytesIO(card.png)).size for card in cards]
    shrink = min(1, _WIDEST // columns / max(map(max, sizes)))
    side, tallest = (math.ceil(max(each) * shrink) for each in zip(*sizes, strict=True))
    side = max(side, tallest * 2 // 3)  # Even a narrow figure needs room for its caption.
    em, gap = side / 17, round(0.08 * side)
    captions = [wrap(Typeface(), make_settable(card.caption), side / em) for card in cards]
    height = round(tallest + (0.6 + 1.3 * max(map(len, captions))) * em)
    boxes = []
    for card, (across, down), lines in zip(cards, sizes, captions, strict=True):
        box = Box(0, tallest - down * shrink, across * shrink, down * shrink)
        items: list[Item] = [Rules((box,), card.backing)] if card.backing else []
        items.append(Bitmap(card.png, box))
        for row, line in enumerate(lines):
            items.append(Typeface().line(line, (0, tallest + (1.5 + 1.3 * row) * em), em, _INK))
        boxes.append(Group(tuple(items), side, height))
    margin, width = max(2 * gap, columns * side // 28), columns * (side + gap) - gap
    heading = (_fit_title(title, (0, margin / 2), 0.6 * margin, width),) if title else ()
    sheet = stack([Group(heading, width, margin), lay_grid(boxes, columns, gap)], 0)
    return Page.holding(sheet._replace(width=width).padded(*[margin] * 4), _WALL)


def _fit_title(title: str, at: tuple[float, float], size: float, room: float) -> Text:
    title = title.replace("\n", " ")
    size = min(size, room / (Typeface().width(title, bold=True) or 1))
    return Typeface().line(title, at, size, _INK, bold=True)
