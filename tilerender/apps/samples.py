"""Grids of cards: thumbnails of figures, a palette's swatches, and the themes."""

import io
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from PIL import Image

from ..base.vocabulary import SHAPE_NAMES, count_of
from ..colours.lab import difference, readable_on
from ..colours.values import Colour
from ..draw.items import Bitmap, Rules, Shape
from ..draw.look import PageLook
from ..draw.scene import Group, Item, Page, Scene
from ..draw.theme import load_theme, theme_names
from ..draw.typeface import Typeface, make_settable
from ..figure.pipeline import make_document
from ..figure.saving import compose_still
from ..geometry.paths import Arc, Box, through
from ..page import boxes
from ..page.words import set_centred

_A4 = 595.276, 841.89  # In points.
_COLUMNS, _ROWS = 5, 6  # On a page of A4.
_WIDEST = 6000  # In pixels.
_LONGEST_VALUE = 30
_WALL = "#e4e2dd"  # White and cream pages both show on it.

_PAGE, _EDGE = "#ffffff", "#c9c7c2"
_WIDTH, _GAP, _MARGIN, _PADDING, _RADIUS = 144, 10, 32, 14, 10
_ONE_ROW = 8  # Up to this many stand side by side, on tall cards.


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
        pages = [page.scaled(min(_A4[0] / page.width, _A4[1] / page.height)) for page in pages]
        pages = [replace(page, width=_A4[0], height=_A4[1], background=_PAGE) for page in pages]
    else:
        pages = [_draw_page(title, cards, columns)]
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
    return [("\n" if len(", ".join(own)) > _LONGEST_VALUE else ", ").join(own) for own in parts]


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


def _draw_page(title: str, cards: Sequence[Card], columns: int | None) -> Page:
    sizes = [Image.open(io.BytesIO(card.png)).size for card in cards]
    side = max(max(width, height * 2 // 3) for width, height in sizes)  # Its caption needs room.
    em, gap = side / 17, round(0.08 * side)
    wall = PageLook(replace(load_theme("bauhaus"), background=_WALL), Typeface())
    captioned = []
    for card, size in zip(cards, sizes, strict=True):
        box = Box(0, 0, *size)
        backing = [Rules((box,), card.backing)] if card.backing else []
        picture = Group((*backing, Bitmap(card.png, box)), *size)
        caption = set_centred(wall, [(make_settable(card.caption), False, None)], side, em)
        captioned.append(boxes.Card(picture, box, caption.padded(0.6 * em, 0, 0, 0)))
    columns = columns or boxes.choose_columns([each.picture for each in captioned], 1.3, gap)
    grid = boxes.line_up(captioned, [], columns, gap)
    margin = max(2 * gap, grid.width // 30)
    heading = set_centred(wall, [(title, True, None)], grid.width, 0.6 * margin)
    page = Page.holding(boxes.stack([heading, grid], gap).padded(*[margin] * 4), _WALL)
    return page.scaled(min(1, _WIDEST / page.width))


def draw_swatches(colours: Sequence[Colour]) -> Scene:
    rows = math.ceil(len(colours) / max(_ONE_ROW, math.isqrt(len(colours))))
    columns, height = math.ceil(len(colours) / rows), 200 if rows == 1 else 104
    box = Box(0, 0, _WIDTH, height)
    cards = [Group(tuple(_card(box, c, n)), _WIDTH, height) for n, c in enumerate(colours, 1)]
    sheet = boxes.lay_grid(cards, columns, _GAP).padded(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
    return Scene([Page.holding(sheet, _PAGE)], f"The colours {', '.join(colours)}.")


def _card(box: Box, colour: Colour, number: int) -> Iterator[Item]:
    x, y, width, height = box.grown(-_RADIUS)
    centres = (x + width, y + height), (x, y + height), (x, y), (x + width, y)
    outline = through(Arc(*at, _RADIUS, n / 4, (n + 1) / 4) for n, at in enumerate(centres))
    yield Shape(outline, colour)
    if difference(colour, _PAGE) < 10:
        yield Shape(outline, _EDGE, stroke=1)
    inner, ink, typeface = box.grown(-_PADDING), readable_on(colour), Typeface()
    yield typeface.line(str(number), (inner.x, inner.y + 11), 14, ink)
    yield typeface.line(colour, (inner.x, inner.y + inner.height - 2), 20, ink, bold=True)


def draw_theme_sheet() -> Scene:
    """It is an ordinary sheet. The shapes are in the default theme, so that only they differ."""
    boards = [{"size": 16, "hole": "10,5"}, {"size": 64, "sizes": "focus"}]
    cards = [{"figures": boards, "theme": name, "title": name} for name in theme_names()]
    sample, shapes = {"size": 7, "hole": "0,0", "colouring": "spread"}, SHAPE_NAMES.built_in
    samples = [sample | {"shape": name, "title": name} for name in shapes]
    themes = {"figures": cards, "columns": 5, "background": _WALL}
    row = {"figures": samples, "columns": len(shapes), "background": _WALL, "title": "--shape"}
    page = {"columns": 1, "background": _WALL, "width": "1900px", "margin": 24, "text_size": 20}
    document = make_document({"figures": [themes, row]} | page)
    description = f"The themes {', '.join(theme_names())}. The shapes {', '.join(shapes)}."
    return Scene([compose_still(document)], description)
