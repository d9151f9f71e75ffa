"""Checks a tiling that comes as a list: of Triominoes, of each piece's cells, or in our JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.errors import InputError, LimitError, quote
from ...base.files import require_version
from ...base.vocabulary import JSON_FORMAT, JSON_VERSION, count_of
from ...tiling.arrangement import (
    MAX_LISTED_CELLS,
    FocalPoint,
    Listed,
    Repeat,
    copy_into,
    require_small_unit,
)
from ...tiling.tiles import CORNERS, Array, Tiles, Triomino
from ...tiling.tiling import Tiling
from ...tiling.window import Cell, Window
from .report import UNCOVERED, CellList, Fault, Report, as_cells, require_readable_size, within

_MOST_PATCHES = 2**25


def check_triominoes(listed: Sequence[Any]) -> Report:
    """Checks tiles of many sizes. The board and the hole are found as for triples."""
    if not all(isinstance(tile, Triomino) for tile in listed):
        raise InputError("a list with Triominoes of many sizes must hold nothing else")
    keys = "row", "col", "notch", "scale"
    tiles = _read_tiles({key: getattr(tile, key) for key in keys} for tile in listed)
    top, left, rows, cols = tiles.bounds()
    board = Window(0, 0, max(1, top + rows), max(1, left + cols))
    report = _check_tiles(board, (), tiles)
    if board.area == 3 * sum(t.scale**2 for t in tiles) + 1 and len(report.faults) == 1:
        report = _check_tiles(board, (report.faults[0].cells[0],), tiles)
    return replace(report, _written=tiles)


def check_pieces(written: CellList, of_region: bool) -> Report:
    """The board is the smallest that holds them all, and a single cell left over is the hole."""
    spots, sizes, labels = written
    first = 0 if of_region else _find_first_number(spots)  # A region may leave row 0 empty.
    spots = spots - first
    rows, cols = (most + 1 for most in spots.max(axis=0, initial=0).tolist())
    require_readable_size(rows, cols)
    covered = np.zeros((rows, cols), bool)
    covered[tuple(spots[(spots >= 0).all(axis=1)].T)] = True
    holes = as_cells(np.argwhere(~covered)) if (~covered).sum() == 1 else ()
    tiles, odd = _sort_out_pieces(spots, sizes)
    report = _check_tiles(Window(0, 0, rows, cols), holes, tiles, odd_pieces=odd)
    note = "the list counts rows and columns from 1; this report counts them from 0"
    return replace(report, notes=(note,) if first else (), _written=CellList(spots, sizes, labels))


def _find_first_number(spots: Array) -> int:
    """Returns 1 if row and column 1 are the board's edge, but for a few stray cells, or else 0."""
    nearest = spots.min(axis=1)
    on_edge, before = int((nearest == 1).sum()), int((nearest < 1).sum())
    return int(2 * on_edge >= sum(spots.max(axis=0).tolist()) and 3 * before < on_edge)


def _sort_out_pieces(spots: Array, sizes: Array) -> tuple[Tiles, list[Fault]]:
    """Returns the pieces that are Ls, and a fault for each of the others."""
    odd = [
        Fault(as_cells(spots[end - size : end]), f"a piece of {count_of(size, 'cell')}")
        for end, size in np.column_stack([sizes.cumsum(), sizes])[sizes != 3].tolist()
    ]
    cells = spots[np.repeat(sizes == 3, sizes)].reshape(-1, 3, 2)
    box = cells.min(axis=1)
    corners = np.sort((cells - box[:, None]) @ (2, 1), axis=1)
    bent = ((cells - box[:, None]) <= 1).all(axis=(1, 2)) & (np.diff(corners) > 0).all(axis=1)
    for piece in cells[~bent]:
        straight = sorted(np.ptp(piece, axis=0)) == [0, 2] and len(set(as_cells(piece))) == 3
        odd.append(Fault(as_cells(piece), "a straight piece" if straight else "not an L"))
    return Tiles.of(box[bent, 0], box[bent, 1], 6 - corners[bent].sum(axis=1)), odd


def _check_tiles(
    board: Window,
    holes: tuple[Cell, ...],
    tiles: Tiles,
    toward: FocalPoint | None = None,
    odd_pieces: Sequence[Fault] = (),
) -> Report:
    """Faulty pieces still cover their cells, except for a large tile that is not on the board."""
    faults, taken = list(odd_pieces), [cell for piece in odd_pieces for cell in piece.cells]
    # This is written so that no sum overflows. An L reaches every side of its box.
    inside = (tiles.row >= 0) & (tiles.scale <= (board.rows - tiles.row) // 2)
    inside &= (tiles.col >= 0) & (tiles.scale <= (board.cols - tiles.col) // 2)
    for tile in tiles[~inside]:
        cells = tile.cells if tile.scale == 1 else ()
        beyond = tuple(cell for cell in cells if not board.holds(*cell))
        faults.append(Fault(beyond or ((tile.row, tile.col),), "a tile reaches outside the board"))
        taken += cells
    faults += [Fault((h,), "a hole is outside the board") for h in holes if not board.holds(*h)]
    holes, tiles = tuple(hole for hole in holes if board.holds(*hole)), tiles[inside]
    found, clashing = _check_cover(board, tiles, holes, taken)
    return Report(Tiling(Listed(board, holes, tiles[~clashing], toward=toward)), (*faults, *found))


def _check_repeat(unit: Window, tiles: Tiles) -> Report:
    """Rows and columns are taken modulo the unit's sides."""
    require_small_unit(unit.rows, unit.cols)
    tiles = tiles.wrapped(unit)
    fits = tiles.scales <= (min(unit.rows, unit.cols) - 1) // 2
    faults = [Fault(((t.row, t.col),), "a tile touches its own copy") for t in tiles[~fits]]
    tiles = tiles[fits]
    copies = copy_into(tiles.with_positions(), unit, unit)
    found, clashing = _check_cover(unit, copies, (), [])
    sound = tiles[~np.isin(np.arange(len(tiles)), np.asarray(copies.position)[clashing])]
    return Report(Tiling(Repeat(unit, (), sound)), (*faults, *found))


def _check_cover(
    board: Window, tiles: Tiles, holes: tuple[Cell, ...], taken: list[Cell]
) -> tuple[list[Fault], Array]:
    """Returns the gaps and overlaps on the board, and a mask of the tiles that overlap there."""
    cells = np.array([(*cell, 1) for cell in (*holes, *taken)], np.int64).reshape(-1, 3)
    top, left, side = np.hstack([tiles.squares(), cells.T])
    # The squares' corners come first, then the board's. Sums of their signs count the covers.
    down = np.r_[top, top, top + side, top + side, 0, 0, board.rows, board.rows].clip(0, board.rows)
    across = np.r_[left, left + side, left, left + side, [0, board.cols] * 2].clip(0, board.cols)
    signs = np.r_[np.repeat([1, -1, -1, 1], len(top)), -1, 1, 1, -1].astype(np.int32)
    if board.area <= MAX_LISTED_CELLS:
        rows, cols = np.arange(board.rows + 1), np.arange(board.cols + 1)
    else:  # The board is cut only at the squares' edges, and each patch stands for its first cell.
        (rows, down), (cols, across) = map(np.unique_inverse, (down, across))
        if not np.bincount(np.unique_inverse(down << 32 | across)[1], signs).any():
            return [], np.zeros(len(tiles), bool)
        if len(rows) * len(cols) > _MOST_PATCHES:
            raise LimitError("the tiles overlap or leave gaps, and are too many to say where")
    excess = np.zeros((len(rows), len(cols)), np.int32)
    np.add.at(excess, (down, across), signs)
    excess = excess.cumsum(0, np.int32).cumsum(1, np.int32)[:-1, :-1]
    over = np.pad((excess > 0).cumsum(0, np.int32).cumsum(1, np.int32), ((1, 0), (1, 0)))
    clashes = (over[down, across] * signs)[:-4].reshape(4, -1).sum(axis=0)
    patches = map(np.nonzero, (excess > 0, excess < 0))
    twice, bare = (as_cells(np.column_stack([rows[row], cols[col]])) for row, col in patches)
    faults = _report_overlaps(twice, set(holes), by_cell=tiles.unit)
    faults += [Fault(bare, UNCOVERED)] if bare else []
    return faults, np.asarray(clashes[: 3 * len(tiles)].reshape(3, -1).any(axis=0))


def _report_overlaps(cells: tuple[Cell, ...], holes: set[Cell], by_cell: bool) -> list[Fault]:
    """Where large tiles overlap, a fault for each cell would be too many."""
    on_holes = tuple(cell for cell in cells if cell in holes)
    elsewhere = tuple(cell for cell in cells if cell not in holes)
    return [
        Fault(group, "a tile overlaps the hole" if group[0] in holes else "tiles overlap")
        for group in (zip(cells) if by_cell else filter(None, (on_holes, elsewhere)))
    ]


def check_json(text: str) -> Report:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise LimitError("the JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(document, dict) or document.get("format") != JSON_FORMAT:
        raise InputError(f'this JSON is not a tiling: it lacks "format": "{JSON_FORMAT}"')
    require_version(document.get("version"), JSON_VERSION)
    if "window" in document:
        raise InputError("this JSON holds only a window of a tiling; write it without --window")
    rows, cols = (parse_whole_number(document.get(key), f'"{key}"') for key in ("rows", "cols"))
    if min(rows, cols) < 1:
        raise InputError('"rows" and "cols" must be at least 1')
    if not isinstance(repeats := document.get("repeats", False), bool):
        raise InputError(f'"repeats" must be true or false, not {quote(repeats)}')
    holes, has_region = _read_cells(document, "holes"), document.keys() & {"region", "trimmed"}
    if repeats and (holes or has_region):
        raise InputError('a repeat covers every cell, so it has no "holes", "region" or "trimmed"')
    board, tiles = Window(0, 0, rows, cols), _read_tiles(_require_list(document, "tiles"))
    if tiles.unit or has_region:
        require_readable_size(rows, cols)
    is_focused = "toward" in document and not tiles.unit
    toward = _read_focal_point(document["toward"], board) if is_focused else None
    report = _check_repeat(board, tiles) if repeats else _check_tiles(board, holes, tiles, toward)
    if has_region:
        trimmed = _read_cells(document, "trimmed") if "trimmed" in document else ()
        report = within(report, _read_mask(document, rows, cols), trimmed, strict=True)
    return replace(report, _written=tiles)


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


def _read_tiles(records: Iterable[Any]) -> Tiles:
    table = []
    for number, record in enumerate(records, 1):
        try:
            table.append(_read_tile(record))
        except InputError as error:
            raise InputError(f"tile {number}: {error}") from None
    row, col, notch, level, scale = np.array(table, int).reshape(-1, 5).T
    tiles = Tiles.of(row, col, notch, scale)
    return replace(tiles, level=level.astype(np.uint8)) if tiles.unit else tiles


def _read_tile(tile: Any) -> tuple[int, ...]:
    if not isinstance(tile, dict):
        raise InputError(f"expected an object, not {quote(tile)}")
    if (notch := tile.get("notch")) not in CORNERS:
        raise InputError(f'"notch" is {quote(notch)}, not one of {", ".join(CORNERS)}')
    level = 0 if tile.get("level") is None else parse_whole_number(tile["level"], '"level"')
    if not 0 <= level <= 62:
        raise InputError(f'"level" is {level}, not from 1 to 62 or null')
    row = parse_whole_number(tile.get("row"), '"row"')
    col = parse_whole_number(tile.get("col"), '"col"')
    if (scale := parse_whole_number(tile.get("scale", 1), '"scale"')) < 1:
        raise InputError(f'"scale" is {scale}, not a number from 1')
    return row, col, CORNERS.index(notch), level, scale


def _read_focal_point(value: Any, board: Window) -> FocalPoint:
    if isinstance(value, list) and len(value) == 2 and value != [None, None]:
        row, col = (None if at is None else parse_whole_number(at, '"toward"') for at in value)
        if board.holds(row or 0, col or 0):
            return FocalPoint(row, col)
    raise InputError(f'"toward" is a row and a column of the board, not {quote(value)}')


def _require_list(table: dict[str, Any], key: str) -> list[Any]:
    if not isinstance(value := table.get(key), list):
        raise InputError(f'"{key}" must be a list, not {quote(value)}')
    return value


def parse_whole_number(value: Any, what: str) -> int:
    number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
    if not (number and abs(value) <= 2**62 and value == int(value)):
        raise InputError(f"{what} must be a whole number up to 2^62, not {quote(value)}")
    return int(value)


def parse_cell(value: Any, what: str) -> Cell:
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != 2:
        raise InputError(f"{what}: a cell is a (row, col) pair, not {quote(value)}")
    row, col = value
    return parse_whole_number(row, f"{what}: a row"), parse_whole_number(col, f"{what}: a column")
