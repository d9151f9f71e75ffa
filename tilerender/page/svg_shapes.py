"""Takes the flat fills and strokes of an SVG from svgelements, as shapes.

Whatever else the file holds is passed over, so the result must be compared with its picture.
"""

import io
import math
from collections.abc import Iterator
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import shapely
import shapely.affinity
import svgelements
from svgelements import Matrix

from ..colours.values import channels
from ..draw import areas
from ..draw.items import Shape
from ..geometry import paths
from ..geometry.paths import Path
from ..readers.svg.document import find_target, index_by_id
from ..readers.svg.drawing import read_length, read_numbers
from ..tiling.region import Area

_HAIRLINE = 1  # In pixels. The ends and corners of a thinner line are too small to see.
_FIGURES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_KEPT = ("fill", "stroke", "color", "visibility", "paint-order", "clip-rule", "transform")
_ACROSS, _DOWN = (
    ("x", "cx", "x1", "x2", "r", "rx", "width"),
    ("y", "cy", "y1", "y2", "ry", "height"),
)
_WINDOW = "data-window"  # It marks a group that clips the next one, and says how.


def read_shapes(root: Element) -> list[Shape]:
    """The root is a `Drawing`'s frame, and the shapes are in its pixels."""
    plain = Element("svg")
    plain.extend(_simplify(root, index_by_id(root), (0, 0)))
    return _read(svgelements.SVG.parse(io.BytesIO(tostring(plain)), reify=False))


def _simplify(
    element: Element, by_id: dict[str, Element], view: tuple[float, float]
) -> list[Element]:
    """Returns it as plain groups and figures, or nothing if it is not drawn. svgelements knows no
    symbols, masks or switches, and loses track of the viewport after a nested one."""
    is_drawn = element.tag in (*_FIGURES, "g", "a", "switch", "svg", "use")
    if not is_drawn or element.get("display") == "none" or _is_zero(element.get("opacity", "1")):
        return []
    outer = Element("g", _keep_paint(element, by_id))
    windows = [find_target(element.get(name, ""), by_id) for name in ("clip-path", "mask")]
    box = {
        name: read_length(element.get(name, "100%"), view[name in _DOWN])
        for name in (*_ACROSS, *_DOWN)
        if name in element.attrib or (element.tag == "svg" and name in ("width", "height"))
    }
    inner, children, x, y = Element("g"), list(element), box.get("x", 0), box.get("y", 0)
    if element.tag in _FIGURES:
        data = {name: value for name, value in element.items() if name in ("d", "points")}
        inner, children = Element(element.tag, data | {n: str(v) for n, v in box.items()}), []
    elif element.tag == "switch":
        children = [child for child in children if "requiredExtensions" not in child.attrib][:1]
    elif element.tag == "use":
        outer.set("transform", f"{outer.get('transform', '')} translate({x} {y})")
        children = _copy_target(element, by_id)
    elif element.tag == "svg" and element.get("overflow") not in ("visible", "auto"):
        windows.append(frame := Element("clipPath"))
        SubElement(frame, "rect", {name: str(value) for name, value in box.items()})
    for window in (window for window in windows if window is not None):
        kind = "clip" if window.tag != "mask" else window.get("mask-type", "luminance")
        paint = {"fill": "#000000", "stroke": "none"} | _keep_paint(window, by_id)
        group = SubElement(outer, "g", paint | {_WINDOW: kind})
        group.extend(part for child in window for part in _simplify(child, by_id, view))
    if element.tag == "svg":
        port = x, y, box["width"], box["height"]
        shown = read_numbers(element.get("viewBox", "")) or [0, 0, *port[2:]]
        fit, view = element.get("preserveAspectRatio"), (shown[2], shown[3])
        inner.set("transform", svgelements.Viewbox.viewbox_transform(*port, *shown, fit))
    inner.extend(part for child in children for part in _simplify(child, by_id, view))
    outer.append(inner)
    return [outer]


def _copy_target(use: Element, by_id: dict[str, Element]) -> list[Element]:
    if (target := find_target(use.get("href", ""), by_id)) is None:
        return []
    if target.tag not in ("symbol", "svg"):
        return [target]
    size = {name: value for name, value in use.items() if name in ("width", "height")}
    copy = Element("svg", target.attrib | size)
    copy.extend(target)
    return [copy]


def _keep_paint(element: Element, by_id: dict[str, Element]) -> dict[str, str]:
    kept = {n: value for n, value in element.items() if n.startswith(_KEPT) and value != "inherit"}
    for name in ("fill", "stroke"):
        if (paint := kept.get(name, "")).startswith("url("):
            kept[name] = _read_first_stop(paint, by_id) or paint.rpartition(" ")[2]
    return kept


def _read_first_stop(link: str, by_id: dict[str, Element]) -> str | None:
    """Inkscape writes a swatch as a gradient of one colour, which links to its stops."""
    if (gradient := find_target(link, by_id)) is None:
        return None
    if (stop := gradient.find("stop")) is None:
        return _read_first_stop(gradient.get("href", ""), by_id)
    return stop.get("stop-color", "#000000")


def _read(node: Any) -> list[Shape]:
    if isinstance(node, svgelements.Shape):
        return _read_figure(node)
    windows = [child for child in node if _WINDOW in child.values["attributes"]]
    shapes = [shape for child in node[len(windows) :] for shape in _read(child)]
    for window in windows if shapes else ():
        shapes = areas.clip(shapes, _read_window(window))
    return shapes


def _read_window(group: Any) -> Area:
    """Returns what a clip path lets through, or a mask in black and white."""
    window = shapely.Polygon()
    for shape in _read(group):
        hides = group.values[_WINDOW] == "luminance" and max(channels(shape.colour)) < 128
        window = (shapely.difference if hides else shapely.union)(window, areas.cover(shape))
    return window


def _read_figure(figure: Any) -> list[Shape]:
    style = figure.values
    contours = paths.contours(tuple(_list_steps(figure)))
    outline = paths.join_paths(contour for contour in contours if len(contour) > 1)
    if not outline or style.get("visibility") in ("hidden", "collapse"):
        return []
    path = _transform_path(outline, figure.transform)
    if style.get(_WINDOW) == "clip":
        return [_fill(path, "#000000", style.get("clip-rule"))]
    shapes = []
    if colour := _read_colour("fill", style):
        shapes.append(_fill(path, colour, style.get("fill-rule")))
    if colour := _read_colour("stroke", style):
        order = f"{style.get('paint-order')} fill stroke"
        place = len(shapes) if order.index("fill") < order.index("stroke") else 0
        shapes.insert(place, _stroke(outline, colour, style, figure.transform))
    return [shape for shape in shapes if shape.path]


def _list_steps(figure: Any) -> Iterator[paths.Step]:
    """In a scene every contour starts with a move, where an SVG may draw on after closing one."""
    is_closed = False
    for part in figure.segments(transformed=False):
        if is_closed and not isinstance(part, svgelements.Move):
            yield "M", *part.start
        is_closed = isinstance(part, svgelements.Close)
        if isinstance(part, svgelements.Arc) and part.sweep:
            for curve in part.as_cubic_curves(math.ceil(abs(part.sweep) / (math.pi / 4))):
                yield "C", *curve.control1, *curve.control2, *curve.end
        elif isinstance(part, svgelements.CubicBezier):
            yield "C", *part.control1, *part.control2, *part.end
        elif isinstance(part, svgelements.QuadraticBezier):
            first, second = ((end + part.control * 2) * (1 / 3) for end in (part.start, part.end))
            yield "C", *first, *second, *part.end
        else:
            letter = "M" if isinstance(part, svgelements.Move) else "L"
            yield ("Z",) if is_closed else (letter, *part.end)


def _transform_path(path: Path, matrix: Any) -> Path:
    moved = (map(matrix.point_in_matrix_space, paths.points(step)) for step in path)
    return tuple((step[0], *chain(*points)) for step, points in zip(path, moved, strict=True))


def _read_colour(name: str, style: dict[str, str]) -> str | None:
    paint = "#000000" if style[name] == "black" else style[name]  # That is svgelements' default.
    is_clear = paint[7:] == "00" or _is_zero(style.get(f"{name}-opacity", "1"))
    return paint[:7] if paint.startswith("#") and not is_clear else None


def _is_zero(opacity: str) -> bool:
    return read_numbers(opacity) == [0]


def _fill(path: Path, colour: str, rule: str | None) -> Shape:
    # A single straight line fills nothing, and must not add to the logo's size.
    path = paths.join_paths(each for each in paths.contours(path) if _count_points(each) > 2)
    return Shape(areas.convert_even_odd(path) if rule == "evenodd" else path, colour)


def _count_points(contour: Path) -> int:
    return len({spot for step in contour for spot in paths.points(step)})


def _stroke(outline: Path, colour: str, style: dict[str, str], matrix: Any) -> Shape:
    """A scene's own strokes are round, whole and even in width. Any other becomes a fill."""
    scale = math.sqrt(abs(matrix.determinant))
    dashes = style.get("stroke-dasharray", "").replace(",", " ").split()
    pen = areas.Pen(
        scale * read_length(style.get("stroke-width", "1")),
        style.get("stroke-linecap", "butt"),
        style.get("stroke-linejoin", "miter"),
        float(style.get("stroke-miterlimit", 4)),
        [scale * abs(read_length(dash)) for dash in dashes],
        scale * read_length(style.get("stroke-dashoffset", "0")),
    )
    if pen.width <= 0:
        return Shape((), colour)
    is_even = math.isclose(math.hypot(matrix.a, matrix.b, matrix.c, matrix.d), scale * math.sqrt(2))
    looks_round = pen.cap == pen.join == "round" or pen.width < _HAIRLINE
    if is_even and looks_round and not any(pen.dashes):
        return Shape(_transform_path(outline, matrix), colour, pen.width)
    # The path is stroked before it is stretched or slanted, as the pen is too.
    area = areas.stroke(_transform_path(outline, Matrix.scale(scale)), pen)
    rest = Matrix.scale(1 / scale) * matrix
    area = shapely.affinity.affine_transform(area, (rest.a, rest.c, rest.b, rest.d, rest.e, rest.f))
    return Shape(areas.outline(area), colour)
