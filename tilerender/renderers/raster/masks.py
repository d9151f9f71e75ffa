"""One square of an outline as pixels, worked out once and then tinted for each colour."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...model.tiles import Array
from ...scene.outlines import Layer, Outline
from ...styling.colours import channels
from .coverage import FULL, coverage, edges_of
from .pixels import Ink, TrueColour

SMALLEST_DRAWN = 8  # Pixels to a square. In a smaller one, layers and hairlines share pixels.
_KEPT_PIXELS = 2**15
_ANTICLOCKWISE = (2, 0, 3, 1)  # Where a quarter turn takes each corner of a box.


class Mask(NamedTuple):
    """A picture has few different mixtures of its layers, so a pixel is an index into them."""

    mixtures: Array  # Rows of: the share of the tile's colour; red, green and blue added; opacity.
    indices: Array  # Rows and columns that repeat are held once,
    rows: Array  # and these say which one each row and column of pixels is.
    cols: Array

    def tint(self, rgb: Array, ground: Ink, pixels: TrueColour) -> Array:
        """Returns the pixels for each of these colours."""
        share, added, opacity = np.split(self.mixtures, [1, 4], axis=1)
        light = share * rgb[:, None] + added
        rgba = np.empty((*light.shape[:2], 4), np.uint8)
        if ground:
            light, opacity = light + (1 - opacity) * channels(ground), np.ones_like(opacity)
        rgba[..., :3] = np.rint(light / np.maximum(opacity, 1e-6))
        rgba[..., 3:] = np.rint(255 * opacity)
        return pixels.encode(rgba).take(self.indices, 1).take(self.cols, 2).take(self.rows, 1)


def mask_of(
    outline: Outline,
    corner: int,
    height: int,
    width: int,
    rows: slice = slice(None),
    cols: slice = slice(None),
) -> Mask:
    """Returns these rows and columns of a square. Memory follows them, however large it is."""
    if whole := _turn_whole_square(outline, corner, height, width):
        return whole._replace(rows=whole.rows[rows], cols=whole.cols[cols])
    layers = outline.layers
    return _draw_mask(layers, *_squeeze(layers, corner, height, width, rows, cols))


def _turn_whole_square(outline: Outline, corner: int, height: int, width: int) -> Mask | None:
    """Turning the mask of the original costs far less than drawing the turned outline."""
    for _ in range(outline.turns):
        corner, height, width = _ANTICLOCKWISE[corner], width, height
    mask = _draw_whole_square(outline.original or outline.layers, corner, height, width)
    if not mask:
        return None
    for _ in range(outline.turns):
        cols = len(mask.indices) - 1 - mask.rows[::-1]
        mask = Mask(mask.mixtures, mask.indices[::-1].T, mask.cols, cols)
    return mask


@lru_cache(maxsize=512)
def _draw_whole_square(
    layers: tuple[Layer, ...], corner: int, height: int, width: int
) -> Mask | None:
    zoom = -(-32 // min(height, width)) if max(height, width) < SMALLEST_DRAWN else 1
    whole = slice(None)
    edges, rows, cols = _squeeze(layers, corner, height * zoom, width * zoom, whole, whole)
    if (rows[-1] + 1) * (cols[-1] + 1) > _KEPT_PIXELS:
        return None
    mask = _draw_mask(layers, edges, rows, cols)
    if zoom == 1:
        return mask
    fine = mask.mixtures[mask.indices[rows][:, cols]].reshape(height, zoom, width, zoom, -1)
    indices = np.arange(height * width).reshape(height, width)
    means = fine.mean(axis=(1, 3)).reshape(height * width, -1)
    return Mask(means, indices, np.arange(height), np.arange(width))


def _squeeze(
    layers: tuple[Layer, ...], corner: int, height: int, width: int, rows: slice, cols: slice
) -> tuple[list[Array], Array, Array]:
    """Each layer's edges, with every run of equal rows or columns squeezed into one."""
    (top, bottom, _), (left, right, _) = rows.indices(height), cols.indices(width)
    origin = np.array([corner % 2 * width + left, corner // 2 * height + top] * 2)
    side = max(height, width)
    stretch = np.array([width, height] * 2) / side
    edges = [edges_of(layer.path, layer.stroke, side) * stretch - origin for layer in layers]
    every = np.concatenate(edges)
    xs, ys = np.sort(every[:, ::2]), np.sort(every[:, 1::2])
    maps = []
    for axis, along, other, length in ((1, ys, xs, bottom - top), (0, xs, ys, right - left)):
        # Pixels differ from the last where an edge slants past them, or ends.
        slanting = other[:, 1] - other[:, 0] > 1e-6
        spans = np.concatenate([along[slanting], along.reshape(-1, 1).repeat(2, 1)])
        starts, ends = np.clip(np.floor(spans) + np.array([0, 2]), 0, length).astype(np.intp).T
        marks = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
        differs = marks.cumsum()[:length] > 0
        differs[0] = True
        kept = differs.cumsum()
        for layer in edges:
            values = layer[:, axis::2]
            beyond = values - np.clip(values, 0, length)
            values[:] = np.interp(values, np.arange(length + 1), np.append(0, kept)) + beyond
        maps.append(kept - 1)
    return edges, maps[0], maps[1]


def _draw_mask(layers: tuple[Layer, ...], edges: list[Array], rows: Array, cols: Array) -> Mask:
    indices = np.zeros((rows[-1] + 1, cols[-1] + 1), np.int32)
    mixtures = np.zeros((1, 5))
    for layer, boundary in zip(layers, edges, strict=True):
        cover = coverage(boundary, *indices.shape)
        soft = np.flatnonzero(cover & FULL - 1)  # Neither bare nor wholly covered.
        met, which = np.unique(indices.flat[soft] * FULL + cover.flat[soft], return_inverse=True)
        np.putmask(indices, cover == FULL, len(mixtures))
        indices.flat[soft] = len(mixtures) + 1 + which
        own = np.array([1 - layer.amount, *np.multiply(layer.amount, channels(layer.coat)), 1])
        below, share = mixtures[met // FULL], (met % FULL / FULL)[:, None]
        mixtures = np.vstack([mixtures, own, below + (own - below) * share])
    return Mask(mixtures, indices, rows, cols)
