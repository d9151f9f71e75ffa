"""Says what one value may be, from its text and its key."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..colours import is_colour_name
from .channels import fits_hsl, read_numbers
from .names import find_name_on_line
from .notations import BARE_HEX, CODE, COLOUR_KEY, FORMULA, NUMBER, move_alpha_last, split_key

# A key that ends in one of these describes a colour, the file or a layout.
_LABEL = re.compile(
    r"\b(name|title|label|id|key|slug|description|about|comment|note|author|scheme|variant|group"
    r"|family|font|category|tag|keyword|(node)?type|alias|string|url|version|date|index|size|class"
    r"|scope|inherits|extends|flex|area|position|origin|margin|padding|commit|hash|sha|revision)s?$"
)
_WORD = re.compile(rf"{CODE.pattern}|[$@][^\s,]++|[^\s,;:|/()\[\]`]++", re.I)
_TYPO = re.compile(r"#(?=\w{2})[0-9a-f]*+\w?[0-9a-f]*+", re.I)
_STYLE = re.compile(r"\d(px|r?em|pt)\b|(^|\s)0\s|\b(solid|dashed|dotted)\b|(gradient|var)\(")
_CONSTRUCTOR = re.compile(r"(?:\w++ )?([\w.]*(?:colou?r|rgb[ao]?))\(([\d\s.,]++|0x\w++)\)", re.I)


class Candidate(NamedTuple):
    # A part is in a border, a shadow or a gradient. A mention is in any other longer text.
    kind: Literal["code", "name", "bare hex", "channels", "part", "mention", "formula", "stray"]
    text: str
    key: str
    notation: str = ""  # That of channels, if the file gives it.
    sure: bool = True
    name: str = ""
    code: str = ""


def is_label(key: str) -> bool:
    is_variable = key.startswith(("--", "$", "@")) and key not in ("$description", "$type")
    return bool(_LABEL.search(split_key(key)[0])) and not is_variable


def find_in_value(text: str, key: str, notation: str) -> Iterator[Candidate]:
    says_colour = bool(COLOUR_KEY.search(key))
    if (call := _CONSTRUCTOR.fullmatch(text)) and not CODE.fullmatch(text):
        words, says_colour = _WORD.findall(call[2]), True
        text = " ".join(words[1:] + words[:1] if "argb" in call[1].lower() else words)
    text = re.sub(r"\b0x([0-9a-fA-F]{6,8})\b", lambda match: move_alpha_last(match[1]), text)
    words, codes = _WORD.findall(text), CODE.findall(text)
    if key in ("href", "$ref", "issue") or (is_label(key) and notation != "hex" and codes != words):
        return
    if notation == "cmyk" and re.fullmatch(r"#[0-9a-fA-F]{8}", text):  # Scribus writes inks so.
        inks = " ".join(f"{ink / 255:f}" for ink in bytes.fromhex(text[1:]))
        yield Candidate("code", f"device-cmyk({inks})", key)
    elif len(words) in (3, 4) and all(NUMBER.fullmatch(w) and not BARE_HEX.match(w) for w in words):
        yield from _find_channels(words, key, notation, says_colour) if notation != "hex" else ()
    elif _TYPO.fullmatch(text) or (key.lower() == "hex" and text.isalnum()):
        yield Candidate("code" if "#" in text else "bare hex", text, key)
    elif FORMULA.match(text) and not CODE.match(text):
        yield Candidate("formula", text.partition("(")[0] + "(...)", key, sure=False)
    elif all(word[0] in "$@" or _could_be_colour(word) for word in words):
        for word in words:
            if codes and word.istitle() and word.isalpha():
                continue  # It names the colour beside it.
            if CODE.fullmatch(word) or is_colour_name(word):
                yield Candidate("name" if word.isalpha() else "code", word, key)
            elif BARE_HEX.fullmatch(word):
                yield Candidate(
                    "bare hex", word, key, sure=says_colour or notation in ("hex", "rgb")
                )
            elif key and word == text and word[0] not in "$@" and not word.isdigit():
                yield Candidate("bare hex", word, key, sure=False)
    elif len(codes) == 1 and len(words) <= 4 and (text.startswith(codes[0]) or not key):
        # Its name or a remark stands beside it.
        yield Candidate("code", codes[0], key, "", True, *find_name_on_line(text, codes[0]))
    else:
        is_style = _STYLE.search(text)
        yield from (Candidate("part" if is_style else "mention", c, key, sure=False) for c in codes)


def _could_be_colour(word: str) -> bool:
    digits = word + word if len(word) == 3 else word
    return bool(CODE.fullmatch(word) or BARE_HEX.fullmatch(digits)) or is_colour_name(word)


def _find_channels(words: list[str], key: str, notation: str, sure: bool) -> Iterator[Candidate]:
    text, percent = " ".join(words), [word.endswith("%") for word in words[:3]]
    values = read_numbers(text)[:3]
    if not notation and percent == [False, True, True]:
        notation = "hsl"
    elif not notation and percent == [True, False, False] and values[1] < 0.5 < values[2]:
        notation = "oklch"
    most = 255 if all(value.is_integer() for value in values) else 1
    fits = all(0 <= value <= most for value in values) or (fits_hsl(text) and values[0] > 255)
    # A length has a unit, so a custom property's bare numbers are there for rgb(var(...)).
    sure = sure or bool(notation) or (key.startswith("--") and max(values) > 1)
    is_margin = not sure and len(words) == 4 and key
    if notation or (fits and not any(percent) and not is_margin):
        yield Candidate("channels", text, key, notation, sure)
