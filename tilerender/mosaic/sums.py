"""Summed-area tables of a picture, which give any L's mean and error in constant time."""

import numpy as np

from ..model.tiles import Array, Tiles
from ..model.window import Window
from ..paint.lab import to_lab
from ..styling.colours import Colour, channels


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
        tops, lefts = (np.arange(side // scale) * scale for side in self._board[2:])
        return self._average(self._span(tops[:, None], scale, 0), self._span(lefts, scale, 1))

    def _average(self, rows: tuple[Array, Array], cols: tuple[Array, Array]) -> Array:
        (north, south), (west, east) = rows, cols
        table, width = self._table.reshape(-1, self._table.shape[2]), self._table.shape[1]
        sums: Array = table.take(south * width + east, 0)
        sums -= table.take(north * width + east, 0)
        sums -= table.take(south * width + west, 0)
        sums += table.take(north * width + west, 0)
        sums /= ((south - north) * (east - west))[..., None]
        return sums

    def _span(self, start: Array, length: Array | int, axis: int) -> tuple[Array, Array]:
        """In samples, of which a square has at least one."""
        step, limit = self._steps[axis], self._shape[axis]
        first = np.minimum((start * step).astype(np.intp), limit - 1)
        return first, np.clip(((start + length) * step).astype(np.intp), first + 1, limit)


class Sums(AreaTable):
    """Its channels are L, a, b, the sum of their squares, and opacity."""

    def __init__(self, rgba: Array, board: Window, background: Colour) -> None:
        self.rgba, rgb, opacity = rgba, rgba[..., :3], rgba[..., 3:] / np.float32(255)
        if opacity.min() < 1:
            rgb = np.rint(opacity * rgb + (1 - opacity) * channels(background)).astype("u1")
        lab = to_lab(rgb)
        squared = np.einsum("...i,...i", lab, lab)
        super().__init__([*np.moveaxis(lab, -1, 0), squared, opacity[..., 0]], board)

    def colours(self, tiles: Tiles) -> tuple[Array, Array]:
        """Returns the mean Lab of each tile, on the background, and its mean opacity."""
        means = self.average_tiles(tiles)
        return means[:, :3], means[:, 4:]


def measure_variance(means: Array) -> Array:
    """Returns the mean squared CIE76 error of painting each part in one colour, from its `Sums`."""
    lab = means[..., :3]
    variance: Array = np.maximum(0, means[..., 3] - np.einsum("...i,...i", lab, lab))
    return variance
