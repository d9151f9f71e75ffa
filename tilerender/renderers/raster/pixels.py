"""The two ways to hold a pixel: as an index into a palette, or as RGBA in 32 bits."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, product

import numpy as np
from PIL import Image

from ...model.tiles import Array
from ...styling.colours import Colour, channels
from .coverage import FULL

Paint = Colour | None  # None is transparent.

_ALPHA = np.rint(np.arange(FULL + 1) * 255 / FULL).astype(np.uint8)


def _rgba(paint: Paint) -> tuple[int, int, int, int]:
    return (*channels(paint), 255) if paint else (0, 0, 0, 0)


def as_image(pixels: Array) -> Image.Image:
    return Image.fromarray(np.ascontiguousarray(pixels)[..., None].view(np.uint8))


def as_pixels(image: Image.Image) -> Array:
    return np.asarray(image).view(np.uint32)[..., 0]


class TrueColour:
    dtype: type = np.uint32
    palette: Array | None = None

    def code(self, paint: Paint) -> int:
        return int(np.array(_rgba(paint), np.uint8).view(np.uint32)[0])

    def blend(self, region: Array, colour: Colour, cover: Array | int) -> None:
        """Paints over `region` in place, by coverage from 0 to FULL."""
        cover = np.broadcast_to(cover, region.shape)
        region[cover == FULL] = self.code(colour)
        edge = (cover > 0) & (cover < FULL)
        if edge.any():
            coat = Image.new("RGBA", (int(edge.sum()), 1), _rgba(colour))
            coat.putalpha(Image.fromarray(_ALPHA[cover[edge]][None]))
            region[edge] = as_pixels(Image.alpha_composite(as_image(region[edge][None]), coat))[0]


class Indexed(TrueColour):
    """A quarter of the bytes to copy and compress. The palette holds every flat colour and
    every antialiased edge between two that meet; where three meet, the nearest is taken."""

    dtype = np.uint8
    palette: Array

    def __init__(self, flats: tuple[Paint, ...], meetings: tuple[tuple[Paint, Colour], ...]):
        true = TrueColour()
        ramps = np.empty((len(meetings), FULL - 1), np.uint32)
        for ramp, (below, above) in zip(ramps, meetings, strict=True):
            ramp[:] = true.code(below)
            true.blend(ramp, above, np.arange(1, FULL))
        self._codes = {paint: index for index, paint in enumerate(flats)}
        self._colours = np.append(np.array([*map(true.code, flats)], np.uint32), ramps)
        self._tables: dict[Colour, Array] = {}
        self.palette = self._colours[:, None].view(np.uint8)

    def code(self, paint: Paint) -> int:
        return self._codes[paint]

    def blend(self, region: Array, colour: Colour, cover: Array | int) -> None:
        if colour not in self._tables:
            self._tables[colour] = self._table(colour)
        table = self._tables[colour]
        region[:] = table[cover].take(region) if isinstance(cover, int) else table[cover, region]

    def _table(self, colour: Colour) -> Array:
        """The index that results from each coverage of `colour` over each index."""
        blended = np.tile(self._colours, (FULL + 1, 1))
        TrueColour().blend(blended, colour, np.arange(FULL + 1)[:, None])
        wanted, known = (
            blended[..., None].view(np.uint8).astype(np.float32),
            self.palette.astype(np.float32),
        )
        table: Array = ((known**2).sum(axis=1) - 2 * wanted @ known.T).argmin(axis=-1)
        return table.astype(np.uint8)


def pixel_format(layers: Iterable[tuple[Paint, ...]], over: set[Colour]) -> TrueColour:
    """Indexed if 256 colours are enough for these stacks of paint, and for `over` on top of any."""
    stacks = set(layers)
    flats = {paint for stack in stacks for paint in stack} | over
    pairs = [pair for stack in stacks for pair in combinations(stack, 2)] + [*product(flats, over)]
    meetings = {(min(a or "", b or "") or None, max(a or "", b or "")) for a, b in pairs if a != b}
    if len(flats) + (FULL - 1) * len(meetings) > 256:
        return TrueColour()
    return _indexed(tuple(sorted(flats, key=str)), tuple(sorted(meetings, key=str)))


_indexed = lru_cache(maxsize=32)(Indexed)
