"""Cells, rectangles of them, and patterns that single some out."""

from __future__ import annotations

from typing import Any, NamedTuple

Cell = tuple[int, int]

PATTERNS = {
    "chessboard": "#./.#",
    "rows": "#/.",
    "columns": "#.",
    "lattice": "#./..",
    "diagonals": "#../..#/.#.",
    "three": "123/231/312",
    "three-mirrored": "123/312/231",
}
PLAIN, UNMARKED = "#", "."

Pattern = tuple[tuple[str, ...], ...]  # Rows of symbols, which repeat from the board's top left.


class Window(NamedTuple):
    """A rectangle of cells: its top left and its size."""

    row: int
    col: int
    rows: int
    cols: int

    @property
    def corner(self) -> Cell:
        return self.row, self.col

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    @property
    def longer_side(self) -> int:
        return max(self.rows, self.cols)

    @property
    def area(self) -> int:
        return self.rows * self.cols

    @property
    def middle(self) -> Cell:
        return self.row + self.rows // 2, self.col + self.cols // 2

    def holds(self, row: int, col: int) -> bool:
        return 0 <= row - self.row < self.rows and 0 <= col - self.col < self.cols

    def wrap(self, row: Any, col: Any) -> tuple[Any, Any]:
        """Returns the cell of a whole board that a cell is, or on a repeat is a copy of. It takes
        arrays too."""
        return row % self.rows, col % self.cols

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


class Shading(NamedTuple):
    """A pattern, or else a list of cells. Each of the pattern's symbols has a colour."""

    pattern: Pattern = ()
    cells: tuple[Cell, ...] = ()
    colours: tuple[str, ...] = ()  # In the order of `symbols`. None leaves it to the theme.
    labels: Pattern = ()

    @property
    def is_coloured(self) -> bool:
        return bool(self.colours) or self.symbols not in ([], [PLAIN])

    @property
    def symbols(self) -> list[str]:
        found = {symbol for row in self.pattern for symbol in row} - {UNMARKED}
        return [PLAIN] if self.cells else sorted(found, key=lambda symbol: (len(symbol), symbol))
