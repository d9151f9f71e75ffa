"""The two ways to hold a pixel: as an index into a palette, or as RGBA in 32 bits."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np

from ...colours.values import Colour, channels
from ...tiling.tiles import Array
from .coverage import FULL

if TYPE_CHECKING:
    from PIL.Image import Image

Ink = Colour | None  # None is transparent.


def as_rgba(pixels: Array) -> Array:
    """Returns a view whose last axis is red, green, blue and opacity."""
    return pixels[..., None].view(np.uint8)


def as_image(pixels: Array, opaque: bool = False) -> Image:
    """To resample one that is `opaque`, Pillow needs two passes fewer."""
    from PIL.Image import frombuffer  # Late: most PNGs need none of Pillow.

    mode = "RGBX" if opaque else "RGBA"
    return frombuffer(mode, pixels.shape[::-1], np.ascontiguousarray(pixels), "raw", mode, 0, 1)


def as_pixels(image: Image) -> Array:
    return np.asarray(image).view(np.uint32)[..., 0]


def shrink(pixels: Array, times: int, opaque: bool) -> Array:
    """Each pixel the mean of times x times."""
    if times == 1:
        return pixels
    return as_pixels(as_image(pixels, opaque).reduce(min(times, max(pixels.shape))))


def lay_over(below: Array, layer: Array) -> Array:
    from PIL.Image import alpha_composite

    return as_pixels(alpha_composite(as_image(below), as_image(layer)))


def list_colours(pixels: Array) -> tuple[Array, Array, Array]:
    """Does what `np.unique` does with inverse and counts, but sorts only one pixel of each run."""
    flat = pixels.ravel()
    starts = np.append(0, 1 + np.flatnonzero(flat[1:] != flat[:-1]))[: len(flat)]
    runs, lengths = flat[starts], np.diff(starts, append=len(flat))
    codes = np.unique(runs, return_counts=True)[0]  # With counts it sorts, which is quicker here.
    rows = codes.searchsorted(runs).astype(np.int32)
    return codes, rows.repeat(lengths).reshape(pixels.shape), np.bincount(rows, lengths)


class TrueColour:
    dtype: type = np.uint32
    palette: Array | None = None

    def code(self, ink: Ink) -> int:
        return int.from_bytes(bytes((*channels(ink), 255)), sys.byteorder) if ink else 0

    def fill(self, height: int, width: int, ink: Ink) -> Array:
        return np.full((height, width), self.code(ink), self.dtype)

    def encode(self, rgba: Array) -> Array:
        """From bytes whose last axis is red, green, blue and opacity."""
        return rgba.view(np.uint32)[..., 0]

    def decode(self, pixels: Array) -> Array:
        """As RGBA in 32 bits."""
        return pixels

    def blend(self, below: Array, codes: Array, covers: Array) -> Array:
        """Returns each pixel with its colour painted over it, by a coverage from 0 to FULL."""
        under, over = (as_rgba(each).T.astype(np.float32) for each in (below, codes))
        coat = covers * np.float32(255 / FULL)
        opacity = coat + (1 - coat / 255) * under[3]
        under += (over - under) * (coat / np.maximum(opacity, 1))
        under[3] = opacity
        return self.encode((under.T + 0.5).astype(np.uint8, order="C"))


class Indexed(TrueColour):
    """A quarter of the bytes to copy and compress. The palette holds every flat colour and
    every antialiased edge between two that meet; where three meet, the nearest is taken."""

    dtype = np.uint8
    palette: Array

    def __init__(self, flats: tuple[Ink, ...], meetings: tuple[tuple[Ink, Colour, int], ...]):
        """A meeting is two inks, and the number of mixtures between them."""
        true = TrueColour()
        ramps = [
            (true.code(below), true.code(above), round(step * FULL / (steps + 1)))
            for below, above, steps in meetings
            for step in range(1, steps + 1)
        ]
        mixtures = true.blend(*np.array(ramps, np.uint32).reshape(-1, 3).T.copy())
        self._codes = {ink: index for index, ink in enumerate(flats)}
        self._colours = np.append(np.array([*map(true.code, flats)], np.uint32), mixtures)
        self.palette = as_rgba(self._colours)

    def code(self, ink: Ink) -> int:
        return self._codes[ink]

    def encode(self, rgba: Array) -> Array:
        distinct, which, _ = list_colours(super().encode(rgba))
        indices = nearest(as_rgba(distinct), self.palette).astype(np.uint8)
        return indices.take(which)

    def decode(self, pixels: Array) -> Array:
        return self._colours.take(pixels)

    def blend(self, below: Array, codes: Array, covers: Array) -> Array:
        blended = TrueColour().blend(self.decode(below), self.decode(codes), covers)
        return self.encode(as_rgba(blended))


def nearest(colours: Array, palette: Array) -> Array:
    """Returns the nearest row's index for each row. Floats hold these sums of bytes exactly."""
    known = palette.astype(np.float32)
    parts = np.array_split(colours.astype(np.float32), 1 + len(colours) // 8192)
    return np.concatenate([((known**2).sum(1) - 2 * part @ known.T).argmin(1) for part in parts])


def pixel_format(
    stacks: set[tuple[Ink, ...]], over: set[Colour], grounds: set[Ink] | None, most: int
) -> TrueColour:
    """Indexed if 256 colours are enough for these stacks of inks, and for `over` on top of any.

    If `grounds` is given, `over` lies mostly on those, and may have coarser edges elsewhere.
    An edge has at `most` that many mixtures.
    """
    flats = {ink for stack in stacks for ink in stack} | over
    if len(flats) > 256:
        return TrueColour()
    stacked = (pair for stack in stacks for pair in combinations(stack, 2))
    often = _drop_order([*stacked, *product(grounds or flats, over)])
    seldom = _drop_order(product(flats, over)) - often
    for coarse, least in ((FULL - 1, FULL - 1), (7, FULL - 1), (3, 7)):
        fine = min(FULL - 1, (256 - len(flats) - coarse * len(seldom)) // max(1, len(often)))
        if fine >= least:
            meetings = [(*pair, min(fine, most)) for pair in often]
            meetings += [(*pair, min(coarse, most)) for pair in seldom]
            meetings.sort(key=lambda each: [*map(str, each)])  # Equal colours may differ in repr.
            return _indexed(tuple(sorted(flats, key=str)), tuple(meetings))
    return TrueColour()


def _drop_order(pairs: Iterable[tuple[Ink, ...]]) -> set[tuple[Ink, Colour]]:
    return {(min(a or "", b or "") or None, max(a or "", b or "")) for a, b in pairs if a != b}


_indexed = lru_cache(maxsize=32)(Indexed)
