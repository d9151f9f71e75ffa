"""Outlines made of lines and cubic curves."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..model.ragged import count_from
from ..model.tiles import Array

Point = tuple[float, float]

# A step is ("M", x, y), ("L", x, y), ("C", x1, y1, x2, y2, x, y) or ("Z",), all absolute.
Step = tuple[Any, ...]
Path = tuple[Step, ...]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 < x - self.x < self.width and 0 < y - self.y < self.height

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def placed(self, scale: float, x: float, y: float) -> "Box":
        return Box(self.x * scale + x, self.y * scale + y, self.width * scale, self.height * scale)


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
    """It is written out, and not made of arcs, because a dotted tile has thousands."""
    left, near_left, x, near_right, right = _list_stops(x, radius)
    top, near_top, y, near_bottom, bottom = _list_stops(y, radius)
    curves = (
        ("C", right, near_bottom, near_right, bottom, x, bottom),
        ("C", near_left, bottom, left, near_bottom, left, y),
        ("C", left, near_top, near_left, top, x, top),
        ("C", near_right, top, right, near_top, right, y),
    )
    return ("M", right, y), *(curves if radius else ()), ("Z",)


@lru_cache(maxsize=256)
def _list_stops(centre: float, radius: float) -> tuple[float, ...]:
    """Returns where a circle's ends and control points lie along one axis."""
    pull = 4 / 3 * math.tan(math.tau / 16)
    return tuple(round(centre + radius * share, 9) for share in (-1.0, -pull, 0.0, pull, 1.0))


def ring(x: float, y: float, radius: float, width: float) -> Path:
    """Returns a ring to fill. A large one is drawn several times faster than a stroked circle."""
    inside = (
        Arc(x, y, radius - width / 2, -quarter / 4, -(quarter + 1) / 4) for quarter in range(4)
    )
    return circle(x, y, radius + width / 2) + through(inside)


def rectangle(box: Box) -> Path:
    x, y, width, height = box
    return through([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def join_paths(paths: Iterable[Path]) -> Path:
    return tuple(step for path in paths for step in path)


def points(step: Step) -> Sequence[Point]:
    return list(zip(step[1::2], step[2::2], strict=True))


def place_path(path: Path, scale: float, x: float, y: float) -> Path:
    placed = []
    for step in path:
        numbers = list(step)
        for at in range(1, len(step), 2):
            numbers[at], numbers[at + 1] = step[at] * scale + x, step[at + 1] * scale + y
        placed.append(tuple(numbers))
    return tuple(placed)


def contours(path: Path) -> list[Path]:
    starts = [number for number, step in enumerate(path) if step[0] == "M"]
    return [path[start:end] for start, end in pairwise([*starts, len(path)])]


def reverse_contour(contour: Path) -> Path:
    """Returns the same closed contour, the other way round."""
    steps = [step for step in contour if step[0] != "Z"]
    back = [
        ("C", *step[3:5], *step[1:3], *before[-2:]) if step[0] == "C" else (step[0], *before[-2:])
        for before, step in pairwise(steps)
    ]
    return ("M", *steps[-1][-2:]), *back[::-1], ("Z",)


def reverse(path: Path) -> Path:
    """Returns the closed path the other way round. Added to a filled path, it makes a hole."""
    return join_paths(map(reverse_contour, contours(path)))


def flatten(path: Path, scale: float) -> list[Array]:
    """Returns each contour as points, which are close enough at that scale in pixels."""
    spots, starts, _ = flatten_all([path], [scale])
    return np.split(np.column_stack([spots.real, spots.imag]), starts)[1:]


class Lines(NamedTuple):
    """Contours of straight lines, one after another."""

    spots: Array  # These are complex, so that a product turns them.
    starts: Array  # Each contour has the index of its first spot,
    paths: Array  # and the index of its path.


def flatten_all(paths: Sequence[Path], scales: Sequence[float]) -> Lines:
    """Flattens each path at its own scale. Many take hardly longer than one."""
    numbers: list[float] = []
    for step in chain.from_iterable(paths):
        if step[0] == "M":
            home = step[1:]
        numbers += step[1:] if step[0] == "C" else (step[1:] or home) * 3
    kinds = np.array([step[0] for path in paths for step in path], str)
    owners = np.arange(len(paths)).repeat([len(path) for path in paths])
    # Every step is now a curve. One that is not really gives only its end.
    controls = np.fromiter(numbers, float, len(numbers)).view(complex).reshape(-1, 3).T
    controls = controls * np.array(scales, float)[owners]
    controls = np.vstack([np.roll(controls[2], 1), controls])
    extent = np.maximum(np.ptp(controls.real, axis=0), np.ptp(controls.imag, axis=0))
    pieces = np.where(kinds == "C", 2 + (1.5 * np.sqrt(extent)).astype(np.intp), 1)
    curve, piece = count_from(1, pieces)
    t, (a, b, c, d) = piece / pieces[curve], controls.take(curve, axis=1)
    u = 1 - t
    spots = u * u * u * a + 3 * t * u * u * b + 3 * t * t * u * c + t * t * t * d
    return Lines(spots, pieces.cumsum()[kinds == "M"] - 1, owners[kinds == "M"])
