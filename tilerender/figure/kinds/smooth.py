"""A region or a word whose tiles will be cut along its outline.

The whole rectangle is tiled, which is easy, and the tiles that have none of the shape are dropped.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...draw.smooth_edge import SmoothDrawing
from ...readers.checking.report import as_cells
from ...solving.regions.shuffle import shuffle_tiles, turn_tiles
from ...solving.regions.solver import start_from_half_scale, tile_most
from ...tiling.arrangement import Listed
from ...tiling.region import Contour, Region
from ...tiling.splitting import merge_stepwise, split
from ...tiling.tiles import Array, Tiles
from .rectangle import Rectangle

_LARGEST = 0.5  # As a scale, in the shape's usual thickness. Larger tiles would not show as Ls.
_SLIVER = 3  # How much worse a sliver is than a tile that is merely cut.


@dataclass(frozen=True)
class SmoothShape(Rectangle):
    drawing = SmoothDrawing

    region: Region
    contour: Contour
    surround: bool

    def finish(self, tiled: Listed) -> Listed:
        tiles = self._drop_outsiders(tiled.all())
        covered = tiles.on_grid(np.ones(len(tiles), bool), self.whole, False)
        wanted = self.region.mask | self.surround
        trimmed = as_cells(np.argwhere(Region(wanted & ~covered, self.holes).covered_cells()))
        inside = tiles.on_grid(self.contour.touches(tiles), self.whole, False)
        region = replace(self.region, mask=wanted | covered, trimmed=trimmed)
        if self.surround:
            least = (self.whole.area - len(self.holes)) % 3
            region = replace(region, subject=inside, least=least)
        toward = self.sizes.toward if self.sizes else None
        return Listed(self.whole, self.holes, tiles.sorted(), toward=toward, region=region)

    def count_unit_tiles(self) -> tuple[int, int]:
        wanted = int((self.region.mask | self.surround).sum()) - len(self.holes)
        return max(0, wanted - 2) // 3, self.whole.area // 3

    def lay_tiles(self) -> Listed:
        mask = Region(np.ones_like(self.region.mask), self.holes).covered_cells()
        if not self.surround:  # The cells that are left over must lie outside the shape.
            mask.flat[np.flatnonzero(~self.region.mask)[: mask.sum() % 3]] = False
        start = start_from_half_scale(mask, self.seed) if self.sizes else None
        tiles, _ = tile_most(mask, self.seed, start, quickly=True)
        if self.sizes:
            tiles = self._split_to_fit_strokes(merge_stepwise(tiles)[-1])
        else:
            tiles = self._turn_from_outline(shuffle_tiles(tiles, self.seed), 1)
        tiles = self._drop_outsiders(tiles)
        covered = tiles.on_grid(np.ones(len(tiles), bool), self.whole, False)
        return Listed(self.whole, self.holes, tiles.sorted(), region=Region(covered))

    def _drop_outsiders(self, tiles: Tiles) -> Tiles:
        return tiles if self.surround else tiles[self.contour.touches(tiles)]

    def _split_to_fit_strokes(self, tiles: Tiles) -> Tiles:
        """Splits the tiles that are too large for the shape's strokes."""
        thickness = 2 * self.contour.area.area / self.contour.area.length
        scale = 1 << max(0, int(_LARGEST * thickness).bit_length() - 1)
        while (large := (tiles.scales > scale) & self.contour.touches(tiles)).any():
            tiles = Tiles.joined([tiles[~large], split(tiles[large])])
        return self._turn_from_outline(tiles, scale)

    def _turn_from_outline(self, tiles: Tiles, scale: int) -> Tiles:
        """Turns the tiles of one scale, so that many stay whole and few are left as slivers."""
        rows, cols = self.whole.rows // scale, self.whole.cols // scale
        squares = self.contour.shares[: rows * scale, : cols * scale]
        grid = squares.reshape(rows, scale, cols, scale).mean(axis=(1, 3))
        corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]], axis=-1)
        shares = (corners.sum(axis=-1, keepdims=True) - corners) / 3  # By box and notch.
        costs = _rate_piece(shares) + (_rate_piece(1 - shares) / 2 if self.surround else 0)
        return turn_tiles(tiles, scale, costs, self.seed)


def _rate_piece(share: Array) -> Array:
    """Returns how bad it is that this share of a tile is left."""
    return np.where(share > 1e-6, 1 - share + _SLIVER * (1 - share) ** 4, 0)
