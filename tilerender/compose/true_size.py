"""Keeps the figures of a sheet at the sizes that were asked for."""

import math

from ..model.errors import InputError, warn
from .document import Document, Sheet


def find_true_size(
    sheet: Sheet, cutting: bool, card_side: float
) -> tuple[float, list[float | None]] | None:
    """Returns a cell for the sheet, and the scale of each figure in such cells. A scale is None
    where any size will do. If that is so of all, it returns None."""
    cells = [_find_cell(member, sheet, cutting) for member in sheet.members]
    pairs = zip(cells, sheet.panels, strict=True)
    if not (sides := [cell * math.sqrt(panel.view.window.area) for cell, panel in pairs if cell]):
        return None
    unit = max(sides) / card_side
    return unit, [cell and cell / unit for cell in cells]


def excuse_misfit(sheet: Sheet, cutting: bool) -> None:
    """A picture may shrink, with a warning. What is to be cut or built from may not."""
    misfit = "at the size of their cells, the figures do not fit this paper"
    if cutting or sheet.setup.cell or sheet.output.print_on:
        raise InputError(f"{misfit}; lower the cell, or leave the paper out") from None
    warn(f"{misfit}, so they are scaled to it")


def _find_cell(member: Document, sheet: Sheet, cutting: bool) -> float | None:
    """A cell in a real unit is kept on real paper, and any cell is kept in a cut file. A figure's
    own comes first. It is returned in the sheet's pixels."""
    for each in (member, sheet):
        if each.setup.cell and (cutting or (each.output.cell and sheet.setup.physical)):
            return each.setup.cell / each.setup.dpi * sheet.setup.dpi
    return None
