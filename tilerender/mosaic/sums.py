"""Summed-area tables of a picture, which give any L's mean and error in constant time."""

import numpy as np

from ..model.tiles import Array, Tiles
from ..model.window import Window
from ..paint.lab import to_lab
from ..styling.colours import Colour, channels


class Sums:
    def __init__(self, rgba: Array, board: Window, background: Colour) -> None:
        opacity = rgba[..., 3:] / np.float32(255)
        lab = to_lab(
            np.rint(opacity * rgba[..., :3] + (1 - opacity) * channels(background)).astype("u1")
        )
        self.rgba, (rows, cols, _) = rgba, lab.shape
        self._shape, self._steps = (rows, cols), (rows / board.rows, cols / board.cols)
        self._table = table = np.zeros((rows + 1, cols + 1, 5))  # Lab, its square, and opacity.
        table[1:, 1:, :3], table[1:, 1:, 3], table[1:, 1:, 4:] = lab, (lab**2).sum(axis=-1), opacity
        for axis in (0, 1):
            np.cumsum(table, axis=axis, out=table)

    def colours(self, tiles: Tiles) -> tuple[Array, Array]:
        """Returns the mean Lab of each tile, on the background, and its mean opacity."""
        means = self._means(tiles)
        return means[:, :3], means[:, 4:]

    def variance(self, tiles: Tiles) -> Array:
        """Returns the mean squared CIE76 error of painting each tile in one colour."""
        means = self._means(tiles)
        variance: Array = np.maximum(0, means[:, 3] - (means[:, :3] ** 2).sum(axis=1))
        return variance

    def _means(self, tiles: Tiles) -> Array:
        top, left, side = tiles.squares()
        (north, south), (west, east) = (self._span(top, side, 0), self._span(left, side, 1))
        table, width = self._table.reshape(-1, 5), self._table.shape[1]
        sums = table.take(south * width + east, 0) - table.take(north * width + east, 0)
        sums -= table.take(south * width + west, 0) - table.take(north * width + west, 0)
        squares = sums / ((south - north) * (east - west))[:, None]
        means: Array = squares.reshape(3, len(tiles), 5).mean(axis=0)
        return means

    def _span(self, start: Array, length: Array, axis: int) -> tuple[Array, Array]:
        """In samples, of which a square has at least one."""
        step, limit = self._steps[axis], self._shape[axis]
        first = np.minimum((start * step).astype(np.intp), limit - 1)
        return first, np.clip(((start + length) * step).astype(np.intp), first + 1, limit)
