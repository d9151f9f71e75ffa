"""The picture that a mosaic shows, sampled for its board."""

import math
from typing import Any

from ..model.errors import locate_errors
from ..model.tiles import Array
from ..model.window import Window

_MOST_SAMPLES = 2_000_000

Keep = tuple[float, float]  # The point to keep in sight, as shares of the height and the width.


class Photograph:
    """It remembers its last samples, which the layout and the paint both ask for."""

    def __init__(self, source: Any) -> None:
        from ..pictures.opening import LazyPicture

        self._picture = LazyPicture(source)
        self._samples: dict[tuple[Window, Keep], Array] = {}
        with locate_errors("image"):
            self.aspect, self.may_be_clear = self._picture.measure()

    def sample(self, board: Window, keep: Keep) -> Array:
        """Returns RGBA for each cell; on a larger board, for each square of a power of two."""
        if (rgba := self._samples.get((board, keep))) is None:
            shift = max(0, math.ceil(math.log(board.area / _MOST_SAMPLES, 4)))
            rows, cols = max(1, board.rows >> shift), max(1, board.cols >> shift)
            with locate_errors("image"):
                rgba = self._picture.decoded.covering(rows, cols, board.cols / board.rows, keep)
            self._samples = {(board, keep): rgba}
        return rgba
