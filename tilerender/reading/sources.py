"""Hands each kind of source to its reader."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..checking.pieces import Grid, assemble
from ..checking.report import Report, written_in
from ..checking.tile_lists import check_triominoes, check_triples
from ..model.errors import InputError, LimitError, locate_errors, quote
from ..model.textfile import decode, read_text
from ..model.tiling import Tiling
from ..model.triomino import Triomino
from .printouts.forms import check_text

MAX_MEGABYTES = 128


T = TypeVar("T")


def report_on(
    source: Any, board: int | None, of_region: bool = False, empty: str | None = None
) -> Report:
    """`board` counts from 1, and is needed where the source holds several. `empty` is the label
    of cells that no tile covers."""
    if found := fetch_text(source):
        with locate_errors(found[0]):
            report = choose_board(check_text(found[1], of_region), board)
    else:
        report = choose_board([_check_python_value(source, of_region)], board)
    grid = written_in(report)
    if empty is not None and isinstance(grid, Grid):
        return assemble(grid, of_region, empty)
    return report


def fetch_text(source: Any) -> tuple[str, str] | None:
    """Returns a name for messages and the text, unless the source is a value of Python's."""
    if isinstance(source, str | os.PathLike) and "\n" not in str(source) and source != "-":
        return str(source), read_text(Path(source), "input file", MAX_MEGABYTES)
    if not isinstance(source, str | bytes) and not hasattr(source, "read"):
        return None
    if source == "-" and sys.stdin is None:
        raise InputError("standard input is closed; give the name of a file")
    return "the input", _read_text_from(sys.stdin.buffer if source == "-" else source)


def _read_text_from(source: Any) -> str:
    limit = MAX_MEGABYTES * 10**6
    data = source.read(limit + 1) if hasattr(source, "read") else source
    if len(data) > limit:
        raise LimitError(f"the input is larger than the limit of {MAX_MEGABYTES} MB")
    return decode(data.encode(errors="replace") if isinstance(data, str) else data, "the input")


def choose_board(boards: list[T], board: int | None) -> T:
    count = len(boards)
    if board is None and count > 1:
        raise InputError(f"there are {count} boards; choose one with --board K, from 1 to {count}")
    if board is not None and not 1 <= board <= count:
        raise InputError(f"there is no board {board}; the input holds {count}")
    return boards[(board or 1) - 1]


def _check_python_value(source: Any, of_region: bool) -> Report:
    if isinstance(source, Tiling):
        return Report(source)
    if isinstance(source, np.ndarray):
        source = source.tolist()
    source = list(source) if isinstance(source, Iterable) else source
    if isinstance(source, list) and any(getattr(each, "scale", 1) > 1 for each in source):
        return check_triominoes(source)
    rows = [read_row(row) for row in source] if isinstance(source, list) else []
    if not rows or not all(rows):
        raise InputError(f"expected rows of labels or a list of tiles, not {quote(source)}")
    if isinstance(rows[0][0], list | tuple | np.ndarray):
        return check_triples(rows, of_region)
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} cells, but row 0 has {len(rows[0])}")
    return assemble(Grid.of_labels([[read_label(cell) for cell in row] for row in rows]), of_region)


def read_row(row: Any) -> list[Any]:
    if isinstance(row, Triomino):
        return list(row.cells)
    return list(row) if isinstance(row, Iterable) else []


def read_label(cell: Any) -> str:
    if isinstance(cell, list | tuple | dict):
        raise InputError("a label is a number or a string, not a further level of nesting")
    if isinstance(cell, int) and cell.bit_length() > 1000:  # Python may refuse to print it.
        raise LimitError("a label is a number of over 300 digits")
    return str(cell).strip()
