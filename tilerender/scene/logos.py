"""A logo as scene items: shapes from an SVG, or else a bitmap."""

import io
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ..model.tiles import Array
from ..pictures.picture import Picture
from . import paths
from .items import Bitmap, Shape
from .page import Group
from .paths import Box, Path

_LONGEST_BITMAP = 2400
_MITRE_LIMIT = 4


def bitmap_logo(picture: Picture) -> Group:
    """Written anew, so that none of the file's metadata comes along."""
    from PIL import Image

    shrink = min(1, _LONGEST_BITMAP / max(picture.image.size))
    cols, rows = (max(1, round(side * shrink)) for side in picture.image.size)
    stream = io.BytesIO()
    Image.fromarray(picture.covering(rows, cols, picture.aspect, (0.5, 0.5))).save(stream, "PNG")
    return Group((Bitmap(stream.getvalue(), Box(0, 0, cols, rows)),), cols, rows)


def vector_logo(svg: bytes) -> Group:
    """From an SVG of flat, opaque fills and strokes, cropped to them."""
    import svgelements

    shapes: list[Shape] = []
    for element in svgelements.SVG.parse(io.BytesIO(svg), on_error="raise").elements():
        if isinstance(element, svgelements.Shape) and element.values.get("visibility") != "hidden":
            outline = abs(svgelements.Path(element))
            outline.approximate_arcs_with_cubics()
            shapes += _shapes(element, tuple(map(_step, outline)))
    shapes = [shape for shape in shapes if shape.path]
    spots = [
        line + way * s.stroke / 2 for s in shapes for line in _lines(s.path) for way in (-1, 1)
    ]
    if not spots:
        return Group((), 0, 0)
    (left, top), (right, bottom) = (
        np.concatenate(spots).min(axis=0),
        np.concatenate(spots).max(axis=0),
    )
    return Group(Group(tuple(shapes), 0, 0).placed(1, -left, -top), right - left, bottom - top)


def _step(segment: Any) -> paths.Step:
    kind = type(segment).__name__
    if kind == "QuadraticBezier":
        ends = segment.start, segment.end
        controls = [(end + 2 * segment.control) * (1 / 3) for end in ends]
    else:
        controls = [segment.control1, segment.control2] if kind == "CubicBezier" else []
    letter = {"Move": "M", "Line": "L", "Close": "Z"}.get(kind, "C")
    spots = [*controls, segment.end] if letter != "Z" else []
    return letter, *(float(value) for spot in spots for value in (spot.x, spot.y))


def _shapes(element: Any, path: Path) -> Iterator[Shape]:
    style = element.values
    if path and element.fill.value is not None and element.fill.alpha:
        evenodd = style.get("fill-rule") == "evenodd"
        yield Shape(_wound_by_depth(path) if evenodd else path, element.fill.hexrgb)
    if path and element.stroke.value is not None and (width := element.implicit_stroke_width):
        cap, join = style.get("stroke-linecap", "butt"), style.get("stroke-linejoin", "miter")
        if cap == join == "round":
            yield Shape(path, element.stroke.hexrgb, width)
        else:
            pieces = (
                p for line in _lines(path) for p in _stroke_pieces(line, width / 2, cap, join)
            )
            yield Shape(paths.joined(pieces), element.stroke.hexrgb)


def _lines(path: Path) -> list[Array]:
    """Finely, since a logo is printed larger than its own units."""
    scale = 4000 / max(np.ptp([v for step in path for v in step[1:]]), 1e-9)
    return [line / scale for line in paths.flattened(path, scale)]


def _area(line: Array) -> float:
    return float(
        (line[:, 0] * np.roll(line[:, 1], -1) - line[:, 1] * np.roll(line[:, 0], -1)).sum()
    )


def _wound_by_depth(path: Path) -> Path:
    """Turns the even-odd rule into the scene's non-zero, for contours that do not cross."""
    lines = _lines(path)

    def inside(spot: Array, line: Array) -> bool:
        (x0, y0), (x1, y1) = (line - spot).T, (np.roll(line, -1, 0) - spot).T
        return bool((((y0 > 0) != (y1 > 0)) & ((x0 * y1 - x1 * y0 > 0) == (y1 > y0))).sum() % 2)

    contours = []
    for line, contour in zip(lines, paths.contours(path), strict=True):
        depth = sum(inside(line[:2].mean(axis=0), other) for other in lines if other is not line)
        contours.append(
            contour if (_area(line) > 0) == (depth % 2 == 0) else paths.backward(contour)
        )
    return paths.joined(contours)


def _stroke_pieces(line: Array, reach: float, cap: str, join: str) -> Iterator[Path]:
    """A stroke as fills that are all wound one way, since a scene's own strokes are round."""
    spots = line @ (1, 1j)
    spots = spots[np.append(True, abs(np.diff(spots)) > 1e-9)].tolist()
    closed = len(spots) > 2 and abs(spots[0] - spots[-1]) < 1e-9
    ways = [(b - a) / abs(b - a) * reach for a, b in pairwise(spots)]
    pieces = [
        [a + w * 1j, b + w * 1j, b - w * 1j, a - w * 1j]
        for a, b, w in zip(spots, spots[1:], ways, strict=False)
    ]
    rounds = []
    for spot, before, after in zip(spots[1:], ways, ways[1:] + ways[:closed], strict=False):
        turn = np.angle(after / before)
        side, half = -1j * math.copysign(1, turn), math.cos(turn / 2)
        tip = (
            [spot + side * (before + after) / (2 * half**2)]
            if join == "miter" and half * _MITRE_LIMIT > 1
            else []
        )
        pieces.append([spot, spot + side * before, *tip, spot + side * after])
        rounds += [spot] * (join == "round" and abs(turn) > 0.2)
    for spot, way in ((spots[0], -ways[0]), (spots[-1], ways[-1])) if ways and not closed else ():
        pieces += [[spot + way * k for k in (1j, 1 + 1j, 1 - 1j, -1j)]] * (cap == "square")
        rounds += [spot] * (cap == "round")
    for piece in (np.column_stack([np.real(each), np.imag(each)]) for each in pieces):
        yield paths.through(map(tuple, piece[:: 1 if _area(piece) > 0 else -1].tolist()))
    yield from (paths.circle(spot.real, spot.imag, reach) for spot in rounds)
