"""Reads the flat fills and strokes of an SVG as shapes. Skia strokes and clips their paths.

Whatever else the file holds is passed over, so the result must be compared with its picture.
"""

import math
from itertools import chain
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement

import pathops
from fontTools.svgLib.path import PathBuilder, parse_path
from pathops import LineCap, LineJoin, PathOp, PathVerb
from svgelements import Matrix, Viewbox

from ..colours.values import Colour, channels
from ..draw.items import Shape
from ..geometry.paths import Box, Path, Step, enclose, place_path
from ..readers.svg.document import find_target, index_by_id
from ..readers.svg.drawing import read_length, read_numbers

_FINER = 8  # Skia is exact only to a part of its unit, so that is made so much less than a pixel.
_MOST_STEPS = 30_000  # Skia may take minutes to tell inside from outside in a longer path.
_FIGURES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_INHERITED = ("fill", "stroke", "color", "visibility", "paint-order", "clip-rule")
_ACROSS = ("x", "cx", "x1", "x2", "r", "rx", "width")
_DOWN = ("y", "cy", "y1", "y2", "ry", "height")
_CAPS = {"round": LineCap.ROUND_CAP, "square": LineCap.SQUARE_CAP}
_JOINS = {"round": LineJoin.ROUND_JOIN, "bevel": LineJoin.BEVEL_JOIN}
_LETTERS = {PathVerb.MOVE: "M", PathVerb.LINE: "L", PathVerb.CLOSE: "Z"}

_Area = Any  # One of Skia's paths, which is filled.


class _Coat(NamedTuple):
    area: _Area
    shape: Shape  # It is the same area, or the line whose stroke that is.


class _Context(NamedTuple):
    """What an element takes from those round it."""

    by_id: dict[str, Element]
    style: dict[str, str]
    matrix: Any
    view: tuple[float, float] = (0, 0)  # Percentages are shares of this width and height.
    is_clip: bool = False

    def enter(self, element: Element, *transforms: str) -> "_Context":
        own = {n: v for n, v in element.items() if n.startswith(_INHERITED) and v != "inherit"}
        matrix = Matrix(" ".join([element.get("transform", ""), *transforms])) * self.matrix
        return self._replace(style=self.style | own, matrix=matrix)


def read_shapes(root: Element) -> tuple[list[Shape], Box]:
    """Returns them with the box round their ink, in pixels. The root is a `Drawing`'s frame."""
    coats = _read(root, _Context(index_by_id(root), {}, Matrix.scale(_FINER)))
    # A single straight line fills nothing, and must not add to the logo's size.
    bounds = (each.bounds for area, _ in coats for each in area.contours if each.points[2:])
    ink = enclose([Box(left, top, right - left, low - top) for left, top, right, low in bounds])
    shapes = [shape for area, shape in coats if area.points[2:]]
    return shapes, ink.placed(1 / _FINER, 0, 0)


def _read(element: Element, outer: _Context) -> list[_Coat]:
    is_drawn = element.tag in (*_FIGURES, "g", "a", "switch", "svg", "use")
    if not is_drawn or element.get("display") == "none" or _is_zero(element.get("opacity", "1")):
        return []
    box = {
        name: read_length(element.get(name, "100%"), outer.view[name in _DOWN])
        for name in (*_ACROSS, *_DOWN)
        if name in element.attrib or (element.tag == "svg" and name in ("width", "height"))
    }
    x, y, children = box.get("x", 0), box.get("y", 0), list(element)
    windows = [find_target(element.get(name, ""), outer.by_id) for name in ("clip-path", "mask")]
    context = inner = outer.enter(element, f"translate({x} {y})" if element.tag == "use" else "")
    if element.tag == "switch":
        children = [child for child in children if "requiredExtensions" not in child.attrib][:1]
    elif element.tag == "use":
        children = _copy_target(element, outer.by_id)
    elif element.tag == "svg":
        port = x, y, box["width"], box["height"]
        shown = read_numbers(element.get("viewBox", "")) or [0, 0, *port[2:]]
        fit = Viewbox.viewbox_transform(*port, *shown, element.get("preserveAspectRatio"))
        inner = outer.enter(element, fit)._replace(view=(shown[2], shown[3]))
        if element.get("overflow") not in ("visible", "auto"):
            windows.append(frame := Element("clipPath"))
            SubElement(frame, "rect", {name: str(value) for name, value in box.items()})
    coats = _paint(_trace(element, box), context) if element.tag in _FIGURES else []
    coats += (coat for child in children for coat in _read(child, inner))
    for window in (_read_window(each, context) for each in windows if each is not None):
        coats = [_clip(coat, window) for coat in coats]
    return coats


def _copy_target(use: Element, by_id: dict[str, Element]) -> list[Element]:
    if (target := find_target(use.get("href", ""), by_id)) is None:
        return []
    if target.tag not in ("symbol", "svg"):
        return [target]
    size = {name: value for name, value in use.items() if name in ("width", "height")}
    copy = Element("svg", target.attrib | size)
    copy.extend(target)
    return [copy]


def _read_window(window: Element, context: _Context) -> _Area:
    """Returns what a clip path lets through, or a mask in black and white."""
    context = context._replace(style={}, is_clip=window.tag != "mask").enter(window)
    is_by_light = not context.is_clip and window.get("mask-type") != "alpha"
    shown = pathops.Path()
    for area, shape in (coat for child in window for coat in _read(child, context)):
        hides = is_by_light and max(channels(shape.colour)) < 128
        shown = pathops.op(shown, area, PathOp.DIFFERENCE if hides else PathOp.UNION)
    return shown


def _clip(coat: _Coat, window: _Area) -> _Coat:
    """A shape that lies well within the window stays as it was written."""
    left, top, right, low = coat.area.bounds
    box = _trace(Element("rect"), {"x": left, "y": top, "width": right - left, "height": low - top})
    if not pathops.op(box, window, PathOp.DIFFERENCE).points:
        return coat
    inside = pathops.op(coat.area, window, PathOp.INTERSECTION, fix_winding=False)
    return _fill(inside, coat.shape.colour, "evenodd")


def _trace(figure: Element, box: dict[str, float]) -> _Area:
    if figure.tag == "rect":  # fontTools would let the corners overlap.
        rx, ry = box.get("rx", box.get("ry", 0)), box.get("ry", box.get("rx", 0))
        box = box | {"rx": min(rx, box["width"] / 2), "ry": min(ry, box["height"] / 2)}
    data = {name: value for name, value in figure.items() if name in ("d", "points")}
    builder, path = PathBuilder(), pathops.Path()
    builder.add_path_from_element(Element(figure.tag, data | {n: str(v) for n, v in box.items()}))
    parse_path("".join(builder.paths), path.getPen())
    return path


def _paint(path: _Area, context: _Context) -> list[_Coat]:
    style, matrix = context.style, context.matrix
    if style.get("visibility") in ("hidden", "collapse"):
        return []
    area = _transform(path, matrix)
    if context.is_clip:
        return [_fill(area, "#000000", style.get("clip-rule"))]
    coats = []
    if colour := _read_colour("fill", context):
        coats.append(_fill(area, colour, style.get("fill-rule")))
    if (colour := _read_colour("stroke", context)) and read_length(style.get("stroke-width", "1")):
        order = f"{style.get('paint-order')} fill stroke"
        place = len(coats) if order.index("fill") < order.index("stroke") else 0
        coats.insert(place, _stroke(path, colour, style, matrix))
    return coats


def _read_colour(name: str, context: _Context) -> Colour | None:
    paint = context.style.get(name, "#000000" if name == "fill" else "none")
    # Inkscape writes a swatch as a gradient of one colour, which links to its stops.
    while paint[:1] != "#" and (gradient := find_target(paint, context.by_id)) is not None:
        stops = [stop.get("stop-color", "#000000") for stop in gradient.iter("stop")]
        paint = stops[0] if stops else f"url({gradient.get('href')})"
    if paint == "currentColor":
        paint = context.style.get("color", "#000000")
    is_clear = paint[7:] == "00" or _is_zero(context.style.get(f"{name}-opacity", "1"))
    return paint[:7] if paint.startswith("#") and not is_clear else None


def _is_zero(opacity: str) -> bool:
    return read_numbers(opacity) == [0]


def _fill(area: _Area, colour: Colour, rule: str | None = None) -> _Coat:
    """A scene fills by the non-zero rule alone."""
    if rule == "evenodd":
        area.fillType = pathops.FillType.EVEN_ODD
        apart = pathops.simplify(area, fix_winding=False, keep_starting_points=False)
        area = pathops.simplify(apart) if len(apart.verbs) <= _MOST_STEPS else area
    return _Coat(area, Shape(_as_path(area), colour))


def _stroke(path: _Area, colour: Colour, style: dict[str, str], matrix: Any) -> _Coat:
    """A scene's own strokes are round, whole and even in width. Any other becomes a fill."""
    scale = math.sqrt(abs(matrix.determinant))
    width = scale * read_length(style.get("stroke-width", "1"))
    cap, join = style.get("stroke-linecap", ""), style.get("stroke-linejoin", "")
    lengths = style.get("stroke-dasharray", "").replace(",", " ").split()
    dashes = [scale * read_length(length) for length in lengths]
    # The path is stroked before it is stretched or slanted, as the pen is too.
    area = _transform(path, Matrix.scale(scale))
    area.stroke(
        width,
        _CAPS.get(cap, LineCap.BUTT_CAP),
        _JOINS.get(join, LineJoin.MITER_JOIN),
        float(style.get("stroke-miterlimit", 4)),
        2 * dashes if any(dashes) else None,
        scale * read_length(style.get("stroke-dashoffset", "0")),
    )
    if len(area.verbs) > 10 * _MOST_STEPS:
        raise ValueError("too many dashes to keep as shapes")
    area.convertConicsToQuads()
    area = _transform(area, Matrix.scale(1 / scale) * matrix)
    is_even = math.isclose(math.hypot(matrix.a, matrix.b, matrix.c, matrix.d), scale * math.sqrt(2))
    looks_round = cap == join == "round" or width < _FINER  # A hairline's ends do not show.
    if is_even and looks_round and not any(dashes):
        return _Coat(area, Shape(_as_path(_transform(path, matrix)), colour, width / _FINER))
    return _fill(area, colour)


def _transform(path: _Area, matrix: Any) -> _Area:
    return path.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _as_path(area: _Area) -> Path:
    steps: list[Step] = []
    for verb, points in area:
        if verb == PathVerb.QUAD:
            (x, y), end = points
            points = (*(((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in (steps[-1][-2:], end)), end)
        steps.append((_LETTERS.get(verb, "C"), *chain(*points)))
    return place_path(tuple(steps), 1 / _FINER, 0, 0)
