"""Text, in six styles."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from ..base.vocabulary import LETTERS, SUPERSCRIPTS, Length
from ..colours.values import facts_of, swatch
from ..draw.board import Board
from ..draw.look import Material, list_keys, list_materials
from ..draw.scene import Page, Scene
from ..tiling.tiles import Array, Tiles
from .registry import Traits
from .vectors import number

if TYPE_CHECKING:
    from ..tiling.pieces import Pieces

_NARROWEST = 7

# In a grid of indices. As negative indices they pick the last entries of a table.
_OUTSIDE, _UNCOVERED, _HOLE = -3, -2, -1

_JUNCTIONS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # Indexed by the walls that meet: up 1, right 2, down 4, left 8.


def list_counts(board: Board, cell: Length | None) -> Iterator[str]:
    """A `cell` in a real unit adds the areas, the pieces' sizes and the finished size."""
    tiles, rows = board.laid()
    if board.arrangement.repeats and board.window == board.arrangement.whole:
        tiles, rows = board.arrangement.all(), board.colouring.in_order()  # Each of them once.
    are_ls = isinstance(tiles, Tiles)
    kind = "scale" if are_ls else "area"  # Other pieces are told apart by their cells.
    materials = list_materials(board.fills, tiles, rows)
    scales = sorted({scale for each in materials for scale in each.counts})
    counts = [[each.counts.get(scale, 0) for scale in scales] for each in materials]
    counts.append([sum(column) for column in zip(*counts, strict=True)])
    columns = [
        ["colour", *(each.colour for each in materials), "all"],
        *([f"{kind} {s}", *(str(row[n]) for row in counts)] for n, s in enumerate(scales)),
        ["all", *(str(sum(row)) for row in counts)],
    ]
    if cell:
        areas = [3 * scale**2 if are_ls else scale for scale in scales]
        cells = [sum(n * area for n, area in zip(row, areas, strict=True)) for row in counts]
        columns.append(["area", *_write_areas(cells, cell)])
    yield from _align([*columns, *_list_names(materials, bool(cell))], range(1, len(columns)))
    if cell and materials and isinstance(tiles, Tiles):
        yield ""
        yield from _list_pieces(scales, cell)
        width, height = (_write_length(side, cell) for side in _measure_extent(board, tiles))
        yield from ("", f"Finished size: {width} x {height} {cell.unit} (width x height)")


def _list_names(materials: list[Material], is_wide: bool) -> list[list[str]]:
    """The keys alone need no heading."""
    facts = [facts_of(each.colour) for each in materials]
    named = {"name": [each.name for each in facts], "code": [each.code for each in facts]}
    columns = [[heading, *texts, ""] for heading, texts in named.items() if any(texts)]
    return [["key" if columns or is_wide else "", *(each.key for each in materials), ""], *columns]


def _list_pieces(scales: list[int], cell: Length) -> Iterator[str]:
    sides = (_write_length(2 * scale, cell) for scale in scales)
    columns = [
        ["piece", *(f"scale {scale}" for scale in scales)],
        ["size", *(f"{side} x {side} {cell.unit}" for side in sides)],
        ["arm width", *(f"{_write_length(scale, cell)} {cell.unit}" for scale in scales)],
    ]
    return _align(columns, range(1, 3))


def _measure_extent(board: Board, tiles: Tiles) -> Iterator[int]:
    """Yields the width and height of the tiles, as far as they are in the window."""
    (top, left, side), window = tiles.squares(), board.window
    for starts, first, length in ((left, window.col, window.cols), (top, window.row, window.rows)):
        yield min(int(np.max(starts + side)), first + length) - max(int(starts.min()), first)


def _write_length(cells: int, cell: Length) -> str:
    return number(cells * cell.amount, 4)


def _write_areas(cells: list[int], cell: Length) -> list[str]:
    """All are in one unit, which suits the last and largest."""
    side, unit = (cell.inches * 2.54, "cm") if cell.unit in ("mm", "cm") else (cell.inches, "in")
    if unit == "cm" and cells[-1] * side**2 >= 100_000:
        side, unit = side / 100, "m"
    areas = [count * side**2 for count in cells]
    # The smallest has about three digits, and none has a decimal that is zero in all.
    most = max(1, 2 - int(np.floor(np.log10(min(filter(None, areas), default=1)))))
    places = next((n for n in range(most) if np.allclose(np.round(areas, n), areas, 1e-9, 0)), most)
    return [f"{area:.{places}f} sq {unit}" for area in areas]


def _align(columns: Sequence[Sequence[str]], numeric: range) -> Iterator[str]:
    widths = [max(map(_measure_text, column)) for column in columns]
    widths[: numeric.stop] = (max(_NARROWEST, width) for width in widths[: numeric.stop])
    for row in zip(*columns, strict=True):
        pads = (
            " " * (width - _measure_text(text)) for text, width in zip(row, widths, strict=True)
        )
        cells = enumerate(zip(row, pads, strict=True))
        yield "  ".join(p + text if n in numeric else text + p for n, (text, p) in cells).rstrip()


def _measure_text(text: str) -> int:
    """Returns how many columns it takes on a terminal."""
    if text.isascii():
        return len(text)
    letters = (char for char in text if not unicodedata.combining(char))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in letters)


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
