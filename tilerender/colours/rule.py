"""The colour rule: neighbours differ. Colours are rows of RGB, and `pairs` says which touch."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import product

import numpy as np

from ..base.errors import InputError, warn
from ..tiling.tiles import Array, count_from, scramble
from .lab import as_colours, clip_to_rgb, distance, fit_to_rgb, to_lab

NEAR_STEP = 6  # In lightness.
_DARKEST, _LIGHTEST = 10, 95
_GREYISH = 14  # Below this chroma a colour has no hue to turn.

# For each number of shades, their steps in CIE76: in lightness, and round the hue circle.
_STEPS = {
    2: [(0, 0), (-17, 0)],
    3: [(0, 0), (-16, 0), (16, 0)],
    4: [(0, 0), (-16, 0), (16, 0), (-6, -16)],
}
_GREY = [(0, 0), (-16, 0), (16, 0), (-32, 0)]
# The shades of a warm colour, in steps from thinner coats to thicker.
_GLAZES = {2: (0, 1), 3: (0, 1, -1), 4: (0, 1, -1, -2)}
_GLAZE_STEP = 17  # In CIE76.
_COATS = np.geomspace(1 / 20, 20, 241)
_PALEST_CHROMA = 24
_OFF_WHITE = [(0, 0, 0), (-4, -2, 15), (-11, -1, -11), (-19, 0, 2)]  # In Lab: warm, cool and grey.

CLEAR = 15.0  # In CIE76: told apart at a glance. The built-in themes keep this.
LEAST = 5.0  # What any colours that we derive keep, whatever the palette.

# For some rows of the colours: the colours that each may take instead, the best first.
Candidates = Callable[[Array], Array]
Seen = Callable[[Array], Array]  # The Lab that RGB comes out as: on a screen, or from a press.

_RADII = (2, 4, 6, 8, 10, 12, 15, 18, 22, 27, 34, 45)  # For CLEAR; in proportion for less.
# In each round of pushing, how strongly a colour is drawn back to what it should be.
_SPRINGS = (*np.linspace(0.45, 0, 12), 0, 0, 0, 0, 0, 0)
_AT_ONCE = 4096  # This many neighbours are compared with hundreds of candidates at a time.


def shades_of(rgb: Array, number: int) -> Array:
    """Returns so many shades of each colour in turn. The first is the nearest to it. Past four
    they start again, and must be moved apart."""
    if number == 1:
        return rgb
    shades = fit_to_rgb(np.array([_shades(lab, min(number, 4)) for lab in to_lab(rgb)]))
    for row in np.flatnonzero(is_warm(rgb)):
        shades[row] = _glaze(rgb[row], min(number, 4))
    return shades[:, np.arange(number) % 4].reshape(-1, 3)


def make_up_with_shades(palette: Array, count: int) -> Array:
    """Adds a shade of each colour in turn, until there are so many that are told apart."""
    rgb = palette
    for turn in range(count - len(palette)):
        shades = shades_of(rgb[turn % len(palette) :: len(palette)], 3)
        room = distance(to_lab(shades)[:, None], to_lab(rgb)).min(axis=1)
        rgb = np.vstack([rgb, shades[np.minimum(room, CLEAR).argmax()]])
    return rgb


def near_shades(rgb: Array, numbers: Array) -> Array:
    """Returns a shade of each colour. Shade 0 is the colour, and the others stay near it."""
    lab = to_lab(rgb)
    # Near white all are darker, and near black all are lighter.
    steps = np.array([(0, 1, 2, 3), (0, -1, 1, -2), (0, -1, -2, -3)])
    lab[:, 0] += NEAR_STEP * steps[np.digitize(lab[:, 0], (25, 88)), numbers % 4]
    return np.where(numbers[:, None] == 0, rgb, clip_to_rgb(lab))


def is_warm(rgb: Array) -> Array:
    """Tells which are creams, yellows, oranges and peaches. Darkened, those turn khaki or brown."""
    lab = to_lab(rgb)
    (red, green, blue), chroma = rgb.T, np.hypot(lab[:, 1], lab[:, 2])
    warm = (red >= green) & (green > blue) & (red >= 215) & (lab[:, 0] > 60)
    return np.asarray(warm & (chroma >= _GREYISH))


def is_muddied(rgb: Array, moved: Array) -> Array:
    """Tells for each warm colour which of its `moved` forms are duller, greener or washed out."""
    red, green, blue = np.moveaxis(moved.astype(int), -1, 0)
    spoilt = (red < rgb[:, :1].astype(int) - 8) | (green > red - 6) | (blue > green - 25)
    return np.asarray(spoilt & is_warm(rgb)[:, None])


def _glaze(rgb: Array, number: int) -> Array:
    """Shades a warm colour as thinner and thicker coats of it would: from cream towards red."""
    coats = np.rint(rgb[0] * (rgb / rgb[0]).clip(0.04, (1, 0.96, 0.96)) ** _COATS[:, None])
    coats = coats.astype(np.uint8)
    lab = to_lab(coats)
    way = np.append(0, distance(lab[1:], lab[:-1]).cumsum())
    own, steps = way[len(way) // 2], _GLAZE_STEP * np.array(_GLAZES[number])
    # A coat that is too thin would be lost on a light page, so the palest take thicker ones.
    thinnest = way[np.argmax(np.hypot(lab[:, 1], lab[:, 2]) >= _PALEST_CHROMA)]
    while own + steps.min() < min(thinnest, own):
        steps[steps.argmin()] = steps.max() + _GLAZE_STEP
    shades = coats[way.searchsorted(own + steps).clip(0, len(way) - 1)]
    return np.where(steps[:, None] == 0, rgb, shades)


def _shades(lab: Array, number: int) -> Array:
    lightness, chroma, hue = lab[0], math.hypot(*lab[1:]), math.degrees(math.atan2(lab[2], lab[1]))
    if lightness > 88 and 1 < chroma < _GREYISH:
        return np.asarray(lab + _OFF_WHITE[:number])
    rise, turn = np.transpose(_GREY[:number] if chroma < _GREYISH else _STEPS[number])
    rise = -rise if number == 2 and lightness < 45 else rise
    shaded = np.clip(lightness, _DARKEST - rise.min(), _LIGHTEST - rise.max()) + rise
    # Darkened yellow turns olive, so it leans towards orange as a painter's shadow would.
    lean = 1.1 * np.minimum(0, shaded - lightness) * max(0, 1 - abs(hue - 88) / 40)
    # Lightened blue turns lavender in Lab, so it leans towards the sky's.
    lean -= 0.85 * np.maximum(0, shaded - lightness) * max(0, 1 - abs(hue + 70) / 30)
    angle = np.radians(hue + lean) + turn / max(chroma, _GREYISH)
    return np.column_stack([shaded, chroma * np.cos(angle), chroma * np.sin(angle)])


def measure_gaps(rgb: Array, pairs: Array, seen: Seen = to_lab) -> Array:
    lab = seen(rgb)
    return distance(lab[pairs[:, 0]], lab[pairs[:, 1]])


def keep_apart(
    rgb: Array,
    pairs: Array,
    least: float,
    free: Array | None = None,
    reach: float = np.inf,
    seen: Seen = to_lab,
) -> Array:
    """Moves those colours that are `free` and too close to a neighbour, each as little as will
    do and no further than `reach`."""

    def nearby(rows: Array) -> Array:
        moved = clip_to_rgb(to_lab(rgb[rows])[:, None] + _moves(least, reach))
        if least < CLEAR:
            return moved
        # A move as long as this can spoil a colour, so those that would are tried last.
        order = is_muddied(rgb[rows], moved).argsort(axis=1, kind="stable")
        return np.take_along_axis(moved, order[..., None], axis=1)

    return choose_apart(nearby, rgb, pairs, least, free, seen)


def push_apart(lab: Array, pairs: Array, least: float, weights: Array, seed: int) -> Array:
    """Returns RGB near these Lab colours, in which every pair differs by `least` or more.

    Close pairs push each other off, the lighter in weight giving way more. That moves colours
    less than choosing them one by one, and since they start in random directions it leaves no
    pattern. What is then still too close is moved singly.
    """
    least = 1.005 * least + 0.01  # So that it holds by other programs' constants too.
    first, second = pairs.T
    near = distance(lab[first], lab[second]) < 3 * least + 2
    first, second = first[near], second[near]
    share = (weights[second] / (weights[first] + weights[second])).clip(0.02, 0.98)[:, None]
    draws = scramble(np.arange(lab.size, dtype=np.uint64) + np.uint64(seed % 2**32 << 32))
    wanted, aim = lab, least + 0.25  # With room for rounding.
    lab = lab + (draws.reshape(-1, 3) / 2.0**64 - 0.5) * 0.15 * least
    for turn, spring in enumerate(_SPRINGS):
        lab = to_lab(clip_to_rgb(lab)) if turn % 4 == 3 else lab  # Back to what sRGB can show.
        lab = lab + (wanted - lab) * spring
        between = lab.take(first, 0) - lab.take(second, 0)
        apart = np.sqrt(np.einsum("ij,ij->i", between, between))
        short = np.flatnonzero(apart < aim)
        push = between[short] * (0.85 * (aim - apart[short]) / (apart[short] + 1e-3))[:, None]
        for ends, amount in ((first, share[short]), (second, share[short] - 1)):
            lab += np.transpose([np.bincount(ends[short], v, len(lab)) for v in (push * amount).T])
    rgb = keep_apart(clip_to_rgb(lab), pairs, least, reach=max(least, 1.5) / 3)  # Most need little.
    for _ in range(4):
        if not (measure_gaps(rgb := keep_apart(rgb, pairs, least), pairs) < least).any():
            return rgb
    raise InputError(
        "no colours were found that keep all neighbours so far apart; lower --contrast"
    )


def separate_within(
    palette: Array, wanted: Array, rgb: Array, pairs: Array, least: float, free: Array | None = None
) -> Array:
    """Gives each `free` colour that is too close to a neighbour another of the palette, as near
    to the `wanted` one as will do."""
    lab = to_lab(palette)

    def sort_by_nearness(rows: Array) -> Array:
        return np.asarray(palette[distance(to_lab(wanted[rows])[:, None], lab).argsort(axis=1)])

    return choose_apart(sort_by_nearness, rgb, pairs, least, free)


def choose_apart(
    candidates: Candidates,
    rgb: Array,
    pairs: Array,
    least: float,
    free: Array | None = None,
    seen: Seen = to_lab,
) -> Array:
    """Gives each `free` colour that is too close to a neighbour its first candidate that is not,
    or failing that the farthest. No colour moves twice, and none moves closer."""
    rgb, lab = rgb.copy(), seen(rgb)
    free = np.ones(len(rgb), bool) if free is None else free
    if not (distance(lab[pairs[:, 0]], lab[pairs[:, 1]]) < least).any():
        return rgb
    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    other = other[np.argsort(own, kind="stable")]
    degree = np.bincount(own, minlength=len(rgb))
    start, rank = degree.cumsum() - degree, scramble(np.arange(len(rgb)))

    def around(rows: Array) -> tuple[Array, Array, Array]:
        """For each neighbour of these rows: whose it is, and which; and each row's first."""
        counts = degree[rows]
        whose, places = count_from(start[rows], counts)
        return whose, other[places], counts.cumsum() - counts

    def move(rows: Array) -> None:
        options = np.concatenate([rgb[rows, None], candidates(rows)], axis=1)
        whose, near, firsts = around(rows)
        room = np.minimum.reduceat(distance(seen(options)[whose], lab[near, None]), firsts)
        rgb[rows] = options[np.arange(len(rows)), np.minimum(room, least).argmax(axis=1)]
        lab[rows] = seen(rgb[rows])

    waiting = np.flatnonzero(free)
    while len(waiting):
        whose, near, _ = around(waiting)
        clashing = np.zeros(len(rgb), bool)
        clashing[waiting[whose[distance(lab[waiting][whose], lab[near]) < least]]] = True
        # Neighbours must not move in the same round, so each yields to those of higher rank.
        moving = clashing.copy()
        moving[waiting[whose[clashing[near] & (rank[near] > rank[waiting][whose])]]] = False
        movers = np.flatnonzero(moving)
        batches = np.flatnonzero(np.diff(degree[movers].cumsum() // _AT_ONCE)) + 1
        for rows in np.split(movers, batches) if len(movers) else ():
            move(rows)
        waiting = np.flatnonzero(clashing & ~moving)
    return rgb


def warn_of_close_colours(rgb: Array, pairs: Array, least: float, advice: str = "") -> None:
    """Warns once, of the closest pair."""
    apart = measure_gaps(rgb, pairs)
    if apart.min(initial=least) < least:
        first, second = as_colours(rgb[pairs[apart.argmin()]])
        warn(
            f"the colours {first} and {second} are hard to tell apart "
            f"(CIE76 difference {np.floor(10 * apart.min()) / 10}; aim for {CLEAR:g}){advice}"
        )


@lru_cache(maxsize=16)
def _moves(least: float, reach: float) -> Array:
    """Steps in Lab, the least noticeable first. A change of lightness keeps a colour's name."""
    ways = np.array([way for way in product((1, -1, 0), repeat=3) if any(way)], float)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    radii = [radius * min(1, max(least, 1.5) / CLEAR) for radius in _RADII]
    radii += [radius for radius in _RADII[::-2] if radius > radii[-1]]
    moves = np.concatenate([radius * ways for radius in radii if radius <= reach])
    ordered: Array = moves[np.argsort(np.linalg.norm(moves * (1, 1.7, 1.7), axis=1), kind="stable")]
    return ordered
