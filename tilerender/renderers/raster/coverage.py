"""How much of each pixel a shape covers. Pillow's own shapes are not antialiased."""

from functools import lru_cache

import numpy as np

from ...model.ragged import count_from
from ...model.tiles import Array
from ...scene.paths import Path
from .edges import trace_edges

FULL = 16  # The coverage of a pixel that is wholly inside; also the scan lines to a pixel.


@lru_cache(maxsize=512)
def edges_of(path: Path, stroke: float, scale: float) -> Array:
    """Returns the straight edges (x0, y0, x1, y1) that bound a filled or stroked path, in
    pixels."""
    tails, heads, _ = trace_edges([path], [stroke], [scale])
    return np.column_stack([tails.real, tails.imag, heads.real, heads.imag])


def coverage(edges: Array, height: int, width: int) -> Array:
    """Returns 0 to FULL for each pixel, by the non-zero rule. It is exact across, sampled down."""
    x0, y0, x1, y1 = edges.T
    first, last = (
        np.clip(np.ceil(y * FULL - 0.5), 0, height * FULL).astype(np.intp)
        for y in (np.minimum(y0, y1), np.maximum(y0, y1))
    )
    edge, line = count_from(first, last - first)
    x0, y0, x1, y1 = edges[edge].T
    x = np.clip(x0 + ((line + 0.5) / FULL - y0) / (y1 - y0) * (x1 - x0), 0, width)

    order = np.argsort(line * (width + 1.0) + x)
    inside = np.where(y1 > y0, 1, -1)[order].cumsum() != 0
    change = np.diff(inside.astype(np.int8), prepend=0)
    order, change = order[change != 0], change[change != 0]

    column, part = np.divmod(x[order], 1)
    spot = line[order] // FULL * (width + 2) + column.astype(np.intp)
    steps = np.zeros(height * (width + 2), np.float32)
    np.add.at(steps, spot, (change * (1 - part)).astype(np.float32))
    np.add.at(steps, spot + 1, (change * part).astype(np.float32))
    rows = steps.reshape(height, width + 2)
    rows[:, 0] += 0.5  # So that the cast below rounds.
    return np.cumsum(rows, axis=1, out=rows)[:, :width].astype(np.uint8)
