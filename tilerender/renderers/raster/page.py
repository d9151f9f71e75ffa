"""A page as bands of pixel rows, which can be painted in any order and on any thread."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...model.tiles import Array
from ...scene.board import Board
from ...scene.items import Bitmap, Rules, Shape, Text
from ...scene.outlines import TileSet
from ...scene.page import Page
from ...styling.colours import Colour
from .canvas import Canvas
from .coverage import FULL
from .masks import SMALLEST_DRAWN
from .pixels import Ink, TrueColour, as_image, pixel_format
from .tasks import is_overlaid, is_resampled, list_tasks

if TYPE_CHECKING:
    from PIL.Image import Image

BAND_BYTES = 4 * 2**20
BAND_ROWS = 384  # Small images too are faster in bands: memory is reused, not mapped anew.
_MOST_INDEXED_FILLS = 32
_LARGE_BLOCK = 16 * 2**20


class Raster:
    def __init__(self, page: Page, pixels: TrueColour | None = None) -> None:
        # Once a block this large has been freed, glibc reuses memory and stops mapping it anew.
        np.empty(_LARGE_BLOCK, np.uint8)
        self.width, self.height = page.pixels
        self.transparent = page.background is None
        self.pixels = pixels or pixel_format_for([page])
        self._background = page.background
        fitting = BAND_BYTES // np.dtype(self.pixels.dtype).itemsize // self.width
        self._rows = min(max(16, fitting), BAND_ROWS)
        self.bands = -(-self.height // self._rows)
        self._work: dict[int, list[Callable[[Canvas], None]]] = defaultdict(list)
        for item in page.items:
            for box, paint in list_tasks(item, self.pixels):
                first, last = (int(y) // self._rows for y in (box.y - 1, box.y + box.height + 1))
                for band in range(max(first, 0), min(last + 1, self.bands)):
                    self._work[band].append(paint)

    def band(self, number: int) -> Array:
        top = number * self._rows
        rows = min(self._rows, self.height - top)
        canvas = Canvas.blank(self.pixels, self.width, rows, self._background, top)
        for paint in self._work.get(number, ()):
            paint(canvas)
        return canvas.array

    def array(self) -> Array:
        return np.concatenate([self.band(number) for number in range(self.bands)])

    def image(self) -> Image:
        """Returns the whole page, in mode RGB or RGBA."""
        from PIL.Image import new

        image = new("RGBA" if self.transparent else "RGB", (self.width, self.height))
        for number in range(self.bands):
            image.paste(as_image(self.pixels.decode(self.band(number))), (0, number * self._rows))
        return image


def add_matte(page: Page, matte: Colour) -> Page:
    """Lays a transparent page on that colour, for a format that has no transparency."""
    items = (
        replace(item, ground=item.ground or matte)
        if isinstance(item, Board) and not item.shaped
        else item
        for item in page.items
    )
    return replace(page, background=matte, items=tuple(items))


def pixel_format_for(pages: Iterable[Page], mixtures: int = FULL - 1) -> TrueColour:
    """Chooses one format for all these pages. A palette has up to that many `mixtures` an edge."""
    grounds: set[Ink] = set()
    over: set[Colour] = set()
    drawn: set[tuple[TileSet, Ink, bool]] = set()
    lettered = False
    for page in pages:
        grounds |= {page.background, *(board.ground for board in page.boards)}
        drawn |= {(board.tile_set, board.ground, board.partial) for board in page.boards}
        boxes = [board.box for board in page.boards]
        for item in page.items:
            if isinstance(item, Bitmap) or (isinstance(item, Board) and _mixes_freely(item)):
                return TrueColour()
            if isinstance(item, Shape | Rules | Text):
                over.add(item.colour)
            lettered |= isinstance(item, Text) and any(box.holds(item.x, item.y) for box in boxes)
    stacks = {(ground,) for ground in grounds}.union(*(_stacks(*each) for each in drawn))
    return pixel_format(stacks, over, None if lettered else grounds, mixtures)


def _mixes_freely(board: Board) -> bool:
    """Whether the board's pixels mix more colours than a palette can foresee."""
    layered = any(len(outline.layers) > 1 for outline in board.outlines[:-1])
    if is_overlaid(board):
        return True
    if len(board.rgb) > _MOST_INDEXED_FILLS or (layered and board.cell < SMALLEST_DRAWN):
        return True
    return is_resampled(board)


def _stacks(tile_set: TileSet, ground: Ink, with_blanks: bool) -> set[tuple[Ink, ...]]:
    """The colours that lie on one another, from the ground up."""
    stamps = [tile_set.outline(paint).colours(fill) for paint, fill in enumerate(tile_set.fills)]
    blank = [tile_set.outlines[-1].colours("#000000")] if with_blanks else []
    return {(ground, *colours) for colours in stamps + blank}
