"""Splits a line into runs of one direction and one script, which is all that HarfBuzz can shape."""

import unicodedata
from itertools import groupby

_BRACKETS = dict(zip(")]}»", "([{«", strict=True))
_ISOLATES = dict.fromkeys(range(0x2066, 0x206A), "\u200d")  # Newer than python-bidi's levels.


def is_backward(text: str) -> bool:
    """Whether a paragraph runs from right to left, as its first letter says."""
    kinds = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(kinds, "L") != "L"


def runs_of(line: str, backward: bool | None) -> list[tuple[str, bool]]:
    """From left to right: each run's text, and whether it runs backward."""
    if not backward and max(line, default="") < "\u0370":
        return [(line, False)] if line else []
    levels = _levels(line, is_backward(line) if backward is None else backward)
    chars = zip(levels, _scripts(line), line, strict=True)
    runs = [
        (key[0], "".join(c[2] for c in group)) for key, group in groupby(chars, lambda c: c[:2])
    ]
    for level in range(max(levels, default=0), 0, -1):  # Unicode's rule L2.
        stretches = groupby(runs, lambda run: run[0] >= level)  # noqa: B023
        runs = [run for high, group in stretches for run in list(group)[:: -1 if high else 1]]
    return [(text, level % 2 == 1) for level, text in runs]


def _levels(line: str, backward: bool) -> list[int]:
    """The embedding level of each character, by Unicode's bidirectional algorithm."""
    if not backward and not {"R", "AL", "AN", "RLE", "RLO"} & set(
        map(unicodedata.bidirectional, line)
    ):
        return [0] * len(line)
    from bidi import algorithm

    storage = algorithm.get_empty_storage() | {
        "base_level": int(backward),
        "base_dir": "LR"[backward],
    }
    known = "".join(c if unicodedata.bidirectional(c) else "a" for c in line.translate(_ISOLATES))
    algorithm.get_embedding_levels(known, storage)
    chars = list(storage["chars"])
    algorithm.explicit_embed_and_overrides(storage)
    if storage["chars"]:
        algorithm.resolve_weak_types(storage)
        algorithm.resolve_neutral_types(storage, False)
        algorithm.resolve_implicit_levels(storage, False)
    kept, levels, opened = set(map(id, storage["chars"])), [int(backward)], []
    for char in chars:
        # It drops joiners, and knows nothing of pairs: a bracket is to face its partner.
        levels.append(char["level"] if id(char) in kept else levels[-1])
        if char["ch"] in _BRACKETS.values():
            opened.append((char["ch"], len(levels) - 1))
        elif opened and opened[-1][0] == _BRACKETS.get(char["ch"]):
            levels[-1] = levels[opened.pop()[1]]
    return levels[1:]


def _scripts(line: str) -> list[str]:
    """Digits, punctuation and marks go with the letters before them, or else after."""
    from fontTools.unicodedata import script

    own = [None if (code := script(char)) in ("Zyyy", "Zinh") else code for char in line]
    scripts = [next(filter(None, own), "")]
    for code in own:
        scripts.append(code or scripts[-1])
    return scripts[1:]
