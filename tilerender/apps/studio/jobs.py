"""What the workers do: draw a figure, describe it, and say what a click on it means.

Each worker keeps the stages of its last figure, for the next to reuse.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast

from ...base.errors import InputError, NoTilingError, collect_warnings
from ...base.reuse import Results, reusing
from ...colours.lab import as_colours
from ...draw.board import Board
from ...draw.scene import Group, Page
from ...figure.document import Document
from ...figure.kinds import default_theme
from ...figure.mosaic import Point
from ...figure.options.table import Options, parse_options
from ...figure.pipeline import build_document, foresee
from ...figure.previews import compose_preview, thumbnail, to_png
from ...figure.saving import prepare
from ...figure.scenes import compose_still
from ...geometry.paths import Box
from ...page.words import Words
from ...solving.endless import USUAL_TILES
from ...solving.sizes import LAYOUTS
from ...tiling.window import Cell, Window
from ..recipes import Recipe, digest
from .workers import Message

PASSED = {"passed": True}
_CHUNK_BYTES = 2**20
_COPIES, _MOST_COPIES = 2, 6

_results: Results = {}
_CSS_DPI = 96
_MM_TO_AN_INCH = 25.4
POINTABLE = "hole", "toward", "detail", "crop", "mark"


def draw_preview(recipe: Recipe, width: float, height: float) -> Iterator[Message]:
    """Draws the whole page, as large as fits that many pixels."""
    with collect_warnings() as warnings:
        page = compose_preview(document := _build(recipe))
        shown = _repeat_unit(document, page)
        png = to_png(shown.scaled(min(width / shown.width, height / shown.height)))
    facts = _describe(recipe.options, document, page, shown)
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
    if option == "mark":  # The user may then make a note or an arrow of the new line.
        lines = recipe.options.get("mark", ""), "outline {},{}".format(*_find_cell(page, *drag[1]))
        yield {"value": "\n".join(line.strip() for line in lines if line)}
    else:
        yield {"value": _point_at(document, page, option, drag, sized="size" in recipe.options)}


def vet_figure(recipe: Recipe) -> Iterator[Message]:
    """Raises for whatever would stop a gallery before it began."""
    with collect_warnings():
        recipe.foresee()
    yield PASSED


def vet_file(recipe: Recipe) -> Iterator[Message]:
    """Reads the recipe's file as the command line would, under the same limits."""
    with collect_warnings(), suppress(NoTilingError):  # Other options may mend that.
        board, _ = foresee(parse_options(recipe.options))
        if "input" in recipe.options:  # Only then is it read.
            try:
                board.solve()
            except InputError:  # It may hold pieces of other shapes.
                foresee(parse_options(recipe.options | {"pieces": "any"}))[0].solve()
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
    down, across = (min(_COPIES * unit.longer_side // side, _MOST_COPIES) for side in unit.shape)
    window = Window(0, 0, down * unit.rows, across * unit.cols)
    paper = across * page.width, down * page.height
    copies = replace(document, setup=replace(setup, paper=paper), words=Words())
    return compose_still(copies.with_view(window=window))


def _build(recipe: Recipe) -> Document:
    global _results
    with reusing(_results) as _results:
        return build_document(parse_options(recipe.options))


def _describe(given: dict[str, Any], document: Document, page: Page, shown: Page) -> dict[str, Any]:
    """`page` is what a file would hold. What is `shown` may be several copies of that."""
    setup, in_effect = document.setup, _find_values_in_effect(given, document)
    to_css = _CSS_DPI / setup.dpi if setup.physical else 1
    if setup.physical:
        size = "{:.0f} × {:.0f} mm".format(
            *(side / setup.dpi * _MM_TO_AN_INCH for side in (page.width, page.height))
        )
    else:
        size = "{:,} × {:,} px".format(*page.pixels)
    copies = round(shown.width / page.width), round(shown.height / page.height)
    repeated = "" if shown is page else " · shown {} × {}".format(*copies)
    has_places = page.boards and not document.panel.arrangement.repeats
    return {
        "alt": document.description,
        "summary": f"{size} · {document.panel.arrangement.count:,} tiles{repeated}",
        "physical": setup.physical,
        "width": shown.width * to_css,
        "height": shown.height * to_css,
        "plays": bool(document.panel.sequence.in_frames),
        "blends": not in_effect["surround"] and _blends_palette(document),
        "usualTheme": default_theme(Options(**given)),
        "inEffect": in_effect,
        "essentials": _list_essentials(given, document),
        "pointable": _list_pointable(given, document, in_effect["sizes"]) if has_places else [],
    }


def _blends_palette(document: Document) -> bool:
    """Tells whether a colouring gives tiles other colours than the palette's own."""
    look = document.panel.look
    if look.paint.pictorial:
        return False
    return not set(as_colours(look.paint.rgb[: look.paint.faded or None])) <= {*look.theme.palette}


def _find_values_in_effect(given: dict[str, Any], document: Document) -> dict[str, Any]:
    """Returns what options came to that may have been left out."""
    panel, style = document.panel, document.panel.styles[0]
    theme, board = style.look.theme, panel.arrangement
    has_layout = board.mixed or "tiles" in given  # With enough tiles, all are of the least size.
    mixed_layout = "detail" if "image" in given else "scatter" if board.repeats else "focus"
    usual_layout = mixed_layout if has_layout else "one"
    values = {
        name: getattr(theme, name) for name in ("shape", "gap", "radius", "background", "ink")
    }
    values |= {
        "theme": theme.name,
        "palette": theme.palette,
        "surround": (),
        "sizes": given.get("sizes", usual_layout),
        "size": f"{board.whole.rows}x{board.whole.cols}",
        "tiles": board.count if board.mixed or "image" in given else None,
        "hole": " ".join(f"{row},{col}" for row, col in board.holes[:8]),
        "dpi": document.setup.dpi,
    }
    if panel.sequence.in_frames == "zoom":
        values |= {"size": "", "hole": "50%,50%", "tiles": given.get("tiles", USUAL_TILES)}
    values |= style.colours.list_choices(board, panel.view.window)
    return values | {name: given[name] for name in given.keys() & {"colouring"}}


def _list_essentials(given: dict[str, Any], document: Document) -> list[str]:
    """Returns the few options that matter most for this kind of figure, in order."""
    panel, shaped = document.panel, "word" in given or "region" in given
    rows = (
        ("repeat" in given, "repeat size"),
        ("image" in given, "image"),
        ("word" in given, "word font edge align letter_spacing"),
        ("region" in given, "region edge invert"),
        (True, "title"),
        ("animate" in given, "animate frame_ms"),
        ("paper" in given, "subtitle caption"),
        (panel.arrangement.recursion and "paper" not in given, "size hole steps labels mark"),
        (True, "paper"),
        ("paper" in given, "landscape"),
        (panel.arrangement.repeats, "cell"),
        (True, "palette background ink"),
        (shaped, "surround"),
        (True, "looks"),  # The page puts its pickers here.
        (panel.arrangement.mixed or "image" in given or "tiles" in given, "tiles"),
        (not panel.arrangement.recursion, "seed"),
        ("image" in given, "tones detail crop"),
        ("paper" in given, "font logo"),
    )
    listed = dict.fromkeys(name for fits, names in rows if fits for name in names.split())
    is_wordless = panel.arrangement.repeats and "paper" not in given
    return [name for name in listed if not (is_wordless and name in ("title", "ink"))]


def _list_pointable(given: dict[str, Any], document: Document, layout: str) -> list[str]:
    """Returns the options that a click on the picture can set."""
    board, is_mosaic, is_solved = document.panel.arrangement, "image" in given, "input" not in given
    if document.panel.sequence.in_frames == "zoom":
        return ["toward" if "toward" in given else "hole"]
    has_focus = layout not in ("one", "detail") and LAYOUTS.find(layout).toward
    # Where no size is given, one is chosen that has room for a hole.
    has_hole = not board.region and (len(board.holes) == 1 or "size" not in given)
    rows = (
        ("detail", is_solved and layout == "detail"),
        ("toward", is_solved and has_focus),
        ("crop", is_mosaic),
        ("hole", is_solved and has_hole and (not is_mosaic or "hole" in given)),
        ("mark", "mark" in given or not (board.mixed or is_mosaic or "paper" in given)),
    )
    return [name for name, can in rows if can]


def _point_at(document: Document, page: Page, option: str, drag: list[Point], sized: bool) -> str:
    """The `drag` is a start and an end, in shares of the page. `sized` means a size was given."""
    whole, colours = document.panel.arrangement.whole, document.panel.styles[0].colours
    cells = [_find_cell(page, *point) for point in drag]
    if document.panel.sequence.in_frames == "zoom":  # Its hole has a place in the picture.
        whole, sized = document.panel.view.window, False
        cells = [(row - whole.row, col - whole.col) for row, col in cells]
    shares = [((row + 0.5) / whole.rows, (col + 0.5) / whole.cols) for row, col in cells]
    if option in ("hole", "toward"):
        # A board that is chosen to suit the page changes with it, so a cell would wander.
        return "{},{}".format(*cells[1]) if sized else "{:.1%},{:.1%}".format(*shares[1])
    if not document.panel.look.paint.pictorial:
        raise InputError(f"{option} needs an image")
    start, end = (colours.find_in_picture(point, whole) for point in shares)
    if option == "detail":
        return "{:.1%},{:.1%}".format(*end)
    (top, bottom), (left, right) = (
        sorted(round(share, 3) for share in pair) for pair in zip(start, end, strict=True)
    )
    return f"{top:.1%},{left:.1%},{bottom - top:.1%}x{right - left:.1%}"


def _find_cell(page: Page, down: float, across: float) -> Cell:
    """Returns the nearest cell of the nearest board."""
    if not page.boards:
        raise InputError("this page shows no board to point at")
    x, y = across * page.width, down * page.height
    board = min(page.boards, key=lambda each: _measure_distance(each, x, y))
    row, col, rows, cols = board.window
    return (
        row + _count_cells((y - board.y) / board.box.height, rows),
        col + _count_cells((x - board.x) / board.box.width, cols),
    )


def _count_cells(share: float, cells: int) -> int:
    return min(max(int(Fraction(share) * cells), 0), cells - 1)


def _measure_distance(board: Board, x: float, y: float) -> float:
    left, top, width, height = board.box
    return max(left - x, x - left - width, top - y, y - top - height)
