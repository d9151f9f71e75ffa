"""What checking a tiling found, and how that stands against the task's board and region."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ...base.errors import InputError, LimitError
from ...base.vocabulary import count_of, write_cells
from ...tiling.arrangement import MAX_LISTED_CELLS, Listed
from ...tiling.pieces import list_parts
from ...tiling.region import Region, require_small_region
from ...tiling.tiles import Array, Tiles
from ...tiling.tiling import Tiling, arrangement_of
from ...tiling.window import Cell, Window

UNCOVERED = "uncovered"
_NUMBER = re.compile(r"-?\d{1,15}(\.\d*([eE][+-]?\d\d?)?|[eE][+-]\d\d)?")


@dataclass(frozen=True)
class Fault:
    cells: tuple[Cell, ...]
    message: str

    def __str__(self) -> str:
        return f"{self.message}: {write_cells(self.cells, 12)}" if self.cells else self.message


class HoleFault(Fault):
    """Its cells are where a hole is and should not be, or the other way round."""


class Doubt(str):
    """A note on a reading that the verdict hangs on, and that a person should look at."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells that are joined to their right or lower neighbour belong to one region."""

    names: Sequence[str]
    labels: Array  # These are indices into `names`.
    joined_right: Array
    joined_down: Array
    walled: bool  # Walls drew the regions, so each must be exactly one tile.
    bare: Array  # These are cells that a drawing leaves without a tile, or outside its outline.
    notes: tuple[str, ...] = ()  # These say what was passed over in finding it.

    @classmethod
    def of_labels(
        cls, rows: Sequence[Sequence[str]], walls: tuple[Array, Array] | None = None
    ) -> "Grid":
        require_readable_size(len(rows), len(rows[0]))
        names: dict[str, int] = {}
        spellings = dict.fromkeys(chain(*rows))
        codes = {each: names.setdefault(normalise_label(each), len(names)) for each in spellings}
        labels = np.fromiter(map(codes.get, chain(*rows)), np.int32).reshape(len(rows), -1)
        right, down = walls or (labels[:, :-1] == labels[:, 1:], labels[:-1] == labels[1:])
        return cls(list(names), labels, right, down, bool(walls), np.zeros(labels.shape, bool))

    def label_of(self, cells: Sequence[Cell]) -> str:
        """Between walls, one cell may bear the label for all."""
        return max(self.names[int(self.labels[cell])] for cell in cells)

    def list_regions(self, among: Array) -> list[tuple[Cell, ...]]:
        return list_parts(among, self.joined_right, self.joined_down)


def normalise_label(label: str) -> str:
    """A spreadsheet may write one number as 2, 2.0 or 2.0E+00. All blanks are alike."""
    label = label.strip()
    if (label.isascii() and label.isdigit()) or not _NUMBER.fullmatch(label):
        return label
    return str(int(float(label))) if float(label).is_integer() else label


class CellList(NamedTuple):
    """A list of pieces as it was written, which is kept for the picture of its faults."""

    spots: Array  # These are the cells of one piece after another.
    sizes: Array  # These say how many cells each piece has.
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Report:
    """`tiling` holds the sound tiles; where there are faults it leaves cells uncovered."""

    tiling: Tiling
    faults: tuple[Fault, ...] = ()
    shared_labels: int = 0  # This counts the pairs of edge neighbours that bear the same label.
    notes: tuple[str, ...] = ()  # These say what the reader had to decide for itself.
    _written: Grid | CellList | Tiles | None = field(default=None, compare=False, repr=False)

    @property
    def valid(self) -> bool:
        return not self.faults

    def __str__(self) -> str:
        tiling, count = self.tiling, len(self.faults)
        verdict = count_of(count, "fault") if count else "valid"
        holes = write_cells(tiling.holes) or "none"
        if tiling.trimmed:
            holes += f", {len(tiling.trimmed):,} trimmed"
        tiles = count_of(tiling.tile_count, "tile")
        kind = "a repeat" if tiling.repeats else f"hole {holes}"
        lines = [f"{verdict}: {tiling.rows} x {tiling.cols}, {tiles}, {kind}"]
        if self.shared_labels:
            lines.append(f"  pairs of touching tiles that share a label: {self.shared_labels:,}")
        return "\n".join([*lines, *(f"  {fault}" for fault in self.faults)])

    def as_dict(self) -> dict[str, Any]:
        """Returns what `tilerender check --json` prints."""
        return {
            "valid": self.valid,
            "rows": self.tiling.rows,
            "cols": self.tiling.cols,
            "holes": [list(hole) for hole in self.tiling.holes],
            **({"repeats": True} if self.tiling.repeats else {}),
            "tiles": self.tiling.tile_count,
            "shared_labels": self.shared_labels,
            "faults": [
                {"cells": [list(cell) for cell in fault.cells], "message": fault.message}
                for fault in self.faults
            ],
            "notes": list(map(str, self.notes)),
            "doubts": list_doubts(self),
        }


def list_doubts(report: Report) -> list[str]:
    return [str(note) for note in report.notes if isinstance(note, Doubt)]


def written_in(report: Report) -> Grid | CellList | Tiles | None:
    return report._written


def measure_soundness(*reports: Report) -> float:
    """Returns how much of their boards is sound tiles or a hole, which is 1 if all are valid."""
    if all(report.valid for report in reports):
        return 1
    tilings = [report.tiling for report in reports]
    sound = sum(3 * tiling.tile_count + len(tiling.holes) for tiling in tilings)
    return sound / (1 + sum(tiling.rows * tiling.cols for tiling in tilings))


def as_cells(array: Array) -> tuple[Cell, ...]:
    return tuple(zip(*array.T.tolist(), strict=True))


def require_readable_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_LISTED_CELLS:
        raise LimitError(
            f"{rows} x {cols} is past the limit of {MAX_LISTED_CELLS:,} cells for reading"
        )


def hold_to_task(
    report: Report, sides: tuple[int, int] | None, holes: tuple[Cell, ...] | None, of_region: bool
) -> Report:
    """None asks for no size or hole in particular."""
    found = report.tiling.rows, report.tiling.cols
    if sides and found != sides:
        fault = Fault((), "the board is {} x {}, but the task's is {} x {}".format(*found, *sides))
    elif sides and not of_region and report.tiling.region is not None:
        fault = Fault((), "the board is a region, but the task's is a whole rectangle")
    elif holes is None and sides and len(given := report.tiling.holes) > 1:
        fault = HoleFault(given, f"there are {len(given):,} holes, and the task names none")
    else:
        return report if holes is None else _hold_to_holes(report, holes)
    return replace(report, faults=(fault, *report.faults))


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
    if stray:
        mend = f"should be at {write_cells(covered)}" if covered else "the task does not have"
        faults.insert(0, HoleFault(tuple(stray), f"a hole that {mend}"))
    elif covered:
        faults.insert(0, HoleFault(tuple(covered), "a covered cell that should be a hole"))
    tiling = report.tiling
    if len(holes) > len(tiling.holes) and isinstance(listed := arrangement_of(tiling), Listed):
        tiling = Tiling(replace(listed, holes=tuple(sorted(set(holes)))))
    return replace(report, tiling=tiling, faults=tuple(faults))


def within(
    report: Report, mask: Array | None, trimmed: tuple[Cell, ...], strict: bool = False
) -> Report:
    """`report` is on the whole rectangle. With no `mask`, the region is whatever is covered.

    Unless `strict`, a lone uncovered cell is the hole, as on a rectangle.
    """
    found, written = arrangement_of(report.tiling), written_in(report)
    walled = isinstance(written, Grid) and written.walled
    if found.repeats:
        raise InputError("a repeat covers every cell; leave the region out")
    require_small_region(found.whole.rows, found.whole.cols)
    bare = np.zeros(found.whole[2:], bool)
    faults = [fault for fault in report.faults if fault.message != UNCOVERED]
    for fault in report.faults:
        if fault.message == UNCOVERED:
            bare[tuple(np.array(fault.cells).T)] = True
    if found.region:
        bare |= ~found.region.covered_cells()
    if walled and mask is None and faults:
        doubt = "in walls, a small gap in a region looks like a faulty piece; its mask would tell"
        report = replace(report, notes=(*report.notes, doubt))
    mask = ~bare if mask is None else mask
    if walled and mask.any() and mask.shape != bare.shape:
        # A drawing has no margins, so it begins where the mask's cells do.
        top, left = np.argwhere(mask).min(axis=0)
        mask = mask[top:, left:]
    if any(np.greater(bare.shape, mask.shape)):
        raise InputError(
            "the tiling is {} x {}, but the region is only {} x {}".format(*bare.shape, *mask.shape)
        )
    whole, tiles = Window(0, 0, *mask.shape), found.all()
    beyond = [(0, more) for more in np.subtract(mask.shape, bare.shape)]
    bare = np.pad(bare, beyond, constant_values=True)
    owners = tiles.on_grid(np.arange(len(tiles)), whole, -1)
    if walled:  # A piece that is wholly outside is a gap in the region.
        faults = [fault for fault in faults if any(mask[cell] for cell in fault.cells)]
    misplaced = {c for c in trimmed if not (whole.holds(*c) and mask[c] and bare[c])}
    wrong = "a trimmed cell is covered, or outside the region"
    faults += [Fault((cell,), wrong) for cell in sorted(misplaced)]
    region = Region(mask, tuple(cell for cell in trimmed if cell not in misplaced))
    if len(stray := np.argwhere((owners >= 0) & ~mask)):
        faults.append(Fault(as_cells(stray), "a tile reaches outside the region"))
    holes = tuple(hole for hole in found.holes if mask[hole])
    missed = as_cells(np.argwhere(bare & region.covered_cells()))
    if len(missed) == 1 and not holes and not trimmed and not strict:
        holes, missed = missed, ()
    faults += [Fault(missed, UNCOVERED)] if missed else []
    sound = tiles[~np.isin(np.arange(len(tiles)), owners[~mask])]
    kept = None if mask.all() and not region.trimmed else region  # None is a plain rectangle.
    listed = found if isinstance(found, Listed) else Listed(whole, holes, tiles)
    listed = replace(listed, whole=whole, holes=holes, given=sound, region=kept)
    return replace(report, tiling=Tiling(listed), faults=tuple(faults))
