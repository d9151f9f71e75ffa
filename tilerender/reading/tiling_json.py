"""Reads tilerender's own JSON."""

import json
from typing import Any

import numpy as np

from ..checking import scaled
from ..checking.report import (
    Report,
    require_readable_size,
)
from ..checking.tile_lists import CELLS_BY_NOTCH, check_cells, parse_cell, parse_whole_number
from ..checking.within import within
from ..model.errors import InputError, LimitError, quote
from ..model.focal_point import FocalPoint
from ..model.stored import require_version
from ..model.tiles import Array, Tiles
from ..model.triomino import CORNERS
from ..model.vocabulary import JSON_FORMAT, JSON_VERSION
from ..model.window import Cell, Window


def check_json(text: str) -> Report:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise LimitError("the JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(document, dict) or document.get("format") != JSON_FORMAT:
        raise InputError(f'this JSON is not a tiling: it lacks "format": "{JSON_FORMAT}"')
    require_version(_require_field(document, "version"), JSON_VERSION)
    if "window" in document:
        raise InputError("this JSON holds only a window of a tiling; write it without --window")
    rows, cols = _require_number(document, "rows"), _require_number(document, "cols")
    if min(rows, cols) < 1:
        raise InputError('"rows" and "cols" must be at least 1')
    if not isinstance(repeats := document.get("repeats", False), bool):
        raise InputError(f'"repeats" must be true or false, not {quote(repeats)}')
    if repeats:
        return _check_repeat(document, rows, cols)
    report = _check_rectangle(document, rows, cols)
    if not document.keys() & {"region", "trimmed"}:
        return report
    require_readable_size(rows, cols)
    trimmed = _read_cells(document, "trimmed") if "trimmed" in document else ()
    return within(report, _read_mask(document, rows, cols), trimmed, strict=True)


def _read_cells(document: dict[str, Any], key: str) -> tuple[Cell, ...]:
    what = "a hole" if key == "holes" else f'"{key}"'
    return tuple(dict.fromkeys(parse_cell(each, what) for each in _require_list(document, key)))


def _read_mask(document: dict[str, Any], rows: int, cols: int) -> Array:
    lines = _require_list(document, "region") if "region" in document else ["#" * cols] * rows
    if len(lines) != rows or not all(
        isinstance(n, str) and len(n) == cols and not n.strip("#.") for n in lines
    ):
        raise InputError(f'"region" must be {rows} strings, each of {cols} marks: # or .')
    return np.asarray(np.frombuffer("".join(lines).encode(), "S1").reshape(rows, cols) == b"#")


def _check_repeat(document: dict[str, Any], rows: int, cols: int) -> Report:
    if _read_cells(document, "holes") or document.keys() & {"region", "trimmed"}:
        raise InputError('a repeat covers every cell, so it has no "holes", "region" or "trimmed"')
    row, col, notch, _, scale = _read_tiles(document)
    if not (scale > 1).any():
        require_readable_size(rows, cols)
    return scaled.check_repeat(Window(0, 0, rows, cols), Tiles.of(row, col, notch, scale))


def _check_rectangle(document: dict[str, Any], rows: int, cols: int) -> Report:
    holes = _read_cells(document, "holes")
    row, col, notch, level, scale = _read_tiles(document)
    if (scale > 1).any():
        board = Window(0, 0, rows, cols)
        toward = _read_focal_point(document["toward"], board) if "toward" in document else None
        return scaled.check_tiles(board, holes, Tiles.of(row, col, notch, scale), toward)
    require_readable_size(rows, cols)
    cells = np.column_stack([row, col])[:, None] + CELLS_BY_NOTCH[notch]
    return check_cells(rows, cols, holes, cells, level)


def _read_tiles(document: dict[str, Any]) -> Array:
    """Returns the rows, columns, notches, levels and scales."""
    table = [_read_tile(tile, n) for n, tile in enumerate(_require_list(document, "tiles"), 1)]
    return np.array(table, int).reshape(-1, 5).T


def _read_tile(tile: Any, number: int) -> tuple[int, ...]:
    try:
        if not isinstance(tile, dict):
            raise InputError(f"expected an object, not {quote(tile)}")
        if (notch := _require_field(tile, "notch")) not in CORNERS:
            raise InputError(f'"notch" is {quote(notch)}, not one of {", ".join(CORNERS)}')
        level = 0 if tile.get("level") is None else parse_whole_number(tile["level"], '"level"')
        if not 0 <= level <= 62:
            raise InputError(f'"level" is {level}, not from 1 to 62 or null')
        row, col = _require_number(tile, "row"), _require_number(tile, "col")
        if (scale := parse_whole_number(tile.get("scale", 1), '"scale"')) < 1:
            raise InputError(f'"scale" is {scale}, not a number from 1')
    except InputError as error:
        raise InputError(f"tile {number}: {error}") from None
    return row, col, CORNERS.index(notch), level, scale


def _read_focal_point(value: Any, board: Window) -> FocalPoint:
    if isinstance(value, list) and len(value) == 2 and value != [None, None]:
        row, col = (
            None if each is None else parse_whole_number(each, '"toward"') for each in value
        )
        if board.holds(row or 0, col or 0):
            return FocalPoint(row, col)
    raise InputError(f'"toward" is a row and a column of the board, not {quote(value)}')


def _require_field(table: dict[str, Any], key: str) -> Any:
    if key not in table:
        raise InputError(f'"{key}" is missing')
    return table[key]


def _require_number(table: dict[str, Any], key: str) -> int:
    return parse_whole_number(_require_field(table, key), f'"{key}"')


def _require_list(table: dict[str, Any], key: str) -> list[Any]:
    if not isinstance(value := _require_field(table, key), list):
        raise InputError(f'"{key}" must be a list, not {quote(value)}')
    return value
