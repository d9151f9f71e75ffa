"""Prints each tile's key on it, so that a plan can be followed without telling colours apart."""

from collections.abc import Iterator

from ..model.triomino import Triomino
from ..model.window import Window
from ..paint.lab import is_light, readable_on
from .board import Board
from .items import Text
from .look import Look
from .materials import list_keys
from .paths import Box
from .typeface import CAP_HEIGHT

_LARGEST = 0.7  # In squares of a tile.
_ON_A_DISC = 0.55  # A shape that does not fill its tile has a disc behind the key.


def key_size(look: Look) -> float:
    """Returns the size of the keys on a tile of scale 1, in cells."""
    room = _LARGEST if look.shape.face == "plain" else _ON_A_DISC
    keys = [each.key for each in look.materials or ()]
    widest = max((look.typeface.width(key, bold=True) for key in keys[-100:]), default=1)
    return min(room, 1.1 * room * (1 - look.theme.gap) / widest)


def tile_keys(look: Look, board: Board) -> Iterator[Text]:
    (tiles, rows), smallest = board.tiles(), key_size(look)
    keys = list_keys(board.fills[: look.paint.faded or None])
    largest = max(2 * look.grain, look.arrangement.scales[0])
    for tile, row, light in zip(tiles, rows.tolist(), is_light(board.rgb[rows]), strict=True):
        (x, y, width, height), on_elbow = _find_square(tile, board.window)
        size, ink = smallest * min(width, height, largest), "#000000" if light else "#ffffff"
        if look.shape.face == "hollow" and not on_elbow:  # Only the elbow has a disc.
            ink = readable_on(look.theme.behind)
        at = x + width / 2, y + (height + size * CAP_HEIGHT) / 2
        yield look.typeface.line(keys[row % len(keys)], at, size, ink, bold=True, align=0.5)


def _find_square(tile: Triomino, window: Window) -> tuple[Box, bool]:
    """Returns what shows of the tile's elbow, or else of an arm, and whether it is the elbow."""
    (row, col), scale = tile.elbow, tile.scale
    other_row, other_col = 2 * tile.row + scale - row, 2 * tile.col + scale - col
    for corner in (row, col), (other_row, col), (row, other_col):
        seen = Window(*corner, scale, scale).clipped(window)
        if min(seen.rows, seen.cols) > 0:
            break
    box = Box(seen.col - window.col, seen.row - window.row, seen.cols, seen.rows)
    return box, corner == (row, col)
