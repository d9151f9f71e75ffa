"""Text, in six styles."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from ..model.tiles import Array, Tiles
from ..model.vocabulary import LETTERS, SUPERSCRIPTS
from ..scene.board import Board
from ..scene.materials import list_keys
from ..scene.page import Page, Scene
from ..styling.colours import swatch
from .registry import Traits

if TYPE_CHECKING:
    from ..model.pieces import Pieces

# In a grid of indices. As negative indices they pick the last entries of a table.
_OUTSIDE, _UNCOVERED, _HOLE = -3, -2, -1

_JUNCTIONS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # Indexed by the walls that meet: up 1, right 2, down 4, left 8.


@Traits(media_type="text/plain", kind="text", steps="pages", sizes=True, max_cells=4096**2)
def write_text(scene: Scene, stream: BinaryIO) -> None:
    headings = [text for text in (scene.title, scene.subtitle) if text]
    parts = [headings] if headings else []
    for page in scene.pages:
        heading = [_in_ascii(page.heading)] if page.heading else []
        parts.append([*heading, *_write_board(scene.text_style, page)])
    parts += [[scene.caption]] if scene.caption else []
    for index, lines in enumerate(parts):
        stream.write(b"\n" if index else b"")
        for line in lines:
            stream.write(line.encode() + b"\n")


def _write_board(style: str, page: Page) -> Iterator[str]:
    if style == "counts":
        from .counts import list_counts

        return list_counts(page.boards[0], page.cell)
    return (_keys if style == "letters" and page.keyed else _STYLES[style])(page.boards[0])


def _letters(board: Board) -> Iterator[str]:
    tiles, indices = replace(board, colouring=board.lettering or board.colouring).laid()
    symbols = np.array([f"{symbol} " for symbol in (*LETTERS, " ", "_", ".")])
    return _lines(symbols[_grid(board, tiles, indices.astype(np.int16))])


def _numbers(board: Board) -> Iterator[str]:
    tiles, _ = board.laid()
    numbers = 1 + board.arrangement.positions(tiles)
    width = len(str(numbers.max(initial=1)))
    for row in _grid(board, tiles, numbers):
        line = (f" %{width}d" * len(row) % tuple(row.tolist()))[1:]
        if row.min() < 0:
            marks = {_HOLE: ".", _UNCOVERED: "_", _OUTSIDE: ""}
            line = " ".join(f"{marks.get(value, value):>{width}}" for value in row.tolist())
        yield line


def _walls(board: Board, junctions: str, across: str, down: str) -> Iterator[str]:
    tiles, _ = board.laid()
    # One cell more all round, so that a tile which the window cuts is left open there.
    owners = _grid(board, tiles, np.arange(len(tiles), dtype=np.int32), border=1)
    inner = owners[1:-1, 1:-1]
    level = owners[1:, 1:-1] != owners[:-1, 1:-1]
    upright = owners[1:-1, 1:] != owners[1:-1, :-1]
    sideways, lengthways = np.pad(level, ((0, 0), (1, 1))), np.pad(upright, ((1, 1), (0, 0)))
    meeting = np.packbits(
        [lengthways[:-1], sideways[:, 1:], lengthways[1:], sideways[:, :-1]], 0, bitorder="little"
    )[0]
    corners = np.array(list(junctions))
    for row in range(len(meeting)):
        line = np.full(4 * board.window.cols + 1, " ")
        line[::4] = corners[meeting[row]]
        line[:-1].reshape(-1, 4)[level[row], 1:] = across
        yield from _lines(line[None])
        if row < len(upright):
            line[:] = " "
            line[::4][upright[row]] = down
            line[2::4][inner[row] == _HOLE] = "X"
            line[2::4][inner[row] == _UNCOVERED] = "."
            yield from _lines(line[None])


def _blocks(board: Board) -> Iterator[str]:
    """Coloured backgrounds behind spaces: no font leaves gaps in them, or lacks them."""
    tiles, indices = board.laid()
    cells = np.array([*map(swatch, board.fills), "\x1b[0m  ", "\x1b[0m. ", "\x1b[0m()"], object)
    for row in _grid(board, tiles, indices.astype(np.int32)):
        yield "".join(cells[row]) + "\x1b[0m"


def _keys(board: Board) -> Iterator[str]:
    """Like letters, but these are a plan's own keys, however many colours there are."""
    (tiles, rows), keys = board.laid(), list_keys(board.fills)
    width = max((len(keys[row]) for row in np.unique(rows)), default=1) + 1
    symbols = np.array([symbol.ljust(width) for symbol in (*keys, " ", "_", ".")], f"U{width}")
    return _lines(symbols[_grid(board, tiles, rows.astype(np.int32))])


def _grid(board: Board, tiles: Tiles | Pieces, values: Array, border: int = 0) -> Array:
    """Returns each tile's value in its cells, for the window and a border round it."""
    frame = board.window.grown(border)
    grid = tiles.on_grid(values, frame, _UNCOVERED)
    grid[~board.inside(frame)] = _OUTSIDE
    for row, col in board.arrangement.holes:
        if board.window.holds(row, col):
            grid[row - frame.row, col - frame.col] = _HOLE
    return grid


def _lines(cells: Array) -> Iterator[str]:
    """Joins each row of an array of strings that are all of one length."""
    return (row.tobytes().decode("utf-32") for row in cells)


_STYLES: dict[str, Callable[[Board], Iterator[str]]] = {
    "letters": _letters,
    "numbers": _numbers,
    "ascii": lambda board: _walls(board, " " + "+" * 15, "-", "|"),
    "box": lambda board: _walls(board, _JUNCTIONS, "─", "│"),
    "blocks": _blocks,
}


def _in_ascii(heading: str) -> str:
    """So that it prints on any console."""
    marked = re.sub(f"[{''.join(SUPERSCRIPTS)}]+", r"^\g<0>", heading)
    return marked.translate(str.maketrans({**SUPERSCRIPTS, "×": "x"}))
