"""Tiles of many sizes. A layout starts from the largest Ls, and only says which to split next."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..base.errors import InputError, LimitError, choice_parser, quote, warn
from ..base.registry import Blame, Record, Registry, require_function
from ..base.vocabulary import LAYOUT_NAMES, MAX_MIXED_TILES, PLACES
from ..tiling.arrangement import OFF_CENTRE, BoardFacts, Listed, bind_board
from ..tiling.splitting import split_by_urgency
from ..tiling.tiles import Array, Tiles, uniform

_SURE = 1e200  # The urgency of True, which outranks any number.
_FOCUS_REACH = 2.2  # By default a tile splits if the focus is within this many times its scale.
_SCATTER_OCTAVES = 5.5  # How far chance can hasten a split, in halvings of the scale.
_FADE_OCTAVES = 5.0  # From one end of the board to the other.
_FADE_BLUR = 0.9  # Chance roughens the borders between sizes by this many octaves.


@dataclass(frozen=True)
class Layout(Record):
    """A rule for sizes. `urgency` takes many tiles as arrays, and returns a number for each.

    The most urgent tile is split first. True asks for a split in any case, and False for none.
    """

    urgency: Callable[[Tiles, BoardFacts], ArrayLike]
    _: KW_ONLY
    # By default there are this share of the tiles that would fill the board at scale 1, but no
    # more than `most`, and a tile is split only if its urgency is above the `threshold`.
    density: float = 0.4
    most: int = 900
    threshold: float = -math.inf
    toward: str | None = "hole"  # Where tiles are smallest by default. None refuses --toward.
    hole_at: tuple[float, float] = (0, 0)  # The default, as shares of the height and the width.
    kind: ClassVar[str] = "mixed"  # It chooses how finely a region is traced.

    def split(self, coarse: Listed, board: BoardFacts, count: int | None) -> Listed:
        coarse, numbers_seen = replace(coarse, toward=board.toward), False

        def urgency(tiles: Tiles) -> Array:
            nonlocal numbers_seen
            found = np.asarray(self.urgency(tiles, board))
            if found.dtype == bool:
                return np.where(found, _SURE * tiles.scales, -np.inf)
            numbers_seen |= bool(len(found))
            return found

        most = max(self.most, coarse.count + self.most // 8)
        usual = min(round(self.density * coarse.area / 3), most)
        if count is not None:
            return split_into(coarse, urgency, count, usual)
        # Every True is obeyed first. Numbers then share out what is left of the usual count.
        sure = split_into(coarse, urgency, None, MAX_MIXED_TILES + 3, _SURE / 2)
        if sure.count > max(MAX_MIXED_TILES + 1, coarse.count):
            raise LimitError(
                f"this layout splits the board into more than {MAX_MIXED_TILES:,} tiles; "
                "stop at a larger scale, or give tiles="
            )
        if not numbers_seen:
            return sure
        start = sure if sure.count > coarse.count else coarse
        return split_into(start, urgency, None, usual, self.threshold)


def split_into(
    coarse: Listed,
    urgency: Callable[[Tiles], Array],
    count: int | None,
    usual: int,
    threshold: float = -math.inf,
) -> Listed:
    """Splits into `count` tiles. Without one, it stops at `usual` tiles or at the `threshold`."""
    if count is None:
        return replace(coarse, given=split_by_urgency(coarse.given, urgency, usual, threshold))
    tiles = split_by_urgency(coarse.given, urgency, count)
    warn_of_missed_count(tiles, count)
    return replace(coarse, given=tiles)


def warn_of_missed_count(tiles: Tiles, count: int | None) -> None:
    if count is not None and abs(len(tiles) - count) > 2:
        most = "is split by its layout into" if (tiles.scales % 2 == 0).any() else "holds at most"
        bound = "needs at least" if len(tiles) > count else most
        warn(f"this board {bound} {len(tiles):,} tiles, so it has that many and not {count:,}")


def _focus(tiles: Tiles, board: BoardFacts) -> Array:
    return np.asarray(tiles.scales / (board.toward.to_nearest(tiles) + 0.5))


def _scatter(tiles: Tiles, board: BoardFacts) -> Array:
    return np.asarray(np.log2(tiles.scales) + _SCATTER_OCTAVES * uniform(tiles, board.seed))


def _fade(tiles: Tiles, board: BoardFacts) -> Array:
    octaves = min(_FADE_OCTAVES, math.log2(board.whole.longer_side) - 2)
    urgency = np.log2(tiles.scales) - octaves * board.toward.share_of(board.whole, tiles)
    return np.asarray(urgency + _FADE_BLUR * uniform(tiles, board.seed))


def _adapt(given: Any, blame: Blame) -> Layout:
    layout = given if isinstance(given, Layout) else Layout(partial(_ask_each_tile, given))
    with blame():
        require_function(given.urgency if isinstance(given, Layout) else given)
        if layout.toward is not None:
            choice_parser("place", [*PLACES, "hole"])(layout.toward)

    def urgency(tiles: Tiles, board: BoardFacts) -> Array:
        if not len(tiles):
            return np.empty(0)
        with blame():
            found = np.asarray(layout.urgency(tiles, board))
            if found.shape != (len(tiles),) or found.dtype.kind not in "biuf":
                raise InputError(f"expected a number for each tile, not {quote(found)}")
            if np.isnan(found).any():
                raise InputError("an urgency is NaN")
            return found

    return replace(layout, urgency=urgency)


def _ask_each_tile(function: Any, tiles: Tiles, board: BoardFacts) -> list[Any]:
    answers = list(map(bind_board(function, board), tiles))
    for answer in answers:
        if not isinstance(answer, Real | np.bool_):
            raise InputError(f"expected True, False or a number for a tile, not {quote(answer)}")
    if all(isinstance(answer, bool | np.bool_) for answer in answers):
        return answers
    urgencies: dict[Any, float] = {True: _SURE, False: -math.inf}
    return [urgencies[one] if isinstance(one, bool | np.bool_) else float(one) for one in answers]


LAYOUTS = Registry(
    LAYOUT_NAMES,
    {
        "focus": Layout(
            _focus, density=0.6, most=4000, threshold=1 / _FOCUS_REACH, hole_at=OFF_CENTRE
        ),
        "scatter": Layout(_scatter, toward=None),
        "fade": Layout(_fade, density=0.3, most=2600, toward="top"),
    },
    _adapt,
)
