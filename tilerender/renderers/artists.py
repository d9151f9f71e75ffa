"""A scene as matplotlib's artists. It writes no file, so it is not in the registry."""

import io
from collections.abc import Iterator
from typing import Any, assert_never

import numpy as np

from ..base.errors import InputError, OutputError, quote
from ..draw.board import Board
from ..draw.items import Bitmap, Rules, Shape, Text
from ..draw.scene import Group, Item, Scene
from ..geometry import paths
from ..geometry.paths import Box
from ..tiling.tiles import Array
from .registry import Renderer, Traits
from .vectors import runs

try:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.patches import PathPatch, Rectangle
    from matplotlib.path import Path
except ImportError:
    raise OutputError("draw needs matplotlib; install it, or tilerender[matplotlib]") from None

RENDERER = Renderer(
    "matplotlib", lambda scene, stream: None, Traits(sizes=True, bitmaps=True, max_cells=1024**2)
)

_CODES = {"M": [Path.MOVETO], "L": [Path.LINETO], "C": [Path.CURVE4] * 3, "Z": [Path.CLOSEPOLY]}
_FARTHEST = 2**30  # A window that starts further off is counted from its own top left.


class _Stroke(PathPatch):
    """Its width is in data units, so that it grows with the axes as the tiles do."""

    width = 0.0

    def draw(self, renderer: Any) -> None:
        origin, across = self.get_transform().transform([(0, 0), (self.width, 0)])
        self.set_linewidth(float(np.hypot(*(across - origin))) / renderer.points_to_pixels(1))
        super().draw(renderer)


def add_artists(scene: Scene, axes: Axes | None) -> list[Artist]:
    if axes is None:
        from matplotlib.pyplot import gca

        axes = gca()
    if not isinstance(axes, Axes):
        raise InputError(f"expected one of matplotlib's Axes, not {quote(axes)}")
    page = scene.pages[0]
    scale, x, y = 1.0, 0.0, 0.0
    if page.boards:
        board = page.boards[0]
        row, col = board.window.corner if max(board.window.corner) < _FARTHEST else (0, 0)
        scale, x, y = 1 / board.cell, col - board.x / board.cell, row - board.y / board.cell
    paper = Box(0, 0, page.width, page.height).placed(scale, x, y)
    items = Group(page.items, page.width, page.height).placed(scale, x, y)
    backing = [Rules((paper,), page.background)] if page.background else []
    added = [artist for item in (*backing, *items) for artist in _add_item(axes, item)]
    axes.set_xlim(paper.x, paper.x + paper.width)
    axes.set_ylim(paper.y + paper.height, paper.y)
    axes.set_aspect("equal")
    axes.set_axis_off()
    return added


def _add_item(axes: Axes, item: Item) -> Iterator[Artist]:
    match item:
        case Board():
            yield from _add_item(axes, Rules((item.box,), item.ground)) if item.ground else ()
            box = Rectangle(item.box[:2], *item.box[2:], transform=axes.transData)
            for outline, fill, spots in runs(item, item.placements()):
                for shape in outline.paint_with(fill).shapes:
                    at = spots * item.cell + (item.x, item.y)
                    patch = axes.add_artist(_patch(shape.placed(item.cell, 0, 0), at))
                    patch.set(antialiased=not item.seamless)
                    if item.cropped:
                        patch.set_clip_path(box.get_path(), box.get_transform())
                    yield patch
        case Shape():
            yield from [axes.add_artist(_patch(item, np.zeros((1, 2))))] if item.path else ()
        case Rules() | Text():
            path = paths.join_paths(paths.place_path(*part) for part in item.parts)
            yield from _add_item(axes, Shape(path, item.colour))
        case Bitmap(png, (x, y, width, height)):
            from PIL import Image

            pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
            yield axes.imshow(pixels, extent=(x, x + width, y + height, y), zorder=1.5)
        case _:
            assert_never(item)


def _patch(shape: Shape, spots: Array) -> PathPatch:
    """One path, with a copy of the shape at each spot."""
    points = np.array([p for step in shape.path for p in paths.points(step) or [(0, 0)]], float)
    codes = [code for step in shape.path for code in _CODES[step[0]]]
    path = Path((spots[:, None] + points.reshape(-1, 2)).reshape(-1, 2), codes * len(spots))
    if not shape.stroke:
        return PathPatch(path, facecolor=shape.colour, linewidth=0, snap=False)
    line = {"capstyle": "round", "joinstyle": "round"}
    stroke = _Stroke(path, fill=False, edgecolor=shape.colour, snap=False, **line)
    stroke.width = shape.stroke
    return stroke
