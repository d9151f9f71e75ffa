"""The Python-Markdown extension: a fence named `tiling`, whose body is TOML or a grid.

A fence is swapped for a token before any other extension sees it, and drawn only if the token
ends up at the start of a block. So it works with or without superfences, in lists, quotes and
footnotes, and stays text wherever Markdown makes it code.
"""

import logging
import re
import textwrap
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from markdown import Markdown
from markdown.extensions import Extension
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from .apps.embedding import FRAME_HEIGHT, on_a_web_page, parse_format, recipe_for, site_options
from .base.errors import InputError, TilerenderError, choice_parser, collect_warnings, quote, warn
from .base.files import parse_toml
from .figure.previews import VIDEO_FORMATS, Frame, Video, css_size
from .figure.saving import prepare, to_data_uri

# The caption stands between the two, so that the document's own Markdown sets it.
START, END = "tilerender7f3afence{}x", "tilerender7f3aend"

_MARKER = r"(?:(?:[-*+:]|\d+\.|\[\^[^\]]*\]:)[ \t]+)?"  # Of an item, a definition or a footnote.
_FENCE = re.compile(rf"([\s>]*)({_MARKER})(`{{3,}}(?=[^`]*$)|~{{3,}})(.*)")
_TILING = re.compile(r"tiling|\{\s*\.?tiling\s*\}")
_CODE_OR_TAG = re.compile(r"(`+).+?\1|<(?!https?://)")

_TOKEN = START.format(r"(?P<number>\d+)") + rf" (?P<caption>.*?) {END}"
_AS_BLOCK = re.compile(rf"(?:<p>|(?<=<li>)|(?<=<dd>)){_TOKEN}\s*(?P<closed></p>)?")
_ALIGNMENTS = {"left": "0 auto 0 0", "centre": "0 auto", "right": "0 0 0 auto"}  # As margins.
_OF_THE_DOCUMENT = ("caption", "width", "height", "scale", "align", "format")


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


class Drawer(Postprocessor):
    def __init__(
        self, md: Markdown, fences: list[Fence], site: dict[str, Any], base_path: Path
    ) -> None:
        super().__init__(md)
        self._fences, self._site, self._base_path = fences, site, base_path

    def run(self, text: str) -> str:
        def draw_fence(found: re.Match[str]) -> str:
            goes_on = found[0].startswith("<p>") and not found["closed"]  # As a footnote's link.
            figure = self._draw(self._fences[int(found["number"])], found["caption"])
            return figure + "<p>" if goes_on else figure

        text = _AS_BLOCK.sub(draw_fence, text)
        return re.sub(_TOKEN, lambda found: escape(self._fences[int(found["number"])].source), text)

    def _draw(self, fence: Fence, caption: str) -> str:
        # MkDocs tells its own link processor which page this is, and nobody else.
        processors = self.md.treeprocessors
        page = getattr(processors["relpath"], "file", None) if "relpath" in processors else None
        folder = root = self._base_path
        if page and page.abs_src_path:
            folder, root = Path(page.abs_src_path).parent, Path(page.src_dir)
        where = f"{page.src_uri}, " if page else ""
        where += f"line {fence.line}, tiling fence {quote(' '.join(fence.body.split()))}"
        with collect_warnings() as problems:
            try:
                html = self._figure(fence.options(), caption, folder, root)
            except TilerenderError as error:
                if not page:
                    raise type(error)(f"{where}: {error}") from None
                problems.append(str(error))
                html = f'<pre class="tiling-error">{escape(f"{fence.source}: {error}")}</pre>'
        report = logging.getLogger("mkdocs.tilerender").warning if page else warn
        for problem in problems:  # A warning in MkDocs' log is what fails a strict build.
            report(f"{where}: {problem}")
        return html

    def _figure(self, given: dict[str, Any], caption: str, folder: Path, root: Path) -> str:
        """An <img>, a <video> or an <iframe> shares no ids or styles with the page."""
        given, site = site_options(given), dict(self._site)
        own = {key: given.pop(key, site.pop(key, None)) or None for key in _OF_THE_DOCUMENT}
        recipe = recipe_for(given, folder, site, root)
        align = choice_parser("alignment", _ALIGNMENTS)(own["align"] or "centre")
        format = parse_format(own["format"] or "svg")
        document = recipe.document([format])
        document = on_a_web_page(document, recipe) if format in ("svg", "html") else document
        style = f"display:block;margin:{_ALIGNMENTS[align]}"
        if format == "html":
            size = css_size(own["width"] or "100%", own["height"] or FRAME_HEIGHT, own["scale"])
            content: str = Frame.of(document, size + style)
        else:
            if own["scale"] and not (own["width"] or own["height"]):
                _, scene = prepare(document, format)
                on_paper = scene.physical and format == "svg"
                own["width"] = f"{scene.pages[0].width * (96 / scene.dpi if on_paper else 1):.2f}"
            size = css_size(own["width"], own["height"], own["scale"])
            if format in VIDEO_FORMATS:
                content = Video.of(document, format, size + style)
            else:
                content = (
                    f'<img alt="{escape(document.description)}" '
                    f'style="{size}max-width:100%;object-fit:contain;{style}" '
                    f'src="{to_data_uri(document, format)}">'
                )
        words = f"<figcaption>{caption}</figcaption>" if caption else ""
        frame = f"display:block;width:auto;text-align:{align.replace('centre', 'center')}"
        return f'<figure class="tiling" style="{frame}">{content}{words}</figure>'


class TilingExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {
            "base_path": [".", "Where files are found, outside MkDocs."],
            "defaults": [{}, "Options for every figure."],
        }
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        fences: list[Fence] = []
        site, base_path = site_options(self.getConfig("defaults")), self.getConfig("base_path")
        md.preprocessors.register(Finder(md, fences), "tiling", 31.5)
        md.postprocessors.register(Drawer(md, fences, site, Path(base_path)), "tiling", 1)


def makeExtension(**options: Any) -> TilingExtension:
    """Lets Markdown load it as "tilerender.markdown" too."""
    return TilingExtension(**options)
