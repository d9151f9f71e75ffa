"""Checks a tiling that comes as a list: of Triominoes, of each piece's cells, or in our JSON."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.errors import InputError, LimitError, quote
from ...base.files import require_version
from ...base.vocabulary import JSON_FORMAT, JSON_VERSION, count_of
from ...tiling.arrangement import MAX_LISTED_CELLS, MAX_PIECE_CELLS, Listed
from ...tiling.facts import FocalPoint
from ...tiling.repeat import Repeat, copy_into, require_small_unit
from ...tiling.tiles import CORNERS, Array, Tiles, Triomino
from ...tiling.tiling import Tiling, arrangement_of
from ...tiling.window import Cell, Window
from .report import (
    UNCOVERED,
    CellList,
    Fault,
    Report,
    as_cells,
    report_uncovered,
    require_readable_size,
    with_written,
    within,
)

CELLS_BY_NOTCH = np.array([Triomino(0, 0, notch).cells for notch in CORNERS])
_MOST_PATCHES = 2**25


def check_triominoes(listed: Sequence[Any]) -> Report:
    """Checks tiles of many sizes. The board and the hole are found as for triples."""
    if not all(isinstance(tile, Triomino) for tile in listed):
        raise InputError("a list with Triominoes of many sizes must hold nothing else")
    table = [(t.row, t.col, CORNERS.index(t.notch), t.scale) for t in listed]
    tiles = Tiles.of(
        *np.array([[parse_whole_number(n, "a tile's place") for n in each] for each in table]).T
    )
    top, left, rows, cols = tiles.bounds()
    board = Window(0, 0, max(1, top + rows), max(1, left + cols))
    report = _check_large_tiles(board, (), tiles)
    if board.area == 3 * sum(scale**2 for *_, scale in table) + 1 and len(report.faults) == 1:
        return _check_large_tiles(board, (report.faults[0].cells[0],), tiles)
    return report


def check_triples(pieces: Sequence[Sequence[Any]], of_region: bool) -> Report:
    listed = [
        [parse_cell(cell, f"tile {n}") for cell in piece] for n, piece in enumerate(pieces, 1)
    ]
    spots = np.array([cell for piece in listed for cell in piece])
    return check_pieces(CellList(spots, np.array(list(map(len, listed)))), of_region)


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
    cells = spots[np.repeat(sizes == 3, sizes)].reshape(-1, 3, 2)
    odd = [
        Fault(as_cells(spots[end - size : end]), f"a piece of {count_of(size, 'cell')}")
        for end, size in np.column_stack([sizes.cumsum(), sizes])[sizes != 3].tolist()
    ]
    report = _check_cells(rows, cols, holes, cells, np.zeros(len(cells), int), odd)
    note = "the list counts rows and columns from 1; this report counts them from 0"
    report = replace(report, notes=(note,) if first else ())
    return with_written(report, CellList(spots, sizes, labels))


def _find_first_number(spots: Array) -> int:
    """Returns 1 if row and column 1 are the board's edge, but for a few stray cells, or else 0."""
    nearest = spots.min(axis=1)
    on_edge, before = int((nearest == 1).sum()), int((nearest < 1).sum())
    return int(2 * on_edge >= sum(spots.max(axis=0).tolist()) and 3 * before < on_edge)


def _check_cells(
    rows: int,
    cols: int,
    holes: tuple[Cell, ...],
    cells: Array,
    levels: Array,
    odd_pieces: Sequence[Fault] = (),
) -> Report:
    """`cells` has the shape (tiles, 3, 2)."""

    def is_on_board(spots: Array) -> Array:
        return np.asarray(((spots >= 0) & (spots < (rows, cols))).all(axis=-1))

    box = cells.min(axis=1, initial=2**63 - 1)
    corners = np.sort((cells - box[:, None]) @ (2, 1), axis=1)
    bent = ((cells - box[:, None]) <= 1).all(axis=(1, 2)) & (np.diff(corners) > 0).all(axis=1)
    faults = list(odd_pieces)
    for piece in cells[~bent]:
        straight = sorted(np.ptp(piece, axis=0)) == [0, 2] and len(set(as_cells(piece))) == 3
        faults.append(Fault(as_cells(piece), "a straight piece" if straight else "not an L"))

    inside = is_on_board(cells)
    for index in np.flatnonzero(~inside.all(axis=1)):
        faults.append(
            Fault(as_cells(cells[index][~inside[index]]), "a tile reaches outside the board")
        )
    stray = tuple(hole for hole in holes if not is_on_board(np.array(hole)))
    faults += [Fault((hole,), "a hole is outside the board") for hole in stray]
    holes = tuple(hole for hole in holes if hole not in stray)

    others = np.array([*holes, *(cell for fault in odd_pieces for cell in fault.cells)], int)
    taken = np.concatenate([cells.reshape(-1, 2), others.reshape(-1, 2)])
    uses = np.bincount(taken[is_on_board(taken)] @ (cols, 1), minlength=rows * cols).reshape(
        rows, cols
    )
    for cell in as_cells(np.argwhere(uses > 1)):
        faults.append(
            Fault((cell,), "a tile overlaps the hole" if cell in holes else "tiles overlap")
        )
    if len(uncovered := np.argwhere(uses == 0)):
        faults.append(report_uncovered(uncovered))

    sound = bent & inside.all(axis=1)
    sound[sound] = (uses[tuple(cells[sound].T)] == 1).all(axis=0)
    notches = 6 - corners.sum(axis=1)
    tiles = Tiles(box[:, 0], box[:, 1], notches.astype(np.uint8), levels.astype(np.uint8))[sound]
    return Report(Tiling(Listed(Window(0, 0, rows, cols), holes, tiles)), tuple(faults))


def _check_large_tiles(
    board: Window, holes: tuple[Cell, ...], tiles: Tiles, toward: FocalPoint | None = None
) -> Report:
    """Checks tiles of many sizes, at a cost that ignores the board's size."""
    faults = [
        Fault((hole,), "a hole is outside the board") for hole in holes if not board.holds(*hole)
    ]
    holes = tuple(hole for hole in holes if board.holds(*hole))
    # This is written so that no sum overflows. An L reaches every side of its box.
    inside = (tiles.row >= 0) & (tiles.scale <= (board.rows - tiles.row) // 2)
    inside &= (tiles.col >= 0) & (tiles.scale <= (board.cols - tiles.col) // 2)
    faults += [Fault(((t.row, t.col),), "a tile reaches outside the board") for t in tiles[~inside]]
    tiles = tiles[inside]
    found, clashing = _check_cover(board, holes, tiles)
    sound = Listed(board, holes, tiles[~clashing], toward=toward)
    return Report(Tiling(sound), (*faults, *found))


def _check_repeat(unit: Window, tiles: Tiles) -> Report:
    """Rows and columns are taken modulo the unit's sides."""
    if not (tiles.scales > 1).any():
        require_readable_size(unit.rows, unit.cols)
    require_small_unit(unit.rows, unit.cols)
    tiles = tiles.wrapped(unit)
    fits = tiles.scales <= (min(unit.rows, unit.cols) - 1) // 2
    faults = [Fault(((t.row, t.col),), "a tile touches its own copy") for t in tiles[~fits]]
    tiles = tiles[fits]
    copies = copy_into(tiles.with_positions(), unit, unit)
    found, clashing = _check_cover(unit, (), copies)
    sound = tiles[~np.isin(np.arange(len(tiles)), np.asarray(copies.position)[clashing])]
    return Report(Tiling(Repeat(unit, (), sound)), (*faults, *found))


def _check_cover(board: Window, holes: tuple[Cell, ...], tiles: Tiles) -> tuple[list[Fault], Array]:
    """Returns the gaps and overlaps on the board, and a mask of the tiles that overlap there."""
    top, left, side = tiles.squares()
    spots = np.array(holes, np.int64).reshape(-1, 2)
    top, left = np.append(top, spots[:, 0]), np.append(left, spots[:, 1])
    side = np.append(side, np.ones(len(holes), np.int64))
    # The squares' corners come first, then the board's. Sums of their signs count the covers.
    rows = np.concatenate([top, top, top + side, top + side, [0, 0, board.rows, board.rows]])
    cols = np.concatenate([left, left + side, left, left + side, [0, board.cols, 0, board.cols]])
    signs = np.append(np.repeat([1, -1, -1, 1], len(top)), [-1, 1, 1, -1])
    lines, down = np.unique(rows.clip(0, board.rows), return_inverse=True)
    columns, across = np.unique(cols.clip(0, board.cols), return_inverse=True)
    corners = np.unique(down << 32 | across, return_inverse=True)[1]
    if not np.bincount(corners, signs).any():
        return [], np.zeros(len(tiles), bool)
    if len(lines) * len(columns) > _MOST_PATCHES:
        raise LimitError("the tiles overlap or leave gaps, and are too many to say where")
    excess = np.zeros((len(lines), len(columns)), np.int32)
    np.add.at(excess, (down, across), signs)
    excess = excess.cumsum(0, np.int32).cumsum(1, np.int32)[:-1, :-1]
    over = np.pad((excess > 0).cumsum(0, np.int32).cumsum(1, np.int32), ((1, 0), (1, 0)))
    clashes = (over[down, across] * signs)[:-4].reshape(4, -1).sum(axis=0)
    clashing = np.asarray(clashes[: 3 * len(tiles)].reshape(3, -1).any(axis=0))
    return _list_faults(board, holes, excess, lines, columns), clashing


def _list_faults(
    board: Window, holes: tuple[Cell, ...], excess: Array, lines: Array, columns: Array
) -> list[Fault]:
    """`excess` counts the covers beyond one, on each patch between the lines and columns."""
    if board.area <= MAX_LISTED_CELLS:  # A larger board names only the first cell of each patch.
        excess = excess.repeat(np.diff(lines), 0).repeat(np.diff(columns), 1)
        lines, columns = np.arange(board.rows), np.arange(board.cols)

    def list_cells(mask: Array) -> tuple[Cell, ...]:
        down, across = np.nonzero(mask)
        return as_cells(np.column_stack([lines[down], columns[across]]))

    twice = list_cells(excess > 0)
    found = [
        Fault(tuple(cell for cell in twice if cell in holes), "a tile overlaps the hole"),
        Fault(tuple(cell for cell in twice if cell not in holes), "tiles overlap"),
        Fault(list_cells(excess < 0), UNCOVERED),
    ]
    return [fault for fault in found if fault.cells]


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
    holes, has_region = _read_cells(document, "holes"), document.keys() & {"region", "trimmed"}
    if repeats and (holes or has_region):
        raise InputError('a repeat covers every cell, so it has no "holes", "region" or "trimmed"')
    table = [_read_tile(tile, n) for n, tile in enumerate(_require_list(document, "tiles"), 1)]
    row, col, notch, level, scale = np.array(table, int).reshape(-1, 5).T
    board, tiles = Window(0, 0, rows, cols), Tiles.of(row, col, notch, scale)
    if repeats:
        report = _check_repeat(board, tiles)
    elif (scale > 1).any():
        toward = _read_focal_point(document["toward"], board) if "toward" in document else None
        report = _check_large_tiles(board, holes, tiles, toward)
    else:
        require_readable_size(rows, cols)
        cells = np.column_stack([row, col])[:, None] + CELLS_BY_NOTCH[notch]
        report = _check_cells(rows, cols, holes, cells, level)
    if has_region:
        require_readable_size(rows, cols)
        trimmed = _read_cells(document, "trimmed") if "trimmed" in document else ()
        report = within(report, _read_mask(document, rows, cols), trimmed, strict=True)
    return report if report.valid else _keep_unsound_tiles(report, tiles)


def _keep_unsound_tiles(report: Report, tiles: Tiles) -> Report:
    """The picture of a small faulty tiling shows every tile that was listed."""
    board = arrangement_of(report.tiling)
    area = sum(3 * scale**2 for scale in tiles.scales.tolist())
    if board.whole.area > MAX_PIECE_CELLS or not 0 < area <= 2 * MAX_PIECE_CELLS:
        return report
    spots = np.concatenate([tile.cells for tile in tiles])
    if board.repeats:
        spots %= board.whole.rows, board.whole.cols
    return with_written(report, CellList(spots, 3 * tiles.scales**2))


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
