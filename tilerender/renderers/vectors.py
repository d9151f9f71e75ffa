"""What the vector formats share: how numbers are written, and the blocks that repeat."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..base.errors import LimitError, warn
from ..colours.values import Colour
from ..draw.board import Board, Placements
from ..draw.items import Rules
from ..draw.outlines import Outline, crop_outline
from ..draw.scene import Item, Page
from ..geometry.paths import Box, Path
from ..tiling.tiles import Array
from .registry import Traits

SMALLEST_REUSING_AREA = 128 * 128
_MOST_EDITABLE = 100_000
_SLOW_AREA = 2048**2
_SLOW_LOOSE_TILES = 200_000
_MANY_LOOSE_TILES = 2000
_FEWEST_COPIES = 1.25  # Of a repeat. One unit alone has a little more, along its edges.
# Tiles to one path. XML parsers refuse huge attributes, and a PDF viewer's rounding adds up.
_RUN = 2000

Run = tuple[Outline, Colour, Array]

vector_traits = partial(Traits, sizes=True, bitmaps=True, max_repeating_cells=4096**2)


def require_editable(tiles: int) -> None:
    if tiles > _MOST_EDITABLE:
        raise LimitError(
            f"an editable SVG holds up to {_MOST_EDITABLE:,} tiles; leave --editable out"
        )


@lru_cache(maxsize=2**14)  # What lies on a grid has few different coordinates.
def number(value: float, places: int = 3) -> str:
    """Returns a decimal with no exponent and no trailing zeros, as every vector format can read."""
    text = f"{value:.{places}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def path_data(path: Path, places: int = 3) -> str:
    """Writes a path as SVG's `d` attribute does. A canvas reads that form too."""
    return "".join(step[0] + " ".join(number(v, places) for v in step[1:]) for step in path)


def list_with_grounds(page: Page, beyond: float = 0) -> Iterator[Item]:
    """Yields the items, with rules for the background and for each board's ground. The background
    may reach `beyond` the page, so that no pixel at the edge is left half covered."""
    if page.background:
        yield Rules((page.box.grown(beyond),), page.background, "ground")
    for item in page.items:
        if isinstance(item, Board) and item.ground and item.ground != page.background:
            yield Rules((item.box,), item.ground, "ground")
        yield item


class Block(NamedTuple):
    content: Placements  # From the block's top left.
    uses: list[tuple[int, int]]  # (row, col) from the window's top left.


def find_blocks(board: Board, placed: Placements) -> tuple[list[Block], Placements]:
    """Returns the repeated blocks, and the tiles that are left over."""
    blocks: list[Block] = []
    loose, window = placed, board.window
    even = not board.arrangement.mixed
    if board.arrangement.repeats:
        blocks, loose = _find_units(board, placed)
    elif even and window.area >= SMALLEST_REUSING_AREA and board.colouring.repeats:
        # Viewers limit the number of references, and small nested blocks cost them gigabytes.
        side = 64 if window.area >= 4096**2 else 32
        blocks, loose = _repeats(board, loose, side)
        corners = window.area / side**2  # These tiles are in no block.
        if len(loose.row) > corners + _MANY_LOOSE_TILES:
            smaller, loose = _repeats(board, loose, side // 2)
            blocks += smaller
    if (even and window.area >= _SLOW_AREA) or len(loose.row) > _SLOW_LOOSE_TILES:
        warn(
            f"a vector file of {window.rows} x {window.cols} cells will be slow to open; "
            "a PNG or a --window opens at once"
        )
    return blocks, loose


def runs(board: Board, placed: Placements) -> Iterator[Run]:
    """Yields runs of one outline in one colour, with an (x, y) in cells for each copy."""
    for outline, paints, spots in group_tiles(board, placed, _keys(board, placed)):
        yield outline, board.fills[paints[0]], spots


def group_tiles(
    board: Board, placed: Placements, keys: Array
) -> Iterator[tuple[Outline, Array, Array]]:
    """Tiles of one key share an outline. Yields that, and the paint and the (x, y) of each.

    Tiles under a millionth of the board are left out: no viewer's numbers could hold them.
    """
    row, col, outlines, paints = placed.where(order := np.argsort(keys, kind="stable"))
    spots = np.column_stack([col, row]).astype(np.int64)
    starts = np.unique(keys[order], return_index=True)[1].tolist()
    smallest = board.window.longer_side / 2**20 if board.arrangement.mixed else 0
    for start, end in pairwise([*starts, len(keys)]):
        outline = board.outlines[outlines[start]]
        for first in range(start, end, _RUN) if outline.scale >= smallest else ():
            run = slice(first, min(first + _RUN, end))
            yield outline, paints[run], spots[run]


def part_by_box(board: Board, box: Box) -> tuple[Placements, list[Run]]:
    """Returns the tiles that lie wholly in a box of cells, and runs of the others, cut to it."""
    placed = board.placements()
    if board.arrangement.repeats:  # Cut tiles would differ from copy to copy, and join less well.
        return placed, []
    if not board.cropped and box == (0, 0, board.window.cols, board.window.rows):
        return placed, []
    sides = [each.scale * (1 + (len(each.corners) > 1)) for each in board.outlines]
    side = np.take(sides, placed.outline)
    inside = (placed.col >= box.x) & (placed.col + side <= box.x + box.width)
    inside &= (placed.row >= box.y) & (placed.row + side <= box.y + box.height)
    cut = defaultdict(list)
    for outline, fill, spots in runs(board, placed.where(~inside)):
        for x, y in spots.tolist():
            cut[crop_outline(outline, x, y, box), fill].append((x, y))
    return placed.where(inside), [(*key, np.array(spots)) for key, spots in cut.items()]


def cells_to_a_unit(board: Board) -> int:
    """Returns a power of two that keeps a board's coordinates within what 32-bit floats resolve."""
    return 1 << (board.window.longer_side - 1 >> 12).bit_length() if board.arrangement.mixed else 1


def _find_units(board: Board, placed: Placements) -> tuple[list[Block], Placements]:
    """A repeat's unit is one block."""
    arrangement, window, unit = board.arrangement, board.window, board.arrangement.whole
    if board.partial or len(placed.row) < _FEWEST_COPIES * arrangement.count:
        return [], placed

    tiles = board.tiles()[0]
    _, firsts = np.unique(arrangement.positions(tiles), return_index=True)
    originals = tiles[firsts].wrapped(unit)
    content = placed.where(firsts)._replace(row=originals.row, col=originals.col)
    # As complex numbers, pairs are sorted far faster than as rows.
    copies = np.unique(tiles.row // unit.rows + 1j * (tiles.col // unit.cols))
    rows, cols = copies.real.astype(int) * unit.rows, copies.imag.astype(int) * unit.cols
    uses = list(zip((rows - window.row).tolist(), (cols - window.col).tolist(), strict=True))
    return [Block(content, uses)], placed.where(firsts[:0])


def _keys(board: Board, placed: Placements) -> Array:
    return placed.paint.astype(np.int32) * len(board.outlines) + placed.outline


def _repeats(board: Board, placed: Placements, side: int) -> tuple[list[Block], Placements]:
    # Blocks lie on the whole board's grid, starting one early for the tiles that the window cuts.
    top, left = (-(start % side) - side for start in board.window.corner)
    down, across = (board.window.rows - top) // side + 1, (board.window.cols - left) // side + 1
    row, col = placed.row - top, placed.col - left

    # A tile on the corner of four blocks would make otherwise equal blocks differ.
    inside = (row % side != side - 1) & (col % side != side - 1)
    # Two boxes can share a top left, so a tile is filed under the first cell that it covers.
    first = np.array([outline.corners[0] for outline in board.outlines], np.uint8)
    kind = np.min_scalar_type(len(board.rgb) * len(first) + 1)
    grid = np.zeros((down * side, across * side), kind)
    grid[row[inside], (col + first[placed.outline])[inside]] = _keys(board, placed)[inside] + 1
    contents = grid.reshape(down, side, across, side).swapaxes(1, 2)

    places = defaultdict(list)
    for place in np.ndindex(down, across):
        places[contents[place].tobytes()].append(place)
    reused = np.zeros((down, across), bool)
    blocks = []
    for same in places.values():
        content = contents[same[0]]
        if len(same) > 1 and content.any():
            reused[tuple(zip(*same, strict=True))] = True
            rows, cols = np.nonzero(content)
            paint, outline = np.divmod(content[rows, cols] - 1, len(first))
            uses = [(top + i * side, left + j * side) for i, j in same]
            blocks.append(Block(Placements(rows, cols - first[outline], outline, paint), uses))
    return blocks, placed.where(~(inside & reused[row // side, col // side]))
