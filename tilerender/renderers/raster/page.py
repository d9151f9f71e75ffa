"""A page as bands of pixel rows, which can be painted in any order and on any thread."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from PIL import Image

from ...model.tiles import Array
from ...scene.items import Board, Page, Rules, Shape, Text
from ...styling.colours import Colour
from .board import BoardPainter, needs_true_colour
from .canvas import Canvas
from .coverage import edges_of
from .pixels import Paint, TrueColour, as_image, pixel_format

BAND_BYTES = 4 * 2**20
BAND_ROWS = 384  # Small images too are faster in bands: memory is reused, not mapped anew.


class Raster:
    def __init__(self, page: Page, pixels: TrueColour | None = None) -> None:
        self.width, self.height = page.pixels
        self.transparent = page.background is None
        self.pixels = pixels or pixel_format_for([page])
        self._background = page.background
        fitting = BAND_BYTES // np.dtype(self.pixels.dtype).itemsize // self.width
        self._rows = min(max(16, fitting), BAND_ROWS)
        self.bands = -(-self.height // self._rows)
        self._work: dict[int, list[Callable[[Canvas], None]]] = defaultdict(list)
        for item in page.items:
            match item:
                case Board():
                    self._add(item.y, item.box.height, BoardPainter(item, self.pixels).paint)
                case Text():
                    self._add(
                        item.y - 2 * item.size, 3 * item.size, partial(Canvas.write, text=item)
                    )
                case Shape() if len(edges := edges_of(item.path, item.stroke, 1)):
                    paint = partial(Canvas.fill, edges=edges, colour=item.colour)
                    self._add(edges[:, 1].min(), np.ptp(edges[:, 1]), paint)
                case Rules(boxes, colour):
                    for box in boxes:
                        self._add(box.y, box.height, partial(Canvas.rule, box=box, colour=colour))

    def _add(self, top: float, height: float, paint: Callable[[Canvas], None]) -> None:
        first, last = int(top - 1) // self._rows, int(top + height + 1) // self._rows
        for band in range(max(first, 0), min(last + 1, self.bands)):
            self._work[band].append(paint)

    def band(self, number: int) -> Array:
        top = number * self._rows
        rows = min(self._rows, self.height - top)
        canvas = Canvas.blank(self.pixels, self.width, rows, self._background, top)
        for paint in self._work.get(number, ()):
            paint(canvas)
        return canvas.array

    def image(self) -> Image.Image:
        """The whole page, in mode P, RGB or RGBA."""
        array = np.concatenate([self.band(number) for number in range(self.bands)])
        if (palette := self.pixels.palette) is None:
            return as_image(array).convert("RGBA" if self.transparent else "RGB")
        image = Image.fromarray(array)
        image.putpalette(palette[:, :3].tobytes())
        if self.transparent:
            image.info["transparency"] = palette[:, 3].tobytes()
        return image

    def true_image(self) -> Image.Image:
        return self.image().convert("RGBA" if self.transparent else "RGB")


def pixel_format_for(pages: Iterable[Page]) -> TrueColour:
    """One format, and so one palette, that serves all these pages."""
    layers: set[tuple[Paint, ...]] = set()
    over: set[Colour] = set()
    for page in pages:
        if any(map(needs_true_colour, page.boards)):
            return TrueColour()
        layers.add((page.background,))
        over |= {item.colour for item in page.items if not isinstance(item, Board)}
        for board in page.boards:
            stamps = board.stamps if board.partial else board.stamps[:-1]
            layers |= {
                (board.ground, *(shape.colour for shape in stamp.shapes)) for stamp in stamps
            }
    return pixel_format(layers, over)
