"""SVG in two forms.

The compact one defines whatever repeats once. It is written as text, since tiles are too many to
make an element of each. The editable one is for a drawing program, and goes through svgwrite.
"""

from __future__ import annotations

import base64
import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from html import escape
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, assert_never

import numpy as np

from ..colours.values import Colour
from ..draw.board import Board
from ..draw.items import Bitmap, Rules, Shape, Text
from ..draw.outlines import Outline, crop_outline
from ..draw.scene import Item, Page, Scene
from ..geometry.paths import Box, Path, join_paths, points
from ..text.directions import is_backward
from ..tiling.tiles import Array
from .registry import Traits
from .vectors import (
    Run,
    cells_to_a_unit,
    find_blocks,
    number,
    part_by_box,
    path_data,
    require_editable,
    runs,
)

if TYPE_CHECKING:
    from ..text.font import Glyph

_UNITS = 1000  # To a cell, an em or a pixel, so that outlines are traced in whole numbers.
_LONG_OUTLINE = 400  # From this many characters an outline is referred to, not repeated.
_BRIEF_FROM_TILES = 20_000
_BRIEF_UNITS = 100
_OVERHANG = 0.01  # Of the page's width.
_USE = '<use xlink:href="#%s" x="%s" y="%s"/>'
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}

_MOST_COLOUR_LAYERS = 32
_LAYERS = {
    "ground": "Ground",
    "tile": "Tiles",
    "mark": "Marks",
    "words": "Words",
    "engraving": "Engrave",
    "cut": "Cut",
}

Attributes = dict[str, Any]
_Pen = tuple["_Relative", str]  # A layer's path, and its attributes with {0} for the colour.


@Traits(
    media_type="image/svg+xml", sizes=True, bitmaps=True, dark=True, max_repeating_cells=4096**2
)
def write_svg(scene: Scene, stream: BinaryIO) -> None:
    markup = _write_editable(scene) if scene.editable else _Document(scene).write()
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
        return _tag("svg", _NAMESPACES | _describe_root(scene), head, definitions, body)

    def _write_page(self, page: Page) -> str:
        # The background is a little too large, so that no edge pixel is left half covered.
        paper = _describe_box(Box(0, 0, page.width, page.height).grown(1))
        background = _tag("rect", {"fill": page.background} | paper) if page.background else ""
        return background + "".join(self._write_item(item, page) for item in page.items)

    def _write_item(self, item: Item, page: Page) -> str:
        if isinstance(item, Board):
            return self._write_board(_overhang(item, page), page)
        return self._write_text(item) if isinstance(item, Text) else _tag(*_describe_item(item))

    def _write_board(self, board: Board, page: Page) -> str:
        units, tiles = _units_to_a_cell(board), Attributes()
        size = _describe_box(Box(0, 0, board.window.cols * units, board.window.rows * units))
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
            if len(spots) <= 16 or sum(len(path.steps) for path, _ in pens) <= _LONG_OUTLINE:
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
        label = {"aria-label": text.content, "fill": text.colour, "transform": place}
        return _tag("g", label, *uses)

    def _define_glyph(self, glyph: Glyph) -> str:
        if glyph not in self._glyphs:
            (x, y), rest, _ = _trace_relative(glyph.outline, _UNITS)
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


@lru_cache(maxsize=1024)
def _pens(outline: Outline, units: float, brief: bool) -> list[_Pen]:
    units, pens = units * outline.scale, []
    for layer in outline.layers:
        path, width = layer.core if brief and layer.core else (layer.path, layer.stroke)
        fill = 'fill="none"' if layer.stroke else 'fill="{0}"'
        stroke = f' stroke="{{0}}" stroke-width="{number(width * units)}"' if width else ""
        pens.append((_trace_relative(path, units), fill + stroke))
    return pens


def _paths(pens: list[_Pen], colours: tuple[Colour, ...], spots: Array) -> Iterator[str]:
    """One path for each layer, which moves on from each copy to the next."""
    for ((start, steps, end), attributes), colour in zip(pens, colours, strict=True):
        moves = spots + start
        moves[1:] -= spots[:-1] + end
        data = f"m%d %d{steps}" * len(spots) % tuple(moves.ravel().tolist())
        yield f'<path d="{data}" {attributes.format(colour)}/>'


def _write_editable(scene: Scene) -> str:
    """It has layers, an element for each tile, and live text."""
    import svgwrite
    from svgwrite.extensions import Inkscape

    page, svg = scene.pages[0], svgwrite.Drawing(debug=False)
    svg.update(_describe_root(scene))
    svg.set_desc(title=scene.title or scene.description)
    inkscape, paper, panel = Inkscape(svg), Box(0, 0, page.width, page.height), 0
    layers = {role: inkscape.layer(name, id=name.lower()) for role, name in _LAYERS.items()}
    grounds = [Rules((paper,), page.background, "ground")] if page.background else []
    for item in (*grounds, *page.items):
        if not isinstance(item, Board):
            layers[item.role].add(_make(svg, item))
            continue
        if item.ground and item.ground != page.background:
            layers["ground"].add(_make(svg, Rules((item.box,), item.ground)))
        panel += not item.part
        prefix, ending = f"panel-{panel}-" * (panel > 1), f"-{item.part}" * bool(item.part)
        by_colour = _make_tiles(svg, item, paper, prefix)
        for colour, tiles in by_colour.items():
            layer = layers["tile"]
            if len(by_colour) <= _MOST_COLOUR_LAYERS:
                id = f"{prefix}tiles-{colour[1:]}{ending}"
                layer = layer.add(inkscape.layer(f"Tiles {colour}", id=id))
            layer.elements += tiles
    svg.elements += (layer for layer in layers.values() if layer.elements)
    return str(svg.tostring())


def _make(svg: Any, item: Shape | Rules | Text | Bitmap) -> Any:
    if isinstance(item, Text):
        return _make_text(svg, item)
    name, attributes = _describe_item(item)
    if name == "path":
        return svg.path(**attributes)
    return svg.image(attributes.pop("xlink:href"), **attributes)


def _make_text(svg: Any, text: Text) -> Any:
    if not all(glyph.family for glyph, *_ in text.glyphs):  # No font can set a formula.
        return _make(svg, Shape(join_paths(shape.path for shape in text.shapes()), text.colour))
    backward, anchors = is_backward(text.content), ("start", "middle", "end")
    names = dict.fromkeys(glyph.family.replace("'", "") for glyph, *_ in text.glyphs)
    families = [f"'{name}'" for name in (*names, "Fira Sans") if name]
    return svg.text(
        text.content,
        (number(text.x + text.align * text.width), number(text.y)),
        font_family=", ".join([*families, "sans-serif"]),
        font_size=number(text.size),
        font_weight=700 if text.bold else 500 if text.medium else 400,
        text_anchor=anchors[:: -1 if backward else 1][int(2 * text.align)],
        direction="rtl" if backward else "ltr",
        fill=text.colour,
        **{"xml:space": "preserve"},
    )


def _make_tiles(svg: Any, board: Board, paper: Box, prefix: str) -> dict[str, list[Any]]:
    """Returns an element for each tile, by colour. Cells that await a tile come under "#blank"."""
    tiles, _ = board.tiles()
    require_editable(len(tiles))
    numbers, seen = (board.arrangement.positions(tiles) + 1).tolist(), board.seen_on(paper)
    by_colour, copies = defaultdict[str, list[Any]](list), Counter[int]()
    placements = np.column_stack(board.placements()).tolist()
    for (row, col, index, paint), tile in zip_longest(placements, numbers):
        outline, fill = crop_outline(board.outlines[index], col, row, seen), board.fills[paint]
        x, y = board.x + col * board.cell, board.y + row * board.cell
        unit, parts = board.cell * outline.scale, []
        for layer in outline.layers:
            left, top, steps = _trace(layer.path, unit)
            pen = _describe_pen(layer.colour(fill), layer.stroke * unit)
            parts.append(svg.path(f"M{number(x + left)} {number(y + top)}{steps}", **pen))
        if not parts:
            continue
        element = parts[0] if len(parts) == 1 else svg.g()
        if len(parts) > 1:
            element.elements += parts
        copies[tile] += 1  # A repeat shows a tile more than once, and no two may share an id.
        if tile:
            element["id"] = f"{prefix}tile-{tile}" + f"-{copies[tile]}" * (copies[tile] > 1)
        by_colour[fill if tile else "#blank"].append(element)
    return by_colour


@lru_cache(maxsize=1024)
def _trace(path: Path, cell: float) -> tuple[float, float, str]:
    """Returns where it starts and its steps from there, in pixels."""
    (x, y), steps, _ = _trace_relative(path, cell * _UNITS)
    return x / _UNITS, y / _UNITS, re.sub(r"\d+", lambda n: number(int(n[0]) / _UNITS), steps)


def _describe_root(scene: Scene) -> Attributes:
    width, height = sides = scene.pages[0].width, scene.pages[0].height
    size = [f"{number(s / scene.dpi * 25.4, 4)}mm" if scene.physical else number(s) for s in sides]
    return {
        "aria-label": scene.description,
        "height": size[1],
        "role": "img",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
        "viewBox": f"0 0 {number(width)} {number(height)}",
        "width": size[0],
    }


def _describe_item(item: Shape | Rules | Bitmap) -> tuple[str, Attributes]:
    """Returns the name and the attributes of its element."""
    match item:
        case Shape():
            return "path", {"d": path_data(item.path)} | _describe_pen(item.colour, item.stroke)
        case Rules(boxes, colour):
            corners = ([number(value) for value in (*box, -box.width)] for box in boxes)
            data = "".join("M{} {}h{}v{}h{}z".format(*values) for values in corners)
            return "path", {"d": data or "M0 0", "fill": colour}
        case Bitmap(png, box):
            uri = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            return "image", _describe_box(box) | {"preserveAspectRatio": "none", "xlink:href": uri}
        case _:
            assert_never(item)


def _describe_pen(colour: Colour, stroke: float) -> Attributes:
    line = {"fill": "none", "stroke": colour, "stroke-width": number(stroke)}
    return line if stroke else {"fill": colour}


def _describe_box(box: Box) -> Attributes:
    return dict(zip(box._fields, map(number, box), strict=True))


class _Relative(NamedTuple):
    """A path's first point and the steps from there, so that one string serves every copy."""

    start: tuple[int, int]
    steps: str
    end: tuple[int, int]


@lru_cache(maxsize=1024)
def _trace_relative(path: Path, units: float) -> _Relative:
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
