"""From the options to a plan: a size, region, holes and layout.

`solve` imports this, so what draws or sets type is imported only for a word.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..boards.plans import MixedSizes, Plan
from ..model.errors import InputError, locate_errors
from ..model.focal_point import OFF_CENTRE, FocalPoint
from ..model.tiles import Array
from ..model.vocabulary import LAYOUT_NAMES, ORDERS, PLACES
from ..model.window import Cell, Window
from ..options import values
from ..options.table import Options
from ..options.values import Shares
from ..solvers.feasibility import random_hole, require_tileable, tileable
from .conflicts import has_region, is_laid, is_surrounded_by_image, refuse_conflicts

if TYPE_CHECKING:
    from ..boards.chosen import ChosenTiling
    from ..boards.words.word import Word
    from ..model.region import Region
    from ..mosaic.detail import DetailLayout
    from ..solvers.sizes import Layout

_BORDER, _PICTURE_BORDER = 0.24, 0.4  # Round a word, in ems.
_WORD_DENSITY = {"cells": 0.27, "smooth": 0.17}  # More small tiles turn letters to speckle.


def resolve_plan(size: Any, options: Options) -> Plan:
    """Resolves a board that is to be solved and not drawn."""
    refuse_conflicts(options)
    if options.repeat:
        from .repeats import resolve_repeat

        return resolve_repeat(size, options)
    return plan_board(size, options, choose_layout(options, None, False), options.tiles, None)


def resolve_cells(size: Any, options: Options) -> Array:
    """Returns a mask of the cells to be covered, on a board that has only the holes given."""
    from ..model.region import Region

    refuse_conflicts(options)
    mask = _build_region(_parse_size(size, options), options, "one").mask
    return Region(mask, _holes_in_region(mask, options)).covered_cells()


def resolve_tilings(size: Any, options: Options) -> tuple[Array, tuple[Cell, ...]]:
    """Returns the mask and the holes of a board that has only the holes given."""
    refuse_conflicts(options)
    mask = _build_region(_parse_size(size, options), options, "one").mask
    return mask, _holes_in_region(mask, options)


def resolve_solution(size: Any, options: Options) -> ChosenTiling:
    """As on any board that is drawn, a rectangle that needs a hole gets one."""
    from ..boards.chosen import ChosenTiling

    if options.input or is_laid(size):
        raise InputError("solution chooses among a board's tilings; give a size or a region")
    if has_region(options) or (isinstance(options.hole, tuple) and options.hole[1:]):
        return ChosenTiling(*resolve_tilings(size, options), options.solution or 1)
    mask = _build_region(_parse_size(size, options), options, "one").mask
    holes = _hole_in_rectangle(Window(0, 0, *mask.shape), options, (0, 0))
    return ChosenTiling(mask, holes, options.solution or 1)


def choose_layout(
    options: Options, detail: DetailLayout | None, poster: bool
) -> Layout | DetailLayout | None:
    """None is tiles of one size."""
    plain = options.cell or options.shuffle or options.blank
    name = options.sizes or ("detail" if detail else "focus" if poster and not plain else "one")
    if name == "detail" and not detail:
        raise InputError("sizes 'detail' follow a picture; give one to render with --image")
    if name in ("one", "detail"):
        return None if name == "one" else detail
    from ..solvers.sizes import LAYOUTS

    layout = LAYOUTS.find(name)
    if options.word is not None and name in LAYOUT_NAMES.built_in:
        return replace(layout, density=min(layout.density, _WORD_DENSITY[options.edge or "cells"]))
    return layout


def plan_board(
    size: Any,
    options: Options,
    layout: Layout | DetailLayout | None,
    tiles: int | None,
    aspect: float | None,
) -> Plan:
    """`aspect` is given if a surround is to take the shape of the page, or of its picture."""
    sides, region = _parse_size(size, options), None
    several_holes = isinstance(options.hole, tuple) and len(options.hole) > 1
    rectangle = not (has_region(options) or several_holes or options.trim)
    if options.shuffle or not rectangle:
        kind = layout.kind if layout else "one"
        region = _build_region(sides, options, kind)
        if aspect and options.surround and not options.hole:
            from ..boards.masks import pad_to_aspect

            region = pad_to_aspect(region, aspect, _resolve_place(options))
    whole = Window(0, 0, *(region.mask.shape if region else sides or ()))
    if tiles is not None and not layout:
        raise InputError("tiles sets the density of mixed sizes; add --sizes focus, say")
    toward = _resolve_toward(whole, options, layout)
    if region and not rectangle:
        holes = _holes_in_region(region.mask, options)
    else:  # Small Ls always nest round the hole, so by default it lies where tiles are small.
        spot = toward or _point_at(whole, layout.hole_at if layout else (0, 0))
        holes = _hole_in_rectangle(whole, options, (spot.row or 0, spot.col or 0))
    toward = toward or (FocalPoint(*holes[0]) if holes else _point_at(whole, OFF_CENTRE))
    built_in = options.sizes in (None, *LAYOUT_NAMES.built_in)
    sizes = MixedSizes(layout, tiles, toward, built_in) if layout else None
    common = whole, holes, options.seed, options.order or ORDERS[0], sizes, options.blank
    if not region:
        return Plan(*common)
    if region.contour:
        from ..boards.smooth import SmoothPlan

        return SmoothPlan(*common, region, region.contour, options.surround is not None)
    from ..boards.regions import RegionPlan

    trim = region.traced if options.trim is None else options.trim
    return RegionPlan(*common, region, trim, options.surround is not None)


def _parse_size(size: Any, options: Options) -> tuple[int, int] | None:
    if size is None and not has_region(options):
        raise InputError(
            "give a size, such as 8, or a paper, a region, a word, an image or an input file"
        )
    return None if size is None else values.size(size)


def _build_region(sides: tuple[int, int] | None, options: Options, kind: str) -> Region:
    from ..boards.masks import TRACINGS, build_region

    source = options.region if options.word is None else _resolve_word(options.word, options)
    return build_region(source, sides, TRACINGS[kind, options.edge or "cells"], options.invert)


def _resolve_word(text: str, options: Options) -> Word:
    from ..boards.words.word import Word
    from .page import load_typeface

    bordered = options.surround or options.invert
    border = _PICTURE_BORDER if is_surrounded_by_image(options) else _BORDER if bordered else 0
    spacing = options.line_spacing, options.letter_spacing or 0
    return Word(
        text, load_typeface("font", options.font), border, _resolve_place(options), *spacing
    )


def _resolve_place(options: Options) -> tuple[float, float]:
    down, across = PLACES[options.align or "centre"]
    return 0.5 if down is None else down, 0.5 if across is None else across


def _resolve_toward(
    whole: Window, options: Options, layout: Layout | DetailLayout | None
) -> FocalPoint | None:
    """Returns where tiles are smallest, or None if that is at the hole."""
    usual = layout.toward if layout else None
    if options.toward is not None and not usual:
        raise InputError("toward says where tiles are smallest; add --sizes focus or fade")
    toward = options.toward or usual or "hole"
    if isinstance(toward, str):
        return None if toward == "hole" else _point_at(whole, PLACES[toward])
    with locate_errors("toward"):
        return FocalPoint(*_find_cell(whole, toward, ""))


def _point_at(whole: Window, shares: tuple[float | None, float | None]) -> FocalPoint:
    sides = zip(shares, whole[2:], strict=True)
    return FocalPoint(
        *(None if share is None else min(int(share * n), n - 1) for share, n in sides)
    )


def _hole_in_rectangle(whole: Window, options: Options, usual: Cell) -> tuple[Cell, ...]:
    *_, rows, cols = whole
    if options.hole is None and whole.area % 3 in ((1,) if options.blank else (1, 2)):
        hole: Cell | None = usual if tileable(rows, cols, usual) else (0, 0)
    elif given := _list_holes(whole, options):
        hole = given[0]
    else:
        hole = random_hole(rows, cols, options.seed) if options.hole == "random" else None
    if not options.blank:
        require_tileable(rows, cols, hole)
    return (hole,) if hole else ()


def _holes_in_region(mask: Array, options: Options) -> tuple[Cell, ...]:
    if options.hole == "random":
        raise InputError("hole: it cannot be random here; give ROW,COL")
    for hole in (holes := _list_holes(Window(0, 0, *mask.shape), options)):
        if not mask[hole]:
            raise InputError(f"the hole {hole[0]},{hole[1]} is outside the region")
    return holes


def _list_holes(whole: Window, options: Options) -> tuple[Cell, ...]:
    given = (options.hole,) if isinstance(options.hole, Shares) else options.hole
    places = given if isinstance(given, tuple) else ()
    return tuple(_find_cell(whole, place, "the hole ") for place in places)


def _find_cell(whole: Window, cell: Cell | Shares, what: str) -> Cell:
    if isinstance(cell, Shares):
        row, col = _point_at(whole, (cell.down, cell.across))
        return row or 0, col or 0
    if not whole.holds(*cell):
        raise InputError(
            f"{what}{cell[0]},{cell[1]} is outside the {whole.rows} x {whole.cols} board; "
            f"rows run from 0 to {whole.rows - 1} and columns from 0 to {whole.cols - 1}"
        )
    return cell
