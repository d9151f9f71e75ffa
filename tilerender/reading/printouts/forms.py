"""Tells which form a text is in: our JSON, a drawing, a list of tiles or a grid of labels."""

import re
from contextlib import suppress

from ...checking.pieces import assemble
from ...checking.report import Report, sound_share
from ...model.errors import InputError
from ...model.vocabulary import JSON_FORMAT
from ..lengths import refuse_endless_row
from ..masks import looks_like_a_mask
from ..tiling_json import from_json
from .drawings import wall_drawings
from .grids import boards_in
from .listings import Listing, listing_in
from .markup import without_markup

_FENCE = re.compile(r"^```\w*$", re.M)
_TILE_LIST = re.compile(r'"tiles"\s*:\s*\[')


def reports_on_text(text: str, of_region: bool) -> list[Report]:
    if JSON_FORMAT in text[:2000]:
        return [from_json(_FENCE.sub("", text))]
    refuse_endless_row(text)
    text = without_markup(text)
    if drawings := wall_drawings(text, of_region):
        return [assemble(drawing, of_region) for drawing in drawings]
    try:
        listing = listing_in(text, of_region)
    except InputError:
        if _area(grids := _grids_if_any(text, of_region)) > 4 and sound_share(grids) == 1:
            return grids
        raise
    if listing:
        return _list_or_grids(listing, text, of_region)
    if _TILE_LIST.search(text):  # Other JSON may hold a grid.
        return [from_json(_FENCE.sub("", text))]
    return _grids(text, of_region)


def _list_or_grids(listing: Listing, text: str, of_region: bool) -> list[Report]:
    taken = {line for each in listing.entries for line in range(each.line, each.last_line + 1)}
    lines = enumerate(text.split("\n"), 1)
    rest = "\n".join("" if number in taken else line for number, line in lines)
    if len(listing.entries) == 1 and len(re.findall(r"^.*\d", rest, re.M)) > 2:
        return _grids(text, of_region)  # One tile among so much else is only a remark.
    beside = _grids_if_any(rest.rstrip(), of_region)
    tiles = sum(report.tiling.tile_count for report in beside)  # Lines of input can hold one.
    if tiles > 1 or (len(listing.entries) == 1 and _area(beside) == 4 and sound_share(beside) < 1):
        return beside  # The list is only a log of how the grid was made.
    grids = [] if listing.sure else _grids_if_any(text, of_region)
    explains_all = _area(grids) >= 3 * len(listing.entries)
    is_better = explains_all and sound_share(grids) >= sound_share(listing.boards)
    return grids if is_better else listing.boards


def _grids_if_any(text: str, of_region: bool) -> list[Report]:
    with suppress(InputError):
        return _grids(text, of_region)
    return []


def _area(reports: list[Report]) -> int:
    return sum(report.tiling.rows * report.tiling.cols for report in reports)


def _grids(text: str, of_region: bool) -> list[Report]:
    if not looks_like_a_mask(text):
        return boards_in(text, of_region)
    with suppress(InputError):
        reports = boards_in(text)
        if all(report.valid for report in reports):  # A single tile, say.
            return reports
    raise InputError("this is a region with no tiles in it; to tile it, use: render --region FILE")
