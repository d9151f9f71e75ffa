"""The outline of one of an SVG's paths or basic shapes."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path

from . import paths
from .paths import Path, Point


class _Recorder(BasePen):  # type: ignore[misc]
    """Notes a scene's steps. Its base class turns quadratic curves into cubic ones."""

    def __init__(self) -> None:
        super().__init__()
        self.steps: list[paths.Step] = []

    def _moveTo(self, spot: Point) -> None:
        self.steps.append(("M", *spot))

    def _lineTo(self, spot: Point) -> None:
        self.steps.append(("L", *spot))

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self.steps.append(("C", *first, *second, *end))

    def _closePath(self) -> None:
        self.steps.append(("Z",))


def read_outline(element: Element, measure: Callable[[Element, str], float]) -> Path:
    """`measure` gives the length that an attribute holds. Any other element has no outline."""
    text = _write_path_data(element, lambda name: measure(element, name))
    recorder = _Recorder()
    # In a scene every contour starts with a move, where an SVG may draw on after closing one.
    parse_path(re.sub(r"[zZ]\s*(?=[^mM\s])", "zm0 0", text), recorder)
    return paths.join_paths(each for each in paths.contours(tuple(recorder.steps)) if len(each) > 1)


def _write_path_data(element: Element, measure: Callable[[str], float]) -> str:
    match element.tag:
        case "path":
            return element.get("d", "")
        case "polyline" | "polygon" if points := element.get("points", "").strip():
            return f"M{points}Z" if element.tag == "polygon" else f"M{points}"
        case "line":
            return "M{} {} {} {}".format(*map(measure, ("x1", "y1", "x2", "y2")))
        case "circle" | "ellipse":
            names = ("r", "r") if element.tag == "circle" else ("rx", "ry")
            x, y, rx, ry = map(measure, ("cx", "cy", *names))
            arcs = (f"A{rx} {ry} 0 0 1 {end} {y}" for end in (x - rx, x + rx))
            return f"M{x + rx} {y}{''.join(arcs)}Z" if rx > 0 and ry > 0 else ""
        case "rect":
            # One radius stands for both.
            rx = measure("rx" if "rx" in element.attrib else "ry")
            ry = measure("ry" if "ry" in element.attrib else "rx")
            return _write_rectangle(*map(measure, ("x", "y", "width", "height")), rx=rx, ry=ry)
    return ""


def _write_rectangle(*box: float, rx: float, ry: float) -> str:
    x, y, width, height = box
    if width <= 0 or height <= 0:
        return ""
    if rx <= 0 or ry <= 0:
        return f"M{x} {y}h{width}v{height}H{x}Z"
    rx, ry = min(rx, width / 2), min(ry, height / 2)
    arc = f"a{rx} {ry} 0 0 1"
    return (
        f"M{x + rx} {y}H{x + width - rx}{arc} {rx} {ry}V{y + height - ry}{arc} {-rx} {ry}"
        f"H{x + rx}{arc} {-rx} {-ry}V{y + ry}{arc} {rx} {-ry}Z"
    )
