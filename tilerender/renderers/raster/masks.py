"""The squares of outlines as pixels that have no colour yet.

A board needs hundreds, and a call to NumPy costs more than a small one does. So they are drawn and
tinted many at a time, and kept for all bands and notches.
"""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...colours.values import channels
from ...draw.outlines import Layer, Outline, TileSet
from ...tiling.adjacency import count_from
from ...tiling.tiles import Array
from .coverage import FULL, Edges, Runs, measure_runs, trace_edges, uncross
from .pixels import Ink, TrueColour

SMALLEST_DRAWN = 8  # Pixels to a square. In a smaller one, layers and hairlines share pixels.
_BATCH_WORK = 2**15  # Roughly the pixels that edges pass. This bounds the memory of a batch.
_BATCH_COLOURS = 2**14

LARGEST_KEPT = 640  # Pixels to a square. Of a larger one, only what shows is drawn.
_KEPT_BYTES = 8 * 2**20
_OVERHEAD = 500  # About the bytes that Python needs for a mask of no pixels.
_ANTICLOCKWISE = (2, 0, 3, 1)  # Where a quarter turn takes each corner of a box.


class Mask(NamedTuple):
    """A picture has few different mixtures of its layers, so a pixel is an index into them."""

    mixtures: Array  # Rows of: the share of the tile's colour; red, green and blue added; opacity.
    indices: Array


class Patch(NamedTuple):
    """What to draw: these rows and columns of a tile's box, whose squares are of this size."""

    layers: tuple[Layer, ...]
    height: int
    width: int
    rows: range
    cols: range


def draw_masks(patches: Sequence[Patch]) -> list[Mask]:
    zooms = [_choose_zoom(patch) for patch in patches]
    enlarged = [_enlarge(*pair) for pair in zip(patches, zooms, strict=True)]
    masks = (mask for batch in _batch(enlarged) for mask in _draw_batch(batch))
    return [_average(*pair) for pair in zip(masks, zooms, strict=True)]


def tint_masks(
    masks: Sequence[Mask], which: Array, rgb: Array, ground: Ink, pixels: TrueColour
) -> tuple[Array, Array]:
    """Gives each of `masks[which]` its row of `rgb`. Returns the pixels of all their mixtures, and
    where each one's start."""
    sizes = np.array([len(mask.mixtures) for mask in masks])
    mixtures = np.concatenate([mask.mixtures for mask in masks]).T.copy()
    if ground:
        mixtures[1:4] += (1 - mixtures[4]) * np.array(channels(ground), np.float32)[:, None]
        mixtures[4] = 1
    firsts, counts = (sizes.cumsum() - sizes)[which], sizes[which]
    starts, tints = counts.cumsum() - counts, rgb.T.astype(np.float32)
    rgba = np.empty((counts.sum(), 4), np.uint8)
    breaks = np.flatnonzero(np.diff(starts // _BATCH_COLOURS, prepend=-1, append=-1))
    for first, last in pairwise(breaks.tolist()):
        owner, row = count_from(firsts[first:last], counts[first:last])
        mixed = mixtures.take(row, axis=1)
        mixed[1:4] += mixed[0] * tints.take(first + owner, axis=1)
        if not ground:
            mixed[1:4] /= np.maximum(mixed[4], 1e-6)
        mixed[4] *= 255
        for channel, values in zip(rgba[starts[first] :].T, np.rint(mixed[1:]), strict=True):
            channel[: len(row)] = values
    return pixels.encode(rgba), starts


def _choose_zoom(patch: Patch) -> int:
    is_tiny = max(patch.height, patch.width) < SMALLEST_DRAWN
    return -(-32 // min(patch.height, patch.width)) if is_tiny else 1


def _enlarge(patch: Patch, zoom: int) -> Patch:
    rows, cols = (range(zoom * each.start, zoom * each.stop) for each in (patch.rows, patch.cols))
    return Patch(patch.layers, zoom * patch.height, zoom * patch.width, rows, cols)


def _average(mask: Mask, zoom: int) -> Mask:
    if zoom == 1:
        return mask
    height, width = (side // zoom for side in mask.indices.shape)
    blocks = mask.indices.reshape(height, zoom, width, zoom).transpose(1, 3, 0, 2)
    means = mask.mixtures.take(blocks.reshape(zoom**2, -1), axis=0).sum(axis=0) / zoom**2
    return Mask(means, np.arange(height * width, dtype=np.uint8).reshape(height, width))


def _batch(patches: list[Patch]) -> Iterator[list[Patch]]:
    start, work = 0, 0
    for end, patch in enumerate(patches, 1):
        steps = sum(len(layer.path) for layer in patch.layers)
        work += len(patch.rows) * (len(patch.layers) + len(patch.cols) // 32) + 4 * steps
        if work > _BATCH_WORK or end == len(patches):
            yield patches[start:end]
            start, work = end, 0


def _draw_batch(patches: list[Patch]) -> Iterator[Mask]:
    heights, widths = np.array([(len(patch.rows), len(patch.cols)) for patch in patches]).T
    runs = measure_runs(*_place_edges(patches), heights, widths)
    examples, mixture_of_run = _find_mixtures(runs)
    owners = runs.pictures[examples]
    mixtures = _mix(patches, owners, runs.covers[:, examples])
    bounds = np.arange(len(patches) + 1)
    spans = (pairwise(each.searchsorted(bounds).tolist()) for each in (owners, runs.pictures))
    for patch, (first, last), (start, end) in zip(patches, *spans, strict=True):
        indices = (mixture_of_run[start:end] - first).astype(np.min_scalar_type(last - first))
        rows = indices.repeat(runs.lengths[start:end]).reshape(len(patch.rows), -1)
        yield Mask(mixtures[first:last].copy(), rows)


def _place_edges(patches: list[Patch]) -> tuple[Edges, Array]:
    """Returns the edges of every patch, from its own top left, and the layer of each."""
    layers: list[Layer] = []
    scales: list[int] = []
    traced: dict[tuple[int, int], int] = {}  # Patches of about one size share their edges.
    table = []
    for own, height, width, rows, cols in patches:
        scale = 1 << (max(height, width) - 1).bit_length()
        if (first := traced.setdefault((id(own), scale), len(layers))) == len(layers):
            layers += own
            scales += [scale] * len(own)
        table.append((first, first + len(own), scale, height, width, rows.start, cols.start))
    first_layer, last_layer, sides, heights, widths, tops, lefts = np.array(table).T
    edges = trace_edges([each.path for each in layers], [each.stroke for each in layers], scales)
    edges = edges.sloping()
    starts, ends = edges.owners.searchsorted([first_layer, last_layer])
    patch, edge = count_from(starts, ends - starts)
    tails, heads, layer = edges.where(edge)
    for values, stretch, origin in (
        ((tails.real, heads.real), (widths / sides)[patch], lefts[patch]),
        ((tails.imag, heads.imag), (heights / sides)[patch], tops[patch]),
    ):
        for each in values:
            each[:] = each * stretch - origin
    return Edges(tails, heads, patch), layer - first_layer[patch]


def _find_mixtures(runs: Runs) -> tuple[Array, Array]:
    """Returns one run for each different mixture of each patch, and every run's mixture."""
    codes = runs.pictures
    for depth, cover in enumerate(runs.covers, 1):
        codes = codes * (FULL + 1) + cover
        if depth % 9 == 0:  # Ranks take the codes' place before those can overflow.
            codes = np.unique(codes, return_inverse=True)[1]
    distinct, mixture_of_run = np.unique(codes, return_inverse=True)
    examples = np.empty(len(distinct), np.intp)
    examples[mixture_of_run] = np.arange(len(codes))
    return examples, mixture_of_run


def _mix(patches: list[Patch], owners: Array, covers: Array) -> Array:
    """Lays the layers on one another. Each column of `covers` is a mixture of its owner's."""
    drawings = {id(patch.layers): patch.layers for patch in patches}
    numbers = {key: number for number, key in enumerate(drawings)}
    owners = np.array([numbers[id(patch.layers)] for patch in patches])[owners]
    coats = np.zeros((len(covers), len(drawings), 5), np.float32)
    for number, layers in enumerate(drawings.values()):
        for coat, layer in zip(coats[:, number], layers, strict=False):
            coat[:] = 1 - layer.amount, *(layer.amount * c for c in channels(layer.coat)), 1
    mixtures = np.zeros((len(owners), 5), np.float32)
    for coat, share in zip(coats, covers[..., None] / np.float32(FULL), strict=True):
        mixtures = mixtures * (1 - share) + coat.take(owners, axis=0) * share
    return mixtures


class Square(NamedTuple):
    outline: int
    corner: int
    height: int
    width: int


class MaskStore:
    def __init__(self, outlines: tuple[Outline, ...]) -> None:
        self._outlines = outlines
        self._layers: dict[int, tuple[Layer, ...]] = {}
        self._masks: dict[Square, Mask] = {}
        self._bytes = 0
        self._lock = threading.Lock()
        # The index of the outline that each is a turned copy of, or else its own.
        unturned = {id(each.original): i for i, each in enumerate(outlines) if not each.turns}
        self._originals = [
            unturned[id(each.original)] if each.turns else i for i, each in enumerate(outlines)
        ]

    def fetch(self, squares: Sequence[Square]) -> list[Mask]:
        """Turning the mask of the original costs far less than drawing the turned outline."""
        originals = [self._turn_back(square) for square in squares]
        with self._lock:
            if self._bytes > _KEPT_BYTES:
                self._masks, self._bytes = {}, 0
            # In order, so that the squares of one outline are drawn in one batch.
            missing = sorted({square for square in originals if square not in self._masks})
            drawn = draw_masks([self.cut_patch(square) for square in missing])
            self._masks.update(zip(missing, drawn, strict=True))
            self._bytes += sum(m.mixtures.nbytes + m.indices.nbytes + _OVERHEAD for m in drawn)
            return [
                _turn(self._masks[original], self._outlines[square.outline].turns)
                for original, square in zip(originals, squares, strict=True)
            ]

    def cut_patch(
        self, square: Square, rows: slice = slice(None), cols: slice = slice(None)
    ) -> Patch:
        """Returns what to draw for these rows and columns of a square."""
        index, corner, height, width = square
        if index not in self._layers:
            layers = self._outlines[index].layers
            self._layers[index] = tuple(part for layer in layers for part in uncross(layer))
        top, left = corner // 2 * height, corner % 2 * width
        down, across = range(top, top + height), range(left, left + width)
        return Patch(self._layers[index], height, width, down[rows], across[cols])

    def _turn_back(self, square: Square) -> Square:
        index, corner, height, width = square
        for _ in range(self._outlines[index].turns):
            corner, height, width = _ANTICLOCKWISE[corner], width, height
        return Square(self._originals[index], corner, height, width)


@lru_cache(maxsize=2)
def find_store(tile_set: TileSet) -> MaskStore:
    """The frames of an animation share a store, and so do figures that differ only in words."""
    return MaskStore(tile_set.outlines)


def _turn(mask: Mask, turns: int) -> Mask:
    indices = mask.indices
    for _ in range(turns):
        indices = indices[::-1].T
    return Mask(mask.mixtures, indices)
