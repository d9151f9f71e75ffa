"""Keeps the masks of a set of tiles, so that each is drawn once for all bands and notches."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...scene.outlines import Layer, Outline, TileSet
from .masks import Mask, Patch, draw_masks
from .runs import uncross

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
        self._layers: dict[int, tuple[Layer, ...]] = {}
        self._masks: dict[Square, Mask] = {}
        self._bytes = 0
        self._lock = threading.Lock()
        # The index of the outline that each is a turned copy of, or else its own.
        unturned = {id(each.original): i for i, each in enumerate(outlines) if not each.turns}
        self._originals = [
            unturned[id(each.original)] if each.turns else i for i, each in enumerate(outlines)
        ]

    def fetch(self, squares: Sequence[Square]) -> list[Mask]:
        """Turning the mask of the original costs far less than drawing the turned outline."""
        originals = [self._turn_back(square) for square in squares]
        with self._lock:
            if self._bytes > _KEPT_BYTES:
                self._masks, self._bytes = {}, 0
            # In order, so that the squares of one outline are drawn in one batch.
            missing = sorted({square for square in originals if square not in self._masks})
            drawn = draw_masks([self.cut_patch(square) for square in missing])
            self._masks.update(zip(missing, drawn, strict=True))
            self._bytes += sum(m.mixtures.nbytes + m.indices.nbytes + _OVERHEAD for m in drawn)
            return [
                _turn(self._masks[original], self._outlines[square.outline].turns)
                for original, square in zip(originals, squares, strict=True)
            ]

    def cut_patch(
        self, square: Square, rows: slice = slice(None), cols: slice = slice(None)
    ) -> Patch:
        """Returns what to draw for these rows and columns of a square."""
        index, corner, height, width = square
        if index not in self._layers:
            layers = self._outlines[index].layers
            self._layers[index] = tuple(part for layer in layers for part in uncross(layer))
        top, left = corner // 2 * height, corner % 2 * width
        down, across = range(top, top + height), range(left, left + width)
        return Patch(self._layers[index], height, width, down[rows], across[cols])

    def _turn_back(self, square: Square) -> Square:
        index, corner, height, width = square
        for _ in range(self._outlines[index].turns):
            corner, height, width = _ANTICLOCKWISE[corner], width, height
        return Square(self._originals[index], corner, height, width)


@lru_cache(maxsize=2)
def find_store(tile_set: TileSet) -> MaskStore:
    """The frames of an animation share a store, and so do figures that differ only in words."""
    return MaskStore(tile_set.outlines)


def _turn(mask: Mask, turns: int) -> Mask:
    indices = mask.indices
    for _ in range(turns):
        indices = indices[::-1].T
    return Mask(mask.mixtures, indices)
