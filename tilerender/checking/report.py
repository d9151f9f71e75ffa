"""What reading a tiling found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..model.arrangement import MAX_LISTED_CELLS
from ..model.errors import LimitError
from ..model.tiles import Array
from ..model.tiling import Tiling
from ..model.vocabulary import count_of
from ..model.window import Cell

UNCOVERED = "uncovered"
_MOST_LISTED = 100_000


class _ManyCells(Sequence[Cell]):
    """Stands for a tuple that would take a second, and 100 MB, for each million cells."""

    def __init__(self, array: Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        found = self._array[index]
        return as_cells(found) if isinstance(index, slice) else tuple(found.tolist())

    def __iter__(self) -> Iterator[Cell]:
        for start in range(0, len(self), _MOST_LISTED):
            yield from self[start : start + _MOST_LISTED]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and np.array_equal(self._array, other[:])

    def __hash__(self) -> int:
        return hash(self[:])


@dataclass(frozen=True)
class Fault:
    cells: Sequence[Cell]
    message: str

    def __str__(self) -> str:
        shown = " ".join(f"{row},{col}" for row, col in self.cells[:12])
        more = f" and {len(self.cells) - 12:,} more" if len(self.cells) > 12 else ""
        return f"{self.message}: {shown}{more}" if shown else self.message


class Doubt(str):
    """A note on a reading that the verdict hangs on, and that a person should look at."""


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
    _written: object = field(default=None, compare=False, repr=False)  # A Grid or a CellList.

    @property
    def valid(self) -> bool:
        return not self.faults

    def __str__(self) -> str:
        tiling, count = self.tiling, len(self.faults)
        verdict = count_of(count, "fault") if count else "valid"
        holes = " ".join(f"{row},{col}" for row, col in tiling.holes) or "none"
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


class WalledReport(Report):
    """A report on a drawing of walls, which has no margins and shows a gap as it does a piece."""


def list_doubts(report: Report) -> list[str]:
    return [str(note) for note in report.notes if isinstance(note, Doubt)]


def written_in(report: Report) -> object:
    return report._written


def with_written(report: Report, cells: CellList) -> Report:
    return replace(report, _written=cells)


def measure_soundness(reports: list[Report]) -> float:
    """Returns how much of their boards is sound tiles or a hole, which is 1 if all are valid."""
    if all(report.valid for report in reports):
        return 1
    tilings = [report.tiling for report in reports]
    sound = sum(3 * tiling.tile_count + len(tiling.holes) for tiling in tilings)
    return sound / (1 + sum(tiling.rows * tiling.cols for tiling in tilings))


def report_uncovered(cells: Array) -> Fault:
    return Fault(as_cells(cells) if len(cells) <= _MOST_LISTED else _ManyCells(cells), UNCOVERED)


def as_cells(array: Array) -> tuple[Cell, ...]:
    return tuple((row, col) for row, col in array.tolist())


def require_readable_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_LISTED_CELLS:
        raise LimitError(
            f"{rows} x {cols} is past the limit of {MAX_LISTED_CELLS:,} cells for reading"
        )
