"""The built-in tile shapes, and the checks on a user's. A shape returns layers of paths, so it
appears in every format."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from numbers import Real
from typing import Any, get_args

import numpy as np

from ..base.errors import InputError, choice_parser, quote, warn
from ..base.registry import Blame, Registry, require_function
from ..base.vocabulary import SHAPE_NAMES
from ..colours.values import Colour, parse_colour
from ..geometry.paths import Arc, Path, Point, circle, contours, flatten, join_paths, through
from .outlines import TURNS, Face, Form, Layer, TileShape, as_layers, turn_point

_FINEST_PATTERN = 1 / 4  # Past this, hatching and contours grow with the tile again.

# How the light falls on a bevel's top, right, bottom and left: a colour and its strength.
_LIGHT = (("#ffffff", 0.42), ("#000000", 0.2), ("#000000", 0.36), ("#ffffff", 0.22))

# By colour index: the directions of the hatch lines. With none, it is dots.
_FALL, _RISE, _LEVEL, _UPRIGHT = (1, -1), (1, 1), (0, 1), (1, 0)
_PATTERNS = (), (_RISE,), (_RISE, _FALL), (_FALL,), (_LEVEL,), (_UPRIGHT,), (_LEVEL, _UPRIGHT)
PATTERNS = 3 * len(_PATTERNS)  # Each at three spacings.

# A tube's light, from the outside in: how far it reaches, and how much ground shows through.
_GLOW = ((1, 0.92), (0.84, 0.85), (0.68, 0.76), (0.52, 0.64), (0.35, 0.5), (0.18, 0.3), (0, 0))

# A pane's bands from the lead inward: where each starts, and how much shadow lies on it.
_PANE = ((0, 0.4), (0.16, 0.26), (0.38, 0.15), (0.66, 0.07), (1, 0))
_SHADOW = "#2c0220"  # Under black, gold would turn olive.
JOINT_DARKNESS = 0.35

_NUMBERS_IN_STEP = {"M": 2, "L": 2, "C": 6, "Z": 0}
_MOST_STEPS = 20_000  # In one tile.
_SLACK = 0.01  # In squares: how far a drawing may stray from its tile.


def _face(form: Form, inset: float = 0.0, coat: Colour | None = None) -> Layer:
    radius = min(max(form.radius - inset, 0), 0.49 - form.gap / 2 - inset)
    core = Form(form.gap, notch=form.notch).edge(inset + radius), 2 * radius
    face = Layer(form.edge(inset), core=core if radius > 0 else None)
    return face._replace(coat=coat, amount=1) if coat else face


def _draw_solid(form: Form) -> list[Layer]:
    # Two fills, not a stroke: viewers draw thin strokes a pixel wide, which blackens large boards.
    rim = [_face(form, coat=form.line)] if form.outline else []
    return [*rim, _face(form, form.outline)]


def _draw_bevel(form: Form) -> list[Layer]:
    width = min((form.weight or 0.13) * math.sqrt(form.fine), 0.45 - form.gap / 2)
    facets = _facets(form, width)
    return [
        _face(form),
        *(Layer(path, 0, *light) for path, light in zip(facets, _LIGHT, strict=True)),
        _face(form, width),
    ]


def _draw_glass(form: Form) -> list[Layer]:
    """A pane that is lit from behind, and darkens towards its lead."""
    depth = min((form.weight or 0.22) * form.fine**0.35, 0.4 - form.gap / 2)
    rim = [_face(form, coat=form.line)] if form.outline else []
    return rim + [
        Layer(form.edge(max(form.outline, depth * start)), 0, _SHADOW, shadow)
        for start, shadow in _PANE
    ]


def _draw_glaze(form: Form) -> list[Layer]:
    """A glaze that pools at the rim, with a painted border. Its two lines suit any colour."""
    width = min((form.weight or 0.04) * math.sqrt(form.fine), (0.4 - form.gap / 2) / 5)
    return [
        Layer(form.edge(), 0, form.line, 1 if form.outline else 0.3),
        Layer(form.edge(0.75 * width)),
        Layer(form.edge(3 * width), 0, "#ffffff", 0.85),
        Layer(form.edge(4 * width), 0, form.line, 0.75),
        Layer(form.edge(4.75 * width)),
    ]


def _draw_inlay(form: Form) -> list[Layer]:
    """The gap is filled with a darker shade of the tile, so joints take the picture's colours."""
    joint = Layer(Form(0, notch=form.notch).edge(), 0, "#000000", JOINT_DARKNESS)
    return [joint, *_draw_solid(form)]


def _draw_arc(form: Form) -> list[Layer]:
    width = min(form.weight or 0.6, 1 - form.gap)
    return [Layer(_spine(form, width), width)]


def _draw_tube(form: Form) -> list[Layer]:
    halo = 1 - form.gap
    width = min(form.weight or 0.4, 0.6 * halo) * form.fine**0.25
    spine = _spine(form, halo)
    glow = (Layer(spine, width + (halo - width) * far, form.behind, dim) for far, dim in _GLOW)
    return [*glow, Layer(spine, 0.36 * width, "#ffffff", 0.62)]


def _spine(form: Form, width: float) -> Path:
    # A wider bend would cut across the corner of the notch.
    bend = min(0.35 + 1.3 * form.radius, (math.sqrt(0.5) - width / 2) / (math.sqrt(2) - 1), 1)
    end = min(0.5, (form.gap + width) / 2)
    arc = Arc(0.5 + bend, 1.5 - bend, bend, 0.5, 0.25)
    return through([(0.5, end), arc, (2 - end, 1.5)], closed=False)


def _draw_contours(form: Form) -> list[Layer]:
    fine = max(form.fine, _FINEST_PATTERN)
    width = min(form.weight or 0.06, 0.2) * fine
    depth = 0.5 - form.gap / 2 - width / 2  # From the outermost line to the spine.
    count = min(round(8 / fine), max(1, round(depth / (2.2 * width))))
    rings = [form.edge(width / 2 + depth * ring / count) for ring in range(count)]
    spine = form.corners(0.5 - form.gap / 2)[1:4]
    return [Layer(join_paths([*rings, through(spine, closed=False)]), width)]


def _draw_hatching(form: Form) -> list[Layer]:
    fine = max(form.fine, _FINEST_PATTERN)
    width = min(form.weight or 0.035, 0.12) * fine
    spacing, kind = divmod(form.pattern, len(_PATTERNS))
    directions = _PATTERNS[kind]
    inset = form.gap / 2 + max(width / 2, form.outline / 2, 0.3 * form.radius + width / 2)
    per_cell, ink = round((4 + spacing) / fine), form.hatching or form.line
    if not directions:
        return [*_draw_solid(form), Layer(_dots(form.notch, per_cell, inset, width), 0, ink, 1)]
    # Each direction has a layer, or in pixels fine lines would be bold where they cross.
    lines = (_hatching(form.notch, direction, per_cell, inset) for direction in directions)
    return [*_draw_solid(form), *(Layer(path, width, ink, 1) for path in lines)]


def _facets(form: Form, width: float) -> list[Path]:
    """The bevel's faces that look up, right, down and left, each from mitre to mitre."""
    outer, inner = form.corners(), form.corners(width + 0.02)
    facets: list[list[Path]] = [[], [], [], []]
    spine = Form(1, notch=form.notch).corners()  # The face covers the facets, so they reach so far.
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
        facets[(side + TURNS[form.notch]) % 4].append(through(parts))
    return [join_paths(paths) for paths in facets]


@lru_cache(maxsize=256)
def _dots(notch: str, per_cell: int, inset: float, width: float) -> Path:
    spots = [(step + 0.5) / per_cell for step in range(2 * per_cell)]
    clear = inset + 1.2 * width
    return join_paths(
        circle(*turn_point((x, y), notch), width * 0.9)
        for x, y in product(spots, repeat=2)
        if clear <= min(x, y) and max(x, y) <= 2 - clear and min(x - 1, 1 - y) <= -clear
    )


@lru_cache(maxsize=256)
def _hatching(notch: str, direction: Point, per_cell: int, inset: float) -> Path:
    corners = [arc.point(0) for arc in Form(2 * inset, notch=notch).corners()]
    (a, b), lines = direction, []
    for step in range(-4 * per_cell, 4 * per_cell):
        level = (step + 0.5) / (per_cell - abs(a * b))  # The line a x + b y = level.
        crossings = []
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            before, after = a * x0 + b * y0 - level, a * x1 + b * y1 - level
            if (before < 0) != (after < 0):
                along = before / (before - after)
                crossings.append((x0 + along * (x1 - x0), y0 + along * (y1 - y0)))
        crossings.sort()
        lines += [through(crossings[i : i + 2], False) for i in range(0, len(crossings), 2)]
    return join_paths(lines)


def _middle(arc: Arc) -> float:
    return (arc.start + arc.end) / 2


_BUILT_IN = {
    "solid": TileShape(_draw_solid, face="plain"),
    # The light and the hatching keep their directions, whichever way a tile is turned.
    "bevelled": TileShape(_draw_bevel, face="plain", follows_notch=True),
    "hatched": TileShape(_draw_hatching, face="patterned", follows_notch=True),
    "glass": TileShape(_draw_glass, face="plain"),
    "glazed": TileShape(_draw_glaze, face="plain"),
    "inlaid": TileShape(_draw_inlay, face="plain"),
    "arc": TileShape(_draw_arc),
    "tube": TileShape(_draw_tube),
    "contour": TileShape(_draw_contours, face="hollow"),
}


def _vet_drawing(drawing: Any, notch: str) -> list[Layer]:
    given = as_layers(drawing) if isinstance(drawing, Iterable) else (drawing,)
    if not all(isinstance(layer, Layer) for layer in given):
        raise InputError(f"expected a list of Layers, as in [Layer(path)], not {quote(drawing)}")
    layers = [layer for layer in map(_vet_layer, given) if layer.path]
    if not any(layer.amount < 1 for layer in layers):
        raise InputError("no layer shows the tile's colour, so neighbours would look alike")
    if sum(len(layer.path) for layer in layers) > _MOST_STEPS:
        raise InputError(f"a tile's paths may have up to {_MOST_STEPS:,} steps")
    if not any(layer.stroke or _has_area(layer.path) for layer in layers):
        raise InputError("it draws nothing; a line needs a stroke, as in Layer(path, stroke=0.2)")
    for layer in layers:
        _require_inside_tile(layer, notch)
    return layers


def _vet_layer(layer: Layer) -> Layer:
    if not (isinstance(layer.stroke, Real) and 0 <= layer.stroke < math.inf):
        raise InputError(f"a layer's stroke is a width from 0, not {quote(layer.stroke)}")
    if not (isinstance(layer.amount, Real) and 0 <= layer.amount <= 1):
        raise InputError(f"a layer's amount runs from 0 to 1, not {quote(layer.amount)}")
    path = _vet_path(layer.path)
    if layer.coat != Layer(()).coat and not layer.amount:
        warn(f"a layer's coat {quote(layer.coat)} does not show; give it an amount, up to 1")
    if not layer.stroke:  # Not every format closes a contour before it fills it.
        path = join_paths(c if c[-1] == ("Z",) else (*c, ("Z",)) for c in contours(path))
    return Layer(path, float(layer.stroke), parse_colour(layer.coat), float(layer.amount))


def _vet_path(path: Iterable[Any]) -> Path:
    steps: list[tuple[Any, ...]] = []
    for step in path:
        letter, *numbers = step if isinstance(step, tuple | list) and step else (None,)
        starts = not steps or steps[-1] == ("Z",)
        if (
            _NUMBERS_IN_STEP.get(str(letter)) != len(numbers)
            or (starts and letter != "M")
            or not all(isinstance(n, Real) and abs(float(n)) < 1000 for n in numbers)
        ):
            raise InputError(
                f"{quote(step)} is no step of a path here; make paths with polygon, polyline, "
                "circle or form.edge"
            )
        steps.append((letter, *map(float, numbers)))
    return tuple(steps)


def _has_area(path: Path) -> bool:
    return any(np.linalg.matrix_rank(line - line[0]) > 1 for line in flatten(path, 32))


def _require_inside_tile(layer: Layer, notch: str) -> None:
    """Tiles are drawn one at a time, so what strays would be cut off or would cover a neighbour."""
    along = np.linspace(0, 1, 33)[:, None, None]
    for line in flatten(layer.path, 32):
        line = np.vstack([line, line[-1]]) / 32
        points = (line[:-1] + along * np.diff(line, axis=0)).reshape(-1, 2)
        # How far each point is to the notch's side of the box's centre, across and down.
        past = (points - 1) * (1 if "e" in notch else -1, 1 if "s" in notch else -1)
        from_notch = np.hypot(*np.minimum(past, 0).T) - np.maximum(past.min(axis=1), 0)
        room = np.minimum(from_notch, 1 - abs(past).max(axis=1))
        if room.min() < layer.stroke / 2 - _SLACK:
            (x, y), what = points[room.argmin()], "stroke" if layer.stroke else "drawing"
            raise InputError(
                f"its {what} leaves the tile at x={x:.2f}, y={y:.2f}; "
                f"stay inside the box from 0 to 2 and out of the notch '{notch}', with half of "
                "any stroke to spare"
            )


def _adapt(given: Any, blame: Blame) -> TileShape:
    shape = given if isinstance(given, TileShape) else TileShape(given)
    with blame():
        require_function(shape.draw)
        choice_parser("face", get_args(Face))(shape.face)
    return replace(shape, draw=partial(_draw_guarded, shape, blame))


def _draw_guarded(shape: TileShape, blame: Blame, form: Form) -> list[Layer]:
    with blame():
        return _vet_drawing(shape.draw(form), form.notch)


SHAPES = Registry(SHAPE_NAMES, _BUILT_IN, _adapt)
