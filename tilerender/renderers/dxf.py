"""DXF R12, which every cutter's software reads: polylines in millimetres."""

from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO

import numpy as np

from ..base.running import track
from ..draw.items import Shape
from ..draw.scene import Scene
from ..geometry import paths
from ..geometry.paths import Path
from ..tiling.tiles import Array
from .registry import Traits

_MILLIMETRES, _METRIC = 4, 1
_FINENESS = 2  # Curves are flattened as if a millimetre were this many pixels.
_CUT, _ENGRAVE = ("0", 1), ("ENGRAVE", 5)  # The layers' names and colours: red and blue.


@Traits(media_type="image/vnd.dxf", kind="cuts", sizes=True, engraves=True)
def write_dxf(scene: Scene, stream: BinaryIO) -> None:
    page, scale = scene.pages[0], 25.4 / scene.dpi
    header = 0, "SECTION", 2, "HEADER", 9, "$ACADVER", 1, "AC1009"
    units = 9, "$INSUNITS", 70, _MILLIMETRES, 9, "$MEASUREMENT", 70, _METRIC, 0, "ENDSEC"
    layers = _declare_layers() if any(item.role == "engraving" for item in page.items) else ()
    stream.write(_join_tags(*header, *units, *layers, 0, "SECTION", 2, "ENTITIES"))
    for item in track(page.items, len(page.items)):
        assert isinstance(item, Shape)
        layer = _ENGRAVE if item.role == "engraving" else _CUT
        for path, size, x, y in item.parts:
            template, spots = _trace_polylines(path, size * scale, *layer)
            placed = spots * (1, -1) + (x * scale, (page.height - y) * scale)
            stream.write(template % tuple((placed.round(4) + 0).ravel().tolist()))  # No -0.
    stream.write(_join_tags(0, "ENDSEC", 0, "EOF"))


def _join_tags(*tags: object) -> bytes:
    """They are pairs of a group code and a value."""
    return "".join(f"{tag}\n" for tag in tags).encode()


def _declare_layers() -> Iterator[object]:
    yield from (0, "SECTION", 2, "TABLES", 0, "TABLE", 2, "LTYPE", 70, 1)
    yield from (0, "LTYPE", 2, "CONTINUOUS", 70, 0, 3, "Solid line", 72, 65, 73, 0, 40, 0)
    yield from (0, "ENDTAB", 0, "TABLE", 2, "LAYER", 70, 2)
    for name, colour in (_CUT, _ENGRAVE):
        yield from (0, "LAYER", 2, name, 70, 0, 62, colour, 6, "CONTINUOUS")
    yield from (0, "ENDTAB", 0, "ENDSEC")


@lru_cache(maxsize=256)  # Labels share their glyphs.
def _trace_polylines(path: Path, scale: float, name: str, colour: int) -> tuple[bytes, Array]:
    """Returns their text, with blanks for the coordinates, and their corners."""
    template: list[bytes] = []
    corners = []
    start = 0, "POLYLINE", 8, name, 62, colour, 66, 1, 10, 0, 20, 0, 30, 0
    vertex = _join_tags(0, "VERTEX", 8, name, 10, "%.12g", 20, "%.12g")
    for contour in paths.contours(paths.place_path(path, scale, 0, 0)):
        closed = int(contour[-1] == ("Z",))
        spots = [step[1:] for step in contour[: len(contour) - closed]]
        if any(step[0] == "C" for step in contour):
            spots = (paths.flatten(contour[: len(spots)], _FINENESS)[0] / _FINENESS).tolist()
        end = _join_tags(0, "SEQEND", 8, name)
        template += _join_tags(*start, 70, closed), vertex * len(spots), end
        corners += spots
    return b"".join(template), np.reshape(corners, (-1, 2))
