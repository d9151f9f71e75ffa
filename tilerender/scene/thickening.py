"""Makes a medium weight from a regular one, since most fonts come only in regular and bold."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..model.tiles import Array
from .items import Text
from .paths import Path, contours, points

if TYPE_CHECKING:
    from ..fonts.font import Glyph

# How far each edge moves, in ems. Level strokes grow less than upright ones, as in a true medium.
_GROWTH = 0.012, 0.008
_SHARPEST = 0.25  # This limits how far the tip of a sharp corner moves.


def thicken(text: Text) -> Text:
    """The letters keep their places, so the line keeps its width."""
    glyphs = tuple((_thicken_glyph(glyph), x, y) for glyph, x, y in text.glyphs)
    return replace(text, glyphs=glyphs, medium=True)


@lru_cache(maxsize=1024)
def _thicken_glyph(glyph: Glyph) -> Glyph:
    parts = list(contours(glyph.outline))
    rings = [np.array([point for step in part for point in points(step)]) for part in parts]
    # TrueType draws its outer contours clockwise, and PostScript the other way round.
    outward = np.sign(sum(map(_measure_area, rings)))
    moved = (ring + outward * _find_mitres(ring) * _GROWTH for ring in rings)
    outline = tuple(step for pair in zip(parts, moved, strict=True) for step in _redraw(*pair))
    return replace(glyph, outline=outline, font=f"{glyph.font}-500")


def _measure_area(ring: Array) -> float:
    """Its sign says which way the ring runs."""
    (x, y), (next_x, next_y) = ring.T, np.roll(ring, -1, axis=0).T
    return float(x @ next_y - y @ next_x) / 2


def _find_mitres(ring: Array) -> Array:
    """Returns the move of each point that shifts both of its edges sideways by 1."""
    edges = np.roll(ring, -1, axis=0) - ring
    real = np.flatnonzero(edges.any(axis=1))  # A point that repeats makes an edge of no length.
    if not len(real):
        return np.zeros_like(ring)
    normals = edges[real, ::-1] * (1, -1) / np.hypot(*edges[real].T)[:, None]
    following = real.searchsorted(np.arange(len(ring)))
    before, after = normals[following - 1], normals[following % len(real)]
    mitres: Array = (before + after) / np.maximum(1 + (before * after).sum(1), _SHARPEST)[:, None]
    return mitres


def _redraw(contour: Path, ring: Array) -> Path:
    numbers = iter(ring.round(4).ravel().tolist())
    return tuple((step[0], *(next(numbers) for _ in step[1:])) for step in contour)
