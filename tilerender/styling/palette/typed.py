"""Colours as they are typed on one line, and Coolors links."""

import re

from ...model.errors import InputError, quote
from ..colours import Colour, parse_colour

# Every command imports this module, so these are compiled only when they are first used.
COOLORS = r"(?i)coolors\.co/(?:[\w-]+/)*?([0-9a-f]{6}(?:-[0-9a-f]{6})+)(?![\w-])"
_TOKEN = r"[\w-]+\([^()]*\)|#?[^\s,;|#\"'\[\]]+"


def parse_typed_colours(text: str) -> list[Colour]:
    if link := re.search(COOLORS, text):
        text = link[1]
    elif "://" in text:
        raise InputError(f"{quote(text.strip())} is not a Coolors link with the colours in it")
    return list(map(parse_colour, split_words(text)))


def split_words(text: str) -> list[str]:
    tokens = re.findall(_TOKEN, text)
    parts = (part for token in tokens for part in ([token] if "(" in token else token.split("-")))
    return [part for part in parts if part]
