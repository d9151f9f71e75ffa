"""SVG. The only module that uses svgwrite."""

import hashlib
from functools import lru_cache
from typing import Any, BinaryIO

import numpy as np
import svgwrite

from ..scene.items import Board, Glyph, Page, Placed, Rules, Scene, Shape, Text
from ..scene.paths import Path, points
from .blocks import by_stamp, find_blocks
from .decimals import number
from .registry import Traits

_UNITS = 1000  # To a cell and to an em, so that outlines are written in whole numbers.
_LONG_STAMP = 400  # From this many characters a stamp is referred to, not repeated.

# Stands for the prefix of every id until the content's hash is known. XML cannot hold it,
# so neither can the scene's text.
_PREFIX = "\x01"


@Traits(media_type="image/svg+xml", max_repeating_cells=4096**2)
def write_svg(scene: Scene, stream: BinaryIO) -> None:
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
        size = [
            f"{number(side / scene.dpi * 25.4)}mm" if scene.physical else number(side)
            for side in sides
        ]
        view_box = "0 0 " + " ".join(map(number, sides))
        self._svg = svgwrite.Drawing(size=size, viewBox=view_box, debug=False)
        self._ids: dict[object, str] = {}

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
        return str(svg.tostring())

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
                    group.add(self._path(_absolute(item.path), item, 1))
                case Rules(boxes, colour) if boxes:
                    corners = ([number(v) for v in (*box, -box.width)] for box in boxes)
                    data = "".join("M{} {}h{}v{}h{}z".format(*values) for values in corners)
                    group.add(svg.path(data, fill=colour))
        return group

    def _board(self, board: Board, page: Page) -> Any:
        svg = self._svg
        group = svg.g(transform=_transform(board.x, board.y, board.cell))
        size = board.window.cols * _UNITS, board.window.rows * _UNITS
        if board.ground and board.ground != page.background:
            group.add(svg.rect(size=size, fill=board.ground))
        tiles = group.add(svg.g())
        if board.window != board.tiling._whole:
            clip = svg.clipPath()
            clip.add(svg.rect(size=size))
            tiles["clip-path"] = f"url({self._define(clip, clip)})"
        if board.seamless:
            tiles["shape-rendering"] = "crispEdges"
        blocks, loose = find_blocks(board)
        for block in blocks:
            content = self._stamped(board, block.content, svg.g())
            link = self._define(content, content)
            for row, col in block.uses:
                tiles.add(svg.use(link, (col * _UNITS, row * _UNITS)))
        self._stamped(board, loose, tiles)
        return group

    def _stamped(self, board: Board, placed: Placed, group: Any) -> Any:
        for index, spots in by_stamp(placed):
            stamp = board.stamps[index]
            outlines = [_relative(shape.path) for shape in stamp.shapes]
            if len(spots) > 16 and sum(len(rest) for _, rest in outlines) > _LONG_STAMP:
                if stamp not in self._ids:
                    single = Placed(*np.array([[0], [0], [index]]))
                    self._define(stamp, self._stamped(board, single, self._svg.g()))
                for x, y in (spots * _UNITS).tolist():
                    group.add(self._svg.use(self._ids[stamp], (x, y)))
                continue
            for shape, (start, rest) in zip(stamp.shapes, outlines, strict=True):
                starts = tuple((spots * _UNITS + start).ravel().tolist())
                group.add(self._path(f"M%d %d{rest}" * len(spots) % starts, shape, _UNITS))
        return group

    def _text(self, text: Text) -> Any:
        """Outlines, since only browsers load an embedded font. The words stay in the label."""
        group = self._svg.g(fill=text.colour, transform=_transform(text.x, text.y, text.size))
        group["aria-label"] = text.content
        for glyph, x, y in text.glyphs:
            if glyph.outline:
                group.add(self._svg.use(self._glyph(glyph), (round(x * _UNITS), round(y * _UNITS))))
        return group

    def _glyph(self, glyph: Glyph) -> str:
        if glyph not in self._ids:
            (x, y), rest = _relative(glyph.outline)
            self._define(glyph, self._svg.path(f"M{x} {y}{rest}"))
        return self._ids[glyph]

    def _path(self, data: str, shape: Shape, scale: float) -> Any:
        if not shape.stroke:
            return self._svg.path(data, fill=shape.colour)
        width = number(shape.stroke * scale)
        return self._svg.path(data, fill="none", stroke=shape.colour, stroke_width=width)

    def _define(self, key: object, element: Any) -> str:
        element["id"] = f"{_PREFIX}{len(self._ids)}"
        self._svg.defs.add(element)
        self._ids[key] = f"#{element['id']}"
        return self._ids[key]


def _transform(x: float, y: float, unit: float) -> str:
    return f"translate({number(x)} {number(y)}) scale({number(unit / _UNITS, 12)})"


def _absolute(path: Path) -> str:
    return "".join(step[0] + " ".join(map(number, step[1:])) for step in path)


@lru_cache(maxsize=1024)
def _relative(path: Path) -> tuple[tuple[int, int], str]:
    """A path's first point and the steps from there, so that one string serves every copy."""
    if not path:
        return (0, 0), ""
    steps = [[(round(x * _UNITS), round(y * _UNITS)) for x, y in points(step)] for step in path]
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
    return first, "".join(data)
