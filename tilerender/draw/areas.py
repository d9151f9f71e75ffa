"""Turns paths into Shapely's areas, which are fine polygons, and back.

Lengths are those of a drawing about 500 units across.
"""

import numpy as np
import shapely

from ..geometry import paths
from ..geometry.paths import Path, flatten
from ..tiling.region import Area
from ..tiling.tiles import Array
from .items import Shape

_ARC_STEPS = 24  # To a quarter of a circle.


def outline(area: Area) -> Path:
    polygons = (part for part in shapely.get_parts(area) if part.geom_type == "Polygon")
    rings = shapely.get_rings([shapely.orient_polygons(each) for each in polygons] or None)
    steps: list[paths.Step] = []
    for ring in rings:
        start, *others, _ = shapely.get_coordinates(ring).tolist()
        steps += ("M", *start), *[("L", x, y) for x, y in others], ("Z",)
    return tuple(steps)


def fill(path: Path) -> Area:
    """Cuts the plane along the contours, and keeps the faces that are inside."""
    rings = [np.vstack([line, line[:1]]) for line in flatten(path) if len(line) > 2]
    borders = shapely.union_all([shapely.LineString(ring) for ring in rings])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(borders)))
    turns = _count_turns(shapely.get_coordinates(shapely.point_on_surface(faces)), rings)
    return shapely.coverage_union_all(faces[turns != 0])


def cover(shape: Shape) -> Area:
    """Returns the area that the shape paints."""
    if not shape.stroke:
        return fill(shape.path)
    # A contour may be a single point, and a line needs two.
    lines = [shapely.LineString([*line, line[-1]]) for line in flatten(shape.path)]
    return shapely.union_all(shapely.buffer(lines, shape.stroke / 2, quad_segs=_ARC_STEPS))


def _count_turns(spots: Array, rings: list[Array]) -> Array:
    """Returns how many times the rings wind round each spot."""
    turns = np.zeros(len(spots), int)
    for ring in rings:
        near = ((spots > ring.min(axis=0)) & (spots < ring.max(axis=0))).all(axis=1)
        x, y = ring[:, :1] - spots[near, 0], ring[:, 1:] - spots[near, 1]
        crossings = np.diff((y > 0).astype(np.int8), axis=0)
        is_to_the_right = crossings * (x[:-1] * y[1:] - x[1:] * y[:-1]) > 0
        turns[near] += crossings.sum(axis=0, where=is_to_the_right)
    return turns
