"""All the frames of a scene, with those between its pages, in which tiles grow, part or zoom.

A tile that is shrunk about its centre stays inside its own cells. So a page is drawn with every
tile shrunk, and the cells of those that move are copied from it.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from PIL import Image

from ...base.running import track
from ...draw.board import Board
from ...draw.items import Text
from ...draw.outlines import Layer, Outline
from ...draw.scene import Page, Scene
from ...draw.shapes.form import square_centre
from ...geometry.paths import join_paths, place_path
from ...tiling.splitting import find
from ...tiling.tiles import Array, Tiles
from ...tiling.window import Window
from ..registry import Traits
from .canvas import snap_to_pixels
from .frames import NOWHERE, Frame, Part, draw_frames, find_change, locate_squares, split_at_board
from .neighbours import keep_blends_apart
from .page import Raster, pixel_format_for
from .pixels import TrueColour, as_image, as_pixels, as_rgba

_MOVING_MIXTURES = 4  # More do not show at an edge that moves, and make the file far larger.

_PARTING = 0.2  # How much of its size a tile loses while it is apart.
_PARTS_FULLY_FROM = 32  # Pixels to a square. Smaller tiles part less, or the picture would flash.
_COLOURED_BY = 0.55  # The share of its way after which a tile has its own colour.

Numbering = Callable[[Board, Tiles], Array]

_ENLARGED_PIXELS = 2_000_000  # A smaller picture is drawn at least this large, or else doubled.

film_traits = partial(Traits, steps="frames", sizes=True, bitmaps=True, max_cells=2**27)


class Film:
    """Frames are drawn as they are asked for, so memory does not grow with their number."""

    def __init__(self, scene: Scene, indexed: bool = True) -> None:
        self._scene = scene = replace(scene, pages=keep_blends_apart(scene.pages))
        self.durations = scene.motion.list_durations(len(scene.pages), scene.frame_ms)
        # There is one format for all frames, as APNG has only one palette. Fades need every colour.
        if not indexed or scene.motion.kind == "part":
            self.pixels = TrueColour()
        elif scene.motion.kind == "zoom":
            self.pixels = pixel_format_for(scene.pages[:1], _MOVING_MIXTURES)
        else:
            self.pixels = pixel_format_for(scene.pages)

    def __len__(self) -> int:
        return len(self.durations)

    def __iter__(self) -> Iterator[tuple[Frame, float]]:
        return zip(track(self._draw(), len(self)), self.durations, strict=True)

    def _draw(self) -> Iterator[Frame]:
        pages, motion = self._scene.pages, self._scene.motion
        if motion.kind == "cut":
            return draw_frames(pages, self.pixels)
        if motion.kind == "zoom":
            return draw_zoom(pages, self.pixels)
        if motion.kind == "part":
            return draw_partings(pages, motion.moving)
        frames_a_step = motion.count_frames_a_step(self._scene.frame_ms)
        return draw_arrivals(pages, self.pixels, motion.moving, frames_a_step)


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


def draw_partings(pages: Sequence[Page], moving: int) -> Iterator[Frame]:
    """New tiles draw apart as they take their colours. The last page fades back into the first."""
    pixels, last = TrueColour(), None
    for page, whole, passing in _part_and_return(pages, moving):
        part = np.s_[0 : len(whole), 0 : whole.shape[1]]
        part = part if last is None else find_change(last, whole, part)
        yield Frame(page, pixels, (last := whole), part, passing)


def _part_and_return(pages: Sequence[Page], moving: int) -> Iterator[tuple[Page, Array, bool]]:
    ways = [frame / (moving + 1) for frame in range(1, moving + 1)]
    is_opaque = bool(pages[0].background)
    first = new = _draw(pages[0])
    yield pages[0], first, False
    for before, page in pairwise(pages):
        old, new, (is_new, part) = new, _draw(page), _find_new_tiles(page, before)
        for way in ways:
            size = 1 - _PARTING * math.sin(math.pi * way**0.85)
            parted, whole = shrink_tiles(page, size, _PARTS_FULLY_FROM), new.copy()
            np.copyto(whole[part], _draw(_crop(parted, part)), where=is_new)
            yield page, _fade(old, whole, way / _COLOURED_BY, is_opaque), True
        yield page, new, False
    yield from ((pages[-1], _fade(new, first, way, is_opaque), True) for way in ways)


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


def _fade(old: Array, new: Array, share: float, is_opaque: bool) -> Array:
    if share >= 1:
        return new
    # Just half way, two neighbours that swap their colours would be alike.
    share = 0.56 if abs(share - 0.5) < 0.04 else share
    images = as_image(old), as_image(new)
    if is_opaque:
        return as_pixels(Image.blend(*images, share))
    before, after = (image.convert("RGBa") for image in images)  # What is clear has no colour.
    return np.where(old == new, new, as_pixels(Image.blend(before, after, share).convert("RGBA")))


def shrink_tiles(
    page: Page, size: float, fully_from: float = 1e-9, on_blanks: bool = False
) -> Page:
    """A tile whose squares have fewer pixels than `fully_from` shrinks less. Text is left out, so
    that a number waits until its tile is at rest."""

    def shrink(board: Board) -> Board:
        *outlines, blank = board.outlines
        under = blank.layers if on_blanks and not board.arrangement.mixed else ()
        shrunk = (
            _shrink(each, 1 - (1 - size) * min(1, each.scale * board.cell / fully_from), under)
            for each in outlines
        )
        return replace(board, tile_set=replace(board.tile_set, outlines=(*shrunk, blank)))

    kept = (item for item in page.items if not isinstance(item, Text) or item.role == "words")
    return replace(page, items=tuple(shrink(x) if isinstance(x, Board) else x for x in kept))


def _shrink(outline: Outline, size: float, blank: tuple[Layer, ...]) -> Outline:
    """The layers of a `blank` cell are laid beneath each of its squares."""
    centres = [square_centre(corner) for corner in outline.corners]
    under = []
    for layer in blank:
        cells = (place_path(layer.path, 1, x - 0.5, y - 0.5) for x, y in centres)
        under.append(layer._replace(path=join_paths(cells)))
    x, y = (sum(each) / 3 * (1 - size) for each in zip(*centres, strict=True))
    layers = (
        Layer(place_path(layer.path, size, x, y), layer.stroke * size, layer.coat, layer.amount)
        for layer in outline.layers
    )
    return Outline((*under, *layers), outline.corners, outline.scale)


def map_tiles(page: Page, numbering: Numbering, count: int) -> tuple[Array, list[Part]]:
    """Gives each pixel its tile's number, below `count`, or 0. Returns each number's box too."""
    width, height = page.pixels
    steps = np.zeros((height + 1, width + 1), np.int16)
    starts, ends = np.full((2, count), max(width, height)), np.zeros((2, count), int)
    for board in page.boards:
        tiles = board.tiles()[0]
        numbers = np.tile(numbering(board, tiles).astype(np.int16), 3)
        left, top, right, bottom = locate_squares(board, tiles, width, height)
        for y, signed in ((top, numbers), (bottom, -numbers)):
            np.add.at(steps, (y, left), signed)  # Summed down and across, these fill the square.
            np.subtract.at(steps, (y, right), signed)
        for axis, (low, high) in enumerate(((top, bottom), (left, right))):
            np.minimum.at(starts[axis], numbers, low)
            np.maximum.at(ends[axis], numbers, high)
    boxes = [
        np.s_[top:bottom, left:right] if top < bottom and left < right else NOWHERE
        for top, left, bottom, right in np.vstack([starts, ends]).T.tolist()
    ]
    return steps.cumsum(0, np.int16).cumsum(1, np.int16)[:height, :width], boxes


def join_parts(parts: Iterable[Part]) -> Part:
    rows, cols = zip(*parts, strict=True)
    top, left = (min(each.start for each in axis) for axis in (rows, cols))
    bottom, right = (max(each.stop for each in axis) for axis in (rows, cols))
    return np.s_[top:bottom, left:right]


def draw_zoom(pages: Sequence[Page], pixels: TrueColour) -> Iterator[Frame]:
    """Tiles are drawn on whole pixels, so in a slow zoom they would tremble. The board is therefore
    drawn larger, once for each doubling, and each frame is resampled from that."""
    first, (page_width, page_height) = pages[0], pages[0].pixels
    under, board, over = split_at_board(first)
    left, top, width, height = snap_to_pixels(board.box)
    # The board may run off the page.
    bottom, right = min(top + height, page_height), min(left + width, page_width)
    part = np.s_[max(0, top) : bottom, max(0, left) : right]
    shown = np.s_[max(0, -top) : bottom - top, max(0, -left) : right - left]
    whole = Raster(replace(first, items=under + over), pixels).array()
    overlay = Raster(replace(first, background=None, items=over), TrueColour()).array()[part]
    words, enlargement = as_image(overlay) if overlay.any() else None, _Enlargement(width, height)
    for page in pages:
        picture = enlargement.resample(page.boards[0])[shown]
        if words:
            picture = as_pixels(Image.alpha_composite(as_image(picture), words))
        whole[part] = pixels.encode(as_rgba(picture))
        changed = np.s_[0:page_height, 0:page_width] if page is first else part
        yield Frame(page, pixels, whole, changed)


class _Enlargement:
    """A board with a power of two as its cell, so that every tile lies on whole pixels."""

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        self._least = min(max(math.sqrt(_ENLARGED_PIXELS / (width * height)), 1), 2)
        self._cell, self._window, self._image = 0.0, Window(0, 0, 0, 0), Image.Image()

    def resample(self, board: Board) -> Array:
        """Each board's window must lie within the last one's."""
        cell, window = 2.0 ** math.ceil(math.log2(board.cell * self._least)), board.window
        if cell != self._cell:
            self._draw(board, cell)
        x, y = (window.col - self._window.col) * cell, (window.row - self._window.row) * cell
        box = x, y, x + window.cols * cell, y + window.rows * cell
        image = self._image.resize(self._size, Image.Resampling.HAMMING, box)
        return as_pixels(image.convert("RGBA"))

    def _draw(self, board: Board, cell: float) -> None:
        pixel, (row, col, rows, cols) = max(1, round(1 / cell)), board.window
        # It starts on a whole pixel, and has a border for the filter to reach into.
        row, col = (at // pixel * pixel - 4 * pixel for at in (row, col))
        rows, cols = ((side // pixel + 10) * pixel for side in (rows, cols))
        self._cell, self._window, self._image = cell, Window(row, col, rows, cols), Image.Image()
        enlarged = replace(board, window=self._window, x=0, y=0, cell=cell)
        image = Raster(Page(cols * cell, rows * cell, board.ground, (enlarged,))).image()
        self._image = image if board.ground else image.convert("RGBa")
