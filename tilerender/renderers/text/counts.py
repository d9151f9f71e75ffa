"""The list of what to buy: how many tiles there are of each colour and size."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...base.vocabulary import Length
from ...colours.values import facts_of
from ...draw.board import Board
from ...draw.look import Material, list_materials
from ...tiling.tiles import Tiles
from ..vectors import number
from .styles import BarePage, measure, on_one_line, pad

_NARROWEST = 7


def list_counts(page: BarePage) -> Iterator[str]:
    """A cell in a real unit adds the areas, the pieces' sizes and the finished size."""
    board, cell = page.board, page.cell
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
        sides = (_write_length(2 * scale, cell) for scale in scales)
        pieces = [
            ["piece", *(f"scale {scale}" for scale in scales)],
            ["size", *(f"{side} x {side} {cell.unit}" for side in sides)],
            ["arm width", *(f"{_write_length(scale, cell)} {cell.unit}" for scale in scales)],
        ]
        yield from ("", *_align(pieces, range(1, 3)))
        width, height = (_write_length(side, cell) for side in _measure_extent(board, tiles))
        yield from ("", f"Finished size: {width} x {height} {cell.unit} (width x height)")


def _list_names(materials: list[Material], is_wide: bool) -> list[list[str]]:
    """The keys alone need no heading."""
    facts = [facts_of(each.colour) for each in materials]
    named = {"name": [each.name for each in facts], "code": [each.code for each in facts]}
    columns = [[head, *map(on_one_line, texts), ""] for head, texts in named.items() if any(texts)]
    return [["key" if columns or is_wide else "", *(each.key for each in materials), ""], *columns]


def _measure_extent(board: Board, tiles: Tiles) -> Iterator[int]:
    """Yields the width and height of the tiles, as far as they are in the window."""
    (top, left, side), window = tiles.squares(), board.window
    for starts, first, length in ((left, window.col, window.cols), (top, window.row, window.rows)):
        yield min(int(np.max(starts + side)), first + length) - max(int(starts.min()), first)


def _write_length(cells: int, cell: Length) -> str:
    return number(cells * cell.amount, 4)


def _write_areas(cells: list[int], cell: Length) -> list[str]:
    """All are in one unit, which suits the last and largest."""
    inches = cell.pixels(dpi=1)
    side, unit = (inches * 2.54, "cm") if cell.unit in ("mm", "cm") else (inches, "in")
    if unit == "cm" and cells[-1] * side**2 >= 100_000:
        side, unit = side / 100, "m"
    areas = [count * side**2 for count in cells]
    # The smallest has about three digits, and none has a decimal that is zero in all.
    most = max(1, 2 - int(np.floor(np.log10(min(filter(None, areas), default=1)))))
    places = next((n for n in range(most) if np.allclose(np.round(areas, n), areas, 1e-9, 0)), most)
    return [f"{area:.{places}f} sq {unit}" for area in areas]


def _align(columns: Sequence[Sequence[str]], numeric: range) -> Iterator[str]:
    widths = [max(map(measure, column)) for column in columns]
    widths[: numeric.stop] = (max(_NARROWEST, width) for width in widths[: numeric.stop])
    for row in zip(*columns, strict=True):
        padded = (pad(text, widths[n], align=n in numeric) for n, text in enumerate(row))
        yield "  ".join(padded).rstrip()
