"""Parses XML and HTML. An element's attributes and its inner elements alike become its fields."""

import re
from html.parser import HTMLParser
from typing import Any
from xml.etree import ElementTree

from ...model.errors import InputError
from .data import parse_script
from .notations import move_alpha_last
from .stylesheet import parse_stylesheet

_PROLOGUE = re.compile(r"<\?xml[^<>]*+>|<!DOCTYPE[^<>]*+>", re.I)
_ALPHA_FIRST = re.compile(r"<resources\b|android:|/winfx/|<color\s+name=[^<>=]*+>", re.I)
# In an SVG these hold the swatches' labels and the editor's settings.
_LETTERING = ("text", "desc", "metadata", "namedview")


class PageParser(HTMLParser, list[ElementTree.Element]):
    """Lists the elements without their nesting, as a web page need not close them."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.append(ElementTree.Element(tag, {name: value or "" for name, value in attrs}))

    def handle_data(self, data: str) -> None:
        self.append(ElementTree.Element(self[-1].tag if self else ""))
        self[-1].text = data


def parse_markup(text: str) -> Any:
    alpha_first, ignored = _ALPHA_FIRST.search(text), _LETTERING if "<svg" in text else ()

    def read_value(name: str, value: str) -> tuple[str, Any]:
        key, value = name.rpartition("}")[2], value.strip().removeprefix("@android:color/")
        if key == "script" or (key == "style" and ":" in value):
            return key, parse_script(value) if key == "script" else parse_stylesheet(value)
        is_hex = re.fullmatch("#[0-9a-fA-F]+", value)
        return key, move_alpha_last(value[1:]) if alpha_first and is_hex else value

    def read_element(element: ElementTree.Element) -> tuple[str, Any]:
        tag, own = read_value(element.tag, element.text or "")
        fields = [*(read_value(*each) for each in element.items()), *map(read_element, element)]
        if tag == "dict":  # Apple's property lists put each key in an element before its value.
            pairs = zip(fields[::2], fields[1::2], strict=False)
            fields = [(str(key).removesuffix(" Component"), item) for (_, key), (_, item) in pairs]
        return tag, "" if tag in ignored else (*fields, ("", own)) if fields else own

    try:
        # Inside an element of ours, a fragment is well formed, and no entity can be declared.
        return (read_element(ElementTree.fromstring(f"<_>{_PROLOGUE.sub('', text)}</_>")),)
    except ElementTree.ParseError as error:
        if not re.search(r"<(html|style|script|table|div|img|br)\b", text, re.I):
            raise InputError(f"line {error.position[0]}: it is not valid XML: {error}") from None
    (page := PageParser()).feed(text)
    return tuple(map(read_element, page))
