"""Unicode's bidirectional algorithm (UAX #9), and the runs into which it splits a line.

No library that installs everywhere gives its levels with brackets paired and isolates obeyed.
"""

import re
import unicodedata
from itertools import groupby

_ISOLATES = ("LRI", "RLI", "FSI")
_EMBEDDINGS = ("LRE", "RLE", "LRO", "RLO")
_DEEPEST = 125
_MOST_OPEN_BRACKETS = 63

# Each class has a one-character code, so that a rule can be a regular expression. The classes
# that are missing here are the neutrals, whose code is "n".
_CODES = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "1",
    "AN": "2",
    "ES": "+",
    "ET": "%",
    "CS": ",",
    "NSM": "m",
}

_FIRST_GREEK = "\u0370"


def is_backward(text: str) -> bool:
    """Whether a paragraph runs from right to left, as its first letter outside isolates says."""
    return _begins_backward(_classify(text), isolated=False)


def resolve_levels(line: str, backward: bool) -> list[int]:
    """Returns the embedding level of each character. An odd level runs from right to left."""
    classes, base = _classify(line), int(backward)
    if not backward and not {"R", "AL", "AN", "RLE", "RLO", "RLI"} & set(classes):
        return [0] * len(line)
    explicit, codes = _embed(classes, base)
    order = list(explicit)
    before = dict(zip(order, [base, *explicit.values()], strict=False))
    after = dict(zip(reversed(order), [base, *reversed(explicit.values())], strict=False))
    resolved: dict[int, int] = {}
    for places in _find_sequences(classes, explicit):
        level = explicit[places[0]]
        beyond = base if classes[places[-1]] in _ISOLATES else after[places[-1]]
        start, end = ("LR"[max(level, other) % 2] for other in (before[places[0]], beyond))
        kinds = _resolve_weak(start + "".join(codes[place] for place in places)) + end
        kinds = _resolve_brackets(kinds, " " + "".join(line[place] for place in places), level)
        for place, kind in zip(places, _resolve_neutrals(kinds, level)[1:-1], strict=True):
            if level % 2:  # These are rules I1 and I2.
                resolved[place] = level if kind == "R" else level + 1
            else:
                resolved[place] = level + {"L": 0, "R": 1}.get(kind, 2)
    # Joiners have no level of their own, and must be shaped with the letter before them.
    levels = [base]
    for place in range(len(line)):
        levels.append(resolved.get(place, levels[-1]))
    return levels[1:]


def _classify(text: str) -> list[str]:
    """Returns each character's class. One that is newer than Python's tables runs forward."""
    return [unicodedata.bidirectional(char) or "L" for char in text]


def _begins_backward(classes: list[str], isolated: bool) -> bool:
    """Applies rule P2 to a paragraph, or to the rest of one from just inside an isolate."""
    depth = 0
    for kind in classes:
        if kind in _ISOLATES:
            depth += 1
        elif kind == "PDI" and depth:
            depth -= 1
        elif not depth and (kind in ("L", "R", "AL") or (kind == "PDI" and isolated)):
            return kind in ("R", "AL")
    return False


def _embed(classes: list[str], base: int) -> tuple[dict[int, int], dict[int, str]]:
    """Applies rules X1 to X9. Returns a level and a code for the place of each character left."""
    stack = [(base, "")]  # Each entry is a level, and the class of the control that began it.
    levels, codes = {}, {}
    for place, kind in enumerate(classes):
        if kind == "PDI" and any(control in _ISOLATES for _, control in stack):
            while stack.pop()[1] not in _ISOLATES:
                pass
        level, control = stack[-1]
        if kind == "PDF" and control in _EMBEDDINGS:
            stack.pop()
        if kind not in (*_EMBEDDINGS, "PDF", "BN"):
            levels[place] = level
            codes[place] = control[0] if control in ("LRO", "RLO") else _CODES.get(kind, "n")
        if kind == "FSI":
            kind = "RLI" if _begins_backward(classes[place + 1 :], isolated=True) else "LRI"
        if kind in _ISOLATES + _EMBEDDINGS:
            deeper = (level + 1) | 1 if kind[0] == "R" else (level + 2) & ~1
            stack.append((min(deeper, _DEEPEST), kind))
    return levels, codes


def _find_sequences(classes: list[str], levels: dict[int, int]) -> list[list[int]]:
    """Applies rule X10: runs of one level, of which those round an isolate count as one."""
    sequences: list[list[int]] = []
    interrupted: list[list[int]] = []
    for _, group in groupby(levels, levels.__getitem__):
        run = list(group)
        if classes[run[0]] == "PDI" and interrupted:
            sequence = interrupted.pop()
        else:
            sequences.append(sequence := [])
        sequence += run
        if classes[run[-1]] in _ISOLATES:
            interrupted.append(sequence)
    return sequences


def _resolve_weak(kinds: str) -> str:
    """Applies rules W1 to W7, which settle marks, digits and the signs in a number."""
    kinds = re.sub("(.)m+", lambda found: found[1] * len(found[0]), kinds)
    kinds = re.sub("A[^LR]*", lambda found: found[0].replace("1", "2"), kinds).replace("A", "R")
    kinds = re.sub("(?<=1)[+,](?=1)", "1", kinds)
    kinds = re.sub("(?<=2),(?=2)", "2", kinds)
    kinds = re.sub(
        "[%1]+", lambda found: "1" * len(found[0]) if "1" in found[0] else found[0], kinds
    )
    kinds = re.sub("[+%,]", "n", kinds)
    return re.sub("L[^R]*", lambda found: found[0].replace("1", "L"), kinds)


def _resolve_brackets(kinds: str, text: str, level: int) -> str:
    """Applies rule N0, by which the two brackets of a pair run the same way."""
    own, result = "LR"[level % 2], list(kinds)
    for opening, closing in _pair_brackets(kinds, text):
        ways = re.sub("[12]", "R", "".join(result))
        if not (inside := ways[opening:closing].replace("n", "")):
            continue
        way = own if own in inside else ways[:opening].rstrip("n")[-1]
        for place in (opening, closing):
            result[place] = way
            while _classify(text[(place := place + 1) : place + 1]) == ["NSM"]:
                result[place] = way
    return "".join(result)


def _pair_brackets(kinds: str, text: str) -> list[tuple[int, int]]:
    """Applies rule BD16. Guillemets count as brackets too, so that they face each other."""
    from fontTools.unicodedata import mirrored

    pairs = []
    places: list[int] = []
    partners: list[int | None] = []
    for place, char in enumerate(text):
        if kinds[place] != "n":
            continue
        code = ord(unicodedata.normalize("NFC", char)[0])
        if (unicodedata.category(char) == "Ps" or char == "«") and mirrored(code):
            if len(places) == _MOST_OPEN_BRACKETS:
                return []
            places.insert(0, place)
            partners.insert(0, mirrored(code))
        elif code in partners:
            depth = partners.index(code)
            pairs.append((places[depth], place))
            del places[: depth + 1], partners[: depth + 1]
    return sorted(pairs)


def _resolve_neutrals(kinds: str, level: int) -> str:
    """Applies rules N1 and N2: neutrals run as both their neighbours do, or else as the level."""
    kinds = re.sub("(?<=L)n+(?=L)", lambda found: "L" * len(found[0]), kinds)
    kinds = re.sub("(?<=[R12])n+(?=[R12])", lambda found: "R" * len(found[0]), kinds)
    return kinds.replace("n", "LR"[level % 2])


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
