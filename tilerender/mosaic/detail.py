"""Which tile of a mosaic to split next: the one whose splitting mends most of the error."""

from ..model.noise import uniform
from ..model.splitting import split
from ..model.tiles import Array, Tiles
from ..model.window import Window
from .sums import Sums

_LARGEST = 1 / 15  # As a scale, in the board's longer sides. A plain sky is not to be one slab.
_CALM = (
    1.0  # In CIE76. Plain parts count as this rough, and so split evenly once the rest is sharp.
)
_LATER = 0.2  # The weight of the error that only further splits can mend.


def urgency(sums: Sums, board: Window, seed: int, tiles: Tiles) -> Array:
    now, then = (
        sums.variance(tiles),
        sums.variance(split(tiles)).reshape(4, len(tiles)).mean(axis=0),
    )
    calm = _CALM**2 * (0.25 + uniform(tiles, seed) ** 2)
    gain: Array = (now - (1 - _LATER) * then + calm) * tiles.scales.astype(float) ** 2
    gain[tiles.scales > _LARGEST * board.longer_side] *= 1e9
    return gain
