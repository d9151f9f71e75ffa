"""Prepares a document for a page on which the reader moves the hole, steps and zooms."""

from dataclasses import replace

import numpy as np

from ..base.errors import LimitError, warn
from ..colours.paint import Paint
from ..colours.rule import CLEAR, choose_apart, keep_apart, measure_gaps
from ..draw.captions import step_caption
from ..draw.drawing import Drawing, View, board_of
from ..draw.items import Rules, Shape
from ..draw.look import Look
from ..draw.marks import hole_mark
from ..draw.overlays import SUPERTILE_WEIGHTS, finest_cut, number_size
from ..draw.scene import PlayerData, PlayerLook
from ..renderers.registry import Renderer
from ..solving.golomb import golomb
from . import limits
from .document import Document
from .panel import Panel

MAX_SIDE = 2**30  # JavaScript's bitwise operators take 32 bits.
_CSS_DPI = 96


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
    paints = _paint_for_any_hole(panel) if recursion and recursion.depth else None
    movable = paints is not None
    _warn_of_unused_options(document, movable)

    labels = view.labels and not view.keyed
    shown = View(whole, marked=False, ticks=False, labels=labels, highlight=view.highlight)
    if not (paints and recursion):
        shown = replace(shown, window=view.window, shade=view.shade)
        # The page sets only the numbers in sight.
        limits.require_drawable(renderer, panel.measure_work()._replace(labels=False))
        stages = tuple(_with_overlays(panel.kind.drawing, look, shown) for look in panel.looks)
        return PlayerData(stages, False, (), view.placed, view.marked, view.window)
    themed = zip(panel.looks, paints, strict=True)
    stages = tuple(_stage(_repaint(look, paint), shown) for look, paint in themed)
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
    asked |= {"title-size": bool(words.title_size)}
    asked["cell-labels"] = bool(view.shade and view.shade.labels)
    asked |= {"keys": view.keyed, "tray": document.output.tray}
    asked |= {"mark": bool(document.panel.marks), "tex-math": document.output.tex_math}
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
        accent=look.accent,
        hole=hole_mark(look),
        ground=theme.ground,
        frame=look.frame,
        line=finest_cut(theme),
        supertiles=tuple(heaviest * weight for weight in SUPERTILE_WEIGHTS if heaviest),
        supertile_colour=theme.supertile_colour or theme.ink,
        number_size=number_size(look) * view.labels,
        grain=look.grain,
    )


def _with_overlays(drawing: type[Drawing], look: Look, view: View) -> PlayerLook:
    """The page draws the board's whole tiles itself, and is given the rest as shapes."""
    stage, picture = _stage(look, view), drawing.draw(look, replace(view, labels=False))
    shapes = [*picture.find(Shape | Rules)]
    cut: dict[int, list[Shape]] = {number: [] for number in drawing(look, view).list_cut_tiles()}
    for layer in picture.find(Shape):
        if layer.tile:
            cut[layer.tile].append(layer)
    under = tuple(each for each in shapes if each.role == "ground" and stage.board.shaped)
    return replace(stage, under=under, over=tuple(s for s in shapes if s.role == "mark"), cut=cut)


def _paint_for_any_hole(panel: Panel) -> list[Paint] | None:
    """Returns a paint for each theme, or None if the hole must stay."""
    if panel.arrangement.whole.longer_side > MAX_SIDE:
        return None
    themed = zip(panel.styles, panel.looks, strict=True)
    paints = [s.colours.paint_for_any_hole(look.paint, panel.view.window) for s, look in themed]
    return [paint for paint in paints if paint] or None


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
