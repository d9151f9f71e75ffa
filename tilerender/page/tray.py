"""A tray for a puzzle: a frame that is cut round the pieces, and a base to glue it to."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from ..base.errors import InputError
from ..draw.items import Shape
from ..draw.scene import Group, Page
from ..geometry import paths
from ..geometry.paths import Box, Path
from .setup import PageSetup, Sides

# In millimetres.
_BORDERS = 8, 25
_APART = 3
_MARGIN = 5

_BORDER_SHARE = 0.07  # Of the puzzle's longer side.


class _Layout(NamedTuple):
    """The frame has its top left at (0, 0)."""

    border: float
    frame: Box
    base: Box

    @property
    def size(self) -> tuple[float, float]:
        return self.base.x + self.base.width, self.base.y + self.base.height


def fit_cell(rows: int, cols: int, clearance: float, setup: PageSetup) -> float:
    """Returns the largest cell at which a board's frame and base fit the page together."""
    fits, fails = 0.0, _measure_room(setup)[0]
    for _ in range(40):
        cell = (fits + fails) / 2
        found = _arrange(cols * cell + clearance, rows * cell + clearance, setup)
        fits, fails = (cell, fails) if found else (fits, cell)
    if not fits:
        raise InputError("tray: the page is too small for a frame and a base")
    return fits * (1 - 1e-6)


def add_tray(cuts: Page, clearance: float, setup: PageSetup) -> Page:
    """Returns a new page. The pieces are cut out of the frame's middle, which wastes nothing."""
    lines = [item for item in cuts.items if isinstance(item, Shape) and item.role == "cut"]
    if not lines:
        raise InputError("tray: there are no pieces to hold")
    opening = _find_opening([line.path for line in lines], clearance)
    left, top, right, bottom = opening.bounds
    if not (layout := _arrange(right - left, bottom - top, setup)):
        raise InputError(
            "tray: the frame and the base do not fit on this paper; lower --cell, or leave it out"
        )
    margin, (width, height) = _choose_margin(setup), layout.size
    across, down = width + margin.left + margin.right, height + margin.top + margin.bottom
    size = setup.paper or (setup.width or across, down)
    # Without a clearance, the cut round the pieces is the frame's opening too.
    rings = shapely.get_rings(shapely.get_parts(opening)) if clearance else []
    inner = [_as_path(ring) for ring in sorted(rings, key=lambda ring: ring.envelope.area)]
    outer = [_round_off(box, layout.border / 2) for box in (layout.frame, layout.base)]
    puzzle = Group((*cuts.items, *(replace(lines[0], path=path) for path in inner)), 0, 0)
    items = puzzle.placed(1, layout.border - left, layout.border - top)
    items += tuple(replace(lines[0], path=path) for path in outer)
    placed = Group(items, 0, 0).placed(1, margin.left, margin.top)
    return Page(*size, None, placed)


def _find_opening(cuts: list[Path], clearance: float) -> shapely.Geometry:
    """Returns the union of the pieces as they are cut, with the clearance all round.

    It knows nothing of tiles, so it follows an edge of any shape.
    """
    lines = [shapely.LineString(line) for cut in cuts for line in paths.flatten(cut, 1)]
    pieces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(lines))))
    grown = shapely.buffer(pieces, clearance, join_style="mitre", mitre_limit=2)
    return shapely.simplify(shapely.union_all(grown), clearance / 100)


def _arrange(width: float, height: float, setup: PageSetup) -> _Layout | None:
    """Takes the size of the opening. Returns None if the two parts do not fit on the paper."""
    millimetre = setup.dpi / 25.4
    least, most = (side * millimetre for side in _BORDERS)
    border = min(max(_BORDER_SHARE * max(width, height), least), most)
    frame, apart = Box(0, 0, width + 2 * border, height + 2 * border), _APART * millimetre
    bases = frame._replace(x=frame.width + apart), frame._replace(y=frame.height + apart)
    layouts = sorted((_Layout(border, frame, base) for base in bases), key=lambda x: max(x.size))
    room = _measure_room(setup)
    return next((each for each in layouts if np.less_equal(each.size, room).all()), None)


def _measure_room(setup: PageSetup) -> tuple[float, float]:
    top, right, bottom, left = _choose_margin(setup)
    width, height = setup.paper or (setup.width or math.inf, math.inf)
    return min(width - left - right, setup.width or math.inf), height - top - bottom


def _choose_margin(setup: PageSetup) -> Sides:
    return setup.margin or Sides(*[_MARGIN * setup.dpi / 25.4] * 4)


def _round_off(box: Box, radius: float) -> Path:
    x, y, width, height = box.grown(-radius)
    return _as_path(shapely.box(x, y, x + width, y + height).buffer(radius, quad_segs=12).exterior)


def _as_path(ring: shapely.LinearRing) -> Path:
    return paths.polygon(ring.coords[:-1])
