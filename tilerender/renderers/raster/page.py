"""A page as bands of pixel rows, which can be painted in any order and on any thread."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...colours.values import Colour
from ...draw.board import Board
from ...draw.items import Bitmap, Rules, Shape, Text
from ...draw.outlines import TileSet
from ...draw.scene import Item, Page
from ...geometry.paths import Box
from ...tiling.tiles import Array
from ..registry import Traits
from .boards import AtlasPainter, SquarePainter, choose_zoom, resamples_atlas, suits_atlas
from .canvas import Canvas, Part, batch_paths, snap_to_pixels
from .coverage import FULL
from .masks import SMALLEST_DRAWN
from .pixels import Ink, TrueColour, as_image, as_pixels, lay_over, pixel_format

if TYPE_CHECKING:
    from PIL.Image import Image

BAND_BYTES = 4 * 2**20
BAND_ROWS = 384  # Small images too are faster in bands: memory is reused, not mapped anew.
_MOST_INDEXED_FILLS = 32
_LARGE_BLOCK = 16 * 2**20

raster_traits = partial(Traits, sizes=True, bitmaps=True, max_cells=2**30)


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
        self.bands = range(0, self.height, self._rows)  # The top of each.
        self._painters = list_painters(page.items, self.pixels)

    def band(self, top: int, part: Part = np.s_[:, :]) -> Array:
        """Returns the band that starts at this row, as far as it lies in the part."""
        (_, bottom, _), (left, right, _) = map(slice.indices, part, (self.height, self.width))
        blank = self.pixels.fill(min(self._rows, bottom - top), right - left, self._background)
        paint_all(self._painters, Canvas(self.pixels, blank, left, top))
        return blank

    def array(self, part: Part = np.s_[:, :]) -> Array:
        tops = range(self.height)[part[0]][:: self._rows]
        return np.concatenate([self.band(top, part) for top in tops])

    def image(self) -> Image:
        """Returns the whole page, in mode RGB or RGBA."""
        from PIL.Image import new

        image = new("RGBA" if self.transparent else "RGB", (self.width, self.height))
        for top in self.bands:
            image.paste(as_image(self.pixels.decode(self.band(top))), (0, top))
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
    return _is_overlaid(board) or is_resampled(board)


def _stacks(tile_set: TileSet, ground: Ink, with_blanks: bool) -> set[tuple[Ink, ...]]:
    """The colours that lie on one another, from the ground up."""
    stamps = [tile_set.outline(paint).colours(fill) for paint, fill in enumerate(tile_set.fills)]
    blank = [tile_set.outlines[-1].colours("#000000")] if with_blanks else []
    return {(ground, *colours) for colours in stamps + blank}


class Painter(NamedTuple):
    box: Box  # In whole pixels. It paints nothing beyond, and only on a canvas that meets it.
    paint: Callable[[Canvas], None]


def list_painters(items: Iterable[Item], pixels: TrueColour) -> list[Painter]:
    """Shapes, rules and text that follow one another are painted together."""
    painters: list[Painter] = []
    for are_paths, group in groupby(items, lambda item: not isinstance(item, Board | Bitmap)):
        run: list[Any] = list(group)
        if are_paths:
            painters += (Painter(each.box, each.paint) for each in batch_paths(run, pixels))
        else:
            painters += (_make_painter(item, pixels) for item in run)
    return painters


def _make_painter(item: Board | Bitmap, pixels: TrueColour) -> Painter:
    box = snap_to_pixels(item.box)
    if isinstance(item, Bitmap):
        draw: Callable[[Part], Array] = as_pixels(item.image().resize(box[2:])).__getitem__
    else:
        draw = (AtlasPainter if suits_atlas(item) else SquarePainter)(item, pixels).draw

    def paint(canvas: Canvas) -> None:
        view, part = canvas.overlap(*box)
        view[:] = lay_over(view, draw(part)) if _is_overlaid(item) else draw(part)

    return Painter(Box(*box), paint)


def paint_all(painters: Iterable[Painter], canvas: Canvas) -> None:
    area = Box(canvas.left, canvas.top, *canvas.array.shape[::-1])
    for box, paint in painters:
        if area.meets(box):
            paint(canvas)


def _is_overlaid(item: Board | Bitmap) -> bool:
    """Whether something may show through it. Any other board simply replaces the pixels."""
    return isinstance(item, Bitmap) or (item.ground is None and item.shaped)


def is_resampled(board: Board) -> bool:
    """Whether it is drawn at another size first, so that a pixel may mix several tiles."""
    return resamples_atlas(board) if suits_atlas(board) else choose_zoom(board) > 1
