"""A mosaic's picture, and the layout that follows it: tiles are small where it has detail, and
turned to its edges. Tables of running sums give any L's mean and error in constant time."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..base.errors import locate_errors
from ..base.reuse import reusable
from ..colours.lab import to_lab
from ..colours.values import Colour, channels
from ..solving.regions.shuffle import turn_tiles
from ..solving.sizes import split_into
from ..tiling.arrangement import BoardFacts, Listed
from ..tiling.splitting import split, split_by_urgency
from ..tiling.tiles import Array, Tiles, uniform
from ..tiling.window import Window

_MOST_SAMPLES = 2_000_000

Point = tuple[float, float]  # In shares of a picture's height and width.

DEFAULT_TILES = 3600
_DENSEST = 0.12  # Tiles to a cell by default, on a board too small for more.
_LARGEST = 1 / 15  # As a scale, in the board's longer sides. A plain sky is not to be one slab.
_CALM = 1.0  # In CIE76. Plain parts count as this rough, so they split once the rest is sharp.
_OUTLINE = 30  # In CIE76. The edge of a cut-out counts as a step this large.
_LATER = 0.2  # The weight of the error that only further splits can mend.
_TURNED_CHILDREN = 0.95  # Children will be turned too, which leaves about this share of their cost.
_TURNED_PRICE = 0.7  # Turned tiles leave less to mend, so the same number come at a lower price.

_SAMPLES, _MASK_SAMPLES = 48, 128
_SMOOTH = 3  # In CIE76. A texture that is fainter than this hides nothing.
_SURROUNDINGS = 0.04  # In the board's sides.
_HIDING = 1.0  # At 1, an error counts only in proportion to the texture round it.
_MIDDLE = 0.42, 0.5  # A subject tends to stand a little above the centre.
# The radius of the favoured part in the board's mean sides, and the weight far from it.
_FOR_THE_MIDDLE, _FOR_A_POINT = (0.36, 0.06), (0.22, 0.015)
_INSET = 0.12  # Round a point on the border, too little of the board would be favoured.
_UNDER_BLACK = 0.005


class Part(NamedTuple):
    """A part of a picture, in shares of its height and width."""

    top: float = 0
    left: float = 0
    height: float = 1
    width: float = 1

    def place(self, point: Point) -> Point:
        """Turns shares of this part into shares of the picture."""
        return self.top + point[0] * self.height, self.left + point[1] * self.width

    def narrow(self, height: float, width: float, keep: Point | None) -> Part:
        """Returns a part within this one, as near as can be to centred on the point to `keep`."""
        down, across = keep or (self.top + self.height / 2, self.left + self.width / 2)
        top = max(min(down - height / 2, self.top + self.height - height), self.top)
        left = max(min(across - width / 2, self.left + self.width - width), self.left)
        return Part(top, left, height, width)


class Photograph:
    """Its errors name the option that gave it."""

    def __init__(self, source: Any, option: str = "image") -> None:
        from ..readers.pictures.opening import LazyPicture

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
        # The least power of two that has a sample to each square.
        self.finest_scale = 1 << (int(1 / min(self._steps) + 0.5) - 1).bit_length()
        self._table = table = np.zeros((self._shape[0] + 1, self._shape[1] + 1, len(samples)))
        np.stack(samples, axis=-1, out=table[1:, 1:])
        for axis in (0, 1):
            np.cumsum(table, axis=axis, out=table)

    def average_tiles(self, tiles: Tiles) -> Array:
        top, left, side = tiles.squares()
        squares = self._average(self._span(top, side, 0), self._span(left, side, 1))
        return np.asarray(squares.reshape(3, len(tiles), squares.shape[-1]).mean(axis=0))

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
    return np.asarray(np.maximum(0, means[..., 3] - np.einsum("...i,...i", lab, lab)))


def blur(grid: Array, reach: float) -> Array:
    """Returns Gaussian means round each place of a square grid. `reach` is a share of its side."""
    places = np.arange(len(grid)) / len(grid)
    weights = np.exp(-0.5 * ((places[:, None] - places) / reach) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray(weights @ grid @ weights.T)


@dataclass(frozen=True)
class DetailLayout:
    """The layout in which tiles are small where the picture has detail."""

    # These are as in a `Layout`.
    kind: ClassVar[str] = "mosaic"
    toward: ClassVar[None] = None
    hole_at: ClassVar[tuple[float, float]] = (0, 0)

    picture: Picture
    # A point of the picture, a grey mask that lies over it, "even", or None for the middle.
    emphasis: Point | Photograph | str | None = None
    turns: bool = True  # Turned tiles no longer nest, nor keep to a surround's border.

    def split(self, coarse: Listed, board: BoardFacts, count: int | None) -> Listed:
        judge = _Judge(self, board.whole, board.seed)
        # Tiles that start at the least size, as along an odd side, take nothing from the rest.
        given = int((coarse.given.scales == 1).sum())
        densest = given + round(_DENSEST * (coarse.area - 3 * given))
        usual = min(DEFAULT_TILES + coarse.count // 2, densest)
        if not self.turns:
            return split_into(coarse, judge.rate_splits, count, usual)
        start = replace(coarse, given=_split_and_turn(coarse.given, judge, count or usual))
        return _turn_smallest(split_into(start, judge.rate_splits, count, usual), judge)

    def turn(self, tiled: Listed, seed: int) -> Listed:
        """Turns the tiles, and splits none."""
        return _turn_smallest(tiled, _Judge(self, tiled.whole, seed))


class _Judge:
    """Says how wrong a tile would be. An error is a weighted sum of squares, in CIE76, over 3."""

    def __init__(self, layout: DetailLayout, board: Window, seed: int) -> None:
        self.seed, self._cut_out, self._board = seed, layout.picture.cut_out, board
        self._sums = layout.picture.sum_over(board)
        self._weights = AreaTable([_weigh_board(layout, self._sums, board)], board)
        self.finest_scale = self._sums.finest_scale

    def is_too_large(self, scale: Array | int) -> Array:
        return np.asarray(scale > _LARGEST * self._board.longer_side)

    def rate_splits(self, tiles: Tiles) -> Array:
        """Returns about how much error the splitting of each tile would mend."""
        means, children = self._sums.average_tiles(tiles), self._sums.average_tiles(split(tiles))
        then = measure_variance(children).reshape(4, len(tiles)).mean(axis=0)
        gain = self._measure_error(means) - (1 - _LATER) * then
        gain += _CALM**2 * (0.25 + uniform(tiles, self.seed) ** 2)
        if self._cut_out:  # No tile is spent where none shows.
            gain[means[:, 4] <= 1e-6] = 0
        urgency: Array = gain * self._weights.average_tiles(tiles)[:, 0] * tiles.scales**2.0
        urgency[self.is_too_large(tiles.scales)] *= 1e9
        return urgency

    def tabulate_errors(self, scale: int) -> Array:
        """Returns the error of every L on the grid of that scale, by its box and its notch."""
        whole = sum(corners := _list_corners(self._sums.average_squares(scale)))
        errors = np.stack([self._measure_error((whole - each) / 3) for each in corners], -1)
        weights = sum(_list_corners(self._weights.average_squares(scale))) / 4
        return np.asarray(errors * weights * float(scale) ** 2, np.float32)

    def _measure_error(self, means: Array) -> Array:
        error, opacity = measure_variance(means), means[..., 4]
        # A cut-out's outline counts, whatever its colour.
        return error + _OUTLINE**2 * opacity * (1 - opacity) if self._cut_out else error


def _split_and_turn(tiles: Tiles, judge: _Judge, count: int) -> Tiles:
    """Goes from the largest scale down. It may end with fewer tiles than `count`, never more."""
    # A trial without turning finds the price of a split: the most error that it leaves unmended.
    trial = split_by_urgency(tiles, judge.rate_splits, count)
    price = _TURNED_PRICE * judge.rate_splits(trial[trial.scales % 2 == 0]).max(initial=0)
    powers = (1 << shift for shift in range(int(tiles.scales.max(initial=0)).bit_length()))
    scales = [scale for scale in powers if scale >= judge.finest_scale]  # These can be turned.
    for scale, whole, parted in _tabulate_costs(judge, scales, price):
        tiles = turn_tiles(tiles, scale, np.minimum(whole, parted), judge.seed)
        own = np.flatnonzero(tiles.scales == scale)
        (row, down), (col, across) = (np.divmod(x[own], scale) for x in (tiles.row, tiles.col))
        saving = (whole - parted)[row, col, tiles.notch[own]]
        # A region's tiles may lie off the grid, where the tables do not know them.
        if (by_rule := (down + across > 0) | judge.is_too_large(scale)).any():
            saving[by_rule] = judge.rate_splits(tiles[own[by_rule]]) - price
        best = np.argsort(-saving, kind="stable")[: max(0, (count - len(tiles)) // 3)]
        least = -price / 2 if scale == scales[1] else 0  # The last scale uses up what is left.
        chosen = np.isin(np.arange(len(tiles)), own[best[saving[best] > least]])
        tiles = Tiles.joined([tiles[~chosen], split(tiles[chosen])])
    return tiles


def _tabulate_costs(
    judge: _Judge, scales: list[int], price: float
) -> list[tuple[int, Array, Array]]:
    """For each scale that can be split, it returns what every L costs whole, and in four parts.

    A tile costs its error and its price. A split adds three tiles.
    """
    tables: list[tuple[int, Array, Array]] = []
    costs = [judge.tabulate_errors(scale) + np.float32(price / 3) for scale in scales]
    for scale, (finer, whole) in zip(scales[1:], pairwise(costs), strict=True):
        best = np.minimum(*tables[-1][1:]) if tables else finer
        below = best[: 2 * whole.shape[0] + 1, : 2 * whole.shape[1] + 1]
        corners = enumerate(_list_corners(below[::2, ::2]))
        squares = np.stack([each[..., 3 - n] for n, each in corners], -1)  # Notches point inward.
        parts = below[1::2, 1::2] + squares.sum(axis=-1, keepdims=True) - squares
        tables.append((scale, whole, _TURNED_CHILDREN * parts))
    return tables[::-1]


def _turn_smallest(tiled: Listed, judge: _Judge) -> Listed:
    errors = judge.tabulate_errors(judge.finest_scale)
    turned = turn_tiles(tiled.given, judge.finest_scale, errors, judge.seed)
    return replace(tiled, given=turned.sorted())


def _list_corners(grid: Array) -> list[Array]:
    """Returns the four squares of every box of 2 x 2, in the order of the notches."""
    return [grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]]


def _weigh_board(layout: DetailLayout, sums: AreaTable, board: Window) -> Array:
    """Returns a grid of the weight of an error at each place."""
    emphasis, shown = layout.emphasis, layout.picture.find_part(board)
    if isinstance(emphasis, str):
        return np.ones((1, 1))
    if isinstance(emphasis, Photograph):
        rgba = emphasis.sample(_MASK_SAMPLES, _MASK_SAMPLES, shown)
        lightness = to_lab(rgba[..., :3])[..., 0] / 100 * rgba[..., 3] / 255
        return np.asarray(_UNDER_BLACK ** (1 - lightness))
    on_board = np.subtract(emphasis, shown[:2]) / shown[2:] if emphasis else _MIDDLE
    down, across = np.clip(on_board, _INSET, 1 - _INSET)
    radius, far = _FOR_A_POINT if emphasis else _FOR_THE_MIDDLE
    steps, aspect = (np.arange(_SAMPLES) + 0.5) / _SAMPLES, board.cols / board.rows
    squared = (steps[:, None] - down) ** 2 / aspect + (steps - across) ** 2 * aspect
    # An error hides among leaves, and shows in a smooth face. The mean is of logarithms, so that
    # a lone feature, such as an eye, does not make its surroundings count as busy.
    busy = blur(np.log(measure_variance(sums.average_grid(_SAMPLES)) + _SMOOTH**2), _SURROUNDINGS)
    return np.asarray(far ** (1 - np.exp(-squared / radius**2)) * np.exp(-_HIDING * busy))
