"""Finds the cells of tiles that are each given as a row, a column and a code for the turn.

Programs disagree on which cell is named and what the codes mean, so every meaning is tried.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ...checking.tile_lists import CELLS_BY_NOTCH
from ...model.errors import InputError
from ...model.tiles import Array
from ...model.triomino import CORNERS

CORNER = r"(?:[ns][ew]|[utdlb][lr]|(?:upper|top|lower|bottom)[-_ ]?(?:left|right))"
# This is the elbow's place in its box, for each notch.
_ELBOWS = np.array([(1, 1), (1, 0), (0, 1), (0, 0)])
_ENOUGH = 2000  # So many tiles are enough to tell the meaning from.
_FEW = 8
_UNCLEAR = (
    "these look like placements, but it is not clear what the turns mean; write 1, 2, 3 or 4 "
    "for a notch at nw, ne, sw or se, or list each tile's three cells"
)


class _Meaning(NamedTuple):
    notches: tuple[int, ...]  # There is one for each code.
    at_elbow: bool  # Otherwise the place is the top left of the tile's box.

    def locate_cells(self, places: Array, codes: Array) -> Array:
        notch = np.array(self.notches)[codes]
        boxes = places - _ELBOWS[notch] if self.at_elbow else places
        return np.asarray(boxes[:, None] + CELLS_BY_NOTCH[notch])


def place_tiles(places: Array, turns: Sequence[str]) -> tuple[Array, str] | None:
    """Returns the cells, as (tiles, 3, 2), and a note of their meaning, or None for no list."""
    names = sorted(set(turns))
    if len(names) > 4:
        return None
    codes = np.searchsorted(names, turns)
    usual = [
        _Meaning(notches, at) for at in (True, False) for notches in _list_usual_notches(names)
    ]
    every = [_Meaning(n, at) for at in (True, False) for n in permutations(range(4), len(names))]
    corner = np.argsort(places.max(axis=1), kind="stable")[:_ENOUGH]

    @cache
    def count_misfits(meaning: _Meaning) -> int:
        """Counts cells covered twice, and cells left bare between them and the corner."""
        cells = meaning.locate_cells(places[corner], codes[corner]).reshape(-1, 2)
        cells -= min(1, cells.min())
        rows, cols = (cells.max(axis=0) + 1).tolist()
        covered = len(np.unique(cells @ (cols, 1)))
        return int(len(cells) - covered + rows * cols - covered)

    count = len(corner)
    if count < 3:  # They fit in many ways, so nothing but the commonest meaning will do.
        usual = every = [each for each in usual[:1] if each.locate_cells(places, codes).min() == 1]
    plausible = [each for each in usual if count_misfits(each) <= count + 2]
    best = min(
        plausible + [m for m in every if count_misfits(m) <= count / 2],
        key=count_misfits,
        default=None,
    )
    if best is None:
        return None
    if best not in usual and count < _FEW:
        # A wrong turn, or another meaning, may fit so few tiles as well.
        has_rival = (
            bool(plausible) or sum(count_misfits(each) == count_misfits(best) for each in every) > 1
        )
        digits = [int(name) for name in names if len(name) == 1 and name.isdigit()] or [0]
        if count < 5 or (has_rival and len(names) < 4) or np.ptp(digits) > 3:
            raise InputError(_UNCLEAR)
    notches = ", ".join(f"{n} is {CORNERS[k]}" for n, k in zip(names, best.notches, strict=True))
    place = "a tile's elbow" if best.at_elbow else "the top left of a tile's box"
    return best.locate_cells(
        places, codes
    ), f"each line is taken as {place} and its notch: {notches}"


def _list_usual_notches(names: list[str]) -> Iterator[tuple[int, ...]]:
    """Numbers go in reading order. A corner's name is that of the notch, or of the elbow."""
    for numbers in ("1234", "0123", "abcd"):
        if set(names) <= set(numbers):
            yield tuple(map(numbers.index, names))
    if all(re.fullmatch(CORNER, name) for name in names):
        named = [2 * (name[0] in "sdlb") + name.endswith(("e", "r", "right")) for name in names]
        yield from (tuple(named), tuple(3 - corner for corner in named))
