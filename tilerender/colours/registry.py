"""The registry of colourings. A user's function asks for hues, and we find shades of them that
keep neighbours apart."""

from collections.abc import Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..base.errors import InputError, LimitError, quote
from ..base.registry import Blame, Registry, name_of, require_function
from ..base.vocabulary import MAX_MIXED_TILES, SCHEME_NAMES
from ..tiling.adjacency import distinct_pairs
from ..tiling.arrangement import MAX_LISTED_CELLS, Arrangement
from ..tiling.facts import BoardFacts, bind_board
from ..tiling.tiles import Array, Tiles
from . import graph
from .fills import numbers_to_rgb
from .indices import Colouring, Legend, Table, require_few_shades
from .lab import as_colours, as_rgb
from .rule import LEAST, NEAR_STEP, keep_apart, measure_gaps, near_shades
from .schemes import BUILT_IN_SCHEMES, ColouringSettings, Scheme, accent
from .values import Colour, gradient, parse_colour

_GRADIENT_STEPS = 32
_MOST_IN_LEGEND = 12


def _adapt(function: Any, blame: Blame) -> Scheme:
    with blame():
        require_function(function)
    return Scheme(name_of(function), partial(_colour_by_hues, function, blame))


BUILT_IN = *BUILT_IN_SCHEMES, Scheme("accent", accent)
SCHEMES = Registry(SCHEME_NAMES, {scheme.name: scheme for scheme in BUILT_IN}, _adapt)


def _colour_by_hues(
    function: Any, blame: Blame, arrangement: Arrangement, settings: ColouringSettings
) -> Colouring:
    tiles = _tiles_to_ask_about(arrangement, settings)
    board = BoardFacts(
        *arrangement.whole.shape, arrangement.holes, arrangement.focal_point, settings.seed
    )
    with blame():
        answers = list(map(bind_board(function, board), tiles))
        wanted = _read_hues(answers, settings.palette)
    hues, firsts, hue = np.unique(wanted, axis=0, return_index=True, return_inverse=True)
    pairs, hue = arrangement.pairs_among(tiles), hue.ravel()
    shade = _choose_shades(tiles, pairs[measure_gaps(hues, hue[pairs]) < NEAR_STEP])
    used, rows = np.unique(4 * hue + shade, return_inverse=True)
    meetings = distinct_pairs(rows[pairs])
    # A shade may still be close to another hue. Shades give way first, and then the hues.
    rgb = keep_apart(near_shades(hues[used // 4], used % 4), meetings, LEAST, used % 4 > 0)
    rgb = keep_apart(rgb, meetings, LEAST)
    some = None if len(tiles) == arrangement.count else arrangement.positions(tiles)
    legend = _name_hues([answers[n] for n in firsts], used.searchsorted(4 * np.arange(len(hues))))
    rule = Table(arrangement, rows, some)
    return Colouring(
        arrangement, rule, len(rgb), legend=legend, repeats=False, meetings=meetings, rgb=rgb
    )


def _tiles_to_ask_about(arrangement: Arrangement, settings: ColouringSettings) -> Tiles:
    """Returns all of them, so that a window matches the whole; of a huge board, the window's."""
    huge = arrangement.recursion and arrangement.count > MAX_MIXED_TILES
    window = (settings.window if huge else None) or arrangement.whole
    if arrangement.recursion and window.area > MAX_LISTED_CELLS:
        raise LimitError("a colouring of your own goes up to side 2048; draw a part with --window")
    return arrangement.list_once(window)


def _read_hues(answers: list[Any], palette: tuple[Colour, ...]) -> Array:
    if any(isinstance(answer, float) for answer in answers):  # As from min(1, share).
        answers = [float(a) if type(a) is int and a in (0, 1) else a for a in answers]
    known: dict[object, Colour] = {}
    colours = []
    for answer in answers:
        key = answer if isinstance(answer, str | int) else repr(answer)
        if key not in known:
            known[key] = _read_hue(answer, palette)
        colours.append(known[key])
    return as_rgb(colours)


def _read_hue(answer: Any, palette: tuple[Colour, ...]) -> Colour:
    if isinstance(answer, str):
        return parse_colour(answer)
    if isinstance(answer, Integral | np.bool_):
        return palette[int(answer) % len(palette)]
    if isinstance(answer, Real) and abs(float(answer) - 0.5) < 0.501:
        step = round(float(answer) * (_GRADIENT_STEPS - 1))
        return gradient(palette, _GRADIENT_STEPS)[step]
    try:
        return as_colours(numbers_to_rgb(np.asarray([answer])))[0]
    except TypeError:
        raise InputError(
            f"expected a colour, a palette's index or a float from 0 to 1, not {quote(answer)}"
        ) from None


def _choose_shades(tiles: Tiles, alike: Array) -> Array:
    """Returns a shade from 0 to 3 for each tile, such that those that are `alike` differ.

    Shade 0 is the hue itself, so it goes to as much of the area as is easily found.
    """
    neighbours = graph.graph_of(alike, len(tiles))
    found = graph.three_colour(neighbours)
    shades = graph.colour_sparingly(neighbours) if isinstance(found, str) else found
    require_few_shades(max(shades, default=0) + 1)
    for tile in np.argsort(-tiles.scales, kind="stable").tolist():
        taken = {shades[other] for other in neighbours[tile]}
        shades[tile] = min({0, 1, 2, 3} - taken)
    return np.array(shades, int)


def _name_hues(answers: list[Any], rows: Sequence[int] | Array) -> Legend:
    named = enumerate(zip(answers[:_MOST_IN_LEGEND], rows, strict=False), 1)
    return tuple(
        (int(row), 1, answer if isinstance(answer, str) else f"Colour {number}")
        for number, (answer, row) in named
    )
