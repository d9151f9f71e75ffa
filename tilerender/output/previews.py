"""Small pictures of a document: for a gallery's index, and for a notebook."""

import base64
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import Any

from ..compose.document import Document, Sheet
from ..compose.limits import MAX_CELLS_OF_ANY_FORMAT
from ..compose.scenes import compose_still
from ..model.errors import TilerenderError
from ..model.window import Window
from ..renderers.registry import find_built_in
from ..scene.items import Shape
from ..scene.page import Page, Scene
from .saving import to_bytes
from .video_element import Video

_NOTEBOOK_SVG_CELLS = 64 * 64
_NOTEBOOK_PNG_CELLS = 1024 * 1024
_NOTEBOOK_PIXELS = 800
_NOTEBOOK_WINDOW = 64


def thumbnail(document: Document, pixels: int) -> bytes:
    """Returns a PNG of at most that many pixels a side, in the figure's exact colours."""
    page = compose_preview(document)
    scale, cell = pixels / max(page.width, page.height), page.boards[0].cell if page.boards else 0
    if cell * scale >= 8:  # Whole pixels to a cell are sharper, smaller and faster.
        scale = int(cell * scale) / cell
    page = page.scaled(scale)
    if document.output.cut:  # Its lines would fade as it shrinks.
        width = pixels / max(8 * document.panel.arrangement.count**0.5, 240 + pixels / 5)
        lines = (
            replace(x, stroke=max(x.stroke, width)) if isinstance(x, Shape) and x.stroke else x
            for x in page.items
        )
        page = replace(page, items=tuple(lines))
    return to_png(page)


def compose_preview(document: Document) -> Page:
    return compose_still(crop_if_huge(document, MAX_CELLS_OF_ANY_FORMAT))


def to_png(page: Page) -> bytes:
    return find_built_in("png").to_bytes(Scene([page], ""))


def for_notebook(document: Document) -> dict[str, Any]:
    """Shows a small board as SVG, a large one as PNG, and of a huge one a part round its hole."""
    document = crop_if_huge(document, _NOTEBOOK_PNG_CELLS)
    document = replace(document, output=document.output._replace(print_on=None))
    alt = document.description
    if _cells(document) <= _NOTEBOOK_SVG_CELLS:
        kind, data = "image/svg+xml", to_bytes(document, "svg")
    else:
        kind, data = "image/png", thumbnail(without_tiny_labels(document), _NOTEBOOK_PIXELS)
    encoded = base64.b64encode(data).decode()
    style = "max-width:100%;max-height:36em;width:auto;height:auto"
    source = f"data:{kind};base64,{encoded}"
    still = f'<img alt="{escape(alt)}" style="{style}" src="{source}">'
    return {
        "text/plain": alt,
        "text/html": _play_if_animated(document, style) or still,
        kind: encoded if kind == "image/png" else data.decode(),
    }


def _play_if_animated(document: Document, style: str) -> str | None:
    """Steps that are asked for as panels stay panels. So does what cannot be made a video."""
    sequence = document.panel.sequence
    if sequence.in_frames and not (sequence.on_pages or isinstance(document, Sheet)):
        with suppress(TilerenderError):
            return str(Video.of(document, "mp4", style, _NOTEBOOK_PIXELS))
    return None


def crop_if_huge(document: Document, cells: int) -> Document:
    """Keeps only a part round the hole, if the board has more cells than that."""
    within, arrangement = document.panel.view.window, document.panel.arrangement
    if within.area <= cells or arrangement.mixed or isinstance(document, Sheet):
        return document
    row, col = next((hole for hole in arrangement.holes if within.holds(*hole)), within[:2])
    rows, cols = min(within.rows, _NOTEBOOK_WINDOW), min(within.cols, _NOTEBOOK_WINDOW)
    part = within.nearest(Window(row - rows // 2, col - cols // 2, rows, cols))
    note = f"Preview: {rows} × {cols} cells from row {part.row}, column {part.col}."
    return replace(
        document.with_view(window=part, exploded=False),
        words=replace(document.words, caption=note),
        setup=replace(document.setup, cell=None, fill=False),
    )


def without_tiny_labels(document: Document) -> Document:
    tiny = document.panel.view.labels and _cells(document) > _NOTEBOOK_SVG_CELLS
    return (
        document.with_view(labels=False) if tiny and not isinstance(document, Sheet) else document
    )


def _cells(document: Document) -> int:
    return sum(each.measure_work().cells for each in document.panels)
