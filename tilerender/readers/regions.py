"""Every way to give a region: a name, text, a picture, a word, an array or a set of cells."""

import math
import re
from collections.abc import Callable, Set
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import InputError, locate_errors, quote
from ..base.files import decode, read_bytes
from ..base.reuse import reusable
from ..tiling.region import Region, pad_region, require_small_region, round_to_bricks
from ..tiling.tiles import Array
from .boards.masks import read_mask
from .svg import is_svg

_ARC_STEPS = 128  # To a quarter of a circle.

# For each: its description, its side, and whether a cell is inside. Distances are from the
# centre of the board, in half cells.
_SHAPES: dict[str, tuple[str, int, Callable[[Array, Array, int], Array]]] = {
    "disc": ("a disc {} cells across", 1, lambda down, across, d: down**2 + across**2 <= d**2),
    "aztec": (
        "an Aztec diamond of order {}",
        2,
        lambda down, across, n: abs(down) + abs(across) <= 2 * n,
    ),
    "ell": (
        "an L of three squares of side {}",
        2,
        lambda down, across, n: (down > 0) | (across < 0),
    ),
}


def build_named_shape(text: str, smooth: bool) -> Region:
    """Builds "disc:D", "aztec:N" or "ell:N". If it is to be `smooth`, a disc has its outline."""
    name, _, number = text.lower().replace("disk", "disc").partition(":")
    if name not in _SHAPES:
        raise InputError(f"{quote(text)} is for a tiling that is read, with check or --input")
    if not re.fullmatch(r"[1-9]\d{0,8}", number.strip()):
        raise InputError(f"{quote(text)} needs a size from 1, as in {name}:12")
    description, factor, inside = _SHAPES[name]
    side = factor * int(number)
    require_small_region(side, side)
    if smooth and name == "disc":
        import shapely

        disc = shapely.Point(side / 2, side / 2).buffer(side / 2, quad_segs=_ARC_STEPS)
        # The corners of a larger disc's board are free, and take up any cell that is left over.
        sides = round_to_bricks(side, side, 1) if side < 7 else (side, side)
        region = Region.within(disc, *sides)
    else:
        offsets = 2 * np.arange(side) + 1 - side
        region = Region(inside(offsets[:, None], offsets, int(number)))
    return replace(region, name=description.format(int(number)))


class Tracing(NamedTuple):
    """How a word or a picture becomes cells, where no size says how many."""

    em: int  # A word's size.
    side: int  # A picture's longer side.
    scale: int = 1  # Tiles of this scale are to fit the letters, or the board round an outline.
    smooth: bool = False


# By what the tiles are, and by their edge. Large tiles need more cells, and a cut edge fewer.
TRACINGS = {
    ("one", "cells"): Tracing(26, 128),
    ("mixed", "cells"): Tracing(76, 384, scale=2),
    ("mosaic", "cells"): Tracing(112, 384),
    ("one", "smooth"): Tracing(22, 36, smooth=True),
    ("mixed", "smooth"): Tracing(64, 128, scale=4, smooth=True),
    ("mosaic", "smooth"): Tracing(96, 256, scale=4, smooth=True),
}
USUAL_TRACING = TRACINGS["one", "cells"]
_SMOOTH_SAMPLES = 2400  # Along the longer side of a picture whose outline is traced.
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|II\*\0|MM\0\*|BM....\0\0|P[1-6]\s|....(ftyp|jP )", re.S
)


@reusable
def build_region(
    source: Any, sides: tuple[int, int] | None, tracing: Tracing, invert: bool
) -> Region:
    """`source` is anything that `read_region` takes, or None for the whole rectangle."""
    if sides:
        require_small_region(*sides)
    if source is None:
        assert sides
        region = Region(np.ones(sides, bool))
    else:
        with locate_errors("region"):
            region = read_region(source, sides, tracing)
    if tracing.smooth and not region.contour:
        raise InputError(
            "edge 'smooth' needs a word, an SVG, a picture or a disc; this region is made of cells"
        )
    return finish_region(region, invert)


def finish_region(region: Region, invert: bool) -> Region:
    if invert:
        region = replace(_invert(region), name=region.name and f"all but {region.name}")
    if not region.mask.any():
        raise InputError("the region has no cells; --invert swaps inside and outside")
    return region


def _invert(region: Region) -> Region:
    if not region.contour:
        return replace(region, mask=~region.mask)
    import shapely

    rows, cols = region.mask.shape
    return Region.within(shapely.box(0, 0, cols, rows) - region.contour.area, rows, cols)


@reusable
def pad_to_aspect(region: Region, aspect: float, place: tuple[float, float], step: int) -> Region:
    """Sets it in a rectangle of that shape, so that filling a page crops only the surround."""
    rows, cols = region.mask.shape
    sides = max(rows, cols / aspect), max(cols, rows * aspect)
    rows, cols = (math.ceil(side / step) * step for side in sides)
    require_small_region(rows, cols)
    return pad_region(region, rows, cols, place)


def read_region(
    source: Any, sides: tuple[int, int] | None, tracing: Tracing = USUAL_TRACING
) -> Region:
    if isinstance(source, Path | bytes):
        data = source if isinstance(source, bytes) else read_bytes(source, "region file", 200)
        if _PICTURE.match(data):
            return _trace_picture(source, sides, tracing)
        if is_svg(data):
            from .svg.drawing import SAMPLES, draw_stencil

            room = sides or (tracing.side, tracing.side)
            cells = _SMOOTH_SAMPLES // SAMPLES if tracing.smooth else max(room)
            stencil = draw_stencil(data, cells)
            return _trace_picture(stencil, sides if tracing.smooth else room, tracing)
        with locate_errors("the data" if isinstance(source, bytes) else str(source)):
            region = Region(read_mask(decode(data, "it")))
    elif isinstance(source, str) and "\n" in source:
        region = Region(read_mask(source))
    elif isinstance(source, str):
        region = build_named_shape(source, tracing.smooth)
    elif hasattr(source, "getbands"):
        return _trace_picture(source, sides, tracing)
    else:
        region = Region(_from_python(source))
    if sides and sides != region.mask.shape:
        raise InputError(
            "it has its own size, {} x {}; leave the size out".format(*region.mask.shape)
        )
    return region


def _trace_picture(source: Any, sides: tuple[int, int] | None, tracing: Tracing) -> Region:
    from .pictures.opening import open_picture
    from .pictures.silhouette import trace_outline, trace_silhouette

    picture = open_picture(source)
    if not tracing.smooth:
        return Region(trace_silhouette(picture, sides, tracing.side), traced=True)
    room = sides or (tracing.side, tracing.side)
    area, rows, cols = trace_outline(picture, room, _SMOOTH_SAMPLES)
    region = Region.within(area, rows, cols)
    return region if sides else pad_region(region, *round_to_bricks(rows, cols, tracing.scale))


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
