"""Which sizes can repeat and why not, and a first tiling for those that can."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ..model.errors import NoTilingError
from ..model.tiles import Tiles
from .rectangles import tile_rectangle

_SHORTEST = 3
_FEWEST_COARSE_SQUARES = 100  # With fewer, the eye would pick out single tiles and their lattice.
_SHORTEST_COARSE = 6


def require_repeatable(rows: int, cols: int, mixed: bool) -> None:
    if reason := _find_obstacle(rows, cols, mixed):
        nearest = " or ".join(_list_nearest(rows, cols, mixed))
        raise NoTilingError(f"{rows} x {cols} cannot repeat: {reason}; use {nearest}")


def choose_largest_scale(rows: int, cols: int, tiles: int | None) -> int:
    """Returns the scale at which a repeat of mixed sizes is laid, before its tiles are split."""
    scale = 2
    while not _find_obstacle(rows // scale, cols // scale, mixed=True):
        short, long = sorted((rows // scale // 2, cols // scale // 2))
        # Three sizes are worth a coarser unit than four are.
        roomy = short >= _SHORTEST_COARSE and (scale == 2 or short * long >= _FEWEST_COARSE_SQUARES)
        if not roomy and (tiles is None or 4 * short * long <= 3 * tiles):
            break
        scale *= 2
    return scale


def start_repeat(rows: int, cols: int, seed: int) -> Tiles:
    """Returns tiles of scale 1, in a pattern that is yet to be shuffled."""
    short, long = sorted((rows, cols))
    if short > 3:
        return tile_rectangle(rows, cols, None, seed, coarse=False)
    # A rectangle of 3 has only bricks, or no tiling. In this ring each tile has one cell in its own
    # line and two in the next, where they leave room for the next tile's single cell.
    single = np.append(np.arange(long - 1) % 2, 2)
    across = (np.roll(single, -1) + 1) % 3
    is_first, along = single == across, np.arange(long)
    if rows == 3:
        return Tiles.of(across, along, 2 * is_first)
    return Tiles.of(along, across, 1 * is_first)


def _find_obstacle(rows: int, cols: int, mixed: bool) -> str | None:
    if min(rows, cols) < _SHORTEST:
        return "on a side under 3, a tile would touch its own copy"
    if rows * cols % 3:
        return f"its area, {rows * cols:,}, is not a multiple of 3, and a repeat has no hole"
    if mixed and (rows % 2 or cols % 2 or min(rows, cols) < 2 * _SHORTEST):
        return "tiles of many sizes need even sides of at least 6"
    return None


def _list_nearest(rows: int, cols: int, mixed: bool) -> list[str]:
    """A square gets squares. Any other size gets those that differ least in their sides."""
    least = 2 * _SHORTEST if mixed else _SHORTEST
    rows, cols = max(rows, least), max(cols, least)

    def list_at(distance: int) -> Iterator[tuple[int, int]]:
        for down in range(-distance, distance + 1):
            for across in {distance - abs(down), abs(down) - distance}:
                if rows != cols or down == across:
                    yield rows + down, cols + across

    rings = ([s for s in list_at(far) if not _find_obstacle(*s, mixed)] for far in count())
    nearest = sorted(next(filter(None, rings)))[:2]
    return [str(down) if down == across else f"{down}x{across}" for down, across in nearest]
