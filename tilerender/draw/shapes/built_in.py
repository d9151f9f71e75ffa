"""The built-in tile shapes."""

import math
from functools import lru_cache
from itertools import product

from ...colours.values import Colour
from ...geometry.paths import Arc, Path, Point, circle, join_paths, through
from ..outlines import Layer
from .form import TURNS, Form, TileShape, turn_point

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


BUILT_IN_SHAPES = {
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
