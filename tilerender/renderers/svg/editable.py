"""SVG for a drawing program, through svgwrite: layers, an element for each tile, and live text."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import numpy as np
import svgwrite
from svgwrite.extensions import Inkscape

from ...colours.values import Colour
from ...draw.board import Board
from ...draw.items import Role, Rules, Shape, Text
from ...draw.outlines import Outline, crop_outline
from ...draw.scene import Scene
from ...geometry.paths import Box, Path, join_paths
from ...text.directions import is_backward
from ..vectors import number, require_editable
from .elements import Attributes, describe_item, describe_pen, describe_root, trace_relative

_MOST_COLOUR_LAYERS = 32
_PLACES = 1000  # Lengths are written in thousandths of a pixel.
_LAYERS: dict[Role, str] = {
    "ground": "Ground",
    "tile": "Tiles",
    "mark": "Marks",
    "words": "Words",
    "engraving": "Engrave",
    "cut": "Cut",
}


def write_editable(scene: Scene) -> str:
    page, svg = scene.pages[0], svgwrite.Drawing(debug=False)
    svg.update(describe_root(scene))
    svg.set_desc(title=scene.title or scene.description)
    inkscape, paper, panel = Inkscape(svg), Box(0, 0, page.width, page.height), 0
    layers = {role: inkscape.layer(name, id=name.lower()) for role, name in _LAYERS.items()}
    grounds = [Rules((paper,), page.background, "ground")] if page.background else []
    for item in (*grounds, *page.items):
        if not isinstance(item, Board):
            layers[item.role].add(
                _make_text(svg, item) if isinstance(item, Text) else _make(svg, item)
            )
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


def _make(svg: Any, item: Any) -> Any:
    name, attributes = describe_item(item)
    if name == "path":
        return svg.path(**attributes)
    return svg.image(attributes.pop("xlink:href"), **attributes)


def _make_text(svg: Any, text: Text) -> Any:
    if not all(glyph.family for glyph, *_ in text.glyphs):  # No font can set a formula.
        return _make(svg, Shape(join_paths(shape.path for shape in text.shapes()), text.colour))
    backward = is_backward(text.content)
    names = dict.fromkeys(glyph.family.replace("'", "") for glyph, *_ in text.glyphs)
    families = [f"'{name}'" for name in (*names, "Fira Sans") if name]
    return svg.text(
        text.content,
        (number(text.x + text.align * text.width), number(text.y)),
        font_family=", ".join([*families, "sans-serif"]),
        font_size=number(text.size),
        font_weight=700 if text.bold else 500 if text.medium else 400,
        text_anchor={0: "start", 0.5: "middle", 1: "end"}[
            1 - text.align if backward else text.align
        ],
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
        parts = [
            svg.path(f"M{number(x + left)} {number(y + top)}{steps}", **pen)
            for left, top, steps, pen in _prepare_layers(outline, fill, board.cell)
        ]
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


@lru_cache(maxsize=4096)
def _prepare_layers(
    outline: Outline, fill: Colour, cell: float
) -> list[tuple[float, float, str, Attributes]]:
    """Returns where each layer starts, its steps from there, and its colour and stroke."""
    return [
        (*_trace(shape.path, cell), describe_pen(Shape((), shape.colour, shape.stroke * cell)))
        for shape in outline.paint_with(fill).shapes
    ]


@lru_cache(maxsize=1024)
def _trace(path: Path, cell: float) -> tuple[float, float, str]:
    (x, y), steps, _ = trace_relative(path, cell * _PLACES)
    return x / _PLACES, y / _PLACES, re.sub(r"\d+", lambda n: number(int(n[0]) / _PLACES), steps)
