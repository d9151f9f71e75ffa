"""Reads and checks a tiling, holds it to a region, and recognises Golomb's."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..base.errors import NoTilingError, locate_errors, warn
from ..base.reuse import reusable
from ..base.vocabulary import ORDERS, count_of
from ..solving.golomb import golomb, is_golomb_size
from ..tiling.arrangement import Listed
from ..tiling.tiles import ELBOW, Array
from ..tiling.tiling import Tiling, arrangement_of
from .boards.sources import report_on
from .checking.report import Report, within
from .regions import read_region


def check_tiling(source: Any, board: int | None, region: Any, empty: str | None = None) -> Report:
    report = report_on(source, board, region is not None, empty)
    if region is not None:
        report = within(report, _mask_to_check(region, report.tiling), report.tiling.trimmed)
    return replace(report, tiling=_recognise_golomb(report.tiling)) if report.valid else report


@reusable
def read_tiling(source: Any, board: int | None, region: Any) -> Tiling:
    report = check_tiling(source, board, region)
    for note in report.notes:
        warn(note)
    if report.faults:
        raise NoTilingError(
            f"the tiling has {count_of(len(report.faults), 'fault')} ('tilerender check' lists and "
            f"draws them, and --pieces any draws other shapes); the first is {report.faults[0]}"
        )
    return report.tiling


def _mask_to_check(region: Any, tiling: Tiling) -> Array | None:
    if isinstance(region, str | Path) and str(region) == "auto":
        return tiling.region
    with locate_errors("region"):
        found = read_region(region, None)
        if found.traced:  # A picture becomes as many cells as the tiling has.
            found = read_region(region, (tiling.rows, tiling.cols))
    return found.mask


def _recognise_golomb(tiling: Tiling) -> Tiling:
    """Returns Golomb's tiling, with its levels and steps, if that is what was read."""
    listed = arrangement_of(tiling)
    square = is_golomb_size(tiling.rows, tiling.cols) and len(tiling.holes) == 1
    if not isinstance(listed, Listed) or listed.mixed or listed.region or not square:
        return tiling
    first, last = (golomb(tiling.rows, tiling.holes[0], order) for order in ORDERS)
    ours = first.all()
    positions = tiling.grid()[ours.square(ELBOW)] - 1  # Of their tile at each of our elbows.
    found = listed.all()[positions]
    if ((found.row != ours.row) | (found.col != ours.col) | (found.notch != ours.notch)).any():
        return tiling
    for candidate in (first, last):
        if np.array_equal(candidate.positions(ours), positions):
            return Tiling(candidate)
    return tiling if listed.ordered else Tiling(first)
