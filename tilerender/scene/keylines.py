"""The edge of a tile that would otherwise vanish into what is behind it."""

import numpy as np

from ..model.tiles import Array
from ..paint.lab import as_colours, as_rgb, distance, readable_on, to_lab
from ..styling.colours import Colour, mix

# Each is a difference in CIE76 from what is behind the tile.
_VANISHING = 6
_SHOWING = 25


def needs_keyline(rgb: Array, behind: Colour) -> Array:
    """Tells for each colour whether it vanishes. A tile that is merely pale looks better bare."""
    return np.asarray(distance(to_lab(rgb), to_lab(as_rgb([behind]))) < _VANISHING)


def choose_keyline(rgb: Array, behind: Colour) -> Colour:
    """Returns the quietest of the board's own colours that shows. A new one would look stray."""
    apart = distance(to_lab(rgb), to_lab(as_rgb([behind])))
    if apart.max() < _SHOWING:
        return mix(behind, readable_on(behind), 0.55)
    return as_colours(rgb[np.where(apart < _SHOWING, np.inf, apart).argmin()])[0]
