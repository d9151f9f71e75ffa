"""A table of colours, and the colouring that says which row of it each tile takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..colouring.indices import Colouring, Sampling, every_pair
from ..model.tiles import Array
from ..styling.colours import Colour, channels, gradient
from .lab import as_rgb, distance, to_lab
from .rule import CLEAR, LEAST, chosen_from, gaps, kept_apart, warn_of_close_colours
from .shades import shades_of

FADE = 0.62  # How far a faded tile recedes into the page.
_FAITHFUL = 12  # In CIE76: how far a shade of the user's colours may move for clarity alone.


@dataclass(frozen=True, eq=False, repr=False)
class Paint:
    colouring: Colouring
    rgb: Array  # A row for each index; after `with_faded`, as many again.
    pairs: Array  # The rows that may touch.
    faded: int = 0  # The first faded row, or 0 if there are none.
    pictorial: bool = False  # The tiles make a picture, in which a dark one is meant to be lost.

    @classmethod
    def from_palette(cls, colouring: Colouring, palette: tuple[Colour, ...], own: bool) -> Paint:
        """The palette's colours are never changed. Shades and gradients are moved apart: as far
        as it takes for a built-in theme, but less for the user's `own`, who is warned."""
        if colouring.rgb is not None:
            return cls(colouring, colouring.rgb, colouring.touching())
        hues, shades = colouring.hues, colouring.shades
        base = as_rgb(_sampled(palette, hues, colouring.sampling))
        blended = colouring.sampling == "gradient"
        if shades == 1 and not blended:
            if own:
                warn_of_close_colours(base, every_pair(min(len(base), 32)))
            return cls(colouring, base, every_pair(len(base)))
        rgb, pairs = shades_of(base, shades), colouring.touching()
        derived = (rgb != base.repeat(shades, axis=0)).any(axis=1) | blended
        rgb = kept_apart(rgb, pairs, CLEAR, derived, _FAITHFUL if own else np.inf)
        rgb = kept_apart(rgb, pairs, LEAST if own else CLEAR)
        warn_of_close_colours(rgb, pairs, "; give the palette more contrast")
        return cls(colouring, rgb, pairs)

    def with_faded(self, page: Colour) -> Paint:
        """With a second row for each index, in which the colour recedes into the page."""
        count = len(self.rgb)
        pale = np.rint(self.rgb + (np.array(channels(page)) - self.rgb) * FADE).astype(np.uint8)
        pairs = np.concatenate([self.pairs + count * np.array(ends) for ends in np.ndindex(2, 2)])
        rgb = np.concatenate([self.rgb, pale])
        rgb = kept_apart(rgb, pairs, self._least(), free=np.arange(2 * count) >= count)
        return replace(self, rgb=rgb, pairs=pairs, faded=count)

    def limited_to(self, most: int) -> Paint:
        """In at most this many different colours, for a format with a palette."""
        if len(distinct := np.unique(self.rgb, axis=0)) <= most:
            return self
        kept = _farthest_apart(distinct, most)
        lab = to_lab(kept)

        def nearest_first(rows: Array) -> Array:
            found: Array = kept[distance(to_lab(self.rgb[rows])[:, None], lab).argsort(axis=1)]
            return found

        runs = np.array_split(np.arange(len(self.rgb)), 1 + len(self.rgb) // 4096)
        rgb = np.concatenate([nearest_first(run)[:, 0] for run in runs])
        return replace(self, rgb=chosen_from(nearest_first, rgb, self.pairs, self._least()))

    def _least(self) -> float:
        """What a change to these colours must keep between neighbours."""
        return float(gaps(self.rgb, self.pairs).min(initial=LEAST))


def _sampled(palette: tuple[Colour, ...], count: int, sampling: Sampling) -> Sequence[Colour]:
    if sampling == "last":
        return [palette[number % len(palette)] for number in range(-count, 0)]
    return gradient(palette, count) if sampling == "gradient" else palette[:count]


def _farthest_apart(rgb: Array, count: int) -> Array:
    """That many of these distinct colours, such that none of the rest is far from one."""
    lab, chosen = to_lab(rgb), [0]
    away = np.full(len(rgb), np.inf)
    while len(chosen) < count:
        away = np.minimum(away, distance(lab, lab[chosen[-1]]))
        chosen.append(int(away.argmax()))
    return rgb[chosen]
