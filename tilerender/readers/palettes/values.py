"""Finds the colours in parsed data, and their names.

Data is text, a list, or a mapping, which may be a tuple of pairs since files repeat keys. There are
three steps. `_find_in_value` says what one value may be. `_find_in_data` lets a record give one
colour. `select_colours` settles the doubts with the whole file in view.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from ...base.errors import InputError, quote, warn
from ...colours.values import Colour, is_colour_name
from .entries import (
    BARE_HEX,
    CODE,
    HOW_TO_WRITE,
    Entry,
    Skipped,
    differ_by_rounding,
    find_name_on_line,
    move_alpha_last,
    read_colour,
    require_few,
)

_NUMBER = re.compile(r"[+-]?(?:\d*+\.)?\d++(?:e[+-]\d++)?(?:%|deg)?", re.I)
_FORMULA = re.compile(
    r"(\w+[.-])?(darken|lighten|(de)?saturate|mix|tint|shade|fade(in|out)?|alpha|transparentize"
    r"|opacify|adjust|scale|change|invert|complement|spin|contrast|rgba?|hsla?|(ok)?l(ab|ch))"
    r"(-color|-hue)?\((?![\d\s.,%-]*+\)|\s*+var\()",
    re.I,
)
COLOUR_KEY = re.compile(
    r"(colou?rs?|palette|(back|fore)ground|fill|stroke|\b[bf]g|\bbase[0-9a-f]{2})[\W\d_]*+$", re.I
)
# These run from the most exact to the least.
_NOTATIONS = ("hex", "rgb", "hsl", "hsv", "hwb", "oklch", "oklab", "lab", "lch", "p3", "cmyk")
_SPELLINGS = {"rgba": "rgb", "srgb": "rgb", "hsla": "hsl", "hsb": "hsv"}
_SPELLINGS |= {notation: notation for notation in _NOTATIONS}
CHANNEL_KEYS = {
    ("r", "g", "b"): "rgb",
    ("red", "green", "blue"): "rgb",
    ("h", "s", "l"): "hsl",
    ("hue", "saturation", "lightness"): "hsl",
    ("h", "s", "v"): "hsv",
    ("h", "s", "b"): "hsv",
    ("hue", "saturation", "brightness"): "hsv",
    ("l", "a", "b"): "lab",
    ("l", "c", "h"): "lch",
    ("c", "m", "y", "k"): "cmyk",
    ("cyan", "magenta", "yellow", "black"): "cmyk",
}
_OPENINGS = {"hsv": "color(--hsv ", "p3": "color(display-p3 ", "cmyk": "device-cmyk("}
# A key that ends in one of these describes a colour, the file or a layout.
_LABEL = re.compile(
    r"\b(name|title|label|id|key|slug|description|about|comment|note|author|scheme|variant|group"
    r"|family|font|category|tag|keyword|(node)?type|alias|string|url|version|date|index|size|class"
    r"|scope|inherits|extends|flex|area|position|origin|margin|padding|commit|hash|sha|revision)s?$"
)
_WORD = re.compile(rf"{CODE.pattern}|[$@][^\s,]++|[^\s,;:|/()\[\]`]++", re.I)
_TYPO = re.compile(r"#(?=\w{2})[0-9a-f]*+\w?[0-9a-f]*+", re.I)
_STYLE = re.compile(r"\d(px|r?em|pt)\b|(^|\s)0\s|\b(solid|dashed|dotted)\b|(gradient|var)\(")
_SPACE_KEYS = ("colorspace", "color-space", "space", "model", "mode", "cs")
_VALUE_KEYS = ("", "value", "code", "color", "colour", "swatch")
_NAME_KEYS = ("name", "label", "title", "colour", "color", "description")  # The likeliest first.
_CODE_KEYS = "code sku dmc floss article item part stock ref reference number no id".split()  # noqa: SIM905
# These keys say that there is a colour, but not which.
_PLAIN_KEYS = re.compile(
    r"(colou?rs?|palette|swatch(es)?|value|code|default|item|entry|fill|stroke|style|rect|stop"
    r"|(background|stop|border) color|background|dict|)"
)
_DOUBT = "not clearly a colour"
_REASONS = {"formula": "a formula", "stray": "not a colour", "second": "a record's second colour"}


class _Candidate(NamedTuple):
    # A part is in a border, a shadow or a gradient. A mention is in any other longer text.
    kind: Literal[
        "code", "name", "digits", "channels", "part", "mention", "formula", "stray", "second"
    ]
    text: str
    key: str
    sure: bool = True
    notation: str = ""  # That of channels, if the file gives it.
    name: str = ""
    code: str = ""


class _Field(NamedTuple):
    key: str
    value: Any
    colours: list[_Candidate]


def select_colours(data: Any, source: str) -> list[Entry]:
    """`source` is the file's text in lower case, in which a message finds its line."""
    # Where the file defines `red`, that word means its red and not that of CSS.
    defined = {key for key, value in _walk(data) if value != key}
    found = [one for one in _find_in_data(data) if one.kind != "name" or one.text not in defined]
    require_few({each.text for each in found})
    # `181818` and `[29, 53, 87]` are colours in a file that writes its colours in that way.
    sure = {each.kind for each in found if each.sure} - {"name"}
    trusted = sure - {"digits"} if "code" in sure else sure
    bare = {each.kind for each in found} & {"name", "digits", "channels"}
    trusted = trusted or bare or {"part"}
    entries = _convert([each for each in found if each.sure or each.kind in trusted], source)
    left = {each.text: each.kind for each in found if not each.sure and each.kind not in trusted}
    skipped = [
        Skipped(quote(text) + _find_line(text, source, " on line {}"), _REASONS.get(kind, _DOUBT))
        for text, kind in left.items()
        if kind != "part" and f"#{text.lower().lstrip('#')}" not in entries
    ]
    if len(doubts := [each.what for each in skipped if each.why == _DOUBT]) > 2 * len(entries):
        raise InputError(f"{doubts[0]} is {_DOUBT}; {HOW_TO_WRITE}")
    return [*entries, *skipped]


def _convert(chosen: list[_Candidate], source: str) -> list[Entry]:
    """A key that comes again in a rougher notation, as nearly the same colour, adds nothing."""
    css: dict[str, dict[str, str]] = {}
    for notation in {each.notation for each in chosen if each.kind == "channels"}:
        texts = [e.text for e in chosen if (e.kind, e.notation) == ("channels", notation)]
        css[notation] = dict(_write_as_css(notation, texts))
    ranked: list[tuple[str, int, Entry]] = []
    exact: dict[tuple[str, int], set[Colour]] = defaultdict(set)
    for each in chosen:
        text, key = css.get(each.notation, {}).get(each.text, each.text), split_key(each.key)[0]
        notation = each.notation or split_key(text.partition("(")[0])[1] if "(" in text else "hex"
        rank = _NOTATIONS.index(notation or "p3")
        try:
            entries = read_colour(text, name=each.name, code=each.code)
        except InputError as error:
            raise InputError(_find_line(each.text, source, "line {}: ") + str(error)) from None
        ranked += [(key, rank, entry) for entry in entries]
        exact[key, rank].update(entry for entry in entries if key and isinstance(entry, str))

    @cache
    def is_restated(key: str, rank: int, colour: Colour) -> bool:
        others = (other for better in range(rank) for other in exact[key, better])
        return any(differ_by_rounding(colour, other) for other in others)

    return [e for key, rank, e in ranked if isinstance(e, Skipped) or not is_restated(key, rank, e)]


def _find_line(text: str, source: str, wording: str) -> str:
    words = re.findall(r"#?\w+", text.lower())
    match = re.search(r"\W+".join(words[:9]), source)
    return wording.format(source.count("\n", 0, match.start()) + 1) if match else ""


def _find_in_data(
    data: Any, key: str = "", notation: str = "", is_item: bool = False
) -> list[_Candidate]:
    """The items of a list share its `key`, and all within a key share the `notation` it names."""
    notation, fields = split_key(key)[1] or notation, _list_fields(data)
    if len(key) > 6 and CODE.fullmatch(key):  # The file maps colours to their names.
        return [_Candidate("code", key, "", name=data if isinstance(data, str) else "")]
    if fields and all(not name and _is_channel(value) for name, value in fields):
        return list(_find_in_value(" ".join(str(value) for _, value in fields), key, notation))
    if not fields:
        is_text = isinstance(data, str) or (isinstance(data, int) and key == "hex")
        return list(_find_in_value(str(data).strip(), key, notation)) if is_text else []

    texts = {name.lower(): str(value) for name, value in fields if not _list_fields(value)}
    space = split_key(" ".join(texts.get(name, "") for name in _SPACE_KEYS).lower())[1] or notation
    forms, found = Counter(_list_keys(value) for _, value in fields), []
    for name, value in fields:
        is_one_of_many = isinstance(data, list) or forms[_list_keys(value)] > 1
        found.append(_Field(name, value, _find_in_data(value, name or key, space, is_one_of_many)))
    if record := _read_record(found, _find_channel_fields(texts, key, space), is_item):
        return record
    has_codes = any(each.kind == "code" for field in found for each in field.colours)
    result = []
    for name, value, colours in found:
        for each in colours:
            if name and _is_label(key) and not each.sure:
                continue
            if has_codes and each.kind == "name" and name and value == each.text:
                each = each._replace(sure=not value.istitle())  # "Navy" may be a caption.
            elif has_codes and each.kind == "digits" and not each.sure and value == each.text:
                each = each._replace(sure=bool(COLOUR_KEY.search(key) or not name))
            result.append(_name_by_key(each, name, is_alone=len(colours) == 1))
    if isinstance(data, list) and result:
        result += _find_strays(found, key)
    return _name_by_fields(result, found) if texts else result


def _find_strays(items: list[_Field], key: str) -> list[_Candidate]:
    """In a list that is mostly colours, any other item with words may be a mistyped one."""
    others = (_walk([item.value]) for item in items if not item.colours)
    texts = (" ".join(v for _, v in fields if v and isinstance(v, str)) for fields in others)
    strays = [_Candidate("stray", text, key, False) for text in texts if re.search(r"\w", text)]
    return strays if len(strays) <= len(items) / 2 else []


def _read_record(
    fields: list[_Field], in_channels: list[_Candidate], is_item: bool
) -> list[_Candidate]:
    """Returns its one colour, and those of any lists within it; or nothing, if it is no record."""
    coloured = [field for field in fields if field.colours]
    if best := min(filter(None, map(_get_notation, coloured)), key=_NOTATIONS.index, default=""):
        own = [each for field in coloured if _get_notation(field) == best for each in field.colours]
    elif not (own := in_channels or _find_only_colour(coloured, is_item, len(fields) == 2)):
        return []
    # Under a key that does not say which is the colour, a word might have been meant as another.
    more, is_clear = [], best or in_channels or _is_plain(own[0].key)
    for key, value, colours in (field for field in coloured if not _get_notation(field)):
        for each in colours:
            second, is_nested = each._replace(kind="second", sure=False), _list_fields(value)
            if each.kind == "name":
                own[0] = own[0]._replace(name=own[0].name if is_nested else each.text)
                more += [] if is_clear or each.text.istitle() else [second]
            elif each.sure and each.text != own[0].text:
                named = _name_by_key(each, key, is_alone=len(colours) == 1)
                more.append(second if is_item and not is_nested else named)
    return _name_by_fields(own, fields) + more


def _find_only_colour(fields: list[_Field], is_item: bool, is_pair: bool) -> list[_Candidate]:
    """Beside one colour in figures, a word such as navy is its name, unless it has its own role."""
    words = [field for field in fields if field.colours[0].kind == "name"]
    figures = [field for field in fields if field.colours[0].kind in ("code", "digits", "channels")]
    sure = [field for field in figures if field.colours[0].sure]
    match [field for field in sure if field.key in ("value", "$value")] or sure or figures:
        case [_Field("", _, [colour])]:
            is_named = any(is_item or str(field.value).istitle() for field in words)
            return [colour] if is_pair and is_named else []
        case [_Field(key, value, [colour])]:
            has_roles = any(_has_role(field.key) or field.key == key for field in words)
            is_own = not _list_fields(value) or colour.kind == "channels"
            is_record = (_is_plain(key) or (is_item and is_own)) and not has_roles
            return [_name_by_key(colour, key, True)] if is_record else []
    return []


def _is_plain(key: str) -> bool:
    return key[:1] not in ("-", "@") and split_key(key)[0] in _VALUE_KEYS


def _has_role(key: str) -> bool:
    """Whether it is a variable, or a key such as `background`."""
    return key.startswith(("--", "$", "@")) or bool(COLOUR_KEY.search(key) and not _is_plain(key))


def _find_channel_fields(texts: dict[str, str], key: str, space: str) -> list[_Candidate]:
    for names, notation in CHANNEL_KEYS.items():
        alpha = [name for name in ("a", "alpha") if texts.get(name) and name not in names][:1]
        # Some spreadsheets have a decimal comma, and Xcode writes a channel as `0x1D`.
        numbers = [texts.get(name, "").replace(",", ".") for name in (*names, *alpha)]
        numbers = [str(int(n, 16)) if re.fullmatch("0x[0-9a-fA-F]{2}", n) else n for n in numbers]
        if all(map(_is_channel, numbers)):
            # Oklab, Oklch and Display P3 share their letters with Lab, LCH and RGB.
            notation = space if space.replace("p3", "rgb").endswith(notation) else notation
            return [_Candidate("channels", " ".join(numbers), key, notation=notation)]
    return []


def _get_notation(field: _Field) -> str:
    """Returns that of a key such as `hex` or `rgbValue`, which names nothing else."""
    name, notation = split_key(field.key)
    return notation if field.key[:1].isalpha() and name in _VALUE_KEYS else ""


def _find_in_value(text: str, key: str, notation: str) -> Iterator[_Candidate]:
    says_colour = bool(COLOUR_KEY.search(key))
    text = re.sub(r"\b0x([0-9a-fA-F]{6,8})\b", lambda match: move_alpha_last(match[1]), text)
    words, codes = _WORD.findall(text), CODE.findall(text)
    is_label = _is_label(key) and notation != "hex" and codes != words
    if is_label or key in ("href", "$ref", "issue"):
        return
    if notation == "cmyk" and re.fullmatch(r"#[0-9a-fA-F]{8}", text):  # Scribus writes inks so.
        inks = " ".join(f"{ink / 255:f}" for ink in bytes.fromhex(text[1:]))
        yield _Candidate("code", f"device-cmyk({inks})", key)
    elif len(words) in (3, 4) and all(map(_is_channel, words)):
        yield from _find_channels(words, key, notation, says_colour) if notation != "hex" else ()
    elif _TYPO.fullmatch(text) or (key.lower() == "hex" and text.isalnum()):
        yield _Candidate("code" if "#" in text else "digits", text, key)
    elif _FORMULA.match(text) and not CODE.match(text):
        yield _Candidate("formula", text.partition("(")[0] + "(...)", key, sure=False)
    elif all(word[0] in "$@" or _could_be_colour(word) for word in words):
        for word in words:
            if codes and word.istitle() and word.isalpha():
                continue  # It names the colour beside it.
            if CODE.fullmatch(word) or is_colour_name(word):
                yield _Candidate("name" if word.isalpha() else "code", word, key)
            elif BARE_HEX.fullmatch(word):
                yield _Candidate("digits", word, key, says_colour or notation in ("hex", "rgb"))
            elif key and word == text and word[0] not in "$@" and not word.isdigit():
                yield _Candidate("digits", word, key, sure=False)
    elif len(codes) == 1 and len(words) <= 4 and (text.startswith(codes[0]) or not key):
        # Its name or a remark stands beside it.
        yield _Candidate("code", codes[0], key, True, "", *find_name_on_line(text, codes[0]))
    else:
        is_style = _STYLE.search(text)
        for code in codes:
            yield _Candidate("part" if is_style else "mention", code, key, sure=False)


def _could_be_colour(word: str) -> bool:
    digits = word + word if len(word) == 3 else word
    return bool(CODE.fullmatch(word) or BARE_HEX.fullmatch(digits)) or is_colour_name(word)


def _find_channels(words: list[str], key: str, notation: str, sure: bool) -> Iterator[_Candidate]:
    text, percent = " ".join(words), [word.endswith("%") for word in words[:3]]
    values = _read_numbers(text)[:3]
    if not notation and percent == [False, True, True]:
        notation = "hsl"
    elif not notation and percent == [True, False, False] and values[1] < 0.5 < values[2]:
        notation = "oklch"
    most = 255 if all(value.is_integer() for value in values) else 1
    fits = all(0 <= value <= most for value in values) or (_fits_hsl(text) and values[0] > 255)
    # A length has a unit, so a custom property's bare numbers are there for rgb(var(...)).
    sure = sure or bool(notation) or (key.startswith("--") and max(values) > 1)
    is_margin = not sure and len(words) == 4 and key
    if notation or (fits and not any(percent) and not is_margin):
        yield _Candidate("channels", text, key, sure, notation)


def _read_numbers(text: str) -> list[float]:
    return [float(word.rstrip("%deg")) for word in text.lower().split()]


def _fits_hsl(text: str) -> bool:
    hue, *shares = _read_numbers(text)[:3]
    return 0 <= hue <= 360 and all(0 <= share <= 100 for share in shares)


def _write_as_css(notation: str, texts: list[str]) -> Iterator[tuple[str, str]]:
    """Takes all of a file's colours in one notation, as one alone cannot show the scale."""
    rows, width = [*map(_read_numbers, texts)], 4 if notation == "cmyk" else 3
    peaks = [max(column) for column in zip(*rows, strict=False)][:width]
    if not notation:  # Unmarked channels are RGB, unless one has a hue past 255.
        notation, could_be_hsl = "hsl" if peaks[0] > 255 else "rgb", all(map(_fits_hsl, texts))
        if notation == "hsl" and not could_be_hsl:
            raise InputError("its channels are neither all RGB nor all HSL; write rgb() or hsl()")
        if notation == "rgb" and could_be_hsl and peaks[0] > 100 and len(rows) > 3:
            warn("the palette's bare channels were read as RGB; if they are HSL, add percent signs")
    if notation == "rgb" and max(peaks) > 255:
        raise InputError(f"it has an RGB channel of {max(peaks):g}; they run from 0 to 255")
    has_hue, most = notation in ("hsl", "hsv", "hwb"), max(peaks)
    are_shares = has_hue or notation == "cmyk" or (notation in ("rgb", "p3") and most <= 1)
    scale = 100 if max(peaks[has_hue:]) <= 1 else 1
    for text, values in zip(texts, rows, strict=True):
        parts = text.split()[: len(peaks)]
        for index in range(has_hue, len(parts)) if are_shares else ():
            parts[index] = parts[index] if "%" in parts[index] else f"{scale * values[index]:g}%"
        if has_hue and most <= 1 and texts[1:]:  # The hues are fractions of a turn.
            parts[0] = f"{360 * values[0]:f}"
        if len(values) > len(parts) and (alpha := values[-1]) != 100:
            parts.append(f"/ {alpha / (100 if text.endswith('%') else 255 if alpha > 1 else 1):g}")
        yield text, f"{_OPENINGS.get(notation, f'{notation}(')}{' '.join(parts)})"


def _is_label(key: str) -> bool:
    is_variable = key.startswith(("--", "$", "@")) and key not in ("$description", "$type")
    return bool(_LABEL.search(split_key(key)[0])) and not is_variable


def _name_by_key(candidate: _Candidate, key: str, is_alone: bool) -> _Candidate:
    """A colour is named by the key that holds it alone. A step, as in blue 500, takes two keys."""
    if _PLAIN_KEYS.fullmatch(split_key(key)[0]) or CODE.fullmatch(key):
        return candidate
    name = re.sub(r"(?i)[-_ ](hex|rgba?|hsla?|cmyk)$", "", key).lstrip("-$@*.")
    if candidate.name.isdecimal():
        return candidate._replace(name=f"{name} {candidate.name}")
    return candidate._replace(name=candidate.name or name) if is_alone else candidate


def _name_by_fields(colours: list[_Candidate], fields: list[_Field]) -> list[_Candidate]:
    """Names a mapping's only colour. A pair without keys holds a colour and its name."""
    if len({each.text for each in colours}) != 1:
        return colours
    texts = [
        (split_key(key)[0].rpartition(" ")[2] or key, text)
        for key, value, _ in fields
        if isinstance(value, str | int) and not isinstance(value, bool)
        if (text := str(value).strip()) and text != colours[0].text and not CODE.search(text)
    ]
    names = (*_NAME_KEYS, "") if len(fields) == 2 else _NAME_KEYS
    name, code = (
        next((text for wanted in keys for key, text in texts if key == wanted), "")
        for keys in (names, _CODE_KEYS)
    )
    return [each._replace(name=name or each.name, code=code or each.code) for each in colours]


@lru_cache
def split_key(key: str) -> tuple[str, str]:
    """Returns the name and the notation: `--brand-hex` and `brandHex` both give brand and hex."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower())
    notations = ["", *(_SPELLINGS[word] for word in words if word in _SPELLINGS)]
    return " ".join(word for word in words if word not in _SPELLINGS), notations[-1]


def _list_fields(data: Any) -> list[tuple[str, Any]]:
    """The items of a list have an empty key, and text or a number has no fields."""
    if isinstance(data, list):
        return [("", item) for item in data]
    return list(data.items() if isinstance(data, dict) else data if isinstance(data, tuple) else ())


def _walk(data: Any) -> Iterator[tuple[str, Any]]:
    for key, value in _list_fields(data):
        yield key, value
        yield from _walk(value)


def _list_keys(data: Any) -> tuple[str, ...]:
    return tuple(key for key, _ in _list_fields(data))


def _is_channel(value: Any) -> bool:
    text = "" if _list_fields(value) else str(value)
    return bool(_NUMBER.fullmatch(text)) and not BARE_HEX.fullmatch(text)
