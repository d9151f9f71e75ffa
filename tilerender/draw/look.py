"""A theme applied to painted tiles: the outlines that they are drawn with."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product, starmap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..base.vocabulary import spell_in_letters
from ..colours.lab import as_colours, as_rgb, distance, is_light, readable_on, to_lab
from ..colours.paint import FADE, Paint
from ..colours.schemes import number_colours
from ..colours.values import Colour, annotate, facts_of, mix
from ..geometry.paths import Box, circle, join_paths, rectangle, reverse
from ..tiling.arrangement import Arrangement
from ..tiling.tiles import CORNERS, Array, Tiles
from ..tiling.window import Cell, Window
from .board import Selection
from .items import Shape
from .outlines import TURNS, Border, Form, Layer, Outline, TileSet, TileShape, square_centre
from .shapes import PATTERNS
from .theme import Theme
from .typeface import Typeface

if TYPE_CHECKING:
    from ..tiling.pieces import Pieces

# Each is a difference in CIE76 from what is behind the tile.
_VANISHING = 6
_SHOWING = 25
_EVIDENT = 45
_ACCENTS = "#e6005c", "#0047ff", "#00a63e", "#111111"  # Each shows on white.


class Material(NamedTuple):
    key: str
    row: int  # The first that has this colour.
    colour: Colour  # It may know its name and its code.
    counts: dict[int, int]  # By scale.

    @property
    def total(self) -> int:
        return sum(self.counts.values())


def list_keys(fills: Sequence[Colour]) -> list[str]:
    """Returns each row's key. It follows the palette, so a colour keeps it from plan to plan."""
    return [spell_in_letters(first) for first in _find_firsts(fills)]


def list_materials(fills: Sequence[Colour], tiles: Tiles | Pieces, rows: Array) -> list[Material]:
    """Returns the colours that these tiles take from their `rows`, in the order of the keys."""
    scales, sizes = np.unique(tiles.scales, return_inverse=True)
    kinds = np.array(_find_firsts(fills), np.int64)[rows] * len(scales) + sizes
    counts: dict[int, dict[int, int]] = {}
    for kind, count in zip(*np.unique(kinds, return_counts=True), strict=True):
        row, size = divmod(int(kind), len(scales))
        counts.setdefault(row, {})[int(scales[size])] = int(count)
    return [Material(spell_in_letters(row), row, fills[row], each) for row, each in counts.items()]


def _find_firsts(fills: Sequence[Colour]) -> list[int]:
    firsts: dict[Colour, int] = {}
    return [firsts.setdefault(colour, row) for row, colour in enumerate(fills)]


class Markings(NamedTuple):
    picked: bool = False  # A line round the tiles that are not faded.
    numbered: bool = False  # The elbow is cleared for a number.
    dotted: bool = False  # A dot on the cells that act as holes.


# What a tile's colour changes in its drawing: fading, a keyline, lightness and the pattern.
_VARIANTS = 2, 2, 2, PATTERNS
_MOST_COUNTED = 2048**2  # In cells, where tiles are of one size.
_MOST_PICKED = 200  # The legend looks up the colours of so many.
RULING = 0.03  # The width of the lines of a board that is to be drawn on, in cells.


class LegendEntry(NamedTuple):
    meaning: str
    swatch: tuple[Shape, ...] = ()  # A tile in its box of 2 x 2 cells.
    key: str = ""
    row: int = 0  # Of the paint.


@dataclass(frozen=True, eq=False, repr=False)
class PageLook:
    """What laying out a page needs of a theme. It needs no tiling."""

    theme: Theme
    typeface: Typeface
    transparent: bool = False
    grain: float = 1.0  # The scale up to which gaps and lines grow with the tile.
    text_size: float | None = None  # Of the numbers round the board, in cells, if it is asked for.
    exact_ink: bool = False  # The user chose it, so small text does not get a quieter shade.

    @property
    def page(self) -> Colour | None:
        return None if self.transparent else self.theme.background

    @property
    def muted_ink(self) -> Colour:
        ink, page = self.theme.ink, self.theme.background
        return ink if self.exact_ink else annotate(mix(ink, page, 0.2), muted_from=ink)

    @property
    def frame(self) -> float:
        return self.theme.frame * self.grain

    @cached_property
    def legend(self) -> list[LegendEntry]:
        """Until there are tiles, room is kept for a legend that names the palette's colours."""
        return [LegendEntry(meaning) for *_, meaning in number_colours(len(self.theme.palette))]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Look(PageLook):
    """A theme and a tile shape applied to a paint. It makes the outlines of the tiles."""

    shape: TileShape
    paint: Paint
    ruled: bool = False  # Uncovered cells are to be drawn on: bare, between lines.
    window: Window | None = None  # The legend lists the colours that are used in it.
    keyed: bool = False  # Labels are the keys of the tiles' colours, and not their numbers.
    picked: tuple[Cell, ...] = ()  # A cell of each tile that does not fade.
    borders: tuple[Border, ...] = ()  # Among other pieces: what the legend shows in place of an L.
    _tile_sets: dict[object, TileSet] = field(default_factory=dict, init=False, repr=False)

    @property
    def arrangement(self) -> Arrangement:
        return self.paint.colouring.arrangement

    @property
    def ruling(self) -> Colour:
        return mix(self.theme.background, self.theme.ink, 0.4)

    @cached_property
    def accent(self) -> Colour:
        """The first colour that differs from every tile and line, or else the most distant."""
        theme = self.theme
        lines = as_rgb([theme.behind, theme.ink, theme.outline_colour or theme.ink])
        used = to_lab(np.concatenate([self.paint.rgb, lines]))
        gaps = [min(_EVIDENT, distance(used, each).min()) for each in to_lab(as_rgb(_ACCENTS))]
        return _ACCENTS[int(np.argmax(gaps))]

    @property
    def form(self) -> Form:
        theme = self.theme
        lengths = theme.gap, theme.radius, theme.weight, theme.outline
        line = theme.outline_colour or theme.ink
        return Form(
            *lengths, line, theme.behind, filleted=not theme.supertiles, borders=self.borders
        )

    @cached_property
    def keyline(self) -> Colour:
        """The quietest of the board's own colours that shows. A new one would look stray."""
        rgb, behind = self.paint.rgb[: self.paint.faded or None], self.theme.behind
        if (apart := self._measure_from_ground(rgb)).max() < _SHOWING:
            return mix(behind, readable_on(behind), 0.55)
        return as_colours(rgb[np.where(apart < _SHOWING, np.inf, apart).argmin()])[0]

    def needs_keyline(self, rgb: Array) -> Array:
        """Tells which colours vanish. A tile that is merely pale looks better bare."""
        return self._measure_from_ground(rgb) < _VANISHING

    def _measure_from_ground(self, rgb: Array) -> Array:
        return distance(to_lab(rgb), to_lab(as_rgb([self.theme.behind])))

    @cached_property
    def materials(self) -> list[Material] | None:
        """It is None if there are too many tiles to count."""
        window, paint = self.window or self.arrangement.whole, self.paint
        if window.area > _MOST_COUNTED and not self.arrangement.mixed and not paint.pictorial:
            return None
        laid = self.arrangement.laid_within(window)
        tiles, rows = Selection(absent=paint.absent).apply(paint.colouring, laid)
        return list_materials(paint.fills, tiles, rows)

    @cached_property
    def legend(self) -> list[LegendEntry]:
        """Beside a highlight the entries fade with their tiles, and the chosen colours follow."""
        faded, rows = self.paint.faded if self.picked else 0, self._explain_rows()
        colouring, cells = self.paint.colouring, self.picked[:_MOST_PICKED]
        found = (self.arrangement.laid_within(Window(*cell, 1, 1)) for cell in set(cells))
        chosen = Counter(row for each in found for row in colouring.rule(each).tolist())
        totals = {each.row: each.total for each in (chosen and self.materials) or ()}
        entries = [
            LegendEntry(text, self.draw_swatch(row + faded, notch), key, row + faded)
            for row, (text, notch, key) in rows.items()
            if chosen[row] != totals.get(row)
        ]
        for row in sorted(chosen):
            of_its_hue = (rows[n] for n in rows if n // colouring.shades == row // colouring.shades)
            text, notch, key = rows.get(row) or next(of_its_hue, ("", 1, ""))
            meaning = ", ".join(filter(None, (text.partition(" ×")[0], "highlighted")))
            entries.append(LegendEntry(meaning, self.draw_swatch(row, notch), key, row))
        return entries

    def _explain_rows(self) -> dict[int, tuple[str, int, str]]:
        """Returns the meaning, the notch and the key of each colour in the legend.

        A colouring may say what its colours mean. Where it only numbers them, or where the
        palette names them, each has its key and its name, as in the list of what to buy.
        """
        paint, fills = self.paint, self.paint.fills
        notches = {row: notch for row, notch, _ in paint.colouring.legend}
        numbering = {meaning for *_, meaning in number_colours(len(fills))}
        meanings = {row: text for row, _, text in paint.colouring.legend if text not in numbering}
        is_named = any(_name_colour(fills[row]) for row in notches)
        is_counted = self.keyed or paint.pictorial
        if meanings and not (is_named or is_counted):
            return {row: (text, notches[row], "") for row, text in meanings.items()}
        # Shades and gradients can be many, so only a plan lists them all.
        is_plain = paint.colouring.shades == 1 and paint.colouring.sampling != "gradient"
        used = self.materials if is_counted or (is_plain and is_named) else None
        totals = dict.fromkeys(notches, 0) if used is None else {m.row: m.total for m in used}
        keys, entries = list_keys(fills), {}
        for row, total in totals.items():
            name = _name_colour(fills[row]) or fills[row]
            text = f"{name} × {total:,}" if is_counted else name
            text = " · ".join(filter(None, (text, meanings.get(row))))
            entries[row] = text, notches.get(row, 1), keys[row]
        return entries

    def draw_swatch(self, row: int, notch: int) -> tuple[Shape, ...]:
        tile_set, theme = self.tile_set((1,), Markings()), self.theme
        fill, shapes = tile_set.fills[row], []
        for layer in tile_set.outline(row, notch).layers:
            colour = annotate(layer.colour(fill), of_a_tile=layer.amount < 1)
            shapes.append(Shape(layer.path, colour, layer.stroke))
        if theme.ground:
            backing = replace(self.form, notch=CORNERS[notch]).edge(-theme.gap)
            shapes.insert(0, Shape(backing, theme.ground))
        return tuple(shapes)

    def tile_set(self, scales: tuple[int, ...], markings: Markings) -> TileSet:
        if (key := (scales, markings)) not in self._tile_sets:
            codes, variants = np.unique(self._variant_codes(markings), return_inverse=True)
            draw, paint = partial(self._draw_tile, markings), self.paint
            outlines = *starmap(draw, product(codes, scales, CORNERS)), self._blank()
            fills = paint.fills if paint.given else ()
            made = TileSet(paint.rgb, variants, np.array(scales), outlines, paint.pairs, fills)
            self._tile_sets[key] = made
        return self._tile_sets[key]

    def _draw_tile(self, markings: Markings, variant: int, scale: int, notch: str) -> Outline:
        faded, keylined, light, pattern = map(int, np.unravel_index(variant, _VARIANTS))
        form = self.form.with_finer_details(min(1, self.grain / scale))
        line = mix(form.line, self.theme.background, FADE * faded)
        hatching, on_tile = (None, "#000000") if light else ("#ffffff", "#ffffff")
        form = replace(form, notch=notch, line=line, pattern=pattern, hatching=hatching)
        layers = list(self.shape.layers(form, self.keyline if keylined else None))
        corners = tuple(corner for corner in range(4) if CORNERS[corner] != notch)
        elbow = square_centre(3 - CORNERS.index(notch))
        if markings.picked and not faded:
            layers.append(Layer(form.edge(0.035 * form.fine), 0.07 * form.fine, self.theme.ink, 1))
        if markings.numbered and self.shape.face != "plain":
            layers.append(Layer(circle(*elbow, 0.38 * min(1, 2 * form.fine))))
        if markings.dotted:
            ink = readable_on(form.behind) if self.shape.face == "hollow" else on_tile
            spots = (
                at for at in map(square_centre, corners) if at != elbow or not markings.numbered
            )
            layers.append(Layer(join_paths(circle(*at, 0.15) for at in spots), 0, ink, 1))
        if markings.dotted and markings.numbered:
            is_roomy = (self.text_size or 0) > 0.45
            layers.append(Layer(circle(*elbow, 0.44 if is_roomy else 0.34), 0.04, on_tile, 1))
        turns = 0 if self.shape.follows_notch else TURNS[notch]
        return Outline(tuple(layers), corners, scale, turns)

    def _blank(self) -> Outline:
        theme, cell = self.theme, Box(0, 0, 1, 1)
        whole, inside = rectangle(cell), rectangle(cell.grown(-RULING / 2))
        if self.ruled:
            lines, face = self.ruling, theme.background
        else:  # The ground's strong lines round every cell would drown the cuts between blocks.
            lines, face = (mix(theme.background, theme.ink, share) for share in (0.2, 0.08))
            inside = rectangle(cell.grown(-0.02))
        # The lines are a ring. PDF viewers round a plain rectangle out to whole pixels, so one
        # that lay on top would cover them.
        ring = Layer(whole + reverse(inside), 0, lines, 1)
        if theme.ground:
            return Outline((Layer(whole, 0, face, 1), ring), (0,))
        return Outline((ring if self.ruled else Layer(inside, 0, face, 1),), (0,))

    def _variant_codes(self, markings: Markings) -> Array:
        rgb, hatched = self.paint.rgb, self.shape.face == "patterned"
        faded, plain = np.divmod(np.arange(len(rgb)), self.paint.faded or len(rgb))
        light = is_light(rgb) & (hatched or markings.dotted)
        keylined, pattern = self.needs_keyline(rgb[plain]), plain % PATTERNS
        if self.paint.pictorial:  # From dots on the lightest tiles to a mesh on the darker.
            keylined[:], pattern = False, np.digitize(to_lab(rgb[plain])[:, 0], (78, 62))
        parts = faded, keylined, light, pattern * hatched
        return np.asarray(np.ravel_multi_index(parts, _VARIANTS))


def _name_colour(colour: Colour) -> str:
    facts = facts_of(colour)
    return f"{facts.name} ({facts.code})" if facts.name and facts.code else facts.name or facts.code


def grain_of(arrangement: Arrangement, window: Window) -> float:
    """A gap that grows with every tile looks clumsy, and a constant one swallows the smallest.
    So it grows up to about the scale of an average tile, and is constant from there."""
    if not arrangement.mixed:
        return 1.0
    average = math.sqrt(arrangement.area / 3 / arrangement.count)
    coarsest = min(arrangement.whole.longer_side / 24, window.longer_side / 16)
    return max(arrangement.scales[0], min(1.5 * average, coarsest))
