"""The earlier states of a tiling whose tiles divide, each with its paint."""

import numpy as np

from ..colouring.indices import Colouring, Table
from ..model.arrangement import Arrangement, Listed
from ..model.splitting import find, merge_stepwise
from ..model.tiles import Array
from ..model.window import Window
from .lab import distance, to_lab
from .paint import Paint
from .rule import CLEAR, choose_apart, keep_apart

_FINEST = 512  # Tiles smaller than this part of the side divide unseen, so they get no frames.
_CHOICES = 12
_SLIGHT = 0.06  # A step in which less than this share of the picture divides is hardly seen.


def stages_of(arrangement: Arrangement) -> list[Listed]:
    """Returns each stage of splitting, from the largest Ls to the last before the finished one."""
    whole, holes = arrangement.whole, arrangement.holes
    _, *states = merge_stepwise(arrangement.all().with_positions())
    # Each state is the first with its newest scale, which leads its list.
    seen = [s for s in states[:-1] if _FINEST * int(s.scales[0]) > whole.longer_side]
    return [Listed(whole, holes, s, region=arrangement.region) for s in (seen + states[-1:])[::-1]]


def drop_slight_stages(stages: list[Listed], final: Arrangement, window: Window) -> list[Listed]:
    """Leaves out each stage that looks almost like the next, so that its step joins the last."""
    kept, later = [], final.within(window)
    for stage in stages[:0:-1]:
        tiles = stage.within(window)
        top, left, side = tiles[find(tiles, among=later) < 0].squares()
        down, across = (
            np.diff(np.clip([at - start, at - start + side], 0, length), axis=0) / length
            for at, start, length in (
                (top, window.row, window.rows),
                (left, window.col, window.cols),
            )
        )
        if (down * across).sum() >= _SLIGHT * final.area / final.whole.area:
            kept.append(stage)
            later = tiles
    return stages[:1] + kept[::-1]


def paint_stage(final: Paint, stage: Listed, spare: Array) -> Paint:
    """A finished tile has its last colour, so nothing flickers. One that has yet to divide has
    that of its centre, or if a neighbour has it, a near one of the others, or else a shade."""
    tiles, rows = final.colouring.within(stage.whole)
    centres = stage.given.position
    assert centres is not None
    rgb, pairs = final.rgb[rows[centres]], stage.pairs()
    grown = stage.given.scales > tiles.scales[centres]
    choices = np.vstack([final.rgb[: final.faded or None][:256], spare])

    def others(some: Array) -> Array:
        near = distance(to_lab(rgb[some])[:, None], to_lab(choices)).argsort(axis=1)
        return choices[near[:, :_CHOICES]]

    rgb = keep_apart(choose_apart(others, rgb, pairs, CLEAR, grown), pairs, CLEAR, grown)
    table, rows = np.unique(rgb, axis=0, return_inverse=True)
    rule = Table(stage, rows.ravel())
    colouring = Colouring(stage, rule, len(table), repeats=False)
    return Paint(colouring, table, colouring.touching()).recognise(final.given.values())
