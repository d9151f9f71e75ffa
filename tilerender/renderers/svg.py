"""SVG. The only module that uses svgwrite."""

from __future__ import annotations

import base64
import hashlib
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np
import svgwrite

from ..model.tiles import Array
from ..scene.board import Board
from ..scene.items import Bitmap, Rules, Shape, Text
from ..scene.outlines import Outline
from ..scene.page import Page, Scene, unknown_item
from ..scene.paths import Box, Path, points
from ..styling.colours import Colour
from .blocks import Run, cells_to_a_unit, find_blocks, part_by_box, runs
from .decimals import number, path_data
from .registry import Traits

if TYPE_CHECKING:
    from ..fonts.font import Glyph

_UNITS = 1000  # To a cell and to an em, so that outlines are written in whole numbers.
_LONG_OUTLINE = 400  # From this many characters an outline is referred to, not repeated.
_BRIEF_FROM_TILES = 20_000
_BRIEF_UNITS = 100
_OVERHANG = 0.01  # Of the page's width.

# Stands for the prefix of every id until the content's hash is known. XML cannot hold it,
# so neither can the scene's text.
_PREFIX = "\x01"
_MARKUP = "\x02"  # Likewise for tiles, which are too many to make an element of each.


@Traits(
    media_type="image/svg+xml", sizes=True, bitmaps=True, dark=True, max_repeating_cells=4096**2
)
def write_svg(scene: Scene, stream: BinaryIO) -> None:
    if scene.editable:
        from .svg_editable import editable_markup

        markup = "\n".join(editable_markup(scene, _size(scene)))
    else:
        markup = _Document(scene).markup()
    # Salted with the content, so that different figures can stand inline on one page.
    prefix = "t" + hashlib.sha256(markup.encode()).hexdigest()[:8] + "-"
    stream.write(b'<?xml version="1.0" encoding="utf-8"?>\n')
    stream.write(markup.replace(_PREFIX, prefix).encode() + b"\n")


class _Document:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        page = scene.pages[0]
        sides = page.width, page.height
        view_box = "0 0 " + " ".join(map(number, sides))
        self._svg = svgwrite.Drawing(size=_size(scene), viewBox=view_box, debug=False)
        self._ids: dict[object, str] = {}
        self._markups: list[str] = []

    def markup(self) -> str:
        scene, svg = self._scene, self._svg
        svg.update({"role": "img", "aria-label": scene.description})
        svg.update({"stroke-linecap": "round", "stroke-linejoin": "round"})
        svg.set_desc(title=scene.title or scene.description, desc=scene.caption or None)
        light = svg.add(self._page(scene.pages[0]))
        if scene.dark:
            # Programs that ignore the style sheet go by the attribute, and show the light page.
            dark = svg.add(self._page(scene.dark))
            light["id"], dark["id"], dark["display"] = f"{_PREFIX}light", f"{_PREFIX}dark", "none"
            rules = f"#{_PREFIX}light{{display:none}}#{_PREFIX}dark{{display:inline}}"
            svg.defs.add(svg.style(f"@media (prefers-color-scheme:dark){{{rules}}}"))
        placeholder = re.compile(f'<g id="{_MARKUP}(\\d+)" ?/>')
        return placeholder.sub(lambda found: self._markups[int(found[1])], svg.tostring())

    def _page(self, page: Page) -> Any:
        svg, group = self._svg, self._svg.g()
        if page.background:
            # A little too large, so that no edge pixel is left half covered.
            size = number(page.width + 2), number(page.height + 2)
            group.add(svg.rect((-1, -1), size, fill=page.background))
        for item in page.items:
            match item:
                case Board():
                    group.add(self._board(item, page))
                case Text():
                    group.add(self._text(item))
                case Shape():
                    group.add(self._shape(item))
                case Rules(boxes, colour):
                    corners = ([number(v) for v in (*box, -box.width)] for box in boxes)
                    data = "".join("M{} {}h{}v{}h{}z".format(*values) for values in corners)
                    group.add(svg.path(data, fill=colour) if data else svg.g())
                case Bitmap(png, box):
                    uri = f"data:image/png;base64,{base64.b64encode(png).decode()}"
                    group.add(svg.image(uri, box[:2], box[2:], preserveAspectRatio="none"))
                case _:
                    unknown_item(item)
        return group

    def _board(self, board: Board, page: Page) -> Any:
        svg, board = self._svg, _overhang(board, page)
        units = _units_to_a_cell(board)
        group = svg.g(transform=_transform(board.x, board.y, board.cell / units))
        size = [number(side * units) for side in (board.window.cols, board.window.rows)]
        if board.ground and board.ground != page.background:
            group.add(svg.rect(size=size, fill=board.ground))
        tiles = group.add(svg.g())
        seen = board.seen_on(Box(0, 0, page.width, page.height))
        if board.cropped:  # For the width of strokes. Plotters ignore it, so paths are cut too.
            clip = svg.clipPath()
            clip.add(svg.rect(size=size))
            tiles["clip-path"] = f"url({self._define(clip, clip)})"
        if board.seamless:
            tiles["shape-rendering"] = "crispEdges"
        whole, cut = part_by_box(board, seen)
        if cut:
            tiles.add(self._group(self._tiles(board, cut)))
        blocks, loose = find_blocks(board, whole)
        for block in blocks:
            content = self._group(self._tiles(board, runs(board, block.content)))
            link = self._define(content, content)
            for row, col in block.uses:
                tiles.add(svg.use(link, (number(col * units), number(row * units))))
        tiles.add(self._group(self._tiles(board, runs(board, loose))))
        return group

    def _group(self, markup: Iterator[str]) -> Any:
        self._markups.append("".join(markup))
        group = self._svg.g()
        group.add(self._svg.g(id=f"{_MARKUP}{len(self._markups) - 1}"))
        return group

    def _tiles(self, board: Board, found: Iterable[Run]) -> Iterator[str]:
        units, brief = _units_to_a_cell(board), _is_brief(board)
        for outline, fill, cells in found:
            pens = _pens(outline, units, brief)
            spots = np.rint(cells * units).astype(np.int64)
            if len(spots) <= 16 or sum(len(pen.path.steps) for pen in pens) <= _LONG_OUTLINE:
                yield from _paths(pens, outline.colours(fill), spots)
                continue
            if (key := (pens, outline.colours(fill))) not in self._ids:
                self._define(key, self._group(_paths(*key, np.zeros((1, 2), int))))
            use = f'<use xlink:href="{self._ids[key]}" x="%d" y="%d"/>'
            yield use * len(spots) % tuple(spots.ravel().tolist())

    def _text(self, text: Text) -> Any:
        """Outlines, since only browsers load an embedded font. The words stay in the label."""
        group = self._svg.g(
            fill=text.colour, transform=_transform(text.x, text.y, text.size / _UNITS)
        )
        group["aria-label"] = text.content
        for glyph, x, y in text.glyphs:
            if glyph.outline:
                group.add(self._svg.use(self._glyph(glyph), (round(x * _UNITS), round(y * _UNITS))))
        return group

    def _glyph(self, glyph: Glyph) -> str:
        if glyph not in self._ids:
            (x, y), rest, _ = _relative(glyph.outline, _UNITS)
            self._define(glyph, self._svg.path(f"M{x} {y}{rest}"))
        return self._ids[glyph]

    def _shape(self, shape: Shape) -> Any:
        data = path_data(shape.path)
        if not shape.stroke:
            return self._svg.path(data, fill=shape.colour)
        return self._svg.path(
            data, fill="none", stroke=shape.colour, stroke_width=number(shape.stroke)
        )

    def _define(self, key: object, element: Any) -> str:
        element["id"] = f"{_PREFIX}{len(self._ids)}"
        self._svg.defs.add(element)
        self._ids[key] = f"#{element['id']}"
        return self._ids[key]


def _overhang(board: Board, page: Page) -> Board:
    """A repeat that covers the page is drawn a little past it. At any zoom the viewer's own edge
    then cuts it, and no half-covered pixels make a line between copies."""
    box, reach = board.box.grown(0.5), math.ceil(_OVERHANG * page.width / board.cell)
    covers = box.holds(0, 0) and box.holds(page.width, page.height)
    if not (board.arrangement.repeats and covers):
        return board
    shift = -reach * board.cell
    return replace(board, window=board.window.grown(reach)).placed(1, shift, shift)


def _size(scene: Scene) -> list[str]:
    sides = scene.pages[0].width, scene.pages[0].height
    return [f"{number(s / scene.dpi * 25.4, 4)}mm" if scene.physical else number(s) for s in sides]


def _is_brief(board: Board) -> bool:
    """With so many tiles, bytes matter more than the fillet of an inner corner."""
    return min(board.window.area // 3, board.arrangement.count) >= _BRIEF_FROM_TILES


def _units_to_a_cell(board: Board) -> float:
    plain = all(layer.core for outline in board.outlines[:-1] for layer in outline.layers)
    brief = plain and _is_brief(board) and not board.arrangement.mixed
    return (_BRIEF_UNITS if brief else _UNITS) / cells_to_a_unit(board)


def _transform(x: float, y: float, unit: float) -> str:
    return f"translate({number(x)} {number(y)}) scale({number(unit, 12)})"


class _Relative(NamedTuple):
    """A path's first point and the steps from there, so that one string serves every copy."""

    start: tuple[int, int]
    steps: str
    end: tuple[int, int]


class _Pen(NamedTuple):
    path: _Relative
    attributes: str  # With {0} for the colour.


@lru_cache(maxsize=1024)
def _pens(outline: Outline, units: float, brief: bool) -> tuple[_Pen, ...]:
    units, pens = units * outline.scale, []
    for layer in outline.layers:
        path, width = layer.core if brief and layer.core else (layer.path, layer.stroke)
        fill = 'fill="none"' if layer.stroke else 'fill="{0}"'
        stroke = f' stroke="{{0}}" stroke-width="{number(width * units)}"' if width else ""
        pens.append(_Pen(_relative(path, units), fill + stroke))
    return tuple(pens)


def _paths(pens: tuple[_Pen, ...], colours: tuple[Colour, ...], spots: Array) -> Iterator[str]:
    """One path for each layer, which moves on from each copy to the next."""
    for ((start, steps, end), attributes), colour in zip(pens, colours, strict=True):
        moves = spots + start
        moves[1:] -= spots[:-1] + end
        data = f"m%d %d{steps}" * len(spots) % tuple(moves.ravel().tolist())
        yield f'<path d="{data}" {attributes.format(colour)}/>'


@lru_cache(maxsize=1024)
def _relative(path: Path, units: float) -> _Relative:
    if not path:
        return _Relative((0, 0), "", (0, 0))
    steps = [[(round(x * units), round(y * units)) for x, y in points(step)] for step in path]
    first = opened = here = steps[0][0]
    data = []
    for (command, *_), spots in zip(path[1:], steps[1:], strict=True):
        letter = command.lower()
        moves = [value for x, y in spots for value in (x - here[0], y - here[1])]
        if letter == "l" and 0 in moves:
            letter, moves = "v" if moves[1] else "h", [sum(moves)]
        data.append(letter + " ".join(map(str, moves)).replace(" -", "-"))
        here = spots[-1] if spots else opened
        opened = here if letter == "m" else opened
    return _Relative(first, "".join(data), here)
