"""Figures near a given one, for the studio and for `tilerender explore`."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import (
    InputError,
    LimitError,
    NoTilingError,
    TilerenderError,
    collect_warnings,
    locate_errors,
    quote,
    unknown_name_error,
    warn,
)
from ..base.reuse import Results, reusing
from ..base.running import track
from ..base.vocabulary import LAYOUT_NAMES, SCHEME_NAMES, SHAPE_NAMES
from ..draw.theme import theme_names
from ..figure.kinds import find_any_conflict
from ..figure.kinds.solution import Solution
from ..figure.options import values
from ..figure.options.table import SPECS, Options, canonical, parse_options
from ..figure.pipeline import build_document
from ..figure.previews import thumbnail
from ..figure.resolve import require_no_conflict
from ..figure.rules import Conflict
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
_SAMPLES: dict[str, tuple[Any, ...]] = {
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
_CHANGES = (
    *("theme", "sizes", "shape", "theme", "colouring", "sizes theme"),
    *(
        "shape theme",
        "seed sizes",
        "theme",
        "colouring theme",
        "shape sizes theme",
        "colouring sizes",
    ),
)

MAX_FIGURES = 100
MAX_TILINGS = 400  # They are small boards, and a lecture wants all of them.
_DEFAULT_SIZE, _SIZE_FOR_TILINGS = 16, 6
_SHEET_PIXELS, _LARGEST_THUMBNAIL = 2000, 720


def list_usual_values(name: str) -> list[Any]:
    """Returns what to try for an option that is to vary, where no values are given."""
    spec = SPECS.get(name)
    if name == "theme":
        return list(theme_names())
    if name in _SAMPLES:
        return list(_SAMPLES[name])
    if spec and (spec.choices or not spec.metavar):
        return list(spec.choices or (False, True))
    raise InputError(f"there are no usual values to try; list some, as in {name}=A,B")


def apply_changes(figure: Written, changes: Written) -> Written:
    """None clears an option. Options that made sense only before the change go with it."""
    leaving = set()
    for name, value in changes.items():
        if name == "sizes" and value != figure.get(name):
            leaving |= {"toward", "tiles", "detail", *(_OF_THE_RECURSION if value != "one" else ())}
        elif name == "image" and value is not None and name in figure:
            leaving |= {"keep", "crop", "detail"}  # They were places in the old picture.
        elif value is not None and name not in figure:
            leaving.update(_LEFT_BEHIND_BY.get(name, ()))
    changed = {name: value for name, value in figure.items() if name not in leaving} | changes
    changed = {name: value for name, value in changed.items() if value is not None}
    is_new_subject = any(name in _LEFT_BEHIND_BY and name not in figure for name in changes)
    # What the user asked for stays. So does a conflict that they typed, which they should be told.
    while conflict := _find_conflict(changed):
        is_orphan = None in changes.values() and not conflict.beside
        older = [
            name for name in (conflict.option, conflict.beside) if name in changed.keys() - changes
        ]
        if not older or not (is_new_subject or is_orphan):
            break
        del changed[older[0]]
    return changed


def _find_conflict(figure: Written) -> Conflict | None:
    """Values are taken as typed, since a file among them may be known only by its name."""
    return find_any_conflict(Options(**figure))


def suggest_neighbours(figure: Written, seed: int) -> Iterator[Written]:
    """Yields more than enough for a spread, since some will not suit the figure or will look the
    same."""
    for changes in islice(_suggest_changes(seed, "image" in figure), _MOST_TRIES):
        if (neighbour := apply_changes(figure, changes)) != figure:
            yield neighbour


def _suggest_changes(seed: int, of_mosaic: bool) -> Iterator[dict[str, Any]]:
    """Yields changes to a figure's options without end. Some will not suit the figure."""
    choices: dict[str, list[Any]] = {
        "theme": [name for name in theme_names() if name not in _THEMES_FOR_DOCUMENTS],
        "sizes": [name for name in LAYOUT_NAMES if name not in ("one", "detail")],
        "shape": list(SHAPE_NAMES),
        "colouring": list(SCHEME_NAMES),
        "seed": list(range(1, 100)),
        "tiles": [900, 1500, 2400, 7000],
    }
    # Only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(seed)
    decks = {
        name: cycle(sorted(each, key=lambda _: draw.random())) for name, each in choices.items()
    }
    for names in map(str.split, cycle(_CHANGES)):
        if of_mosaic:  # Another layout would lose the likeness, so its density varies instead.
            names = ["tiles" if name == "sizes" else name for name in names]
        yield {name: next(decks[name]) for name in names}


class Sample(NamedTuple):
    written: Written
    card: Card


def explore(base: Written, varied: Sequence[str]) -> list[Sample]:
    """Each of `varied` is NAME or NAME=VALUES. With none, it draws a spread round the `base`."""
    given, unlisted = _parse_varied(varied)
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
    return _draw_all(figures, may_skip=bool(unlisted))


def _list_solutions(figures: list[Written]) -> list[Written]:
    listed: list[Written] = []
    for written in figures:
        require_no_conflict(options := parse_options(written | {"solution": 1}))
        count = Solution.from_options(options).count_up_to(MAX_TILINGS + 1 - len(listed))
        listed += [written | {"solution": number} for number in range(1, count + 1)]
    if not listed:
        raise NoTilingError("this board has no tiling")
    if listed[MAX_TILINGS:]:
        warn(
            f"these are the first {MAX_TILINGS} tilings; `tilerender count` says how many there are"
        )
    return listed[:MAX_TILINGS]


def _parse_varied(varied: Sequence[str]) -> tuple[Written, list[str]]:
    """Returns the values of each option, and the names of those for which we chose them."""
    given: Written = {}
    unlisted = []
    for each in varied:
        typed, has_values, text = each.partition("=")
        name = re.sub("^tilings?$", "solution", canonical(typed.strip().removeprefix("--")))
        if name == "solution" and not has_values:
            has_values, text = "=", "all"
        if name not in ("size", *SPECS):
            raise unknown_name_error("option", typed, ["size", *SPECS])
        with locate_errors(f"vary {typed}"):
            if name in given:
                raise InputError("it is varied twice; list all its values at once")
            given[name] = _parse_values(name, text) if has_values else list_usual_values(name)
        if not has_values:
            unlisted.append(name)
    return given, unlisted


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
    samples, failures = [], []
    captions = describe_differences(figures)
    for written, caption, card in _draw_each(zip(figures, captions, strict=True), len(figures)):
        name = caption.replace("\n", ", ")
        if isinstance(card, Card):
            samples.append(Sample(written, card))
        elif may_skip:
            failures.append((name, card))
        else:
            raise type(card)(f"{name}: {card}" if name else str(card))
    if not samples:
        raise failures[0][1]
    for caption, error in failures:
        warn(f"{caption} is left out: {error}")
    return samples


def _draw_spread(base: Written) -> list[Sample]:
    """Returns the figure itself, and then others that can be drawn and that look different."""
    neighbours = suggest_neighbours(base, values.integer(base.get("seed", 0)))
    changed = ((each, describe_change(base, each)) for each in neighbours)
    samples: dict[bytes, Sample] = {}
    for written, _, card in _draw_each([(base, "as given"), *changed], SPREAD):
        if isinstance(card, Card):
            samples.setdefault(card.png, Sample(written, card))
        elif not samples:
            raise card
        if len(samples) == SPREAD:
            break
    return list(samples.values())


def describe_change(before: Written, after: Written) -> str:
    return describe_differences([{k: v for k, v in after.items() if before.get(k) != v}, {}])[0]


def _draw_each(
    figures: Iterable[tuple[Written, str]], count: int
) -> Iterator[tuple[Written, str, Card | TilerenderError]]:
    """Each figure reuses what it shares with the one before, such as a photograph or a tiling."""
    pixels = min(_LARGEST_THUMBNAIL, round(_SHEET_PIXELS / count**0.5))
    results: Results = {}
    for written, caption in track(figures, count):
        try:
            with reusing(results) as results, collect_warnings() as warnings:
                document = build_document(parse_options(written))
                png = thumbnail(document, pixels)
        except TilerenderError as error:
            yield written, caption, error
            continue
        for message in warnings:
            warn(message)
        backing = document.look.theme.background if document.look.transparent else None
        yield written, caption, Card(png, caption, backing)
