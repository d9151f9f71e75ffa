"""Figures near a given one: every value of an option, or a spread across several options."""

import random
from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

from ..figure.kinds import find_any_conflict
from ..figure.rules import Conflict
from ..model.errors import InputError
from ..model.vocabulary import LAYOUT_NAMES, SCHEME_NAMES, SHAPE_NAMES
from ..options.table import SPECS, Options
from ..styling.theme import theme_names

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
