"""Turns a word into a region: in cells that are fitted to its letters, or with its true outline."""

import math
from dataclasses import replace

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from ...readers.pictures.silhouette import fit_sides
from ...tiling.region import Region, pad_region, round_to_bricks
from ...tiling.tiles import Array
from .fitting import THINNEST, LetterCells, choose_cells, hint_letters, measure_ink
from .phrase import Letter, Phrase, Word, set_phrase

_WIDEST = 1500  # In cells, unless a size is given.
_SMALLEST_HINTED = 9  # In cells to an em. Below it, strokes of two cells would run together.
_SMALLEST_DOUBLED = 20  # In squares to an em. Below it, the letters need every cell to be read.


def trace_word(word: Word, sides: tuple[int, int] | None, em: int, scale: int) -> Region:
    """Fits the letters to squares of `scale` cells, so that tiles of that scale can cover them."""
    phrase = set_phrase(word)
    width, height = np.add(phrase.outline().bounds[2:], 2 * word.border)
    rows, cols = (side // scale for side in sides or (_WIDEST, _WIDEST))
    fitting = min(rows / height, cols / width, math.inf if sides else em / scale)
    if scale > 1 and fitting < _SMALLEST_DOUBLED:
        return trace_word(word, sides, em, 1)
    mask = _fit_phrase(phrase, fitting, word.border, rows, cols)
    rows, cols = np.multiply(mask.shape, scale).tolist()
    if sides or word.border:
        rows, cols = _choose_room((rows, cols), sides, scale)
    mask = pad_region(Region(mask), rows // scale, cols // scale, word.place).mask
    mask = mask.repeat(scale, axis=0).repeat(scale, axis=1)
    return pad_region(Region(mask, name=word.name, traced=True, fitted=True), rows, cols, (0, 0))


def outline_word(word: Word, sides: tuple[int, int] | None, em: int, scale: int) -> Region:
    ink = set_phrase(word).outline()
    width, height = np.add(ink.bounds[2:], 2 * word.border)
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
    ink = shapely.transform(phrase.outline(), lambda xy: (xy + border) * em)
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
            lines.append((number * pitch, _set_line(letters, own, em, bordered)))
    top = min(baseline + line.top for baseline, line in lines)
    bottom = max(baseline + line.top + len(line.mask) for baseline, line in lines)
    mask = np.zeros((bottom - top, max(line.mask.shape[1] for _, line in lines)), bool)
    for baseline, line in lines:
        left = int(phrase.align * (mask.shape[1] - line.mask.shape[1]))
        _paste(mask, line.mask, baseline + line.top - top, left)
    return mask


def _set_line(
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
