"""What is known of a board before it is solved."""

from __future__ import annotations

from typing import NamedTuple

from .arrangement import Arrangement
from .focal_point import FocalPoint
from .window import Cell, Window


class Forecast(NamedTuple):
    """What options and limits are checked against, before a board is solved and again after."""

    whole: Window
    holes: tuple[Cell, ...]
    depth: int | None  # That of Golomb's recursion, or None for any other tiling.
    mixed: bool
    fewest_tiles: int
    most_tiles: int
    least_scale: int = 1
    focal_point: FocalPoint | None = None

    @classmethod
    def of(cls, solved: Arrangement) -> Forecast:
        return cls(
            solved.whole,
            solved.holes,
            solved.recursion.depth if solved.recursion else None,
            solved.mixed,
            fewest_tiles=solved.count,
            most_tiles=solved.count,
            least_scale=solved.scales[0],
            focal_point=solved.focal_point,
        )
