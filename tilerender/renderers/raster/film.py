"""All the frames of a scene, with those between its pages, in which tiles grow, part or zoom.

A tile stays inside its own cells, also when it is shrunk about its centre. So a page is drawn once
with every tile in some state, and the cells of those that are in that state are copied from it.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...base.running import track
from ...draw.board import Board
from ...draw.items import Rules, Text
from ...draw.outlines import Layer, Outline, square_centre
from ...draw.scene import Item, Page, Scene
from ...geometry.paths import Box, join_paths, place_path
from ...tiling.splitting import find
from ...tiling.tiles import Array, Tiles
from ...tiling.window import Window
from ..registry import Traits
from .canvas import Canvas, Part, snap_to_pixels
from .neighbours import keep_blends_apart
from .page import Painter, Raster, is_resampled, list_painters, paint_all, pixel_format_for
from .pixels import TrueColour, as_image, as_pixels, as_rgba, lay_over

_MOVING_MIXTURES = 4  # More do not show at an edge that moves, and make the file far larger.
_PARTING = 0.2  # How much of its size a tile loses while it is apart.
_PARTS_FULLY_FROM = 32  # Pixels to a square. Smaller tiles part less, or the picture would flash.
_COLOURED_BY = 0.55  # The share of its way after which a tile has its own colour.
_ENLARGED_PIXELS = 2_000_000  # A smaller picture is drawn at least this large, or else doubled.

_ALL = np.s_[0:, 0:]
_NOWHERE = np.s_[0:1, 0:1]  # A frame needs one pixel, even if none changes.

film_traits = partial(Traits, steps="frames", sizes=True, bitmaps=True, max_cells=2**27)


class Frame(NamedTuple):
    page: Page
    whole: Array  # The next frame may be painted over it.
    part: Part  # These rows and columns hold all that differs from the last frame.
    passing: bool  # Some of the page's tiles are still on their way.


class _Update(NamedTuple):
    """New pixels for a part of the last frame. The first is of the whole page."""

    page: Page
    pixels: Array
    part: Part = _ALL
    passing: bool = False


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
        return zip(track(_apply(self._draw()), len(self)), self.durations, strict=True)

    def _draw(self) -> Iterator[_Update]:
        pages, motion = self._scene.pages, self._scene.motion
        if motion.kind == "cut":
            return _draw_stills(pages, self.pixels)
        if motion.kind == "zoom":
            return _draw_zoom(pages, self.pixels)
        if motion.kind == "part":
            return _draw_partings(pages, motion.moving)
        frames_a_step = motion.count_frames_a_step(self._scene.frame_ms)
        return _draw_arrivals(pages, self.pixels, motion.moving, frames_a_step)


def _apply(updates: Iterator[_Update]) -> Iterator[Frame]:
    """Narrows each part to the pixels that change. The first update's array becomes the screen."""
    page, whole, *_ = next(updates)
    yield Frame(page, whole, np.s_[0 : len(whole), 0 : whole.shape[1]], False)
    for page, pixels, part, passing in updates:
        changed, top, left = whole[part] != pixels, part[0].start, part[1].start
        rows, cols = (changed.any(axis=axis).nonzero()[0].tolist() for axis in (1, 0))
        whole[part], part = pixels, _NOWHERE
        if rows:
            part = np.s_[top + rows[0] : top + rows[-1] + 1, left + cols[0] : left + cols[-1] + 1]
        yield Frame(page, whole, part, passing)


def _draw_stills(pages: Sequence[Page], pixels: TrueColour) -> Iterator[_Update]:
    """Tile by tile there are too many pages to paint in full. So in each run of them, the board is
    painted before and after, and the tiles are copied from there."""
    numbers = None
    for _, (first, *later) in groupby(pages, _find_what_stays):
        yield _Update(first, Raster(first, pixels).array())
        if not later:
            continue
        if numbers is None:
            numbers, boxes = _map_tiles(pages[-1], _number_by_first_page(pages), len(pages))
        before, after = (
            Raster(replace(page, items=(*_split_at_board(page)[0], *page.boards)), pixels).array()
            for page in (first, later[-1])
        )
        marks = {item: list_painters([item], pixels) for item in _split_at_board(first)[2]}
        for page in later:
            laid, over, old = _count_laid(page), _split_at_board(page)[2], marks
            marks = {item: old.get(item) or list_painters([item], pixels) for item in over}
            changes = _list_boxes(old, but=marks) ^ _list_boxes(marks, but=old)
            part = _join_parts([boxes[laid], *(_reach_of(box) for _, box in changes)])
            board = np.where(numbers[part] <= laid, after[part], before[part])
            canvas = Canvas(pixels, board, part[1].start, part[0].start)
            paint_all(chain.from_iterable(marks.values()), canvas)
            yield _Update(page, board, part)


def _find_what_stays(page: Page) -> object:
    """It is equal for pages that differ only in how many tiles are laid, and in what is on top."""
    if len(page.boards) != 1 or not _count_laid(page) or is_resampled(page.boards[0]):
        return object()
    under, board, _ = _split_at_board(page)
    return under, board.box, board.tile_set


def _count_laid(page: Page) -> int:
    """Returns 0 unless the tiles come one by one."""
    return page.boards[0].selection.first or 0


def _list_boxes(marks: dict[Item, list[Painter]], but: Iterable[Item]) -> set[tuple[object, Box]]:
    """Returns what is painted in which box. Rules are taken singly, since few of them change."""
    found: set[tuple[object, Box]] = set()
    for item in set(marks).difference(but):
        if isinstance(item, Rules):
            found.update((item.colour, box) for box in item.boxes)
        else:
            found.update((item, painter.box) for painter in marks[item])
    return found


def _reach_of(box: Box) -> Part:
    x, y, width, height = box.grown(2)
    return np.s_[max(0, int(y)) : max(0, int(y + height)), max(0, int(x)) : max(0, int(x + width))]


def _draw_arrivals(
    pages: Sequence[Page], pixels: TrueColour, moving: int, frames_a_step: int
) -> Iterator[_Update]:
    """Each tile grows for `moving` frames, from the page that first shows it."""
    arrivals, boxes = _map_tiles(pages[-1], _number_by_first_page(pages), len(pages))
    sizes = (1 - (left / (moving + 1)) ** 1.7 for left in range(moving, 0, -1))
    growing = [Raster(_shrink_tiles(pages[-1], s, on_blanks=True), pixels).array() for s in sizes]
    stills = _apply(_draw_stills(pages, pixels))
    yield _Update(pages[0], next(stills).whole.copy())
    for number, still in enumerate(stills, 1):
        for tick in range(frames_a_step if number < len(pages) - 1 else moving + 1):
            # This is the age of each step, from the latest, whose tiles grow or now come to rest.
            ages = range(tick, moving + 1, frames_a_step)[:number]
            part = _join_parts([still.part, *boxes[number + 1 - len(ages) : number + 1]])
            fresh = still.whole[part].copy()
            for back, age in enumerate(ages):
                if age < moving:
                    np.copyto(fresh, growing[age][part], where=arrivals[part] == number - back)
            yield _Update(still.page, fresh, part, passing=tick < moving)


def _number_by_first_page(pages: Sequence[Page]) -> Callable[[Board, Tiles], Array]:
    selections = [page.boards[0].selection for page in pages]
    if selections[0].first is not None:
        return lambda board, tiles: board.arrangement.positions(tiles) + 1
    hidden = np.array([each.above_level for each in selections])
    return lambda _, tiles: (-hidden).searchsorted(-tiles.level.astype(int), side="right")


def _draw_partings(pages: Sequence[Page], moving: int) -> Iterator[_Update]:
    """New tiles draw apart as they take their colours. The last page fades back into the first."""
    ways = [frame / (moving + 1) for frame in range(1, moving + 1)]
    is_opaque, pixels = bool(pages[0].background), TrueColour()
    first = new = Raster(pages[0], pixels).array()
    yield _Update(pages[0], first.copy())
    for before, page in pairwise(pages):
        old, new = new, Raster(page, pixels).array()
        numbers, (_, part) = _map_tiles(page, partial(_is_new, before), 2)
        for way in ways:
            size = 1 - _PARTING * math.sin(math.pi * way**0.85)
            parted, whole = _shrink_tiles(page, size, _PARTS_FULLY_FROM), new.copy()
            np.copyto(whole[part], Raster(parted, pixels).array(part), where=numbers[part] == 1)
            yield _Update(page, _fade(old, whole, way / _COLOURED_BY, is_opaque), passing=True)
        yield _Update(page, new)
    yield from (_Update(pages[-1], _fade(new, first, way, is_opaque), passing=True) for way in ways)


def _is_new(before: Page, _: Board, tiles: Tiles) -> Array:
    return find(tiles, among=before.boards[0].tiles()[0]) < 0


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


def _shrink_tiles(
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
    return outline._replace(layers=(*under, *layers))


def _map_tiles(
    page: Page, numbering: Callable[[Board, Tiles], Array], count: int
) -> tuple[Array, list[Part]]:
    """Gives each pixel its tile's number, below `count`, or 0. Returns each number's box too."""
    width, height = page.pixels
    steps = np.zeros((height + 1, width + 1), np.int16)
    starts, ends = np.full((2, count), max(width, height)), np.zeros((2, count), int)
    for board in page.boards:
        tiles = board.tiles()[0]
        numbers = np.tile(numbering(board, tiles).astype(np.int16), 3)
        edges = board.locate(tiles, Box(0, 0, width, height))
        (left, top), (right, bottom) = np.floor(edges + 0.5).astype(np.intp)
        for y, signed in ((top, numbers), (bottom, -numbers)):
            np.add.at(steps, (y, left), signed)  # Summed down and across, these fill the square.
            np.subtract.at(steps, (y, right), signed)
        for axis, (low, high) in enumerate(((top, bottom), (left, right))):
            np.minimum.at(starts[axis], numbers, low)
            np.maximum.at(ends[axis], numbers, high)
    boxes = [
        np.s_[top:bottom, left:right] if top < bottom and left < right else _NOWHERE
        for top, left, bottom, right in np.vstack([starts, ends]).T.tolist()
    ]
    return steps.cumsum(0, np.int16).cumsum(1, np.int16)[:height, :width], boxes


def _join_parts(parts: list[Part]) -> Part:
    rows, cols = zip(*[each for each in parts if each is not _NOWHERE] or parts, strict=True)
    top, left = (min(each.start for each in axis) for axis in (rows, cols))
    bottom, right = (max(each.stop for each in axis) for axis in (rows, cols))
    return np.s_[top:bottom, left:right]


def _split_at_board(page: Page) -> tuple[tuple[Item, ...], Board, tuple[Item, ...]]:
    """Returns what lies under the page's board, the board, and what lies over it."""
    at, board = next((at, item) for at, item in enumerate(page.items) if isinstance(item, Board))
    return page.items[:at], board, page.items[at + 1 :]


def _draw_zoom(pages: Sequence[Page], pixels: TrueColour) -> Iterator[_Update]:
    first = pages[0]
    under, board, over = _split_at_board(first)
    box = snap_to_pixels(board.box)
    whole = Raster(replace(first, items=under + over), pixels).array()
    view, shown = Canvas(pixels, whole).overlap(*box)  # The board may run off the page.
    overlay = Raster(replace(first, background=None, items=over), TrueColour()).array()
    words, _ = Canvas(pixels, overlay).overlap(*box)
    for page, picture in zip(pages, _resample_boards(pages, *box[2:]), strict=True):
        picture = lay_over(picture[shown], words) if words.any() else picture[shown]
        view[:] = pixels.encode(as_rgba(picture))
        yield _Update(page, whole.copy() if page is first else whole)


def _resample_boards(pages: Sequence[Page], width: int, height: int) -> Iterator[Array]:
    """Tiles are drawn on whole pixels, so in a slow zoom they would tremble. The board is therefore
    drawn larger, with a power of two as its cell, and the frames of one doubling come from that."""
    least = min(max(math.sqrt(_ENLARGED_PIXELS / (width * height)), 1), 2)
    boards = (page.boards[0] for page in pages)
    for power, (widest, *later) in groupby(boards, lambda b: math.ceil(math.log2(b.cell * least))):
        cell, pixel, (row, col, rows, cols) = 2.0**power, 2 ** max(0, -power), widest.window
        # It starts on a whole pixel, and has a border for the filter to reach into.
        row, col = (at // pixel * pixel - 4 * pixel for at in (row, col))
        rows, cols = ((side // pixel + 10) * pixel for side in (rows, cols))
        enlarged = replace(widest, window=Window(row, col, rows, cols), x=0, y=0, cell=cell)
        image = Raster(Page(cols * cell, rows * cell, widest.ground, (enlarged,))).image()
        image = image if widest.ground else image.convert("RGBa")
        for window in (board.window for board in (widest, *later)):
            x, y = (window.col - col) * cell, (window.row - row) * cell
            box = x, y, x + window.cols * cell, y + window.rows * cell
            resized = image.resize((width, height), Image.Resampling.HAMMING, box)
            yield as_pixels(resized.convert("RGBA"))
