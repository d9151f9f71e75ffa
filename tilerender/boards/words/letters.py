"""Chooses the cells of one letter, such that Ls cover them exactly.

Were the solver left to trim the letters, it would bite each in another place.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from ...model.contour import Area
from ...model.tiles import Array
from ...model.window import Window
from ...regions.parts import parts_of, with_border
from ...regions.solver import tile_most
from ...renderers.raster.coverage import FULL, coverage

_ROOM = 3  # The cells round a letter, in which the surround's tiles are tried.
_MOST_DOUBT = 0.42  # A cell may go either way if its share of ink is this near a half.
_MOST_TRIALS = 6


class LetterCells(NamedTuple):
    mask: Array
    top: int  # From the baseline.


def choose_cells(shape: Area, bordered: bool) -> LetterCells:
    """`shape` is in cells. If it is `bordered`, its counters too are to be tiled."""
    left, top, right, bottom = (round(edge) for edge in shape.bounds)
    moved = shapely.transform(shape, lambda xy: xy - (left - _ROOM, top - _ROOM))
    ink = measure_ink(moved, bottom - top + 2 * _ROOM, right - left + 2 * _ROOM)
    trials: dict[bytes, tuple[int, int, Array]] = {}
    for mask in islice(_list_variants(ink, bordered), _MOST_TRIALS):
        if mask.tobytes() in trials:  # Straight strokes are the same at every threshold.
            continue
        covered = _cover(mask)
        bare = mask.sum() - covered.sum() + (_count_bare_round(covered) if bordered else 0)
        trials[mask.tobytes()] = bare, len(trials), covered
        if not bare:
            break
    mask = min(trials.values())[2][_ROOM:-_ROOM]
    used = np.flatnonzero(mask.any(axis=0))
    return LetterCells(mask[:, used[0] : used[-1] + 1] if len(used) else mask, top)


def measure_ink(area: Area, rows: int, cols: int) -> Array:
    """Returns the share of each cell that the area covers."""
    lines = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(area)))
    return coverage(np.vstack([np.hstack([xy[:-1], xy[1:]]) for xy in lines]), rows, cols) / FULL


def _list_variants(ink: Array, bordered: bool) -> Iterator[Array]:
    """Yields masks in which every part has a multiple of three cells, the truest first.

    A letter of straight lines has no doubtful cells, so it gets wider or narrower. The last
    resort is the plain mask, which will be trimmed.
    """
    for each in (ink, *_list_widths(ink)):
        for threshold in (0.5, 0.42, 0.58):
            if (mask := _mend_areas(each, threshold, bordered)) is not None:
                yield mask
    yield ink >= 0.5


def _list_widths(ink: Array) -> Iterator[Array]:
    """Yields the letter with a column more or less, where it crosses only level strokes."""
    depths = ink.sum(axis=0)
    is_level = (abs(np.diff(ink, axis=1)).max(axis=0) < 0.2) & (depths[1:] > 0)
    strokes = abs(np.diff(ink, axis=0)).sum(axis=0) / 2
    is_thin = (depths < 0.35 * strokes * (len(ink) - 2 * _ROOM))[1:]
    columns = np.flatnonzero(is_level & is_thin)
    for column in columns[np.unique(depths[columns].round(), return_index=True)[1]]:
        yield np.insert(ink, column, ink[:, column], axis=1)
        yield np.delete(ink, column, axis=1)


def _mend_areas(ink: Array, threshold: float, bordered: bool) -> Array | None:
    """Turns over the most doubtful cells. Returns None if there are too few."""
    mask = _smooth(ink >= threshold, bordered)
    doubt = np.where(mask, ink - threshold, threshold - ink)
    is_free = abs(ink - 0.5) <= _MOST_DOUBT
    # Counters come first. Their edges are then left alone, while the letter's parts are mended.
    gaps = parts_of(~mask)
    counters = [gaps == n for n in range(1, gaps.max() + 1) if n != gaps[0, 0]] if bordered else []
    for counter in counters:
        if not _mend_part(mask, counter, doubt, is_free, is_ink=False):
            return None
        is_free &= ~_grow(counter)
    parts = parts_of(mask)
    for number in range(1, parts.max() + 1):
        if not _mend_part(mask, parts == number, doubt, is_free, is_ink=True):
            return None
    return mask


def _mend_part(mask: Array, part: Array, doubt: Array, is_free: Array, is_ink: bool) -> bool:
    """Adds cells to the part or takes some away, whichever is truer. It makes no wart or dent."""
    if not (excess := int(part.sum()) % 3):
        return True
    inside = _count_neighbours(part)
    choices = []
    for count, can_turn in ((excess, part & (inside <= 2)), (3 - excess, ~part & (inside >= 2))):
        cells = np.flatnonzero(can_turn & is_free)
        cells = cells[doubt.flat[cells].argsort(kind="stable")[:count]]
        if len(cells) == count:
            choices.append((doubt.flat[cells].sum(), cells.tolist()))
    if choices:
        _, turned = min(choices)
        mask.flat[turned] = part.flat[turned] != is_ink
    return bool(choices)


def _smooth(mask: Array, bordered: bool) -> Array:
    """Takes off cells that stick out. In a surround it also fills slots too narrow for an L."""
    mask = mask & (_count_neighbours(mask) >= 2)
    while bordered and (slots := ~mask & (parts_of(~mask) == 0)).any():
        mask = mask | slots
    return mask


def _count_neighbours(mask: Array) -> Array:
    padded = with_border(mask).view(np.uint8)
    return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]


def _grow(mask: Array) -> Array:
    return np.asarray(mask | (_count_neighbours(mask) > 0))


def _cover(mask: Array) -> Array:
    tiles, _ = tile_most(mask, 0, quickly=True)
    return tiles.on_grid(np.ones(len(tiles), bool), Window(0, 0, *mask.shape), False)


def _count_bare_round(mask: Array) -> int:
    """Counts the cells beside the letter that the surround's tiles would leave bare."""
    return int((~mask & ~_cover(~mask))[1:-1, 1:-1].sum())
