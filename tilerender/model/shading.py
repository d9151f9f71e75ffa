"""The cells that a colouring argument singles out, and what is written in them."""

from typing import NamedTuple

from .window import Cell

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


class Shading(NamedTuple):
    """A pattern, or else a list of cells. Each of the pattern's symbols has a colour."""

    pattern: Pattern = ()
    cells: tuple[Cell, ...] = ()
    colours: tuple[
        str, ...
    ] = ()  # They are in the order of `symbols`. None leaves it to the theme.
    labels: Pattern = ()

    @property
    def is_coloured(self) -> bool:
        return bool(self.colours) or self.symbols not in ([], [PLAIN])

    @property
    def symbols(self) -> list[str]:
        found = {symbol for row in self.pattern for symbol in row} - {UNMARKED}
        return [PLAIN] if self.cells else sorted(found, key=lambda symbol: (len(symbol), symbol))
