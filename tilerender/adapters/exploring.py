"""`tilerender explore`: one sheet of figures whose options differ."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..api.pipeline import build_document
from ..figure.kinds.solution import Solution
from ..figure.resolve import require_no_conflict
from ..model.errors import (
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
from ..model.progress import track
from ..model.reuse import Results, reusing
from ..options import values
from ..options.table import SPECS, canonical, parse_options
from ..output.previews import thumbnail
from .contact_sheet import Card, describe_differences
from .embedding import BOARD_OPTIONS
from .expansion import count_figures, list_axes, multiply_out
from .variations import SPREAD, Written, list_usual_values, suggest_neighbours

MAX_FIGURES = 100
MAX_TILINGS = 400  # They are small boards, and a lecture wants all of them.
_DEFAULT_SIZE, _SIZE_FOR_TILINGS = 16, 6
_SHEET_PIXELS, _LARGEST_THUMBNAIL = 2000, 720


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
