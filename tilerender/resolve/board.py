"""From the options to the board of a figure. Its page or its picture may choose its size."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..boards.plans import Plan
from ..boards.sizing import size_for_cells, size_for_mosaic, size_for_poster
from ..model.errors import InputError
from ..model.tiling import Tiling
from ..options.table import Options
from ..scene.layout import room_for_picture
from ..scene.look import PageLook
from ..scene.page_setup import PageSetup
from ..scene.wording import Words
from .conflicts import has_region, is_laid, is_surrounded_by_image
from .plans import choose_layout, plan_board, resolve_solution

if TYPE_CHECKING:
    from ..boards.chosen import ChosenTiling
    from ..boards.given import GivenTiling
    from ..boards.pieces import GivenPieces
    from ..mosaic.detail import DetailLayout


def resolve_board(
    source: Any,
    options: Options,
    detail: DetailLayout | None,
    look: PageLook,
    words: Words,
    setup: PageSetup,
) -> Plan | GivenTiling | GivenPieces | ChosenTiling:
    """`source` is the first argument of `render`. `detail` is there if there is a picture."""
    if options.pieces == "any":
        from .pieces import resolve_pieces

        return resolve_pieces(source, options)
    if options.solution:
        return resolve_solution(source, options)
    if options.input or is_laid(source):
        return _resolve_given_tiling(source, options)
    if options.repeat:
        from .repeats import resolve_repeat

        return resolve_repeat(source, options)
    unsized, holed = source is None and not has_region(options), options.hole not in (None, "none")
    poster = unsized and setup.paper is not None and not detail
    layout, tiles = choose_layout(options, detail, poster), options.tiles
    aspect = setup.inked_aspect if setup.fill else None
    if unsized and detail:  # In tiles of one size, the board's size settles their number.
        from ..mosaic.detail import DEFAULT_TILES

        source = size_for_mosaic(
            aspect or detail.aspect, tiles or DEFAULT_TILES, bool(layout), holed
        )
        tiles = (tiles or DEFAULT_TILES) if layout else None
    elif poster and setup.cell:
        source = size_for_cells(room_for_picture(look, words, setup), setup.cell, holed, setup.fill)
    elif poster:
        source = size_for_poster(room_for_picture(look, words, setup), bool(layout), holed)
    if detail and source is None and is_surrounded_by_image(options):
        aspect = aspect or detail.aspect
    plan = plan_board(source, options, layout, tiles, aspect)
    return replace(plan, picture=detail) if detail and detail.turns and not layout else plan


def _resolve_given_tiling(source: Any, options: Options) -> GivenTiling:
    from ..boards.given import GivenTiling

    if source is not None and options.input:
        raise InputError("give either a size, such as 8, or an input file")
    if getattr(source, "dtype", None) == np.dtype(bool):
        raise InputError("an array of truth values is a region; give it as region=")
    if options.hole:
        raise InputError("a tiling has its own hole; give the hole to solve(), or give a size here")
    if options.sizes or options.tiles or options.toward or options.detail is not None:
        raise InputError("a tiling has its own sizes; give them to solve(), or give a size here")
    reshaped = has_region(options) if isinstance(source, Tiling) else options.word is not None
    if options.edge == "smooth":
        raise InputError("a tiling is already laid; give edge to solve()")
    if reshaped or options.trim or options.shuffle:
        raise InputError("a tiling is already laid; give region, word, trim or shuffle to solve()")
    source = options.input or source
    common = options.board, options.region, options.order, options.blank
    return GivenTiling(source, *common, repeat=options.repeat)
