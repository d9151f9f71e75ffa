"""Finds the fences, and leaves tokens in their place."""

import re
import textwrap
from contextlib import suppress
from typing import Any, NamedTuple

from markdown import Markdown
from markdown.preprocessors import Preprocessor

from ..model.errors import InputError
from ..model.stored import parse_toml

# The caption stands between the two, so that the document's own Markdown sets it.
START, END = "tilerender7f3afence{}x", "tilerender7f3aend"

_MARKER = r"(?:(?:[-*+:]|\d+\.|\[\^[^\]]*\]:)[ \t]+)?"  # Of an item, a definition or a footnote.
_FENCE = re.compile(rf"([\s>]*)({_MARKER})(`{{3,}}(?=[^`]*$)|~{{3,}})(.*)")
_TILING = re.compile(r"tiling|\{\s*\.?tiling\s*\}")
_CODE_OR_TAG = re.compile(r"(`+).+?\1|<(?!https?://)")


class Fence(NamedTuple):
    line: int
    source: str
    body: str

    def options(self) -> dict[str, Any]:
        is_grid = self.body.strip() and not re.search(r"=|^\s*\w+:", self.body, re.M)
        return {"grid": self.body} if is_grid else parse_toml(self.body, "its body")


class Finder(Preprocessor):
    def __init__(self, md: Markdown, fences: list[Fence]) -> None:
        super().__init__(md)
        self._fences = fences

    def run(self, lines: list[str]) -> list[str]:
        self._fences.clear()
        result: list[str] = []
        start = 0
        while start < len(lines):
            opening = _FENCE.fullmatch(lines[start])
            end = _closing_line(lines, start, opening) if opening else start
            if opening and end > start and _TILING.fullmatch(opening[4].strip()):
                prefix, marker = opening[1], opening[2]
                fence = _fence(lines, start, end, opening)
                token = f"{START.format(len(self._fences))} {_caption(fence)} {END}"
                self._fences.append(fence)
                # It needs a block of its own; but two empty lines would end a footnote.
                before, after = (
                    [prefix.rstrip()] if any(line.strip("> \t\r") for line in near) else []
                    for near in (result[-1:], lines[end + 1 : end + 2])
                )
                result += [*([] if marker else before), prefix + marker + token, *after]
            else:
                result += lines[start : end + 1]
            start = end + 1
        return result


def _closing_line(lines: list[str], start: int, opening: re.Match[str]) -> int:
    """Where the fence ends; or its own line, if it never does."""
    indent = r"[ \t]+" if opening[2] else ""
    closing = re.compile(rf"{re.escape(opening[1])}{indent}{opening[3]}+\s*")
    return next((n for n in range(start + 1, len(lines)) if closing.fullmatch(lines[n])), start)


def _fence(lines: list[str], start: int, end: int, opening: re.Match[str]) -> Fence:
    rest = "\n".join(line[len(opening[1]) :].rstrip("\r") for line in lines[start + 1 : end + 1])
    rest = textwrap.dedent(rest) if opening[2] else rest
    first = (opening[3] + opening[4]).rstrip("\r")
    return Fence(start + 1, f"{first}\n{rest}", rest.rpartition("\n")[0])


def _caption(fence: Fence) -> str:
    """On one line, and with no HTML. A faulty fence is reported when it is drawn."""
    with suppress(InputError):
        text = " ".join(str(fence.options().get("caption", "")).split())
        return _CODE_OR_TAG.sub(lambda found: found[0] if found[1] else "&lt;", text)
    return ""
