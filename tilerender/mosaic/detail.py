"""Which tile of a mosaic to split next: the one whose splitting mends most of the error."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..model.arrangement import Listed
from ..model.board_facts import BoardFacts
from ..model.noise import uniform
from ..model.splitting import split
from ..model.tiles import Array, Tiles
from ..solvers.sizes import split_into
from ..styling.colours import Colour
from .photograph import Keep, Photograph
from .sums import Sums

DEFAULT_TILES = 9000
_DENSEST = 0.12  # Tiles to a cell by default, on a board too small for more.
_LARGEST = 1 / 15  # As a scale, in the board's longer sides. A plain sky is not to be one slab.
_CALM = 1.0  # In CIE76. Plain parts count as this rough, so they split once the rest is sharp.
_OUTLINE = 30  # In CIE76. The edge of a cut-out counts as a step this large.
_LATER = 0.2  # The weight of the error that only further splits can mend.


class DetailLayout(NamedTuple):
    """The layout in which tiles are small where the picture has detail."""

    photograph: Photograph
    keep: Keep
    background: Colour  # It shows through the picture's clear parts.
    cut_out: bool  # The tiles on those parts will be left out.

    def split(self, coarse: Listed, board: BoardFacts, count: int | None) -> Listed:
        sums = self.photograph.sum_over(board.whole, self.keep, self.background)
        usual = min(DEFAULT_TILES + coarse.count // 2, round(_DENSEST * coarse.area))
        return split_into(coarse, partial(_urgency, sums, board, self.cut_out), count, usual)


def _urgency(sums: Sums, board: BoardFacts, cut_out: bool, tiles: Tiles) -> Array:
    now = sums.variance(tiles)
    then = sums.variance(split(tiles)).reshape(4, len(tiles)).mean(axis=0)
    gain = now - (1 - _LATER) * then + _CALM**2 * (0.25 + uniform(tiles, board.seed) ** 2)
    if cut_out:  # Its outline counts whatever its colour, and no tile is spent where none shows.
        opacity = sums.colours(tiles)[1][:, 0]
        gain = np.where(opacity > 1e-6, gain + _OUTLINE**2 * opacity * (1 - opacity), 0)
    urgency: Array = gain * tiles.scales.astype(float) ** 2
    urgency[tiles.scales > _LARGEST * board.whole.longer_side] *= 1e9
    return urgency
