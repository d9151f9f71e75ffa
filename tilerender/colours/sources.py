"""Where tiles get their colours: from a scheme and a palette, or from the user's own fills.

A mosaic's picture is a source too, and any of them may have a surround.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..base.errors import ConflictError, InputError, LimitError, locate_errors, quote, warn
from ..base.registry import Blame, Registry, name_of, require_function
from ..base.vocabulary import MAX_MIXED_TILES, SCHEME_NAMES
from ..tiling.arrangement import (
    MAX_LISTED_CELLS,
    Arrangement,
    BoardFacts,
    Forecast,
    Listed,
    bind_board,
)
from ..tiling.tiles import ELBOW, Array, Tiles, Triomino, distinct_pairs, touching_pairs
from ..tiling.window import Window
from .graph import colour_fewest, graph_of, take_lowest
from .lab import as_colours, as_rgb
from .paint import Colouring, Paint, Table, every_pair, paint_stage, require_colours
from .rule import (
    CLEAR,
    LEAST,
    NEAR_STEP,
    keep_apart,
    measure_gaps,
    near_shades,
    warn_of_close_colours,
)
from .schemes import BUILT_IN, ColouringSettings, Scheme, spread_evenly
from .values import Colour, channels, gradient, parse_colour

LARGEST_TABLE = 256  # Past this side the interactive page holds a formula, and no list of colours.
_LARGE_FROM_SIDE = 129
_LARGEST_DRAWN_WHOLE = 2**15
_ENOUGH_WITHOUT_SHADES = 4

_GRADIENT_STEPS = 32
_MOST_IN_LEGEND = 12
_MOST_SHADES = 8  # No tiling needs so many, even a repeat.


class ColourSource(ABC):
    """It compares by value where it can, so that a changed figure may reuse its paint."""

    @abstractmethod
    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        """Returns the colours of at least the tiles in the window."""

    def is_formula_on(self, board: Forecast) -> bool:
        """Tells whether painting that board costs nothing, however large it is."""
        return False

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        """Paints the earlier states of a tiling whose tiles divide."""
        return [paint_stage(final, stage) for stage in stages]

    def paint_for_any_hole(self, final: Paint, window: Window) -> Paint | None:
        """Returns a paint of Golomb's board that the interactive page can keep as the hole moves,
        or None if the hole must stay."""
        return None

    def find_in_picture(self, point: tuple[float, float], board: Window) -> tuple[float, float]:
        """Turns shares of the board's height and width into shares of the picture's."""
        return point

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        """Returns what the options of colour came to, for the studio to show."""
        return {}


@dataclass(frozen=True)
class SchemeColours(ColourSource):
    palette: tuple[Colour, ...]
    own_palette: bool  # The user's colours are moved less than a built-in theme's.
    seed: int
    scheme: Scheme
    large_scheme: Scheme | None = None
    mixed_scheme: Scheme | None = None
    theme: str | None = None  # The name of the theme that chose the schemes, unless the user did.
    is_usual: bool = False  # The user gave only a palette, so our choices get no warnings.

    def with_scheme(self, scheme: Scheme) -> SchemeColours:
        return replace(self, scheme=scheme, large_scheme=None, mixed_scheme=None)

    def give_way(self, scheme: Scheme, reason: str) -> Scheme:
        """Returns what replaces a theme's scheme that does not suit. The user's is refused."""
        if not self.theme:
            raise ConflictError(f"{scheme.title} {reason}; choose another, such as 'spread'")
        warn(f"the theme '{self.theme}' has {scheme.title}, which {reason}; this gets 'spread'")
        return SCHEMES.find("spread")

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        scheme, palette = self._choose_for(arrangement, window), self.palette
        if scheme.needs_recursion and not arrangement.recursion:
            scheme = self.give_way(scheme, "needs the recursion of a side 2^n in tiles of one size")
        extent = _choose_extent(arrangement, window)
        settings = ColouringSettings(len(palette), self.seed, extent, palette, window)
        colouring = scheme.colour(arrangement, settings)
        if self.own_palette and not self.theme:  # Whoever names both may count on exact colours.
            with locate_errors("palette"):
                require_colours(colouring.colours_needed, len(palette), scheme.title)
        clear = LEAST if self.is_usual else CLEAR
        return Paint.from_palette(colouring, palette, self.own_palette, clear)

    def is_formula_on(self, board: Forecast) -> bool:
        return bool(board.depth) and self.scheme in BUILT_IN

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        """A user's function can colour any tile. Otherwise a tile follows its centre."""
        if final.colouring.rgb is None:
            return [paint_stage(final, stage, self.palette) for stage in stages]
        same = self.with_scheme(self._choose_for(final.colouring.arrangement, window))
        return [same.paint(stage, stage.whole) for stage in stages]

    def paint_for_any_hole(self, final: Paint, window: Window) -> Paint:
        arrangement = final.colouring.arrangement
        if final.colouring.formula or arrangement.whole.rows <= LARGEST_TABLE:
            return final
        paint = self.with_scheme(self.scheme).paint(arrangement, window)
        if paint.colouring.formula:
            return paint
        if not self.is_usual:
            warn(
                f"past side {LARGEST_TABLE} the interactive page cannot work out "
                f"{self.scheme.title}, and colours by level"
            )
        return self.with_scheme(SCHEMES.find("level")).paint(arrangement, window)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return {"colouring": self._choose_for(arrangement, window).name}

    def _choose_for(self, arrangement: Arrangement, window: Window) -> Scheme:
        if arrangement.mixed:
            return self.mixed_scheme or self.scheme
        extent = _choose_extent(arrangement, window)
        side = math.isqrt(arrangement.area) if arrangement.region else extent.longer_side
        return (self.large_scheme if side >= _LARGE_FROM_SIDE else None) or self.scheme


class OwnFills(ColourSource):
    """A sequence in placement order, a mapping or a function of a tile. It compares by identity."""

    def __init__(self, fills: Any) -> None:
        self._fills = fills

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        """Only the tiles in the window are asked for, so a function suits a board of any size."""
        if min(3 * arrangement.count, window.area) > 4 * MAX_LISTED_CELLS:
            raise LimitError("fills: the limit is side 4096; draw a part with window=")
        tiles, pairs = _list_with_pairs(arrangement, window)
        positions = arrangement.positions(tiles)
        with locate_errors("fills"):
            found = _look_up_fills(self._fills, arrangement, tiles, positions)
            rgb = _as_rgb(found, positions)
            _refuse_equal(pairs[np.equal(*rgb[pairs.T]).all(axis=1)], tiles, positions, rgb)
        typed = () if isinstance(found, np.ndarray) else (c for c in found if isinstance(c, str))
        some = None if window == arrangement.whole else positions
        paint = Paint.of_tiles(arrangement, rgb, pairs, some)
        return paint.recognise(map(parse_colour, (c for c in dict.fromkeys(typed) if "(" in c)))

    def paint_for_any_hole(self, final: Paint, window: Window) -> Paint | None:
        whole = final.colouring.arrangement.whole
        return final if window == whole and whole.rows <= LARGEST_TABLE else None

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnFills, (None,)  # A figure is painted by then, and a lambda would not pickle.


def _choose_extent(board: Arrangement, window: Window) -> Window:
    """A window is coloured as the whole board is, unless that is too large ever to be drawn."""
    return board.whole if board.mixed or board.whole.longer_side <= _LARGEST_DRAWN_WHOLE else window


@dataclass(frozen=True)
class Surrounded(ColourSource):
    """The `inner` colours stay on the tiles of the region's subject, and the others take the
    palette or shades of it."""

    inner: ColourSource
    palette: tuple[Colour, ...]
    seed: int
    least_difference: float  # In CIE76.
    swapped: bool  # It is the subject that takes the palette.

    def find_in_picture(self, point: tuple[float, float], board: Window) -> tuple[float, float]:
        return self.inner.find_in_picture(point, board)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return self.inner.list_choices(arrangement, window) | {"surround": self.palette}

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        if not (region := arrangement.region) or region.subject is None:
            raise InputError("surround is tiled with its region; give it beside region or word")
        first = self.inner.paint(arrangement, window)
        count, tiles, least = len(first.rgb), arrangement.all(), self.least_difference
        colours = _shade_palette(self.palette)
        second = spread_evenly(arrangement, ColouringSettings(len(colours), self.seed)).in_order()
        inner, outer = first.colouring.in_order(), second.astype(int) + count
        inner, outer = (outer, inner) if self.swapped else (inner, outer)
        inside = region.subject[tiles.square(ELBOW)]
        rows = np.where(inside, inner, outer)
        beyond = np.where(region.contour.crosses(tiles), outer, rows) if region.contour else rows
        # The two pieces of a cut tile touch, and either may touch either piece of a neighbour.
        sides, (one, other) = (rows, beyond) if region.contour else (rows,), arrangement.pairs().T
        found = [(near[one], far[other]) for near in sides for far in sides]
        pairs = distinct_pairs(np.hstack([(rows, beyond), *found]).T)
        rgb = np.concatenate([first.rgb, colours])
        across = pairs[(pairs[:, 0] < count) & (pairs[:, 1] >= count)]
        # The user's own colours may be as close as they like, unless an option says otherwise.
        bound = pairs[pairs[:, 1] >= count] if least > LEAST else across
        too_close = np.isin(np.arange(len(rgb)), bound[measure_gaps(rgb, bound) < least])
        rgb = keep_apart(rgb, pairs, least, free=too_close & (np.arange(len(rgb)) >= count))
        if not first.pictorial:
            advice = "; the region will not stand out from its surround"
            warn_of_close_colours(rgb, across, CLEAR, advice)
        colouring = replace(first.colouring, rule=Table(arrangement, rows), repeats=False)
        absent = None if first.absent is None else first.absent & (rows < count)
        both = replace(first, colouring=colouring, rgb=rgb, pairs=pairs, absent=absent)
        return replace(both, beyond=beyond).recognise(self.palette, first_row=count)


def _shade_palette(palette: tuple[Colour, ...]) -> Array:
    colours = as_rgb(palette)
    if len(colours) < _ENOUGH_WITHOUT_SHADES:
        numbers = np.arange(4 * len(colours))
        shades = near_shades(colours[numbers // 4], numbers % 4)
        return keep_apart(shades, every_pair(len(shades)), LEAST)
    warn_of_close_colours(colours, every_pair(min(len(colours), 32)), LEAST)
    return colours


def _list_with_pairs(arrangement: Arrangement, window: Window) -> tuple[Tiles, Array]:
    """Returns the tiles that the window needs colours for, in placement order, and which touch."""
    if arrangement.repeats:
        return arrangement.all(), arrangement.pairs()
    tiles = arrangement.within(window)
    tiles = tiles[np.argsort(arrangement.positions(tiles))]
    return tiles, touching_pairs(tiles)


def _look_up_fills(fills: Any, arrangement: Arrangement, tiles: Tiles, positions: Array) -> Any:
    if isinstance(fills, Mapping):
        given = {_key(key, arrangement): colour for key, colour in fills.items()}
        found = []
        for position, tile in zip(positions.tolist(), tiles, strict=True):
            if (colour := given.get(position, given.get(tile.elbow))) is None:
                raise InputError(f"the mapping has no colour for {_name_tile(position, tile)}")
            found.append(colour)
        return found
    if callable(fills):
        return list(map(fills, tiles))
    if isinstance(fills, str | bytes | Set) or not np.iterable(fills):
        raise InputError(f"expected one colour for each tile, in order, not {quote(fills)}")
    if isinstance(fills, Iterator):  # It may be endless.
        fills = islice(fills, arrangement.count + 1)
    fills = fills if isinstance(fills, np.ndarray) else list(fills)
    if len(fills) != arrangement.count:
        raise InputError(f"there are {len(fills):,} colours for {arrangement.count:,} tiles")
    if isinstance(fills, np.ndarray):
        return fills[positions]
    return [fills[position] for position in positions.tolist()]


def _key(key: Any, arrangement: Arrangement) -> object:
    """An index stays as it is. A tile, or any cell of one, becomes its elbow."""
    if isinstance(key, Integral) and 0 <= int(key) < arrangement.count:
        return key
    if isinstance(key, Triomino):
        return key.elbow
    is_cell = isinstance(key, tuple) and len(key) == 2 and all(isinstance(n, Integral) for n in key)
    if is_cell and arrangement.whole.holds(*key):
        return (tile := arrangement.tile_at(*key)) and tile.elbow
    raise InputError(
        f"{quote(key)} is not a Triomino, a cell of the board, or a tile's index from 0 to "
        f"{arrangement.count - 1}"
    )


def _as_rgb(colours: Any, positions: Array) -> Array:
    with suppress(ValueError, TypeError):  # One at a time, the fault gets its tile's name.
        values = np.asarray(colours)
        if isinstance(colours, np.ndarray) or values.dtype.kind != "f" or values.max() <= 1:
            return _numbers_to_rgb(values)
    read, rows = cache(_read_colour), []
    for position, colour in zip(positions.tolist(), colours, strict=True):
        try:
            rows.append(read(colour) if isinstance(colour, str) else _read_colour(colour))
        except InputError as error:
            raise InputError(f"index {position}: {error}") from None
    return np.array(rows, np.uint8).reshape(-1, 3)


def _read_colour(value: Any, otherwise: str = "") -> Array:
    if isinstance(value, str):
        return np.array(channels(parse_colour(str(value))), np.uint8)
    try:
        return np.asarray(_numbers_to_rgb(np.asarray([value]))[0])
    except InputError:
        raise
    except (ValueError, TypeError):
        raise InputError(f"{quote(value)} is not a colour{otherwise}") from None


def _numbers_to_rgb(values: Array) -> Array:
    """Reads rows of RGB or opaque RGBA, from 0 to 255 or as floats from 0 to 1."""
    if values.ndim != 2 or values.shape[1] not in (3, 4) or values.dtype.kind not in "iuf":
        raise TypeError
    rgb, alpha = values[:, :3], values[:, 3:]
    # Floats a little over 1 have overshot. They do not mean a board that is all but black.
    full = 1 if values.dtype.kind == "f" and rgb.max(initial=0) < 2 and (alpha <= 1).all() else 255
    if not ((rgb >= 0) & (rgb <= full + 1e-6)).all():
        raise InputError("red, green and blue run from 0 to 255, or as floats from 0 to 1")
    if not np.isin(alpha, (1, 255)).all():
        raise InputError("the colour is see-through; give an opaque one")
    return np.asarray(np.rint(rgb * (255 / full)), np.uint8)


def _refuse_equal(equal: Array, tiles: Tiles, positions: Array, rgb: Array) -> None:
    if len(equal):
        first, second = map(_name_tile, positions[equal[0]].tolist(), tiles[equal[0]])
        others = f", like {len(equal) - 1:,} more pairs" if len(equal) > 1 else ""
        raise InputError(
            f"{first} and {second} share an edge and the colour {as_colours(rgb[equal[0]])[0]}"
            f"{others}; neighbours must differ, and tilerender.colour gives indices that do"
        )


def _name_tile(position: int, tile: Triomino) -> str:
    return "tile {} (index {}, at {},{})".format(position + 1, position, *tile.elbow)


def _make_scheme(function: Any, blame: Blame) -> Scheme:
    with blame():
        require_function(function)
    return Scheme(name_of(function), partial(_colour_by_hues, function, blame))


def _colour_by_hues(
    function: Any, blame: Blame, arrangement: Arrangement, settings: ColouringSettings
) -> Colouring:
    """The user's function asks for hues, and we find shades of those that keep neighbours apart."""
    # All tiles are asked about, so that a window matches the whole; of a huge board, the window's.
    huge = arrangement.recursion and arrangement.count > MAX_MIXED_TILES
    window = (settings.window if huge else None) or arrangement.whole
    if arrangement.recursion and window.area > MAX_LISTED_CELLS:
        raise LimitError("a colouring of your own goes up to side 2048; draw a part with --window")
    tiles, pairs = _list_with_pairs(arrangement, window)
    whole, holes = arrangement.whole, arrangement.holes
    board = BoardFacts(*whole.shape, holes, arrangement.focal_point, settings.seed)
    with blame():
        answers = list(map(bind_board(function, board), tiles))
        wanted = _read_hues(answers, settings.palette)
    hues, firsts, hue = np.unique(wanted, axis=0, return_index=True, return_inverse=True)
    hue = hue.ravel()
    alike = graph_of(pairs[measure_gaps(hues, hue[pairs]) < NEAR_STEP], len(tiles))
    # Shade 0 is the hue itself, so it goes to as much of the area as is easily found.
    by_size = np.argsort(-tiles.scales, kind="stable").tolist()
    shade = np.array(take_lowest(alike, colour_fewest(alike), by_size), int)
    used, rows = np.unique(_MOST_SHADES * hue + shade, return_inverse=True)
    (hue, shade), meetings = np.divmod(used, _MOST_SHADES), distinct_pairs(rows[pairs])
    # A shade may still be close to another hue. Shades give way first, and then the hues.
    rgb = keep_apart(near_shades(hues[hue], shade), meetings, LEAST, shade > 0)
    rgb = keep_apart(rgb, meetings, LEAST)
    legend = tuple(
        (int(hue.searchsorted(n)), 1, answer if isinstance(answer, str) else f"Colour {n + 1}")
        for n, answer in enumerate(answers[first] for first in firsts[:_MOST_IN_LEGEND])
    )
    some = None if len(tiles) == arrangement.count else arrangement.positions(tiles)
    rule = Table(arrangement, rows, some)
    return Colouring(
        arrangement, rule, len(rgb), legend=legend, repeats=False, meetings=meetings, rgb=rgb
    )


def _read_hues(answers: list[Any], palette: tuple[Colour, ...]) -> Array:
    if any(isinstance(answer, float) for answer in answers):  # As from min(1, share).
        answers = [float(a) if type(a) is int and a in (0, 1) else a for a in answers]
    keys = [answer if isinstance(answer, str | int) else repr(answer) for answer in answers]
    known = {key: _read_hue(a, palette) for key, a in dict(zip(keys, answers, strict=True)).items()}
    return np.array([known[key] for key in keys], np.uint8).reshape(-1, 3)


def _read_hue(answer: Any, palette: tuple[Colour, ...]) -> Array:
    if isinstance(answer, Integral | np.bool_):
        answer = palette[int(answer) % len(palette)]
    elif isinstance(answer, Real) and abs(float(answer) - 0.5) < 0.501:
        answer = gradient(palette, _GRADIENT_STEPS)[round(float(answer) * (_GRADIENT_STEPS - 1))]
    return _read_colour(answer, ", a palette's index or a float from 0 to 1")


SCHEMES = Registry(SCHEME_NAMES, {scheme.name: scheme for scheme in BUILT_IN}, _make_scheme)
