"""Lists what may be a colour in parsed data. A record gives one, however often it says it."""

import re
from collections.abc import Iterator
from typing import Any

from .channels import CHANNEL_KEYS
from .names import find_name_in_record, name_by_key
from .notations import BARE_HEX, CODE, COLOUR_KEY, NOTATIONS, NUMBER, split_key
from .values import Candidate, find_in_value, is_label

_SPACE_KEYS = ("colorspace", "color-space", "space", "model", "mode", "cs")
_VALUE_KEYS = ("", "value", "$value", "code")


def list_fields(data: Any) -> list[tuple[str, Any]]:
    """The items of a list have an empty key, and text or a number has no fields."""
    if isinstance(data, list):
        return [("", item) for item in data]
    return list(data.items() if isinstance(data, dict) else data if isinstance(data, tuple) else ())


def walk(data: Any) -> Iterator[tuple[str, Any]]:
    for key, value in list_fields(data):
        yield key, value
        yield from walk(value)


def find_candidates(data: Any, key: str = "", notation: str = "") -> list[Candidate]:
    """The items of a list share its `key`, and all within a key share the `notation` it names."""
    notation, fields = split_key(key)[1] or notation, list_fields(data)
    if len(key) > 6 and CODE.fullmatch(key):  # The file maps colours to their names.
        return [Candidate("code", key, "", name=data if isinstance(data, str) else "")]
    if fields and all(not name and _is_channel(value) for name, value in fields):
        return list(find_in_value(" ".join(str(value) for _, value in fields), key, notation))
    if not fields:
        is_text = isinstance(data, str) or (isinstance(data, int) and key == "hex")
        return list(find_in_value(str(data).strip(), key, notation)) if is_text else []
    texts = {name.lower(): str(value) for name, value in fields if not list_fields(value)}
    space = split_key(" ".join(texts.get(name, "") for name in _SPACE_KEYS).lower())[1] or notation
    found = [(name, value, find_candidates(value, name or key, space)) for name, value in fields]
    stated = (_get_notation(name, value) for name, value, candidates in found if candidates)
    best = min(filter(None, stated), key=NOTATIONS.index, default="")
    result = [] if best else _find_in_fields(texts, key, space)
    is_pair = isinstance(data, list) and len(data) == 2 and not any(map(list_fields, data))
    is_whole = bool(best or result)  # Its other fields then only describe its colour.
    is_record = is_whole or any(
        each.kind in ("code", "bare hex") and (name or (is_pair and str(data[0]).istitle()))
        for name, _, candidates in found
        for each in candidates
        if name.lower() in _VALUE_KEYS
    )
    has_codes = any(each.kind == "code" for *_, candidates in found for each in candidates)
    for name, value, candidates in found:
        for each in candidates if _get_notation(name, value) in ("", best) else ():
            is_value = name.lower() in _VALUE_KEYS and not is_whole
            if is_record and (each.kind == "name" or not (each.sure or is_value)):
                continue
            if name and is_label(key) and not each.sure:
                continue
            if has_codes and each.kind == "name" and name and value == each.text:
                each = each._replace(sure=not value.istitle())  # "Navy" may be a caption.
            elif has_codes and each.kind == "bare hex" and not each.sure and value == each.text:
                each = each._replace(sure=bool(COLOUR_KEY.search(key) or not (name or is_pair)))
            result.append(_name_by_key(each, name, is_alone=len(candidates) == 1))
    if len({each.text for each in result}) == 1 and (is_record or texts):
        own, code = find_name_in_record(fields, result[0].text)
        result = [each._replace(name=own or each.name, code=code or each.code) for each in result]
    if isinstance(data, list) and not is_record:
        strays = [_write([value]) for _, value, candidates in found if not candidates]
        if len(strays := [text for text in strays if re.search(r"\w", text)]) <= len(data) / 2:
            result += (Candidate("stray", text, key, sure=False) for text in strays if result)
    return result


def _name_by_key(candidate: Candidate, key: str, is_alone: bool) -> Candidate:
    """A colour is named by the key that holds it alone. A step, as in blue 500, takes two keys."""
    name = name_by_key(key)
    if name and candidate.name.isdecimal():
        return candidate._replace(name=f"{name} {candidate.name}")
    return candidate._replace(name=candidate.name or name) if is_alone else candidate


def _find_in_fields(texts: dict[str, str], key: str, space: str) -> list[Candidate]:
    for names, notation in CHANNEL_KEYS.items():
        alpha = [name for name in ("a", "alpha") if texts.get(name) and name not in names][:1]
        # Some spreadsheets have a decimal comma, and Xcode writes a channel as `0x1D`.
        numbers = [texts.get(name, "").replace(",", ".") for name in (*names, *alpha)]
        numbers = [str(int(n, 16)) if re.fullmatch("0x[0-9a-fA-F]{2}", n) else n for n in numbers]
        if all(map(_is_channel, numbers)):
            # Oklab, Oklch and Display P3 share their letters with Lab, LCH and RGB.
            notation = space if space.replace("p3", "rgb").endswith(notation) else notation
            return [Candidate("channels", " ".join(numbers), key, notation)]
    return []


def _get_notation(key: str, value: Any) -> str:
    """Returns that of a key such as `hex` or `rgbValue`, which names nothing else."""
    name, notation = split_key(key)
    if not notation or not key[0].isalpha() or name not in ("color", "colour", *_VALUE_KEYS):
        return ""
    return "hex" if isinstance(value, str) and re.fullmatch(r"#\w{6}", value) else notation


def _is_channel(value: Any) -> bool:
    text = "" if list_fields(value) else str(value)
    return bool(NUMBER.fullmatch(text)) and not BARE_HEX.fullmatch(text)


def _write(data: Any) -> str:
    return " ".join(value for _, value in walk(data) if value and isinstance(value, str))
