"""What the workers do: draw a figure, describe it, and try whether something can be made.

Each worker keeps the stages of its last figure, for the next to reuse.
"""

import pickle
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...base.errors import InputError, LimitError, NoTilingError, OutputError, TilerenderError, warn
from ...base.reuse import Results, reusing
from ...draw.board import Board
from ...draw.scene import Group, Page
from ...figure.document import Document
from ...figure.kinds import default_theme
from ...figure.limits import MAX_CELLS_OF_ANY_FORMAT, require_drawable
from ...figure.options.table import Options
from ...figure.previews import compose_preview, crop_if_huge, thumbnail, to_png
from ...figure.saving import compose_still, prepare
from ...page.words import Words
from ...renderers.registry import find_renderer
from ...solving.endless import USUAL_TILES
from ...solving.sizes import LAYOUTS
from ...tiling.window import Window
from ..gallery.batch import build_gallery
from ..gallery.manifest import load_manifest
from ..recipes import Recipe, digest
from .controls import LANDSCAPE, describe_figure
from .workers import Facts

_COPIES, _MOST_COPIES = 2, 6
_CSS_DPI = 96
_MM_TO_AN_INCH = 25.4
# The least figures in which a file is read. One of them must take it.
_TRIALS: dict[str, list[dict[str, Any]]] = {
    "image": [{"size": 4}],
    "detail": [{"size": 4, "image": LANDSCAPE}],
    "region": [{"blank": True}],
    "input": [{}, {"pieces": "any"}],
}

_results: Results = {}


def draw_preview(recipe: Recipe, width: float, height: float) -> Facts:
    """Draws the whole page, as large as fits that many pixels."""
    page = compose_preview(document := _build(recipe))
    shown = _repeat_unit(document, page)
    png = to_png(shown.scaled(min(width / shown.width, height / shown.height)))
    return _describe(recipe.options, document, page, shown) | {"file": png}


def draw_part(
    recipe: Recipe, span: float, x: float, y: float, width: float, height: float
) -> Facts:
    """Draws a part of the page, as it is when the whole is `span` pixels wide."""
    page = _repeat_unit(document := _build(recipe), compose_preview(document))
    items = Group(page.items, 0, 0).placed(span / page.width, -x, -y)
    return {"file": to_png(replace(page, width=width, height=height, items=items))}


def draw_thumbnail(recipe: Recipe, pixels: float) -> Facts:
    dates = tuple(file.stat().st_mtime_ns for file in recipe.files if file.exists())
    png = _recall_thumbnail(pickle.dumps(recipe), round(pixels), dates)
    return {"digest": digest(png), "file": png}


@lru_cache(100)  # A reload or a second tab asks for the same again.
def _recall_thumbnail(recipe: bytes, pixels: int, dates: tuple[int, ...]) -> bytes:
    return thumbnail(_build(pickle.loads(recipe)), pixels)


def write_file(recipe: Recipe, format: str) -> Facts:
    renderer, scene = prepare(document := _build(recipe, [format]), format)
    return _measure_page(document, scene.pages[0]) | {"file": renderer.to_bytes(scene)}


def vet_format(recipe: Recipe, format: str) -> None:
    """Does all but write the file, and so raises for whatever limit it would pass."""
    prepare(_build(recipe, [format]), format)


def vet_file(option: str, file: Path) -> None:
    """Reads all of the file as the command line would, under the same limits."""
    refusals = []
    for trial in _TRIALS.get(option, [{"region": "ell:2"}]):
        try:
            with suppress(NoTilingError):  # Other options may mend that.
                _build(Recipe(trial | {option: file}))
            return
        except InputError as error:
            refusals.append(str(error).replace(str(file), file.name))
    raise InputError(refusals[0])


def vet_manifest(old: Path, draft: Path) -> None:
    """Raises if a changed item would fail, or if a gallery would refuse the whole."""
    known = {(x.fingerprint, x.formats) for x in load_manifest(old).items} if old.exists() else ()
    for item in load_manifest(draft).items:
        is_settled = (item.fingerprint, item.formats) in known or item.fault
        try:
            for format in () if is_settled else item.formats:
                vet_format(item.recipe, format)
        except TilerenderError as error:
            raise InputError(f"{item.name}: {error}") from None
    build_gallery(draft, draft.with_suffix(".out"), dry_run=True)


def _build(recipe: Recipe, formats: Iterable[str] = ()) -> Document:
    global _results
    with reusing(_results) as _results:
        return recipe.document(formats)


def _repeat_unit(document: Document, page: Page) -> Page:
    """Returns copies of the page side by side if it is a repeat's unit, and otherwise the page."""
    unit, setup = document.panel.arrangement.whole, document.setup
    if not (setup.fill and setup.cell) or setup.paper or page.trim or not page.boards:
        return page
    # A long unit is repeated more along its shorter side, so that the whole is about square.
    down, across = (min(_COPIES * unit.longer_side // side, _MOST_COPIES) for side in unit.shape)
    window = Window(0, 0, down * unit.rows, across * unit.cols)
    paper = across * page.width, down * page.height
    copies = replace(document, setup=replace(setup, paper=paper), words=Words())
    return compose_still(copies.with_view(window=window))


def _describe(given: dict[str, Any], document: Document, page: Page, shown: Page) -> Facts:
    """`page` is what a file would hold. What is `shown` may be several copies of that."""
    setup, in_effect = document.setup, _find_values_in_effect(given, document)
    advice = describe_figure(Options(**given | {"sizes": in_effect["sizes"]}))
    size = "{:,} × {:,} px".format(*page.pixels)
    if setup.physical:
        sides = (side / setup.dpi * _MM_TO_AN_INCH for side in (page.width, page.height))
        size = "{:.0f} × {:.0f} mm".format(*sides)
    if crop_if_huge(document, MAX_CELLS_OF_ANY_FORMAT) is not document:
        size = "A part"
    try:  # A preview can be drawn where the first format on offer cannot.
        work = document.panel.measure_work(len(page.boards) or 1)
        with suppress(OutputError):  # Download says that video needs its extra.
            require_drawable(find_renderer(advice["formats"][0]), work)
    except LimitError as error:
        warn(f"size: {error}")
    copies = round(shown.width / page.width), round(shown.height / page.height)
    repeated = "" if shown is page else " · shown {} × {}".format(*copies)
    has_places = page.boards and not document.panel.arrangement.repeats
    return {
        **_measure_page(document, shown),
        **advice,
        "alt": document.description,
        "summary": f"{size} · {document.panel.arrangement.count:,} tiles{repeated}",
        "plays": bool(document.options.animate or document.options.steps),
        "usualTheme": default_theme(Options(**given)),
        "inEffect": in_effect,
        "pointable": _list_pointable(given, document, in_effect["sizes"]) if has_places else [],
    }


def _measure_page(document: Document, page: Page) -> Facts:
    """Gives its size in CSS pixels, and tells what lies where, for a click to find."""
    panel, setup = document.panel, document.setup
    is_endless = document.options.animate == "zoom"  # Its hole has a place in the picture.
    whole = panel.view.window if is_endless else panel.arrangement.whole

    def place(board: Board) -> Facts:
        """Each box is a top, a left, a height and a width, in shares."""
        (x, y, width, height), (row, col, rows, cols) = board.box, board.window
        top, left = (row - whole.row) / whole.rows, (col - whole.col) / whole.cols
        ends = (top, left), (top + rows / whole.rows, left + cols / whole.cols)
        start, end = (panel.styles[0].colours.find_in_picture(point, whole) for point in ends)
        return {
            "onPage": (y / page.height, x / page.width, height / page.height, width / page.width),
            "onBoard": (top, left, rows / whole.rows, cols / whole.cols),
            "onPhotograph": (*start, end[0] - start[0], end[1] - start[1]),
            "cells": None if is_endless else list(map(str, board.window)),
        }

    to_css = _CSS_DPI / setup.dpi if setup.physical else 1
    size = {"width": page.width * to_css, "height": page.height * to_css}
    return size | {"physical": setup.physical, "boards": list(map(place, page.boards))}


def _find_values_in_effect(given: dict[str, Any], document: Document) -> Facts:
    """Returns what options came to that may have been left out."""
    panel, style = document.panel, document.panel.styles[0]
    theme, board = style.look.theme, panel.arrangement
    has_layout = board.mixed or "tiles" in given  # With enough tiles, all are of the least size.
    mixed_layout = "detail" if "image" in given else "scatter" if board.repeats else "focus"
    of_theme = "shape", "gap", "radius", "weight", "background", "ink", "palette"
    values = {name: getattr(theme, name) for name in of_theme} | {
        "theme": theme.name,
        "surround": (),
        "sizes": given.get("sizes", mixed_layout if has_layout else "one"),
        "size": f"{board.whole.rows}x{board.whole.cols}",
        "tiles": board.count if board.mixed or "image" in given else None,
        "hole": " ".join(f"{row},{col}" for row, col in board.holes[:8]),
        "dpi": document.setup.dpi,
    }
    if document.options.animate == "zoom":
        values |= {"size": "", "hole": "50%,50%", "tiles": given.get("tiles", USUAL_TILES)}
    return values | style.colours.list_choices(board, panel.view.window)


def _list_pointable(given: dict[str, Any], document: Document, layout: str) -> list[str]:
    """Returns the options that a click on the picture can set."""
    board, is_mosaic, is_solved = document.panel.arrangement, "image" in given, "input" not in given
    if document.options.animate == "zoom":
        return ["toward" if "toward" in given else "hole"]
    has_focus = layout not in ("one", "detail") and LAYOUTS.find(layout).toward
    # Where no size is given, one is chosen that has room for a hole.
    has_hole = not board.region and (len(board.holes) == 1 or "size" not in given)
    rows = (
        ("detail", is_solved and layout == "detail"),
        ("toward", is_solved and has_focus),
        ("hole", is_solved and has_hole and (not is_mosaic or "hole" in given)),
        ("mark", "mark" in given or ("size" in given and not (board.mixed or is_mosaic))),
    )
    return [name for name, can in rows if can]
