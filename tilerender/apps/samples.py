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
from ..draw.items import Bitmap, Rules, Shape, Text
from ..draw.look import PageLook
from ..draw.scene import Child, Group, Item, Page, Scene
from ..draw.theme import load_theme, theme_names
from ..draw.typeface import Typeface, make_settable
from ..figure.options.table import Options
from ..figure.pipeline import build_document
from ..figure.tilings import solve
from ..geometry.paths import Arc, Box, through
from ..page.boxes import choose_columns, lay_grid, stack
from ..page.fitting import wrap
from ..page.layout import lay_out
from ..page.setup import PageSetup, Sides
from ..page.words import Words
from ..tiling.tiling import Tiling

_A4 = 595.276, 841.89  # In points.
_COLUMNS, _ROWS = 5, 6  # On a page of A4.
_WIDEST = 6000  # In pixels.
_LONGEST_VALUE = 30
_WALL, _INK = "#e9e7e2", "#222222"  # White and cream pages both show on this wall.

_PAGE, _EDGE = "#ffffff", "#c9c7c2"
_WIDTH, _GAP, _MARGIN, _PADDING, _RADIUS = 144, 10, 32, 14, 10
_ONE_ROW = 8  # Up to this many stand side by side, on tall cards.

_SIDE, _HOLE = 16, (10, 5)
_BORDER = 2
_CARD = Box(0, 0, 2 * _SIDE + 3 * _BORDER, _SIDE + 2 * _BORDER + 2)
_SHAPES_TO_A_CARD, _SHAPE_SIDE = 3, 7
_THEMES_WALL = "#d9d7d2"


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


def draw_swatches(colours: Sequence[Colour]) -> Scene:
    rows = math.ceil(len(colours) / max(_ONE_ROW, math.isqrt(len(colours))))
    columns, height = math.ceil(len(colours) / rows), 200 if rows == 1 else 104
    box = Box(0, 0, _WIDTH, height)
    cards = [Group(tuple(_card(box, c, n)), _WIDTH, height) for n, c in enumerate(colours, 1)]
    sheet = lay_grid(cards, columns, _GAP).padded(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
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
    boards = solve(_SIDE, hole=_HOLE), solve(4 * _SIDE, sizes="focus")
    cards = [_draw_theme(name, boards) for name in theme_names()]
    shapes = SHAPE_NAMES.built_in
    starts = range(0, len(shapes), _SHAPES_TO_A_CARD)
    cards += [_draw_shapes(shapes[start : start + _SHAPES_TO_A_CARD]) for start in starts]
    wall = PageLook(replace(load_theme("bauhaus"), background=_THEMES_WALL), Typeface())
    grid = lay_grid(cards, choose_columns(cards, aspect=1.4, gap=1), gap=1)
    page = lay_out(wall, grid, Words(), PageSetup(cell=10, margin=Sides(10, 10, 10, 10)))
    return Scene([page], f"The themes {', '.join(theme_names())}. The shapes {', '.join(shapes)}.")


def _draw_theme(name: str, boards: tuple[Tiling, ...]) -> Group:
    theme = load_theme(name)
    items: list[Item | Child] = [Rules((_CARD,), theme.background)]
    for number, board in enumerate(boards):
        left = _BORDER + number * (_SIDE + _BORDER)
        items.append(_draw_sample(board, left, _SIDE, theme=name))
    items.append(Typeface().line(name, (_BORDER, _CARD.height - 1.2), 1.4, theme.ink, bold=True))
    return Group(tuple(items), _CARD.width, _CARD.height)


def _draw_shapes(names: tuple[str, ...]) -> Group:
    """Each is in the default theme, so that only the shape differs."""
    theme, board = load_theme("bauhaus"), solve("7x4", hole=(0, 0))
    items: list[Item | Child] = [Rules((_CARD,), theme.background)]
    for number, name in enumerate(names):
        left = _BORDER + number * (_CARD.width - _BORDER) / _SHAPES_TO_A_CARD
        items.append(_draw_sample(board, left, _SHAPE_SIDE, shape=name, colouring="spread"))
        items.append(Typeface().line(name, (left, _SIDE + 0.4), 1.3, theme.ink))
    at = _BORDER, _CARD.height - 1.2
    items.append(Typeface().line("--shape", at, 1.4, theme.ink, bold=True))
    return Group(tuple(items), _CARD.width, _CARD.height)


def _draw_sample(board: Tiling, left: float, width: float, **options: str) -> Child:
    panel = build_document(Options(size=board, **options)).panel
    return panel.kind.drawing.draw(panel.look, panel.view).at(left, _BORDER, width / board.cols)
