"""Compact SVG, in which whatever repeats is defined once.

It is written as text, since tiles are too many to make an element of each.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from ...colours.values import Colour
from ...draw.board import Board
from ...draw.items import Text
from ...draw.outlines import Outline
from ...draw.scene import Item, Page, Scene
from ...geometry.paths import Box
from ...tiling.tiles import Array
from ..registry import Traits
from ..vectors import Run, cells_to_a_unit, find_blocks, number, part_by_box, runs
from .elements import (
    Attributes,
    Relative,
    describe_box,
    describe_item,
    describe_root,
    trace_relative,
)

if TYPE_CHECKING:
    from ...text.font import Glyph

_UNITS = 1000  # To a cell and to an em, so that outlines are written in whole numbers.
_LONG_OUTLINE = 400  # From this many characters an outline is referred to, not repeated.
_BRIEF_FROM_TILES = 20_000
_BRIEF_UNITS = 100
_OVERHANG = 0.01  # Of the page's width.
_USE = '<use xlink:href="#%s" x="%s" y="%s"/>'
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}


@Traits(
    media_type="image/svg+xml", sizes=True, bitmaps=True, dark=True, max_repeating_cells=4096**2
)
def write_svg(scene: Scene, stream: BinaryIO) -> None:
    if scene.editable:
        from .editable import write_editable

        markup = write_editable(scene)
    else:
        markup = _Document(scene).write()
    stream.write(b'<?xml version="1.0" encoding="utf-8"?>\n' + markup.encode() + b"\n")


class _Document:
    def __init__(self, scene: Scene) -> None:
        self._scene, page = scene, scene.pages[0]
        self._definitions: dict[str, str] = {}  # By id.
        self._glyphs: dict[Glyph, str] = {}
        fills = [board.fills for board in page.boards[:1]]
        self._salt = hashlib.sha256(ascii((scene.description, page.pixels, fills)).encode())

    def write(self) -> str:
        scene, body = self._scene, self._write_page(self._scene.pages[0])
        head = _tag("title", {}, escape(scene.title or scene.description, quote=False))
        head += _tag("desc", {}, escape(scene.caption, quote=False)) if scene.caption else ""
        style = ""
        if scene.dark:
            # Programs that ignore the style sheet go by the attribute, and show the light page.
            dark = self._write_page(scene.dark)
            light_id, dark_id = self._name(f"light{body}"), self._name(f"dark{dark}")
            rules = f"#{light_id}{{display:none}}#{dark_id}{{display:inline}}"
            style = _tag("style", {}, f"@media (prefers-color-scheme:dark){{{rules}}}")
            body = _tag("g", {"id": light_id}, body)
            body += _tag("g", {"id": dark_id, "display": "none"}, dark)
        definitions = _tag("defs", {}, *self._definitions.values(), style)
        return _tag("svg", _NAMESPACES | describe_root(scene), head, definitions, body)

    def _write_page(self, page: Page) -> str:
        # The background is a little too large, so that no edge pixel is left half covered.
        paper = describe_box(Box(0, 0, page.width, page.height).grown(1))
        background = _tag("rect", {"fill": page.background} | paper) if page.background else ""
        return background + "".join(self._write_item(item, page) for item in page.items)

    def _write_item(self, item: Item, page: Page) -> str:
        if isinstance(item, Board):
            return self._write_board(_overhang(item, page), page)
        return self._write_text(item) if isinstance(item, Text) else _tag(*describe_item(item))

    def _write_board(self, board: Board, page: Page) -> str:
        units, tiles = _units_to_a_cell(board), Attributes()
        size = describe_box(Box(0, 0, board.window.cols * units, board.window.rows * units))
        has_ground = board.ground and board.ground != page.background
        ground = _tag("rect", {"fill": board.ground} | size) if has_ground else ""
        if board.cropped:  # For the width of strokes. Plotters ignore it, so paths are cut too.
            tiles["clip-path"] = f"url(#{self._define('clipPath', _tag('rect', size))})"
        if board.seamless:
            tiles["shape-rendering"] = "crispEdges"
        whole, cut = part_by_box(board, board.seen_on(Box(0, 0, page.width, page.height)))
        parts = [self._write_tiles(board, cut)]
        blocks, loose = find_blocks(board, whole)
        for block in blocks:
            id = self._define("g", self._write_tiles(board, runs(board, block.content)))
            parts += (_USE % (id, number(c * units), number(r * units)) for r, c in block.uses)
        parts.append(self._write_tiles(board, runs(board, loose)))
        place = {"transform": _transform(board.x, board.y, board.cell / units)}
        return _tag("g", place, ground, _tag("g", tiles, *parts))

    def _write_tiles(self, board: Board, found: Iterable[Run]) -> str:
        units, brief, parts = _units_to_a_cell(board), _is_brief(board), list[str]()
        for outline, fill, cells in found:
            pens, spots = _pens(outline, units, brief), np.rint(cells * units).astype(np.int64)
            if len(spots) <= 16 or sum(len(pen.path.steps) for pen in pens) <= _LONG_OUTLINE:
                parts += _paths(pens, outline.colours(fill), spots)
                continue
            tile = "".join(_paths(pens, outline.colours(fill), np.zeros((1, 2), int)))
            use = _USE % (self._define("g", tile), "%d", "%d")
            parts.append(use * len(spots) % tuple(spots.ravel().tolist()))
        return "".join(parts)

    def _write_text(self, text: Text) -> str:
        """Outlines, since only browsers load an embedded font. The words stay in the label."""
        uses = (
            _USE % (self._define_glyph(glyph), round(x * _UNITS), round(y * _UNITS))
            for glyph, x, y in text.glyphs
            if glyph.outline
        )
        place = _transform(text.x, text.y, text.size / _UNITS)
        return _tag(
            "g", {"aria-label": text.content, "fill": text.colour, "transform": place}, *uses
        )

    def _define_glyph(self, glyph: Glyph) -> str:
        if glyph not in self._glyphs:
            (x, y), rest, _ = trace_relative(glyph.outline, _UNITS)
            id = self._glyphs[glyph] = self._name(data := f"M{x} {y}{rest}")
            self._definitions[id] = _tag("path", {"d": data, "id": id})
        return self._glyphs[glyph]

    def _define(self, tag: str, content: str) -> str:
        id = self._name(tag + content)
        self._definitions[id] = _tag(tag, {"id": id}, content)
        return id

    def _name(self, content: str) -> str:
        """An id follows from the figure and the content, so that figures can share a page."""
        (digest := self._salt.copy()).update(content.encode())
        return f"t{digest.hexdigest()[:12]}"


def _tag(name: str, attributes: Attributes, *content: str) -> str:
    quoted = (
        f' {key}="{escape(value, quote=False).replace(chr(34), "&quot;")}"'
        for key, value in attributes.items()
    )
    return "".join([f"<{name}", *quoted, *([">", *content, f"</{name}>"] if content else ["/>"])])


def _overhang(board: Board, page: Page) -> Board:
    """A repeat that covers the page is drawn a little past it. At any zoom the viewer's own edge
    then cuts it, and no half-covered pixels make a line between copies."""
    box, reach = board.box.grown(0.5), math.ceil(_OVERHANG * page.width / board.cell)
    covers = box.holds(0, 0) and box.holds(page.width, page.height)
    if not (board.arrangement.repeats and covers):
        return board
    shift = -reach * board.cell
    return replace(board, window=board.window.grown(reach)).placed(1, shift, shift)


def _is_brief(board: Board) -> bool:
    """With so many tiles, bytes matter more than the fillet of an inner corner."""
    return min(board.window.area // 3, board.arrangement.count) >= _BRIEF_FROM_TILES


def _units_to_a_cell(board: Board) -> float:
    plain = all(layer.core for outline in board.outlines[:-1] for layer in outline.layers)
    brief = plain and _is_brief(board) and not board.arrangement.mixed
    return (_BRIEF_UNITS if brief else _UNITS) / cells_to_a_unit(board)


def _transform(x: float, y: float, unit: float) -> str:
    return f"translate({number(x)} {number(y)}) scale({number(unit, 12)})"


class _Pen(NamedTuple):
    path: Relative
    attributes: str  # With {0} for the colour.


@lru_cache(maxsize=1024)
def _pens(outline: Outline, units: float, brief: bool) -> tuple[_Pen, ...]:
    units, pens = units * outline.scale, []
    for layer in outline.layers:
        path, width = layer.core if brief and layer.core else (layer.path, layer.stroke)
        fill = 'fill="none"' if layer.stroke else 'fill="{0}"'
        stroke = f' stroke="{{0}}" stroke-width="{number(width * units)}"' if width else ""
        pens.append(_Pen(trace_relative(path, units), fill + stroke))
    return tuple(pens)


def _paths(pens: tuple[_Pen, ...], colours: tuple[Colour, ...], spots: Array) -> Iterator[str]:
    """One path for each layer, which moves on from each copy to the next."""
    for ((start, steps, end), attributes), colour in zip(pens, colours, strict=True):
        moves = spots + start
        moves[1:] -= spots[:-1] + end
        data = f"m%d %d{steps}" * len(spots) % tuple(moves.ravel().tolist())
        yield f'<path d="{data}" {attributes.format(colour)}/>'
