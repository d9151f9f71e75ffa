"""The plan for a board that no construction covers: a region, several holes, or a shuffle."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..boards.masks import Word, build_region
from ..checking.report import as_cells
from ..model.arrangement import Listed
from ..model.errors import InputError, warn
from ..model.region import Region, require_small_region
from ..model.splitting import generations
from ..model.tiles import Array, Tiles
from ..model.window import Cell, Window
from ..pictures.silhouette import centred
from ..regions.counting import count_tilings
from ..regions.nesting import nested_start
from ..regions.shuffle import shuffled
from ..regions.solver import packed, tiled
from ..regions.surround import surrounded
from .options import Options
from .panel import page_setup
from .plans import Plan, on_board, sizes_for


@dataclass(frozen=True)
class RegionPlan(Plan):
    region: Region
    trim: bool
    surround: bool

    @classmethod
    def for_region(cls, size: Any, options: Options) -> "RegionPlan":
        region, traced = region_for(size, options)
        if options.fill_page and options.surround and not options.hole:
            region = replace(region, mask=_in_the_shape_of_the_paper(region.mask, options))
        board, holes = Window(0, 0, *region.mask.shape), _holes(region.mask, options)
        sizes, pull = sizes_for(board, options)
        trim = traced if options.trim is None else options.trim
        return cls(
            board,
            holes,
            options.seed,
            sizes,
            options.tiles,
            pull,
            region,
            trim,
            options.surround is not None,
        )

    @property
    def depth(self) -> None:
        return None

    def coarse(self) -> Listed:
        mask, mixed, seed = _without(self.region.mask, self.holes), self.sizes != "one", self.seed
        start = nested_start(mask, seed) if mixed else None
        if self.trim:
            tiles, least = packed(mask, seed, start)
        else:
            tiles, least = tiled(mask, seed, start), 0
        region = self.region
        if not len(tiles) and mask.any():
            warn("no tile fits anywhere in the region; give it a larger size")
        if self.surround:
            everything = _without(np.ones_like(mask), self.holes)
            tiles, subject, least = surrounded(tiles, mask, everything, not self.trim, mixed, seed)
            region, mask = replace(region, mask=np.ones_like(mask), subject=subject), everything
        else:
            tiles = generations(tiles)[-1] if mixed else shuffled(tiles, seed)
        region = replace(region, trimmed=self._bare(mask, tiles), least=least)
        plain = region.mask.all() and not region.trimmed and not self.surround
        return Listed(self.board, self.holes, tiles.sorted(), shape=None if plain else region)

    def unsolved(self) -> Listed:
        if self.trim or self.surround:  # Only solving tells which cells go.
            return self.coarse().emptied()
        shape = None if self.region.mask.all() else self.region
        return Listed(self.board, self.holes, Tiles.none(), shape=shape)

    def in_one_size(self, order: str) -> Listed:
        return self.coarse()

    def _bare(self, mask: Array, tiles: Tiles) -> tuple[Cell, ...]:
        return as_cells(
            np.argwhere(mask & tiles.on_grid(np.zeros(len(tiles), bool), self.board, True))
        )


def region_for(size: Any, options: Options) -> tuple[Region, bool]:
    from ..scene.typeface import Typeface
    from . import values

    source, sides = options.region, None if size is None else values.size(size)
    if options.word is not None:
        bordered = bool(options.surround or options.invert)
        source = Word(options.word, Typeface.load(options.font), bordered)
    mixed = options.sizes != "one" if options.sizes else options.image is not None
    return build_region(source, sides, mixed, options.invert)


def counted(size: Any, options: Options) -> int:
    mask = region_for(size, options)[0].mask
    return count_tilings(_without(mask, _holes(mask, options)))


def _in_the_shape_of_the_paper(mask: Array, options: Options) -> Array:
    """Grown, so that filling the page crops only the surround."""
    setup, (rows, cols) = page_setup(options), mask.shape
    aspect = setup.inked_aspect
    sides = (
        math.ceil(side / 16) * 16 for side in (max(rows, cols / aspect), max(cols, rows * aspect))
    )
    require_small_region(*(grown := tuple(sides)))
    return centred(mask, *grown)


def _holes(mask: Array, options: Options) -> tuple[Cell, ...]:
    if options.hole == "random":
        raise InputError("hole: it cannot be random here; give ROW,COL")
    holes = options.hole if isinstance(options.hole, tuple) else ()
    for hole in holes:
        if not mask[on_board(Window(0, 0, *mask.shape), hole, "the hole ")]:
            raise InputError(f"the hole {hole[0]},{hole[1]} is outside the region")
    return holes


def _without(mask: Array, holes: tuple[Cell, ...]) -> Array:
    return Region(mask, holes).covered()
