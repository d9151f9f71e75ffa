"""SVG for a drawing program: named layers, an element for each tile, and live text."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from ..fonts.directions import is_backward
from ..model.errors import LimitError
from ..scene.board import Board
from ..scene.cropping import crop_outline
from ..scene.items import Bitmap, CutTile, Rules, Shape, Text
from ..scene.page import Page, Scene, unknown_item
from ..scene.paths import Box
from .decimals import number, path_data

MAX_TILES = 100_000
_MOST_COLOUR_LAYERS = 32
_NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)


def editable_markup(scene: Scene, size: list[str]) -> Iterator[str]:
    page = scene.pages[0]
    yield (
        f'<svg {_NAMESPACES} width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {number(page.width)} {number(page.height)}" role="img" '
        f'aria-label={quoteattr(scene.description)} stroke-linecap="round" stroke-linejoin="round">'
    )
    yield f"<title>{escape(scene.title or scene.description)}</title>"
    paper = Box(0, 0, page.width, page.height)
    layers: dict[str, list[str]] = {"Ground": [], "Tiles": [], "Marks": [], "Words": []}
    layers |= {"Engrave": [], "Cut": []}
    layers["Ground"] += _element(Rules((paper,), page.background)) if page.background else ()
    panel = 0
    for index, item in enumerate(page.items):
        if isinstance(item, Board):
            if item.ground and item.ground != page.background:
                layers["Ground"] += _element(Rules((item.box,), item.ground))
            panel += not item.piece
            layers["Tiles"] += _tiles(item, paper, f"panel-{panel}-" if panel > 1 else "")
        else:
            layers[_layer_of(page, index)] += _element(item)
    for name, content in layers.items():
        yield from _layer(name.lower(), name, content)
    yield "</svg>"


def _layer_of(page: Page, index: int) -> str:
    if page.engraved:
        return "Engrave" if index < page.engraved else "Cut"
    if page.words_from is not None and index >= page.words_from:
        return "Words"
    if isinstance(page.items[index], CutTile):
        return "Tiles"
    after = page.items[index + 1 : index + 2] if type(page.items[index]) is Shape else ()
    if after and isinstance(after[0], CutTile):
        return "Ground"
    following = next((item for item in page.items[index:] if not isinstance(item, Rules)), None)
    if isinstance(following, Board) and isinstance(rules := page.items[index], Rules):
        return "Ground" if _lies_beneath(rules, following) else "Marks"
    return "Ground" if isinstance(following, Board | CutTile) else "Marks"


def _lies_beneath(rules: Rules, board: Board) -> bool:
    """Lines that come before a board may instead lie on top of the board before it."""
    if not rules.boxes:
        return False
    starts, sizes = np.hsplit(np.array(rules.boxes), 2)
    middle = (starts.min(axis=0) + (starts + sizes).max(axis=0)) / 2
    return board.box.holds(*middle)


def _layer(key: str, name: str, content: list[str]) -> list[str]:
    start = f'<g id="{key}" inkscape:groupmode="layer" inkscape:label="{name}">'
    return [start, *content, "</g>"] if content else []


def _tiles(board: Board, paper: Box, prefix: str) -> Iterator[str]:
    tiles, _ = board.tiles()
    if len(tiles) > MAX_TILES:
        raise LimitError(
            f"an editable SVG holds up to {MAX_TILES:,} tiles; use fewer, or a --window"
        )
    numbers, seen = (board.arrangement.positions(tiles) + 1).tolist(), board.seen_on(paper)
    by_colour: dict[str, list[str]] = defaultdict(list)
    copies: Counter[int] = Counter()
    for count, (row, col, index, paint) in enumerate(np.column_stack(board.placements()).tolist()):
        stamp = crop_outline(board.outlines[index], col, row, seen).paint_with(board.fills[paint])
        at = board.x + col * board.cell, board.y + row * board.cell
        parts = [_path(shape.placed(board.cell, *at)) for shape in stamp.shapes]
        is_tile = count < len(numbers)  # Uncovered cells follow the tiles.
        name = ""
        if is_tile:  # A repeat shows a tile more than once, and no two elements may share an id.
            copies[tile := numbers[count]] += 1
            copy = f"-{copies[tile]}" if copies[tile] > 1 else ""
            name = f' id="{prefix}tile-{tile}{copy}"'
        markup = (
            parts[0].replace("<path", f"<path{name}")
            if len(parts) == 1
            else f"<g{name}>{''.join(parts)}</g>"
        )
        by_colour[board.fills[paint] if is_tile else "#blank"] += [markup] if parts else []
    for colour, content in by_colour.items():
        key = f"{prefix}tiles-{colour[1:]}" + (f"-{board.piece}" if board.piece else "")
        few = len(by_colour) <= _MOST_COLOUR_LAYERS
        yield from _layer(key, f"Tiles {colour}", content) if few else content


def _element(item: Shape | Rules | Text | Bitmap) -> list[str]:
    match item:
        case Shape():
            return [_path(item)]
        case Rules():
            return [_path(item.shape())] if item.boxes else []
        case Text():
            return [_text(item)]
        case Bitmap(png, box):
            place = 'x="{}" y="{}" width="{}" height="{}"'.format(*map(number, box))
            data = base64.b64encode(png).decode()
            return [f'<image {place} xlink:href="data:image/png;base64,{data}"/>']
        case _:
            unknown_item(item)


def _path(shape: Shape) -> str:
    data = path_data(shape.path)
    if not shape.stroke:
        return f'<path d="{data}" fill="{shape.colour}"/>'
    pen = f'stroke="{shape.colour}" stroke-width="{number(shape.stroke)}"'
    return f'<path d="{data}" fill="none" {pen}/>'


def _text(text: Text) -> str:
    backward = is_backward(text.content)
    anchor = {0: "start", 0.5: "middle", 1: "end"}[1 - text.align if backward else text.align]
    families = dict.fromkeys(
        glyph.family.replace("'", "") for glyph, *_ in text.glyphs if glyph.family
    )
    family = ", ".join([*(f"'{name}'" for name in (*families, "Fira Sans")), "sans-serif"])
    return (
        f'<text x="{number(text.x + text.align * text.width)}" y="{number(text.y)}" '
        f'font-family={quoteattr(family)} font-size="{number(text.size)}" '
        f'font-weight="{700 if text.bold else 500 if text.medium else 400}" text-anchor="{anchor}" '
        f'direction="{"rtl" if backward else "ltr"}" fill="{text.colour}" xml:space="preserve">'
        f"{escape(text.content)}</text>"
    )
