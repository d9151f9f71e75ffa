"""Turns a grid of labels into tiles, a hole and faults."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from ...base.errors import UndecidedError
from ...base.vocabulary import count_of
from ...solving.regions.counting import MAX_CELLS, Placement, search_parts
from ...tiling.arrangement import Listed
from ...tiling.tiles import ELBOW, Array, Tiles
from ...tiling.tiling import Tiling
from ...tiling.window import Cell, Window
from .report import UNCOVERED, Doubt, Fault, Grid, Report, as_cells, normalise_label

# No mark is safe, so these only break a tie between several lone cells.
HOLE_MARKS = ("", "X", "x", "-1", ".", "*", "#", "0", "None")
_BLANK_MARKS = ("", ".", "_", "-", "0", "None", "?")
# Unlike 0, none of these is ever the label of a first tile.
_UNSET_MARKS = (".", "_", "-", "-1", "None")
_MOST_CELLS_HIDING_A_HOLE = 40
_DEAD_ENDS = 30  # To a cell of a region that is split, so that the work stays linear.

_Region = tuple[Cell, ...]
_Way = tuple[list[Placement], Cell | None]  # These are a region's tiles, and any hole among them.


def assemble(grid: Grid, with_blanks: bool = False, empty: str | None = None) -> Report:
    """`with_blanks` is for a region: cells with a blank mark are then uncovered, never tiles. So
    are those with the label `empty`."""
    (rows, cols), written = grid.labels.shape, grid
    blank = _find_blanks(grid, with_blanks)
    if empty not in (None, "none"):
        blank = blank | _find_empty(grid, normalise_label(str(empty)), with_blanks)
    right = grid.joined_right & ~blank[:, 1:] & ~blank[:, :-1]
    down = grid.joined_down & ~blank[1:] & ~blank[:-1]
    grid = replace(grid, joined_right=right, joined_down=down)
    plain, rest = _find_plain_tiles(grid)
    regions = grid.list_regions(rest & ~blank)
    gaps = _find_gaps(grid, regions) if grid.walled and with_blanks else []
    if gaps:
        blank[tuple(np.concatenate(gaps).T)] = True
        regions = [region for region in regions if not blank[region[0]]]
    hole = lone_hole = _find_lone_hole(grid, regions) if (~blank).sum() % 3 else None
    regions = [region for region in regions if region != (hole,)]
    hole_wanted = hole is None and (~blank).sum() % 3 == 1

    split: list[Placement] = []
    faults: list[Fault] = []
    notes: list[str] = []
    for cells in regions:
        name = grid.names[grid.labels[cells[0]]]
        is_unfinished = name in _BLANK_MARKS and len(cells) > max(6, rows * cols / 2)
        ways = [] if grid.walled or is_unfinished else _find_ways(cells, hole_wanted)
        if not ways or ways[1:]:
            faults.append(Fault(cells, _describe_fault(name, len(cells), ways)))
            continue
        way, hidden_hole = ways[0]
        split += way
        if hidden_hole:
            hole, hole_wanted = hidden_hole, False
            where = f"cell {hole[0]},{hole[1]}"
            notes.append(Doubt(f"{where} is taken as the hole; it shares a tile's label"))

    tiles = Tiles.of(*np.concatenate([plain, np.array(split, int).reshape(-1, 3)]).T)
    if faults and (large := _read_large_tiles(regions)):
        tiles, hole, split, faults = Tiles.joined([Tiles.of(*plain.T), large]), lone_hole, [], []
        notes = [Doubt(f"the tiles are read as Ls of many sizes, up to scale {large.scales.max()}")]
    tiles = _sort_tiles(grid, tiles)
    tiling = Tiling(Listed(Window(0, 0, rows, cols), (hole,) if hole else (), tiles, ordered=False))
    labels = grid.labels[tiles.square(ELBOW)]
    if hole and empty is None and not grid.walled and grid.labels[hole] in labels:
        doubt = "a tile bears the hole's label; if that label means empty, a tile is missing"
        notes.append(Doubt(f"{doubt} (--empty {grid.label_of([hole])!r} or none settles it)"))
    if gaps:
        notes.append(f"taken as no part of the region: {count_of(len(gaps), 'enclosed space')}")
    shared = int(np.equal(*labels[tiling.adjacency()].T).sum()) if split else 0
    faults += [Fault(as_cells(np.argwhere(blank)), UNCOVERED)] if blank.any() else []
    return Report(tiling, tuple(faults), shared, (*grid.notes, *notes), written)


def _find_empty(grid: Grid, label: str, of_region: bool) -> Array:
    """Returns the cells with that label, but for a lone one that can be the hole."""
    empty = np.asarray(grid.labels == (grid.names.index(label) if label in grid.names else -1))
    around = np.pad(empty, 1)
    lone = empty & ~(around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:])
    has_hole = not of_region and lone.sum() == 1 and empty.sum() % 3 == empty.size % 3 == 1
    return np.asarray(empty & ~lone) if has_hole else empty


def _find_blanks(grid: Grid, of_region: bool) -> Array:
    bare = grid.bare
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


def _find_gaps(grid: Grid, regions: list[_Region]) -> list[_Region]:
    """Returns the gaps in a region's drawing: several holes, and spaces of over two tiles."""
    named = [(grid.names[grid.labels[each[0]]], each) for each in regions]
    holes = [region for name, region in named if name and len(region) == 1 and name in HOLE_MARKS]
    spaces = [region for name, region in named if not name and len(region) > 6]
    spaces = [region for region in spaces if not _read_large_tiles([region])]
    return spaces + (holes if len(holes) > 1 else [])


def _read_large_tiles(regions: list[_Region]) -> Tiles | None:
    """Returns the regions as tiles, if each is exactly an L of some scale."""
    found = []
    for region in regions:
        scale = math.isqrt(len(region) // 3)
        if len(region) != 3 * scale**2:
            return None
        rows, cols = np.transpose(region)
        down, across = (rows - rows.min()) // scale, (cols - cols.min()) // scale
        corners = set((2 * down + across).tolist())
        if max(down.max(), across.max()) > 1 or len(corners) > 3:
            return None
        found.append((rows.min(), cols.min(), 6 - sum(corners), scale))
    return Tiles.of(*np.array(found).T)


def _find_plain_tiles(grid: Grid) -> tuple[Array, Array]:
    """Returns the regions that are one L, as (row, col, notch), and a mask of other cells."""
    across = np.pad(grid.joined_right, ((0, 0), (1, 1)))
    along = np.pad(grid.joined_down, ((1, 1), (0, 0)))
    west, east, north, south = across[:, :-1], across[:, 1:], along[:-1], along[1:]
    is_end = west.astype(np.int8) + east + north + south == 1
    row, col = np.nonzero((west != east) & (north != south))  # These are elbows.
    arm_row, arm_col = row + 2 * south[row, col] - 1, col + 2 * east[row, col] - 1
    is_tile = is_end[arm_row, col] & is_end[row, arm_col]
    row, col, arm_row, arm_col = (each[is_tile] for each in (row, col, arm_row, arm_col))
    rest = np.ones(is_end.shape, bool)
    rest[row, col] = rest[arm_row, col] = rest[row, arm_col] = False
    notch = 2 * (arm_row > row) + (arm_col > col)
    return np.column_stack([np.minimum(row, arm_row), np.minimum(col, arm_col), notch]), rest


def _find_lone_hole(grid: Grid, regions: list[_Region]) -> Cell | None:
    """Returns the lone cell, or the likeliest of several. The others are faults."""
    uses = np.bincount(grid.labels.ravel())
    lone = {region[0]: grid.labels[region[0]] for region in regions if len(region) == 1}
    ranks = {cell: (uses[n] > 1, grid.names[n] not in HOLE_MARKS) for cell, n in lone.items()}
    return min(ranks, key=ranks.__getitem__, default=None)


def _describe_fault(name: str, size: int, ways: list[_Way] | None) -> str:
    label = f" labelled {name!r}" if name else ""
    if name in _BLANK_MARKS and name and size > 6:
        return f"{size:,} cells{label} are uncovered"
    if ways:
        maybe = "are uncovered, or " if name in _BLANK_MARKS else ""
        return f"{size:,} cells{label} {maybe}can be split into tiles in several ways"
    if ways is None:
        return f"a bounded search could not settle how {size:,} cells{label} split into tiles"
    return ("a straight piece" if size == 3 else f"a piece of {count_of(size, 'cell')}") + label


def _sort_tiles(grid: Grid, tiles: Tiles) -> Tiles:
    """Sorts by number where the labels are numbers, or else by size and in reading order."""
    numbers = np.array([int(n) if n.isdecimal() and len(n) < 18 else 0 for n in grid.names])
    tiles = tiles.sorted()
    return tiles[np.argsort(numbers[grid.labels[tiles.square(ELBOW)]], kind="stable")]


def _find_ways(region: _Region, hole_wanted: bool) -> list[_Way] | None:
    """Returns up to two ways to split a region of one label, or None if the search gives up."""
    holes: Sequence[Cell | None] = [] if len(region) % 3 else [None]
    if hole_wanted and len(region) % 3 == 1 and len(region) <= _MOST_CELLS_HIDING_A_HOLE:
        holes = region if region[1:] else []
    if holes and len(region) > MAX_CELLS:
        return None
    rests = {hole: [cell for cell in region if cell != hole] for hole in holes}
    patience = _DEAD_ENDS * len(region)
    ways = ((tiles, hole) for hole in holes for tiles in search_parts([rests[hole]], patience))
    try:
        return list(islice(ways, 2))
    except UndecidedError:
        return None
