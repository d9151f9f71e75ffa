"""The registry of tile shapes. A shape returns layers of paths, so it appears in every format."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, get_args

import numpy as np

from ...base.errors import InputError, choice_parser, quote, warn
from ...base.registry import Blame, Registry, require_function
from ...base.vocabulary import SHAPE_NAMES
from ...colours.values import parse_colour
from ...geometry.paths import Path, contours, flatten, join_paths
from ..outlines import Layer
from .built_in import BUILT_IN_SHAPES
from .form import Face, Form, TileShape, as_layers

_NUMBERS_IN_STEP = {"M": 2, "L": 2, "C": 6, "Z": 0}
_MOST_STEPS = 20_000  # In one tile.
_SLACK = 0.01  # In squares: how far a drawing may stray from its tile.


def vet_drawing(drawing: Any, notch: str) -> list[Layer]:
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
        return vet_drawing(shape.draw(form), form.notch)


SHAPES = Registry(SHAPE_NAMES, BUILT_IN_SHAPES, _adapt)
