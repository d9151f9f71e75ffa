"""The picture that a mosaic shows, sampled for its board."""

import math
from typing import Any

from ..model.errors import locate_errors
from ..model.tiles import Array
from ..model.window import Window
from ..styling.colours import Colour
from .sums import Sums

_MOST_SAMPLES = 2_000_000

Keep = tuple[float, float]  # The point to keep in sight, as shares of the height and the width.


class Photograph:
    """It remembers its last sums, which the layout and the paint both ask for."""

    def __init__(self, source: Any) -> None:
        from ..pictures.opening import LazyPicture

        self._picture = LazyPicture(source)
        self._sums: dict[tuple[Window, Keep, Colour], Sums] = {}
        with locate_errors("image"):
            self.aspect, self.may_be_clear = self._picture.measure()

    def sum_over(self, board: Window, keep: Keep, background: Colour) -> Sums:
        key = board, keep, background if self.may_be_clear else "#ffffff"
        if (sums := self._sums.get(key)) is None:
            self._sums = {}  # The old table goes before the new one is made.
            sums = self._sums[key] = Sums(self._sample(board, keep), board, key[2])
        return sums

    def _sample(self, board: Window, keep: Keep) -> Array:
        """Returns RGBA for each cell; on a larger board, for each square of a power of two."""
        shift = max(0, math.ceil(math.log(board.area / _MOST_SAMPLES, 4)))
        rows, cols = max(1, board.rows >> shift), max(1, board.cols >> shift)
        with locate_errors("image"):
            return self._picture.decoded.covering(rows, cols, board.cols / board.rows, keep)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sums": {}}
