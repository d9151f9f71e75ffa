"""The pages of an animation as frames, each with the part that differs from the last."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...model.tiles import Array
from ...scene.page import Page
from .laying import Laying, Part, adds_a_tile
from .page import Raster
from .pixels import TrueColour

NOWHERE = np.s_[0:1, 0:1]  # A frame needs one pixel, even if none changes.


class Frame(NamedTuple):
    page: Page
    pixels: TrueColour
    whole: Array  # The next frame may be painted over it.
    part: Part  # These rows and columns hold all that differs from the last frame.
    passing: bool = False  # Some of the page's tiles are still on their way.


def draw_frames(pages: Iterable[Page], pixels: TrueColour) -> Iterator[Frame]:
    last, laying = None, None
    for page in pages:
        width, height = page.pixels
        part = np.s_[0:height, 0:width]
        if last and adds_a_tile(page, last.page):
            laying = laying or Laying(last.page, pixels)
            whole, (part, fresh) = last.whole, laying.advance(page)
            changed = find_change(whole[part], fresh, part)
            whole[part], part = fresh, changed
        else:
            whole, laying = Raster(page, pixels).array(), None
            part = find_change(last.whole, whole, part) if last else part
        yield (last := Frame(page, pixels, whole, part))


def find_change(old: Array, new: Array, part: Part) -> Part:
    """Narrows the part that these pixels fill to those that differ."""
    changed = old != new
    rows, cols = (changed.any(axis=axis).nonzero()[0].tolist() for axis in (1, 0))
    if not rows:
        return NOWHERE
    top, left = part[0].start, part[1].start
    return np.s_[top + rows[0] : top + rows[-1] + 1, left + cols[0] : left + cols[-1] + 1]
