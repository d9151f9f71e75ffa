"""The drawings of one tile, in its box of 2 x 2 cells. Each appears in every format."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import product

from ..styling.colours import Colour, mix, readable_on
from ..styling.theme import Theme
from .items import Shape
from .paths import Arc, Path, Point, circle, joined, through

LINE_SHAPES = ("arc", "contour")  # They leave much of the tile bare.

_KEYLINE = 0.025
_TURNS = (3, 0, 2, 1)  # By notch: clockwise quarter turns from the tile whose notch is "ne".

# How the light falls on a bevel's top, right, bottom and left: a colour and its strength.
_LIGHT = (("#ffffff", 0.42), ("#000000", 0.2), ("#000000", 0.36), ("#ffffff", 0.22))

# By colour index: the directions of the hatch lines. None is dots.
_PATTERNS: tuple[tuple[Point, ...] | None, ...] = (
    None,
    ((1, 1),),
    ((1, 1), (1, -1)),
    ((1, -1),),
    ((0, 1),),
    ((1, 0),),
    ((0, 1), (1, 0)),
)


def draw_tile(theme: Theme, notch: int, fill: Colour, index: int) -> tuple[Shape, ...]:
    return tuple(_SHAPES[theme.shape](theme, notch, fill, index))


def draw_keylined(theme: Theme, notch: int, fill: Colour, index: int) -> tuple[Shape, ...]:
    """For a tile that would vanish into what is behind it."""
    key = mix(theme.behind, readable_on(theme.behind), 0.55)
    if theme.shape in LINE_SHAPES:
        (line,) = draw_tile(theme, notch, fill, index)
        inner = line.stroke - min(2 * _KEYLINE, line.stroke / 2)
        return Shape(line.path, key, line.stroke), Shape(line.path, fill, inner)
    if not theme.outline:
        theme = replace(theme, outline=_KEYLINE, outline_colour=key)
    return draw_tile(theme, notch, fill, index)


def outline(theme: Theme, notch: int, inset: float = 0.0) -> Path:
    """The tile's edge, or a line parallel to it."""
    return _outline(notch, theme.gap, theme.radius, inset)


def cell_centre(corner: int) -> Point:
    return corner % 2 + 0.5, corner // 2 + 0.5


def _solid(theme: Theme, notch: int, fill: Colour, index: int) -> list[Shape]:
    # Two fills, not a stroke: viewers draw thin strokes a pixel wide, which blackens large boards.
    rim = [Shape(outline(theme, notch), theme.outline_colour or theme.ink)] if theme.outline else []
    return [*rim, Shape(outline(theme, notch, theme.outline), fill)]


def _bevelled(theme: Theme, notch: int, fill: Colour, index: int) -> list[Shape]:
    width = min(theme.weight or 0.13, 0.45 - theme.gap / 2)
    facets = _facets(notch, theme.gap, theme.radius, width)
    return [
        Shape(outline(theme, notch), fill),
        *(Shape(path, mix(fill, *light)) for path, light in zip(facets, _LIGHT, strict=True)),
        Shape(outline(theme, notch, width), fill),
    ]


def _arc(theme: Theme, notch: int, fill: Colour, index: int) -> list[Shape]:
    width = theme.weight or 0.6
    # A wider bend would cut across the corner of the notch cell.
    bend = min(0.35 + 1.3 * theme.radius, (math.sqrt(0.5) - width / 2) / (math.sqrt(2) - 1))
    end = min(0.5, (theme.gap + width) / 2)
    parts: list[Arc | Point] = [
        _turned((0.5, end), notch),
        _turned_arc(Arc(0.5 + bend, 1.5 - bend, bend, 0.5, 0.25), notch),
        _turned((2 - end, 1.5), notch),
    ]
    return [Shape(through(parts, closed=False), fill, width)]


def _contour(theme: Theme, notch: int, fill: Colour, index: int) -> list[Shape]:
    width = min(theme.weight or 0.06, 0.2)
    depth = 0.5 - theme.gap / 2 - width / 2  # From the outermost line to the spine.
    count = min(8, max(1, round(depth / (2.2 * width))))
    rings = [outline(theme, notch, width / 2 + depth * ring / count) for ring in range(count)]
    spine = _corners(notch, theme.gap, theme.radius, 0.5 - theme.gap / 2)[1:4]
    return [Shape(joined([*rings, through(spine, closed=False)]), fill, width)]


def _hatched(theme: Theme, notch: int, fill: Colour, index: int) -> list[Shape]:
    width = min(theme.weight or 0.035, 0.12)
    rounds, kind = divmod(index, len(_PATTERNS))
    directions = _PATTERNS[kind]
    inset = theme.gap / 2 + max(width / 2, theme.outline / 2, 0.3 * theme.radius + width / 2)
    pattern = _hatching(notch, directions, 4 + rounds % 3, inset, width)
    ink = readable_on(fill)
    ink = theme.outline_colour or theme.ink if ink == "#000000" else ink
    return [*_solid(theme, notch, fill, index), Shape(pattern, ink, width if directions else 0)]


_SHAPES: dict[str, Callable[[Theme, int, Colour, int], list[Shape]]] = {
    "solid": _solid,
    "bevelled": _bevelled,
    "arc": _arc,
    "contour": _contour,
    "hatched": _hatched,
}


@lru_cache(maxsize=512)
def _outline(notch: int, gap: float, radius: float, inset: float) -> Path:
    return through(_corners(notch, gap, radius, inset))


def _corners(notch: int, gap: float, radius: float, inset: float) -> list[Arc]:
    """The six corners, clockwise; the third is the inner one."""
    near = gap / 2 + inset
    outer = min(max(radius - inset, 0), 0.5 - near)
    # The inner corner follows the neighbour's outer one, as far as it can without
    # bulging into the notch cell.
    inner = min(radius + gap, gap / 2 * (2 + math.sqrt(2))) + inset if radius else 0
    inner = min(max(inner, 0), 1 - outer)
    low, high = near + outer, 2 - near - outer
    corners = [
        Arc(low, low, outer, 0.5, 0.75),
        Arc(high - 1, low, outer, 0.75, 1),
        Arc(1 - near + inner, 1 + near - inner, inner, 0.5, 0.25),
        Arc(high, low + 1, outer, 0.75, 1),
        Arc(high, high, outer, 0, 0.25),
        Arc(low, high, outer, 0.25, 0.5),
    ]
    return [_turned_arc(corner, notch) for corner in corners]


@lru_cache(maxsize=64)
def _facets(notch: int, gap: float, radius: float, width: float) -> list[Path]:
    """The bevel's faces that look up, right, down and left, each from mitre to mitre."""
    outer, inner = (_corners(notch, gap, radius, inset) for inset in (0, width + 0.02))
    facets: list[list[Path]] = [[], [], [], []]
    spine = _corners(notch, 1, 0, 0)  # The face covers the facets, so they may reach this far.
    for edge, side in enumerate((0, 1, 0, 1, 2, 3)):
        after = (edge + 1) % 6
        parts: list[Arc | Point] = [
            outer[edge]._replace(start=_middle(outer[edge])),
            outer[after]._replace(end=_middle(outer[after])),
            *(
                arc.point(_middle(arc))
                for arc in (inner[after], spine[after], spine[edge], inner[edge])
            ),
        ]
        facets[(side + _TURNS[notch]) % 4].append(through(parts))
    return [joined(paths) for paths in facets]


@lru_cache(maxsize=256)
def _hatching(
    notch: int, directions: tuple[Point, ...] | None, per_cell: int, inset: float, width: float
) -> Path:
    if directions is None:
        spots = [(step + 0.5) / per_cell for step in range(2 * per_cell)]
        clear = inset + 1.2 * width
        return joined(
            circle(*_turned((x, y), notch), width * 0.9)
            for x, y in product(spots, repeat=2)
            if clear <= min(x, y) and max(x, y) <= 2 - clear and min(x - 1, 1 - y) <= -clear
        )
    corners = [arc.point(0) for arc in _corners(notch, 2 * inset, 0, 0)]
    lines = []
    for (a, b), step in product(directions, range(-4 * per_cell, 4 * per_cell)):
        level = (step + 0.5) / (per_cell - abs(a * b))  # The line a x + b y = level.
        crossings = []
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            before, after = a * x0 + b * y0 - level, a * x1 + b * y1 - level
            if (before < 0) != (after < 0):
                along = before / (before - after)
                crossings.append((x0 + along * (x1 - x0), y0 + along * (y1 - y0)))
        crossings.sort()
        lines += [through(crossings[i : i + 2], False) for i in range(0, len(crossings), 2)]
    return joined(lines)


def _middle(arc: Arc) -> float:
    return (arc.start + arc.end) / 2


def _turned(point: Point, notch: int) -> Point:
    x, y = point
    for _ in range(_TURNS[notch]):
        x, y = 2 - y, x
    return x, y


def _turned_arc(arc: Arc, notch: int) -> Arc:
    turn = _TURNS[notch] / 4
    return Arc(*_turned((arc.x, arc.y), notch), arc.radius, arc.start + turn, arc.end + turn)
