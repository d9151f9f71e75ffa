"""Finds the size at which text fits.

A picture is drawn in cells and then scaled to fit. Larger text leaves the board less room, so the
scale and the drawing depend on each other, and the scale is found by trial.
"""

from bisect import bisect_left
from collections.abc import Callable

from ..model.errors import collect_warnings, warn

LEAST_POINTS = 7  # In a paper, smaller text is hard to read.
_SPECK = 1e-3  # Text of this size, in cells, takes next to no room.
_LEAST_SHARE = 0.4  # Of its size with no text, a board keeps this much.


def fit_text(measure_scale: Callable[[float], float], size: float) -> tuple[float, float]:
    """Returns the largest scale at which text can have this size, and the size that it gets.

    `measure_scale` takes the text's size in cells, and returns the largest scale that then fits.
    """

    def fits(scale: float, size: float) -> bool:
        return measure_scale(size / scale) >= scale

    with collect_warnings():  # The drawing that is kept gives them again.
        largest = measure_scale(_SPECK)
        least = _LEAST_SHARE * largest
        given = shrink_to_fit(size, 0.95, lambda size: size < _SPECK * least or fits(least, size))
        scale = shrink_to_fit(largest, 0.99, lambda scale: scale < least or fits(scale, given))
    if given < size:
        warn(f"the small text does not fit at that size, and gets {given / size:.0%} of it")
    return max(scale, least), given


def shrink_to_fit(size: float, factor: float, fits: Callable[[float], bool]) -> float:
    """Returns the size times the lowest power of `factor` that fits.

    Each trial sets the whole text, so the power is doubled until it fits, and then bisected.
    """
    low = high = 0
    while not fits(size * factor**high):
        low, high = high + 1, 2 * high + 1
    return size * factor ** bisect_left(
        range(high), True, low, key=lambda n: fits(size * factor**n)
    )
