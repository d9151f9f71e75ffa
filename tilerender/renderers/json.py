"""The versioned list of tiles."""

import json
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from ..model.progress import track
from ..model.triomino import CORNERS
from ..model.vocabulary import JSON_FORMAT, JSON_VERSION
from ..scene.items import Scene
from .registry import Traits

_TILE = ',\n  {"row": %d, "col": %d, "notch": "%s", "level": %s, "fill": "%s"}'
_RUN = 50_000


@Traits(media_type="application/json", steps="pages", picture=False, max_cells=4_200_000)
def write_json(scene: Scene, stream: BinaryIO) -> None:
    board = replace(scene.pages[-1].boards[0], select=None)  # Always the finished tiling.
    tiling = board.tiling
    head = {"format": JSON_FORMAT, "version": JSON_VERSION, "rows": tiling.rows}
    head |= {"cols": tiling.cols, "holes": tiling.holes}
    if board.window != tiling._whole:
        head["window"] = board.window._asdict()
    stream.write(json.dumps(head)[:-1].encode() + b',\n "tiles": [')

    tiles, indices = board.tiles()
    order = np.argsort(tiling._positions(tiles))
    notches, fills = np.array(CORNERS, object), np.array(board.fills, object)
    levels = np.array(["null", *range(1, 256)], object)
    starts = range(0, len(order), _RUN)
    for start in track(starts, len(starts)):
        run = order[start : start + _RUN]
        some = tiles[run]
        columns = some.row, some.col, notches[some.notch], levels[some.level], fills[indices[run]]
        text = _TILE * len(run) % tuple(np.column_stack(columns).ravel())
        stream.write(text[start == 0 :].encode())
    stream.write(b"\n ]}\n")
