"""Reads the flat fills and strokes of an SVG as shapes.

Whatever else the file holds is passed over, so the result must be compared with its picture.
"""

import math
from dataclasses import dataclass, replace
from typing import Any
from xml.etree.ElementTree import Element

import shapely
import shapely.affinity
from svgelements import Matrix, Viewbox

from ..model.contour import Area
from ..pictures.svg.document import find_target, index_by_id
from ..pictures.svg.page import read_length, read_numbers
from ..styling.colours import channels
from . import areas, paths
from .items import Shape
from .paths import Path
from .svg_outlines import read_outline

_HAIRLINE = 1  # In pixels. The ends and corners of a thinner line are too small to see.
_INHERITED = ("fill", "stroke", "color", "visibility", "paint-order", "clip-rule")


@dataclass(frozen=True)
class _Context:
    """What an element takes from those around it."""

    by_id: dict[str, Element]
    style: dict[str, str]
    matrix: Any
    viewport: tuple[float, float]
    in_clip_path: bool = False

    def enter(self, element: Element) -> "_Context":
        style = {
            name: value
            for name, value in element.items()
            if name.startswith(_INHERITED) and value != "inherit"
        }
        return replace(self, style=self.style | style).transform(element.get("transform", ""))

    def transform(self, steps: str) -> "_Context":
        return replace(self, matrix=Matrix(steps) * self.matrix) if steps else self

    def measure(self, element: Element, name: str, default: str = "0") -> float:
        is_vertical = "y" in name or name == "height"
        return read_length(element.get(name, default), self.viewport[is_vertical])


def read_shapes(root: Element) -> list[Shape]:
    """The root is a `Drawing`'s frame, and the shapes are in its pixels."""
    return _read(root, _Context(index_by_id(root), {}, Matrix(), (0, 0)))


def _read(element: Element, context: _Context) -> list[Shape]:
    if element.get("display") == "none" or _is_zero(element.get("opacity", "1")):
        return []
    context = context.enter(element)
    match element.tag:
        case "g" | "a":
            shapes = _read_children(element, context)
        case "switch":
            options = (each for each in element if "requiredExtensions" not in each.attrib)
            shapes = next((_read(each, context) for each in options), [])
        case "svg":
            shapes = _read_viewport(element, context)
        case "use":
            x, y = context.measure(element, "x"), context.measure(element, "y")
            context = context.transform(f"translate({x} {y})")
            shapes = _read_copy(element, context)
        case _:
            shapes = _read_figure(element, context)
    for name in ("clip-path", "mask"):
        if shapes and (window := find_target(element.get(name, ""), context.by_id)) is not None:
            shapes = areas.clip(shapes, _read_window(window, context))
    return shapes


def _read_children(element: Element, context: _Context) -> list[Shape]:
    return [shape for child in element for shape in _read(child, context)]


def _read_copy(use: Element, context: _Context) -> list[Shape]:
    if (target := find_target(use.get("href", ""), context.by_id)) is None:
        return []
    if target.tag in ("symbol", "svg"):
        size = {name: value for name, value in use.items() if name in ("width", "height")}
        children, target = list(target), Element("svg", target.attrib | size)
        target.extend(children)
    return _read(target, context)


def _read_viewport(element: Element, context: _Context) -> list[Shape]:
    x, y = (context.measure(element, name) for name in ("x", "y"))
    width, height = (context.measure(element, name, "100%") for name in ("width", "height"))
    view = read_numbers(element.get("viewBox", "")) or [0, 0, width, height]
    fit = element.get("preserveAspectRatio")
    steps = Viewbox.viewbox_transform(x, y, width, height, *view, fit)
    shapes = _read_children(element, replace(context.transform(steps), viewport=(view[2], view[3])))
    if element.get("overflow") in ("visible", "auto"):
        return shapes
    return areas.clip(
        shapes, _transform_area(shapely.box(x, y, x + width, y + height), context.matrix)
    )


def _read_window(element: Element, context: _Context) -> Area:
    """Returns what a clip path lets through, or a mask in black and white."""
    context = replace(context, style={}, in_clip_path=element.tag == "clipPath").enter(element)
    goes_by_lightness = element.tag == "mask" and element.get("mask-type") != "alpha"
    window = shapely.Polygon()
    for shape in _read_children(element, context):
        hides = goes_by_lightness and max(channels(shape.colour)) < 128
        window = (shapely.difference if hides else shapely.union)(window, areas.cover(shape))
    return window


def _read_figure(element: Element, context: _Context) -> list[Shape]:
    style = context.style
    if style.get("visibility") in ("hidden", "collapse"):
        return []
    if not (outline := read_outline(element, context.measure)):
        return []
    path = _transform_path(outline, context.matrix)
    if context.in_clip_path:
        return [_fill(path, "#000000", style.get("clip-rule"))]
    shapes = []
    if colour := _read_colour("fill", "#000000", context):
        shapes.append(_fill(path, colour, style.get("fill-rule")))
    if colour := _read_colour("stroke", "none", context):
        order = f"{style.get('paint-order')} fill stroke"
        place = len(shapes) if order.index("fill") < order.index("stroke") else 0
        shapes.insert(place, _stroke(outline, colour, context))
    return [shape for shape in shapes if shape.path]


def _transform_path(path: Path, matrix: Any) -> Path:
    a, b, c, d, e, f = matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
    return tuple(
        (
            step[0],
            *(n for x, y in paths.points(step) for n in (a * x + c * y + e, b * x + d * y + f)),
        )
        for step in path
    )


def _read_colour(name: str, default: str, context: _Context) -> str | None:
    paint = context.style.get(name, default)
    if paint.startswith("url("):
        paint = _read_first_stop(paint, context.by_id) or paint.rpartition(" ")[2]
    if paint == "currentColor":
        paint = context.style.get("color", "#000000")
    is_clear = paint[7:] == "00" or _is_zero(context.style.get(f"{name}-opacity", "1"))
    return paint[:7] if paint.startswith("#") and not is_clear else None


def _read_first_stop(link: str, by_id: dict[str, Element]) -> str | None:
    """Inkscape writes a swatch as a gradient of one colour, which links to its stops."""
    if (gradient := find_target(link, by_id)) is None:
        return None
    if (stop := gradient.find("stop")) is None:
        return _read_first_stop(gradient.get("href", ""), by_id)
    return stop.get("stop-color", "#000000")


def _is_zero(opacity: str) -> bool:
    return read_numbers(opacity) == [0]


def _fill(path: Path, colour: str, rule: str | None) -> Shape:
    # A single straight line fills nothing, and must not add to the logo's size.
    path = paths.join_paths(each for each in paths.contours(path) if _count_points(each) > 2)
    return Shape(areas.convert_even_odd(path) if rule == "evenodd" else path, colour)


def _count_points(contour: Path) -> int:
    return len({spot for step in contour for spot in paths.points(step)})


def _stroke(outline: Path, colour: str, context: _Context) -> Shape:
    """A scene's own strokes are round, whole and even in width. Any other becomes a fill."""
    style, matrix = context.style, context.matrix
    scale = math.sqrt(abs(matrix.determinant))

    def measure(text: str) -> float:
        return scale * read_length(text, math.hypot(*context.viewport) / math.sqrt(2))

    pen = areas.Pen(
        measure(style.get("stroke-width", "1")),
        style.get("stroke-linecap", "butt"),
        style.get("stroke-linejoin", "miter"),
        float(style.get("stroke-miterlimit", 4)),
        [
            abs(measure(each))
            for each in style.get("stroke-dasharray", "").replace(",", " ").split()
        ],
        measure(style.get("stroke-dashoffset", "0")),
    )
    if pen.width <= 0:
        return Shape((), colour)
    is_even = math.isclose(math.hypot(matrix.a, matrix.b, matrix.c, matrix.d), scale * math.sqrt(2))
    looks_round = pen.cap == pen.join == "round" or pen.width < _HAIRLINE
    if is_even and looks_round and not any(pen.dashes):
        return Shape(_transform_path(outline, matrix), colour, pen.width)
    # The path is stroked before it is stretched or slanted, as the pen is too.
    area = areas.stroke(_transform_path(outline, Matrix.scale(scale)), pen)
    return Shape(areas.outline(_transform_area(area, Matrix.scale(1 / scale) * matrix)), colour)


def _transform_area(area: Area, matrix: Any) -> Area:
    numbers = matrix.a, matrix.c, matrix.b, matrix.d, matrix.e, matrix.f
    return shapely.affinity.affine_transform(area, numbers)
