"""Draws outlines, notes, arrows and braces over a picture, and gives them room round it.

Lengths are in cells. Lines grow with the text, so that they suit a board of any size.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ..colours.values import Colour, channels
from ..draw.board import Board
from ..draw.items import Rules, Shape
from ..draw.look import Look
from ..draw.scene import Child, Group, Item
from ..geometry.paths import Arc, Box, Path, Point, enclose, points, polygon, polyline, through
from ..tiling.window import Window
from .words import set_centred

_OUTWARD = {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "right": (1, 0)}
_SHIFTS = 0, -1, 1, -2, 2, -3.5, 3.5, -5, 5, -7, 7, -10, 10  # Of a label along its side, in ems.
_TIERS = 4
_MOST_BOXES = 12  # Of a place, only so many are pointed at or avoided.

# In ems.
_LINE, _OUTLINE, _HALO = 0.075, 0.2, 0.06
_HEAD = 0.55
_BRACE = 0.55
_MEASURE = 9  # A note wraps at this width.

# What a label's place costs, in ems of its leader's length.
_OVERLAPPING, _CROSSING = 1000, 15


class Annotation(NamedTuple):
    kind: str
    places: tuple[tuple[Window, ...], ...]  # Each is one block, or several squares.
    text: str
    side: str
    colour: Colour | None
    description: str


def annotate(
    look: Look, picture: Group, marks: Sequence[Annotation], em: float | None, has_margin: bool
) -> Group:
    """With no margin, labels stand on the board, each on a plate."""
    boards = list(picture.find(Board))
    em = em or max(0.36, max(picture.width, picture.height) / (18 if has_margin else 32))
    located = [(mark, [_locate(boards, place) for place in mark.places]) for mark in marks]
    targets = [box for _, places in located for place in places for box in place[:_MOST_BOXES]]
    holes = _locate(boards, [Window(*hole, 1, 1) for hole in look.arrangement.holes[:_MOST_BOXES]])
    box = Box(0, 0, picture.width, picture.height)
    pen = _Pen(look, box.grown(look.frame), em, has_margin, targets + holes, holes)
    aims = [pen.draw(mark, places, boards) for mark, places in located]
    for mark, boxes in zip(marks, aims, strict=True):  # Notes come last, since they can give way.
        if mark.text and boxes:
            pen.draw_note(mark, boxes)
    whole = Group((picture.at(0, 0), *pen.halos, *pen.items), picture.width, picture.height)
    x, y, width, height = enclose([box, *pen.taken])
    return Group((whole.at(-x, -y),), width, height) if has_margin else whole


def _locate(boards: list[Board], place: Sequence[Window]) -> list[Box]:
    """On a board that is pulled apart, a block may lie in several quadrants."""
    boxes = []
    for block in place:
        parts = [(board, block.clipped(board.window)) for board in boards]
        whole = [
            (board, part)
            for board, part in parts
            if part == block and (block.area > 1 or block.corner not in board.vacant)
        ]
        boxes += [board.box_of(*part) for board, part in whole[:1] or parts[:4] if part.area]
    return boxes


class _Spot(NamedTuple):
    """Where a label might stand."""

    cost: float
    label: Box
    target: Box


@dataclass
class _Pen:
    """It remembers what it has drawn, for later labels and leaders to avoid."""

    look: Look
    picture: Box  # With its frame.
    em: float
    has_margin: bool
    targets: list[Box]  # The holes are among them.
    holes: list[Box]
    lines: list[tuple[Point, Point]] = field(default_factory=list)
    taken: list[Box] = field(default_factory=list)  # By labels and braces.
    # In the page's colour, so that a line shows on any tile.
    halos: list[Item] = field(default_factory=list)
    items: list[Item | Child] = field(default_factory=list)

    def draw(self, mark: Annotation, places: list[list[Box]], boards: list[Board]) -> list[Box]:
        """Draws all but its note, and returns what that may point at."""
        colour = mark.colour or self.look.theme.ink
        if mark.kind == "brace":
            self._draw_brace(enclose(places[0]), mark.side, self._set_label(mark), colour)
            return []
        if mark.kind == "arrow":
            pairs = product(*([box.centre for box in place] for place in places))
            start, end = min(pairs, key=lambda pair: math.dist(*pair))
            self._draw_arrow(start, end, colour, 1.4)
            return [Box((start[0] + end[0]) / 2, (start[1] + end[1]) / 2, 0, 0)]
        if mark.kind == "outline":
            is_grey = all(len(set(channels(each))) == 1 for each in self.look.theme.palette)
            uncut = places[0] if boards[1:] else [boards[0].box_of(*x) for x in mark.places[0]]
            self._draw_outline(uncut, colour if is_grey else mark.colour or self.look.accent)
        return places[0]

    def draw_note(self, mark: Annotation, boxes: list[Box]) -> None:
        label, best = self._set_label(mark), _Spot(math.inf, boxes[0], boxes[0])
        for spot in sorted(self._list_spots(boxes[:_MOST_BOXES], (label.width, label.height))):
            if spot.cost >= best.cost:
                break
            best = min(best, spot._replace(cost=spot.cost + self._count_clashes(spot, boxes)))
        start, end = self._trace_leader(best)
        if mark.kind == "outline" or best.target in self.holes:  # Its head would be lost on them.
            end = best.target.nearest(start)
        if mark.kind == "arrow":  # A second head would compete with its own.
            self._stroke(polyline([start, end]), _LINE / 2, mark.colour or self.look.theme.ink)
        else:
            self._draw_arrow(start, end, mark.colour or self.look.theme.ink)
        self._write(label, best.label)

    def _set_label(self, mark: Annotation) -> Group:
        paragraph = mark.text, False, mark.colour
        return set_centred(self.look, [paragraph], _MEASURE * self.em, self.em)

    def _stroke(self, path: Path, width: float, colour: Colour) -> None:
        self.halos.append(Shape(path, self.look.theme.background, (width + 2 * _HALO) * self.em))
        self.items.append(Shape(path, colour, width * self.em))

    def _draw_outline(self, boxes: list[Box], colour: Colour) -> None:
        """An edge that two squares share lies inside the place."""
        edges = Counter(
            Box(*(round(length, 6) for length in edge))
            for x, y, width, height in boxes
            for edge in (
                *((x, level, width, 0) for level in (y, y + height)),
                *((upright, y, 0, height) for upright in (x, x + width)),
            )
        )
        half = min(_OUTLINE * self.em, max(0.3 * boxes[0].width, _LINE * self.em)) / 2
        seen = (
            edge
            for edge, count in edges.items()
            if count == 1 and edge.grown(half).meets(self.picture)
        )
        corners = (((x, y), (x + width, y + height)) for x, y, width, height in seen)
        lines = tuple(
            enclose([Box(*self.picture.nearest(end), 0, 0) for end in pair]).grown(half)
            for pair in corners
        )
        halo = tuple(line.grown(_HALO * self.em / 2) for line in lines)
        self.halos.append(Rules(halo, self.look.theme.background).shape())
        self.items.append(Rules(lines, colour).shape())

    def _draw_arrow(self, start: Point, end: Point, colour: Colour, weight: float = 1) -> None:
        tail, tip = complex(*start), complex(*end)
        back = (tail - tip) / (abs(tail - tip) or 1) * _HEAD * self.em * weight**0.5
        corners = tip, tip + back * (1 + 0.3j), tip + 0.85 * back, tip + back * (1 - 0.3j)
        head = [(corner.real, corner.imag) for corner in corners]
        self._stroke(polyline([start, head[2]]), _LINE * weight, colour)
        self._stroke(polygon(head), _LINE / 2, colour)
        self.items.append(Shape(polygon(head), colour))
        self.lines.append((start, end))

    def _draw_brace(self, place: Box, side: str, label: Group, colour: Colour) -> None:
        """It stands outside the picture if its place reaches that far, and beyond other braces."""
        em, outward = self.em, _OUTWARD[side]
        is_level = not outward[0]
        length = place.width if is_level else place.height
        size = (length, _BRACE * em) if is_level else (_BRACE * em, length)
        is_inner = _measure_way_out(place, self.picture, outward) > 4 * em or not self.has_margin
        beyond = place if is_inner else self.picture
        for step in range(400):
            brace = _set_beside(beyond, outward, place.centre, size, (0.3 + 0.15 * step) * em)
            box = _set_beside(brace, outward, place.centre, (label.width, label.height), 0.2 * em)
            needed = brace.grown(-0.01 * em), box.grown(0.1 * em)
            if not any(taken.meets(each) for taken in self.taken for each in needed):
                break
        self._stroke(_trace_brace(brace, outward), _LINE, colour)
        self.taken.append(brace)
        self._write(label, box)

    def _list_spots(self, boxes: list[Box], size: tuple[float, float]) -> Iterator[_Spot]:
        """A short, straight leader costs least. So does a label that widens the page little."""
        em = self.em
        for target, outward in product(boxes, _OUTWARD.values()):
            way_out = _measure_way_out(target, self.picture, outward) if self.has_margin else 0
            beyond, (x, y) = self.picture if self.has_margin else target, target.centre
            depth = size[0] if outward[0] else size[1]
            for shift, tier in product(_SHIFTS, range(_TIERS)):
                gap = max(0.6 * em, 1.3 * em - way_out) + tier * (min(depth, 4 * em) + 0.4 * em)
                box = _set_beside(beyond, outward, (x + shift * em, y + shift * em), size, gap)
                growth = enclose([box, self.picture]).width - self.picture.width
                cost = (way_out + gap + growth) / em + abs(shift) + 2 * bool(shift)
                yield _Spot(cost, box, target)

    def _count_clashes(self, spot: _Spot, own: list[Box]) -> float:
        leader, label = self._trace_leader(spot), spot.label.grown(0.3 * self.em)
        others = [box for box in self.targets if box not in own and not box.meets(spot.target)]
        overlaps: float = sum(map(label.meets, self.taken))
        overlaps += sum(_passes_through(line, label) for line in self.lines)
        overlaps += sum(_passes_through(leader, box) for box in self.taken) / 10
        if not self.has_margin:  # The cells at the edge may be cut off.
            page = self.picture.grown(-1 - self.em)
            overlaps += sum(map(label.meets, self.targets))
            overlaps += enclose([label, page]) != enclose([page])
        crossings = sum(_passes_through(leader, box.grown(-0.1)) for box in others)
        crossings += sum(_cross(leader, line) for line in self.lines)
        return _OVERLAPPING * overlaps + _CROSSING * crossings

    def _trace_leader(self, spot: _Spot) -> tuple[Point, Point]:
        """It ends a little inside its target, short of any number there."""
        start = spot.label.grown(0.15 * self.em).nearest(spot.target.centre)
        inset = min(0.22 * min(spot.target.width, spot.target.height), 0.5 * self.em)
        return start, spot.target.grown(-inset).nearest(start)

    def _write(self, label: Group, box: Box) -> None:
        if label.items and box.meets(self.picture):
            self.items.append(Rules((box.grown(0.2 * self.em),), self.look.theme.background))
        self.items.append(label.at(box.x, box.y, role="words"))
        self.taken.append(box)


def _measure_way_out(inner: Box, outer: Box, outward: Point) -> float:
    """Returns the distance between those sides of the two boxes that face this way."""
    inside, outside = (_set_beside(box, outward, (0, 0), (0, 0), 0) for box in (inner, outer))
    return math.dist(inside.centre, outside.centre)


def _set_beside(box: Box, outward: Point, level: Point, size: Point, gap: float) -> Box:
    """Returns a box of this size beyond one side of the other, and centred on `level` along it."""
    x, y = (
        middle + way * ((length + own) / 2 + gap) if way else along
        for middle, way, length, own, along in zip(
            box.centre, outward, (box.width, box.height), size, level, strict=True
        )
    )
    return Box(x - size[0] / 2, y - size[1] / 2, *size)


def _trace_brace(box: Box, outward: Point) -> Path:
    """It is drawn pointing up from (0, 0), and then turned."""
    length, depth = (box.height, box.width) if outward[0] else (box.width, box.height)
    radius = min(depth / 2, length / 4)
    end = length / 2 - min(0.1 * depth, length / 20) - radius
    left = Arc(-end, radius, radius, 0.5, 0.75), Arc(-radius, -radius, radius, 0.25, 0)
    right = Arc(radius, -radius, radius, 0.5, 0.25), Arc(end, radius, radius, 0.75, 1)
    turn, centre = complex(*outward) * 1j, complex(*box.centre)
    steps = []
    for step in through([*left, *right], closed=False):
        turned = [centre + turn * complex(*point) for point in points(step)]
        steps.append((step[0], *(each for point in turned for each in (point.real, point.imag))))
    return tuple(steps)


def _passes_through(line: tuple[Point, Point], box: Box) -> bool:
    right, bottom = box.x + box.width, box.y + box.height
    diagonals = ((box.x, box.y), (right, bottom)), ((right, box.y), (box.x, bottom))
    return any(box.holds(*end) for end in line) or any(_cross(line, each) for each in diagonals)


def _cross(first: tuple[Point, Point], second: tuple[Point, Point]) -> bool:
    def parts(line: tuple[Point, Point], ends: tuple[Point, Point]) -> bool:
        (x, y), (to_x, to_y) = line
        return math.prod((to_x - x) * (b - y) - (to_y - y) * (a - x) for a, b in ends) <= 0

    spans = (enclose([Box(*end, 0, 0) for end in line]).grown(0.01) for line in (first, second))
    return parts(first, second) and parts(second, first) and Box.meets(*spans)
