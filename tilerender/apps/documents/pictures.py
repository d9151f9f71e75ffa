"""Draws a fence for the size at which it is shown, keeps its files, and writes its HTML."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import collect_warnings, warn
from ...base.reuse import reusing
from ...base.writing import save_files
from ...draw.items import Text
from ...draw.overlays import number_size
from ...draw.scene import Page
from ...figure.document import Document
from ...figure.options import values
from ...figure.previews import (
    VIDEO_FORMATS,
    crop_if_huge,
    draw_video,
    link_video,
    without_tiny_labels,
    write_frame,
)
from ...figure.saving import prepare, to_bytes
from ..recipes import Recipe, digest
from .fences import Fence

# In pixels. On a phone, a figure of the second width still has text of 12.
_CELL, _WITH_TEXT, _WITHOUT_TEXT, _ROW = 38, 390, 440, 600
_ROOM_FOR_WORDS = 300
_STAND_IN_CELLS = 512**2
_MOST_WORDS = 300  # More lines than this are numbers, which nobody searches for.
_WORDS = {"title", "subtitle", "caption", "legend", "mark", "steps", "step_captions", "figures"}
_NUMBERS = {"labels", "keys", "coordinates", "cell_labels"}
_SHRINKING = re.compile(r"at that size, and gets? \d+%")


# An SVG with two themes shows the one of its image's colour scheme. A page that names none is
# light, whatever the system. Many themes switch only an attribute.
STYLE = """<style>
:where(html:not(:has(meta[name="color-scheme"]))) { color-scheme: light }
:is([data-theme="light"], .quarto-light) .tiling { color-scheme: light }
:is([data-theme="dark"], .quarto-dark) .tiling { color-scheme: dark }
@media (prefers-color-scheme: dark) { [data-theme="auto"] .tiling { color-scheme: dark } }
</style>"""

_FRAME_HEIGHT = 560, "px"
_OVER = "position:absolute;inset:0;width:100%;height:100%;margin:0;pointer-events:none"


class Medium(NamedTuple):
    """Where a figure is shown. Lengths are in pixels of CSS, at 96 to the inch."""

    suffixes: tuple[str, ...]  # What it can show. The first serves for any other format.
    text: float
    column: float
    zoom: float = 1  # How much larger a figure is than on a web page.
    is_wide: bool = True  # It never narrows, so steps may stand in a row.
    tallest: float = 680

    def choose_suffix(self, fence: Fence) -> str:
        return fence.format if fence.format in self.suffixes else self.suffixes[0]


STILLS = "svg", "png", "jpg"
WEB = Medium((*STILLS, "gif", "html", *VIDEO_FORMATS), 14, 680, is_wide=False)
WITHOUT_SCRIPTS = WEB._replace(suffixes=(*STILLS, "gif"))
PRINT = Medium(("pdf", "png", "jpg"), 12, 460, zoom=0.75)


class Picture(NamedTuple):
    files: dict[str, bytes]  # By name. A video's poster comes second.
    alt: str
    width: float = 0  # In pixels of CSS. The interactive page has no size of its own.
    words: str = ""  # The end of an <svg> of unseen text, from its viewBox.

    @property
    def name(self) -> str:
        return next(iter(self.files))


def draw(fence: Fence, medium: Medium, stem: str) -> Picture:
    suffix, options = medium.choose_suffix(fence), fence.recipe.options
    name, is_stand_in = f"{stem}.{suffix}", fence.format in ("html", *VIDEO_FORMATS)
    with reusing({}), collect_warnings() as warnings:
        document = fence.recipe.document([fence.format if is_stand_in else suffix])
        if suffix == "html":
            picture = Picture({name: to_bytes(document, "html")}, document.description)
        else:
            size = _choose_size(fence, document, medium)
            if size and options.keys() & (_WORDS | _NUMBERS):
                sharpness = 1 if suffix in ("svg", "pdf") else 3 if medium.is_wide else 2
                drawn = {"dpi": 96 * sharpness, **size, **options, "width": size["width"]}
                document = Recipe(drawn).document()
            if is_stand_in and suffix != fence.format:  # It can neither zoom nor move.
                document = without_tiny_labels(crop_if_huge(document, _STAND_IN_CELLS))
            picture, page = _write(document, name)
            width = values.length(size["width"]).pixels(96) if size else fence.scale * picture.width
            aspect = page.width / page.height
            if medium.is_wide:  # Print cannot scroll.
                width = min(width, medium.column, medium.tallest * aspect)
            picture = picture._replace(width=fence.measure_width(medium.column, aspect) or width)
    for message in warnings:  # Text of a size that we chose may fall short of it.
        if "text_size" in options or not _SHRINKING.search(message):
            warn(message)
    return picture


def _choose_size(fence: Fence, document: Document, medium: Medium) -> dict[str, Any]:
    """Returns the options that draw it at its width on the page, with text like the page's."""
    options, panel, has_steps = fence.recipe.options, document.panel, document.options.steps
    if options.keys() & {"paper", "cell"}:
        return {}
    is_row = (has_steps and medium.is_wide) or document.is_sheet
    rows, cols = panel.view.window.shape
    most = _WITH_TEXT if options.keys() & (_WORDS | _NUMBERS) else _WITHOUT_TEXT
    width = min((cols + 0.6) * _CELL, most * min((cols / rows) ** 0.6, _ROW / most))
    if options.keys() & _WORDS and rows < 2 * cols:
        width = max(width, _WITH_TEXT if panel.marks or has_steps else _ROOM_FOR_WORDS)
    width = medium.zoom * (_ROW if is_row else width)
    if panel.view.labels:
        cell = 0.9 * medium.text / number_size(panel.look) / panel.arrangement.scales[0]
        width = max(width, min(1.06 * cols * cell, medium.column))
    if "width" in options:  # From a recipe.
        width = values.positive_length(options["width"]).pixels(96)
    width = fence.measure_width(medium.column, 4 if is_row else cols / rows) or width * fence.scale
    size: dict[str, Any] = {
        "width": f"{0.75 * width:.2f}pt",
        "text_size": f"{0.75 * medium.text}pt",
    }
    size["title_size"] = values.Preferred(0.75 * 1.55 * medium.text, "pt")
    if has_steps:
        size["columns"] = min(4, max(1, int(width / (9 * medium.text) + 0.15)))
        size["columns"] -= size["columns"] == 3  # Four steps are the most usual.
    return size


def _write(document: Document, name: str) -> tuple[Picture, Page]:
    stem, _, suffix = name.rpartition(".")
    # Steps stand side by side in a PDF too, since a document shows only its first page.
    renderer, scene = prepare(document, suffix, "sheet" if suffix == "pdf" else None)
    page, words = scene.pages[0], ""
    if suffix in VIDEO_FORMATS:
        files = dict(zip((name, f"{stem}-poster.png"), draw_video(document, suffix), strict=True))
    else:
        files = {name: renderer.to_bytes(scene)}
    if suffix == "svg" and (lines := _write_words(page)):
        files[name] = files[name].rpartition(b"</svg>")[0] + f"{lines}</svg>\n".encode()
        words = f'viewBox="0 0 {page.width:g} {page.height:g}">{lines}'
    width = page.width * (96 / scene.dpi if scene.physical else 1)
    return Picture(files, document.description, width, words), page


def _write_words(page: Page) -> str:
    """The words that show are outlines. These lie over them, for a reader to find and to copy."""
    lines = [
        f'<text x="{x.x:.1f}" y="{x.y:.1f}" font-size="{x.size:.1f}" textLength="{x.width:.1f}" '
        f'lengthAdjust="spacingAndGlyphs">{escape(x.content, quote=False)} </text>'
        for x in page.items
        if isinstance(x, Text)
    ]
    unseen = 'fill-opacity="0" font-family="sans-serif" pointer-events="all"'
    return f"<g {unseen}>{''.join(lines)}</g>" if 0 < len(lines) <= _MOST_WORDS else ""


def draw_once(fence: Fence, medium: Medium, cache: Path) -> Picture:
    """Leaves its files in the cache. Within `reusing`, a file that many name is read once."""
    key = fence.recipe.fingerprint(), fence.format, fence.width, fence.height, fence.scale, medium
    record = cache / f"tiling-{digest(repr(key).encode())[:16]}.json"
    picture = None
    with suppress(OSError, ValueError):
        (names, *facts), warnings = json.loads(record.read_bytes())
        picture = Picture({name: (cache / name).read_bytes() for name in names}, *facts)
    if not picture:
        with collect_warnings() as warnings:
            picture = draw(fence, medium, record.stem)
        facts = json.dumps([[list(picture.files), *picture[1:]], warnings]).encode()
        save_files(picture.files | {record.name: facts}, cache)
    for message in warnings:
        warn(message)
    return picture


def write_picture(fence: Fence, picture: Picture, link: Callable[[str], str]) -> str:
    """Its HTML shares no ids or styles with the page. `link` returns a file's address."""
    suffix, width, height = picture.name.rpartition(".")[2], fence.width, fence.height
    if suffix == "html":
        width, height = width or (100 * fence.scale, "%"), height or _FRAME_HEIGHT
    elif not (width or height):
        width = round(picture.width, 1), "px"
    sides = ("width", width), ("height", height)
    size = "".join(f"{side}:{length[0]:g}{length[1]};" for side, length in sides if length)
    if suffix == "html":
        return write_frame(picture.files[picture.name].decode(), picture.alt, size, fence.classes)
    if suffix in VIDEO_FORMATS:
        video, poster = map(link, picture.files)
        return link_video(video, poster, picture.alt, size, fence.classes)
    # The PyData theme dims any other image in dark mode, and puts white behind it.
    classes = *fence.classes, *["dark-light"] * ("dark_theme" in fence.recipe.options)
    fit = "display:block;margin:0;max-width:100%;max-height:none;object-fit:contain"
    fit += ";width:100%" * bool(width) + (";height:100%" if height else ";height:auto")
    words = picture.words and f'<svg aria-hidden="true" style="{_OVER}" {picture.words}</svg>'
    return (
        f'<span style="{size}display:inline-block;position:relative;max-width:100%">'
        f'<img class="{escape(" ".join(classes))}" alt="{escape(picture.alt)}" style="{fit}" '
        f'src="{escape(link(picture.name))}" />{words}</span>'
    )
