"""From the options to the figure of `--animate zoom`: a window on the endless tiling.

That tiling has no size. So a size gives only the picture's shape, and a hole its place in it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..boards.plans import MixedSizes, Plan
from ..compose.colours import SchemeColours
from ..compose.request import OutputSettings, Request, Sequence, Style, ViewSettings
from ..model.errors import InputError, LimitError, locate_errors, warn
from ..model.focal_point import FocalPoint
from ..model.noise import scramble
from ..model.vocabulary import ORDERS, PLACES
from ..model.window import Window
from ..options import values
from ..options.table import BOARD, FIGURE, MOSAIC, REGION, SPECS, Options
from ..options.values import Shares
from ..paint.endless import make_endless
from ..paint.schemes import BUILT_IN, SCHEMES
from ..scene.layout import room_for_picture
from ..scene.page_setup import PageSetup, Sides
from ..scene.wording import Words
from ..solvers import endless
from .conflicts import is_laid

_GROUPS_OF_A_BOARD = BOARD, REGION, MOSAIC, FIGURE
_KEPT = ("hole", "toward", "seed", "tiles", "sizes", "animate", "frame_ms", "motion")
_WINDOW_BITS = 20  # With so many cells to a side, whole ones place it well within a pixel.


def resolve_zoom(
    source: Any,
    options: Options,
    styles: tuple[Style, ...],
    view: ViewSettings,
    page: PageSetup,
    words: Words,
    output: OutputSettings,
) -> Request:
    _refuse_conflicts(source, options)
    size = None if source is None else values.size(source)
    if not (words or page.margin):  # With nothing to frame, the tiles run off every edge.
        page = replace(page, margin=Sides(0, 0, 0, 0), fill=bool(page.paper and not page.cell))
    height, width = size or (1.0, 1.0)
    if page.paper and not page.cell:
        *_, width, height = room_for_picture(styles[0].look, words, page)
    unit = 2.0 ** (_WINDOW_BITS - int(max(height, width)).bit_length())
    rows, cols = max(1, round(height * unit)), max(1, round(width * unit))
    hole, (down, across) = endless.choose_hole(options.seed), _place_hole(options, size)
    window = Window(
        hole[0] - int(down * (rows - 1)), hole[1] - int(across * (cols - 1)), rows, cols
    )
    layout = endless.make_layout(options.tiles or endless.USUAL_TILES)
    sizes = MixedSizes(layout, None, FocalPoint(*hole), False)
    in_pixels = options.cell or options.dpi or (options.paper and not page.physical)
    return Request(
        Plan(endless.WHOLE, (hole,), options.seed, ORDERS[0], sizes, False),
        tuple(map(_make_endless, styles)),
        view._replace(window=window, marked=False),
        Sequence("zoom", frame_ms=options.frame_ms, resizable=not in_pixels),
        replace(page, cell=page.cell and page.cell / unit),
        words,
        output,
    )


def _refuse_conflicts(source: Any, options: Options) -> None:
    if is_laid(source):
        raise InputError("animate 'zoom' lays its own endless tiling; leave the tiling out")
    for name, spec in SPECS.items():
        about_a_board = spec.group in _GROUPS_OF_A_BOARD or name in ("halo", "supertiles")
        is_given = (value := getattr(options, name)) is not spec.default and value is not False
        if about_a_board and is_given and name not in _KEPT:
            typed = name.replace("_", "-")
            raise InputError(f"animate 'zoom' lays its own endless tiling; leave {typed} out")
    if options.sizes not in (None, "focus"):
        raise InputError("animate 'zoom' has the layout 'focus'; leave sizes out")
    if options.motion == "cuts":
        raise InputError("animate 'zoom' has no steps to cut between; leave motion out")
    if options.hole and options.toward not in (None, "hole"):
        raise InputError("animate 'zoom' falls toward the hole; give either hole or toward")
    if options.cell and source is None:
        raise InputError("a zoom's cells have no end; give a size beside cell, or a paper instead")
    if options.tiles and not endless.FEWEST_TILES <= options.tiles <= endless.MOST_TILES:
        raise LimitError(f"tiles: a zoom shows {endless.FEWEST_TILES} to {endless.MOST_TILES:,}")


def _place_hole(options: Options, size: tuple[int, int] | None) -> tuple[float, float]:
    """Returns where in the picture it lies, as shares of the height and the width."""
    place = options.hole or options.toward or "hole"
    if isinstance(place, Shares):
        return place.down, place.across
    if place == "random":
        draws = scramble(np.arange(2, dtype=np.uint64) + np.uint64(options.seed % 2**62 * 2))
        down, across = (0.2 + 0.6 * draws / 2.0**64).tolist()
        return down, across
    if place == "none" or (options.hole and len(place) > 1):
        raise InputError("hole: a zoom falls toward just one")
    if isinstance(place, str):
        down, across = (0.5 if share is None else share for share in PLACES.get(place, (0.5, 0.5)))
        return down, across
    cell: Any = place[0] if options.hole else place
    with locate_errors("hole" if options.hole else "toward"):
        if not size:
            raise InputError("a cell needs a size; give one, or write DOWN%,ACROSS%")
        if not Window(0, 0, *size).holds(*cell):
            raise InputError("{},{} is outside the {} x {} board".format(*cell, *size))
    return (cell[0] + 0.5) / size[0], (cell[1] + 0.5) / size[1]


def _make_endless(style: Style) -> Style:
    if not isinstance(colours := style.colours, SchemeColours):
        raise InputError("animate 'zoom' has tiles without end; leave fills out")
    wanted = colours.choose_scheme(True, 0)
    scheme = make_endless(wanted) if wanted in BUILT_IN else None
    if not scheme and not colours.theme:
        raise InputError(
            f"the colouring '{wanted.name}' does not repeat, as animate 'zoom' needs; "
            "choose another, such as 'spread'"
        )
    if not scheme:
        warn(
            f"the theme '{colours.theme}' colours by {wanted.name}, which does not repeat; "
            "this zoom gets 'spread'"
        )
        scheme = make_endless(SCHEMES.find("spread"))
    assert scheme
    with locate_errors("palette"):
        scheme.require_colours(len(colours.palette))
    colours = colours._replace(scheme=scheme, large_scheme=None, mixed_scheme=None)
    return style._replace(colours=colours)
