"""A picture as the cells that are inside a region, or as the outline of its ink."""

import math

import numpy as np
import shapely

from ...base.errors import InputError, LimitError
from ...tiling.region import Area, Region, pad_region
from ...tiling.tiles import Array
from .opening import Picture

_LARGEST_MASK = 128  # A picture no larger is a mask already, with a pixel for each cell.
_FINER = 4  # Ink is told from paper at this many samples to a cell's side.
_INK = 80  # Out of 255: this far from the paper's colour is ink, however light.

_MOST_STEPS = 400_000
_TOLERANCE = 0.2  # In pixels.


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


def trace_outline(picture: Picture, size: tuple[int, int], samples: int) -> tuple[Area, int, int]:
    """Returns it in cells, with the board's rows and columns. A square size is the longer side."""
    pixels = min(max(picture.image.size), samples) / max(picture.aspect, 1)
    tall, wide = max(1, round(pixels)), max(1, round(pixels * picture.aspect))
    area = _march(measure_inkiness(picture.sample(tall, wide)))
    rows, cols = size
    scale = min(rows / tall, cols / wide)
    if rows == cols:
        rows, cols = (math.ceil(side * scale - 1e-6) for side in (tall, wide))
    spare = (cols - wide * scale) / 2, (rows - tall * scale) / 2
    return shapely.transform(area, lambda xy: xy * scale + spare), rows, cols


def _march(inkiness: Array) -> Area:
    """Joins the points at which the inkiness passes 0, in each square of four pixels' centres."""
    # The picture's edge is mirrored as paper, so ink that reaches it ends exactly there.
    levels = np.pad(np.where(inkiness == 0, -0.25, inkiness), 1, "edge")
    for edge in np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]:
        levels[edge] = -abs(levels[edge])
    ink = levels > 0
    down, across = ink[1:] != ink[:-1], ink[:, 1:] != ink[:, :-1]
    row, col = np.nonzero(down[:, :-1] | down[:, 1:] | across[:-1])
    if len(row) > _MOST_STEPS:
        raise LimitError("the picture's outline is too ragged to cut along; use --edge cells")
    # The four sides of each square: top, left, bottom and right.
    rows, cols = row[:, None] + (0, 0, 1, 0), col[:, None] + (0, 0, 0, 1)
    upright = np.broadcast_to((0, 1, 0, 1), rows.shape)
    crossed = ink[rows, cols] != ink[rows + upright, cols + 1 - upright]
    rows, cols, upright = rows[crossed], cols[crossed], upright[crossed]
    first, second = levels[rows, cols], levels[rows + upright, cols + 1 - upright]
    along = first / (first - second)
    spots = np.column_stack([cols + along * (1 - upright), rows + along * upright]) - 0.5
    if not len(spots):
        return shapely.Polygon()
    lines = shapely.multilinestrings(shapely.linestrings(spots.reshape(-1, 2, 2)))
    return shapely.build_area(lines).simplify(_TOLERANCE)
