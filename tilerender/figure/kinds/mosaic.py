"""A mosaic: its picture chooses the board's size, lays its tiles, and gives their colours.

Neighbours differ, so in a few exact colours gentle shading drowns, and only the pattern of light
and dark survives. Such a picture is first made bolder.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...base.errors import InputError, LimitError, warn
from ...base.reuse import reusable, reusing_own
from ...colours.graph import colour_by_cost, graph_of
from ...colours.lab import as_colours, as_rgb, clip_to_rgb, is_near_black, to_lab
from ...colours.paint import Colouring, Paint, Table, classes_of, every_pair, require_colours
from ...colours.rule import choose_apart, measure_gaps, push_apart
from ...colours.sources import ColourSource
from ...colours.values import Colour, StrictPalette
from ...draw.look import grain_of
from ...draw.shapes import JOINT_DARKNESS
from ...draw.theme import Theme, load_theme
from ...solving.feasibility import size_for_mosaic
from ...tiling.arrangement import MAX_CELLS_IN_MEMORY, Arrangement, Forecast, Listed
from ...tiling.splitting import split_fully
from ...tiling.tiles import ELBOW, Array, Tiles
from ...tiling.window import Window
from ..mosaic import DEFAULT_TILES, AreaTable, DetailLayout, Part, Photograph, Picture, blur
from ..options import values
from ..options.table import Options
from . import default_theme, find_kind
from .base import Kind, Request
from .rectangle import Rectangle, Sizing, find_layout, needs_size

_DEFAULT_CONTRAST = 3.0
_WIDE = 1.05
# With these, tiles must stay as they were split, and not be turned.
_NEED_NESTING = (
    "animate=level animate=split order=centre-last steps step quadrants explode supertiles surround"
)
_open_photograph = reusable(Photograph)

_APART = 35  # In L*.
_KNEE = 25  # Tones further off than that by this much stay as they are.
_REACH = 0.05  # Of a shadow round letters, in the board's longer sides.

_GREY = 1.5  # A picture is grey if no tile's a* or b* is further than this from 0.
# Against lightness, in choosing among many exact colours and among few. Likeness is mostly tone.
_HUE_WEIGHTS = 0.4, 0.18

_SAMPLES = 128
_SURROUNDINGS = 0.06  # In the board's sides.
_LOCAL_CONTRAST = 0.45
_SPREAD = 0.8  # The light and the dark parts end up this far apart in tone.
_TO_THE_MEAN = 0.35
_FLAT = 6  # In lightness. A picture whose light and dark parts differ less has no subject.
# The more colours there are, the more shading they can show, and the less help is needed.
_COLOURS, _BOLDNESS = (8, 16, 40), (1, 0.6, 0)


@dataclass(frozen=True, repr=False)
class Mosaic(Kind):
    """An instance is a board in tiles of one size, which are turned to suit the picture."""

    board: Rectangle
    detail: DetailLayout

    @classmethod
    def fit_to_paper(cls, options: Options) -> Options:
        """A wide picture turns a standard paper, unless it lies within a shape."""
        if options.word is not None and options.surround != "image":
            return find_kind(replace(options, image=None)).fit_to_paper(options)
        if options.landscape is None and values.is_named(options.paper):
            return replace(options, landscape=_resolve_picture(options).aspect > _WIDE)
        return options

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        """The board is of the kind that it would be without the picture."""
        picture, size, tiles = _resolve_picture(options), options.size, options.tiles
        emphasis = options.detail
        if emphasis is not None and not isinstance(emphasis, str | tuple):
            emphasis = _open_photograph(emphasis, "detail")
        detail = DetailLayout(picture, emphasis, turns=not options.find(_NEED_NESTING))
        layout = detail if options.sizes in (None, "detail") else find_layout(options.sizes)
        aspect = request.page.inked_aspect if request.page.fill else None
        if needs_size(options):  # In tiles of one size, the board's size settles their number.
            count, holed = tiles or DEFAULT_TILES, options.hole not in (None, "none")
            size = size_for_mosaic(aspect or picture.aspect, count, bool(layout), holed)
            tiles = count if layout else None
        elif size is None and options.surround == "image":
            aspect = aspect or picture.aspect
        kind = find_kind(replace(options, image=None))
        assert issubclass(kind, Rectangle)
        board = kind.from_sizing(options, Sizing(size, layout, tiles, aspect))
        return cls(board, detail) if detail.turns and not layout else board

    def forecast(self) -> Forecast | None:
        forecast = self.board.forecast()
        return forecast and forecast._replace(depth=None)

    @reusable
    def solve(self) -> Arrangement:
        tiled = self.board.lay_tiles()
        tiled = replace(tiled, given=split_fully(tiled.given))
        return self.board.finish(self.detail.turn(tiled, self.board.seed))

    def shown_as(self, arrangement: Arrangement) -> type[Kind]:
        return self.board.shown_as(arrangement)


def take_colours(theme: Theme, surround: tuple[Colour, ...], options: Options) -> PictureColours:
    """Returns the colours that the picture gives to any board, solved or given."""
    picture, is_surround = _resolve_picture(options), options.surround == "image"
    usual = "natural" if options.theme is None else theme.tones
    tones = options.tones or ("ramp" if options.palette is not None and not is_surround else usual)
    foil = None
    if tones != "exact" and (options.word is not None or is_surround):
        foil = Foil(surround or (theme.background,), is_surround != options.invert)
    if picture.photograph.may_be_clear:
        picture = replace(picture, background=theme.background)
    contrast = _DEFAULT_CONTRAST if options.contrast is None else options.contrast
    darkness = JOINT_DARKNESS if theme.shape == "inlaid" else float(is_near_black(theme.behind))
    joints = Joints(theme.gap, theme.radius, darkness) if darkness else None
    palette = StrictPalette(theme.palette)
    return PictureColours(picture, tones, contrast, palette, options.seed, joints, foil)


def _resolve_picture(options: Options) -> Picture:
    photograph, crop = _open_photograph(options.image), options.crop
    keep = options.keep or (options.detail if isinstance(options.detail, tuple) else None)
    share = 1 if isinstance(crop, tuple) else 1 / (crop or 1)
    part = Part(*crop) if isinstance(crop, tuple) else Part().narrow(share, share, keep)
    if not photograph.may_be_clear:  # No theme shows through, so a new one need not solve it again.
        return Picture(photograph, part, keep, "#ffffff", cut_out=False)
    theme = load_theme(default_theme(options) if options.theme is None else options.theme)
    return Picture(photograph, part, keep, theme.background, options.transparent)


class Joints(NamedTuple):
    """What shows between the tiles, where that would make a mosaic darker than its picture."""

    gap: float
    radius: float
    darkness: float  # The share of a tile's light that is lost there.

    def make_up_for(self, lab: Array, arrangement: Arrangement) -> Array:
        """Returns the colours that come to these, once they are seen with their joints."""
        fine = np.minimum(1, grain_of(arrangement, arrangement.whole) / arrangement.all().scales)
        gap = self.gap * fine
        # An L has three squares, an edge of eight sides, and on balance four corners cut off.
        share = (4 * gap - gap**2 + (4 - np.pi) * self.radius**2 * fine) / 3
        rgb = clip_to_rgb(lab)
        # It stops where a channel is full, or a bright face would turn yellow.
        left = np.maximum(1 - self.darkness * share, rgb.max(axis=1, initial=0) / 255)
        return to_lab(np.rint(rgb / left[:, None]).astype(np.uint8))


class Foil(NamedTuple):
    """A word's colours, from which a picture keeps apart in lightness so that the word is read."""

    colours: tuple[Colour, ...]
    is_local: bool  # The picture lies round the letters, and gives way only near them.

    def set_off(self, lab: Array, arrangement: Arrangement) -> Array:
        """Returns the tiles' colours. Those that come too near are pressed back, in order."""
        own = to_lab(as_rgb(self.colours))[:, 0].mean()
        sign = -1 if own > 50 else 1  # Beside a light colour the picture gets darker.
        short = np.maximum(0, _APART + _KNEE - sign * (lab[:, 0] - own))
        push = short - _KNEE * np.tanh(short / _KNEE)
        weights = _measure_nearness(arrangement) if self.is_local else 1
        return np.column_stack([lab[:, 0] + sign * push * weights, lab[:, 1:]])


def _measure_nearness(arrangement: Arrangement) -> Array | int:
    """Returns 1 for the tiles beside the letters, which falls to 0 further off."""
    from PIL import Image, ImageFilter

    if not (region := arrangement.region):
        return 1
    inside = region.mask if region.subject is None else region.subject
    letters = inside != inside[0, 0]
    shadow = ImageFilter.GaussianBlur(_REACH * arrangement.whole.longer_side)
    near = np.asarray(Image.fromarray(255 * letters.astype(np.uint8)).filter(shadow))
    return np.asarray(np.minimum(1, near[arrangement.all().square(ELBOW)] / 50))


@dataclass(frozen=True)
class PictureColours(ColourSource):
    """A picture laid over a board, ready to paint any tiling of it."""

    picture: Picture
    tones: str
    contrast: float
    palette: tuple[Colour, ...]
    seed: int
    joints: Joints | None
    foil: Foil | None  # What the picture must stand out from, where it meets letters.

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        with reusing_own():  # They share the picture's sums.
            return [self.paint(stage, stage.whole) for stage in stages]

    def find_in_picture(self, point: tuple[float, float], board: Window) -> tuple[float, float]:
        return self.picture.find_part(board).place(point)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return {"tones": self.tones, "palette": () if self.tones == "natural" else self.palette}

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        if self.picture.cut_out and arrangement.whole.area > MAX_CELLS_IN_MEMORY:
            raise LimitError("a transparent cut-out goes up to side 8192; use a smaller board")
        sums, tiles = self.picture.sum_over(arrangement.whole), arrangement.all()
        page = to_lab(as_rgb([self.picture.background]))
        lab, opacity = _lift_off_page(sums.average_tiles(tiles), page)
        areas, absent = tiles.scales.astype(float) ** 2, None
        if self.tones != "natural":
            grid = _lift_off_page(sums.average_grid(_SAMPLES), page)
            lab = self._fit_to_palette(lab, tiles, *grid, arrangement.whole)
        if not self.picture.cut_out:  # In a cut-out a tile is there or not, and none is paled.
            lab = page + (lab - page) * opacity[:, None]
        elif opacity.min(initial=1) < 0.5 and (absent := opacity < 0.5).all():
            warn("the picture is more than half clear under every tile, so nothing is drawn")
        if self.tones == "exact":
            return self._paint_exactly(arrangement, lab, areas, absent)
        if self.joints and self.tones == "natural":
            lab = self.joints.make_up_for(lab, arrangement)
        lab = self.foil.set_off(lab, arrangement) if self.foil else lab
        pairs = arrangement.pairs()
        is_grey = np.abs(lab[:, 1:]).max(initial=0) < _GREY
        rgb = _part_greys(lab, pairs, self.contrast, tiles.scales) if is_grey else None
        if rgb is None:
            rgb = push_apart(lab, pairs, self.contrast, areas, self.seed)
        colouring = Colouring(arrangement, arrangement.positions, len(rgb), repeats=False)
        return Paint(colouring, rgb, pairs, pictorial=True, absent=absent)

    def _fit_to_palette(
        self, lab: Array, tiles: Tiles, grid: Array, shows: Array, board: Window
    ) -> Array:
        """`grid` holds the picture's colours, and `shows` their opacity."""
        if len(stops := to_lab(as_rgb(self.palette))) < 2:
            raise InputError("a mosaic needs two colours or more, but the palette has 1")
        tone = _stretch_tone(lab[:, 0], grid[shows > 0.5, 0])
        if self.tones == "ramp":
            return _along_ramp(tone, stops)
        layers = [blur(grid[..., 0] * shows, _SURROUNDINGS), blur(shows, _SURROUNDINGS), shows]
        around, coverage, weights = AreaTable(layers, board).average_tiles(tiles).T
        # Small tiles are where the subject is, so they count for more than their area.
        bold = _embolden(lab[:, 0], around / np.maximum(coverage, 1e-6), weights * tiles.scales)
        tone += 0 if bold is None else (bold - tone) * _choose_boldness(len(stops))
        return np.column_stack([stops[:, 0].min() + tone * np.ptp(stops[:, 0]), lab[:, 1:]])

    def _paint_exactly(
        self, arrangement: Arrangement, lab: Array, areas: Array, absent: Array | None
    ) -> Paint:
        palette, pairs = as_rgb(self.palette), every_pair(len(self.palette))
        if (apart := measure_gaps(palette, pairs)).min() < self.contrast:
            first, second = as_colours(palette[pairs[apart.argmin()]])
            raise InputError(
                f"the colours {first} and {second} differ by {apart.min():.1f}, less than the "
                f"contrast of {self.contrast:g}; leave one out, or lower --contrast"
            )
        hue = np.interp(_choose_boldness(len(palette)), (0, 1), _HUE_WEIGHTS)
        weights = np.array([1, hue, hue])
        classes, needed = classes_of(arrangement)
        require_colours(needed, len(palette), "tones 'exact'")
        graph, start = graph_of(arrangement.pairs(), len(lab)), classes(arrangement.all()).tolist()
        stops = to_lab(palette) * weights
        chosen = np.array(colour_by_cost(graph, start, lab * weights, stops, areas), np.int16)
        colouring = Colouring(arrangement, Table(arrangement, chosen), len(palette), repeats=False)
        paint = Paint(colouring, palette, pairs, pictorial=True, absent=absent)
        return paint.recognise(self.palette)


def _part_greys(lab: Array, pairs: Array, contrast: float, scales: Array) -> Array | None:
    """Keeps neighbours apart by lightness alone. Returns None if there are too few greys."""
    least, rgb = 1.005 * contrast + 0.01, clip_to_rgb(lab * (1, 0, 0))[:, [1, 1, 1]]
    steps = np.arange(1, 256).repeat(2) * np.tile((1, -1), 255)

    def list_greys(rows: Array) -> Array:
        return np.asarray((rgb[rows, None] + steps[:, None]).clip(0, 255).astype(np.uint8))

    for scale in np.unique(scales)[::-1]:  # Large tiles choose first, since their error shows more.
        settled = pairs[scales[pairs].min(axis=1) >= scale]
        rgb = choose_apart(list_greys, rgb, settled, least, scales == scale)
    return rgb if measure_gaps(rgb, pairs).min(initial=least) >= least else None


def _lift_off_page(means: Array, page: Array) -> tuple[Array, Array]:
    """Returns the picture's own colours, without the page that shows through, and its opacity."""
    return page + (means[..., :3] - page) / np.maximum(means[..., 4:], 0.01), means[..., 4]


def _stretch_tone(lightness: Array, seen: Array) -> Array:
    """From 0 for the darkest that are `seen` to 1 for the lightest, unless the picture is flat."""
    dark, light = np.percentile(seen, (0.5, 99.5)) if len(seen) else (0, 100)
    dark, light = (dark, light) if light - dark > 20 else (0, 100)
    return np.asarray(np.clip((lightness - dark) / (light - dark), 0, 1))


def _along_ramp(tone: Array, stops: Array) -> Array:
    """Half by the stops' lightness and half evenly, so that two of one tone make no hard edge."""
    stops = stops[np.argsort(stops[:, 0], kind="stable")]
    at = np.linspace(0, 1, len(stops)) + (stops[:, 0] - stops[0, 0]) / max(np.ptp(stops[:, 0]), 1)
    return np.column_stack([np.interp(tone * at[-1], at, channel) for channel in stops.T])


def _choose_boldness(colours: int) -> float:
    return float(np.interp(colours, _COLOURS, _BOLDNESS))


def _embolden(lightness: Array, around: Array, weights: Array) -> Array | None:
    """Returns each tile's tone, from about 0 to 1, or None if the picture is flat."""
    # A feature is seen against its surroundings, so it is moved further from them.
    tones, weights = lightness + _LOCAL_CONTRAST * (lightness - around), weights + 1e-9
    middle = mean = np.average(tones, weights=weights)
    for _ in range(10):  # It settles halfway between the dark part and the light.
        is_light = tones > middle
        if is_light.all() or not is_light.any():
            return None
        dark, light = np.bincount(is_light, weights * tones) / np.bincount(is_light, weights)
        middle = (dark + light) / 2
    # The larger part is given a little more of the palette, so that it keeps some shading.
    middle += _TO_THE_MEAN * (mean - middle)
    bold = np.clip(0.5 + _SPREAD * (tones - middle) / (light - dark), -0.1, 1.1)
    return bold if light - dark >= _FLAT else None
