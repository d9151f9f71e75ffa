"""A rectangle of the page's pixels, and the painting of shapes, rules, text and bitmaps onto it."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...model.tiles import Array
from ...scene.items import Bitmap, Text
from ...scene.paths import Box
from ...styling.colours import Colour
from .coverage import FULL, coverage, edges_of
from .pixels import Ink, TrueColour, as_image, as_pixels

if TYPE_CHECKING:
    from ...fonts.font import Glyph

_LARGEST_CACHED_EM = 200


class Canvas(NamedTuple):
    """`left` and `top` say where on the page the array lies. Whatever is outside is clipped."""

    pixels: TrueColour
    array: Array
    left: int = 0
    top: int = 0

    @classmethod
    def blank(cls, pixels: TrueColour, width: int, height: int, ink: Ink, top: int = 0) -> Canvas:
        return cls(pixels, np.full((height, width), pixels.code(ink), pixels.dtype), 0, top)

    def part(self, left: int, top: int, width: int, height: int) -> Canvas:
        x, y = max(left - self.left, 0), max(top - self.top, 0)
        rows = slice(y, max(y, top - self.top + height))
        view = self.array[rows, x : max(x, left - self.left + width)]
        return Canvas(self.pixels, view, self.left + x, self.top + y)

    def fill(self, edges: Array, colour: Colour) -> None:
        view = self.part(*bound_edges(edges))
        if view.array.size:
            cover = coverage(edges - (view.left, view.top) * 2, *view.array.shape)
            self.pixels.blend(view.array, colour, cover)

    def rule(self, box: Box, colour: Colour) -> None:
        height, width = self.array.shape
        columns = _spans(box.x - self.left, box.width, width, box.width > 8 * box.height)
        for rows, down in _spans(box.y - self.top, box.height, height, box.height > 8 * box.width):
            for cols, across in columns:
                if (cover := round(FULL * down * across)) == FULL:
                    self.array[rows, cols] = self.pixels.code(colour)
                elif cover:
                    self.pixels.blend(self.array[rows, cols], colour, cover)

    def write(self, text: Text) -> None:
        for glyph, right, down in text.glyphs:
            x, y = text.x + right * text.size, text.y + down * text.size
            if text.size > _LARGEST_CACHED_EM:
                self.fill(edges_of(glyph.outline, 0, text.size) + (x, y) * 2, text.colour)
                continue
            # Glyphs stand on quarter pixels, so that thousands of labels share a few masks.
            (left, across), (top, below) = divmod(round(4 * x), 4), divmod(round(4 * y), 4)
            dx, dy, cover = _glyph_cover(glyph, text.size, across, below)
            view = self.part(left + dx, top + dy, *cover.shape[::-1])
            if view.array.size:
                height, width = view.array.shape
                cover = cover[view.top - top - dy :, view.left - left - dx :]
                self.pixels.blend(view.array, text.colour, cover[:height, :width])

    def overlay(self, paint: Callable[[Canvas], None]) -> None:
        """Paints on a clear layer, and lays that over what is here."""
        from PIL import Image

        paint(layer := self._replace(array=np.zeros_like(self.array)))
        self.array[:] = as_pixels(
            Image.alpha_composite(as_image(self.array), as_image(layer.array))
        )

    def paste(self, bitmap: Bitmap) -> None:
        from PIL import Image

        left, top, width, height = snap_to_pixels(bitmap.box)
        view = self.part(left, top, width, height)
        if view.array.size:
            with Image.open(io.BytesIO(bitmap.png)) as file:
                image = file.convert("RGBA").resize((width, height))
            x, y = view.left - left, view.top - top
            part = image.crop((x, y, x + view.array.shape[1], y + len(view.array)))
            view.array[:] = as_pixels(Image.alpha_composite(as_image(view.array), part))


def snap_to_pixels(box: Box) -> tuple[int, int, int, int]:
    """Returns the left, top, width and height of the nearest whole pixels."""
    left, top = math.floor(box.x + 0.5), math.floor(box.y + 0.5)
    right, bottom = math.floor(box.x + box.width + 0.5), math.floor(box.y + box.height + 0.5)
    return left, top, max(1, right - left), max(1, bottom - top)


@lru_cache(maxsize=1024)
def _glyph_cover(glyph: Glyph, size: float, across: int, below: int) -> tuple[int, int, Array]:
    edges = edges_of(glyph.outline, 0, size) + (across / 4, below / 4) * 2
    left, top, width, height = bound_edges(edges)
    return left, top, coverage(edges - (left, top) * 2, height, width)


def bound_edges(edges: Array) -> tuple[int, int, int, int]:
    """Returns the left, top, width and height of the pixels that they pass."""
    if not len(edges):
        return 0, 0, 0, 0
    left, top = map(math.floor, edges[:, :2].min(axis=0))
    right, bottom = map(math.ceil, edges[:, :2].max(axis=0))
    return left, top, right - left, bottom - top


def _spans(start: float, length: float, limit: int, long: bool) -> list[tuple[slice, float]]:
    """The runs of pixels that a stretch covers equally: its first, its middle and its last.

    The ends of a `long` line are too small to be worth antialiasing.
    """
    start, end = max(start, 0), min(start + length, limit)
    if long and length > 2 and start < end:
        return [(slice(int(start + 0.75), int(end + 0.25)), 1.0)]
    first, last = int(start), int(end)
    if start >= end:
        return []
    if first == last:
        return [(slice(first, first + 1), end - start)]
    return [
        (slice(first, first + 1), first + 1 - start),
        (slice(first + 1, last), 1.0),
        (slice(last, last + 1), end - last),
    ]
