"""Settles, with the whole file in view, which candidates are its palette."""

import re
from typing import Any

from ...model.errors import InputError, quote
from .channels import write_as_css
from .entries import HOW_TO_WRITE, Entry, Skipped, name_entries, read_colour, require_few
from .notations import NOTATIONS, differ_by_rounding, split_key
from .records import find_candidates, walk
from .values import Candidate

_DOUBT = "not clearly a colour"
_REASONS = {"formula": "a formula", "stray": "not a colour"}


def select_colours(data: Any, source: str) -> list[Entry]:
    """`source` is the file's text in lower case, in which a message finds its line."""
    # Where the file defines `red`, that word means its red and not that of CSS.
    defined = {key for key, value in walk(data) if value != key}
    found = [
        each for each in find_candidates(data) if each.kind != "name" or each.text not in defined
    ]
    require_few({each.text for each in found})
    # `181818` and `[29, 53, 87]` are colours in a file that writes its colours in that way.
    sure = {each.kind for each in found if each.sure} - {"name"}
    trusted = sure - {"bare hex"} if "code" in sure else sure
    trusted = (
        trusted or {each.kind for each in found} & {"name", "bare hex", "channels"} or {"part"}
    )
    entries = _read([each for each in found if each.sure or each.kind in trusted], source)
    left = {each.text: each.kind for each in found if not each.sure and each.kind not in trusted}
    skipped = [
        Skipped(quote(text) + _find_line(text, source, " on line {}"), _REASONS.get(kind, _DOUBT))
        for text, kind in left.items()
        if kind != "part" and f"#{text.lower().lstrip('#')}" not in entries
    ]
    if len(doubts := [each.what for each in skipped if each.why == _DOUBT]) > 2 * len(entries):
        raise InputError(f"{doubts[0]} is {_DOUBT}; {HOW_TO_WRITE}")
    return [*entries, *skipped]


def _read(chosen: list[Candidate], source: str) -> list[Entry]:
    """A name that comes again in a rougher notation, as nearly the same colour, adds nothing."""
    css: dict[Candidate, str] = {}
    for notation in {each.notation for each in chosen}:
        if group := [
            each for each in chosen if (each.kind, each.notation) == ("channels", notation)
        ]:
            css |= zip(group, write_as_css(notation, [each.text for each in group]), strict=True)
    ranked: dict[tuple[str, int, Entry], None] = {}
    for each in chosen:
        text, name = css.get(each, each.text), split_key(each.key)[0]
        notation = each.notation or split_key(text.partition("(")[0])[1] if "(" in text else "hex"
        try:
            entries = name_entries(read_colour(text), each.name, each.code)
            ranked |= {(name, NOTATIONS.index(notation or "p3"), e): None for e in entries}
        except InputError as error:
            raise InputError(_find_line(each.text, source, "line {}: ") + str(error)) from None
    exact: dict[tuple[str, int], list[str]] = {}
    for name, rank, entry in ranked:
        exact.setdefault((name, rank), []).extend(
            [entry] if name and isinstance(entry, str) else []
        )
    return [
        entry
        for name, rank, entry in ranked
        if isinstance(entry, Skipped)
        or not any(
            differ_by_rounding(entry, c) for r in range(rank) for c in exact.get((name, r), ())
        )
    ]


def _find_line(text: str, source: str, wording: str) -> str:
    words = re.findall(r"#?\w+", text.lower())
    match = re.search(r"\W+".join(words[:9]), source)
    return wording.format(source.count("\n", 0, match.start()) + 1) if match else ""
