"""The Python-Markdown extension: a fence named `tiling`, whose body is TOML.

A fence is swapped for a token before any other extension sees it, and drawn only if the
token ends up as a paragraph. So it works with or without superfences, in lists and quotes,
and stays text wherever Markdown makes it code.
"""

import logging
import re
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from markdown import Markdown
from markdown.extensions import Extension
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from .api.recipe import Recipe
from .model.errors import InputError, TilerenderError, collected_warnings, quoted, warn
from .model.textfile import parse_toml
from .model.vocabulary import choice

_FENCE = re.compile(r"([\s>]*)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_TILING = re.compile(r"tiling|\{\s*\.?tiling\s*\}")
_TOKEN = "tilerender7f3afence{}x"
_ALIGNMENTS = {"left": "0 auto 0 0", "centre": "0 auto", "right": "0 0 0 auto"}  # As margins.


class _Fence(NamedTuple):
    line: int
    source: str
    body: str


class TilingExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {"base_path": [".", "Where files are found, outside MkDocs."]}
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        fences: list[_Fence] = []
        md.preprocessors.register(_Finder(md, fences), "tiling", 31.5)
        md.postprocessors.register(
            _Drawer(md, fences, Path(self.getConfig("base_path"))), "tiling", 1
        )


class _Finder(Preprocessor):
    def __init__(self, md: Markdown, fences: list[_Fence]) -> None:
        super().__init__(md)
        self._fences = fences

    def run(self, lines: list[str]) -> list[str]:
        self._fences.clear()
        result: list[str] = []
        start = 0
        while start < len(lines):
            opening = _FENCE.fullmatch(lines[start])
            end = _closing_line(lines, start, opening) if opening else start
            if opening and end > start and _TILING.fullmatch(opening[3].strip()):
                prefix = opening[1]
                block = [line[len(prefix) :].rstrip("\r") for line in lines[start : end + 1]]
                token = prefix + _TOKEN.format(len(self._fences))
                self._fences.append(_Fence(start + 1, "\n".join(block), "\n".join(block[1:-1])))
                result += [prefix.rstrip(), token, prefix.rstrip()]
            else:
                result += lines[start : end + 1]
            start = end + 1
        return result


def _closing_line(lines: list[str], start: int, opening: re.Match[str]) -> int:
    """Where the fence ends; or its own line, if it never does."""
    closing = re.compile(rf"{re.escape(opening[1])}{opening[2]}+\s*")
    return next((n for n in range(start + 1, len(lines)) if closing.fullmatch(lines[n])), start)


class _Drawer(Postprocessor):
    def __init__(self, md: Markdown, fences: list[_Fence], base_path: Path) -> None:
        super().__init__(md)
        self._fences, self._base_path = fences, base_path

    def run(self, text: str) -> str:
        token = _TOKEN.format(r"(\d+)")
        text = re.sub(
            rf"<p>{token}\s*</p>", lambda found: self._draw(self._fences[int(found[1])]), text
        )
        return re.sub(token, lambda found: escape(self._fences[int(found[1])].source), text)

    def _draw(self, fence: _Fence) -> str:
        # MkDocs tells its own link processor which page this is, and nobody else.
        processors = self.md.treeprocessors
        page = getattr(processors["relpath"], "file", None) if "relpath" in processors else None
        folder = Path(page.abs_src_path).parent if page and page.abs_src_path else self._base_path
        where = f"{page.src_uri}, " if page else ""
        where += f"line {fence.line}, tiling fence {quoted(' '.join(fence.body.split()))}"
        with collected_warnings() as problems:
            try:
                html = _figure(parse_toml(fence.body, "its body"), folder)
            except TilerenderError as error:
                if not page:
                    raise type(error)(f"{where}: {error}") from None
                problems.append(str(error))
                html = f'<pre class="tiling-error">{escape(f"{fence.source}: {error}")}</pre>'
        for problem in problems:  # A warning in MkDocs' log is what fails a strict build.
            (logging.getLogger("mkdocs.tilerender").warning if page else warn)(
                f"{where}: {problem}"
            )
        return html


def _figure(options: dict[str, Any], folder: Path) -> str:
    """An <img> shares no ids or styles with the page, and follows its dark mode."""
    caption, width = str(options.pop("caption", "")), str(options.pop("width", ""))
    if not re.fullmatch(r"(\d+(\.\d+)?(px|%|em|rem|cm|mm|in|pt)?)?", width):
        raise InputError(f'width: {quoted(width)} is not a width; write 300, "60%" or "20em"')
    size = f"width:{width}{'px' * width[-1].isdigit()};" if width else ""
    align = choice("alignment", _ALIGNMENTS)(options.pop("align", "centre"))
    format = choice("format", ("svg", "png", "jpg", "gif"))(options.pop("format", "svg"))
    figure = Recipe.written_in(folder, options).figure()
    style = f"{size}max-width:100%;display:block;margin:{_ALIGNMENTS[align]}"
    image = f'<img alt="{escape(figure.alt)}" style="{style}" src="{figure.data_uri(format)}">'
    words = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
    side = align.replace("centre", "center")
    return f'<figure class="tiling" style="width:auto;text-align:{side}">{image}{words}</figure>'
