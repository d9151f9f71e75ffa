"""The plan for a board that no construction covers: a region, several holes, or a shuffle."""

from dataclasses import dataclass, replace

import numpy as np

from ..checking.report import as_cells
from ..model.arrangement import Listed
from ..model.errors import warn
from ..model.region import Region
from ..model.splitting import merge_stepwise
from ..model.tiles import Array, Tiles
from ..regions.nesting import start_from_half_scale
from ..regions.shuffle import shuffle_tiles
from ..regions.solver import tile_exactly, tile_most
from ..regions.surround import tile_surround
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
            return self._tile_coarsely().without_tiles()
        shape = None if self.region.mask.all() else self.region
        return Listed(self.whole, self.holes, Tiles.none(), shape=shape)

    def _tile_in_one_size(self) -> Listed:
        return self._tile_coarsely()

    def _tile_coarsely(self) -> Listed:
        region, mixed, seed = self.region, bool(self.sizes), self.seed
        mask = self._without_holes(region.mask)
        start = start_from_half_scale(mask, seed) if mixed else None
        tiles, least = (
            tile_most(mask, seed, start) if self.trim else (tile_exactly(mask, seed, start), 0)
        )
        if not len(tiles) and mask.any():
            warn("no tile fits anywhere in the region; give it a larger size")
        if self.surround:
            everything = self._without_holes(np.ones_like(mask))
            tiles, subject, least = tile_surround(
                tiles, mask, everything, not self.trim, mixed, seed
            )
            region, mask = replace(region, mask=np.ones_like(mask), subject=subject), everything
        else:
            tiles = merge_stepwise(tiles)[-1] if mixed else shuffle_tiles(tiles, seed)
        bare = mask & tiles.on_grid(np.zeros(len(tiles), bool), self.whole, True)
        region = replace(region, trimmed=as_cells(np.argwhere(bare)), least=least)
        plain = region.mask.all() and not region.trimmed and not self.surround
        return Listed(self.whole, self.holes, tiles.sorted(), shape=None if plain else region)

    def _without_holes(self, mask: Array) -> Array:
        return Region(mask, self.holes).covered_cells()
