"""Paints the frames in which tiles divide. The new ones draw apart as they take their colours, and
then settle. The finished picture fades back into the first."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from PIL import Image

from ...model.splitting import find
from ...model.tiles import Array
from ...scene.page import Page
from .frames import Frame, find_change
from .laying import Part
from .page import Raster
from .pixels import TrueColour, as_image, as_pixels
from .shrinking import map_tiles, shrink_tiles

_PARTING = 0.2  # How much of its size a tile loses while it is apart.
_PARTS_FULLY_FROM = 32  # Pixels to a square. Smaller tiles part less, or the picture would flash.
_COLOURED_BY = 0.55  # The share of its way after which a tile has its own colour.


def draw_partings(pages: Sequence[Page], moving: int) -> Iterator[Frame]:
    pixels, last = TrueColour(), None
    for page, whole, passing in _part_and_return(pages, moving):
        part = np.s_[0 : len(whole), 0 : whole.shape[1]]
        part = part if last is None else find_change(last, whole, part)
        yield Frame(page, pixels, (last := whole), part, passing)


def _part_and_return(pages: Sequence[Page], moving: int) -> Iterator[tuple[Page, Array, bool]]:
    ways = [frame / (moving + 1) for frame in range(1, moving + 1)]
    first = new = _draw(pages[0])
    yield pages[0], first, False
    for before, page in pairwise(pages):
        old, new, (is_new, part) = new, _draw(page), _find_new_tiles(page, before)
        for way in ways:
            size = 1 - _PARTING * math.sin(math.pi * way**0.85)
            parted, whole = shrink_tiles(page, size, _PARTS_FULLY_FROM), new.copy()
            np.copyto(whole[part], _draw(_crop(parted, part)), where=is_new)
            yield page, _fade(old, whole, way / _COLOURED_BY), True
        yield page, new, False
    yield from ((pages[-1], _fade(new, first, way), True) for way in ways)


def _find_new_tiles(page: Page, before: Page) -> tuple[Array, Part]:
    """Returns a mask of their pixels, and the part of the page that it stands for."""
    earlier = before.boards[0].tiles()[0]
    numbers, (_, part) = map_tiles(page, lambda _, tiles: find(tiles, among=earlier) < 0, 2)
    return numbers[part] == 1, part


def _draw(page: Page) -> Array:
    return Raster(page, TrueColour()).array()


def _crop(page: Page, part: Part) -> Page:
    (top, bottom), (left, right) = ((each.start, each.stop) for each in part)
    items = tuple(item.placed(1, -left, -top) for item in page.items)
    return replace(page, width=right - left, height=bottom - top, items=items)


def _fade(old: Array, new: Array, share: float) -> Array:
    if share >= 1:
        return new
    # Just half way, two neighbours that swap their colours would be alike.
    share = 0.56 if abs(share - 0.5) < 0.04 else share
    images = as_image(old), as_image(new)
    if all(image.getchannel("A").getextrema()[0] == 255 for image in images):
        return as_pixels(Image.blend(*images, share))
    before, after = (image.convert("RGBa") for image in images)  # What is clear has no colour.
    return np.where(old == new, new, as_pixels(Image.blend(before, after, share).convert("RGBA")))
