"""The outline of a picture's ink, found between its pixels by marching squares."""

import math

import numpy as np
import shapely

from ..model.contour import Area
from ..model.errors import LimitError
from ..model.tiles import Array
from .picture import Picture
from .silhouette import measure_inkiness

_MOST_STEPS = 400_000
_TOLERANCE = 0.2  # In pixels.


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
