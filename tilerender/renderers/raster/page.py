"""A page as bands of pixel rows, which can be painted in any order and on any thread."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, assert_never

import numpy as np

from ...colours.values import Colour
from ...draw.board import Board
from ...draw.items import Bitmap, Rules, Shape, Text
from ...draw.outlines import TileSet
from ...draw.scene import Item, Page
from ...geometry.paths import Box
from ...tiling.tiles import Array
from .boards import AtlasPainter, SquarePainter, choose_zoom, resamples_atlas, suits_atlas
from .canvas import BitmapPainter, Canvas, batch_paths
from .coverage import FULL
from .masks import SMALLEST_DRAWN
from .pixels import Ink, TrueColour, as_image, pixel_format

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
        self._painters = list_painters(page.items, self.pixels)

    def band(self, number: int) -> Array:
        top = number * self._rows
        return self._paint(top, min(top + self._rows, self.height), 0, self.width)

    def array(self, part: tuple[slice, slice] = np.s_[:, :]) -> Array:
        """Returns these rows and columns of the page."""
        (top, bottom, _), (left, right, _) = map(slice.indices, part, (self.height, self.width))
        cuts = pairwise([*range(top, bottom, self._rows), bottom])
        return np.concatenate([self._paint(*rows, left, right) for rows in cuts])

    def _paint(self, top: int, bottom: int, left: int, right: int) -> Array:
        blank = self.pixels.fill(bottom - top, right - left, self._background)
        paint_all(self._painters, Canvas(self.pixels, blank, left, top))
        return blank

    def image(self) -> Image:
        """Returns the whole page, in mode RGB or RGBA."""
        from PIL.Image import new

        image = new("RGBA" if self.transparent else "RGB", (self.width, self.height))
        for number in range(self.bands):
            image.paste(as_image(self.pixels.decode(self.band(number))), (0, number * self._rows))
        return image


def add_matte(page: Page, matte: Colour) -> Page:
    """Lays a transparent page on that colour, for a format that has no transparency."""
    if page.background:
        return page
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
    if len(board.rgb) > _MOST_INDEXED_FILLS or (layered and board.cell < SMALLEST_DRAWN):
        return True
    return is_overlaid(board) or is_resampled(board)


def _stacks(tile_set: TileSet, ground: Ink, with_blanks: bool) -> set[tuple[Ink, ...]]:
    """The colours that lie on one another, from the ground up."""
    stamps = [tile_set.outline(paint).colours(fill) for paint, fill in enumerate(tile_set.fills)]
    blank = [tile_set.outlines[-1].colours("#000000")] if with_blanks else []
    return {(ground, *colours) for colours in stamps + blank}


class Painter(NamedTuple):
    box: Box  # Nothing is painted more than a pixel beyond it.
    paint: Callable[[Canvas], None]


def list_painters(items: Iterable[Item], pixels: TrueColour) -> list[Painter]:
    """Shapes, rules and text that follow one another are painted together."""
    painters: list[Painter] = []
    for _, group in groupby(items, lambda x: isinstance(x, Shape | Rules | Text) or id(x)):
        alike: list[Any] = list(group)
        item: Item = alike[0]
        match item:
            case Board():
                paint = (AtlasPainter if suits_atlas(item) else SquarePainter)(item, pixels).paint
                overlay = partial(Canvas.overlay, paint=paint)
                painters.append(Painter(item.box, overlay if is_overlaid(item) else paint))
            case Shape() | Rules() | Text():
                painters += (Painter(each.box, each.paint) for each in batch_paths(alike, pixels))
            case Bitmap():
                painters.append(Painter(item.box, BitmapPainter(item).paint))
            case _:
                assert_never(item)
    return painters


def paint_all(painters: Iterable[Painter], canvas: Canvas) -> None:
    rows, cols = canvas.array.shape
    for (x, y, width, height), paint in painters:
        if -width - 1 < x - canvas.left < cols + 1 and -height - 1 < y - canvas.top < rows + 1:
            paint(canvas)


def is_overlaid(board: Board) -> bool:
    """Whether something may lie beneath it. Any other board simply replaces the pixels."""
    return board.ground is None and board.shaped


def is_resampled(board: Board) -> bool:
    """Whether it is drawn at another size first, so that a pixel may mix several tiles."""
    return resamples_atlas(board) if suits_atlas(board) else choose_zoom(board) > 1
