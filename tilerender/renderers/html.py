"""The interactive page. This turns the scene into data; `web/player` draws from it."""

from collections import defaultdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..colours.lab import is_light
from ..colours.paint import Formula
from ..draw.board import Board
from ..draw.captions import power
from ..draw.items import Rules, Shape
from ..draw.outlines import TileSet
from ..draw.scene import PlayerData, PlayerLook, Scene
from ..geometry import paths
from ..tiling.tiles import Tiles
from .registry import Traits
from .vectors import path_data
from .web.templates import fill_template

_Data = dict[str, Any]
_Index = dict[paths.Path, int]  # Paths are listed once, and referred to by their number.


@Traits(media_type="text/html", kind="player", sizes=True, dark=True, max_cells=1024**2)
def write_html(scene: Scene, stream: BinaryIO) -> None:
    assert scene.play
    board = scene.play.stages[0].board
    (*_, rows, cols), region = board.arrangement.whole, board.arrangement.region
    name = region.name if region and region.name else f"the {_side(rows)} × {_side(cols)} board"
    data = _describe_play(scene.play) | {"pace": scene.frame_ms, "description": scene.description}
    folder, heading = Path(__file__).parent / "web" / "player", name[0].upper() + name[1:]
    for piece in fill_template(folder, scene=scene, heading=scene.title or heading, data=data):
        stream.write(piece.encode())


def _side(cells: int) -> str:
    return power(2, cells.bit_length() - 1) if cells.bit_count() == 1 else f"{cells:,}"


def _describe_play(play: PlayerData) -> _Data:
    board = play.stages[0].board
    (top, left, *_), (row, col, *_) = board.window, play.window
    holes = [hole for hole in board.arrangement.holes if board.window.holds(*hole)]
    shown = play.shown
    if shown is not None and not play.movable:  # The slider counts the window's tiles only.
        shown = int((np.unique(board.arrangement.positions(board.tiles()[0])) < shown).sum())
    index: _Index = defaultdict(lambda: len(index))
    return {
        # Cells count from here. It is text, as is any number that a double may not hold.
        "origin": [str(top), str(left)],
        "bounds": board.window._replace(row=0, col=0)._asdict(),
        "window": play.window._replace(row=row - top, col=col - left)._asdict(),
        "holes": [(r - top, c - left) for r, c in holes if play.marked],
        **({"golomb": _golomb(board)} if play.movable else {"listed": _list_tiles(board)}),
        "captions": play.captions,
        "shown": shown,
        "looks": [_describe_look(stage, play.movable, index) for stage in play.stages],
        "paths": [path_data(path, 4) for path in index],
    }


def _describe_look(stage: PlayerLook, movable: bool, index: _Index) -> _Data:
    board = stage.board
    formula = board.colouring.formula if movable else None
    return stage.style | {
        "seamless": board.seamless,
        "fills": board.fills,
        "light": is_light(board.rgb).astype(int).tolist(),
        "faded": board.selection.faded,
        "formula": formula and _formula(formula, board),
        "paint": None if formula else _paint(board, movable),
        "finished": _tile_set(board.tile_set, index),
        "stepping": _tile_set(stage.stepping, index) if movable else None,
        "hole": _shape(stage.hole, index),
        "cut": {number: [_shape(x, index) for x in layers] for number, layers in stage.cut.items()},
        "under": [_shape(item, index) for item in stage.under],
        "over": [_shape(item, index) for item in stage.over],
    }


def _tile_set(tile_set: TileSet, index: _Index) -> _Data:
    outlines = [
        [(index[x.path], round(x.stroke, 4), x.coat, x.amount) for x in outline.layers]
        for outline in tile_set.outlines
    ]
    scales, variants = tile_set.scales.tolist(), tile_set.variants.tolist()
    return {"scales": scales, "variants": variants, "outlines": outlines}


def _shape(item: Shape | Rules, index: _Index) -> _Data:
    shape = item.shape() if isinstance(item, Rules) else item
    return {"path": index[shape.path], "colour": shape.colour, "stroke": shape.stroke}


def _golomb(board: Board) -> _Data:
    recursion = board.arrangement.recursion
    assert recursion
    centre_last = recursion.order == "centre-last"
    # A highlighted tile goes by its box. On Golomb's board no two share one, and none moves.
    elbows = board.selection.picked
    picked = [(tile.row, tile.col) for cell in elbows if (tile := recursion.tile_at(*cell))]
    return {"depth": recursion.depth, "centreLast": centre_last, "picked": picked}


def _formula(formula: Formula, board: Board) -> _Data:
    """Its base as a table, by level, then parity, then notch."""
    level, parity, notch = np.indices((board.window.rows.bit_length(), 2, 4)).reshape(3, -1)
    kinds = Tiles(2 * parity, 0 * parity, notch.astype(np.uint8), level.astype(np.uint8))
    return formula._asdict() | {"base": formula.base(kinds).reshape(-1, 2, 4).tolist()}


def _list_tiles(board: Board) -> _Data:
    """Columns, in placement order. A tile that dwarfs the window is drawn smaller than it is."""
    tiles, placed = board.tiles()[0], board.placements()
    positions = board.arrangement.positions(tiles)
    order, bare = np.argsort(positions), placed.where(np.arange(len(tiles), len(placed.row)))
    drawn = np.array([outline.scale for outline in board.outlines])[placed.outline[order]]
    mixed, numbers = board.arrangement.mixed, positions[order] + 1
    return {
        "row": placed.row[order].tolist(),
        "col": placed.col[order].tolist(),
        "notch": tiles.notch[order].tolist(),
        "level": tiles.level[order].tolist() if board.arrangement.recursion else None,
        "scale": drawn.tolist() if mixed else None,
        "trueScale": list(map(str, tiles.scales[order])) if mixed and board.cropped else None,
        "number": list(map(str, numbers)) if board.cropped or board.shaped else None,
        "bare": np.column_stack([bare.row, bare.col]).tolist(),
    }


def _paint(board: Board, movable: bool) -> list[int]:
    """By position. Where the hole may move, the page itself fades the tiles that are not picked."""
    tiles, paint = board.colouring.within(board.window) if movable else board.tiles()
    return list(paint[np.argsort(board.arrangement.positions(tiles))].tolist())
