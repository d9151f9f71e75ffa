"""Checks a tiling against a region, in which cells outside are rightly left uncovered."""

from dataclasses import replace

import numpy as np

from ..model.arrangement import Listed
from ..model.errors import InputError
from ..model.region import Region, require_small_region
from ..model.tiles import Array
from ..model.tiling import Tiling, arrangement_of
from ..model.window import Cell, Window
from .report import UNCOVERED, Fault, Report, WalledReport, as_cells


def within(
    report: Report, mask: Array | None, trimmed: tuple[Cell, ...], strict: bool = False
) -> Report:
    """`report` is on the whole rectangle. With no `mask`, the region is whatever is covered.

    Unless `strict`, a lone uncovered cell is the hole, as on a rectangle.
    """
    found, walled = arrangement_of(report.tiling), isinstance(report, WalledReport)
    if found.repeats:
        raise InputError("a repeat covers every cell; leave the region out")
    require_small_region(found.whole.rows, found.whole.cols)
    bare = np.zeros(found.whole[2:], bool)
    for fault in report.faults:
        if fault.message == UNCOVERED:
            bare[tuple(np.array(fault.cells).T)] = True
    if found.region:
        bare |= ~found.region.covered_cells()
    if walled and mask is None and any(f.message != UNCOVERED for f in report.faults):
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
    bare = np.pad(
        bare, [(0, more) for more in np.subtract(mask.shape, bare.shape)], constant_values=True
    )
    owners = tiles.on_grid(np.arange(len(tiles)), whole, -1)
    faults = [fault for fault in report.faults if fault.message != UNCOVERED]
    if walled:  # A piece that is wholly outside is a gap in the region.
        faults = [fault for fault in faults if any(mask[cell] for cell in fault.cells)]
    for cell in trimmed:
        if not (whole.holds(*cell) and mask[cell] and bare[cell]):
            faults.append(Fault((cell,), "a trimmed cell is covered, or outside the region"))
    region = Region(mask, tuple(c for c in trimmed if whole.holds(*c) and mask[c] and bare[c]))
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
