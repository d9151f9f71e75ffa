"""Tells which form a text is in: our JSON, a drawing, a list of tiles or a grid of labels."""

import json
import re
from contextlib import suppress

import numpy as np

from ...checking.pieces import assemble
from ...checking.report import CellList, Report, measure_soundness, with_written
from ...model.arrangement import MAX_PIECE_CELLS
from ...model.errors import InputError
from ...model.triomino import Triomino
from ...model.vocabulary import JSON_FORMAT
from ..lengths import refuse_endless_row
from ..masks import looks_like_a_mask
from ..tiling_json import check_json
from .drawings import find_drawings
from .grids import find_boards
from .listings import Listing, find_listing
from .markup import strip_markup

_FENCE = re.compile(r"^```\w*$", re.M)
_TILE_LIST = re.compile(r'"tiles"\s*:\s*\[')


def check_text(text: str, of_region: bool) -> list[Report]:
    if JSON_FORMAT in text[:2000]:
        return [_check_own_json(_FENCE.sub("", text))]
    refuse_endless_row(text)
    text = strip_markup(text)
    if drawings := find_drawings(text, of_region):
        return [assemble(drawing, of_region) for drawing in drawings]
    try:
        listing = find_listing(text, of_region)
    except InputError:
        if _sum_areas(grids := _try_grids(text, of_region)) > 4 and measure_soundness(grids) == 1:
            return grids
        raise
    if listing:
        return _choose_list_or_grids(listing, text, of_region)
    if _TILE_LIST.search(text):  # Other JSON may hold a grid.
        return [check_json(_FENCE.sub("", text))]
    return _read_grids(text, of_region)


def _check_own_json(text: str) -> Report:
    """Keeps the tiles of a small faulty tiling, since its picture shows the unsound ones too."""
    report = check_json(text)
    sides = report.tiling.rows, report.tiling.cols
    if report.valid or sides[0] * sides[1] > MAX_PIECE_CELLS:
        return report
    document = json.loads(text)
    listed = [(t["row"], t["col"], t["notch"], t.get("scale", 1)) for t in document["tiles"]]
    if not listed or sum(3 * tile[-1] ** 2 for tile in listed) > 2 * MAX_PIECE_CELLS:
        return report
    tiles = [Triomino(int(r), int(c), notch, None, int(s)).cells for r, c, notch, s in listed]
    spots = np.concatenate(tiles) % sides if document.get("repeats") else np.concatenate(tiles)
    return with_written(report, CellList(spots, np.array(list(map(len, tiles)))))


def _choose_list_or_grids(listing: Listing, text: str, of_region: bool) -> list[Report]:
    taken = {line for each in listing.entries for line in range(each.line, each.last_line + 1)}
    lines = enumerate(text.split("\n"), 1)
    rest = "\n".join("" if number in taken else line for number, line in lines)
    if len(listing.entries) == 1 and len(re.findall(r"^.*\d", rest, re.M)) > 2:
        return _read_grids(text, of_region)  # One tile among so much else is only a remark.
    beside = _try_grids(rest.rstrip(), of_region)
    tiles = sum(report.tiling.tile_count for report in beside)  # Lines of input can hold one.
    if tiles > 1 or (
        len(listing.entries) == 1 and _sum_areas(beside) == 4 and measure_soundness(beside) < 1
    ):
        return beside  # The list is only a log of how the grid was made.
    grids = [] if listing.sure else _try_grids(text, of_region)
    explains_all = _sum_areas(grids) >= 3 * len(listing.entries)
    is_better = explains_all and measure_soundness(grids) >= measure_soundness(listing.boards)
    return grids if is_better else listing.boards


def _try_grids(text: str, of_region: bool) -> list[Report]:
    with suppress(InputError):
        return _read_grids(text, of_region)
    return []


def _sum_areas(reports: list[Report]) -> int:
    return sum(report.tiling.rows * report.tiling.cols for report in reports)


def _read_grids(text: str, of_region: bool) -> list[Report]:
    if not looks_like_a_mask(text):
        return find_boards(text, of_region)
    with suppress(InputError):
        reports = find_boards(text)
        if all(report.valid for report in reports):  # A single tile also looks like a mask.
            return reports
    raise InputError("this is a region with no tiles in it; to tile it, use: render --region FILE")
