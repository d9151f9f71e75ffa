"""A tiling that the user gives, to be read and checked in place of solving one."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..model.arrangement import Arrangement, Listed
from ..model.errors import InputError, NoTilingError, locate_errors, warn
from ..model.reuse import reusable
from ..model.tiles import ELBOW, Array
from ..model.tiling import Tiling, arrangement_of
from ..model.vocabulary import ORDERS, count_of
from ..solvers.golomb import golomb, is_golomb_size

if TYPE_CHECKING:
    from ..checking.report import Report


class GivenTiling(NamedTuple):
    source: Any  # A Tiling, or anything that `check_tiling` takes.
    board: int | None
    region: Any
    order: str | None
    blank: bool
    repeat: bool = False  # The user expects it to be a repeat.

    def forecast(self) -> None:
        """Nothing is known of it until it is read."""

    def solve(self) -> Arrangement:
        tiling = self.source
        if not isinstance(tiling, Tiling):
            tiling = read_tiling(self.source, self.board, self.region)
        arrangement = arrangement_of(tiling)
        if self.repeat and not arrangement.repeats:
            raise InputError("repeat: this tiling is not one; give a size in its place")
        if arrangement.recursion and self.order:
            arrangement = golomb(tiling.rows, tiling.holes[0], self.order)
        return arrangement.without_tiles() if self.blank else arrangement


def check_tiling(source: Any, board: int | None, region: Any, empty: str | None = None) -> "Report":
    from ..checking.report import within
    from ..reading.sources import report_on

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
    from .masks import read_region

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
