"""The Python-Markdown extension: a fence named `tiling`, whose body is TOML or a grid.

A fence is swapped for a token before any other extension sees it, and drawn only if the token
ends up at the start of a block. So it works with or without superfences, in lists, quotes and
footnotes, and stays text wherever Markdown makes it code.
"""

import logging
import posixpath
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from markdown import Markdown
from markdown.extensions import Extension
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from .apps.documents.fences import TILING, make_fence, read_body, site_options, without_html
from .apps.documents.pictures import STYLE, WEB, draw, draw_once, write_picture
from .base.errors import InputError, TilerenderError, collect_warnings, quote, warn
from .base.reuse import reusing
from .base.writing import save_files
from .figure.saving import make_data_uri
from .renderers.registry import find_renderer

# The caption stands between the two, so that the document's own Markdown sets it.
START, END = "tilerender7f3afence{}x", "tilerender7f3aend"

_MARKER = r"(?:(?:[-*+:]|\d+\.|\[\^[^\]]*\]:)[ \t]+)?"  # Of an item, a definition or a footnote.
_FENCE = re.compile(rf"([\s>]*)({_MARKER})(`{{3,}}(?=[^`]*$)|~{{3,}})(.*)")

_TOKEN = START.format(r"(?P<number>\d+)") + rf" (?P<caption>.*?) {END}"
_AS_BLOCK = re.compile(rf"(?:<p>|(?<=<li>)|(?<=<dd>)){_TOKEN}\s*(?P<closed></p>)?")
_CACHE, _ASSETS = ".cache/tilerender", "assets/tilings"


class _Block(NamedTuple):
    """A fence, as it stands in the page."""

    line: int
    source: str
    body: str


class _Host(NamedTuple):
    """What is known of the page that is being converted."""

    root: Path  # Of the sources.
    page: str = ""  # From there.
    cache: Path | None = None
    site: Path | None = None  # Where files may be written. With none, the page holds them.
    url: str = ""


def _find_host(md: Markdown, base_path: Path) -> _Host:
    """MkDocs and Zensical each tell only a processor of their own which page this is."""
    if "rendering_context" in md.preprocessors:
        context: Any = md.preprocessors["rendering_context"]
        project = Path(context.config["root_dir"])
        return _Host(project / context.config["docs_dir"], context.page.path, project / _CACHE)
    links: Any = "relpath" in md.treeprocessors and md.treeprocessors["relpath"]
    if not (file := getattr(links, "file", None)):
        return _Host(base_path)
    cache, site = Path(links.config.config_file_path).parent / _CACHE, Path(links.config.site_dir)
    return _Host(Path(file.src_dir or links.config.docs_dir), file.src_uri, cache, site, file.url)


@dataclass
class Finder(Preprocessor):
    fences: list[_Block]

    def run(self, lines: list[str]) -> list[str]:
        self.fences.clear()
        result: list[str] = []
        start = 0
        while start < len(lines):
            opening = _FENCE.fullmatch(lines[start])
            end = _closing_line(lines, start, opening) if opening else start
            if opening and end > start and TILING.fullmatch(opening[4].strip()):
                prefix, marker = opening[1], opening[2]
                fence = _fence(lines, start, end, opening)
                token = f"{START.format(len(self.fences))} {_caption(fence)} {END}"
                self.fences.append(fence)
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


def _fence(lines: list[str], start: int, end: int, opening: re.Match[str]) -> _Block:
    rest = "\n".join(line[len(opening[1]) :].rstrip("\r") for line in lines[start + 1 : end + 1])
    rest = textwrap.dedent(rest) if opening[2] else rest
    first = (opening[3] + opening[4]).rstrip("\r")
    return _Block(start + 1, f"{first}\n{rest}", rest.rpartition("\n")[0])


def _caption(fence: _Block) -> str:
    """On one line, and with no HTML. A faulty fence is reported when it is drawn."""
    with suppress(InputError):
        return without_html(" ".join(str(read_body(fence.body).get("caption", "")).split()))
    return ""


@dataclass
class Drawer(Postprocessor):
    md: Markdown
    fences: list[_Block]  # The finder's.
    site: dict[str, Any]
    base_path: Path

    def run(self, text: str) -> str:
        def draw_fence(found: re.Match[str]) -> str:
            goes_on = found[0].startswith("<p>") and not found["closed"]  # As a footnote's link.
            figure = self._draw(self.fences[int(found["number"])], found["caption"])
            return figure + "<p>" if goes_on else figure

        with reusing({}):
            text, count = _AS_BLOCK.subn(draw_fence, text)
        text += STYLE if count and "dark-light" in text else ""
        return re.sub(_TOKEN, lambda found: escape(self.fences[int(found["number"])].source), text)

    def _draw(self, fence: _Block, caption: str) -> str:
        host = _find_host(self.md, self.base_path)
        where = f"{host.page}, " if host.page else ""
        where += f"line {fence.line}, tiling fence {quote(' '.join(fence.body.split()))}"
        with collect_warnings() as problems:
            try:
                html = self._write_figure(fence.body, caption, host)
            except TilerenderError as error:
                if not host.page:
                    raise type(error)(f"{where}: {error}") from None
                problems.append(str(error))
                html = f'<pre class="tiling-error">{escape(f"{fence.source}: {error}")}</pre>'
        report = logging.getLogger("mkdocs.tilerender").warning if host.page else warn
        for problem in problems:  # A warning in MkDocs' log is what fails a strict build.
            report(f"{where}: {problem}")
        return html

    def _write_figure(self, body: str, caption: str, host: _Host) -> str:
        def link(file: str) -> str:
            if not host.site:
                media_type = find_renderer(file.rpartition(".")[2]).traits.media_type
                return make_data_uri(media_type, picture.files[file])
            save_files({file: picture.files[file]}, host.site / _ASSETS)
            return posixpath.relpath(f"/{_ASSETS}/{file}", posixpath.dirname(f"/{host.url}"))

        folder = host.root / posixpath.dirname(host.page)
        fence = make_fence(read_body(body), folder, self.site, host.root)
        if host.cache:
            picture = draw_once(fence, WEB, host.cache)
            save_files({".gitignore": b"*\n"}, host.cache)
        else:
            picture = draw(fence, WEB, "tiling")
        if "mkdocs_extract_anchors" in self.md.treeprocessors:  # It checks links against these.
            anchors: Any = self.md.treeprocessors["mkdocs_extract_anchors"]
            anchors.present_anchor_ids.add(fence.name)
        content = write_picture(fence, picture, link)
        words = f"<figcaption>{caption}</figcaption>" if caption else ""
        style = f"display:block;width:auto;text-align:{fence.side}"
        name = fence.name and f' id="{escape(fence.name)}"'
        return f'<figure class="tiling"{name} style="{style}">{content}{words}</figure>'


class TilingExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {
            "base_path": [".", "Where files are found, outside MkDocs."],
            "defaults": [{}, "Options for every figure."],
        }
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        fences: list[_Block] = []
        site, base_path = site_options(self.getConfig("defaults")), self.getConfig("base_path")
        md.preprocessors.register(Finder(fences), "tiling", 31.5)
        md.postprocessors.register(Drawer(md, fences, site, Path(base_path)), "tiling", 1)


makeExtension = TilingExtension  # So Markdown loads it as "tilerender.markdown" too.
