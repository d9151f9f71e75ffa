"""Paints the frames in which the tiles of each level, or each single tile, grow into place."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...scene.page import Page
from .frames import NOWHERE, Frame, draw_frames, find_change
from .page import Raster
from .pixels import TrueColour
from .shrinking import Numbering, join_parts, map_tiles, shrink_tiles


def draw_arrivals(
    pages: Sequence[Page], pixels: TrueColour, moving: int, frames_a_step: int
) -> Iterator[Frame]:
    """Each tile grows for `moving` frames, from the page that first shows it."""
    arrivals, boxes = map_tiles(pages[-1], _number_by_first_page(pages), len(pages))
    sizes = (1 - (left / (moving + 1)) ** 1.7 for left in range(moving, 0, -1))
    growing = [Raster(shrink_tiles(pages[-1], s, on_blanks=True), pixels).array() for s in sizes]
    stills = draw_frames(pages, pixels)
    yield (first := next(stills))
    shown = first.whole.copy()
    for number, still in enumerate(stills, 1):
        for tick in range(frames_a_step if number < len(pages) - 1 else moving + 1):
            # This is the age of each step, from the latest, whose tiles grow or now come to rest.
            ages = range(tick, moving + 1, frames_a_step)[:number]
            parts = still.part, *boxes[number + 1 - len(ages) : number + 1]
            part = join_parts([each for each in parts if each is not NOWHERE] or parts)
            fresh = still.whole[part].copy()
            for back, age in enumerate(ages):
                if age < moving:
                    np.copyto(fresh, growing[age][part], where=arrivals[part] == number - back)
            changed = find_change(shown[part], fresh, part)
            shown[part] = fresh
            yield Frame(still.page, pixels, shown, changed, passing=tick < moving)


def _number_by_first_page(pages: Sequence[Page]) -> Numbering:
    selections = [page.boards[0].selection for page in pages]
    if selections[0] and selections[0].first is not None:
        return lambda board, tiles: board.arrangement.positions(tiles) + 1
    hidden = np.array([each.above_level if each else 0 for each in selections])
    return lambda _, tiles: (-hidden).searchsorted(-tiles.level.astype(int), side="right")
