"""The picture that a mosaic shows, the part of it that covers the board, and its tables of running
sums, which give any L's mean and error in constant time."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...base.errors import locate_errors
from ...base.reuse import reusable
from ...colours.lab import to_lab
from ...colours.values import Colour, channels
from ...tiling.tiles import Array, Tiles
from ...tiling.window import Window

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

    def narrow(self, height: float, width: float, keep: Point | None) -> Part:
        """Returns a part within this one, as near as can be to centred on the point to `keep`."""
        down, across = keep or (self.top + self.height / 2, self.left + self.width / 2)
        top = max(min(down - height / 2, self.top + self.height - height), self.top)
        left = max(min(across - width / 2, self.left + self.width - width), self.left)
        return Part(top, left, height, width)


class Photograph:
    """Its errors name the option that gave it."""

    def __init__(self, source: Any, option: str = "image") -> None:
        from ...readers.pictures.opening import LazyPicture

        self._picture, self._option = LazyPicture(source), option
        with locate_errors(option):
            self.aspect, self.may_be_clear = self._picture.measure()

    def sample(self, rows: int, cols: int, part: Part) -> Array:
        with locate_errors(self._option):
            return self._picture.decoded.sample(rows, cols, part)


@dataclass(frozen=True)
class Picture:
    """A photograph as it is to be laid over any board."""

    photograph: Photograph
    crop: Part
    keep: Point | None  # It stays in sight if the board's shape crops the picture further.
    background: Colour  # It shows through the clear parts.
    cut_out: bool  # The tiles on those parts will be left out.

    @property
    def aspect(self) -> float:
        return self.photograph.aspect * self.crop.width / self.crop.height

    def find_part(self, board: Window) -> Part:
        excess = self.aspect / (board.cols / board.rows)
        height, width = self.crop.height * min(excess, 1), self.crop.width / max(excess, 1)
        return self.crop.narrow(height, width, self.keep)

    @reusable
    def sum_over(self, board: Window) -> AreaTable:
        """The channels are L, a, b, the sum of their squares, and opacity. It samples each cell,
        or on a larger board each square of a power of two."""
        shift = max(0, math.ceil(math.log(board.area / _MOST_SAMPLES, 4)))
        rows, cols = max(1, board.rows >> shift), max(1, board.cols >> shift)
        rgba = self.photograph.sample(rows, cols, self.find_part(board))
        rgb, opacity = rgba[..., :3], rgba[..., 3:] / np.float32(255)
        if opacity.min() < 1:
            rgb = np.rint(opacity * rgb + (1 - opacity) * channels(self.background)).astype("u1")
        lab = to_lab(rgb)
        squared = np.einsum("...i,...i", lab, lab)
        return AreaTable([*np.moveaxis(lab, -1, 0), squared, opacity[..., 0]], board)


class AreaTable:
    """Holds samples that cover a board, with any number of channels."""

    def __init__(self, samples: list[Array], board: Window) -> None:
        self._board, self._shape = board, samples[0].shape
        self._steps = self._shape[0] / board.rows, self._shape[1] / board.cols
        self._table = table = np.zeros((self._shape[0] + 1, self._shape[1] + 1, len(samples)))
        np.stack(samples, axis=-1, out=table[1:, 1:])
        for axis in (0, 1):
            np.cumsum(table, axis=axis, out=table)

    @property
    def finest_scale(self) -> int:
        """The least power of two that has a sample to each square."""
        return 1 << (int(1 / min(self._steps) + 0.5) - 1).bit_length()

    def average_tiles(self, tiles: Tiles) -> Array:
        top, left, side = tiles.squares()
        squares = self._average(self._span(top, side, 0), self._span(left, side, 1))
        means: Array = squares.reshape(3, len(tiles), squares.shape[-1]).mean(axis=0)
        return means

    def average_squares(self, scale: int) -> Array:
        """Returns the means of all the board's squares of that side, as a grid."""
        tops, lefts = (np.arange(side // scale) * scale for side in self._board.shape)
        return self._average(self._span(tops[:, None], scale, 0), self._span(lefts, scale, 1))

    def average_grid(self, count: int) -> Array:
        """Returns the means of `count` by `count` equal parts of the board."""
        (height, width), steps = np.divide(self._board.shape, count), np.arange(count)
        rows = self._span(steps[:, None] * height, height, 0)
        return self._average(rows, self._span(steps * width, width, 1))

    def _average(self, rows: tuple[Array, Array], cols: tuple[Array, Array]) -> Array:
        (north, south), (west, east) = rows, cols
        table, width = self._table.reshape(-1, self._table.shape[2]), self._table.shape[1]
        sums: Array = table.take(south * width + east, 0)
        sums -= table.take(north * width + east, 0)
        sums -= table.take(south * width + west, 0)
        sums += table.take(north * width + west, 0)
        sums /= ((south - north) * (east - west))[..., None]
        return sums

    def _span(self, start: Array, length: Array | float, axis: int) -> tuple[Array, Array]:
        """In samples, of which a square has at least one."""
        step, limit = self._steps[axis], self._shape[axis]
        first = np.minimum((start * step).astype(np.intp), limit - 1)
        return first, np.clip(((start + length) * step).astype(np.intp), first + 1, limit)


def measure_variance(means: Array) -> Array:
    """Returns the mean squared CIE76 error of painting each part in one colour, from its means."""
    lab = means[..., :3]
    variance: Array = np.maximum(0, means[..., 3] - np.einsum("...i,...i", lab, lab))
    return variance


def blur(grid: Array, reach: float) -> Array:
    """Returns Gaussian means round each place of a square grid. `reach` is a share of its side."""
    places = np.arange(len(grid)) / len(grid)
    weights = np.exp(-0.5 * ((places[:, None] - places) / reach) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray(weights @ grid @ weights.T)
