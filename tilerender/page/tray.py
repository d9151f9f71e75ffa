"""A tray for a puzzle: a frame that is cut round the pieces, and a base to glue it to."""

import math
from dataclasses import replace

import numpy as np
import shapely

from ..base.errors import InputError
from ..draw.items import Shape
from ..draw.scene import Group, Page
from ..geometry import paths
from ..geometry.paths import Box, Path, enclose
from .setup import PageSetup, Sides

# In millimetres.
_BORDERS = 8, 25
_APART = 3
_MARGIN = 5

_BORDER_SHARE = 0.07  # Of the puzzle's longer side.


def fit_cell(rows: int, cols: int, clearance: float, setup: PageSetup) -> float:
    """Returns the largest cell at which a board's frame and base fit the page together."""
    fits, fails = 0.0, _measure_room(setup)[0]
    for _ in range(40):
        cell = (fits + fails) / 2
        found = _arrange(Box(0, 0, cols * cell + clearance, rows * cell + clearance), setup)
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
    if not (plates := _arrange(Box(left, top, right - left, bottom - top), setup)):
        raise InputError(
            "tray: the frame and the base do not fit on this paper; lower --cell, or leave it out"
        )
    margin, (x, y, width, height) = _choose_margin(setup), enclose(plates)
    across, down = width + margin.left + margin.right, height + margin.top + margin.bottom
    size = setup.paper or (setup.width or across, down)
    # Without a clearance, the cut round the pieces is the frame's opening too.
    rings = shapely.get_rings(shapely.get_parts(opening)) if clearance else []
    rings = sorted(rings, key=lambda ring: ring.envelope.area)
    rings += (_round_off(box, (left - x) / 2) for box in plates)
    added = (replace(lines[0], path=paths.polygon(ring.coords[:-1])) for ring in rings)
    whole = Group((*cuts.items, *added), width, height)
    return Page(*size, None, whole.placed(1, margin.left - x, margin.top - y))


def _find_opening(cuts: list[Path], clearance: float) -> shapely.Geometry:
    """Returns the union of the pieces as they are cut, with the clearance all round.

    It knows nothing of tiles, so it follows an edge of any shape.
    """
    lines = [shapely.LineString(line) for cut in cuts for line in paths.flatten(cut, 1)]
    pieces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(lines))))
    grown = shapely.buffer(pieces, clearance, join_style="mitre", mitre_limit=2)
    return shapely.simplify(shapely.union_all(grown), clearance / 100)


def _arrange(opening: Box, setup: PageSetup) -> list[Box] | None:
    """Returns the frame and the base, or None if they do not fit on the paper."""
    millimetre, room = setup.dpi / 25.4, _measure_room(setup)
    least, most = (side * millimetre for side in _BORDERS)
    frame = opening.grown(min(max(_BORDER_SHARE * max(opening[2:]), least), most))
    across, down = (side + _APART * millimetre for side in frame[2:])
    ways = [frame, frame.placed(1, across, 0)], [frame, frame.placed(1, 0, down)]
    fitting = (way for way in ways if np.less_equal(enclose(way)[2:], room).all())
    return min(fitting, key=lambda way: round(max(enclose(way)[2:]), 6), default=None)


def _measure_room(setup: PageSetup) -> tuple[float, float]:
    top, right, bottom, left = _choose_margin(setup)
    width, height = setup.paper or (setup.width or math.inf, math.inf)
    return min(width - left - right, setup.width or math.inf), height - top - bottom


def _choose_margin(setup: PageSetup) -> Sides:
    return setup.margin or Sides(*[_MARGIN * setup.dpi / 25.4] * 4)


def _round_off(box: Box, radius: float) -> shapely.LinearRing:
    x, y, width, height = box.grown(-radius)
    return shapely.box(x, y, x + width, y + height).buffer(radius, quad_segs=12).exterior
