"""Strips what a web page, a terminal or NumPy wraps round a printout."""

import re

_MARKUP = re.compile(
    # Blocks that only their colour tells apart go with it: without it they would be one region.
    r"\x1b\[[\d;]*m█*|</?(?:br|pre|code|p|div|tbody|thead)\s*/?>|[\u200b\ufe0f\ufeff]",
    re.I,
)
_TABLE_TAG = re.compile(r"(?:(?<!\s)\s++)?(</?t(?:r|d|h|able|body|head)\b)[^<>]*+>\s*")
_SHELL_PROMPT = re.compile(r"(?<![a-z])[a-z][\w.-]{0,31}@[\w.-]{1,63}:[~/][^\s$#]{0,200}[$#]")
_LOG_PREFIX = re.compile(
    r"^(?:\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d[.,\d]*+Z?\]?(?: -)? )?"
    r"(?:\[?(?:INFO|DEBUG)\]?(?::| -)? )?",
    re.M,
)
_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")


def strip_markup(text: str) -> str:
    if "</td>" in text:  # An HTML table gets a line for each row, and a tab after each cell.
        text = _TABLE_TAG.sub(r"\1>", text)
        text = re.sub(r"</t[dh]>", "\t", text).replace("</tr>", "\n")
        text = re.sub(r"<t[rdh]>", "", re.sub(r"<(table|/table)>", "\n", text))
    if "@" in text:  # It lands on the last row, if that has no line end.
        text = _SHELL_PROMPT.sub("", text)
    text = _LOG_PREFIX.sub("", text)
    text = _SCALAR.sub(r"\1", _MARKUP.sub("", text))
    return text.replace("&nbsp;", " ").replace("\xa0", " ")
