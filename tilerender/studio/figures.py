"""A figure as the page holds it: its options as they would be typed.

Flags are true or false, and logos are a list. All else is text, since a browser would round 2^62.
"""

import re
from collections.abc import Mapping
from typing import Any

from ..adapters.variations import Written
from ..model.errors import InputError, LimitError, quote, unknown_name_error
from ..options.table import SPECS, canonical
from ..options.values import flag

NAMES = ("size", *SPECS)
_LONGEST_VALUE = 100_000
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")  # No command line or UTF-8 file can hold these.


def parse_changes(given: object) -> Written:
    """Checks the form of the values, and leaves their sense to `resolve`. None clears an option."""
    if not isinstance(given, Mapping):
        raise InputError(f"expected a table of options, not {quote(given)}")
    for name in given.keys() - NAMES:
        raise unknown_name_error("option", name, NAMES)
    return {name: _parse_value(name, value) for name, value in given.items()}


def parse_figure(given: object) -> Written:
    return {name: value for name, value in parse_changes(given).items() if value is not None}


def name_culprits(message: str, figure: Written) -> list[str]:
    """Returns the options that an error or a warning speaks of, in the order that it does."""
    if (subject := canonical(message.partition(":")[0])) in NAMES:
        return [subject]
    words = map(canonical, re.findall(r"[a-z]+(?:-[a-z]+)*", message))
    return [name for name in dict.fromkeys(words) if name in figure]


def _parse_value(name: str, value: object) -> Any:
    if value in (None, "", []):
        return None
    if name == "logo":
        return [_parse_text(name, each) for each in (value if isinstance(value, list) else [value])]
    if name in SPECS and not SPECS[name].metavar:
        return None if (state := flag(value)) == SPECS[name].default else state
    return _parse_text(name, value)


def _parse_text(name: str, value: object) -> str:
    if not isinstance(value, str | int | float) or _UNWRITABLE.search(text := str(value)):
        raise InputError(f"{name}: expected text, not {quote(value)}")
    if len(text) > _LONGEST_VALUE:
        raise LimitError(f"{name}: it is longer than the limit of {_LONGEST_VALUE:,} characters")
    return text.lower() if isinstance(value, bool) else text
