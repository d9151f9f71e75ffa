"""A word or a phrase, whose letters are the region: in cells that are fitted to them, or with
their true outline. In type, lengths are in ems and y runs down from the baseline."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view
from shapely.affinity import translate

from ...base.errors import InputError, locate_errors
from ...base.reuse import reusable
from ...base.vocabulary import LAYOUT_NAMES
from ...colours.lab import as_colours, as_rgb, clip_to_rgb, to_lab
from ...colours.paint import Colouring
from ...colours.patterns import number_letters
from ...colours.schemes import ColouringSettings, Scheme
from ...colours.sources import SCHEMES, SchemeColours
from ...colours.values import Colour, StrictPalette
from ...draw import areas
from ...draw.typeface import Typeface, printable
from ...geometry.paths import Path, place_path
from ...page.fitting import wrap
from ...readers.pictures.silhouette import fit_sides
from ...readers.regions import Tracing, finish_region
from ...solving.sizes import Layout
from ...text.breaks import split_into_words
from ...tiling.arrangement import Arrangement
from ...tiling.region import Area, Region, pad_region, require_small_region, round_to_bricks
from ...tiling.tiles import SQUARES, Array, uniform
from ..lettering import THINNEST, LetterCells, choose_cells, hint_letters, measure_ink
from ..options import values
from ..options.table import Options
from .rectangle import Rectangle, Sizing
from .region import RegionBoard, find_place

_BORDER, _PICTURE_BORDER = 0.24, 0.4  # Round a word, in ems. Text has room only for the less.
_DENSITY = {"cells": 0.27, "smooth": 0.17}  # More small tiles turn letters to speckle.
_DARK, _DISTINCT = 40, 28  # In L*: of a ground, and of a colour from it.
_FLECKS = 0.06  # Of the tiles, were the letters to fill the board. More would break them up.

_UNITS = 1000  # To an em, while curves are flattened.
_TOUCHING = 0.004
_BETWEEN_LINES = 0.15  # By default this much is clear between the closest two lines.
_CAP_HEIGHT = 0.7
_WIDTHS_TRIED = 40

_WIDEST = 1500  # In cells, unless a size is given.
_SMALLEST_HINTED = 9  # In cells to an em. Below it, strokes of two cells would run together.
_SMALLEST_DOUBLED = 20  # In squares to an em. Below it, the letters need every cell to be read.


class Lettering(RegionBoard):
    @classmethod
    def fit_to_paper(cls, options: Options) -> Options:
        """With no size, the text is wrapped and a standard paper turned, to make it largest."""
        assert options.paper
        if options.size is not None:
            return options
        width, height = (side.pixels(options.dpi or 300) for side in options.paper)
        aspects = {False: width / height, True: max(width / height, height / width)}
        may_turn = options.landscape is None and values.is_named(options.paper)
        ways, word = (False, True) if may_turn else (bool(options.landscape),), _read_word(options)
        with locate_errors("word"):
            found = {way: reusable(wrap_word)(word, aspects[way]) for way in ways}
        landscape = max(found, key=lambda way: found[way][0])
        return replace(options, word=found[landscape][1], landscape=landscape)

    @classmethod
    def adapt_colours(cls, colours: SchemeColours, beside: tuple[Colour, ...]) -> SchemeColours:
        """A word is read from afar, as a large board is seen. No letter may vanish into what lies
        beside it."""
        if not beside or (colours.own_palette and not colours.is_usual):
            return colours
        ground, lab = to_lab(as_rgb(beside))[:, 0].mean(), to_lab(as_rgb(colours.palette))
        strong = StrictPalette(compress(colours.palette, abs(lab[:, 0] - ground) >= _DISTINCT))
        if colours.is_usual:
            lab[:, 0] = ground + math.copysign(_DISTINCT, 50 - ground)  # Shades that would show.
            inks = strong or as_colours(clip_to_rgb(lab))
            return colours.with_scheme(Scheme("letters", partial(_colour_letters, inks)))
        # A pale tile among others is seen on a light ground. A whole pale letter is not.
        if (colours.large_scheme or ground < _DARK) and strong:
            colours = replace(colours, palette=strong)
        return colours.with_scheme(colours.large_scheme) if colours.large_scheme else colours

    @classmethod
    def from_sizing(cls, options: Options, sizing: Sizing) -> Rectangle:
        if isinstance(layout := sizing.layout, Layout) and options.sizes in LAYOUT_NAMES.built_in:
            density = min(layout.density, _DENSITY[options.edge or "cells"])
            sizing = sizing._replace(layout=replace(layout, density=density))
        return super().from_sizing(options, sizing)

    @classmethod
    def trace(cls, options: Options, size: Any, tracing: Tracing) -> Region:
        if sides := None if size is None else values.size(size):
            require_small_region(*sides)
        word, trace = _read_word(options), outline_word if tracing.smooth else trace_word
        with locate_errors("word"):
            region = reusable(trace)(word, sides, tracing.em, tracing.scale)
        return reusable(finish_region)(region, options.invert)


def _colour_letters(
    inks: tuple[Colour, ...], board: Arrangement, settings: ColouringSettings
) -> Colouring:
    """Gives the letters the `inks` in turn. So that the palette is used whole, its other colours
    fleck them, on small tiles that are clear of the edge."""
    tiles, letters = board.all(), number_letters(board)
    wanted = np.take(inks, np.zeros(len(tiles), int) if letters is None else letters, mode="wrap")
    if len(spare := np.setdiff1d(settings.palette, wanted)) and (region := board.region):
        ink = region.mask if region.subject is None else region.subject
        rim = _spread(~np.pad(ink, 1), 1)[2:-2, 2:-2] + 3 * ~ink
        exposure = sum(rim[tiles.square(which)] for which in SQUARES) + tiles.scales
        order = np.argsort(exposure + 2 * uniform(tiles, settings.seed))
        flecks = order[: max(len(spare), int(_FLECKS * ink.mean() * len(tiles)))]
        wanted[flecks] = np.resize(spare, len(flecks))
    by_tile = dict(zip(tiles, wanted.tolist(), strict=True))
    return SCHEMES.find(lambda tile: by_tile[tile]).colour(board, settings)  # It finds the shades.


def _read_word(options: Options) -> Word:
    border = _BORDER if options.surround or options.invert else 0
    border = _PICTURE_BORDER if options.surround == "image" and not options.style else border
    with locate_errors("font"):
        typeface = Typeface.load(options.font)
    spacing = options.line_spacing, options.letter_spacing or 0
    return Word(options.word or "", typeface, border, find_place(options), *spacing)


@dataclass(frozen=True)
class Word:
    text: str
    typeface: Typeface
    border: float  # The room for tiles round the letters, in ems. It is 0 if there are to be none.
    place: tuple[float, float]  # Down and across a larger board, from 0 to 1. Lines align likewise.
    line_spacing: float | None  # In ems. None sets the lines close.
    letter_spacing: float

    @property
    def name(self) -> str:
        return f'the text "{" ".join(printable(self.text).split())}"'

    def measure(self) -> list[float]:
        """Returns its width and height, with its border."""
        return [side + 2 * self.border for side in set_phrase(self).ink.bounds[2:]]


class Letter(NamedTuple):
    """One glyph, or several that are joined, as in Arabic or a script."""

    shape: Area  # Its ink starts at x = 0, so equal letters have equal shapes.
    left: float

    @property
    def right(self) -> float:
        return float(self.left + self.shape.bounds[2])


class Phrase(NamedTuple):
    lines: list[list[Letter]]  # Each starts at 0.
    pitch: float  # From one baseline to the next.
    align: float  # 0 is left and 1 is right.
    ink: Area  # All of it, with its top left at (0, 0).


def set_phrase(word: Word) -> Phrase:
    lines = [_set_line(word, line) for line in printable(word.text).strip().split("\n")]
    if not any(lines):
        raise InputError("there is nothing to draw; give some letters")
    pitch, align, shapes = word.line_spacing or _find_close_pitch(lines), word.place[1], []
    for number, line in enumerate(lines):
        shift = align * max((each.right for each in line), default=0)
        shapes += [translate(each.shape, each.left - shift, number * pitch) for each in line]
    ink = shapely.union_all(shapes)
    return Phrase(lines, pitch, align, translate(ink, -ink.bounds[0], -ink.bounds[1]))


def _set_line(word: Word, content: str) -> list[Letter]:
    letters: list[Letter] = []
    spacing = 0.0
    for glyph, x, _ in word.typeface.line(content, (0, 0), 1, "#000000", bold=True).glyphs:
        shape = _fill_glyph(glyph.outline)
        if shape.is_empty:
            spacing += word.letter_spacing
            continue
        letter = _start_at_zero(shape, x + spacing)
        if letters and (joined := _join(letters[-1], letter)):
            letters[-1] = joined
        else:
            spacing += word.letter_spacing
            letters.append(letter._replace(left=letter.left + word.letter_spacing))
    start = min((each.left for each in letters), default=0)
    return [each._replace(left=each.left - start) for each in letters]


@lru_cache(maxsize=512)
def _fill_glyph(outline: Path) -> Area:
    if not outline:
        return shapely.Polygon()
    return shapely.transform(areas.fill(place_path(outline, _UNITS, 0, 0)), lambda xy: xy / _UNITS)


def _start_at_zero(shape: Area, x: float) -> Letter:
    return Letter(translate(shape, -shape.bounds[0]), x + shape.bounds[0])


def _join(first: Letter, second: Letter) -> Letter | None:
    """Returns the two as one letter, if they touch."""
    beside = translate(second.shape, round(second.left - first.left, 6))
    if not shapely.dwithin(first.shape, beside, _TOUCHING):
        return None
    # Strokes that only abut are welded, or a crack would show between them.
    both = shapely.buffer([first.shape, beside], _TOUCHING, join_style="mitre")
    return _start_at_zero(shapely.union(*both).buffer(-_TOUCHING, join_style="mitre"), first.left)


def _find_close_pitch(lines: list[list[Letter]]) -> float:
    """Lines of capitals can stand closer than lines with descenders."""
    needed = (
        max((each.shape.bounds[3] for each in upper), default=0)
        - min((each.shape.bounds[1] for each in lower), default=-_CAP_HEIGHT)
        for upper, lower in pairwise(lines)
    )
    return float(max(needed, default=0) + _BETWEEN_LINES)


def wrap_word(word: Word, aspect: float) -> tuple[float, str]:
    """Breaks the text where that makes it largest on a page of this shape and of area 1. Returns
    the size of an em there, and the text. Lines that are already broken stay as they are."""
    text = printable(word.text).strip()
    wrappings = {text}
    if "\n" not in text and (words := split_into_words(text))[1:]:
        widths = [word.typeface.width(each, True) for each in words]
        for ems in np.geomspace(1.001 * max(widths), sum(widths), _WIDTHS_TRIED):
            wrappings.add("\n".join(wrap(word.typeface, text, ems, bold=True)))

    def measure_em(wrapped: str) -> float:
        width, height = replace(word, text=wrapped).measure()
        return min(math.sqrt(aspect) / width, 1 / math.sqrt(aspect) / height)

    # Of two that are as large, the one with more lines covers more of the page.
    em, _, best = max((round(measure_em(each), 5), each.count("\n"), each) for each in wrappings)
    return em, best


def fit_to_screen(
    options: Options, rows: int, cols: int, most_rows: int, legible: int
) -> tuple[str, int, int]:
    """Returns the text, and its rows and columns. Where it would fall well short of `legible`
    cells to an em, it breaks words and takes up to `most_rows`."""
    word = _read_word(options)
    with locate_errors("word"):
        em, text = wrap_word(word, cols / rows)
    em *= math.sqrt(rows * cols)
    for larger in range(legible, _SMALLEST_HINTED - 1, -1) if em < legible - 2 else ():
        lines = wrap(word.typeface, printable(word.text), cols / larger - 2 * word.border, True)
        text, em = "\n".join(lines), larger
        if em * replace(word, text=text).measure()[1] <= most_rows:
            break
    width, height = replace(word, text=text).measure()
    room = most_rows if em * height > rows + 1 else rows  # Once it scrolls, it may fill the width.
    em = min(cols / width, max(em, room / height))
    if options.surround == "image":  # It has more to show than a border.
        return text, max(rows, int(em * height)), cols
    return text, int(em * height), round(em * width)


def trace_word(word: Word, sides: tuple[int, int] | None, em: int, scale: int) -> Region:
    """Fits the letters to squares of `scale` cells, so that tiles of that scale can cover them."""
    width, height = word.measure()
    rows, cols = (side // scale for side in sides or (_WIDEST, _WIDEST))
    fitting = min(rows / height, cols / width, math.inf if sides else em / scale)
    if scale > 1 and fitting < _SMALLEST_DOUBLED:
        return trace_word(word, sides, em, 1)
    mask = _fit_phrase(set_phrase(word), fitting, word.border, rows, cols)
    rows, cols = np.multiply(mask.shape, scale).tolist()
    if sides or word.border:
        rows, cols = _choose_room((rows, cols), sides, scale)
    mask = pad_region(Region(mask), rows // scale, cols // scale, word.place).mask
    mask = mask.repeat(scale, axis=0).repeat(scale, axis=1)
    return pad_region(Region(mask, name=word.name, traced=True, fitted=True), rows, cols, (0, 0))


def outline_word(word: Word, sides: tuple[int, int] | None, em: int, scale: int) -> Region:
    ink, (width, height) = set_phrase(word).ink, word.measure()
    rows, cols = sides or (_WIDEST, _WIDEST)
    fitting = min(rows / height, cols / width, math.inf if sides else em)
    own = math.ceil(height * fitting - 1e-6), math.ceil(width * fitting - 1e-6)
    rows, cols = _choose_room(own, sides, scale)
    spare = np.subtract((cols, rows), (width * fitting, height * fitting)) * word.place[::-1]
    area = shapely.transform(ink, lambda xy: (xy + word.border) * fitting + spare)
    return replace(Region.within(area, rows, cols), name=word.name)


def _choose_room(
    own: tuple[int, int], sides: tuple[int, int] | None, scale: int
) -> tuple[int, int]:
    """A square size is that of the longer side. Our own sizes can be tiled to the corners."""
    rows, cols = own
    if not sides:
        return round_to_bricks(rows, cols, scale)
    if sides[0] != sides[1]:
        return sides
    shorter = min(sides[0], min(own) + -min(own) % 3)
    return (sides[0], shorter) if rows > cols else (shorter, sides[0])


def _fit_phrase(phrase: Phrase, em: float, border: float, rows: int, cols: int) -> Array:
    """Rounding may leave the phrase too large for the rows and columns. It is then set smaller."""
    smaller = em
    while smaller >= _SMALLEST_HINTED:
        mask = np.pad(_set_in_cells(phrase, smaller, border > 0), int(border * smaller))
        if (excess := max(mask.shape[0] / rows, mask.shape[1] / cols)) <= 1:
            return mask
        smaller /= max(excess, 1.01)
    ink = shapely.transform(phrase.ink, lambda xy: (xy + border) * em)
    width, height = np.add(ink.bounds[2:], border * em)
    sides = fit_sides(width / height, min(rows, math.ceil(height)), min(cols, math.ceil(width)))
    return np.asarray(measure_ink(ink, *sides) >= 0.5)


def _set_in_cells(phrase: Phrase, em: float, bordered: bool) -> Array:
    shapes = list(dict.fromkeys(letter.shape for line in phrase.lines for letter in line))
    hinted = zip(shapes, hint_letters(shapes, em), strict=True)
    cells = {shape: choose_cells(each, bordered) for shape, each in hinted}
    pitch, lines = round(phrase.pitch * em), []
    for number, letters in enumerate(phrase.lines):
        if own := [cells[letter.shape] for letter in letters]:
            line, start = _join_cells(letters, own, em, bordered)
            lines.append((line, number * pitch + start))
    top, bottom = min(start for _, start in lines), max(start + len(line) for line, start in lines)
    mask = np.zeros((bottom - top, max(line.shape[1] for line, _ in lines)), bool)
    for line, start in lines:
        _paste(mask, line, start - top, int(phrase.align * (mask.shape[1] - line.shape[1])))
    return mask


def _join_cells(
    letters: list[Letter], cells: list[LetterCells], em: float, bordered: bool
) -> LetterCells:
    """It rounds the gaps, and not the places, so that equal pairs of letters are equally far
    apart. Letters never touch, and in a surround there is room for an L between them."""
    top = min(each.top for each in cells)
    rows = max(each.top + len(each.mask) for each in cells) - top
    clear = THINNEST if bordered else 1
    mask, end = np.zeros((rows, 0), bool), 0
    for before, letter, own in zip([None, *letters], letters, cells, strict=False):
        left = max(0, end + round((letter.left - before.right) * em)) if before else 0
        mask = np.pad(mask, ((0, 0), (0, max(0, left - end) + own.mask.shape[1] + clear)))
        halo = _spread(own.mask, clear)
        padded = np.pad(mask, clear)
        while (padded[own.top - top :, left:][: len(halo), : halo.shape[1]] & halo).any():
            left += 1
        _paste(mask, own.mask, own.top - top, left)
        end = max(end, left + own.mask.shape[1])
        mask = mask[:, :end]
    return LetterCells(mask, top)


def _spread(mask: Array, reach: int) -> Array:
    """Returns the cells within reach of the mask, in an array that is larger by that all round."""
    windows = sliding_window_view(np.pad(mask, 2 * reach), (2 * reach + 1, 2 * reach + 1))
    return np.asarray(windows.any(axis=(2, 3)))


def _paste(mask: Array, part: Array, top: int, left: int) -> None:
    mask[top : top + part.shape[0], left : left + part.shape[1]] |= part
