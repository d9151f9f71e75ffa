"""The user's own colour for each tile."""

from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from ..base.errors import InputError, LimitError, locate_errors, quote
from ..tiling.adjacency import distinct_pairs
from ..tiling.arrangement import MAX_LISTED_CELLS, Arrangement
from ..tiling.tiles import Array, Tiles, Triomino
from ..tiling.window import Window
from .indices import Colouring, Table
from .lab import as_colours
from .paint import Paint
from .values import channels, parse_colour

_SHARED_ROWS = 1024  # With more different colours than this, each tile has a row to itself.


def paint_with_fills(arrangement: Arrangement, window: Window, fills: Any) -> Paint:
    """`fills` is a sequence in placement order, a mapping, or a function of the tile.

    Only the tiles in the window are asked for, so a function works on a board of any size.
    """
    if min(3 * arrangement.count, window.area) > 4 * MAX_LISTED_CELLS:
        raise LimitError("fills: the limit is side 4096; draw a part with window=")
    tiles = arrangement.list_once(window)
    positions = arrangement.positions(tiles)
    with locate_errors("fills"):
        found = _look_up_fills(fills, arrangement, tiles, positions)
        rgb = _as_rgb(found, positions)
        pairs = arrangement.pairs_among(tiles)
        packed = rgb.astype(np.int32) @ (1 << 16, 1 << 8, 1)
        _refuse_equal(pairs[np.equal(*packed[pairs].T)], tiles, positions, rgb)
    _, firsts, rows = np.unique(packed, return_index=True, return_inverse=True)
    if len(firsts) > _SHARED_ROWS:
        firsts = rows = np.arange(len(tiles))
    rule = Table(arrangement, rows, None if window == arrangement.whole else positions)
    colouring = Colouring(arrangement, rule, len(firsts), repeats=False)
    typed = () if isinstance(found, np.ndarray) else (c for c in found if isinstance(c, str))
    paint = Paint(colouring, rgb[firsts], distinct_pairs(rows[pairs]))
    return paint.recognise(map(parse_colour, (c for c in dict.fromkeys(typed) if "(" in c)))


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
            return numbers_to_rgb(values)
    known: dict[str, Iterable[int]] = {}
    rows = []
    for position, colour in zip(positions.tolist(), colours, strict=True):
        try:
            if isinstance(colour, str):
                if colour not in known:
                    known[colour] = channels(parse_colour(str(colour)))
                rows.append(known[colour])
            else:
                rows.append(numbers_to_rgb(np.asarray([colour]))[0])
        except (ValueError, TypeError) as error:
            reason = error if isinstance(error, InputError) else f"{quote(colour)} is not a colour"
            raise InputError(f"index {position}: {reason}") from None
    return np.array(rows, np.uint8).reshape(-1, 3)


def numbers_to_rgb(values: Array) -> Array:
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
