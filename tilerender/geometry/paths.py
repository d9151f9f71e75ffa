"""Outlines made of lines and cubic curves."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..tiling.tiles import Array, count_from

Point = tuple[float, float]

# A step is ("M", x, y), ("L", x, y), ("C", x1, y1, x2, y2, x, y) or ("Z",), all absolute.
Step = tuple[Any, ...]
Path = tuple[Step, ...]

FLATNESS = 0.03  # In pixels. A polygon strays from its curve by less than this.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def meets(self, other: "Box") -> bool:
        across = -other.width < other.x - self.x < self.width
        return across and -other.height < other.y - self.y < self.height

    def nearest(self, point: Point) -> Point:
        """Returns the box's point that is nearest to the given one."""
        x, y, width, height = self
        return min(max(point[0], x), x + width), min(max(point[1], y), y + height)

    def holds(self, x: float, y: float) -> bool:
        return 0 < x - self.x < self.width and 0 < y - self.y < self.height

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def placed(self, scale: float, x: float, y: float) -> "Box":
        return Box(self.x * scale + x, self.y * scale + y, self.width * scale, self.height * scale)


def enclose(boxes: Sequence[Box]) -> Box:
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    right = max(box.x + box.width for box in boxes)
    return Box(left, top, right - left, max(box.y + box.height for box in boxes) - top)


class Arc(NamedTuple):
    """At most a quarter of a circle. Angles are in turns, clockwise from the x axis."""

    x: float
    y: float
    radius: float
    start: float
    end: float

    def point(self, angle: float, tangent: float = 0) -> Point:
        cos, sin = math.cos(angle * math.tau), math.sin(angle * math.tau)
        return (
            round(self.x + self.radius * (cos - tangent * sin), 9),
            round(self.y + self.radius * (sin + tangent * cos), 9),
        )


def through(parts: Iterable[Arc | Point], closed: bool = True) -> Path:
    """Returns the path that joins points and arcs with straight lines."""
    steps: list[Step] = []
    for part in parts:
        start = part.point(part.start) if isinstance(part, Arc) else part
        if not steps or steps[-1][-2:] != start:
            steps.append(("L" if steps else "M", *start))
        if isinstance(part, Arc) and part.radius:
            pull = 4 / 3 * math.tan((part.end - part.start) * math.tau / 4)
            controls = (*part.point(part.start, pull), *part.point(part.end, -pull))
            steps.append(("C", *controls, *part.point(part.end)))
    return (*steps, ("Z",)) if closed else tuple(steps)


def polygon(corners: Iterable[Point]) -> Path:
    return through(((x, y) for x, y in corners))


def polyline(corners: Iterable[Point]) -> Path:
    return through(((x, y) for x, y in corners), closed=False)


def circle(x: float, y: float, radius: float) -> Path:
    return place_path(_UNIT_CIRCLE, radius, x, y)


_UNIT_CIRCLE = through(Arc(0, 0, 1, quarter / 4, (quarter + 1) / 4) for quarter in range(4))


def cross(x: float, y: float, reach: float) -> Path:
    """Returns the two strokes of an X."""
    left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
    return polyline([(left, top), (right, bottom)]) + polyline([(left, bottom), (right, top)])


def rectangle(box: Box) -> Path:
    x, y, width, height = box
    return through([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def join_paths(paths: Iterable[Path]) -> Path:
    return tuple(chain.from_iterable(paths))


def points(step: Step) -> Sequence[Point]:
    return list(zip(step[1::2], step[2::2], strict=True))


def place_path(path: Path, scale: float, x: float, y: float) -> Path:
    if (scale, x, y) == (1, 0, 0):
        return path
    placed = []
    for step in path:  # Each kind is written out, since a page may have a million steps.
        if len(step) == 3:
            step = step[0], step[1] * scale + x, step[2] * scale + y
        elif len(step) == 7:
            _, x1, y1, x2, y2, x3, y3 = step
            x1, x2, x3 = x1 * scale + x, x2 * scale + x, x3 * scale + x
            step = "C", x1, y1 * scale + y, x2, y2 * scale + y, x3, y3 * scale + y
        placed.append(step)
    return tuple(placed)


def contours(path: Path) -> list[Path]:
    starts = [number for number, step in enumerate(path) if step[0] == "M"]
    return [path[start:end] for start, end in pairwise([*starts, len(path)])]


def reverse(path: Path) -> Path:
    """Returns the closed path the other way round. Added to a filled path, it makes a hole."""
    result: list[Step] = []
    for contour in contours(path):
        steps = [step for step in contour if step[0] != "Z"]
        back = [
            ("C", *step[3:5], *step[1:3], *before[-2:]) if step[0] == "C" else ("L", *before[-2:])
            for before, step in pairwise(steps)
        ]
        result += ("M", *steps[-1][-2:]), *back[::-1], ("Z",)
    return tuple(result)


def flatten(path: Path, scale: float = 1) -> list[Array]:
    """Returns each contour as points, which are close enough at that scale in pixels."""
    spots, starts, _ = flatten_all([path], [scale])
    return np.split(np.column_stack([spots.real, spots.imag]), starts)[1:]


def flatten_all(paths: Sequence[Path], scales: Sequence[float]) -> tuple[Array, Array, Array]:
    """Flattens each path at its own scale. Many take hardly longer than one.

    Returns the points as complex numbers, and for each contour its first point and its path.
    """
    steps = list(chain.from_iterable(paths))
    numbers = np.fromiter(chain.from_iterable(step[1:] for step in steps), float).view(complex)
    kinds = np.frombuffer("".join([step[0] for step in steps]).encode(), "S1")
    is_move, is_curve, is_close = kinds == b"M", kinds == b"C", kinds == b"Z"
    owners = np.arange(len(paths)).repeat([len(path) for path in paths])
    ends = (1 + 2 * is_curve - is_close).cumsum() - 1
    ends[is_close] = np.maximum.accumulate(ends * is_move)[is_close]
    # Every step is now a curve. One that is not really has all four points at its end.
    starts = np.where(is_curve, np.roll(ends, 1), ends)
    controls = numbers.take([starts, ends - 2 * is_curve, ends - is_curve, ends])
    controls *= np.array(scales, float)[owners]
    bends = np.diff(controls, 2, axis=0)
    bend = np.maximum(abs(bends.real), abs(bends.imag)).max(axis=0)
    pieces = 1 + np.sqrt(bend / FLATNESS).clip(max=1000).astype(np.intp)
    curve, piece = count_from(1, pieces)
    t, (a, b, c, d) = piece / pieces[curve], controls.take(curve, axis=1)
    u = 1 - t
    spots = u * u * u * a + 3 * t * u * u * b + 3 * t * t * u * c + t * t * t * d
    return spots, pieces.cumsum()[is_move] - 1, owners[is_move]
