"""Which of a board's tiles are shown, and which of those are faded."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model.arrangement import Arrangement
from ..model.focal_point import FocalPoint
from ..model.tiles import ELBOW, Array, Tiles
from ..model.window import Cell, Window


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """Which of a board's tiles are left out, and which fade."""

    above_level: int = 0
    first: int | None = None  # Only this many, in placement order.
    faded: int = 0  # What is added to a faded tile's index in the colours.
    picked: tuple[Cell, ...] = ()  # The elbows of the only tiles that do not fade.
    haloed: tuple[Cell, ...] = ()  # Or else: the tiles fade within `radius` of these.
    radius: float = 0.0
    cleared: Window | None = None  # The tiles that touch it make room for words.
    absent: Array | None = None  # By position, it is true for tiles that are no part of the board.

    @property
    def hides(self) -> bool:
        return bool(self.above_level) or self.first is not None

    def of(self, arrangement: Arrangement, tiles: Any, paint: Array) -> tuple[Any, Array]:
        """Takes `Tiles` or other `Pieces`, with their rows of the colour table."""
        if self.hides:
            by_level = self.first is None
            shown = (
                tiles.level > self.above_level
                if by_level
                else arrangement.positions(tiles) < self.first
            )
            tiles, paint = tiles[shown], paint[shown]
        if self.absent is not None:
            shown = ~self.absent[arrangement.positions(tiles)]
            tiles, paint = tiles[shown], paint[shown]
        if self.cleared:
            shown = ~tiles.touching(self.cleared)
            tiles, paint = tiles[shown], paint[shown]
        if self.faded:
            elbows = arrangement.wrap(*tiles.square(ELBOW))
            fading = ~_among(elbows, self.picked) if self.picked else self._near(tiles)
            paint = paint + np.where(fading, self.faded, 0)
        return tiles, paint

    def _near(self, tiles: Tiles) -> Array:
        near = np.zeros(len(tiles), bool)
        for hole in self.haloed:
            near |= FocalPoint(*hole).to_nearest(tiles) + tiles.scale / 2 <= self.radius
        return near


def _among(cells: tuple[Array, Array], chosen: tuple[Cell, ...]) -> Array:
    """A mask of the cells that are chosen. Only those in a chosen row and column are looked up."""
    (rows, cols), wanted = cells, set(chosen)
    mask = np.isin(rows, [row for row, _ in chosen]) & np.isin(cols, [col for _, col in chosen])
    mask[mask] = [
        cell in wanted for cell in zip(rows[mask].tolist(), cols[mask].tolist(), strict=True)
    ]
    return mask
