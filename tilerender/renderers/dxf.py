"""DXF R12, which every cutter's software reads: polylines in millimetres."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from ..scene import paths
from ..scene.items import Shape
from ..scene.page import Scene
from ..scene.paths import Path
from .decimals import number
from .registry import Traits

_MILLIMETRES, _METRIC = 4, 1
_FINENESS = 10  # Curves are flattened as if a millimetre were this many pixels.


class _Layer(NamedTuple):
    name: str
    colour: int


_CUT, _ENGRAVE = _Layer("0", 1), _Layer("ENGRAVE", 5)  # In red and in blue.


@Traits(media_type="image/vnd.dxf", kind="cuts", sizes=True, engraves=True)
def write_dxf(scene: Scene, stream: BinaryIO) -> None:
    page, scale = scene.pages[0], 25.4 / scene.dpi
    # Pairs of a group code and a value.
    tags: list[object] = [0, "SECTION", 2, "HEADER", 9, "$ACADVER", 1, "AC1009"]
    tags += [9, "$INSUNITS", 70, _MILLIMETRES, 9, "$MEASUREMENT", 70, _METRIC, 0, "ENDSEC"]
    tags += _declare_layers() if any(item.role == "engraving" for item in page.items) else ()
    tags += [0, "SECTION", 2, "ENTITIES"]
    for item in page.items:
        assert isinstance(item, Shape)
        layer = _ENGRAVE if item.role == "engraving" else _CUT
        for contour in paths.contours(paths.place_path(item.path, scale, 0, 0)):
            tags += _write_polyline(contour, layer, page.height * scale)
    stream.write("".join(f"{tag}\n" for tag in (*tags, 0, "ENDSEC", 0, "EOF")).encode())


def _declare_layers() -> Iterator[object]:
    yield from (0, "SECTION", 2, "TABLES", 0, "TABLE", 2, "LTYPE", 70, 1)
    yield from (0, "LTYPE", 2, "CONTINUOUS", 70, 0, 3, "Solid line", 72, 65, 73, 0, 40, 0)
    yield from (0, "ENDTAB", 0, "TABLE", 2, "LAYER", 70, 2)
    for name, colour in (_CUT, _ENGRAVE):
        yield from (0, "LAYER", 2, name, 70, 0, 62, colour, 6, "CONTINUOUS")
    yield from (0, "ENDTAB", 0, "ENDSEC")


def _write_polyline(contour: Path, layer: _Layer, height: float) -> Iterator[object]:
    closed = int(contour[-1] == ("Z",))
    spots = [step[1:] for step in contour[: len(contour) - closed]]
    if any(step[0] == "C" for step in contour):
        spots = (paths.flatten(contour[: len(spots)], _FINENESS)[0] / _FINENESS).tolist()
    yield from (0, "POLYLINE", 8, layer.name, 62, layer.colour, 66, 1)
    yield from (10, 0, 20, 0, 30, 0, 70, closed)
    for x, y in spots:
        yield from (0, "VERTEX", 8, layer.name, 10, number(x, 4), 20, number(height - y, 4))
    yield from (0, "SEQEND", 8, layer.name)
