"""Swaps the tokens for figures."""

import logging
import re
from html import escape
from pathlib import Path
from typing import Any

from markdown import Markdown
from markdown.postprocessors import Postprocessor

from ..adapters.embedding import FRAME_HEIGHT, on_a_web_page, parse_format, recipe_for
from ..model.errors import TilerenderError, choice_parser, collect_warnings, quote, warn
from ..output.iframe import Frame, css_size
from ..output.saving import prepare, to_data_uri
from ..output.video_element import VIDEO_FORMATS, Video
from .fences import END, START, Fence

_TOKEN = START.format(r"(?P<number>\d+)") + rf" (?P<caption>.*?) {END}"
_AS_BLOCK = re.compile(rf"(?:<p>|(?<=<li>)|(?<=<dd>)){_TOKEN}\s*(?P<closed></p>)?")
_ALIGNMENTS = {"left": "0 auto 0 0", "centre": "0 auto", "right": "0 0 0 auto"}  # As margins.
_OF_THE_DOCUMENT = ("caption", "width", "height", "scale", "align", "format")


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
        recipe = recipe_for(given, folder, self._site, root)
        own = {key: recipe.options.pop(key, None) or None for key in _OF_THE_DOCUMENT}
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
