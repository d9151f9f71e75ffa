"""Prepares a document for a page on which the reader moves the hole, steps and zooms."""

from dataclasses import replace

import numpy as np

from ..colouring.indices import Colouring, Table
from ..model.arrangement import Arrangement
from ..model.errors import LimitError, warn
from ..model.window import Window
from ..paint.lab import as_rgb, distance, to_lab
from ..paint.paint import Paint
from ..paint.rule import CLEAR, choose_apart, keep_apart, measure_gaps
from ..paint.schemes import SCHEMES
from ..renderers.registry import Renderer
from ..scene.board import Board
from ..scene.captions import step_caption
from ..scene.items import Rules, Shape
from ..scene.look import Look
from ..scene.marks import hole_mark
from ..scene.overlays import SUPERTILE_WEIGHTS, finest_cut, number_size
from ..scene.picture import View, board_of, draw_board
from ..scene.player import PlayerData, PlayerLook
from ..solvers.golomb import golomb
from ..styling.colours import Colour
from . import limits
from .colours import OwnFills, SchemeColours, paint_tiles
from .document import Document
from .request import Style

MAX_SIDE = 2**30  # JavaScript's bitwise operators take 32 bits.
_LARGEST_TABLE = 256  # Past this side a page holds no colour for each tile, only a formula.
_CSS_DPI = 96
_ACCENTS = "#e6005c", "#0047ff", "#00a63e", "#111111"  # Each shows on white.
_EVIDENT = 45  # In CIE76.


def build_player(document: Document, renderer: Renderer) -> PlayerData:
    play, size = _prepare_board(document, renderer), document.words.text_size
    return replace(play, text_size=size and size * _CSS_DPI / document.setup.dpi)


def _prepare_board(document: Document, renderer: Renderer) -> PlayerData:
    panel = document.panel
    view, whole, recursion = panel.view, panel.arrangement.whole, panel.arrangement.recursion
    if view.window.longer_side > MAX_SIDE:
        raise LimitError(
            f"a page takes sides up to 2^{MAX_SIDE.bit_length() - 1}; of a larger board, draw a "
            "part with --window 0,0,64x64"
        )
    own_fills = isinstance(panel.styles[0].colours, OwnFills)
    fixed_colours = own_fills and (view.window != whole or whole.rows > _LARGEST_TABLE)
    fixed = panel.is_mosaic or fixed_colours or whole.longer_side > MAX_SIDE
    movable = bool(recursion and recursion.depth and not fixed)
    _warn_of_unused_options(document, movable)

    labels = view.labels and not view.keyed
    shown = View(whole, marked=False, ticks=False, labels=labels, highlight=view.highlight)
    if not (movable and recursion):
        shown = replace(shown, window=view.window, shade=view.shade)
        unlabelled = replace(shown, labels=False)  # The page sets only the numbers in sight.
        limits.require_drawable(
            renderer, limits.Workload.of(panel.look.paint.colouring, unlabelled)
        )
        stages = tuple(_with_overlays(look, shown) for look in panel.looks)
        return PlayerData(stages, False, (), view.placed, view.marked, view.window)
    themed = zip(panel.styles, panel.looks, strict=True)
    stages = tuple(_stage(_for_any_hole(style, look, view), shown) for style, look in themed)
    by_tile = view.placed is not None or panel.sequence.in_frames == "tile"
    if by_tile and recursion.count > 2**53:  # JavaScript's numbers would be rounded.
        warn("the interactive page cannot count so many tiles one by one, and goes by steps")
    elif by_tile:
        return PlayerData(stages, True, (), view.placed, view.marked, view.window)
    depth, own = recursion.depth, panel.sequence.captions
    captions = tuple(step_caption(depth, step, own) for step in range(depth + 1))
    return PlayerData(stages, True, captions, view.step, view.marked, view.window)


def _warn_of_unused_options(document: Document, movable: bool) -> None:
    view, words = document.panel.view, document.words
    asked = {"coordinates": view.coordinates, "quadrants": view.quadrants, "explode": view.exploded}
    asked |= {"legend": words.legend, "logo": bool(words.logos), "halo": view.halo}
    asked |= {"edge": bool(view.contour), "title-size": bool(words.title_size)}
    asked |= {"keys": view.keyed, "tray": document.output.tray}
    asked["print-on"] = bool(document.output.print_on)
    asked["cut" if document.output.clearance is None else "clearance"] = document.output.cut
    asked |= {"shade": bool(view.shade)} if movable else {"step": view.step is not None}
    if unused := [name for name, wanted in asked.items() if wanted]:
        warn(f"the interactive page leaves out {', '.join(unused)}; the picture formats do not")


def _stage(look: Look, view: View) -> PlayerLook:
    theme, heaviest = look.theme, min(look.theme.supertiles, look.theme.gap)
    stepping = replace(view, step=0 if look.arrangement.recursion else None)
    return PlayerLook(
        board_of(look, view),
        board_of(look, stepping).tile_set,
        paper=theme.background,
        transparent=look.transparent,
        ink=theme.ink,
        accent=_choose_accent(look),
        hole=hole_mark(look),
        ground=theme.ground,
        frame=look.frame,
        line=finest_cut(theme),
        supertiles=tuple(heaviest * weight for weight in SUPERTILE_WEIGHTS if heaviest),
        supertile_colour=theme.supertile_colour or theme.ink,
        number_size=number_size(look) * view.labels,
        grain=look.grain,
    )


def _choose_accent(look: Look) -> Colour:
    """Returns the first that is unlike every tile and line, or else the least like any."""
    theme = look.theme
    lines = as_rgb([theme.behind, theme.ink, theme.outline_colour or theme.ink])
    used = to_lab(np.concatenate([look.paint.rgb, lines]))
    gaps = [min(_EVIDENT, distance(used, each).min()) for each in to_lab(as_rgb(_ACCENTS))]
    return _ACCENTS[int(np.argmax(gaps))]


def _with_overlays(look: Look, view: View) -> PlayerLook:
    items = draw_board(look, replace(view, labels=False)).items
    at, board = next((n, item) for n, item in enumerate(items) if isinstance(item, Board))
    under, over = (
        tuple(item for item in part if isinstance(item, Shape | Rules))
        for part in (items[:at] if board.shaped else (), items[at:])
    )
    return replace(_stage(look, view), under=under, over=over)


def _for_any_hole(style: Style, look: Look, view: View) -> Look:
    if look.paint.colouring.formula:
        return look
    if look.arrangement.whole.rows > _LARGEST_TABLE and isinstance(style.colours, SchemeColours):
        paint = _paint_by_formula(look.arrangement, view.window, style.colours)
    else:
        paint = _paint_by_table(look.paint)
    return replace(
        look, paint=paint.with_faded(look.theme.background) if look.paint.faded else paint
    )


def _paint_by_table(paint: Paint) -> Paint:
    """When the hole moves, every tile keeps its box and its number, and some turn. They also keep
    their neighbours, except that the tile by the hole may touch two more: so only it may change."""
    colouring = paint.colouring
    recursion = colouring.arrangement.recursion
    assert recursion
    side, (row, col) = recursion.whole.rows, recursion.holes[0]
    elsewhere = golomb(side, (side - 1 - row, side - 1 - col), recursion.order)
    pairs = np.concatenate([recursion.pairs(), elsewhere.pairs()])
    tiles, choices = recursion.all(), paint.rgb[: paint.faded or None]
    rgb = choices[colouring.in_order()]
    least = float(measure_gaps(rgb, recursion.pairs()).min(initial=CLEAR))
    beside = (tiles.row == row & ~1) & (tiles.col == col & ~1) & (tiles.level == 1)
    rgb = choose_apart(lambda _: choices[None, :256], rgb, pairs, least, beside)
    table, rows = np.unique(keep_apart(rgb, pairs, least, beside), axis=0, return_inverse=True)
    rule = Table(recursion, rows.ravel())
    return Paint(
        Colouring(recursion, rule, len(table)), table, np.unique(rule.values[pairs], axis=0)
    )


def _paint_by_formula(arrangement: Arrangement, window: Window, colours: SchemeColours) -> Paint:
    colours = colours._replace(large_scheme=None)
    if (paint := paint_tiles(arrangement, window, colours, None)).colouring.formula:
        return paint
    warn(
        f"past side {_LARGEST_TABLE} the interactive page cannot work out the colouring "
        f"'{colours.scheme.name}', and colours by level"
    )
    return paint_tiles(arrangement, window, colours._replace(scheme=SCHEMES.find("level")), None)
