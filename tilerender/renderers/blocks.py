"""Finds the blocks of a board that repeat, so that a vector file can hold each of them once."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..model.errors import warn
from ..model.tiles import Array
from ..scene.items import Board, Placed

SMALLEST_REUSING_AREA = 128 * 128
_SLOW_AREA = 2048**2
_SLOW_LOOSE_TILES = 200_000
_RUN = 2000  # Tiles to one path: XML parsers refuse attributes of many megabytes.


class Block(NamedTuple):
    content: Placed  # From the block's top left.
    uses: list[tuple[int, int]]  # (row, col) from the window's top left.


def find_blocks(board: Board) -> tuple[list[Block], Placed]:
    """The repeated blocks, and the stamps that are left over."""
    blocks: list[Block] = []
    loose = board.stamped()
    window = board.window
    if window.area >= SMALLEST_REUSING_AREA and board.colouring.repeats:
        blocks, loose = _repeats(board, loose)
    if window.area >= _SLOW_AREA or len(loose.stamp) > _SLOW_LOOSE_TILES:
        warn(
            f"a vector file of {window.rows} x {window.cols} cells will be slow to open; "
            "a PNG or a --window opens at once"
        )
    return blocks, loose


def by_stamp(placed: Placed) -> Iterator[tuple[int, Array]]:
    """Runs of one stamp: its index, and an (x, y) in cells for each copy."""
    order = np.argsort(placed.stamp, kind="stable")
    spots = np.column_stack([placed.col, placed.row])[order].astype(np.int64)
    stamps, starts = np.unique(placed.stamp[order], return_index=True)
    for stamp, group in zip(stamps.tolist(), np.split(spots, starts[1:]), strict=False):
        for start in range(0, len(group), _RUN):
            yield stamp, group[start : start + _RUN]


def _repeats(board: Board, placed: Placed) -> tuple[list[Block], Placed]:
    # Viewers limit the number of references, and small nested blocks cost them gigabytes.
    side = 64 if board.window.area >= 4096**2 else 32
    # Blocks lie on the whole board's grid, starting one early for the tiles that the window cuts.
    top, left = (-(start % side) - side for start in board.window[:2])
    down, across = (board.window.rows - top) // side + 1, (board.window.cols - left) // side + 1
    row, col = placed.row - top, placed.col - left

    # A tile on the corner of four blocks would make otherwise equal blocks differ.
    inside = (row % side != side - 1) & (col % side != side - 1)
    # Two boxes can share a top left, so a stamp is filed under the first cell that it covers.
    first = np.array([stamp.corners[0] for stamp in board.stamps], np.uint8)
    grid = np.zeros((down * side, across * side), np.uint16)
    grid[row[inside], (col + first[placed.stamp])[inside]] = placed.stamp[inside] + 1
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
            stamp = content[rows, cols] - 1
            uses = [(top + i * side, left + j * side) for i, j in same]
            blocks.append(Block(Placed(rows, cols - first[stamp], stamp), uses))
    return blocks, placed.where(~(inside & reused[row // side, col // side]))
