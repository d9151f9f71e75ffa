"""The plan for one unit of a seamless pattern."""

from dataclasses import dataclass, replace

import numpy as np

from ..colouring import graph
from ..model.board_facts import BoardFacts
from ..model.errors import LimitError, collect_warnings
from ..model.region import MAX_REGION_CELLS
from ..model.repeat import Repeat, require_small_unit
from ..model.reuse import reusable
from ..model.tiles import Tiles
from ..model.window import Window
from ..regions.shuffle import shuffle_repeat
from ..solvers.repeats import choose_largest_scale, require_repeatable, start_repeat
from ..solvers.sizes import LAYOUTS, Layout, warn_of_missed_count
from .plans import Forecast, Plan
from .strewing import strew

_TRIES = 24
_TILES_TRIED = 2000  # In all tries together. A large unit seldom has a flaw.


@dataclass(frozen=True, repr=False)
class RepeatPlan(Plan):
    def __post_init__(self) -> None:
        rows, cols = self.whole[2:]
        require_small_unit(rows, cols)
        require_repeatable(rows, cols, bool(self.sizes))
        if self.whole.area > MAX_REGION_CELLS * self._choose_scale() ** 2:
            raise LimitError(
                f"{rows} x {cols} is past the limit of {MAX_REGION_CELLS:,} cells for a repeat; "
                "with --sizes scatter it may be larger, if its sides can be halved many times"
            )

    def forecast(self) -> Forecast:
        return super().forecast()._replace(repeats=True)

    @reusable
    def solve(self) -> Repeat:
        with collect_warnings():  # Each try would give its own.
            unit = self._lay_best()
        warn_of_missed_count(unit.given, self.sizes.tiles if self.sizes else None)
        return unit

    def _lay_best(self) -> Repeat:
        """A small unit is laid anew if it has a flaw. If every try has one, the best is kept."""
        tried = []
        for attempt in range(_TRIES):
            seed = self.seed * _TRIES + attempt
            unit = self._split(self._lay_largest(seed), seed)
            if 2 * unit.count > _TILES_TRIED:
                return unit
            tried.append((flaws := _count_flaws(unit), unit))
            if not any(flaws) or len(tried) * unit.count > _TILES_TRIED:
                break
        return min(tried, key=lambda each: each[0])[1]

    def _is_recursive(self) -> bool:
        return False

    def _choose_scale(self) -> int:
        return choose_largest_scale(*self.whole[2:], self.sizes.tiles) if self.sizes else 1

    def _lay_largest(self, seed: int) -> Repeat:
        whole, scale = self.whole, self._choose_scale()
        coarse = Window(0, 0, whole.rows // scale, whole.cols // scale)
        tiles = shuffle_repeat(start_repeat(coarse.rows, coarse.cols, seed), coarse, seed)
        # The edges go where the most tiles cross them.
        row, col = (starts - np.bincount(starts).argmax() - 1 for starts in (tiles.row, tiles.col))
        laid = Tiles.of(row * scale, col * scale, tiles.notch, scale)
        return Repeat(whole, (), laid.wrapped(whole).sorted())

    def _split(self, coarse: Repeat, seed: int) -> Repeat:
        if not self.sizes:
            return coarse
        (layout, count, toward, _), whole = self.sizes, self.whole
        assert isinstance(layout, Layout)
        if layout is LAYOUTS.find("scatter"):
            return replace(coarse, given=strew(coarse, count, seed))
        urgency = layout.urgency
        # The parts of a tile that crosses an edge are shown to the layout where they come in again.
        layout = replace(layout, urgency=lambda tiles, board: urgency(tiles.wrapped(whole), board))
        tiles = layout.split(coarse, BoardFacts(*whole[2:], (), toward, self.seed), count).given
        return replace(coarse, given=tiles.wrapped(whole).sorted())


def _count_flaws(unit: Repeat) -> tuple[int, int]:
    """Returns the number of colours that it needs beyond four, and of straight joints that run
    right through it and would look like seams."""
    colours = graph.colour_sparingly(graph.graph_of(unit.pairs(), unit.count))
    tiles, joints = unit.given, 0
    for starts, side in ((tiles.row, unit.whole.rows), (tiles.col, unit.whole.cols)):
        order = np.argsort(starts)
        ends = (starts + 2 * tiles.scales)[order]
        reached = np.maximum.accumulate(np.append(ends.max() - side, ends[:-1]))
        joints += int((starts[order] >= reached).sum())
    return max(max(colours) - 3, 0), joints
