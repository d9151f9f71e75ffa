"""Turns a grid of labels into tiles, a hole and faults."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.arrangement import Listed
from ..model.tiles import ELBOW, Array, Tiles
from ..model.tiling import Tiling
from ..model.vocabulary import count_of
from ..model.window import Cell, Window
from .report import (
    Doubt,
    Fault,
    Report,
    WalledReport,
    report_uncovered,
    require_readable_size,
)
from .splitting import Splitter

# No mark is safe, so these only break a tie between several lone cells.
HOLE_MARKS = ("", "X", "x", "-1", ".", "*", "#", "0", "None")
_BLANK_MARKS = ("", ".", "_", "-", "0", "None", "?")
# Unlike 0, none of these is ever the label of a first tile.
_UNSET_MARKS = (".", "_", "-", "-1", "None")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d*([eE][+-]?\d\d?)?|[eE][+-]\d\d)?")
_MOST_CELLS_HIDING_A_HOLE = 40


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells that are joined to their right or lower neighbour belong to one region."""

    names: Sequence[str]
    labels: Array  # These are indices into `names`.
    joined_right: Array
    joined_down: Array
    walled: bool = False  # Walls drew the regions, so each must be exactly one tile.
    # These are cells that a drawing leaves without a tile, or outside its outline.
    bare: Array | None = None
    notes: tuple[str, ...] = ()  # These say what was decided in finding it.

    @classmethod
    def of_labels(
        cls, rows: Sequence[Sequence[str]], walls: tuple[Array, Array] | None = None
    ) -> "Grid":
        require_readable_size(len(rows), len(rows[0]))
        codes: dict[str, int] = {}
        labels = np.array(
            [[codes.setdefault(n, len(codes)) for n in row] for row in rows], np.int32
        )
        names: dict[str, int] = {}
        merged = [names.setdefault(_normalise(name), len(names)) for name in codes]
        labels = np.array(merged, np.int32)[labels]
        right, down = walls or (labels[:, :-1] == labels[:, 1:], labels[:-1] == labels[1:])
        return cls(list(names), labels, right, down, walled=bool(walls))


def _normalise(label: str) -> str:
    """A spreadsheet may write one number as 2, 2.0 or 2.0E+00."""
    if (label.isascii() and label.isdigit()) or not _NUMBER.fullmatch(label):
        return label
    return str(int(float(label))) if float(label).is_integer() else label


def assemble(grid: Grid, with_blanks: bool = False, empty: str | None = None) -> Report:
    """`with_blanks` is for a region: cells with a blank mark are then uncovered, never tiles. So
    are those with the label `empty`."""
    (rows, cols), written = grid.labels.shape, grid
    blank = _find_blanks(grid, with_blanks)
    if empty not in (None, "none"):
        blank = blank | _find_empty(grid, _normalise(str(empty)), with_blanks)
    right = grid.joined_right & ~blank[:, 1:] & ~blank[:, :-1]
    down = grid.joined_down & ~blank[1:] & ~blank[:-1]
    grid = replace(grid, joined_right=right, joined_down=down)
    plain, rest = _find_plain_tiles(grid)
    regions = list(find_connected(right, down, rest & ~blank))
    gaps = _find_gaps(grid, regions) if grid.walled and with_blanks else []
    if gaps:
        blank[np.divmod(np.concatenate(gaps), cols + 1)] = True
        regions = [region for region in regions if not blank[divmod(region[0], cols + 1)]]
    hole = lone_hole = _find_lone_hole(grid, regions) if (~blank).sum() % 3 else None
    hole_wanted = hole is None and (~blank).sum() % 3 == 1

    splitter = Splitter(cols + 1)
    split: list[tuple[int, ...]] = []
    faults: list[Fault] = []
    notes: list[str] = []
    for region in regions:
        cells = tuple(divmod(spot, cols + 1) for spot in sorted(region))
        if cells == (hole,):
            continue
        name = grid.names[grid.labels[cells[0]]]
        ways: list[tuple[list[tuple[int, int]], Cell | None]] = []
        splitter.gave_up = False
        if grid.walled or (name in _BLANK_MARKS and len(cells) > max(6, rows * cols / 2)):
            pass
        elif len(cells) % 3 == 0:
            ways = [(way, None) for way in splitter.find_ways(region)]
        elif hole_wanted and len(cells) % 3 == 1 and len(cells) <= _MOST_CELLS_HIDING_A_HOLE:
            for spot in region:
                others = [other for other in region if other != spot]
                ways += [(way, divmod(spot, cols + 1)) for way in splitter.find_ways(others)]
        if len(ways) != 1 or splitter.gave_up:
            faults.append(
                Fault(cells, _describe_fault(name, len(cells), len(ways), splitter.gave_up))
            )
            continue
        way, hidden_hole = ways[0]
        split += [(*divmod(box, cols + 1), notch) for box, notch in way]
        if hidden_hole:
            hole, hole_wanted = hidden_hole, False
            where = f"cell {hole[0]},{hole[1]}"
            notes.append(Doubt(f"{where} is taken as the hole; it shares a tile's label"))

    tiles = Tiles.of(*np.concatenate([plain, np.array(split, int).reshape(-1, 3)]).T)
    if faults and (large := _read_large_tiles(regions, cols + 1, lone_hole)):
        tiles, hole, split, faults = Tiles.joined([Tiles.of(*plain.T), large]), lone_hole, [], []
        notes = [Doubt(f"the tiles are read as Ls of many sizes, up to scale {large.scales.max()}")]
    tiles = _sort_tiles(grid, tiles)
    tiling = Tiling(Listed(Window(0, 0, rows, cols), (hole,) if hole else (), tiles, ordered=False))
    if hole and empty is None and not grid.walled:
        notes += _doubt_label(grid, tiles, hole)
    if gaps:
        notes.append(f"taken as no part of the region: {count_of(len(gaps), 'enclosed space')}")
    shared = 0
    if split:
        labels = grid.labels[tiles.square(ELBOW)]
        shared = int(np.equal(*labels[tiling.adjacency()].T).sum())
    faults += [report_uncovered(np.argwhere(blank))] if blank.any() else []
    kind = WalledReport if grid.walled else Report
    return kind(tiling, tuple(faults), shared, (*grid.notes, *notes), written)


def _doubt_label(grid: Grid, tiles: Tiles, hole: Cell) -> list[Doubt]:
    if not (grid.labels[tiles.square(ELBOW)] == grid.labels[hole]).any():
        return []
    doubt = "a tile bears the hole's label; if that label means empty, a tile is missing"
    return [Doubt(f"{doubt} (--empty {grid.names[grid.labels[hole]]!r} or none settles it)")]


def _find_empty(grid: Grid, label: str, of_region: bool) -> Array:
    """Returns the cells with that label, but for a lone one that can be the hole."""
    empty = np.asarray(grid.labels == (grid.names.index(label) if label in grid.names else -1))
    around = np.pad(empty, 1)
    lone = empty & ~(around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:])
    if not of_region and lone.sum() == 1 and empty.sum() % 3 == empty.size % 3 == 1:
        return np.asarray(empty & ~lone)
    return empty


def _find_blanks(grid: Grid, of_region: bool) -> Array:
    bare = np.zeros(grid.labels.shape, bool) if grid.bare is None else grid.bare
    if not of_region:
        # An untouched board of this size has the shape of a tile too.
        if bare.shape == (2, 2) and not grid.walled:
            commonest = int(np.bincount(grid.labels.ravel()).argmax())
            bare = (grid.labels == commonest) & (grid.names[commonest] in _UNSET_MARKS)
        return bare if bare.sum() > 1 else np.zeros_like(bare)  # A lone one is the hole.
    # 0 is the first tile's number, not a blank, if it has three cells and another mark is used.
    uses = dict(zip(grid.names, np.bincount(grid.labels.ravel()).tolist(), strict=False))
    marks = {"." if grid.walled else mark for mark in (*_BLANK_MARKS, "-1")} & uses.keys()
    marks = marks - {"0"} if uses.get("0") == 3 and len(marks) > 1 else marks
    return bare | np.isin(grid.labels, [grid.names.index(mark) for mark in marks])


def _find_gaps(grid: Grid, regions: list[list[int]]) -> list[list[int]]:
    """Returns the gaps in a region's drawing: several holes, and spaces of over two tiles."""
    width = grid.labels.shape[1] + 1
    named = [(grid.names[grid.labels[divmod(each[0], width)]], each) for each in regions]
    holes = [region for name, region in named if name and len(region) == 1 and name in HOLE_MARKS]
    spaces = [region for name, region in named if not name and len(region) > 6]
    spaces = [region for region in spaces if not _read_large_tiles([region], width, None)]
    return spaces + (holes if len(holes) > 1 else [])


def _read_large_tiles(regions: list[list[int]], width: int, hole: Cell | None) -> Tiles | None:
    """Returns the regions as tiles, if each but the hole is exactly an L of some scale."""
    found = []
    for region in regions:
        if len(region) == 1 and divmod(region[0], width) == hole:
            continue
        scale = math.isqrt(len(region) // 3)
        if len(region) != 3 * scale**2:
            return None
        rows, cols = np.divmod(region, width)
        down, across = (rows - rows.min()) // scale, (cols - cols.min()) // scale
        corners = set((2 * down + across).tolist())
        if max(down.max(), across.max()) > 1 or len(corners) > 3:
            return None
        found.append((rows.min(), cols.min(), 6 - sum(corners), scale))
    return Tiles.of(*np.array(found).T)


def _find_plain_tiles(grid: Grid) -> tuple[Array, Array]:
    """Returns the regions that are one L, as (row, col, notch), and a mask of other cells."""
    right, down = grid.joined_right, grid.joined_down
    across, along = np.pad(right, ((0, 0), (1, 1))), np.pad(down, ((1, 1), (0, 0)))
    joins = across[:, 1:].astype(np.int8) + across[:, :-1] + along[1:] + along[:-1]
    rest = np.ones(joins.shape, bool)
    tables = []
    for notch in range(4):
        south, east = divmod(3 - notch, 2)
        elbow, beside, above = (_view_corner(joins, 3 - notch ^ flip) for flip in (0, 1, 2))
        bent = right[south : len(right) - 1 + south] & down[:, east : down.shape[1] - 1 + east]
        found = bent & (elbow == 2) & (beside == 1) & (above == 1)
        for flip in (0, 1, 2):
            _view_corner(rest, 3 - notch ^ flip)[found] = False
        tables.append(np.column_stack([*np.nonzero(found), np.full(found.sum(), notch)]))
    return np.concatenate(tables), rest


def _view_corner(grid: Array, corner: int) -> Array:
    """Returns a view of that corner of every 2 x 2 box."""
    south, east = divmod(corner, 2)
    return grid[south : len(grid) - 1 + south, east : grid.shape[1] - 1 + east]


def find_connected(joined_right: Array, joined_down: Array, among: Array) -> Iterator[list[int]]:
    """Yields connected regions, as cells numbered with a spare column for the Splitter."""
    width = among.shape[1] + 1
    right = np.pad(joined_right, ((0, 1), (0, 2))).tobytes()
    down = np.pad(joined_down, ((0, 2), (0, 1))).tobytes()
    padded = np.pad(among, ((0, 0), (0, 1)))
    unseen = bytearray(padded.tobytes())
    for start in np.flatnonzero(padded).tolist():
        if not unseen[start]:
            continue
        region, unseen[start] = [start], 0
        for spot in region:
            for other, joined in (
                (spot + 1, right[spot]),
                (spot - 1, right[spot - 1]),
                (spot + width, down[spot]),
                (spot - width, down[spot - width]),
            ):
                if joined and unseen[other]:
                    unseen[other] = 0
                    region.append(other)
        yield region


def _find_lone_hole(grid: Grid, regions: list[list[int]]) -> Cell | None:
    """Returns the lone cell, or the likeliest of several. The others are faults."""
    uses = np.bincount(grid.labels.ravel())
    lone = [divmod(region[0], grid.labels.shape[1] + 1) for region in regions if len(region) == 1]

    def rate_unlikeliness(cell: Cell) -> tuple[bool, bool]:
        label = grid.labels[cell]
        return uses[label] > 1, grid.names[label] not in HOLE_MARKS

    return min(lone, key=rate_unlikeliness, default=None)


def _describe_fault(name: str, size: int, ways: int, gave_up: bool) -> str:
    label = f" labelled {name!r}" if name else ""
    if name in _BLANK_MARKS and name and size > 6:
        return f"{size:,} cells{label} are uncovered"
    if ways > 1:
        maybe = "are uncovered, or " if name in _BLANK_MARKS else ""
        return f"{size:,} cells{label} {maybe}can be split into tiles in several ways"
    if gave_up:
        return f"a bounded search could not settle how {size:,} cells{label} split into tiles"
    if size == 3:
        return f"a straight piece{label}"
    return f"a piece of {count_of(size, 'cell')}{label}"


def _sort_tiles(grid: Grid, tiles: Tiles) -> Tiles:
    """Sorts by number where the labels are numbers, or else by size and in reading order."""
    numbers = np.array([int(n) if n.isdecimal() and len(n) < 18 else 0 for n in grid.names])
    tiles = tiles.sorted()
    return tiles[np.argsort(numbers[grid.labels[tiles.square(ELBOW)]], kind="stable")]
