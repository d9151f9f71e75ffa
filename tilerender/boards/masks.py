"""Every way to give a region: a name, text, a picture, a word, an array or a set of cells."""

import math
import re
from collections.abc import Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..model.errors import InputError, locate_errors, quote
from ..model.region import Region, require_small_region
from ..model.reuse import reusable
from ..model.textfile import decode, read_bytes
from ..model.tiles import Array
from ..pictures.svg import is_svg
from ..reading.masks import read_mask
from ..regions.shapes import build_named_shape
from ..scene.typeface import Typeface, printable

# In cells: for tiles of one size, and for mixed sizes, whose large tiles need more room.
_WORD_EMS, _PICTURE_SIDES = (44, 112), (128, 384)
_WIDEST_WORD = 1500
_ROUND_SIDE = 16
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|II\*\0|MM\0\*|BM....\0\0|P[1-6]\s|....(ftyp|jP )", re.S
)


@dataclass(frozen=True)
class Word:
    """Letters to be tiled."""

    text: str
    typeface: Typeface
    bordered: bool  # There are to be tiles round the letters too.


@reusable
def build_region(source: Any, sides: tuple[int, int] | None, mixed: bool, invert: bool) -> Region:
    """`source` is a Word, anything that `read_region` takes, or None for the whole rectangle."""
    if sides:
        require_small_region(*sides)
    if isinstance(source, Word):
        with locate_errors("word"):
            region = _trace_word(source, sides, _WORD_EMS[mixed])
    elif source is None:
        assert sides
        region = Region(np.ones(sides, bool))
    else:
        with locate_errors("region"):
            region = read_region(source, sides, _PICTURE_SIDES[mixed])
    if invert:
        region = replace(region, mask=~region.mask, name=region.name and f"all but {region.name}")
    if not region.mask.any():
        raise InputError("the region has no cells; --invert swaps inside and outside")
    return region


@reusable
def pad_to_aspect(region: Region, aspect: float) -> Region:
    """Centres it in a rectangle of that shape, so that filling a page crops only the surround."""
    from ..pictures.silhouette import centre_mask

    rows, cols = region.mask.shape
    sides = _round_up(max(rows, cols / aspect)), _round_up(max(cols, rows * aspect))
    require_small_region(*sides)
    return replace(region, mask=centre_mask(region.mask, *sides))


def _round_up(side: float) -> int:
    """Sides that halve well let large tiles reach the edge."""
    return math.ceil(side / _ROUND_SIDE) * _ROUND_SIDE


def read_region(
    source: Any, sides: tuple[int, int] | None, usual: int = _PICTURE_SIDES[0]
) -> Region:
    """A picture's longer side is by default `usual` cells."""
    if isinstance(source, Path):
        data = read_bytes(source, "region file", megabytes=200)
        if _PICTURE.match(data):
            return _trace_picture(source, sides, usual)
        if is_svg(data):
            from ..pictures.svg.stencil import draw_stencil

            stencil = draw_stencil(data, max(sides or (usual,)))
            return _trace_picture(stencil, sides or (usual, usual), usual)
        with locate_errors(str(source)):
            region = Region(read_mask(decode(data, "it")))
    elif isinstance(source, str):
        region = Region(read_mask(source)) if "\n" in source else build_named_shape(source)
    elif hasattr(source, "getbands"):
        return _trace_picture(source, sides, usual)
    else:
        region = Region(_from_python(source))
    if sides and sides != region.mask.shape:
        raise InputError(
            "it has its own size, {} x {}; leave the size out".format(*region.mask.shape)
        )
    return region


def _trace_picture(source: Any, sides: tuple[int, int] | None, usual: int) -> Region:
    from ..pictures.opening import open_picture
    from ..pictures.silhouette import trace_silhouette

    return Region(trace_silhouette(open_picture(source), sides, usual), traced=True)


def _trace_word(word: Word, sides: tuple[int, int] | None, em: int) -> Region:
    from ..pictures.silhouette import centre_mask, fit_sides
    from ..renderers.raster.coverage import FULL, coverage, edges_of

    typeface, text = word.typeface, printable(word.text).strip()
    lines = (
        typeface.line(line, (0, 110 * number), 100, "#000000", bold=True, align=0.5)
        for number, line in enumerate(text.split("\n"))
    )
    outlines = [edges_of(shape.path, 0, 1) for line in lines for shape in line.shapes()]
    if not len(edges := np.concatenate([np.empty((0, 4)), *outlines]) / 100):  # In ems.
        raise InputError("there is nothing to draw; give some letters")
    border = 0.16 if word.bordered else 0
    edges -= np.tile(edges[:, :2].min(axis=0) - border, 2)
    width, height = edges[:, :2].max(axis=0) + border
    rows, cols = sides or (min(round(em * max(width, height)), _WIDEST_WORD),) * 2
    tall, wide = fit_sides(width / height, rows, cols)
    mask = coverage(edges * ((wide / width, tall / height) * 2), tall, wide) >= FULL // 2
    if not sides and border:
        mask = centre_mask(mask, *map(_round_up, mask.shape))
    elif rows != cols:
        mask = centre_mask(mask, rows, cols)
    return Region(mask, name=f'the text "{" ".join(text.split())}"', traced=True)


def _from_python(source: Any) -> Array:
    """Reads rows of truth values, rows of text, or a collection of cells."""
    items = list(source) if np.iterable(source) and not isinstance(source, np.ndarray) else source
    if isinstance(items, list) and items and all(isinstance(row, str) for row in items):
        return read_mask("\n".join(items))
    try:
        table = np.asarray(items)
    except ValueError:
        table = np.asarray(None)
    if table.ndim != 2 or table.dtype.kind not in "buif":
        raise InputError(
            f"expected a file, a shape, a boolean array or a set of cells, not {quote(source)}"
        )
    pairs = table.shape[1] == 2 and table.dtype.kind in "ui"
    distinct = pairs and len(np.unique(table, axis=0)) == len(table)
    if isinstance(source, Set) or (distinct and (table.max() > 1 or isinstance(items[0], tuple))):
        if not pairs or table.min() < 0:
            raise InputError("a cell is a row and a column, from 0")
        require_small_region(*(table.max(axis=0) + 1).tolist())
        mask = np.zeros(table.max(axis=0) + 1, bool)
        mask[tuple(table.T)] = True
        return mask
    require_small_region(*table.shape)
    return np.asarray(table != 0)
