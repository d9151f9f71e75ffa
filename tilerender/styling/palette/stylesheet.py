"""Parses CSS, Sass and Less. Their `//` comments must have been taken out."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import tinycss2

from .notations import CODE, COLOUR_KEY


def parse_stylesheet(text: str) -> Any:
    # GTK's keyword precedes a name and a colour, and Python cannot convert an endless number.
    text = re.sub(r"@define-color|\d{99,}", " ", text)
    return tuple(_read_block(tinycss2.parse_component_value_list(text, skip_comments=True)))


def _read_block(tokens: list[Any]) -> Iterator[tuple[str, Any]]:
    statement: list[Any] = []
    for token in [*tokens, *tinycss2.parse_component_value_list(";")]:
        # Sass's indented syntax ends a statement with its line.
        ends_line = token.type == "whitespace" and "\n" in token.value
        if token.type == "{} block":
            yield "", tuple(_read_block(token.content))
            statement = []  # It was a selector, or a condition such as `@supports (color: red)`.
        elif token == ";" or (ends_line and statement and statement[-1] not in (",", ":")):
            if statement[1:] and statement[0].type != "hash":
                yield _read_declaration(statement, in_map=False)
            statement = []
        elif token.type != "whitespace":
            statement.append(token)


def _read_declaration(tokens: list[Any], in_map: bool) -> tuple[str, Any]:
    start = tokens.index(":") + 1 if ":" in tokens else 0 if in_map else 1
    key = "".join(map(_write, tokens[:start])).strip(":")
    value = tokens[start : tokens.index("!") if "!" in tokens else None]
    if value and value[0].type == "() block":
        items = groupby((t for t in value[0].content if t.type != "whitespace"), lambda t: t == ",")
        return key, tuple(_read_declaration([*item], True) for comma, item in items if not comma)
    # In a map, a word in quotes is the name of the colour beside it.
    words = [_write(t) for t in value if not in_map or t.type != "string" or "#" in t.value]
    text = " ".join(words).lower().replace("$ ", "$").replace(" . ", ".")
    # Any other property may have a keyword that looks like a colour, as `animation: tomato` does.
    is_variable = in_map or key.startswith(("--", "$", "@"))
    has_code = key != "content" and CODE.search(text)
    return key, text if is_variable or COLOUR_KEY.search(key) or has_code else ""


def _write(token: Any) -> str:
    if token.type in ("url", "error") or getattr(token, "lower_name", "") == "url":
        return "url"
    return str(token.value if token.type == "string" else token.serialize())
