"""The elements that compact and editable SVG write alike."""

import base64
from functools import lru_cache
from typing import Any, NamedTuple

from ...draw.items import Bitmap, Rules, Shape
from ...draw.scene import Scene, unknown_item
from ...geometry.paths import Box, Path, points
from ..vectors import number, path_data

Attributes = dict[str, Any]


def describe_root(scene: Scene) -> Attributes:
    width, height = sides = scene.pages[0].width, scene.pages[0].height
    size = [f"{number(s / scene.dpi * 25.4, 4)}mm" if scene.physical else number(s) for s in sides]
    return {
        "aria-label": scene.description,
        "height": size[1],
        "role": "img",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
        "viewBox": f"0 0 {number(width)} {number(height)}",
        "width": size[0],
    }


def describe_item(item: Shape | Rules | Bitmap) -> tuple[str, Attributes]:
    """Returns the name and the attributes of its element."""
    match item:
        case Shape():
            return "path", {"d": path_data(item.path)} | describe_pen(item)
        case Rules(boxes, colour):
            corners = ([number(value) for value in (*box, -box.width)] for box in boxes)
            data = "".join("M{} {}h{}v{}h{}z".format(*values) for values in corners)
            return "path", {"d": data or "M0 0", "fill": colour}
        case Bitmap(png, box):
            uri = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            return "image", describe_box(box) | {"preserveAspectRatio": "none", "xlink:href": uri}
        case _:
            unknown_item(item)


def describe_pen(shape: Shape) -> Attributes:
    if not shape.stroke:
        return {"fill": shape.colour}
    return {"fill": "none", "stroke": shape.colour, "stroke-width": number(shape.stroke)}


def describe_box(box: Box) -> Attributes:
    return dict(zip(box._fields, map(number, box), strict=True))


class Relative(NamedTuple):
    """A path's first point and the steps from there, so that one string serves every copy."""

    start: tuple[int, int]
    steps: str
    end: tuple[int, int]


@lru_cache(maxsize=1024)
def trace_relative(path: Path, units: float) -> Relative:
    if not path:
        return Relative((0, 0), "", (0, 0))
    steps = [[(round(x * units), round(y * units)) for x, y in points(step)] for step in path]
    first = opened = here = steps[0][0]
    data = []
    for (command, *_), spots in zip(path[1:], steps[1:], strict=True):
        letter = command.lower()
        moves = [value for x, y in spots for value in (x - here[0], y - here[1])]
        if letter == "l" and 0 in moves:
            letter, moves = "v" if moves[1] else "h", [sum(moves)]
        data.append(letter + " ".join(map(str, moves)).replace(" -", "-"))
        here = spots[-1] if spots else opened
        opened = here if letter == "m" else opened
    return Relative(first, "".join(data), here)
