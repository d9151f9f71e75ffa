"""The versioned list of tiles."""

import json
from typing import BinaryIO

import numpy as np

from ..base.running import track
from ..base.vocabulary import JSON_FORMAT
from ..draw.scene import Scene
from ..tiling.tiles import CORNERS
from .registry import Traits

_TILE = ',\n  {"row": %d, "col": %d, "notch": "%s", "level": %s%s, "fill": "%s"}'
_RUN = 50_000


@Traits(media_type="application/json", kind="data", steps="pages", sizes=True, max_cells=4_200_000)
def write_json(scene: Scene, stream: BinaryIO) -> None:
    board = scene.pages[-1].boards[0]
    tiling, mixed = board.tiling, board.arrangement.mixed
    head: dict[str, object] = {"format": JSON_FORMAT, "version": 1, "rows": tiling.rows}
    head |= {"cols": tiling.cols, "holes": tiling.holes}
    if mixed and board.arrangement.focal_point != board.arrangement.focus:
        head["toward"] = board.arrangement.focal_point
    if (mask := tiling.region) is not None and not mask.all():
        head["region"] = [row.tobytes().decode() for row in np.where(mask, b"#", b".")]
    if tiling.trimmed:
        head["trimmed"] = tiling.trimmed
    if mixed or head.keys() & {"region", "trimmed"}:
        head["version"] = 2
    if tiling.repeats:  # The file holds the unit, however many copies the page has.
        head |= {"version": 3, "repeats": True}
    elif board.cropped:
        head["window"] = board.window._asdict()
    stream.write(json.dumps(head)[:-1].encode() + b',\n "tiles": [')

    if tiling.repeats:
        tiles, indices = board.arrangement.all(), board.colouring.in_order()
    else:
        tiles, indices = board.colouring.within(board.window)  # Always the finished tiling.
    order = np.argsort(board.arrangement.positions(tiles))
    notches, fills = np.array(CORNERS, object), np.array(board.fills, object)
    levels = np.array(["null", *range(1, 256)], object)
    starts = range(0, len(order), _RUN)
    for start in track(starts, len(starts)):
        run = order[start : start + _RUN]
        some = tiles[run]
        scales = np.full(len(run), "", object)
        if mixed:
            scales[:] = [f', "scale": {scale}' for scale in some.scales.tolist()]
        named = notches[some.notch], levels[some.level], scales, fills[indices[run]]
        columns = some.row, some.col, *named
        text = _TILE * len(run) % tuple(np.column_stack(columns).ravel())
        stream.write(text[start == 0 :].encode())
    stream.write(b"\n ]}\n")
