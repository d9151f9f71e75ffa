"""The plan for a board that no construction covers: a region, several holes, or a shuffle."""

from dataclasses import dataclass, replace

import numpy as np

from ..checking.report import as_cells
from ..model.arrangement import Listed
from ..model.errors import warn
from ..model.region import Region
from ..model.splitting import merge_stepwise
from ..model.tiles import SQUARES, Array, Tiles
from ..regions.shuffle import shuffle_tiles
from ..regions.solver import start_from_half_scale, tile_exactly, tile_most
from .plans import Plan


@dataclass(frozen=True)
class RegionPlan(Plan):
    region: Region
    trim: bool
    surround: bool

    def _is_recursive(self) -> bool:
        return False

    def _count_unit_tiles(self) -> tuple[int, int]:
        mask = self._without_holes(self.region.mask | self.surround)
        most = int(mask.sum()) // 3
        if not (self.trim or self.surround):
            return most, most
        # However much is trimmed, each whole box of 2 x 2 cells has room for a tile.
        boxes = mask[:-1:2, :-1:2] & mask[1::2, :-1:2] & mask[:-1:2, 1::2] & mask[1::2, 1::2]
        return int(boxes.sum()), most

    def _leave_blank(self) -> Listed:
        if self.trim or self.surround:  # Only solving tells which cells go.
            return self._lay_tiles().without_tiles()
        region = None if self.region.mask.all() else self.region
        return Listed(self.whole, self.holes, Tiles.none(), region=region)

    def _lay_tiles(self) -> Listed:
        region, mask = self.region, self._without_holes(self.region.mask)
        start = start_from_half_scale(mask, self.seed) if self.sizes else None
        if self.trim:
            tiles, least = tile_most(mask, self.seed, start)
        else:
            tiles, least = tile_exactly(mask, self.seed, start), 0
        if not len(tiles) and mask.any():
            warn("no tile fits anywhere in the region; give it a larger size")
        if self.surround:
            tiles, least = self._add_surround(tiles)
        bare = tiles.on_grid(np.zeros(len(tiles), bool), self.whole, True)  # Quickest unmerged.
        if self.surround:
            inside = np.sum([mask[tiles.square(which)] for which in SQUARES], axis=0) >= 2
            subject = tiles.on_grid(inside, self.whole, False)
            region = replace(region, mask=np.ones_like(mask), subject=subject)
            tiles = Tiles.joined([self._finish(tiles[inside]), self._finish(tiles[~inside])])
        else:
            tiles = self._finish(tiles)
        trimmed = as_cells(np.argwhere(bare & self._without_holes(region.mask)))
        region = replace(region, trimmed=trimmed, least=least)
        plain = region.mask.all() and not region.trimmed and not self.surround
        return Listed(self.whole, self.holes, tiles.sorted(), region=None if plain else region)

    def _add_surround(self, inner: Tiles) -> tuple[Tiles, int]:
        """Tiles the rest of the rectangle too, and says how many cells must stay bare."""
        everything = self._without_holes(np.ones_like(self.region.mask))
        rest = everything & inner.on_grid(np.zeros(len(inner), bool), self.whole, True)
        start = start_from_half_scale(rest, self.seed) if self.sizes else None
        quickly = self.trim and not self.region.fitted
        outer, least = tile_most(rest, self.seed, start, quickly)
        tiles = Tiles.joined([inner, outer])
        # With trim, tiles may straddle the region's edge, which leaves fewer cells bare.
        return tile_most(everything, self.seed, tiles) if self.trim else (tiles, least)

    def _finish(self, tiles: Tiles) -> Tiles:
        """Merges the solver's tiles into large ones, or else wears away their grain."""
        return merge_stepwise(tiles)[-1] if self.sizes else shuffle_tiles(tiles, self.seed)

    def _without_holes(self, mask: Array) -> Array:
        return Region(mask, self.holes).covered_cells()
