"""A colouring gives each tile an index, for any window. A paint adds the colour of each index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np

from ..base.errors import InputError
from ..base.reuse import reusable
from ..tiling.arrangement import Arrangement, Listed
from ..tiling.splitting import find, merge_stepwise
from ..tiling.tiles import Array, Tiles, distinct_pairs
from ..tiling.window import Window
from .graph import colour_fewest, graph_of
from .lab import as_colours, as_rgb, distance, to_lab
from .rule import (
    CLEAR,
    LEAST,
    keep_apart,
    make_up_with_shades,
    measure_gaps,
    separate_within,
    shades_of,
    warn_of_close_colours,
)
from .values import Colour, annotate, channels, facts_of, gradient

# A module's function, a `partial` of one or a `Table`, so that a scene can be pickled.
Rule = Callable[[Tiles], Array]
# Which of the palette's colours the hues are: its first ones; evenly along it, as a gradient;
# or its last ones, going round again if they run out.
Sampling = Literal["first", "gradient", "last"]
Legend = tuple[tuple[int, int, str], ...]  # (index, notch, meaning)

FADE = 0.62  # How far a faded tile recedes into the page.
_ADVICE_ON_SHADES = (
    "; this colouring derives shades from the palette, so give that more contrast, or use its "
    "colours as they are with the colouring 'spread'"
)
_FAITHFUL = 12  # In CIE76: how far a shade of the user's colours may move for clarity alone.
_MOST_LISTED = 25_000  # Among more tiles, most colours of a large palette meet.
_SHARED_ROWS = 1024  # With more different colours than this, each tile has a row to itself.

_FINEST = 512  # Tiles smaller than this part of the side divide unseen, so they get no frames.
_SLIGHT = 0.06  # A step in which less than this share of the picture divides is hardly seen.


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The rule that looks each tile up by its position."""

    arrangement: Arrangement
    values: Array
    positions: Array | None = None  # Sorted; given if the values are those of some tiles only.

    def __call__(self, tiles: Tiles) -> Array:
        at = self.arrangement.positions(tiles)
        return self.values[at if self.positions is None else self.positions.searchsorted(at)]


class Formula(NamedTuple):
    """A rule for Golomb's tiling in a form that holds for any hole, and that a page can evaluate.

    The index is `base`, which sees only a tile's level, its notch and the parity of its box, plus
    `stride` for each of the `rings` that lie between it and the hole.
    """

    base: Rule
    rings: Literal["nested", "round"] | None = None
    stride: int = 0
    last: int = 0  # The outermost ring.
    width: float = 0.0  # Of a round one, in cells.


@dataclass(frozen=True, eq=False, repr=False)
class Colouring:
    """A rule that gives each tile an index, of the form `hue * shades + shade`."""

    arrangement: Arrangement
    rule: Rule
    hues: int
    shades: int = 1
    sampling: Sampling = "first"
    legend: Legend = ()
    repeats: bool = True  # Whether equal blocks of Golomb's tiling mostly get equal colours.
    meetings: Array | None = None  # The pairs of indices that may touch, if the scheme knows.
    rgb: Array | None = None  # A row for each index, if the scheme itself chose the colours.
    formula: Formula | None = None  # It means nothing without the recursion.

    @property
    def colours_needed(self) -> int:
        """A palette that has fewer must be made up with shades."""
        return self.hues if self.sampling == "first" and self.rgb is None else 1

    def within(self, window: Window) -> tuple[Tiles, Array]:
        tiles = self.arrangement.within(self.arrangement.clip(window))
        return tiles, self.rule(tiles)

    def in_order(self) -> Array:
        """Returns an index for each tile of the tiling, in placement order."""
        return self.rule(self.arrangement.all())

    def touching(self) -> Array:
        """Returns pairs of indices, which include those of every two neighbours."""
        if self.meetings is not None:
            return self.meetings
        if self.arrangement.recursion:
            return every_pair(self.hues * self.shades)
        return distinct_pairs(self.in_order()[self.arrangement.pairs()])


def every_pair(count: int) -> Array:
    return np.column_stack(np.triu_indices(count, 1))


@reusable
def classes_of(arrangement: Arrangement) -> tuple[Rule, int]:
    """Returns the rule that gives neighbours different classes, and the number of those.

    Only a repeat can need more than four.
    """
    if recursion := arrangement.recursion:
        return golomb_classes, 3 if recursion.depth > 1 else 1
    return _tabulate_classes(arrangement, arrangement.pairs())


def _tabulate_classes(arrangement: Arrangement, pairs: Array) -> tuple[Rule, int]:
    classes = colour_fewest(graph_of(pairs, arrangement.count))
    return Table(arrangement, np.array(classes, np.uint8)), max(classes, default=0) + 1


def golomb_classes(tiles: Tiles) -> Array:
    """Level 1 alternates like a chessboard. Higher tiles never touch, so they share the third."""
    classes: Array = np.bitwise_xor(tiles.row, tiles.col, dtype=np.uint8, casting="unsafe")
    classes >>= 1
    classes &= 1
    np.putmask(classes, tiles.level > 1, 2)
    return classes


def classes_by_notch(arrangement: Arrangement) -> tuple[Rule, int]:
    """Returns classes that tell apart only the neighbours which face the same way."""
    if arrangement.recursion:
        return _diagonal_classes, 2
    pairs = arrangement.pairs()
    return _tabulate_classes(arrangement, pairs[np.equal(*arrangement.all().notch[pairs].T)])


def _diagonal_classes(tiles: Tiles) -> Array:
    """Tiles that face the same way touch only in diagonal chains, where level 1 alternates.

    The exception is the tile beside the hole, if it lies across its box's usual diagonal.
    """
    across = (tiles.notch ^ tiles.notch >> 1) & 1
    return np.asarray(across != golomb_classes(tiles), np.uint8)


def require_colours(needed: int, available: int, who: str) -> None:
    if available < needed:
        raise InputError(
            f"on this tiling, {who} needs {needed} different colours, but the palette has "
            f"{available} (repeats count once); add {needed - available} more, or leave that "
            "option out to get shades of them"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Paint:
    """Each tile's colour is the row of `rgb` that the colouring gives it."""

    colouring: Colouring
    rgb: Array  # A row for each index; after `with_faded`, as many again.
    pairs: Array  # The rows that may touch.
    faded: int = 0  # The first faded row, or 0 if there are none.
    pictorial: bool = False  # The tiles make a picture, in which a dark one is meant to be lost.
    absent: Array | None = None  # By position, it is true for the tiles that a cut-out lacks.
    # By position, in a surround: the row for what lies outside the outline of a tile that is cut.
    beyond: Array | None = None
    # By row: the colours that came with a name, a code or inks.
    given: Mapping[int, Colour] = field(default_factory=dict)

    @classmethod
    def from_palette(
        cls, colouring: Colouring, palette: tuple[Colour, ...], own: bool, clear: float
    ) -> Paint:
        """The palette's colours are never changed. Shades and gradients are moved apart: as far
        as it takes for a built-in theme, but less for the user's `own`, who is warned of
        neighbours that are less than `clear` apart."""
        if colouring.rgb is not None:
            return cls(colouring, colouring.rgb, colouring.touching()).recognise(palette)
        hues, shades = colouring.hues, colouring.shades
        blended = colouring.sampling == "gradient"
        sampled = gradient(palette, hues) if blended else palette[:hues]
        if colouring.sampling == "last":
            sampled = tuple(palette[number % len(palette)] for number in range(-hues, 0))
        base = make_up_with_shades(as_rgb(sampled), hues)
        rgb = shades_of(base, shades)
        if shades == 1 and not blended:
            pairs = every_pair(hues)
            rgb = keep_apart(rgb, pairs, LEAST, np.arange(hues) >= len(palette))
            warn_of_close_colours(rgb, every_pair(min(hues, 32)), clear * own)
        else:
            pairs = colouring.touching()
            derived = (rgb != base.repeat(shades, axis=0)).any(axis=1) | blended
            rgb = keep_apart(rgb, pairs, CLEAR, derived, _FAITHFUL if own else np.inf)
            rgb = keep_apart(rgb, pairs, LEAST if own else CLEAR)
            warn_of_close_colours(rgb, pairs, clear, _ADVICE_ON_SHADES)
        named = {} if blended else _name_shades(sampled, shades, as_colours(rgb))
        return cls(colouring, rgb, pairs, given=named).recognise(palette)

    @classmethod
    def of_tiles(
        cls, arrangement: Arrangement, rgb: Array, pairs: Array, positions: Array | None = None
    ) -> Paint:
        """Takes the colour of each tile, or of those at the `positions`, and which touch."""
        packed = rgb.astype(np.int32) @ (1 << 16, 1 << 8, 1)
        _, firsts, rows = np.unique(packed, return_index=True, return_inverse=True)
        if len(firsts) > _SHARED_ROWS:
            firsts = rows = np.arange(len(rgb))
        rule = Table(arrangement, rows, positions)
        colouring = Colouring(arrangement, rule, len(firsts), repeats=False)
        return cls(colouring, rgb[firsts], distinct_pairs(rows[pairs]))

    @property
    def fills(self) -> tuple[Colour, ...]:
        """A colour that has been moved keeps its name, but not its inks."""
        fills = list(as_colours(self.rgb))
        for row, colour in self.given.items():
            facts = facts_of(colour)
            moved = annotate(fills[row], name=facts.name, code=facts.code)
            fills[row] = colour if colour == moved else moved
        return tuple(fills)

    def recognise(self, colours: Iterable[Colour], first_row: int = 0) -> Paint:
        """Returns a paint in which the rows that have these colours know their names and inks."""
        if not (known := {colour: colour for colour in colours if vars(facts_of(colour))}):
            return self
        rows = enumerate(as_colours(self.rgb[first_row:]), first_row)
        found = {row: known[colour] for row, colour in rows if colour in known}
        return replace(self, given={**self.given, **found})

    def with_faded(self, page: Colour) -> Paint:
        """Adds a second row for each index, in which the colour recedes into the page."""
        count = len(self.rgb)
        pale = np.rint(self.rgb + (np.array(channels(page)) - self.rgb) * FADE).astype(np.uint8)
        pairs = _add_faded(self.pairs, count)
        rgb = np.concatenate([self.rgb, pale])
        least = float(measure_gaps(self.rgb, self.pairs).min(initial=LEAST))
        rgb = keep_apart(rgb, pairs, least, free=np.arange(2 * count) >= count)
        return replace(self, rgb=rgb, pairs=pairs, faded=count)

    def limit_colours(self, most: int) -> Paint:
        """Returns a paint of at most this many different colours, for a format with a palette."""
        distinct, pairs = np.unique(self.rgb, axis=0), self.pairs
        if len(distinct) <= most:
            return self
        # Any colour of a large palette may meet any other, but a small board has few such pairs.
        if len(pairs) > len(self.rgb) * most / 4:
            if (board := self.colouring.arrangement).count > _MOST_LISTED:
                return self._share_by_class(most)
            pairs = _add_faded(distinct_pairs(self.colouring.in_order()[board.pairs()]), self.faded)
            distinct = self.rgb[np.union1d(pairs, [0, *(row for row, *_ in self.colouring.legend)])]
        kept = distinct[_farthest_apart(distinct, most)]
        least = float(measure_gaps(self.rgb, pairs).min(initial=LEAST))
        rgb = separate_within(kept, self.rgb, kept[_find_nearest(self.rgb, kept)], pairs, least)
        if measure_gaps(rgb, pairs).min(initial=1) == 0:
            return self._share_by_class(most)
        return replace(self, rgb=rgb, pairs=pairs)

    def _share_by_class(self, most: int) -> Paint:
        """Neighbours are of different classes, so each class gets some colours of its own."""
        classes, count = classes_of(self.colouring.arrangement)
        base = self.rgb[: self.faded or None]
        kept = _farthest_apart(base, most // 2 if self.faded else most)
        shares = [np.arange(first, len(kept), count) for first in range(count)]
        table = np.array([share[_find_nearest(base, base[kept[share]])] for share in shares])
        colouring = Colouring(
            self.colouring.arrangement,
            partial(_look_up, table, classes, self.colouring.rule),
            len(kept),
            legend=tuple((int(table[0, row]), a, b) for row, a, b in self.colouring.legend),
            repeats=False,
        )
        rgb = self.rgb[np.concatenate([kept, kept + self.faded]) if self.faded else kept]
        pairs, faded = every_pair(len(rgb)), len(rgb) - len(kept)
        return replace(self, colouring=colouring, rgb=rgb, pairs=pairs, faded=faded, given={})


def _add_faded(pairs: Array, faded: int) -> Array:
    return np.concatenate([pairs + faded * np.array(ends) for ends in np.ndindex(2, 2)])


def _name_shades(hues: Sequence[Colour], shades: int, rows: Sequence[Colour]) -> dict[int, Colour]:
    names = cycle(facts_of(hue).name or facts_of(hue).code for hue in hues for _ in range(shades))
    named = enumerate(zip(rows, names, strict=False))
    return {n: annotate(row, name=f"Shade of {name}") for n, (row, name) in named if name}


def _farthest_apart(rgb: Array, count: int) -> Array:
    """Returns the rows of that many of these colours, with all the rest near one of them."""
    lab, chosen = to_lab(rgb), [0]
    away = np.full(len(rgb), np.inf)
    while len(chosen) < count:
        away = np.minimum(away, distance(lab, lab[chosen[-1]]))
        if not away.any():
            break
        chosen.append(int(away.argmax()))
    return np.array(chosen)


def _find_nearest(rgb: Array, among: Array) -> Array:
    lab, runs = to_lab(among), np.array_split(to_lab(rgb), 1 + len(rgb) // 4096)
    return np.concatenate([distance(run[:, None], lab).argmin(axis=1) for run in runs])


def _look_up(table: Array, classes: Rule, rule: Rule, tiles: Tiles) -> Array:
    return table[classes(tiles), rule(tiles)]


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
        areas = tiles.scales**2.0
        if areas[find(tiles, among=later) < 0].sum() >= _SLIGHT * areas.sum():
            kept.append(stage)
            later = tiles
    return stages[:1] + kept[::-1]


def paint_stage(final: Paint, stage: Listed, spare: Sequence[Colour] = ()) -> Paint:
    """A finished tile has its last colour, so nothing flickers. One that has yet to divide has
    that of its centre, or if a neighbour has it, a near one of the others, or else a shade."""
    tiles, rows = final.colouring.within(stage.whole)
    centres = stage.given.position
    assert centres is not None
    rgb, pairs = final.rgb[rows[centres]], stage.pairs()
    grown = stage.given.scales > tiles.scales[centres]
    choices = np.vstack([final.rgb[: final.faded or None][:256], as_rgb(spare)])
    rgb = keep_apart(separate_within(choices, rgb, rgb, pairs, CLEAR, grown), pairs, CLEAR, grown)
    return Paint.of_tiles(stage, rgb, pairs).recognise(final.given.values())
