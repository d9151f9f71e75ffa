"""SVG: compact by default, or with layers, an element for each tile and live text.

svgwrite makes the elements. Tiles are too many for that, so their paths are written from templates.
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
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np
import svgwrite

from ..base.errors import LimitError
from ..colours.values import Colour
from ..draw.board import Board
from ..draw.items import Bitmap, Role, Rules, Shape, Text
from ..draw.outlines import Outline, crop_outline
from ..draw.scene import Item, Page, Scene, unknown_item
from ..geometry.paths import Box, Path, points
from ..tiling.tiles import Array
from .registry import Traits
from .vectors import Run, cells_to_a_unit, find_blocks, number, part_by_box, path_data, runs

if TYPE_CHECKING:
    from ..text.font import Glyph

MAX_EDITABLE_TILES = 100_000
_UNITS = 1000  # To a cell and to an em, so that outlines are written in whole numbers.
_LONG_OUTLINE = 400  # From this many characters an outline is referred to, not repeated.
_BRIEF_FROM_TILES = 20_000
_BRIEF_UNITS = 100
_OVERHANG = 0.01  # Of the page's width.
_MOST_COLOUR_LAYERS = 32
_USE = '<use xlink:href="%s" x="%s" y="%s"/>'
_LAYERS: dict[Role, str] = {
    "ground": "Ground",
    "tile": "Tiles",
    "mark": "Marks",
    "words": "Words",
    "engraving": "Engrave",
    "cut": "Cut",
}


@Traits(
    media_type="image/svg+xml", sizes=True, bitmaps=True, dark=True, max_repeating_cells=4096**2
)
def write_svg(scene: Scene, stream: BinaryIO) -> None:
    document = _EditableDocument(scene) if scene.editable else _CompactDocument(scene)
    markup = _enclose(document.svg, document.write_content())
    stream.write(b'<?xml version="1.0" encoding="utf-8"?>\n' + markup.encode() + b"\n")


class _Document:
    """The root element, and the items that both forms write alike."""

    def __init__(self, scene: Scene) -> None:
        self.scene, sides = scene, (scene.pages[0].width, scene.pages[0].height)
        size = [
            f"{number(s / scene.dpi * 25.4, 4)}mm" if scene.physical else number(s) for s in sides
        ]
        self.svg = svgwrite.Drawing(
            size=size, viewBox="0 0 " + " ".join(map(number, sides)), debug=False
        )
        self.svg.update({"role": "img", "aria-label": scene.description})
        self.svg.update({"stroke-linecap": "round", "stroke-linejoin": "round"})
        self.svg.elements.clear()  # The definitions are not known yet.
        self.svg.set_desc(title=scene.title or scene.description, desc=scene.caption or None)

    def write_board(self, board: Board, page: Page) -> str:
        raise NotImplementedError

    def write_text(self, text: Text) -> str:
        raise NotImplementedError

    def write_item(self, item: Item, page: Page) -> str:
        match item:
            case Board():
                return self.write_board(item, page)
            case Text():
                return self.write_text(item)
            case Shape():
                return _write_path(path_data(item.path), item)
            case Rules(boxes, colour):
                corners = ([number(v) for v in (*box, -box.width)] for box in boxes)
                data = "".join("M{} {}h{}v{}h{}z".format(*values) for values in corners)
                return _write_path(data, Shape((), colour))
            case Bitmap(png, (x, y, width, height)):
                uri = f"data:image/png;base64,{base64.b64encode(png).decode()}"
                image = self.svg.image(uri, (x, y), (width, height), preserveAspectRatio="none")
                return str(image.tostring())
            case _:
                unknown_item(item)


class _CompactDocument(_Document):
    """Whatever repeats is defined once."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._definitions: dict[str, str] = {}  # By id.
        self._glyphs: dict[Glyph, str] = {}
        page = scene.pages[0]
        self._salt = repr(
            (scene.description, page.width, page.height, [b.fills for b in page.boards[:1]])
        )
        self._salt = hashlib.sha256(self._salt.encode(errors="replace")).hexdigest()

    def write_content(self) -> Iterator[str]:
        svg, light = self.svg, self._write_page(self.scene.pages[0])
        if not self.scene.dark:
            return iter([_enclose(svgwrite.container.Defs(), self._definitions.values()), light])
        # Programs that ignore the style sheet go by the attribute, and show the light page.
        dark = self._write_page(self.scene.dark)
        light_id, dark_id = self._name(f"light{light}"), self._name(f"dark{dark}")
        rules = f"#{light_id}{{display:none}}#{dark_id}{{display:inline}}"
        style = svg.style(f"@media (prefers-color-scheme:dark){{{rules}}}").tostring()
        return iter(
            [
                _enclose(svgwrite.container.Defs(), [*self._definitions.values(), style]),
                _enclose(svg.g(id=light_id), [light]),
                _enclose(svg.g(id=dark_id, display="none"), [dark]),
            ]
        )

    def _write_page(self, page: Page) -> str:
        parts = [self.write_item(item, page) for item in page.items]
        if page.background:  # It is a little too large, so that no edge pixel is half covered.
            size = number(page.width + 2), number(page.height + 2)
            parts.insert(0, self.svg.rect((-1, -1), size, fill=page.background).tostring())
        return "".join(parts)

    def write_board(self, board: Board, page: Page) -> str:
        svg, board = self.svg, _overhang(board, page)
        units = _units_to_a_cell(board)
        group = svg.g(transform=_transform(board.x, board.y, board.cell / units))
        size = [number(side * units) for side in (board.window.cols, board.window.rows)]
        if board.ground and board.ground != page.background:
            group.add(svg.rect(size=size, fill=board.ground))
        tiles = svg.g()
        if board.cropped:  # For the width of strokes. Plotters ignore it, so paths are cut too.
            tiles["clip-path"] = (
                f"url({self._define(svg.clipPath(), svg.rect(size=size).tostring())})"
            )
        if board.seamless:
            tiles["shape-rendering"] = "crispEdges"
        whole, cut = part_by_box(board, board.seen_on(Box(0, 0, page.width, page.height)))
        parts = [self._write_tiles(board, cut)]
        blocks, loose = find_blocks(board, whole)
        for block in blocks:
            link = self._define(svg.g(), self._write_tiles(board, runs(board, block.content)))
            parts += (_USE % (link, number(c * units), number(r * units)) for r, c in block.uses)
        parts.append(self._write_tiles(board, runs(board, loose)))
        return _enclose(group, [_enclose(tiles, parts)])

    def _write_tiles(self, board: Board, found: Iterable[Run]) -> str:
        units, brief, parts = _units_to_a_cell(board), _is_brief(board), list[str]()
        for outline, fill, cells in found:
            pens, spots = _pens(outline, units, brief), np.rint(cells * units).astype(np.int64)
            if len(spots) <= 16 or sum(len(pen.path.steps) for pen in pens) <= _LONG_OUTLINE:
                parts += _paths(pens, outline.colours(fill), spots)
                continue
            tile = "".join(_paths(pens, outline.colours(fill), np.zeros((1, 2), int)))
            use = _USE % (self._define(self.svg.g(), tile), "%d", "%d")
            parts.append(use * len(spots) % tuple(spots.ravel().tolist()))
        return "".join(parts)

    def write_text(self, text: Text) -> str:
        """Outlines, since only browsers load an embedded font. The words stay in the label."""
        group = self.svg.g(
            fill=text.colour, transform=_transform(text.x, text.y, text.size / _UNITS)
        )
        group["aria-label"] = text.content
        uses = (
            _USE % (self._define_glyph(glyph), round(x * _UNITS), round(y * _UNITS))
            for glyph, x, y in text.glyphs
            if glyph.outline
        )
        return _enclose(group, uses)

    def _define_glyph(self, glyph: Glyph) -> str:
        if glyph not in self._glyphs:
            (x, y), rest, _ = _relative(glyph.outline, _UNITS)
            path = self.svg.path(data := f"M{x} {y}{rest}", id=self._name(data))
            self._definitions[path["id"]], self._glyphs[glyph] = path.tostring(), f"#{path['id']}"
        return self._glyphs[glyph]

    def _define(self, element: Any, content: str) -> str:
        """Returns a link to the element, with that content."""
        element["id"] = id = self._name(element.elementname + content)
        self._definitions[id] = _enclose(element, [content])
        return f"#{id}"

    def _name(self, content: str) -> str:
        """An id follows from the figure and the content, so that figures can share a page."""
        return "t" + hashlib.sha256((self._salt + content).encode()).hexdigest()[:12]


class _EditableDocument(_Document):
    """For a drawing program. Each role has a layer."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.svg["xmlns:inkscape"] = "http://www.inkscape.org/namespaces/inkscape"
        self._panels = 0

    def write_content(self) -> Iterator[str]:
        page, layers = self.scene.pages[0], defaultdict[Role, list[str]](list)
        grounds = [(Box(0, 0, page.width, page.height), page.background)]
        grounds += ((b.box, b.ground) for b in page.boards if b.ground != page.background)
        under = [Rules((box,), colour, "ground") for box, colour in grounds if colour]
        # A board's own ground lies over its frame, and over the colour that it is mounted on.
        for item in (*under[: bool(page.background)], *page.items, *under[bool(page.background) :]):
            layers[item.role].append(self.write_item(item, page))
        for role, name in _LAYERS.items():
            yield self._write_layer(name.lower(), name, layers[role])

    def _write_layer(self, id: str, name: str, content: list[str]) -> str:
        layer = self.svg.g(id=id, **{"inkscape:groupmode": "layer", "inkscape:label": name})
        return "\n" + _enclose(layer, ["\n".join(["", *content, ""])]) if any(content) else ""

    def write_board(self, board: Board, page: Page) -> str:
        self._panels += not board.part
        prefix = f"panel-{self._panels}-" if self._panels > 1 else ""
        by_colour = _write_each_tile(board, Box(0, 0, page.width, page.height), prefix)
        if len(by_colour) > _MOST_COLOUR_LAYERS:
            return "\n".join(tile for tiles in by_colour.values() for tile in tiles)
        ending = f"-{board.part}" if board.part else ""
        return "".join(
            self._write_layer(f"{prefix}tiles-{colour[1:]}{ending}", f"Tiles {colour}", tiles)
            for colour, tiles in by_colour.items()
        )

    def write_text(self, text: Text) -> str:
        from ..text.directions import is_backward

        backward = is_backward(text.content)
        names = dict.fromkeys(glyph.family.replace("'", "") for glyph, *_ in text.glyphs)
        families = [f"'{name}'" for name in (*names, "Fira Sans") if name]
        element = self.svg.text(
            text.content,
            (number(text.x + text.align * text.width), number(text.y)),
            font_family=", ".join([*families, "sans-serif"]),
            font_size=number(text.size),
            font_weight=700 if text.bold else 500 if text.medium else 400,
            text_anchor={0: "start", 0.5: "middle", 1: "end"}[abs(backward - text.align)],
            direction="rtl" if backward else "ltr",
            fill=text.colour,
        )
        element["xml:space"] = "preserve"
        return str(element.tostring())


def _write_each_tile(board: Board, paper: Box, prefix: str) -> dict[str, list[str]]:
    """Returns an element for each tile, by colour. Cells that await a tile come under "#blank"."""
    tiles, _ = board.tiles()
    if len(tiles) > MAX_EDITABLE_TILES:
        raise LimitError(
            f"an editable SVG holds up to {MAX_EDITABLE_TILES:,} tiles; leave --editable out, or "
            "draw a part with --window"
        )
    numbers, seen = (board.arrangement.positions(tiles) + 1).tolist(), board.seen_on(paper)
    by_colour, copies = defaultdict[str, list[str]](list), Counter[int]()
    placements = np.column_stack(board.placements()).tolist()
    for (row, col, index, paint), tile in zip_longest(placements, numbers):
        outline = board.outlines[index]
        if not (
            seen.holds(col, row) and seen.holds(col + 2 * outline.scale, row + 2 * outline.scale)
        ):
            outline = crop_outline(outline, col, row, seen)
        x, y = board.x + col * board.cell, board.y + row * board.cell
        parts = [
            _write_path(f"M{number(x + left)} {number(y + top)}{steps}", shape)
            for left, top, steps, shape in _prepare_layers(outline, board.fills[paint], board.cell)
        ]
        copies[tile] += 1  # A repeat shows a tile more than once, and no two may share an id.
        copy = f"-{copies[tile]}" if copies[tile] > 1 else ""
        name = f' id="{prefix}tile-{tile}{copy}"' if tile else ""
        if parts:
            element = (
                f"<g{name}>{''.join(parts)}</g>" if parts[1:] else f"<path{name}{parts[0][5:]}"
            )
            by_colour[board.fills[paint] if tile else "#blank"].append(element)
    return by_colour


@lru_cache(maxsize=4096)
def _prepare_layers(
    outline: Outline, fill: Colour, cell: float
) -> list[tuple[float, float, str, Shape]]:
    """Returns where each layer starts, its steps from there, and its colour and stroke."""
    layers = []
    for shape in outline.paint_with(fill).shapes:
        (x, y), steps = _trace_in_pixels(shape.path, cell)
        layers.append((x, y, steps, Shape((), shape.colour, shape.stroke * cell)))
    return layers


@lru_cache(maxsize=1024)
def _trace_in_pixels(path: Path, cell: float) -> tuple[tuple[float, float], str]:
    (x, y), steps, _ = _relative(path, cell * _UNITS)
    return (x / _UNITS, y / _UNITS), re.sub(r"\d+", lambda n: number(int(n[0]) / _UNITS), steps)


def _write_path(data: str, pen: Shape) -> str:
    if not pen.stroke:
        return f'<path d="{data}" fill="{pen.colour}"/>' if data else ""
    return (
        f'<path d="{data}" fill="none" stroke="{pen.colour}" stroke-width="{number(pen.stroke)}"/>'
    )


def _enclose(element: Any, content: Iterable[str]) -> str:
    """Returns an element of svgwrite's, with this markup after whatever it holds."""
    end = f"</{element.elementname}>"
    start = element.tostring()
    start = start.removesuffix(end) if start.endswith(end) else start.removesuffix(" />") + ">"
    return "".join([start, *content, end])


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
