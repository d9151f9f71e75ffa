"""What the workers do. Each keeps the stages of its last figure, for the next to reuse."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from ..adapters.recipe import Recipe, digest
from ..api.pipeline import build_document
from ..compose.document import Document
from ..compose.scenes import compose_still
from ..model.errors import InputError, NoTilingError, collect_warnings
from ..model.reuse import Results, reusing
from ..model.window import Window
from ..mosaic.photograph import Point
from ..options.table import parse_options
from ..output.previews import compose_preview, thumbnail, to_png
from ..output.saving import prepare
from ..scene.page import Group, Page
from ..scene.paths import Box
from ..scene.wording import Words
from .facts import describe
from .pointing import point_at
from .workers import Message

PASSED = {"passed": True}
_CHUNK_BYTES = 2**20
_COPIES, _MOST_COPIES = 2, 6

_results: Results = {}


def draw_preview(recipe: Recipe, width: float, height: float) -> Iterator[Message]:
    """Draws the whole page, as large as fits that many pixels."""
    with collect_warnings() as warnings:
        page = compose_preview(document := _build(recipe))
        shown = _repeat_unit(document, page)
        png = to_png(shown.scaled(min(width / shown.width, height / shown.height)))
    facts = describe(recipe.options, document, page, shown)
    yield facts | {"warnings": warnings, "bytes": len(png)}
    yield png


def draw_part(recipe: Recipe, page_width: float, part: Box) -> Iterator[Message]:
    """Draws a part of the page, as it is when the whole is `page_width` pixels wide."""
    with collect_warnings():
        document = _build(recipe)
        page = _repeat_unit(document, compose_preview(document))
        items = Group(page.items, 0, 0).placed(page_width / page.width, -part.x, -part.y)
        png = to_png(replace(page, width=part.width, height=part.height, items=items))
    yield {"bytes": len(png)}
    yield png


def draw_thumbnail(recipe: Recipe, pixels: int) -> Iterator[Message]:
    with collect_warnings():
        png = thumbnail(document := _build(recipe), pixels)
    yield {"alt": document.description, "digest": digest(png), "bytes": len(png)}
    yield png


def find_point(recipe: Recipe, option: str, drag: list[Point]) -> Iterator[Message]:
    with collect_warnings():
        page = compose_preview(document := _build(recipe))
    yield {"value": point_at(document, page, option, drag, sized="size" in recipe.options)}


def vet_figure(recipe: Recipe) -> Iterator[Message]:
    """Raises for whatever would stop a gallery before it began."""
    with collect_warnings():
        recipe.resolve()
    yield PASSED


def vet_file(recipe: Recipe) -> Iterator[Message]:
    """Reads the recipe's file as the command line would, under the same limits."""
    with collect_warnings(), suppress(NoTilingError):  # Other options may mend that.
        request = recipe.resolve()[0]
        if "input" in recipe.options:  # Only then is it read.
            try:
                request.board.solve()
            except InputError:  # It may hold pieces of other shapes.
                Recipe(recipe.options | {"pieces": "any"}).resolve()[0].board.solve()
    yield PASSED


def write_file(recipe: Recipe, format: str) -> Iterator[Message]:
    with SpooledTemporaryFile(32 * _CHUNK_BYTES) as file:
        with collect_warnings() as warnings:
            renderer, scene = prepare(recipe.document([format]), format)
            renderer.write(scene, cast(BinaryIO, file))
        yield {"warnings": warnings, "bytes": file.tell()}
        file.seek(0)
        yield from iter(lambda: file.read(_CHUNK_BYTES), b"")


def _repeat_unit(document: Document, page: Page) -> Page:
    """Returns copies of the page side by side if it is a repeat's unit, and otherwise the page."""
    unit, setup = document.panel.arrangement.whole, document.setup
    if not (setup.fill and setup.cell) or setup.paper or page.trim or not page.boards:
        return page
    # A long unit is repeated more along its shorter side, so that the whole is about square.
    down, across = (min(_COPIES * unit.longer_side // side, _MOST_COPIES) for side in unit[2:])
    window = Window(0, 0, down * unit.rows, across * unit.cols)
    paper = across * page.width, down * page.height
    copies = replace(document, setup=replace(setup, paper=paper), words=Words())
    return compose_still(copies.with_view(window=window))


def _build(recipe: Recipe) -> Document:
    global _results
    options = dict(recipe.options)
    with reusing(_results) as _results:
        return build_document(options.pop("size", None), parse_options(options))
