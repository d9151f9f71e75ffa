"""The user's own colours: a fill for each tile, or a function that asks for hues. Of those we
find shades that keep neighbours apart."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..base.errors import InputError, LimitError, locate_errors, quote
from ..base.registry import Blame, name_of, require_function
from ..base.vocabulary import MAX_MIXED_TILES
from ..tiling.adjacency import distinct_pairs, touching_pairs
from ..tiling.arrangement import MAX_LISTED_CELLS, Arrangement
from ..tiling.facts import BoardFacts, bind_board
from ..tiling.tiles import Array, Tiles, Triomino
from ..tiling.window import Window
from .graph import colour_fewest, graph_of, take_lowest
from .indices import Colouring, Table
from .lab import as_colours
from .paint import Paint
from .rule import LEAST, NEAR_STEP, keep_apart, measure_gaps, near_shades
from .schemes import ColouringSettings, Scheme
from .values import Colour, channels, gradient, parse_colour

_GRADIENT_STEPS = 32
_MOST_IN_LEGEND = 12
_MOST_SHADES = 8  # No tiling needs so many, even a repeat.


def paint_with_fills(arrangement: Arrangement, window: Window, fills: Any) -> Paint:
    """`fills` is a sequence in placement order, a mapping, or a function of the tile.

    Only the tiles in the window are asked for, so a function works on a board of any size.
    """
    if min(3 * arrangement.count, window.area) > 4 * MAX_LISTED_CELLS:
        raise LimitError("fills: the limit is side 4096; draw a part with window=")
    tiles, pairs = _list_with_pairs(arrangement, window)
    positions = arrangement.positions(tiles)
    with locate_errors("fills"):
        found = _look_up_fills(fills, arrangement, tiles, positions)
        rgb = _as_rgb(found, positions)
        _refuse_equal(pairs[np.equal(*rgb[pairs.T]).all(axis=1)], tiles, positions, rgb)
    typed = () if isinstance(found, np.ndarray) else (c for c in found if isinstance(c, str))
    some = None if window == arrangement.whole else positions
    paint = Paint.of_tiles(arrangement, rgb, pairs, some)
    return paint.recognise(map(parse_colour, (c for c in dict.fromkeys(typed) if "(" in c)))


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


def make_scheme(function: Any, blame: Blame) -> Scheme:
    with blame():
        require_function(function)
    return Scheme(name_of(function), partial(_colour_by_hues, function, blame))


def _colour_by_hues(
    function: Any, blame: Blame, arrangement: Arrangement, settings: ColouringSettings
) -> Colouring:
    # All tiles are asked about, so that a window matches the whole; of a huge board, the window's.
    huge = arrangement.recursion and arrangement.count > MAX_MIXED_TILES
    window = (settings.window if huge else None) or arrangement.whole
    if arrangement.recursion and window.area > MAX_LISTED_CELLS:
        raise LimitError("a colouring of your own goes up to side 2048; draw a part with --window")
    tiles, pairs = _list_with_pairs(arrangement, window)
    board = BoardFacts(
        *arrangement.whole.shape, arrangement.holes, arrangement.focal_point, settings.seed
    )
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
