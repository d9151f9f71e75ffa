"""A picture as the cells that are inside a region."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..model.errors import InputError
from ..model.region import Region, pad_region
from ..model.tiles import Array

if TYPE_CHECKING:
    from .picture import Picture

_LARGEST_MASK = 128  # A picture no larger is a mask already, with a pixel for each cell.
_FINER = 4  # Ink is told from paper at this many samples to a cell's side.
_INK = 80  # Out of 255: this far from the paper's colour is ink, however light.


def trace_silhouette(picture: Picture, size: tuple[int, int] | None, usual: int) -> Array:
    """Returns what is opaque; or if all is, what stands out from the lightest colour.

    A square `size`, like the `usual`, is that of the longer side.
    """
    longer = max(picture.image.size)
    rows, cols = size or (longer if longer <= _LARGEST_MASK else usual,) * 2
    tall, wide = fit_sides(picture.aspect, rows, cols)
    finer = min(max(1, longer // max(tall, wide)), _FINER)
    ink = measure_inkiness(picture.sample(tall * finer, wide * finer)) > 0
    mask: Array = ink.reshape(tall, finer, wide, finer).mean(axis=(1, 3)) >= 0.5
    return mask if rows == cols else pad_region(Region(mask), rows, cols).mask


def measure_inkiness(rgba: Array) -> Array:
    """Returns a number for each pixel: above 0 for ink, and the further the surer."""
    if not (opacity := rgba[..., 3]).any():
        raise InputError("the picture is wholly transparent, so it has no shape")
    if 2 * int(opacity.min()) < opacity.max():
        return np.asarray(opacity - np.float32(opacity.max() / 2))
    rgb = rgba[..., :3].reshape(-1, 3).astype(np.int16)
    paper = rgb[rgb.sum(axis=1).argmax()] if np.ptp(rgb, axis=0).any() else 255
    away = abs(rgb - paper).max(axis=1).reshape(opacity.shape)
    return np.asarray(away - np.float32(min(away.max() / 2, _INK)))


def fit_sides(aspect: float, rows: int, cols: int) -> tuple[int, int]:
    return max(1, min(rows, round(cols / aspect))), max(1, min(cols, round(rows * aspect)))
