"""The picture that a mosaic shows, and the part of it that covers the board."""

import math
from typing import Any, NamedTuple

from ..model.errors import locate_errors
from ..model.tiles import Array
from ..model.window import Window
from ..styling.colours import Colour
from .sums import Sums

_MOST_SAMPLES = 2_000_000

Point = tuple[float, float]  # In shares of a picture's height and width.


class Part(NamedTuple):
    """A part of a picture, in shares of its height and width."""

    top: float = 0
    left: float = 0
    height: float = 1
    width: float = 1

    def place(self, point: Point) -> Point:
        """Turns shares of this part into shares of the picture."""
        return self.top + point[0] * self.height, self.left + point[1] * self.width

    def locate(self, point: Point) -> Point:
        """Turns shares of the picture into shares of this part."""
        return (point[0] - self.top) / self.height, (point[1] - self.left) / self.width

    def narrow(self, height: float, width: float, keep: Point | None) -> "Part":
        """Returns a part within this one, as near as can be to centred on the point to `keep`."""
        down, across = keep or (self.top + self.height / 2, self.left + self.width / 2)
        top = max(min(down - height / 2, self.top + self.height - height), self.top)
        left = max(min(across - width / 2, self.left + self.width - width), self.left)
        return Part(top, left, height, width)


class Framing(NamedTuple):
    crop: Part
    keep: Point | None  # It stays in sight if the board's shape crops the picture further.

    def measure_aspect(self, picture_aspect: float) -> float:
        return picture_aspect * self.crop.width / self.crop.height

    def find_part(self, picture_aspect: float, board_aspect: float) -> Part:
        excess = self.measure_aspect(picture_aspect) / board_aspect
        height, width = self.crop.height * min(excess, 1), self.crop.width / max(excess, 1)
        return self.crop.narrow(height, width, self.keep)


class Photograph:
    """It remembers its last sums, which the layout and the paint both ask for."""

    def __init__(self, source: Any, option: str = "image") -> None:
        from ..pictures.opening import LazyPicture

        self._picture, self._option = LazyPicture(source), option
        self._sums: dict[tuple[Window, Framing, Colour], Sums] = {}
        with locate_errors(option):
            self.aspect, self.may_be_clear = self._picture.measure()

    def sum_over(self, board: Window, framing: Framing, background: Colour) -> Sums:
        """It samples each cell, or on a larger board each square of a power of two."""
        key = board, framing, background if self.may_be_clear else "#ffffff"
        if (sums := self._sums.get(key)) is None:
            self._sums = {}  # The old table goes before the new one is made.
            shift = max(0, math.ceil(math.log(board.area / _MOST_SAMPLES, 4)))
            rows, cols = max(1, board.rows >> shift), max(1, board.cols >> shift)
            rgba = self.sample(rows, cols, framing.find_part(self.aspect, board.cols / board.rows))
            sums = self._sums[key] = Sums(rgba, board, key[2])
        return sums

    def sample(self, rows: int, cols: int, part: Part) -> Array:
        with locate_errors(self._option):
            return self._picture.decoded.sample(rows, cols, part)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sums": {}}
