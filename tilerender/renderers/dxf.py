"""DXF R12, which every cutter's software reads: polylines in millimetres."""

from typing import BinaryIO

from ..scene.items import Shape
from ..scene.page import Scene
from .decimals import number
from .registry import Traits

_MILLIMETRES, _METRIC, _RED = 4, 1, 1


@Traits(media_type="image/vnd.dxf", kind="cuts", sizes=True)
def write_dxf(scene: Scene, stream: BinaryIO) -> None:
    page, scale = scene.pages[0], 25.4 / scene.dpi
    # Pairs of a group code and a value.
    tags: list[object] = [0, "SECTION", 2, "HEADER", 9, "$ACADVER", 1, "AC1009"]
    tags += [9, "$INSUNITS", 70, _MILLIMETRES, 9, "$MEASUREMENT", 70, _METRIC, 0, "ENDSEC"]
    tags += [0, "SECTION", 2, "ENTITIES"]
    for cut in page.items:
        assert isinstance(cut, Shape)
        closed = int(cut.path[-1] == ("Z",))
        tags += [0, "POLYLINE", 8, "0", 62, _RED, 66, 1, 10, 0, 20, 0, 30, 0, 70, closed]
        for _, x, y in cut.path[: len(cut.path) - closed]:
            at = number(x * scale, 4), number((page.height - y) * scale, 4)
            tags += [0, "VERTEX", 8, "0", 10, at[0], 20, at[1]]
        tags += [0, "SEQEND", 8, "0"]
    stream.write("".join(f"{tag}\n" for tag in (*tags, 0, "ENDSEC", 0, "EOF")).encode())
