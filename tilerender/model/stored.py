"""Guards for the files that users store: their format's version, and TOML past our limits."""

import re
from typing import Any

from .errors import InputError, LimitError, quote

_MAX_DIGITS = 300  # Any longer number is past the range of a float.
_DEEP_KEY = re.compile(r"^[ \t\[]*+(?:[\w\"' -]++\.){100}", re.M)


def require_version(found: object, latest: int) -> None:
    if found not in range(1, latest + 1):
        later = isinstance(found, int) and found > latest
        mend = "upgrade tilerender" if later else f"write the number {latest}"
        raise InputError(f"version {quote(found)} is not known here; {mend}")


def parse_toml(text: str, name: str) -> dict[str, Any]:
    import tomllib

    too_deep = LimitError(f"{name} is nested too deeply")
    too_long = f"has a number of more than {_MAX_DIGITS} digits"
    if _DEEP_KEY.search(text):  # tomllib's time and memory grow as the square of a key's parts.
        raise too_deep
    try:
        table = tomllib.loads(text)
        key = next((key for key, value in table.items() if _holds_huge_number(value)), None)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}") from None
    except ValueError:  # From int(), which limits decimal numbers only.
        raise LimitError(f"{name} {too_long}") from None
    except RecursionError:
        raise too_deep from None
    if key is not None:
        raise LimitError(f"{name} {too_long}, under {quote(key)}")
    return table


def _holds_huge_number(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_huge_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) >= 10**_MAX_DIGITS
