"""Figures near a given one, for the studio and for `tilerender explore`."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import (
    InputError,
    LimitError,
    NoTilingError,
    TilerenderError,
    locate_errors,
    quote,
    unknown_name_error,
    warn,
)
from ..base.reuse import Results, reusing
from ..base.running import track
from ..base.vocabulary import LAYOUT_NAMES, SCHEME_NAMES, SHAPE_NAMES
from ..draw.theme import load_theme, theme_names
from ..figure.kinds import KINDS, find_any_conflict
from ..figure.kinds.solution import Solution
from ..figure.options import values
from ..figure.options.table import SPECS, Options, canonical, parse_options
from ..figure.pipeline import build_document
from ..figure.previews import thumbnail
from ..figure.resolve import require_no_conflict
from .recipes import BOARD_OPTIONS, count_figures, list_axes, multiply_out
from .samples import Card, describe_differences

Written = dict[str, Any]  # A figure's options as they are typed, with its size.

SPREAD, _MOST_TRIES = 12, 60

_OF_THE_RECURSION = ("steps", "step", "quadrants", "explode", "supertiles", "order", "placed")
_OF_A_BOARD = (
    *("size", "hole", "toward", "window", "highlight", "labels", "keys", "shuffle", "blank"),
    *_OF_THE_RECURSION,
)
# A new subject starts without these. They would not conflict, but were chosen for the old one.
_LEFT_BEHIND_BY = {
    "image": (*_OF_A_BOARD, "sizes", "tiles", "theme", "shape", "palette"),
    "word": _OF_A_BOARD,
    "region": _OF_A_BOARD,
    "repeat": (*_OF_A_BOARD, "sizes", "tiles", "input", "coordinates"),
    "input": (*_OF_A_BOARD, "region", "repeat"),
}
# These options take any number of values, of which a few show their range.
USUAL_VALUES: dict[str, tuple[Any, ...]] = {
    "seed": (1, 2, 3, 4, 5, 6),
    "gap": (0, 0.04, 0.08, 0.16, 0.28, 0.4),
    "radius": (0, 0.06, 0.12, 0.2, 0.35, 0.5),
    "weight": (0.04, 0.08, 0.16, 0.3, 0.45, 0.7),
    "tiles": (100, 250, 600, 1500, 4000, 9000),
    "contrast": (0, 1.5, 3, 6, 10, 15),
    "toward": ("top", "bottom", "left", "right", "top-left", "centre"),
    "detail": ("even", "centre", "top", "bottom", "left", "right"),
    "crop": (1, 1.25, 1.5, 2, 3),
    "keep": ("top", "bottom", "left", "right", "centre"),
}
_THEMES_FOR_DOCUMENTS = ("accessible", "docs-dark", "docs-light", "mosaic", "textbook")
# What is changed, in turn. Some changes of one option come first, and bolder ones later.
_PLAIN_CHANGES = "theme", "sizes", "shape", "theme", "colouring", "sizes theme", "shape theme"
_BOLD_CHANGES = "seed sizes", "theme", "colouring theme", "shape sizes theme", "colouring sizes"

MAX_FIGURES = 100
MAX_TILINGS = 400  # They are small boards, and a lecture wants all of them.
_DEFAULT_SIZE, _SIZE_FOR_TILINGS = 16, 6
_SHEET_PIXELS, _LARGEST_THUMBNAIL = 2000, 720


def apply_changes(figure: Written, changes: Written) -> Written:
    """None clears an option. Options that made sense only before the change go with it."""
    leaving, palette = set(), not figure.keys() & {"palette", "image"} and changes.get("palette")
    if palette and figure.get("theme") in theme_names():
        look = load_theme(figure["theme"])
        # It would blend colours that are all the user's own, so only its shape and page stay.
        if look.colouring == "glow" and not any(colour in palette for colour in look.palette):
            figure = {"shape": look.shape, "background": look.background} | figure | {"theme": None}
    for name, value in changes.items():
        if name == "sizes" and value != figure.get(name):
            leaving |= {"toward", "tiles", "detail", *(_OF_THE_RECURSION if value != "one" else ())}
        elif name == "image" and value and name in figure and value != figure[name]:
            leaving |= {"keep", "crop", "detail"}  # They were places in the old picture.
        elif value is not None and name not in figure:
            leaving.update(_LEFT_BEHIND_BY.get(name, ()))
    changed = {name: value for name, value in figure.items() if name not in leaving} | changes
    changed = {name: value for name, value in changed.items() if value is not None}
    # Values are taken as typed, since a file among them may be known only by its name.
    before, asked = Options(**figure), Options(**changes)
    is_new_kind = any(kind.is_asked_for(asked) and not kind.is_asked_for(before) for kind in KINDS)
    # What the user asked for stays. So does a conflict that they typed, which they should be told.
    while conflict := find_any_conflict(Options(**changed)):
        is_orphan = None in changes.values() and not conflict.beside
        older = [x for x in (conflict.option, conflict.beside) if x in changed.keys() - changes]
        if not older or not (is_new_kind or is_orphan):
            break
        del changed[older[0]]
    return changed


def suggest_changes(figure: Written, seed: int) -> Iterator[Written]:
    """Yields more than enough for a spread, since some will not suit the figure or will look the
    same."""
    choices: dict[str, Iterable[Any]] = {
        "theme": [name for name in theme_names() if name not in _THEMES_FOR_DOCUMENTS],
        "sizes": [name for name in LAYOUT_NAMES if name not in ("one", "detail")],
        "shape": SHAPE_NAMES,
        "colouring": SCHEME_NAMES,
        "seed": range(1, 100),
        "tiles": [900, 1500, 2400, 7000],
    }
    # Only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(seed)
    decks = {name: cycle(sorted(choices[name], key=lambda _: draw.random())) for name in choices}
    for names in islice(cycle(_PLAIN_CHANGES + _BOLD_CHANGES), _MOST_TRIES):
        if "image" in figure:  # Another layout would lose the likeness, so its density varies.
            names = names.replace("sizes", "tiles")
        drawn = {name: next(decks[name]) for name in names.split()}
        if changes := {name: v for name, v in drawn.items() if str(v) != str(figure.get(name))}:
            yield changes


def describe_changes(changes: Written) -> str:
    return describe_differences([changes, {}])[0]


class Sample(NamedTuple):
    written: Written
    card: Card


def explore(base: Written, varied: Sequence[str]) -> list[Sample]:
    """Each of `varied` is NAME or NAME=VALUES. With none, it draws a spread round the `base`."""
    given: Written = {}
    for each in varied:
        name, listed = _parse_varied(each)
        if name in given:
            raise InputError(f"vary {name}: it is varied twice; list all its values at once")
        given[name] = listed
    if not (base | given).keys() & BOARD_OPTIONS:
        base = {"size": _SIZE_FOR_TILINGS if "solution" in given else _DEFAULT_SIZE} | base
    axes = list_axes({k: v for k, v in base.items() if k not in given} | given, Path())
    most = MAX_TILINGS if "solution" in given else MAX_FIGURES
    if (count := count_figures(axes)) > most:
        raise LimitError(
            f"these values multiply out to {count:,} figures, past the limit of {most} "
            "for a sheet; list fewer, or make a gallery"
        )
    figures = list(multiply_out(axes))
    if given.get("solution") == "all":
        figures = _list_solutions(figures)
    if not varied and len(figures) == 1:
        return _draw_spread(figures[0])
    return _draw_all(figures, may_skip=any("=" not in each for each in varied))


def _list_solutions(figures: list[Written]) -> list[Written]:
    listed: list[Written] = []
    for written in figures:
        require_no_conflict(options := parse_options(written | {"solution": 1}))
        found = islice(Solution.from_options(options).list_all(), MAX_TILINGS + 1 - len(listed))
        listed += [written | {"solution": number} for number, _ in enumerate(found, 1)]
    if not listed:
        raise NoTilingError("this board has no tiling")
    if listed[MAX_TILINGS:]:
        warn(
            f"these are the first {MAX_TILINGS} tilings; `tilerender count` says how many there are"
        )
    return listed[:MAX_TILINGS]


def _parse_varied(varied: str) -> tuple[str, Any]:
    """Returns an option's name and its values."""
    typed, has_values, text = varied.partition("=")
    name = re.sub("^tilings?$", "solution", canonical(typed.strip().removeprefix("--")))
    if name not in ("size", *SPECS):
        raise unknown_name_error("option", typed, ["size", *SPECS])
    with locate_errors(f"vary {typed}"):
        if has_values:
            return name, _parse_values(name, text)
        usual: Any = theme_names() if name == "theme" else USUAL_VALUES.get(name)
        if not usual and name in SPECS:
            usual = SPECS[name].choices if SPECS[name].metavar else (False, True)
        if not usual and name != "solution":
            raise InputError(f"there are no usual values to try; list some, as in {name}=A,B")
        return name, "all" if name == "solution" else list(usual)


def _parse_values(name: str, text: str) -> Any:
    if text == "all" and name in ("theme", "hole", "solution"):
        return text
    most = MAX_TILINGS if name == "solution" else MAX_FIGURES
    found: list[Any] = []
    for part in (part.strip() for part in text.split("|" if "|" in text else ",")):
        if not part:
            raise InputError(f"{quote(text)} has an empty value")
        if span := re.fullmatch(r"(-?\d{1,18})\.\.(-?\d{1,18})", part):
            first, last = map(int, span.groups())
            if not 0 <= last - first < most:
                raise InputError(f"a range runs upward, through at most {most} numbers")
            found += range(first, last + 1)
        else:
            found.append(part)
    for value in found if name not in ("size", "image") else ():
        try:
            parse_options({name: value})
        except InputError as error:
            hint = "; if a value has commas, part the values by |" if "," in text else ""
            raise InputError(f"{str(error).partition(': ')[2]}{hint}") from None
    if name == "logo":
        raise InputError("logos cannot vary here; make a gallery with an item for each")
    is_flag = name in SPECS and not SPECS[name].metavar
    return list(dict.fromkeys(map(values.flag, found) if is_flag else found))


def _draw_all(figures: list[Written], may_skip: bool) -> list[Sample]:
    """If we chose some of the values, a figure that they do not suit is passed over."""
    samples, failures, draw = [], [], _make_drawer(len(figures))
    captions = describe_differences(figures)
    for written, caption in zip(track(figures, len(figures)), captions, strict=True):
        try:
            samples.append(draw(written, caption))
        except TilerenderError as error:
            name = caption.replace("\n", ", ")
            if not may_skip:
                raise type(error)(f"{name}: {error}" if name else str(error)) from None
            failures.append((name, error))
    if not samples:
        raise failures[0][1]
    for name, reason in failures:
        warn(f"{name} is left out: {reason}")
    return samples


def _draw_spread(base: Written) -> list[Sample]:
    """Returns the figure itself, and then others that can be drawn and that look different."""
    draw = _make_drawer(SPREAD)
    samples = [draw(base, "as given")]
    for changes in track(suggest_changes(base, values.seed(base.get("seed", 0))), SPREAD):
        with suppress(TilerenderError):
            sample = draw(apply_changes(base, changes), describe_changes(changes))
            if all(sample.card.png != each.card.png for each in samples):
                samples.append(sample)
        if len(samples) == SPREAD:
            break
    return samples


def _make_drawer(count: int) -> Callable[[Written, str], Sample]:
    """Each figure reuses what it shares with the one before, such as a photograph or a tiling."""
    pixels = min(_LARGEST_THUMBNAIL, round(_SHEET_PIXELS / count**0.5))
    results: Results = {}

    def draw(written: Written, caption: str) -> Sample:
        nonlocal results
        with reusing(results) as results:
            png = thumbnail(document := build_document(parse_options(written)), pixels)
        backing = document.look.theme.background if document.look.transparent else None
        return Sample(written, Card(png, caption, backing))

    return draw
