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
from ...draw.outlines import Layer, TileSet
from ...tiling.tiles import Array, count_from
from .coverage import FULL, Edges, Runs, measure_runs, trace_edges
from .pixels import Ink, TrueColour

SMALLEST_DRAWN = 8  # Pixels to a square. In a smaller one, layers and hairlines share pixels.
_ENLARGED = 32  # So it is drawn about this large, and then averaged.
_BATCH = 48  # Patches to draw at a time. This bounds the memory.

LARGEST_KEPT = 640  # Pixels to a square. Of a larger one, only what shows is drawn.
_KEPT_BYTES = 8 * 2**20
_OVERHEAD = 500  # About the bytes that Python needs for a mask of no pixels.
_ALL = slice(None)
_ANTICLOCKWISE = (2, 0, 3, 1)  # Where a quarter turn takes each corner of a box.


class Mask(NamedTuple):
    """A picture has few different mixtures of its layers, so a pixel is an index into them."""

    mixtures: Array  # Rows of: the share of the tile's colour; red, green and blue added; opacity.
    indices: Array

    def turned(self, quarters: int) -> "Mask":
        return Mask(self.mixtures, np.rot90(self.indices, -quarters))


class Patch(NamedTuple):
    """What to draw: a rectangle of pixels in a tile's box, whose squares are of this size."""

    layers: tuple[Layer, ...]
    height: int
    width: int
    top: int
    left: int
    rows: int
    cols: int


def draw_masks(patches: Sequence[Patch]) -> Iterator[Mask]:
    for start in range(0, len(patches), _BATCH):
        yield from _draw_batch(patches[start : start + _BATCH])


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
    counts = sizes[which]
    owner, row = count_from((sizes.cumsum() - sizes)[which], counts)
    mixed = mixtures.take(row, axis=1)
    mixed[1:4] += mixed[0] * rgb.T.astype(np.float32).take(owner, axis=1)
    if not ground:
        mixed[1:4] /= np.maximum(mixed[4], 1e-6)
    mixed[4] *= 255
    rgba = np.stack(np.rint(mixed[1:]).astype(np.uint8), axis=1)
    return pixels.encode(rgba), counts.cumsum() - counts


def _draw_batch(patches: Sequence[Patch]) -> Iterator[Mask]:
    lengths = np.array([patch[1:] for patch in patches]).T
    is_tiny = lengths[:2].max(axis=0) < SMALLEST_DRAWN
    zooms = np.where(is_tiny, -(-_ENLARGED // lengths[:2].min(axis=0)), 1)
    heights, widths, tops, lefts, rows, cols = lengths * zooms
    layers = [layer for patch in patches for layer in patch.layers]
    counts, scales = np.array([len(patch.layers) for patch in patches]), np.maximum(heights, widths)
    firsts, patch_of = counts.cumsum() - counts, np.arange(len(patches)).repeat(counts)
    paths, strokes = [each.path for each in layers], [each.stroke for each in layers]
    *ends, layer = trace_edges(paths, strokes, scales[patch_of])
    patch = patch_of[layer]
    across, down, origins = widths / scales, heights / scales, lefts + 1j * tops
    tails, heads = (
        spots.real * across[patch] + 1j * spots.imag * down[patch] - origins[patch]
        for spots in ends
    )
    runs = measure_runs(Edges(tails, heads, patch), layer - firsts[patch], rows, cols)
    examples, mixture_of_run = _find_mixtures(runs)
    owners, bounds = runs.pictures[examples], np.arange(len(patches) + 1)
    mixtures = _mix(layers, firsts[owners], runs.covers[:, examples])
    spans = (pairwise(each.searchsorted(bounds).tolist()) for each in (owners, runs.pictures))
    for zoom, width, (first, last), (start, end) in zip(zooms, cols, *spans, strict=True):
        indices = (mixture_of_run[start:end] - first).astype(np.min_scalar_type(last - first))
        indices = indices.repeat(runs.lengths[start:end]).reshape(-1, width)
        yield _average(Mask(mixtures[first:last].copy(), indices), zoom)


def _find_mixtures(runs: Runs) -> tuple[Array, Array]:
    """Returns one run for each different mixture of each patch, and every run's mixture."""
    codes = runs.pictures
    for depth, cover in enumerate(runs.covers, 1):
        codes = codes * (FULL + 1) + cover
        if depth % 9 == 0:  # Ranks take the codes' place before those can overflow.
            codes = find_distinct(codes)[1]
    return find_distinct(codes)


def find_distinct(codes: Array) -> tuple[Array, Array]:
    """Returns where each different one first stands, and every one's rank among those."""
    return np.unique(codes, return_index=True, return_inverse=True)[1:]


def _mix(layers: list[Layer], firsts: Array, covers: Array) -> Array:
    """Each column of `covers` is a mixture of the layers, from its first on."""
    rows = [(1 - x.amount, *(x.amount * c for c in channels(x.coat)), 1) for x in layers]
    coats = np.array(rows, np.float32)
    mixtures = np.zeros((len(firsts), 5), np.float32)
    for depth, share in enumerate(covers[..., None] / np.float32(FULL)):
        mixtures = mixtures * (1 - share) + coats.take(firsts + depth, axis=0, mode="clip") * share
    return mixtures


def _average(mask: Mask, zoom: int) -> Mask:
    if zoom == 1:
        return mask
    height, width = (side // zoom for side in mask.indices.shape)
    blocks = mask.indices.reshape(height, zoom, width, zoom).transpose(1, 3, 0, 2)
    means = mask.mixtures.take(blocks.reshape(zoom**2, -1), axis=0).mean(axis=0)
    return Mask(means, np.arange(height * width, dtype=np.uint8).reshape(height, width))


class Square(NamedTuple):
    outline: int
    corner: int
    height: int
    width: int


class MaskStore:
    def __init__(self, tile_set: TileSet) -> None:
        self._outlines = tile_set.outlines
        self._masks: dict[Square, Mask] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def fetch(self, squares: Sequence[Square]) -> list[Mask]:
        """Turning the mask of the original costs far less than drawing the turned outline."""
        originals = [self._turn_back(square) for square in squares]
        with self._lock:
            if self._bytes > _KEPT_BYTES:
                self._masks, self._bytes = {}, 0
            # In order, so that the squares of one outline are drawn in one batch.
            missing = sorted({square for square in originals if square not in self._masks})
            drawn = draw_masks([self.cut_patch(square) for square in missing])
            for square, mask in zip(missing, drawn, strict=True):
                self._masks[square] = mask
                self._bytes += mask.mixtures.nbytes + mask.indices.nbytes + _OVERHEAD
            turns = (self._outlines[square.outline].turns for square in squares)
            return [self._masks[each].turned(n) for each, n in zip(originals, turns, strict=True)]

    def cut_patch(self, square: Square, rows: slice = _ALL, cols: slice = _ALL) -> Patch:
        """Returns what to draw for these rows and columns of a square."""
        index, corner, height, width = square
        down, across = range(height)[rows], range(width)[cols]
        top, left = corner // 2 * height + down.start, corner % 2 * width + across.start
        return Patch(self._outlines[index].layers, height, width, top, left, len(down), len(across))

    def _turn_back(self, square: Square) -> Square:
        index, corner, height, width = square
        for _ in range(self._outlines[index].turns):
            index += _ANTICLOCKWISE[index % 4] - index % 4  # Its notch turns too.
            corner, height, width = _ANTICLOCKWISE[corner], width, height
        return Square(index, corner, height, width)


# The frames of an animation share a store, and so do figures that differ only in words.
find_store = lru_cache(maxsize=2)(MaskStore)
