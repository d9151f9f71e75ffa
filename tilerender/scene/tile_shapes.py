"""The drawings of one tile, in its box of 2 x 2 squares. Each appears in every format."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from ..styling.colours import Colour
from .outlines import Layer
from .paths import Arc, Path, Point, circle, joined, through

LINE_SHAPES = ("arc", "contour", "tube")  # They leave much of the tile bare.

_FINEST_PATTERN = 1 / 4  # Past this, hatching and contours grow with the tile again.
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
PATTERNS = 3 * len(_PATTERNS)  # Each at three spacings.

# A tube's light, from the outside in: how far it reaches, and how much ground shows through.
_GLOW = ((1, 0.92), (0.84, 0.85), (0.68, 0.76), (0.52, 0.64), (0.35, 0.5), (0.18, 0.3), (0, 0))


@dataclass(frozen=True)
class Form:
    """All that decides a tile's drawing but its colour. Lengths are in sides of its squares."""

    shape: str
    gap: float
    radius: float
    weight: float
    outline: float
    line: Colour  # Of the outline, and of the hatching.
    behind: Colour
    fine: float = 1.0  # Below 1 on a tile so large that its details no longer grow with it.
    filleted: bool = True  # The inner corner may bulge into the gap.
    pattern: int = 0
    hatching: Colour | None = None  # Where `line` would not show on the tile.
    keyline: Colour | None = None  # For a tile that would vanish into what is behind it.

    def finer(self, fine: float) -> "Form":
        """Gaps and lines keep their width. Corners grow a little, or they would look sharp."""
        radius = self.radius * math.sqrt(fine)
        return replace(
            self, gap=self.gap * fine, radius=radius, outline=self.outline * fine, fine=fine
        )


def draw_tile(form: Form, notch: int) -> tuple[Layer, ...]:
    if form.keyline and not form.outline and form.shape not in LINE_SHAPES:
        form = replace(form, outline=_KEYLINE * form.fine, line=form.keyline)
    layers = _SHAPES[form.shape](form, notch)
    if form.keyline and form.shape in LINE_SHAPES:
        line = next(layer for layer in layers if not layer.amount)
        inner = line.stroke - min(2 * _KEYLINE * form.fine, line.stroke / 2)
        return Layer(line.path, line.stroke, form.keyline, 1), Layer(line.path, inner)
    return tuple(layers)


def edge(form: Form, notch: int, inset: float = 0.0) -> Path:
    """The tile's edge, or a line parallel to it."""
    return _edge(notch, form.gap, form.radius, inset, form.filleted)


def square_centre(corner: int) -> Point:
    return corner % 2 + 0.5, corner // 2 + 0.5


def _face(form: Form, notch: int, inset: float = 0.0, coat: Colour | None = None) -> Layer:
    radius = min(max(form.radius - inset, 0), 0.49 - form.gap / 2 - inset)
    core = _edge(notch, form.gap, 0, inset + radius, False), 2 * radius
    face = Layer(edge(form, notch, inset), core=core if radius > 0 else None)
    return face._replace(coat=coat, amount=1) if coat else face


def _solid(form: Form, notch: int) -> list[Layer]:
    # Two fills, not a stroke: viewers draw thin strokes a pixel wide, which blackens large boards.
    rim = [_face(form, notch, coat=form.line)] if form.outline else []
    return [*rim, _face(form, notch, form.outline)]


def _bevelled(form: Form, notch: int) -> list[Layer]:
    width = min((form.weight or 0.13) * math.sqrt(form.fine), 0.45 - form.gap / 2)
    facets = _facets(notch, form.gap, form.radius, width, form.filleted)
    return [
        _face(form, notch),
        *(Layer(path, 0, *light) for path, light in zip(facets, _LIGHT, strict=True)),
        _face(form, notch, width),
    ]


def _arc(form: Form, notch: int) -> list[Layer]:
    width = min(form.weight or 0.6, 1 - form.gap)
    return [Layer(_spine(form, notch, width), width)]


def _tube(form: Form, notch: int) -> list[Layer]:
    halo = 1 - form.gap
    width = min(form.weight or 0.4, 0.6 * halo) * form.fine**0.25
    spine = _spine(form, notch, halo)
    glow = (Layer(spine, width + (halo - width) * far, form.behind, dim) for far, dim in _GLOW)
    return [*glow, Layer(spine, 0.36 * width, "#ffffff", 0.62)]


def _spine(form: Form, notch: int, width: float) -> Path:
    # A wider bend would cut across the corner of the notch.
    bend = min(0.35 + 1.3 * form.radius, (math.sqrt(0.5) - width / 2) / (math.sqrt(2) - 1), 1)
    end = min(0.5, (form.gap + width) / 2)
    parts: list[Arc | Point] = [
        _turned((0.5, end), notch),
        _turned_arc(Arc(0.5 + bend, 1.5 - bend, bend, 0.5, 0.25), notch),
        _turned((2 - end, 1.5), notch),
    ]
    return through(parts, closed=False)


def _contour(form: Form, notch: int) -> list[Layer]:
    fine = max(form.fine, _FINEST_PATTERN)
    width = min(form.weight or 0.06, 0.2) * fine
    depth = 0.5 - form.gap / 2 - width / 2  # From the outermost line to the spine.
    count = min(round(8 / fine), max(1, round(depth / (2.2 * width))))
    rings = [edge(form, notch, width / 2 + depth * ring / count) for ring in range(count)]
    spine = _corners(notch, form.gap, form.radius, 0.5 - form.gap / 2, form.filleted)[1:4]
    return [Layer(joined([*rings, through(spine, closed=False)]), width)]


def _hatched(form: Form, notch: int) -> list[Layer]:
    fine = max(form.fine, _FINEST_PATTERN)
    width = min(form.weight or 0.035, 0.12) * fine
    spacing, kind = divmod(form.pattern, len(_PATTERNS))
    directions = _PATTERNS[kind]
    inset = form.gap / 2 + max(width / 2, form.outline / 2, 0.3 * form.radius + width / 2)
    pattern = _hatching(notch, directions, round((4 + spacing) / fine), inset, width)
    lines = Layer(pattern, width if directions else 0, form.hatching or form.line, 1)
    return [*_solid(form, notch), lines]


_SHAPES: dict[str, Callable[[Form, int], list[Layer]]] = {
    "solid": _solid,
    "bevelled": _bevelled,
    "arc": _arc,
    "contour": _contour,
    "hatched": _hatched,
    "tube": _tube,
}


@lru_cache(maxsize=512)
def _edge(notch: int, gap: float, radius: float, inset: float, filleted: bool) -> Path:
    return through(_corners(notch, gap, radius, inset, filleted))


def _corners(
    notch: int, gap: float, radius: float, inset: float, filleted: bool = True
) -> list[Arc]:
    """The six corners, clockwise; the third is the inner one."""
    near = gap / 2 + inset
    outer = min(max(radius - inset, 0), 0.5 - near)
    # The inner corner follows the neighbour's outer one, as far as it can without
    # bulging into the notch cell.
    inner = min(radius + gap, gap / 2 * (2 + math.sqrt(2))) * filleted + inset if radius else 0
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
def _facets(notch: int, gap: float, radius: float, width: float, filleted: bool) -> list[Path]:
    """The bevel's faces that look up, right, down and left, each from mitre to mitre."""
    outer, inner = (_corners(notch, gap, radius, inset, filleted) for inset in (0, width + 0.02))
    facets: list[list[Path]] = [[], [], [], []]
    spine = _corners(notch, 1, 0, 0)  # The face covers the facets, so they may reach this far.
    for this, side in enumerate((0, 1, 0, 1, 2, 3)):
        after = (this + 1) % 6
        parts: list[Arc | Point] = [
            outer[this]._replace(start=_middle(outer[this])),
            outer[after]._replace(end=_middle(outer[after])),
            *(
                arc.point(_middle(arc))
                for arc in (inner[after], spine[after], spine[this], inner[this])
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
