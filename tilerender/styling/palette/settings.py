"""Parses lines of `key = value`: INI, X resources, Stylus and the constants of other languages."""

import re
from typing import Any

from .data import parse_json_or_toml
from .markup import parse_markup

_KEY = r"""(?<![\w$.*#-])([\w$.*#-]++)["'\]]*+[ \t]*+(?:[:=](?!//)|<-)[ \t]*+"""
_SETTING = re.compile(rf"""{_KEY}([^"'=:]*+)$""")
_LITERAL = re.compile(rf"""(?:{_KEY})?(?:["'](#\w++|\w++(?:\([^()"']*+\))?)["'](?!\]? *[:=]))""")
# X11 and Hyprland have their own ways to write hex.
_OTHER_HEX = re.compile(
    r"\brgb:(\w\w)(?:\w\w)?/(\w\w)(?:\w\w)?/(\w\w)(?:\w\w)?\b|\brgba?\(([0-9a-f]{6,8})\)", re.I
)


def parse_settings(text: str) -> Any:
    """Returns None unless a third of the lines are settings."""
    text = re.sub(r"(?m)^#define\s+(\w+)", r"\1 =", _OTHER_HEX.sub(r"#\1\2\3\4", text))
    lines = [line.strip().rstrip(";,") for line in text.split("\n") if re.search(r"\w", line)]
    if 3 * sum(bool(re.search(rf"{_KEY}|[\"']#|^[\[{{<]", line)) for line in lines) >= len(lines):
        return tuple(pair for line in lines for pair in _read_line(line))


def _read_line(line: str) -> list[tuple[str, Any]]:
    if re.match(r"#(?![0-9a-fA-F]{3,8}\b)|\[[^\],]*+\]++$|</?\w++>$", line):
        return []  # It is a comment, or it heads a section.
    if re.fullmatch(r"<\w.*/>", line):  # Coolors puts exports in several syntaxes in one text.
        return [("", parse_markup(line))]
    if line[0] in "[{" and (data := parse_json_or_toml(line)):
        return [("", data)]
    # Without a key, a word in quotes is too likely to be something else.
    literals = [(key, text) for key, text in _LITERAL.findall(line) if key or not text.isalpha()]
    return literals or _SETTING.findall(line) or [("", line)]
