"""What a board is built from: the tiles of each colour and size, and a key for each colour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..model.tiles import Array, Tiles
from ..model.vocabulary import spell_in_letters
from ..styling.colours import Colour

if TYPE_CHECKING:
    from ..model.pieces import Pieces


class Material(NamedTuple):
    key: str
    row: int  # The first that has this colour.
    colour: Colour  # It may know its name and its code.
    counts: dict[int, int]  # By scale.

    @property
    def total(self) -> int:
        return sum(self.counts.values())


def list_keys(fills: Sequence[Colour]) -> list[str]:
    """Returns each row's key. It follows the palette, so a colour keeps it from plan to plan."""
    return [spell_in_letters(first) for first in _find_firsts(fills)]


def list_materials(fills: Sequence[Colour], tiles: Tiles | Pieces, rows: Array) -> list[Material]:
    """Returns the colours that these tiles take from their `rows`, in the order of the keys."""
    scales, sizes = np.unique(tiles.scales, return_inverse=True)
    kinds = np.array(_find_firsts(fills), np.int64)[rows] * len(scales) + sizes
    counts: dict[int, dict[int, int]] = {}
    for kind, count in zip(*np.unique(kinds, return_counts=True), strict=True):
        row, size = divmod(int(kind), len(scales))
        counts.setdefault(row, {})[int(scales[size])] = int(count)
    return [Material(spell_in_letters(row), row, fills[row], each) for row, each in counts.items()]


def _find_firsts(fills: Sequence[Colour]) -> list[int]:
    firsts: dict[Colour, int] = {}
    return [firsts.setdefault(colour, row) for row, colour in enumerate(fills)]
