"""Prepares a document for a page on which the reader moves the hole, steps and zooms."""

from dataclasses import replace

import numpy as np

from ..base.errors import LimitError, warn
from ..colours.paint import Paint
from ..colours.rule import CLEAR, choose_apart, keep_apart, measure_gaps
from ..draw.board import Board
from ..draw.captions import step_caption
from ..draw.drawing import Drawing, View, board_of
from ..draw.items import Rules, Shape
from ..draw.look import Look
from ..draw.overlays import SUPERTILE_WEIGHTS, finest_cut, hole_mark, number_size
from ..draw.scene import PlayerData, PlayerLook
from ..renderers.registry import Renderer
from ..solving.golomb import golomb
from . import limits
from .document import Document

MAX_SIDE = 2**30  # JavaScript's bitwise operators take 32 bits.
_CSS_DPI = 96
_UNUSED = (
    "coordinates quadrants explode legend logo halo cell_labels keys tray mark "
    "tex_math print_on cut clearance"
)


def build_player(document: Document, renderer: Renderer) -> PlayerData:
    panel, size = document.panel, document.words.text_size
    view, whole, recursion = panel.view, panel.arrangement.whole, panel.arrangement.recursion
    if view.window.longer_side > MAX_SIDE:
        raise LimitError(
            f"a page takes sides up to 2^{MAX_SIDE.bit_length() - 1}; of a larger board, draw a "
            "part with --window 0,0,64x64"
        )
    may_move = recursion and recursion.depth and whole.longer_side <= MAX_SIDE
    themed = zip(panel.styles, panel.looks, strict=True) if may_move else ()
    paints = [s.colours.paint_for_any_hole(look.paint, view.window) for s, look in themed]
    movable = any(paints)
    _warn_of_unused_options(document, movable)

    labels = view.labels and not view.keyed
    shown = View(whole, marked=False, ticks=False, labels=labels, highlight=view.highlight)
    if movable:
        looks = (_repaint(*pair) for pair in zip(panel.looks, filter(None, paints), strict=True))
        stages = tuple(_stage(look, shown) for look in looks)
    else:
        shown = replace(shown, window=view.window, shade=view.shade)
        # The page sets only the numbers in sight.
        limits.require_drawable(renderer, panel.measure_work()._replace(labels=False))
        stages = tuple(_with_overlays(panel.kind.drawing, look, shown) for look in panel.looks)
    by_tile = not movable or view.placed is not None or document.options.animate == "tile"
    if by_tile and movable and panel.arrangement.count > 2**53:  # JavaScript would round them.
        warn("the interactive page cannot count so many tiles one by one, and goes by steps")
        by_tile = False
    depth, own = whole.rows.bit_length() - 1, document.options.step_captions
    captions = () if by_tile else tuple(step_caption(depth, n, own) for n in range(depth + 1))
    start = view.placed if by_tile else view.step
    size = size and size * _CSS_DPI / document.setup.dpi
    return PlayerData(stages, movable, captions, start, view.marked, view.window, size)


def _warn_of_unused_options(document: Document, movable: bool) -> None:
    names = *_UNUSED.split(), "shade" if movable else "step"
    unused = [name.replace("_", "-") for name in names if document.options.find(name)]
    unused += ["title-size"] if document.words.title_size else []  # One that we chose is not told.
    if unused:
        warn(f"the interactive page leaves out {', '.join(unused)}; the picture formats do not")


def _stage(look: Look, view: View) -> PlayerLook:
    theme, heaviest = look.theme, min(look.theme.supertiles, look.theme.gap)
    stepping = replace(view, step=0 if look.arrangement.recursion else None)
    style = {
        "paper": theme.background,
        "transparent": look.transparent,
        "ink": theme.ink,
        "accent": look.accent,  # For the outlines of tiles that turned.
        "ground": theme.ground,
        "frame": look.frame,
        "line": finest_cut(theme),
        "supertiles": [heaviest * weight for weight in SUPERTILE_WEIGHTS if heaviest],
        "supertile_colour": theme.supertile_colour or theme.ink,
        "number_size": number_size(look) * view.labels,
        "grain": look.grain,
    }
    finished, unfinished = board_of(look, view), board_of(look, stepping)
    return PlayerLook(finished, unfinished.tile_set, hole_mark(look), style)


def _with_overlays(drawing: type[Drawing], look: Look, view: View) -> PlayerLook:
    """The page draws the board's whole tiles itself, and is given the rest as shapes."""
    stage, picture = _stage(look, view), drawing.draw(look, replace(view, labels=False))
    shapes = [*picture.find(Shape | Rules)]
    contour = next(picture.find(Board)).contour
    crossed = np.flatnonzero(contour.crosses(look.arrangement.all())) if contour else ()
    cut: dict[int, list[Shape]] = {int(position) + 1: [] for position in crossed}
    for layer in picture.find(Shape):
        if layer.tile:
            cut[layer.tile].append(layer)
    under = tuple(each for each in shapes if each.role == "ground" and stage.board.shaped)
    return replace(stage, under=under, over=tuple(s for s in shapes if s.role == "mark"), cut=cut)


def _repaint(look: Look, paint: Paint) -> Look:
    if paint is look.paint and paint.colouring.formula:
        return look
    paint = paint if paint.colouring.formula else _paint_by_table(paint)
    faded = paint.with_faded(look.theme.background) if look.paint.faded else paint
    return replace(look, paint=faded)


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
    return Paint.of_tiles(recursion, keep_apart(rgb, pairs, least, beside), pairs)
