"""One placed tile, and a rectangle of cells."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from .errors import unknown

Cell = tuple[int, int]

# A corner's index is 2 * south + east, so `divmod(index, 2)` is its cell in a
# 2 x 2 box and `3 - index` is the corner opposite.
CORNERS = ("nw", "ne", "sw", "se")
_CLOCKWISE = ("nw", "ne", "se", "sw")


@dataclass(frozen=True, slots=True)
class Triomino:
    """The 2 x 2 box whose top left is (`row`, `col`), less its `notch` corner.

    `level` is the log2 of the side of the block at whose centre the tile lies,
    or None where the tiling has no recursion.
    """

    row: int
    col: int
    notch: str
    level: int | None = None

    def __post_init__(self) -> None:
        if self.notch not in CORNERS:
            raise unknown("notch", self.notch, CORNERS)

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The three cells, in reading order."""
        return tuple(self._cell(i) for i, corner in enumerate(CORNERS) if corner != self.notch)

    @property
    def elbow(self) -> Cell:
        """The cell that joins the other two."""
        return self._cell(3 - CORNERS.index(self.notch))

    def rotated(self, turns: int = 1) -> Triomino:
        """The tile turned clockwise within its box by that many quarter turns."""
        return replace(self, notch=_CLOCKWISE[(_CLOCKWISE.index(self.notch) + turns) % 4])

    def _cell(self, corner: int) -> Cell:
        return self.row + corner // 2, self.col + corner % 2


class Window(NamedTuple):
    """A rectangle of cells: its top left and its size."""

    row: int
    col: int
    rows: int
    cols: int

    @property
    def longer_side(self) -> int:
        return max(self.rows, self.cols)

    @property
    def area(self) -> int:
        return self.rows * self.cols

    def holds(self, row: int, col: int) -> bool:
        return 0 <= row - self.row < self.rows and 0 <= col - self.col < self.cols

    def grown(self, cells: int) -> Window:
        return Window(
            self.row - cells, self.col - cells, self.rows + 2 * cells, self.cols + 2 * cells
        )

    def clipped(self, other: Window) -> Window:
        row, col = max(self.row, other.row), max(self.col, other.col)
        bottom = min(self.row + self.rows, other.row + other.rows)
        right = min(self.col + self.cols, other.col + other.cols)
        return Window(row, col, max(0, bottom - row), max(0, right - col))

    def nearest(self, part: Window) -> Window:
        """`part`, moved as little as it takes to lie inside this window."""
        row = min(max(part.row, self.row), self.row + self.rows - part.rows)
        col = min(max(part.col, self.col), self.col + self.cols - part.cols)
        return part._replace(row=row, col=col)
