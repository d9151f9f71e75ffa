"""One placed tile."""

from __future__ import annotations

from dataclasses import dataclass, replace
from numbers import Integral

from .errors import InputError, LimitError, quote, unknown_name_error
from .window import Cell

# A corner's index is 2 * south + east, so `divmod(index, 2)` is its square in a
# 2 x 2 box and `3 - index` is the corner opposite.
CORNERS = ("nw", "ne", "sw", "se")
_CLOCKWISE = ("nw", "ne", "se", "sw")
_LARGEST_LISTED_SCALE = 2048

_OUTLINES = {
    "nw": ((0, 1), (0, 2), (2, 2), (2, 0), (1, 0), (1, 1)),
    "ne": ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)),
    "sw": ((0, 0), (0, 2), (2, 2), (2, 1), (1, 1), (1, 0)),
    "se": ((0, 0), (0, 2), (1, 2), (1, 1), (2, 1), (2, 0)),
}


@dataclass(frozen=True, slots=True, repr=False)
class Triomino:
    """A box of 2 x 2 squares whose top left is (`row`, `col`), less its `notch` corner.

    Each square is `scale` cells a side. `level` is the log2 of the side of the block at whose
    centre the tile lies, or None where the tiling has no recursion.
    """

    row: int
    col: int
    notch: str
    level: int | None = None
    scale: int = 1

    def __post_init__(self) -> None:
        if self.notch not in CORNERS:
            raise unknown_name_error("notch", self.notch, CORNERS)
        if self.scale != 1 and not (isinstance(self.scale, Integral) and self.scale > 1):
            raise InputError(f"a scale is a whole number from 1, not {quote(self.scale)}")

    @property
    def cells(self) -> tuple[Cell, ...]:
        """All that it covers, in reading order: three at scale 1."""
        row, col, scale = self.row, self.col, self.scale
        if scale == 1:
            cells = [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)]
            del cells[CORNERS.index(self.notch)]
            return tuple(cells)
        if scale > _LARGEST_LISTED_SCALE:
            raise LimitError(f"a tile of scale {scale} has too many cells to list; use its outline")
        notch, box = divmod(CORNERS.index(self.notch), 2), range(2 * scale)
        return tuple(
            (row + down, col + across)
            for down in box
            for across in box
            if (down // scale, across // scale) != notch
        )

    @property
    def elbow(self) -> Cell:
        """The top left cell of the square that joins the other two."""
        return self._point(*divmod(3 - CORNERS.index(self.notch), 2))

    @property
    def outline(self) -> tuple[Cell, ...]:
        """The six corners, clockwise from the first, as (row, col) on the lines between cells."""
        return tuple(self._point(*corner) for corner in _OUTLINES[self.notch])

    @property
    def __geo_interface__(self) -> dict[str, object]:
        """A GeoJSON polygon, for shapely and its kin. x is the column and y the row."""
        ring = tuple((col, row) for row, col in self.outline)
        return {"type": "Polygon", "coordinates": ((*ring, ring[0]),)}

    def rotated(self, turns: int = 1) -> Triomino:
        """Returns the tile turned clockwise within its box by that many quarter turns."""
        return replace(self, notch=_CLOCKWISE[(_CLOCKWISE.index(self.notch) + turns) % 4])

    def split(self) -> tuple[Triomino, Triomino, Triomino, Triomino]:
        """Returns its four Ls of half the scale: at the centre, in each arm, and in the elbow."""
        half, odd = divmod(self.scale, 2)
        if odd:
            raise InputError(
                f"a tile of scale {self.scale} cannot be split; its scale must be even"
            )
        notch = CORNERS.index(self.notch)

        def in_square(corner: int) -> Triomino:  # Its notch points at the centre of the box.
            return Triomino(*self._point(*divmod(corner, 2)), CORNERS[3 - corner], scale=half)

        centre = Triomino(self.row + half, self.col + half, self.notch, scale=half)
        return centre, in_square(notch ^ 1), in_square(notch ^ 2), in_square(notch ^ 3)

    def _point(self, down: int, across: int) -> Cell:
        return self.row + down * self.scale, self.col + across * self.scale

    def __repr__(self) -> str:
        fields = ("row", "col", "notch", "level") + (() if self.scale == 1 else ("scale",))
        return f"Triomino({', '.join(f'{name}={getattr(self, name)!r}' for name in fields)})"
