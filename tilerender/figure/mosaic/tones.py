"""The colours of a mosaic's tiles.

Neighbours differ, so in a few exact colours gentle shading drowns, and only the pattern of light
and dark survives. Such a picture is first made bolder.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...base.errors import InputError, LimitError, warn
from ...base.vocabulary import MAX_MIXED_TILES
from ...colours.indices import Colouring, Table, classes_of, every_pair
from ...colours.lab import as_colours, as_rgb, clip_to_rgb, distance, fit_to_rgb, to_lab
from ...colours.paint import Paint
from ...colours.rule import CLEAR, choose_apart, measure_gaps, push_apart
from ...colours.sources import ColourSource
from ...colours.values import Colour
from ...tiling.arrangement import MAX_CELLS_IN_MEMORY, Arrangement, Forecast, Listed
from ...tiling.tiles import ELBOW, Array, Tiles
from ...tiling.window import Window
from .photograph import AreaTable, Framing, Photograph

_APART = 35  # In L*.
_KNEE = 25  # Tones further off than that by this much stay as they are.
_DISTINCT = 38  # In CIE76. A palette's colour that is further off is left alone.
_REACH = 0.05  # Of a shadow round letters, in the board's longer sides.

_GREY = 1.5  # A picture is grey if no tile's a* or b* is further than this from 0.
# Against lightness, in choosing among many exact colours and among few. Likeness is mostly tone.
_HUE_WEIGHTS = 0.4, 0.18

_SAMPLES = 128  # About this many along the longer side.
_SURROUNDINGS = 0.06  # Of the longer side.
_LOCAL_CONTRAST = 0.45
_SPREAD = 0.8  # The light and the dark parts end up this far apart in tone.
_TO_THE_MEAN = 0.35
_FLAT = 6  # In lightness. A picture whose light and dark parts differ less has no subject.
# The more colours there are, the more shading they can show, and the less help is needed.
_COLOURS, _BOLDNESS = (8, 16, 40), (1, 0.6, 0)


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


def lighten_lost_colours(
    palette: tuple[Colour, ...], beside: tuple[Colour, ...]
) -> tuple[Colour, ...]:
    """On a dark ground a dark tile is a gap in its letter. On a light one, pale tiles are seen."""
    lab, ground = to_lab(rgb := as_rgb(palette)), to_lab(as_rgb(beside)).mean(axis=0)
    is_lost = (distance(lab, ground) < _DISTINCT) & (ground[0] < 40)
    hue_gaps = distance(lab[:, 1:], ground[1:]).clip(max=_DISTINCT)
    lab[:, 0] = ground[0] + np.sqrt(_DISTINCT**2 - hue_gaps**2)
    lighter = np.where(is_lost[:, None], fit_to_rgb(lab), rgb)
    stay_apart = measure_gaps(lighter, every_pair(len(rgb))).min(initial=CLEAR) >= CLEAR
    return as_colours(lighter) if stay_apart else palette


def _measure_nearness(arrangement: Arrangement) -> Array | int:
    """Returns 1 for the tiles beside the letters, which falls to 0 further off."""
    from PIL import Image, ImageFilter

    if not (region := arrangement.region):
        return 1
    inside = region.mask if region.subject is None else region.subject
    letters = inside != inside[0, 0]
    blur = ImageFilter.GaussianBlur(_REACH * arrangement.whole.longer_side)
    near = np.asarray(Image.fromarray(255 * letters.astype(np.uint8)).filter(blur))
    return np.asarray(np.minimum(1, near[arrangement.all().square(ELBOW)] / 50))


@dataclass(frozen=True)
class PictureColours(ColourSource):
    """A picture laid over a board, ready to paint any tiling of it."""

    photograph: Photograph
    framing: Framing
    cut_out: bool  # The tiles on the picture's clear parts are left out.
    tones: str
    contrast: float
    palette: tuple[Colour, ...]
    background: Colour
    seed: int
    foil: Foil | None = None  # What the picture must stand out from, where it meets letters.

    @property
    def aspect(self) -> float:
        return self.framing.measure_aspect(self.photograph.aspect)

    @property
    def drops_tiles(self) -> bool:
        return self.cut_out

    def require_suits(self, board: Forecast, window: Window) -> None:
        if board.fewest_tiles > MAX_MIXED_TILES + 2:
            raise LimitError(
                f"a mosaic has at most {MAX_MIXED_TILES:,} tiles; use a smaller board, or "
                "--sizes detail"
            )
        if self.cut_out and board.whole.area > MAX_CELLS_IN_MEMORY:
            raise LimitError("a transparent cut-out goes up to side 8192; use a smaller board")

    def paint_stages(self, stages: Sequence[Listed], final: Paint, window: Window) -> list[Paint]:
        return [self.paint(stage, stage.whole) for stage in stages]

    def find_in_picture(self, point: tuple[float, float], board: Window) -> tuple[float, float]:
        return self.framing.find_part(self.photograph.aspect, board.cols / board.rows).place(point)

    def list_choices(self, arrangement: Arrangement, window: Window) -> dict[str, Any]:
        return {"tones": self.tones, "palette": () if self.tones == "natural" else self.palette}

    def paint(self, arrangement: Arrangement, window: Window) -> Paint:
        sums = self.photograph.sum_over(arrangement.whole, self.framing, self.background)
        lab, opacity = sums.colours(tiles := arrangement.all())
        areas, absent = tiles.scales.astype(float) ** 2, None
        page = to_lab(as_rgb([self.background]))
        if self.cut_out:  # A tile is either there or not, so none is paled by the page.
            lab, absent = page + (lab - page) / np.maximum(opacity, 0.01), opacity[:, 0] < 0.5
            opacity = np.ones_like(opacity)
            if absent.all():
                warn("the picture is more than half clear under every tile, so nothing is drawn")
        if self.tones != "natural":
            if len(stops := to_lab(as_rgb(self.palette))) < 2:
                raise InputError("a mosaic needs two colours or more, but the palette has 1")
            lab = page + (lab - page) / np.maximum(opacity, 0.01)  # The picture's own colours.
            tone = _tone(lab[:, 0], sums.rgba)
            if self.tones == "ramp":
                lab = _along_ramp(tone, stops)
            else:
                bold = find_bold_tone(lab[:, 0], tiles, sums.rgba, arrangement.whole)
                tone += 0 if bold is None else (bold - tone) * choose_boldness(len(stops))
                lab[:, 0] = stops[:, 0].min() + tone * np.ptp(stops[:, 0])
            lab = page + (lab - page) * opacity
        absent = absent if absent is not None and absent.any() else None
        if self.tones == "exact":
            return self._paint_exactly(arrangement, lab, areas, absent)
        lab = self.foil.set_off(lab, arrangement) if self.foil else lab
        pairs = arrangement.pairs()
        is_grey = np.abs(lab[:, 1:]).max(initial=0) < _GREY
        rgb = _part_greys(lab, pairs, self.contrast, tiles.scales) if is_grey else None
        if rgb is None:
            rgb = push_apart(lab, pairs, self.contrast, areas, self.seed)
        colouring = Colouring(arrangement, arrangement.positions, len(rgb), repeats=False)
        return Paint(colouring, rgb, pairs, pictorial=True, absent=absent)

    def _paint_exactly(
        self, arrangement: Arrangement, lab: Array, areas: Array, absent: Array | None
    ) -> Paint:
        from ...colours.costs import anneal_colours, colour_by_cost

        palette, pairs = as_rgb(self.palette), every_pair(len(self.palette))
        if (apart := measure_gaps(palette, pairs)).min() < self.contrast:
            first, second = as_colours(palette[pairs[apart.argmin()]])
            raise InputError(
                f"the colours {first} and {second} differ by {apart.min():.1f}, less than the "
                f"contrast of {self.contrast:g}; leave one out, or lower --contrast"
            )
        hue = np.interp(choose_boldness(len(palette)), (0, 1), _HUE_WEIGHTS)
        weights = np.array([1, hue, hue])
        classes = classes_of(arrangement, len(palette))[0](arrangement.all())
        problem = lab * weights, to_lab(palette) * weights, areas, arrangement.pairs()
        chosen = colour_by_cost(*problem, anneal_colours(*problem, classes))
        colouring = Colouring(arrangement, Table(arrangement, chosen), len(palette), repeats=False)
        paint = Paint(colouring, palette, pairs, pictorial=True, absent=absent)
        return paint.recognise(self.palette)


def _part_greys(lab: Array, pairs: Array, contrast: float, scales: Array) -> Array | None:
    """Keeps neighbours apart by lightness alone. Returns None if there are too few greys."""
    least, rgb = 1.005 * contrast + 0.01, clip_to_rgb(lab * (1, 0, 0))[:, [1, 1, 1]]
    steps = np.arange(1, 256).repeat(2) * np.tile((1, -1), 255)

    def list_greys(rows: Array) -> Array:
        greys: Array = (rgb[rows, None] + steps[:, None]).clip(0, 255).astype(np.uint8)
        return greys

    for scale in np.unique(scales)[::-1]:  # Large tiles choose first, since their error shows more.
        settled = pairs[scales[pairs].min(axis=1) >= scale]
        rgb = choose_apart(list_greys, rgb, settled, least, scales == scale)
    return rgb if measure_gaps(rgb, pairs).min(initial=least) >= least else None


def _tone(lightness: Array, rgba: Array) -> Array:
    """From 0 for the picture's darkest parts to 1 for its lightest, unless it is flat."""
    step = 1 + len(rgba) // 256
    seen = rgba[::step, ::step].reshape(-1, 4)
    seen = to_lab(seen[seen[:, 3] > 127, :3])[:, 0]
    dark, light = np.percentile(seen, (0.5, 99.5)) if len(seen) else (0, 100)
    dark, light = (dark, light) if light - dark > 20 else (0, 100)
    tone: Array = np.clip((lightness - dark) / (light - dark), 0, 1)
    return tone


def _along_ramp(tone: Array, stops: Array) -> Array:
    """Half by the stops' lightness and half evenly, so that two of one tone make no hard edge."""
    stops = stops[np.argsort(stops[:, 0], kind="stable")]
    at = np.linspace(0, 1, len(stops)) + (stops[:, 0] - stops[0, 0]) / max(np.ptp(stops[:, 0]), 1)
    return np.column_stack([np.interp(tone * at[-1], at, channel) for channel in stops.T])


def choose_boldness(colours: int) -> float:
    return float(np.interp(colours, _COLOURS, _BOLDNESS))


def find_bold_tone(lightness: Array, tiles: Tiles, rgba: Array, board: Window) -> Array | None:
    """Returns each tile's tone, from about 0 to 1, or None if the picture is flat."""
    step = 1 + max(rgba.shape) // _SAMPLES
    small = rgba[::step, ::step]
    shows = small[..., 3] / 255
    layers = [_blur(to_lab(small[..., :3])[..., 0] * shows), _blur(shows), shows]
    around, coverage, weights = AreaTable(layers, board).average_tiles(tiles).T
    # A feature is seen against its surroundings, so it is moved further from them.
    values = lightness + _LOCAL_CONTRAST * (lightness - around / np.maximum(coverage, 1e-6))
    # Small tiles are where the subject is, so they count for more than their area.
    dark, light = _find_two_tones(values, weights := weights * tiles.scales)
    if light - dark < _FLAT:
        return None
    # The larger part is given a little more of the palette, so that it keeps some shading.
    middle = (dark + light) / 2
    middle += _TO_THE_MEAN * (np.average(values, weights=weights) - middle)
    return np.asarray(np.clip(0.5 + _SPREAD * (values - middle) / (light - dark), -0.1, 1.1))


def _find_two_tones(values: Array, weights: Array) -> tuple[float, float]:
    """Returns the means of the dark and the light part, by Otsu's method."""
    order = np.argsort(values, kind="stable")
    order = order[weights[order] > 0]
    if len(order) < 2:
        return 0, 0
    mass, moment = weights[order].cumsum(), (weights * values)[order].cumsum()
    rest = np.maximum(mass[-1] - mass[:-1], 1e-9)
    dark, light = moment[:-1] / mass[:-1], (moment[-1] - moment[:-1]) / rest
    best = (mass[:-1] * rest * (light - dark) ** 2).argmax()
    return dark[best], light[best]


def _blur(samples: Array) -> Array:
    """It is Gaussian, and takes all beyond the edges as zero."""
    reach = _SURROUNDINGS * max(samples.shape)
    places = (np.arange(side) for side in samples.shape)
    down, across = (np.exp(-0.5 * ((at[:, None] - at) / reach) ** 2) for at in places)
    return np.asarray(down @ samples @ across)
