"""Keeps the masks of a set of tiles, so that each is drawn once for all bands and notches."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...scene.outlines import Outline, TileSet
from .masks import Mask, Patch, draw_masks

LARGEST_KEPT = 640  # Pixels to a square. Of a larger one, only what shows is drawn.
_KEPT_BYTES = 8 * 2**20
_OVERHEAD = 500  # About the bytes that Python needs for a mask of no pixels.
_ANTICLOCKWISE = (2, 0, 3, 1)  # Where a quarter turn takes each corner of a box.


class Square(NamedTuple):
    outline: int
    corner: int
    height: int
    width: int


class MaskStore:
    def __init__(self, outlines: tuple[Outline, ...]) -> None:
        self._outlines = outlines
        self._masks: dict[tuple[int, ...], Mask] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def fetch(self, squares: Sequence[Square]) -> list[Mask]:
        """Turning the mask of the original costs far less than drawing the turned outline."""
        keys, patches = [], {}
        with self._lock:
            if self._bytes > _KEPT_BYTES:
                self._masks, self._bytes = {}, 0
            for index, corner, height, width in squares:
                outline = self._outlines[index]
                layers = outline.original or outline.layers
                for _ in range(outline.turns):
                    corner, height, width = _ANTICLOCKWISE[corner], width, height
                keys.append(key := (id(layers), corner, height, width))
                if key not in self._masks:
                    rows, cols = (
                        range(at * side, (at + 1) * side)
                        for at, side in ((corner // 2, height), (corner % 2, width))
                    )
                    patches[key] = Patch(layers, height, width, rows, cols)
            for key, mask in zip(patches, draw_masks([*patches.values()]), strict=True):
                self._masks[key] = mask
                self._bytes += mask.mixtures.nbytes + mask.indices.nbytes + _OVERHEAD
            return [
                _turn(self._masks[key], self._outlines[square.outline].turns)
                for key, square in zip(keys, squares, strict=True)
            ]


@lru_cache(maxsize=2)
def find_store(tile_set: TileSet) -> MaskStore:
    """The frames of an animation share a store, and so do figures that differ only in words."""
    return MaskStore(tile_set.outlines)


def _turn(mask: Mask, turns: int) -> Mask:
    indices = mask.indices
    for _ in range(turns):
        indices = indices[::-1].T
    return Mask(mask.mixtures, indices)
