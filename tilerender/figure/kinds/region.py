"""A board that no construction covers: a region, several holes, or a shuffle."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...base.errors import InputError, warn
from ...readers.checking.report import as_cells
from ...readers.regions import TRACINGS, Tracing, build_region, pad_to_aspect
from ...solving.regions.shuffle import shuffle_tiles
from ...solving.regions.solver import start_from_half_scale, tile_exactly, tile_most
from ...tiling.arrangement import Listed
from ...tiling.region import Region
from ...tiling.splitting import merge_stepwise
from ...tiling.tiles import SQUARES, Array, Tiles
from ...tiling.window import Cell, Window
from ..options import values
from ..options.table import Options
from .rectangle import Rectangle, Sizing, list_holes, mix_sizes, parse_size


@dataclass(frozen=True)
class RegionBoard(Rectangle):
    region: Region
    trim: bool
    surround: bool

    @classmethod
    def from_sizing(cls, options: Options, sizing: Sizing) -> Rectangle:
        fineness = sizing.layout.kind if sizing.layout else "one"
        region = cls.trace(options, sizing.size, TRACINGS[fineness, options.edge or "cells"])
        if sizing.aspect and options.surround and not options.hole:
            # Sides that halve well let large tiles reach the edge. Round a word's few large cells
            # it matters more that none is left over.
            step = 3 if options.word and sizing.size is None and not sizing.layout else 16
            region = pad_to_aspect(region, sizing.aspect, find_place(options), step)
        whole = Window(0, 0, *region.mask.shape)
        if options.find("region word holes trim"):
            holes = list_holes_in(region.mask, options)
        else:  # A shuffled rectangle has the hole that any other would.
            holes = Rectangle.from_sizing(options, sizing).holes
        sizes = mix_sizes(whole, holes, options, sizing)
        common = whole, holes, options.seed, options.order, sizes, options.blank, region
        if region.contour:
            from .smooth import SmoothShape

            return SmoothShape(*common, region.contour, surround=options.surround is not None)
        trim = region.traced if options.trim is None else options.trim
        return cls(*common, trim, surround=options.surround is not None)

    @classmethod
    def trace(cls, options: Options, size: Any, tracing: Tracing) -> Region:
        """Returns the cells of the shape that the options name."""
        sides = None if size is None and options.region is not None else parse_size(size)
        return build_region(options.region, sides, tracing, options.invert)

    def count_unit_tiles(self) -> tuple[int, int]:
        mask = self._without_holes(self.region.mask | self.surround)
        most = int(mask.sum()) // 3
        if not (self.trim or self.surround):
            return most, most
        # However much is trimmed, each whole box of 2 x 2 cells has room for a tile.
        boxes = mask[:-1:2, :-1:2] & mask[1::2, :-1:2] & mask[:-1:2, 1::2] & mask[1::2, 1::2]
        return int(boxes.sum()), most

    def leave_blank(self) -> Listed:
        if self.trim or self.surround:  # Only solving tells which cells go.
            return self.lay_tiles().without_tiles()
        region = None if self.region.mask.all() else self.region
        return Listed(self.whole, self.holes, Tiles.none(), region=region)

    def lay_tiles(self) -> Listed:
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
            tiles = Tiles.joined(
                [self._merge_or_shuffle(tiles[side]) for side in (inside, ~inside)]
            )
        else:
            tiles = self._merge_or_shuffle(tiles)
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

    def _merge_or_shuffle(self, tiles: Tiles) -> Tiles:
        """Merges the solver's tiles into large ones, or else wears away their grain."""
        return merge_stepwise(tiles)[-1] if self.sizes else shuffle_tiles(tiles, self.seed)

    def _without_holes(self, mask: Array) -> Array:
        return Region(mask, self.holes).covered_cells()


def find_place(options: Options) -> tuple[float, float]:
    """Returns how far down and across a larger board the shape lies, from 0 to 1."""
    return values.point(options.align or "centre")


def list_holes_in(mask: Array, options: Options) -> tuple[Cell, ...]:
    if options.hole == "random":
        raise InputError("hole: it cannot be random here; give ROW,COL")
    for hole in (holes := list_holes(Window(0, 0, *mask.shape), options)):
        if not mask[hole]:
            raise InputError(f"the hole {hole[0]},{hole[1]} is outside the region")
    return holes
