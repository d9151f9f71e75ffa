"""A picture of a palette: a card for each colour, with its number and hex value."""

import math
from collections.abc import Iterator, Sequence

from ..paint.lab import difference, readable_on
from ..scene.boxes import lay_grid
from ..scene.items import Shape
from ..scene.page import Group, Item, Page, Scene
from ..scene.paths import Arc, Box, through
from ..scene.typeface import Typeface
from ..styling.colours import Colour

_PAGE, _EDGE = "#ffffff", "#c9c7c2"
_WIDTH, _GAP, _MARGIN, _PADDING, _RADIUS = 144, 10, 32, 14, 10
_ONE_ROW = 8  # Up to this many stand side by side, on tall cards.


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
