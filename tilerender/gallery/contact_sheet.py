"""All of a gallery's thumbnails on one PNG, or on the A4 pages of a PDF."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from ..model.errors import InputError, warn
from ..renderers.registry import find_renderer
from ..scene.items import Bitmap, Text
from ..scene.page import Item, Page, Scene
from ..scene.paths import Box
from ..scene.typeface import Typeface, printable
from .workers import THUMBNAIL_PIXELS

_A4 = 595.276, 841.89  # In points.
_COLUMNS, _ROWS = 5, 6  # On a page.
_WIDEST_PNG = 6000


def contact_sheet(title: str, thumbnails: Sequence[Path], as_pdf: bool) -> bytes:
    title = printable(title).replace("\n", " ")
    try:
        Typeface().width(title, bold=True)
    except InputError as error:
        warn(f"the contact sheet has no title: {str(error).partition(';')[0]}")
        title = ""
    if as_pdf:
        starts = range(0, len(thumbnails), _COLUMNS * _ROWS)
        parts = (thumbnails[start : start + _COLUMNS * _ROWS] for start in starts)
        pages = [_on_a4(_page(title, part, _COLUMNS, THUMBNAIL_PIXELS)) for part in parts]
    else:
        columns = math.ceil(math.sqrt(len(thumbnails)))
        pages = [_page(title, thumbnails, columns, min(THUMBNAIL_PIXELS, _WIDEST_PNG // columns))]
    scene = Scene(pages, f"A contact sheet of {len(thumbnails):,} figures.", title, dpi=72)
    find_renderer("pdf" if as_pdf else "png").write(scene, stream := io.BytesIO())
    return stream.getvalue()


def _on_a4(page: Page) -> Page:
    return replace(page.scaled(_A4[0] / page.width), height=_A4[1])


def _page(title: str, thumbnails: Sequence[Path], columns: int, side: int) -> Page:
    across, down = round(side * 1.08), round(side * 1.22)
    margin = max(side // 6, columns * across // 20)
    top = 2 * margin
    width = 2 * margin + (columns - 1) * across + side
    height = top + math.ceil(len(thumbnails) / columns) * down + margin
    items: list[Item] = [
        _fit_line(title, (margin, 1.5 * margin), 0.6 * margin, width - 2 * margin, bold=True)
    ]
    for number, path in enumerate(thumbnails):
        x, y = margin + number % columns * across, top + number // columns * down
        with Image.open(path) as image:
            wide, tall = (length * min(1, side / max(image.size)) for length in image.size)
        name = path.stem if len(path.stem) <= 40 else f"{path.stem[:28]}…{path.stem[-11:]}"
        items.append(Bitmap(path.read_bytes(), Box(x, y + side - tall, wide, tall)))
        items.append(_fit_line(name, (x, y + 1.09 * side), side / 15, side))
    return Page(width, height, "#ffffff", tuple(items))


def _fit_line(
    text: str, at: tuple[float, float], size: float, room: float, bold: bool = False
) -> Text:
    typeface = Typeface()
    size = min(size, room / (typeface.width(text, bold) or 1))
    return typeface.line(text, at, size, "#222222", bold=bold)
