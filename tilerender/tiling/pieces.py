"""Polyominoes of any shape. They are drawn and never solved, so they stand beside the Ls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.errors import LimitError
from .arrangement import MAX_PIECE_CELLS, Listed
from .tiles import Array, pairs_on_grid
from .window import Cell, Window


class Polyomino(NamedTuple):
    cells: tuple[Cell, ...]
    label: str = ""


class Flaws(NamedTuple):
    """What the picture of a faulty tiling points out."""

    wrong: frozenset[Cell] = frozenset()  # The pieces on these cells are faulty.
    uncovered: tuple[Cell, ...] = ()
    overlapping: tuple[Polyomino, ...] = ()  # They are not among the board's pieces.
    contested: tuple[Cell, ...] = ()  # Each has several pieces, or a piece and the hole.
    ringed: tuple[Cell, ...] = ()  # Where the hole is and should not be, or the other way round.


@dataclass(frozen=True, eq=False, repr=False)
class Pieces:
    """Connected pieces that do not overlap, in order. They offer what a format asks of `Tiles`."""

    each: tuple[Polyomino, ...]
    position: Array | None = None  # In the list that they were taken from, if any.

    def __len__(self) -> int:
        return len(self.each)

    def __getitem__(self, which: Array) -> Pieces:
        numbers = np.arange(len(self))[which]
        position = numbers if self.position is None else self.position[numbers]
        return Pieces(tuple(self.each[number] for number in numbers), position)

    @cached_property
    def scales(self) -> Array:
        """The number of cells in each."""
        return np.array([len(piece.cells) for piece in self.each], int)

    @cached_property
    def _cells(self) -> Array:
        return np.array([cell for piece in self.each for cell in piece.cells], int).reshape(-1, 2)

    def square(self, which: int) -> tuple[Array, Array]:
        """Returns each one's first cell, which stands for it as the elbow does for an L."""
        rows, cols = self._cells[self.scales.cumsum() - self.scales].T
        return rows, cols

    def squares(self) -> tuple[Array, Array, Array]:
        rows, cols = self._cells.T
        return rows, cols, np.ones_like(rows)

    def list_owners(self) -> Array:
        return np.arange(len(self)).repeat(self.scales)

    def on_grid(self, values: Array, window: Window, empty: int) -> Array:
        """Returns a grid of the window, with each one's value in its cells."""
        grid, shape = np.full((window.rows, window.cols), empty, values.dtype), window.shape
        cells = self._cells - (window.row, window.col)
        seen = ((cells >= 0) & (cells < shape)).all(axis=1)
        grid[tuple(cells[seen].T)] = values.repeat(self.scales)[seen]
        return grid


@dataclass(frozen=True, eq=False, repr=False)
class PieceBoard(Listed):
    """A board with no Ls, on which other pieces lie.

    Its count and its pairs are those of the pieces, so the graph colouring serves them too.
    """

    pieces: Pieces = field(kw_only=True)
    flaws: Flaws = field(kw_only=True, default=Flaws())

    complete = True  # The board itself draws no bare cells, since it cannot tell them.

    @cached_property
    def owners(self) -> Array:
        """The position of the piece on each cell, or -1."""
        return self.pieces.on_grid(np.arange(self.count), self.whole, -1)

    @property
    def count(self) -> int:
        return len(self.pieces)

    def laid_within(self, window: Window) -> Pieces:
        row, col, rows, cols = self.clip(window)
        owners = np.unique(self.owners[row : row + rows, col : col + cols])
        return self.pieces[owners[owners >= 0]]

    def pairs(self) -> Array:
        return pairs_on_grid(self.owners)


def number_parts(among: Array, joined_right: Array, joined_down: Array) -> Array:
    """Numbers the connected parts of a grid from 1, in reading order. Other cells get 0."""
    starts = among.copy()
    starts[:, 1:] &= ~(joined_right & among[:, :-1])
    runs = starts.cumsum(dtype=np.int32).reshape(among.shape) * among
    down = joined_down & among[:-1] & among[1:]
    upper, lower = runs[:-1][down], runs[1:][down]
    is_new = np.ones(len(upper), bool)
    is_new[1:] = (upper[1:] != upper[:-1]) | (lower[1:] != lower[:-1])
    links = zip(upper[is_new].tolist(), lower[is_new].tolist(), strict=True)
    leaders = np.array(_find_leaders(int(starts.sum()) + 1, links))
    numbers = (leaders == np.arange(len(leaders))).cumsum()[leaders] - 1
    return np.asarray(numbers.astype(np.int32)[runs])


def list_parts(among: Array, joined_right: Array, joined_down: Array) -> list[tuple[Cell, ...]]:
    """Returns the cells of each connected part of a grid, in reading order."""
    numbers = number_parts(among, joined_right, joined_down)[among].tolist()
    rows, cols = np.nonzero(among)
    return _group_cells(zip(rows.tolist(), cols.tolist(), strict=True), numbers)


def split_into_parts(cells: Iterable[Cell]) -> list[tuple[Cell, ...]]:
    """Returns the groups of cells that share edges, in reading order."""
    places = {cell: place for place, cell in enumerate(sorted(set(cells)))}
    links = (
        (place, places[near])
        for (row, col), place in places.items()
        for near in ((row + 1, col), (row, col + 1))
        if near in places
    )
    return _group_cells(places, _find_leaders(len(places), links))


def _find_leaders(count: int, links: Iterable[tuple[int, int]]) -> list[int]:
    """Returns, for each number below `count`, the least to which a chain of links joins it."""
    leaders = list(range(count))

    def follow(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    for one, other in links:
        first, second = sorted((follow(one), follow(other)))
        leaders[second] = first
    return list(map(follow, range(count)))


def _group_cells(cells: Iterable[Cell], numbers: list[int]) -> list[tuple[Cell, ...]]:
    groups = defaultdict(list)
    for cell, number in zip(cells, numbers, strict=True):
        groups[number].append(cell)
    return list(map(tuple, groups.values()))


def is_solution(source: object) -> bool:
    """Tells a `Solution` of the package `polyomino` by its members, since we do not import that."""
    return hasattr(source, "tiling") and hasattr(getattr(source, "board", None), "squares")


def require_small_board(rows: int, cols: int) -> None:
    if rows * cols > MAX_PIECE_CELLS:
        raise LimitError(
            f"{rows:,} x {cols:,} is past the limit of {MAX_PIECE_CELLS:,} cells for pieces of any "
            "shape"
        )
