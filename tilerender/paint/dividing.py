"""The earlier states of a tiling whose tiles divide, each with its paint."""

import numpy as np

from ..colouring.indices import Colouring, Table
from ..model.arrangement import Listed
from ..model.splitting import generations
from ..model.tiles import Array, Tiles
from .lab import distance, to_lab
from .paint import Paint
from .rule import CLEAR, chosen_from, kept_apart

_FINEST = 512  # Tiles smaller than this part of the side divide unseen, so they get no frames.
_CHOICES = 12


def stages_of(paint: Paint, spare: Array) -> list[Paint]:
    """From the largest Ls to the finished tiling. Those may also take the `spare` colours."""
    tiles, indices = paint.colouring.within(paint.colouring.arrangement.whole)
    states, side = generations(tiles.numbered()), paint.colouring.arrangement.whole.longer_side
    stages, choices = [paint], np.vstack([paint.rgb[: paint.faded or None][:256], spare])
    for state in states[1:]:
        assert state.position is not None
        grown = state.scales > tiles.scales[state.position]
        # Each state is the first with its newest scale, which leads its list.
        if state is states[-1] or _FINEST * int(state.scales[0]) > side:
            stages.append(_painted(paint, state, indices[state.position], grown, choices))
    return stages[::-1]


def _painted(final: Paint, tiles: Tiles, rows: Array, grown: Array, choices: Array) -> Paint:
    """A finished tile has its last colour, so nothing flickers. One that has yet to divide has
    that of its centre, or if a neighbour has it, a near one of the choices, or else a shade."""
    whole = final.colouring.arrangement
    arrangement = Listed(whole.whole, whole.holes, tiles)
    rgb, pairs = final.rgb[rows], arrangement.pairs()

    def others(some: Array) -> Array:
        near = distance(to_lab(rgb[some])[:, None], to_lab(choices)).argsort(axis=1)
        found: Array = choices[near[:, :_CHOICES]]
        return found

    rgb = kept_apart(chosen_from(others, rgb, pairs, CLEAR, grown), pairs, CLEAR, grown)
    table, rows = np.unique(rgb, axis=0, return_inverse=True)
    rule = Table(arrangement, rows.ravel())
    colouring = Colouring(arrangement, rule, len(table), repeats=False)
    return Paint(colouring, table, colouring.touching())
