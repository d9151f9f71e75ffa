"""A figure within someone else's page: as a frame, a video, a thumbnail or a notebook's cell."""

import base64
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import Any

from ..base.errors import InputError, TilerenderError, choice_parser, quote
from ..draw.items import Shape
from ..draw.scene import Page, Scene
from ..renderers.registry import find_built_in
from ..tiling.window import Window
from .document import Document
from .limits import MAX_CELLS_OF_ANY_FORMAT
from .saving import compose_still, make_data_uri, prepare, to_bytes

_CSS_LENGTH = re.compile(r"(\d+\.?\d*|\.\d+) ?(px|%|r?em|ex|ch|v[hw]|[cm]m|in|p[tc]|)")

VIDEO_FORMATS = ("mp4", "webm")

# Where a site forbids scripts, the poster and the controls remain.
_PLAY = "if(!matchMedia('(prefers-reduced-motion:reduce)').matches)this.play().catch(()=>{})"

_NOTEBOOK_SVG_CELLS = 64 * 64
_NOTEBOOK_PNG_CELLS = 1024 * 1024
_NOTEBOOK_PIXELS = 800
_NOTEBOOK_WINDOW = 64


class _Markup(str):
    """An HTML element. A notebook displays it, and does not print it."""

    def _repr_html_(self) -> str:
        return f"<div>{self}</div>"  # IPython warns of a bare <iframe>.

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"{self.partition(' ')[0]} of a tiling>")


def write_frame(page: str, alt: str, style: str, classes: Sequence[str] = ("tiling",)) -> str:
    look = "min-width:min(100%,22rem);max-width:100%;"
    look += "box-sizing:border-box;border:1px solid #8884;border-radius:8px"
    return _Markup(
        f'<iframe class="{escape(" ".join(classes))}" title="{escape(alt)}" '
        f'style="{look};{escape(style)}" '
        f'srcdoc="{escape(page).replace(chr(10), "&#10;")}"></iframe>'
    )


def parse_css_length(what: str, length: Any, scale: float = 1) -> tuple[float, str]:
    if not (found := _CSS_LENGTH.fullmatch(str(length))):
        raise InputError(f'{what}: {quote(length)} is no length; write 300, "60%" or "20em"')
    return float(found[1]) * scale, found[2] or "px"


def link_video(source: str, poster: str, alt: str, style: str, classes: Sequence[str]) -> str:
    """The <video> plays by itself, unless the reader asks for less motion."""
    return _Markup(
        f'<video class="{escape(" ".join(classes))}" aria-label="{escape(alt)}" '
        f'style="max-width:100%;{escape(style)}" controls loop muted playsinline '
        f'preload="metadata" onloadedmetadata="{escape(_PLAY, quote=False)}" '
        f'poster="{escape(poster)}" src="{escape(source)}">{escape(alt)}</video>'
    )


def embed_video(document: Document, format: str, style: str, most: int | None = None) -> str:
    """The <video> holds the file itself, shrunk to at `most` that many pixels a side."""
    files = draw_video(document, choice_parser("format", VIDEO_FORMATS)(format), most)
    source, poster = map(make_data_uri, (f"video/{format.lower()}", "image/png"), files)
    return link_video(source, poster, document.description, style, ["tiling"])


def draw_video(document: Document, format: str, most: int | None = None) -> tuple[bytes, bytes]:
    """Returns the video, and a PNG to stand as its poster."""
    renderer, scene = prepare(document, format)
    if most and (scale := most / max(scene.pages[0].pixels)) < 1:
        scene = replace(scene, pages=[page.scaled(scale) for page in scene.pages])
    # The last step is the finished picture, but a zoom's still is its first frame.
    still = scene.pages[0 if scene.motion.kind == "zoom" else -1]
    return renderer.to_bytes(scene), to_png(still)


def thumbnail(document: Document, pixels: int) -> bytes:
    """Returns a PNG of at most that many pixels a side, in the figure's exact colours."""
    page = compose_preview(document)
    scale, cell = pixels / max(page.width, page.height), page.boards[0].cell if page.boards else 0
    if cell * scale >= 8:  # Whole pixels to a cell are sharper, smaller and faster.
        scale = int(cell * scale) / cell
    page = page.scaled(scale)
    if document.options.cuts:  # Its lines would fade as it shrinks.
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
    document = crop_if_huge(document, _NOTEBOOK_PNG_CELLS).with_options(print_on=None)
    alt = document.description
    png = thumbnail(without_tiny_labels(document), _NOTEBOOK_PIXELS)
    if _cells(document) <= _NOTEBOOK_SVG_CELLS:
        source = make_data_uri("image/svg+xml", to_bytes(document, "svg"))
    else:
        source = make_data_uri("image/png", png)
    style = "max-width:100%;max-height:36em;width:auto;height:auto"
    html = f'<img alt="{escape(alt)}" style="{style}" src="{source}">'
    # Steps that are asked for as panels stay panels. So does what cannot be made a video.
    if document.options.animate and not document.options.steps:
        with suppress(TilerenderError):
            html = str(embed_video(document, "mp4", style, _NOTEBOOK_PIXELS))
    # The PNG is for exports. Given an SVG beside it, nbconvert would ask for Inkscape.
    return {"text/html": html, "image/png": base64.b64encode(png).decode(), "text/plain": alt}


def crop_if_huge(document: Document, cells: int) -> Document:
    """Keeps only a part round the hole, if the board has more cells than that."""
    within, arrangement = document.panel.view.window, document.panel.arrangement
    if within.area <= cells or arrangement.mixed or document.is_sheet:
        return document
    row, col = next((hole for hole in arrangement.holes if within.holds(*hole)), within.corner)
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
    return document.with_view(labels=False) if tiny and not document.is_sheet else document


def _cells(document: Document) -> int:
    return sum(each.measure_work().cells for each in document.panels)
