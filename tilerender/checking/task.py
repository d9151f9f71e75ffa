"""Holds a tiling against the board that the task asked for."""

from dataclasses import replace

from ..model.arrangement import Listed
from ..model.tiling import Tiling, arrangement_of
from ..model.window import Cell
from .report import UNCOVERED, Fault, Report


class HoleFault(Fault):
    """Its cells are where a hole is and should not be, or the other way round."""


def hold_to_task(
    report: Report, sides: tuple[int, int] | None, holes: tuple[Cell, ...] | None, of_region: bool
) -> Report:
    """None asks for no size or hole in particular."""
    found = report.tiling.rows, report.tiling.cols
    if sides and found != sides:
        wrong = "the board is {} x {}, but the task's is {} x {}".format(*found, *sides)
        return replace(report, faults=(Fault((), wrong), *report.faults))
    if sides and not of_region and report.tiling.region is not None:
        wrong = "the board is a region, but the task's is a whole rectangle"
        return replace(report, faults=(Fault((), wrong), *report.faults))
    if holes is None and sides and len(report.tiling.holes) > 1:
        wrong = f"there are {len(report.tiling.holes):,} holes, and the task names none"
        return replace(report, faults=(HoleFault(report.tiling.holes, wrong), *report.faults))
    return report if holes is None else _hold_to_holes(report, holes)


def _hold_to_holes(report: Report, wanted: tuple[Cell, ...]) -> Report:
    """A reader takes one cell as the hole, and finds fault with the others that the task names."""
    holes, faults, named = list(report.tiling.holes), [], set(wanted)
    for fault in report.faults:
        if fault.message == UNCOVERED and named.intersection(fault.cells):
            holes += named.intersection(fault.cells)
            rest = tuple(cell for cell in fault.cells if cell not in named)
            faults += [Fault(rest, UNCOVERED)] if rest else []
        elif fault.message.startswith("a piece of") and named.issuperset(fault.cells):
            holes += fault.cells
        else:
            faults.append(fault)
    stray, covered = sorted(set(holes) - named), sorted(named - set(holes))
    if stray and covered:
        places = " ".join(f"{row},{col}" for row, col in covered)
        faults.insert(0, HoleFault(tuple(stray), f"a hole that should be at {places}"))
    elif stray:
        faults.insert(0, HoleFault(tuple(stray), "a hole that the task does not have"))
    elif covered:
        faults.insert(0, HoleFault(tuple(covered), "a covered cell that should be a hole"))
    tiling = report.tiling
    if len(holes) > len(tiling.holes) and isinstance(listed := arrangement_of(tiling), Listed):
        tiling = Tiling(replace(listed, holes=tuple(sorted(set(holes)))))
    return replace(report, tiling=tiling, faults=tuple(faults))
