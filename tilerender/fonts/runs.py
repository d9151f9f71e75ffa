"""Splits a line into runs of one direction and one script, which is all that HarfBuzz can shape."""

from itertools import groupby

from .directions import is_backward, resolve_levels

_FIRST_GREEK = "\u0370"


def split_into_runs(line: str, backward: bool | None) -> list[tuple[str, bool]]:
    """Returns, from left to right, each run's text and whether it runs backward."""
    if not backward and max(line, default="") < _FIRST_GREEK:
        return [(line, False)] if line else []
    levels = resolve_levels(line, is_backward(line) if backward is None else backward)
    chars = zip(levels, _assign_scripts(line), line, strict=True)
    runs = [
        (key[0], "".join(c[2] for c in group)) for key, group in groupby(chars, lambda c: c[:2])
    ]
    for level in range(max(levels, default=0), 0, -1):  # This is Unicode's rule L2.
        stretches = groupby(runs, lambda run: run[0] >= level)  # noqa: B023
        runs = [run for high, group in stretches for run in list(group)[:: -1 if high else 1]]
    return [(text, level % 2 == 1) for level, text in runs]


def _assign_scripts(line: str) -> list[str]:
    """Digits, punctuation and marks go with the letters before them, or else after."""
    from fontTools.unicodedata import script

    own = [None if (code := script(char)) in ("Zyyy", "Zinh") else code for char in line]
    scripts = [next(filter(None, own), "")]
    for code in own:
        scripts.append(code or scripts[-1])
    return scripts[1:]
