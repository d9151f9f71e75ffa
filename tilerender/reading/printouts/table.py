"""Rows of labels that may be a board."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ...checking.pieces import Grid, assemble
from ...checking.report import Report
from .dialects import Row


@dataclass(frozen=True)
class Table:
    """Neighbouring rows of one length."""

    rows: list[Row]
    gap: int | None  # This counts the blank or ruled lines above it, or is None if text is there.
    beside: tuple[Row | None, Row | None]  # These are the lines that touch it, above and below.
    notes: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)

    @cached_property
    def report(self) -> Report:
        return self.assemble(with_blanks=False)

    def assemble(self, with_blanks: bool) -> Report:
        grid = Grid.of_labels([row.cells for row in self.rows])
        return assemble(replace(grid, notes=self.notes), with_blanks)

    @cached_property
    def evidence(self) -> int:
        """Counts the 2 x 2 boxes in its first rows that hold three cells of one label."""
        return sum(
            (a == b != "" and b in (c, d)) or (c == d != "" and d in (a, b))
            for upper, lower in pairwise(self.rows[:64])
            for (a, b), (c, d) in zip(pairwise(upper.cells), pairwise(lower.cells), strict=True)
        )
