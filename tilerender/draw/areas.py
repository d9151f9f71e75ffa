"""Turns what an SVG can do to a path into plain shapes: even-odd fills, strokes and clips.

Curves are kept where they can be. Otherwise Shapely works on them as fine polygons. Lengths are
those of a drawing about 500 units across.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import substring

from ..geometry import paths
from ..geometry.paths import FLATNESS, Path, flatten
from ..tiling.region import Area
from ..tiling.tiles import Array
from .items import Shape

_SLACK = 0.05  # A clip that would take off no more than this is not worth a shape's curves.
_ARC_STEPS = 24  # To a quarter of a circle.
_MOST_MEETINGS = 50_000
_MOST_DASHES = 10_000


class Pen(NamedTuple):
    """How an SVG strokes a path."""

    width: float
    cap: str
    join: str
    mitre_limit: float
    dashes: Sequence[float]
    dash_offset: float


def outline(area: Area) -> Path:
    polygons = (part for part in shapely.get_parts(area) if part.geom_type == "Polygon")
    rings = shapely.get_rings([shapely.orient_polygons(each) for each in polygons] or None)
    steps: list[paths.Step] = []
    for ring in rings:
        start, *others, _ = shapely.get_coordinates(ring).tolist()
        steps += ("M", *start), *[("L", x, y) for x, y in others], ("Z",)
    return tuple(steps)


def fill(path: Path, even_odd: bool = False) -> Area:
    """Cuts the plane along the contours, and keeps the faces that are inside."""
    rings = [_close(line) for line in flatten(path) if len(line) > 2]
    lines = np.array([shapely.LineString(ring) for ring in rings], object)
    if _is_crowded(lines):
        raise ValueError("too many contours may cross to keep as shapes")
    borders = shapely.union_all(lines)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(borders)))
    turns = _count_turns(shapely.get_coordinates(shapely.point_on_surface(faces)), rings)
    return shapely.coverage_union_all(faces[(turns % 2 if even_odd else turns) != 0])


def convert_even_odd(path: Path) -> Path:
    """Returns a path that fills by the non-zero rule what this one fills by the even-odd."""
    pairs = zip(paths.contours(path), flatten(path), strict=True)
    contours = [
        (contour, shapely.polygons(_close(line))) for contour, line in pairs if len(line) > 2
    ]
    if not contours:
        return ()
    polygons = [polygon for _, polygon in contours]
    # A contour often passes its own start by a rounding error, which is no crossing.
    borders = shapely.simplify(shapely.boundary(polygons), FLATNESS / 2, preserve_topology=False)
    # A crowd takes too long to check. If its contours do cross, the comparison of pictures tells.
    if not _is_crowded(borders) and not shapely.multilinestrings(borders).is_simple:
        return outline(fill(path, even_odd=True))
    # No contours cross, so each need only run the other way from the one around it.
    starts = np.array([contour[0][1:] for contour, _ in contours])
    shapely.prepare(polygons)
    depths = np.sum([shapely.intersects_xy(polygon, starts) for polygon in polygons], axis=0)
    return paths.join_paths(
        contour if polygon.exterior.is_ccw == bool(depth % 2) else paths.reverse(contour)
        for (contour, polygon), depth in zip(contours, depths, strict=True)
    )


def stroke(path: Path, pen: Pen) -> Area:
    parts = []
    for contour, line in zip(paths.contours(path), flatten(path), strict=True):
        is_closed = contour[-1][0] == "Z"
        if sum(pen.dashes) <= 0:
            parts.append(_stroke_line(line, pen, is_closed))
            continue
        dashes = list(_cut_dashes(line, pen))
        if is_closed and len(dashes) > 1 and np.allclose(dashes[-1][-1], dashes[0][0]):
            dashes[0] = np.vstack([dashes.pop(), dashes[0]])  # One dash runs through the start.
        parts += [_stroke_line(dash, pen, is_closed=False) for dash in dashes]
    return shapely.union_all(parts)


def cover(shape: Shape) -> Area:
    """Returns the area that the shape paints."""
    if shape.stroke:
        return stroke(shape.path, Pen(shape.stroke, "round", "round", 1, (), 0))
    return fill(shape.path)


def clip(shapes: list[Shape], window: Area) -> list[Shape]:
    loose_window = window.buffer(_SLACK)
    shapely.prepare(loose_window)
    results = []
    for shape in shapes:
        box = shapely.box(*measure(shape))
        if loose_window.covers(box) or loose_window.covers(area := cover(shape)):
            results.append(shape)
        elif path := outline(area.intersection(window)):
            results.append(Shape(path, shape.colour))
    return results


def measure(shape: Shape) -> Array:
    """Returns its left, top, right and bottom."""
    spots, reach = np.concatenate(flatten(shape.path)), shape.stroke / 2
    return np.append(spots.min(axis=0) - reach, spots.max(axis=0) + reach)


def _is_crowded(lines: Array) -> bool:
    """Whether too many pairs of their boxes meet."""
    return bool(shapely.STRtree(lines).query(lines).shape[1] > _MOST_MEETINGS)


def _close(line: Array) -> Array:
    return np.vstack([line, line[:1]])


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


def _cut_dashes(line: Array, pen: Pen) -> Iterator[Array]:
    whole, period = shapely.LineString(line), 2 * sum(pen.dashes)
    if whole.length / period * len(pen.dashes) > _MOST_DASHES:
        raise ValueError("too many dashes to keep as shapes")
    start, lengths = -(pen.dash_offset % period), cycle(pen.dashes)
    while start < whole.length:
        end = start + next(lengths)
        if end > 0 or start == 0:
            yield np.array(substring(whole, max(start, 0), end).coords)
        start = end + next(lengths)


def _stroke_line(line: Array, pen: Pen, is_closed: bool) -> Area:
    """Shapely shortens a mitre that passes the limit, where an SVG has none. So corners are
    bevelled, and the mitres are added."""
    line = line[np.append(True, np.hypot(*np.diff(line, axis=0).T) > 1e-6)]
    if is_closed := is_closed and len(line) > 2:
        line = _close(line[:-1])  # Shapely takes a line as closed only if its ends are equal.
    body = shapely.buffer(
        shapely.LineString(line) if len(line) > 1 else shapely.Point(line[0]),
        pen.width / 2,
        quad_segs=_ARC_STEPS,
        cap_style=pen.cap if pen.cap in ("round", "square") else "flat",
        join_style="round" if pen.join == "round" else "bevel",
    )
    if pen.join in ("round", "bevel"):
        return body
    corners = np.vstack([line, line[1:2]]) if is_closed else line
    return shapely.union_all([body, *_build_mitres(corners, pen)])


def _build_mitres(line: Array, pen: Pen) -> Array:
    spots = line @ (1, 1j)  # As complex numbers, a product turns them.
    headings = np.exp(1j * np.angle(np.diff(spots)))
    turns = np.angle(headings[1:] / headings[:-1])
    cosines = np.cos(turns / 2)
    shows = (cosines * pen.mitre_limit >= 1) & (pen.width * (1 - cosines) > _SLACK)
    outward = -0.5j * pen.width * np.sign(turns[shows])
    before, after = outward * headings[:-1][shows], outward * headings[1:][shows]
    tips = (before + after) / (2 * cosines[shows] ** 2)
    kites = spots[1:-1][shows, None] + np.column_stack([0 * tips, before, tips, after])
    return np.asarray(shapely.polygons(np.stack([kites.real, kites.imag], axis=-1)))
