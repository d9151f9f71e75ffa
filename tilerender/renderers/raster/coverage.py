"""How much of each pixel a shape covers. Pillow's own shapes are not antialiased."""

import math
from functools import lru_cache

import numpy as np

from ...model.tiles import Array
from ...scene.paths import Path, flatten

FULL = 16  # The coverage of a pixel that is wholly inside; also the scan lines to a pixel.
_GENTLE = 0.5  # In radians.


@lru_cache(maxsize=512)
def edges_of(path: Path, stroke: float, scale: float) -> Array:
    """Returns the straight edges (x0, y0, x1, y1) that bound a filled or stroked path, in
    pixels."""
    lines = flatten(path, scale)
    if not lines:
        return np.zeros((0, 4))
    if not stroke:
        return np.concatenate([np.hstack([line, np.roll(line, -1, 0)]) for line in lines])
    return _outline_stroke(lines, stroke * scale / 2)


def _outline_stroke(lines: list[Array], radius: float) -> Array:
    """A capsule for each segment, all wound the same way. Where a line bends gently, two
    capsules share a cut and lose their caps, which would be most of the edges."""
    spots = [line @ (1, 1j) for line in lines]  # Complex, so that a product turns them.
    start, end = (np.concatenate([line[part] for line in spots]) for part in np.s_[:-1, 1:])
    heading, length = np.exp(1j * np.angle(end - start)), abs(end - start)
    turn = abs(np.angle(heading[1:] / heading[:-1]))
    joined = (end[:-1] == start[1:]) & (turn < _GENTLE)
    joined &= radius * turn < np.minimum(length[:-1], length[1:])  # Or the inside would fold.
    mitre = (heading[:-1] + heading[1:]) / (1 + np.cos(np.minimum(turn, _GENTLE)))
    first = 1j * radius * np.append(heading[0], np.where(joined, mitre, heading[1:]))
    last = 1j * radius * np.append(np.where(joined, mitre, heading[:-1]), heading[-1])
    half = np.exp(1j * np.linspace(0, math.pi, 5 + int(3 * math.sqrt(radius))))
    half[-1] = -1  # Exactly, so that a cap and a side end on the same side of a scan line.
    caps = np.concatenate(
        [
            (end[:, None] - last[:, None] * half)[np.append(~joined, True)],
            (start[:, None] + first[:, None] * half)[np.append(True, ~joined)],
        ]
    )
    tails = np.concatenate([start - first, end + last, caps[:, :-1].ravel()])
    heads = np.concatenate([end - last, start + first, caps[:, 1:].ravel()])
    return np.column_stack([tails.real, tails.imag, heads.real, heads.imag])


def coverage(edges: Array, height: int, width: int) -> Array:
    """Returns 0 to FULL for each pixel, by the non-zero rule. It is exact across, sampled down."""
    x0, y0, x1, y1 = edges.T
    first, last = (
        np.clip(np.ceil(y * FULL - 0.5), 0, height * FULL).astype(np.intp)
        for y in (np.minimum(y0, y1), np.maximum(y0, y1))
    )
    counts = last - first
    edge = np.repeat(np.arange(len(edges)), counts)
    line = np.arange(len(edge)) + (first - counts.cumsum() + counts)[edge]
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
